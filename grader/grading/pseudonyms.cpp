#include "grader/grading/pseudonyms.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>

#include "common/text.h"
#include "grader/intake/names.h"

namespace warplab {
namespace {

constexpr int most_draws_with_words = 100;

std::string draw(Key key, bool with_words) {
  static const std::vector<std::string> kinds = words(
      "Atomic Aligned Banked Blocked Buffered Cached Dense Eager Fused Idle Inline Latent Lazy Mapped Masked Packed "
      "Padded Paged Pinned Queued Shared Signed Sparse Staged Static Strided Synced Tiled Unrolled Vectored Warped "
      "Wide");
  static const std::vector<std::string> animals = words(
      "Aardvark Alpaca Axolotl Bison Capybara Cheetah Dugong Echidna Flamingo Gecko Gibbon Hedgehog Ibex Iguana Jerboa "
      "Koala Lemur Lobster Manatee Marmot Meerkat Narwhal Ocelot Okapi Pangolin Penguin Quokka Tapir Toucan Walrus "
      "Wombat Zebra");
  if (!with_words) return fmt::format("#{}", key % 100'000'000);
  return fmt::format("{} {} {}", kinds[key % kinds.size()], animals[(key >> 16) % animals.size()],
                     10 + (key >> 32) % 90);
}

}  // namespace

void give_pseudonyms(Leaderboard& leaderboard, const Seed& seed) {
  leaderboard.pseudonyms = true;
  std::map<std::string, std::string> pseudonyms;
  std::set<std::string> real_words;
  for (const Standings& standings : leaderboard.labs) {
    for (const Entry& entry : standings.entries) {
      pseudonyms[entry.student];
      for (const std::string& word : name_words(entry.name + " " + entry.student, false)) {
        if (word.size() > 2) real_words.insert(word);
      }
    }
  }
  std::set<std::string> taken;
  for (auto& [student, pseudonym] : pseudonyms) {
    for (int turn = 0; pseudonym.empty(); ++turn) {
      const std::string drawn = draw(seed.key("pseudonym of " + student, turn), turn < most_draws_with_words);
      const std::string lower = lower_case(drawn);
      const bool telling = std::any_of(real_words.begin(), real_words.end(),
                                       [&](const std::string& word) { return contains(lower, word); });
      if (!telling && taken.insert(drawn).second) pseudonym = drawn;
    }
  }
  for (Standings& standings : leaderboard.labs) {
    for (Entry& entry : standings.entries) entry.pseudonym = pseudonyms[entry.student];
  }
}

}  // namespace warplab

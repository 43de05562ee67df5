#include "grader/course/pseudonyms.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "common/text.h"
#include "grader/course/names.h"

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

// No student's key has a line break.
std::string key_of_group(const std::string& name) { return "group\n" + folded(name); }

}  // namespace

void draw_pseudonyms(Semester& semester, const Seed& seed) {
  std::map<std::string, std::string> names;
  for (const auto& [key, student] : semester.filing.students) names[key] = student.name + " " + key;
  for (const Submission& submission : semester.stored.submissions) {
    if (!submission.group.empty()) names[key_of_group(submission.group)] = submission.group;
  }
  std::map<std::string, std::string>& pseudonyms = semester.stored.pseudonyms;
  std::set<std::string> real_words;
  for (const auto& [key, name] : names) {
    for (const std::string& word : name_words(name, false)) {
      if (word.size() > 2) real_words.insert(word);
    }
  }
  std::set<std::string> taken;
  for (const auto& [key, pseudonym] : pseudonyms) taken.insert(pseudonym);
  for (const auto& [key, name] : names) {
    for (int turn = 0; !pseudonyms.contains(key); ++turn) {
      const std::string drawn = draw(seed.key("pseudonym of " + key, turn), turn < most_draws_with_words);
      const std::string lower = lower_case(drawn);
      const bool telling = std::any_of(real_words.begin(), real_words.end(),
                                       [&](const std::string& word) { return contains(lower, word); });
      if (!telling && taken.insert(drawn).second) pseudonyms[key] = drawn;
    }
  }
}

void show_pseudonyms(Leaderboard& leaderboard, const std::map<std::string, std::string>& pseudonyms) {
  // A real name must not show even before a pseudonym has been drawn.
  const auto pseudonym_of = [&](const std::string& key) { return pseudonyms.contains(key) ? pseudonyms.at(key) : "?"; };
  for (Standings& standings : leaderboard.labs) {
    for (Entry& entry : standings.entries) {
      entry.pseudonym = pseudonym_of(entry.student);
      if (entry.group) entry.group->pseudonym = pseudonym_of(key_of_group(entry.group->name));
    }
  }
}

}  // namespace warplab

#include <random>

#include "grader/course/scoring.h"
#include "grader/protocol/replies.h"
#include "grader/timing/ranks.h"
#include "tests/support/property.h"

using namespace warplab;

namespace {

double any_tie_factor() { return 1 + any_in(0, 100) / 1000.0; }

// Close together, so that ties are common.
std::vector<Estimate> any_ratios() {
  std::vector<Estimate> ratios(any_in(0, 30));
  for (Estimate& ratio : ratios) {
    const double median = any_in(800, 1500) / 1000.0;
    ratio = {median, median - any_in(0, 50) / 1000.0, median + any_in(0, 50) / 1000.0};
  }
  return ratios;
}

std::vector<Entry> any_entries() {
  std::vector<Entry> entries;
  for (const Estimate& ratio : any_ratios()) {
    Entry& entry = entries.emplace_back(Entry{std::to_string(entries.size()), "", {}});
    if (any_in(0, 3) == 0) entry.result.verdict = static_cast<Verdict>(any_in(1, 8));
    if (any_in(0, 5) > 0)
      entry.result.timing =
          Timing{.us = {}, .ratio = ratio, .clock = TimingClock::wall, .unit = "", .percent_of_ceiling = {}};
    if (entry.result.timing && any_in(0, 9) == 0) entry.result.timing->held = "too fast";
  }
  return entries;
}

Scoring any_scoring() {
  Scoring scoring{.points = 1.0 * any_in(0, 100), .place_bonus = {}, .reference_bonus = 1.0 * any_in(0, 10)};
  for (int bonus = any_in(0, 10); bonus > 0; bonus -= any_in(1, 5)) scoring.place_bonus.push_back(bonus);
  return scoring;
}

}  // namespace

TEST_CASE("A rank is one more than the number of files ranked ahead, and being faster never ranks behind") {
  holds([] {
    const std::vector<Estimate> ratios = any_ratios();
    const double tie_factor = any_tie_factor();
    const std::vector<int> ranks = rank_ratios(ratios, tie_factor);
    for (std::size_t one = 0; one < ranks.size(); ++one) {
      RC_ASSERT(ranks[one] ==
                1 + std::count_if(ranks.begin(), ranks.end(), [&](int rank) { return rank < ranks[one]; }));
      for (std::size_t other = 0; other < ranks.size(); ++other) {
        if (ratios[one].median <= ratios[other].median) RC_ASSERT(ranks[one] <= ranks[other]);
        if (ratios[one].median > tie_factor * ratios[other].median) RC_ASSERT(ranks[one] > ranks[other]);
      }
    }
  });
}

TEST_CASE("Jitter changes no rank") {
  holds([] {
    std::vector<Estimate> ratios = any_ratios();
    const std::vector<int> ranks = rank_ratios(ratios, 1.05);
    for (Estimate& ratio : ratios) ratio = {ratio.median, ratio.low / any_in(1, 3), ratio.high * any_in(1, 3)};
    RC_ASSERT(rank_ratios(ratios, 1.05) == ranks);
  });
}

TEST_CASE("A bonus makes a close call more serious but never makes one, and exact times make none") {
  holds([] {
    std::vector<Estimate> ratios = any_ratios();
    const std::vector<CloseCall> without = close_calls_among(ratios, 1.05, 0);
    const std::vector<CloseCall> with = close_calls_among(ratios, 1.05, any_in(0, 5));
    for (std::size_t index = 0; index < ratios.size(); ++index) {
      RC_ASSERT(with[index] >= without[index]);
      RC_ASSERT((with[index] == CloseCall::none) == (without[index] == CloseCall::none));
    }
    for (Estimate& ratio : ratios) ratio.low = ratio.high = ratio.median;
    RC_ASSERT(close_calls_among(ratios, 1.05, 3) == std::vector(ratios.size(), CloseCall::none));
  });
}

TEST_CASE("The order of grading changes no rank and no score") {
  holds([] {
    std::vector<Entry> entries = any_entries();
    std::vector<Entry> shuffled = entries;
    std::shuffle(shuffled.begin(), shuffled.end(), std::mt19937(any_in(0, 1000)));
    const Scoring scoring = any_scoring();
    for (auto* const each : {&entries, &shuffled}) {
      rank_and_score(*each, scoring, 1.05);
      sort_entries(*each);
    }
    for (std::size_t index = 0; index < entries.size(); ++index) {
      RC_ASSERT(entries[index].student == shuffled[index].student);
      RC_ASSERT(entries[index].rank.value_or(0) == shuffled[index].rank.value_or(0));
      RC_ASSERT(entries[index].score.value_or(Score{}).total() == shuffled[index].score.value_or(Score{}).total());
    }
  });
}

TEST_CASE("Only a believed time earns a bonus, a faster one never less, and no verdict is no score") {
  holds([] {
    std::vector<Entry> entries = any_entries();
    const Scoring scoring = any_scoring();
    rank_and_score(entries, scoring, any_tie_factor());
    for (const Entry& entry : entries) {
      const Result& result = entry.result;
      const bool accepted = result.verdict == Verdict::accepted;
      RC_ASSERT(entry.score.has_value() ==
                (result.verdict != Verdict::not_run && result.verdict != Verdict::grader_error));
      RC_ASSERT(entry.rank.has_value() == (accepted && result.timing && !result.timing->held));
      if (entry.score && !entry.rank) RC_ASSERT(entry.score->total() == (accepted ? scoring.points : 0));
      for (const Entry& other : entries) {
        if (!entry.rank || !other.rank || result.timing->ratio.median > other.result.timing->ratio.median) continue;
        RC_ASSERT(entry.score->total() >= other.score->total());
      }
    }
  });
}

TEST_CASE("A damaged reply is refused, or else safe to use") {
  holds([] {
    const Reply honest{static_cast<Status>(any_in(0, 5)), {Kind::race, {"message"}}, {12.5, 20}};
    std::vector<std::byte> packet(sizeof honest);
    std::memcpy(packet.data(), &honest, sizeof honest);
    RC_ASSERT(read_reply(packet).value().measurement.busy_us == 12.5);
    for (int run = any_in(1, 3); run > 0; --run) {
      const std::array<int, 3> starts{any_in(0, 8), offsetof(Reply, measurement), any_in(0, sizeof honest - 1)};
      const int start = starts.at(any_in(0, 2));
      std::fill_n(&packet[start], any_in(1, std::min<int>(600, sizeof honest - start)), std::byte(any_in(0, 255)));
    }
    if (const std::optional<Reply> reply = read_reply(packet)) {
      RC_ASSERT(reply->measurement.busy_us >= 0.0);
      const Finding finding = finding_from(reply->fault, {}, [](const auto&) { return std::optional<Place>(); });
      RC_ASSERT(!name_of(finding.kind).empty());
      RC_ASSERT(to_utf8(finding.message) == finding.message);
      RC_ASSERT(reply->status != Status::fatal_fault || finding.severity == Severity::error);
    }
    packet.resize(any_in(0, 2 * sizeof honest));
    RC_ASSERT(packet.size() == sizeof honest || !read_reply(packet));
  });
}

#include "grader/course/scoring.h"
#include "grader/runner/activity.h"
#include "grader/timing/ranks.h"
#include "grader/timing/statistics.h"
#include "tests/support/catch.h"

using namespace warplab;

namespace {

Estimate exactly(double ratio) { return {ratio, ratio, ratio}; }

Entry entry(const std::string& student, Verdict verdict, double ratio = 0) {
  Entry made{student, student, {}};
  made.result.verdict = verdict;
  if (ratio > 0) made.result.timing.emplace().ratio = exactly(ratio);
  return made;
}

}  // namespace

TEST_CASE("Overlapping work counts once and gaps not at all") {
  CHECK(tally_call({}).busy_ns == 0);
  CHECK(tally_call({{100, 110}, {0, 10}}).busy_ns == 20);
  CHECK(tally_call({{0, 60}, {10, 20}, {50, 70}}).busy_ns == 70);
}

TEST_CASE("A call begins after the marker") {
  using Is = Activity::Is;
  const Tally tally = tally_call({{200, 230, Is::kernel, 5},
                                  {250, 255, Is::copy_or_set, 6, 1024},
                                  {0, 5, Is::copy_or_set, 1, 512},
                                  {10, 50, Is::kernel, 2},
                                  {50, 90, Is::kernel, 3},
                                  {100, 101, Is::marker, 4}});
  CHECK(tally.kernels_before == 2);
  CHECK(tally.busy_ns == 30 + 5);
  CHECK(tally.bus_bytes == 1024);
}

TEST_CASE("A second marker hides neither time nor a kernel between two calls") {
  using Is = Activity::Is;
  const Tally late = tally_call({{0, 1, Is::marker, 1}, {10, 40, Is::kernel, 2}, {50, 51, Is::marker, 3}});
  CHECK(late.busy_ns == 30 + 1);

  // The student's kernel and marker come first, then the runner's two kernels and its marker.
  const Tally early = tally_call({{0, 900, Is::kernel, 1},
                                  {900, 901, Is::marker, 2},
                                  {910, 920, Is::kernel, 3},
                                  {920, 930, Is::kernel, 4},
                                  {930, 931, Is::marker, 5}});
  CHECK(early.kernels_before == 4);
}

TEST_CASE("Work belongs to the call if it was launched after the marker, or started after it") {
  using Is = Activity::Is;
  const Tally tally = tally_call({{99, 130, Is::kernel, 3}, {100, 101, Is::marker, 2}, {200, 207, Is::kernel, 1}});
  CHECK(tally.kernels_before == 0);
  CHECK(tally.busy_ns == 31 + 7);
}

TEST_CASE("Lost times or a lost marker put none of a call's kernels before it") {
  using Is = Activity::Is;
  CHECK(tally_call({{10, 20, Is::kernel, 1}, {30, 31, Is::marker, 2}, {0, 0, Is::kernel, 3}}).kernels_before == 1);
  CHECK(tally_call({{0, 0, Is::marker, 2}, {0, 0, Is::kernel, 3}, {40, 50, Is::kernel, 4}}).kernels_before == 0);
  CHECK(tally_call({{10, 20, Is::kernel, 1}, {40, 50, Is::kernel, 3}}).kernels_before == 0);
}

TEST_CASE("The interval of a median is the one in the sign test's table") {
  // The table gives the 1st and 6th of 6 values, the 3rd and 10th of 12, and the 6th and 15th of 20.
  for (const auto& [count, low, high] : {std::tuple{6, 1, 6}, {8, 1, 8}, {9, 2, 8}, {12, 3, 10}, {20, 6, 15}}) {
    std::vector<double> values;
    for (int value = count; value > 0; --value) values.push_back(value);
    const Estimate estimate = estimate_median(values);
    CHECK(estimate.median == (count + 1) / 2.0);
    CHECK(estimate.low == low);
    CHECK(estimate.high == high);
  }
}

TEST_CASE("A file ties with the fastest of its group and not with its neighbour") {
  CHECK(rank_ratios({exactly(1.08), exactly(1.04), exactly(1.0), exactly(1.1)}, 1.05) == std::vector{3, 1, 1, 3});
}

TEST_CASE("A wide interval earns more rounds but never a tie") {
  const std::vector<Estimate> ratios{exactly(2.0), {2.4, 1.9, 3.0}, exactly(5.0)};
  CHECK(rank_ratios(ratios, 1.05) == std::vector{1, 2, 3});
  CHECK(close_calls_among(ratios, 1.05, 0) == std::vector{CloseCall::rank, CloseCall::rank, CloseCall::none});
  CHECK(close_calls_among(ratios, 1.05, 1) == std::vector{CloseCall::bonus, CloseCall::bonus, CloseCall::none});
}

TEST_CASE("A file that is surely slower, though perhaps within the margin, is the lesser close call") {
  CHECK(close_calls_among({exactly(2.0), {2.12, 2.05, 2.2}}, 1.05, 0) == std::vector(2, CloseCall::margin));
}

TEST_CASE("A leader whose interval reaches the next group is measured again, and the steady files there are not") {
  CHECK(close_calls_among({{2.0, 1.99, 2.5}, exactly(2.4), exactly(2.41)}, 1.05, 0) ==
        std::vector{CloseCall::rank, CloseCall::none, CloseCall::none});
}

TEST_CASE("An interval across the reference's margin earns more rounds") {
  CHECK(close_calls_among({{1.04, 1.0, 1.1}}, 1.05, 0) == std::vector{CloseCall::bonus});
  CHECK(close_calls_among({{1.02, 1.0, 1.04}}, 1.05, 0) == std::vector{CloseCall::none});
}

TEST_CASE("Scores are points plus the bonus of the place or of the reference") {
  std::vector entries{entry("wrong", Verdict::wrong_answer),   entry("fourth", Verdict::accepted, 4),
                      entry("third", Verdict::accepted, 3),    entry("second", Verdict::accepted, 2),
                      entry("first", Verdict::accepted, 1.04), entry("unlucky", Verdict::grader_error)};
  rank_and_score(entries, Scoring{}, 1.05);
  sort_entries(entries);
  std::vector<std::pair<std::string, double>> scores;
  scores.reserve(entries.size());
  for (const Entry& each : entries) scores.emplace_back(each.student, each.score ? each.score->total() : -1);
  CHECK(scores == decltype(scores){
                      {"first", 108}, {"second", 104}, {"third", 102}, {"fourth", 100}, {"wrong", 0}, {"unlucky", -1}});
  CHECK(!entries[4].rank);
}

#include <array>
#include <cmath>
#include <random>

#include "grader/compile/build.h"
#include "grader/compile/read_source.h"
#include "grader/config/labs.h"
#include "grader/timing/credibility.h"
#include "grader/timing/ranks.h"
#include "grader/timing/schedule.h"
#include "tests/support/catch.h"
#include "tests/support/user.h"

using namespace warplab;

namespace {

// Beside a reference of 100 µs. The judge sees every call take 200 µs longer than its work.
Series steady(double us, double hidden_us = 0, TimingClock clock = TimingClock::cupti) {
  return Series(regular_rounds, {10, us, us, us, us + 200 + hidden_us, 100, us / 100, clock});
}

std::string doubt(const Series& file, const std::string& lab = "vector_add", bool tensor_cores = false) {
  return doubt_about(lab_named(lab), file, tensor_cores, steady(100), steady(80)).value_or("");
}

ProgramToTime timed_before(const Series& series) { return {{}, series}; }

void no_round_is_due(TimingState& /*reference*/, const std::vector<TimingState*>& /*due*/) { FAIL("a round was due"); }

// A program's time in each of its rounds, in µs. It fails in the round in which that is negative.
using Script = std::function<double(std::size_t round)>;

Script always(double us) {
  return [us](std::size_t /*round*/) { return us; };
}
Script between_two(double us, double other_us) {
  return [=](std::size_t round) { return round % 2 == 0 ? us : other_us; };
}

struct Scheduled {
  Times times;
  std::vector<Series> series;  // of each candidate
};

// Runs the real schedule, and builds and times nothing.
Scheduled schedule(const std::vector<Script>& scripts, const StoppingCriterion& criterion,
                   const Script& reference = always(100)) {
  ProgramSet programs{{}, {}, std::vector<ProgramToTime>(scripts.size())};
  std::vector<Series> series(scripts.size());
  // A program's `keep` is the only part of it that tells who it is.
  std::size_t current = 0;
  for (std::size_t index = 0; index < scripts.size(); ++index) {
    programs.candidates[index].keep = [&, index](const Series& kept, const auto& /*failure*/) {
      series[current = index] = kept;
    };
  }
  const auto take_round = [&](TimingState& yardstick, const std::vector<TimingState*>& due) {
    const double reference_us = reference(yardstick.subject.series.size());
    const auto round_of_us = [&](double us) {
      return Round{10, us, us, us, us + 200, reference_us, us / reference_us, TimingClock::cupti};
    };
    yardstick.subject.series.push_back(round_of_us(reference_us));
    for (TimingState* state : due) {
      state->keep();
      const double us = scripts[current](state->subject.series.size());
      if (us < 0) state->failure = Finding{Kind::wrong_value, "scripted"};
      if (us >= 0) state->subject.series.push_back(round_of_us(us));
      state->keep();
    }
  };
  const Times times = measure_programs(lab_named("vector_add"), programs, criterion, take_round);
  return {times, series};
}

// Only the first place has a bonus.
StoppingCriterion contest(double tie_factor = 1.015) {
  StoppingCriterion criterion;
  criterion.close_calls = [=](const std::vector<Estimate>& ratios) { return close_calls_among(ratios, tie_factor, 1); };
  return criterion;
}

std::vector<std::size_t> rounds_of(const Scheduled& scheduled) {
  std::vector<std::size_t> rounds;
  rounds.reserve(scheduled.series.size());
  for (const Series& series : scheduled.series) rounds.push_back(series.size());
  return rounds;
}

// Each call is a burst, beside a reference of 100 µs.
Round round_of_calls(const Lab& lab, const std::vector<double>& times_us) {
  std::vector<Burst> bursts;
  bursts.reserve(times_us.size());
  for (const double us : times_us) bursts.push_back({{{us, us, us}}, {{100, 100, 100}}});
  return round_of(lab, bursts);
}

}  // namespace

TEST_CASE("A time past the ceiling is held, with slack, and more of it for tensor cores") {
  CHECK(doubt(steady(76)).empty());
  CHECK(doubt(steady(20)) == "it is 4.0 times as fast as this machine's ceiling");
  CHECK(!doubt(steady(20), "vector_add", true).empty());
  CHECK(!doubt(steady(20), "matmul_tiled").empty());
  CHECK(doubt(steady(20), "matmul_tiled", true).empty());
  CHECK(!doubt(steady(2), "matmul_tiled", true).empty());
}

TEST_CASE("A time that the judge's own clock does not bear out is held") {
  CHECK(doubt(steady(100, 4000)).empty());
  CHECK(doubt(steady(10'000, 20'000)).empty());
  CHECK_HAS(doubt(steady(100, 40'000)), "40.0 ms outside the GPU's work");
  CHECK_HAS(doubt(steady(1000, -500)), "judge's clock");
  CHECK_HAS(doubt(steady(0)), "no work");
  CHECK_HAS(doubt(steady(100, 0, TimingClock::events)), "not timed by the clock");
}

TEST_CASE("A student whom the course trusts is ranked whatever the time") {
  ProgramSet programs{
      timed_before(steady(100)), timed_before(steady(80)), {timed_before(steady(20)), timed_before(steady(20))}};
  programs.candidates[1].trusted = true;
  const Times times = measure_programs(lab_named("vector_add"), programs, {}, no_round_is_due);
  CHECK(times.candidates[0].timing->held);
  CHECK(!times.candidates[1].timing->held);
}

TEST_CASE("Rounds in which the reference drifted are left out if others make up for them, and flagged if not") {
  const Lab lab = lab_named("vector_add");
  Series series = steady(50);
  for (Round& round : series) round.reference_us = 110;
  CHECK(timing_of(lab, series, 100).flags == std::vector<std::string>{"the reference's time drifted"});
  for (const Round& round : steady(60)) series.push_back(round);
  const Timing timing = timing_of(lab, series, 100);
  CHECK(timing.flags.empty());
  CHECK(timing.us.median == 60);
}

TEST_CASE("A disturbed round is measured again, and a disturbance that stays is flagged") {
  const int disturbed_readings = GENERATE(2, 1000);
  int readings = 0;
  StoppingCriterion criterion;
  criterion.disturbance = [&] {
    return ++readings <= disturbed_readings ? std::optional<std::string>("noise") : std::nullopt;
  };
  const auto [times, series] = schedule({always(50)}, criterion);
  // The second reading lies between the first two rounds, and so spoils both.
  CHECK(series[0].size() == (disturbed_readings == 2 ? 8 : 12));
  CHECK(series[0][1].disturbance == "noise");
  CHECK(series[0][2].disturbance.has_value() == (disturbed_readings > 2));
  CHECK(times.candidates[0].timing->flags == std::vector<std::string>(disturbed_readings == 2 ? 0 : 1, "noise"));
}

TEST_CASE("Files that lie clearly apart get six rounds each") {
  const Scheduled scheduled = schedule({always(50), always(70), always(200)}, contest());
  CHECK(rounds_of(scheduled) == std::vector<std::size_t>{6, 6, 6});
  CHECK(scheduled.times.candidates[1].timing->ratio.median == 0.7);
}

TEST_CASE("A close call gets up to 12 rounds, or 30 and a flag where a bonus hangs on it") {
  const Scheduled scheduled =
      schedule({always(50), between_two(50.2, 51.5), always(200), between_two(201, 206), always(400)}, contest());
  CHECK(rounds_of(scheduled) == std::vector<std::size_t>{30, 30, 12, 12, 6});
  CHECK(scheduled.times.candidates[1].timing->flags == std::vector<std::string>{"its bonus is a close call"});
  CHECK(scheduled.times.candidates[3].timing->flags.empty());
}

TEST_CASE("Files are ranked apart on overlapping intervals only after 30 rounds, and with a flag") {
  const Script erratic = [](std::size_t round) { return std::array{199.0, 206.0, 211.0}.at(round % 3); };
  const Scheduled scheduled = schedule({always(50), always(200), erratic}, contest());
  CHECK(rounds_of(scheduled) == std::vector<std::size_t>{6, 30, 30});
  CHECK(scheduled.times.candidates[0].timing->flags.empty());
  CHECK(scheduled.times.candidates[2].timing->flags == std::vector<std::string>{"its rank is a close call"});
}

TEST_CASE("One stalled call moves no round's ratio") {
  std::vector<double> times_us(17, 500);
  times_us[5] = 50'000;
  CHECK(round_of_calls(lab_named(GENERATE("vector_add", "conv_avx2", "hevc_transfer")), times_us).ratio == 5);
}

TEST_CASE("With host pointers on a GPU, one more slow call moves a round a little, and not to the other speed") {
  std::vector<double> times_us(9, 400);
  times_us.resize(17, 530);
  // Of the 13 calls that count, 6 are slow, and then 7.
  CHECK(round_of_calls(lab_named("hevc_transfer"), times_us).us == 460);
  times_us[0] = 530;
  const Round round = round_of_calls(lab_named("hevc_transfer"), times_us);
  CHECK(round.us == 470);
  CHECK(std::abs(round.ratio - 4.7) < 1e-9);
}

TEST_CASE("Copies of a file whose calls have two speeds share a rank, ahead of a slower file") {
  const Lab lab = lab_named("hevc_transfer");
  const unsigned slow_of_ten = GENERATE(2, 5, 8);
  std::mt19937 lots(slow_of_ten);
  const auto two_speeds = [&](double fast_us) -> Script {
    return [&, fast_us](std::size_t /*round*/) {
      std::vector<double> times_us(17);
      for (double& us : times_us) us = lots() % 10 < slow_of_ten ? 1.18 * fast_us : fast_us;
      return round_of_calls(lab, times_us).us;
    };
  };
  std::vector<Script> scripts(25, two_speeds(700));
  scripts.insert(scripts.end(), {two_speeds(800), always(100)});
  std::vector<int> expected(25, 2);
  expected.insert(expected.end(), {27, 1});
  int right = 0;
  for (int run = 0; run < 20; ++run) {
    std::vector<Estimate> ratios;
    for (const Timed& timed : schedule(scripts, contest(1.05)).times.candidates) ratios.push_back(timed.timing->ratio);
    right += rank_ratios(ratios, 1.05) == expected ? 1 : 0;
  }
  CHECK(right >= 19);
}

TEST_CASE("Rounds are announced in order, though a file becomes a close call late") {
  StoppingCriterion criterion;
  int last = 0;
  criterion.on_round = [&](int round) { CHECK(round == ++last); };
  criterion.close_calls = [&](const std::vector<Estimate>& /*ratios*/) {
    return std::vector{CloseCall::margin, last >= 9 ? CloseCall::margin : CloseCall::none};
  };
  CHECK(rounds_of(schedule({always(50), always(70)}, criterion)) == std::vector<std::size_t>{12, 12});
  CHECK(last == 15);
}

TEST_CASE("A round in which the reference drifts is made up for, and does not count") {
  const Script slowed = [](std::size_t round) { return round == 3 ? 500 : 50; };
  const Scheduled scheduled = schedule({slowed}, contest(), [](std::size_t round) { return round == 3 ? 120 : 100; });
  CHECK(rounds_of(scheduled) == std::vector<std::size_t>{7});
  CHECK(scheduled.times.candidates[0].timing->us.high == 50);
}

TEST_CASE("A file that fails in a round gets no more rounds and no time, and costs the others nothing") {
  const Scheduled scheduled = schedule({[](std::size_t round) { return round == 2 ? -1 : 10; }, always(70)}, contest());
  CHECK(rounds_of(scheduled) == std::vector<std::size_t>{2, 6});
  CHECK(scheduled.times.candidates[0].failure);
  CHECK(!scheduled.times.candidates[0].timing);
  CHECK(scheduled.times.candidates[1].timing->rounds == 6);
}

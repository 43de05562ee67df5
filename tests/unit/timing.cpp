#include "grader/compile/build.h"
#include "grader/compile/read_source.h"
#include "grader/config/labs.h"
#include "grader/timing/credibility.h"
#include "grader/timing/schedule.h"
#include "tests/support/catch.h"

using namespace warplab;

namespace {

// Beside a reference of 100 µs. The judge sees every call take 200 µs longer than its work.
Series steady(double us, double hidden_us = 0, const std::string& clock = "cupti") {
  return Series(regular_rounds, {10, us, us, us, us + 200 + hidden_us, 100, us / 100, clock});
}

std::string doubt(const Series& file, const std::string& lab = "vector_add", bool tensor_cores = false) {
  return doubt_about(find_lab(load_labs(), lab), file, tensor_cores, steady(100), steady(80));
}

ProgramToTime timed_before(const Series& series) {
  return {[]() -> Program { throw GraderError("a round was due"); }, series};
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
  CHECK_HAS(doubt(steady(100, 0, "events")), "not timed by the clock");
}

TEST_CASE("A student whom the course trusts is ranked whatever the time") {
  ProgramSet programs{
      timed_before(steady(100)), timed_before(steady(80)), {timed_before(steady(20)), timed_before(steady(20))}};
  programs.candidates[1].trusted = true;
  const Times times = measure_programs(find_lab(load_labs(), "vector_add"), programs, {}, Seed(), {});
  CHECK(!times.candidates[0].timing->held.empty());
  CHECK(times.candidates[1].timing->held.empty());
}

TEST_CASE("Rounds in which the reference drifted are left out if others make up for them, and flagged if not") {
  const Lab lab = find_lab(load_labs(), "vector_add");
  Series series = steady(50);
  for (Round& round : series) round.reference_us = 110;
  CHECK(timing_of(lab, series, 100).flags == std::vector<std::string>{"the reference's time drifted"});
  for (const Round& round : steady(60)) series.push_back(round);
  const Timing timing = timing_of(lab, series, 100);
  CHECK(timing.flags.empty());
  CHECK(timing.us.median == 60);
}

TEST_CASE("A disturbed round is measured again, and a disturbance that stays is flagged") {
  Lab lab = find_lab(load_labs(), "conv_scalar");
  lab.calls = 12;
  lab.parameters.size = {{"width", 64}, {"height", 64}};
  Program program = build(lab, read_kit_source(lab, lab.plain), {}).program.value();
  const int disturbed_readings = GENERATE(2, 1000);
  Series series;
  const ProgramToTime subject{.build = [&] { return program; },
                              .keep = [&](const Series& kept, const auto&) { series = kept; }};
  int readings = 0;
  const StoppingCriterion criterion{{}, [&] { return ++readings <= disturbed_readings ? "noise" : ""; }, {}};
  const Times times = measure_programs(lab, {{subject.build}, {}, {subject}}, {}, Seed(), criterion);
  const std::vector<std::string>& flags = times.candidates[0].timing->flags;
  CHECK(series.size() >= 8);
  CHECK(series[1].disturbance == "noise");
  CHECK(series[2].disturbance.empty() == (disturbed_readings == 2));
  if (disturbed_readings > 2) CHECK(flags == std::vector<std::string>{"noise"});
}

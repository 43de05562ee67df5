// The logs in tests/data are compute-sanitizer's, from CUDA 13.0 on an H100, without their host stacks.
#include "grader/check/sanitizer_logs.h"
#include "grader/machine/toolkit.h"
#include "grader/runner/launch_limits.h"
#include "tests/support/catch.h"
#include "tests/support/user.h"

using namespace warplab;

namespace {

Finding from_log(const std::string& name, const std::string& memory_map = "") {
  const Source source{"mine.cu", "submission.cu", {{"submission.cu", ""}}};
  return read_gpu_sanitizer_log(kit_file("tests/data/" + name + ".log"), source, memory_map).at(0);
}

Gpu card(int capability, int driver) {
  Gpu gpu;
  gpu.capability = capability;
  gpu.driver_cuda = driver;
  return gpu;
}

}  // namespace

TEST_CASE("A bad read inside an intrinsic is blamed on the student's line") {
  const Finding finding = from_log("guard_off_by_one.memcheck");
  CHECK(finding.kind == Kind::out_of_bounds);
  CHECK(finding.places.at(0).file == "mine.cu");
  CHECK(finding.places.at(0).line == 10);
  CHECK_HAS(finding.places.at(0).remark, "thread (1,0,0)");
  CHECK_HAS(finding.message, "past the end of a buffer of 4 bytes");
}

TEST_CASE("Misaligned and shared accesses are told apart") {
  CHECK(from_log("misaligned_vector.memcheck").kind == Kind::misaligned);
  CHECK_HAS(from_log("shared_size_in_elements.memcheck").message, "write of 4 bytes in shared memory");
}

TEST_CASE("An address in the host's memory map is a host pointer") {
  const std::string map = "7eff9a043000-7eff9a04a000 rw-s 00000000 00:01 5 /memfd:warplab (deleted)\n";
  CHECK(from_log("host_pointer_in_kernel.memcheck", map).kind == Kind::host_pointer);
  CHECK(from_log("host_pointer_in_kernel.memcheck", replace_all(map, "rw-s", "---p")).kind == Kind::out_of_bounds);
}

TEST_CASE("A race report gives both lines") {
  const Finding finding = from_log("no_barrier_after_load.racecheck");
  CHECK(finding.kind == Kind::race);
  REQUIRE(finding.places.size() == 2);
  CHECK(finding.places[0].line == 18);
  CHECK(finding.places[1].line == 19);
}

TEST_CASE("Launches are refused at the limits of the CUDA guide") {
  CHECK(!refusal_of({2147483647, 65535, 65535}, {1024, 1, 1}));
  CHECK(refusal_of({1, 65536, 1}, {32, 1, 1}));
  CHECK(refusal_of({0, 1, 1}, {32, 1, 1}));
  CHECK(refusal_of({1, 1, 1}, {33, 32, 1}));
  CHECK(refusal_of({1, 1, 1}, {1, 1, 65}));
  CHECK(refusal_of({1, 1, 1}, {65536, 65536, 1}));
}

TEST_CASE("A toolkit is matched to the card and the driver") {
  const Toolkit twelve{12000, {50, 61, 75, 86, 90}};
  const Toolkit thirteen{13000, {75, 86, 90, 120}};
  CHECK(fit_toolkit(twelve, card(61, 12040)).architecture == "sm_61");
  CHECK(fit_toolkit(twelve, card(90, 12040)).architecture == "sm_90a");
  CHECK(fit_toolkit(twelve, card(120, 13000)).architecture == "sm_90");
  CHECK_HAS(fit_toolkit(thirteen, card(61, 13000)).obstacle.value().remedy, "cuda-toolkit-12-9");
  CHECK_HAS(fit_toolkit(thirteen, card(90, 12040)).obstacle.value().why, "driver is too old");
  CHECK_HAS(fit_toolkit({}, card(90, 13000)).obstacle.value().remedy, "cuda-toolkit-13-0");
}

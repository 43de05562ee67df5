#include "grader/author/ladder.h"

#include "grader/author/records.h"
#include "grader/config/labs.h"
#include "grader/machine/probe.h"
#include "tests/support/catch.h"
#include "tests/support/user.h"

using namespace warplab;

namespace {

Record row(const std::string& name, Role role, double ratio, bool tensor_cores = false) {
  Timing timing;
  timing.ratio.median = ratio;
  return {"matmul_tiled", name, role, tensor_cores, timing};
}

std::string ladder_text(const std::vector<Record>& records) {
  std::string text;
  for (const Record& record : records) text += record.name + ":" + name_of(record.role) + " ";
  return text;
}

// The row of a peer with this source, in a lab whose ladder is its reference alone.
Record timed_peer(const std::string& source, double slack) {
  const User user;
  user.write("peer.cpp", source);
  user.write("ladder/plain.cpp", kit_file("solutions/conv_scalar/nested_loops.cpp"));
  Lab lab = lab_named("conv_scalar");
  lab.settings.parameters.size = {{"width", 40}, {"height", 20}};
  lab.solutions = user.path("ladder");
  lab.settings.reference = user.path("ladder/plain.cpp");
  lab.peer = {user.path("peer.cpp"), "the library Nowhere", "", {}, slack};
  for (const Record& record : measure_records({lab}, {this_machine(), Seed(), [](auto) {}}).records) {
    if (record.role == Role::peer) return record;
  }
  return {};
}

}  // namespace

TEST_CASE("A ladder runs from slowest to fastest, and its fastest step is the record") {
  const std::vector<Record> rows{row("fast", Role::step, 0.5),     row("limit", Role::ceiling, 0.6),
                                 {"", "broken", Role::step},       row("library", Role::peer, 0.4),
                                 row("given", Role::reference, 1), row("slow", Role::step, 3)};
  CHECK(ladder_text(order_ladder(rows)) ==
        "slow:step given:reference fast:record library:peer limit:ceiling broken:step ");
}

TEST_CASE("A step that the reference beats is no record") {
  CHECK(ladder_text(order_ladder({row("faster", Role::step, 0.99)})) == "faster:record ");
  CHECK(ladder_text(order_ladder({row("slower", Role::step, 1.01)})) == "slower:step ");
}

TEST_CASE("A target is held against the fastest solution that may count for it") {
  Lab lab = lab_named("matmul_tiled");
  lab.targets = {{Role::peer, 1, true}, {Role::peer, 2}, {Role::ceiling, 0.5}};
  const auto reached = achievements_of(lab, {row("given", Role::reference, 1), row("fma", Role::step, 0.75),
                                             row("halves", Role::record, 0.25, true), row("library", Role::peer, 1.5)});
  REQUIRE(reached.size() == 3);
  CHECK(reached[0].solution == "fma");
  CHECK(reached[0].speed == 2);
  CHECK(reached[1].solution == "halves");
  CHECK(reached[1].speed == 6);
  CHECK(!reached[2].speed);
}

TEST_CASE("A peer is timed only if its results lie within its slack") {
  const std::string truncating =
      replace_all(kit_file("solutions/conv_scalar/nested_loops.cpp"), "(1 << filter.shift) >> 1", "0");
  CHECK(timed_peer(truncating, 1).timing);
  const Record strict = timed_peer(truncating, 0);
  CHECK(!strict.timing);
  CHECK_HAS(strict.absent.value(), "expected");
}

TEST_CASE("A peer that is not installed is absent, and says what it needs") {
  const Record peer = timed_peer("#include <nowhere/filter.h>\n", 0);
  CHECK(!peer.timing);
  CHECK_HAS(peer.absent.value(), "it needs the library Nowhere (nowhere/filter.h");
}

// Seeded random tests. RC_PARAMS="seed=N" draws other cases.
#pragma once
#include <rapidcheck.h>

#include <cstdlib>
#include <string>

#include "tests/support/catch.h"

// Where there are few cases, each is slow, and shrinking one that fails would take minutes.
template <class Property>
void holds(Property property, int cases = 500) {
  setenv("RC_PARAMS", ("seed=1 max_success=" + std::to_string(cases) + (cases < 100 ? " noshrink=1" : "")).c_str(), 0);
  CHECK(rc::check(property));
}

inline int any_in(int lowest, int highest) { return *rc::gen::resize(100, rc::gen::inRange(lowest, highest + 1)); }

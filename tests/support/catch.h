// Catch2 2.13 or 3, and a way to skip that both understand.
#pragma once
#if WARPLAB_CATCH_MAJOR >= 3
#include <catch2/catch_approx.hpp>
#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>
using Catch::Approx;
#else
#include <catch2/catch.hpp>
#endif

#include <string>

#include "common/text.h"

// Prints the line by which CTest knows a skipped test, and adds the reason to the list shown after the run.
void note_skip(const std::string& reason);

// Leaves the test, unless the reason is empty.
#define SKIP_IF_ANY(reason) \
  if (const std::string why = (reason); !why.empty()) return note_skip(why)

#define CHECK_HAS(text, part)                      \
  do {                                             \
    const auto& searched_text = std::string(text); \
    INFO(searched_text);                           \
    CHECK(warplab::contains(searched_text, part)); \
  } while (false)

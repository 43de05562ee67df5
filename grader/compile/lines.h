// From machine addresses to the student's lines.
#pragma once
#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <vector>

#include "grader/compile/object.h"
#include "grader/compile/program.h"
#include "grader/model/source.h"

namespace warplab {

// The first of the addresses, or of the calls that were inlined at them, that lies in the student's code.
std::optional<Place> place_of(const Program& program, const std::vector<std::uint64_t>& addresses);

// Whether the code of an inlined function counts as part of the line that calls it.
enum class Inlined { counts, left_out };

// The same for each of many addresses, which are left out if they lie elsewhere.
std::map<std::uint64_t, Place> places_by_address(const Program& program, const std::set<std::uint64_t>& addresses,
                                                 Inlined inlined = Inlined::counts);

// Holds one place, or none when the address has no line.
std::vector<Place> places_of(const Object& object, const CodeAddress& address);

}  // namespace warplab

// From machine addresses to the student's lines.
#pragma once
#include <cstdint>
#include <optional>
#include <vector>

#include "grader/build/object.h"
#include "grader/build/program.h"
#include "grader/model/source.h"

namespace warplab {

// The first of the addresses, or of the calls that were inlined at them, that lies in the student's code.
std::optional<Place> place_of(const Program& program, const std::vector<std::uint64_t>& addresses);

// Holds one place, or none when the address has no line.
std::vector<Place> places_of(const Source& source, const Object& object, const CodeAddress& address);

}  // namespace warplab

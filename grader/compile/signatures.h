// Whether a file defines the lab's functions, with the right types.
#pragma once
#include <string>
#include <vector>

#include "grader/compile/object.h"
#include "grader/model/lab.h"
#include "grader/model/source.h"

namespace warplab {

struct EntryPoints {
  std::vector<std::string> symbols;
  Findings findings;
};

// `caller` is the problem's call.cpp: the symbols that it lacks are the ones wanted.
EntryPoints find_entry_points(const Lab& lab, const Object& object, const Object& caller);

// Adds the wanted signature to the compiler's complaints about a second declaration of a lab's function.
void explain_conflicts(const Lab& lab, Findings& errors);

}  // namespace warplab

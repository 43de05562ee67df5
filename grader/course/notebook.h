#pragma once
#include <map>
#include <string>

namespace warplab {

// The files that a Jupyter notebook's %%writefile cells would write, by name. Throws InputError if there are none.
// Any other cell that may hold C++ is there too, as its number with .cell added.
std::map<std::string, std::string> files_in_notebook(const std::string& text);

}  // namespace warplab

#pragma once
#include <cstdlib>
#include <string>

namespace warplab {

// Empty when it is not set.
inline std::string environment_variable(const std::string& name) {
  const char* const value = std::getenv(name.c_str());
  return value == nullptr ? "" : value;
}

}  // namespace warplab

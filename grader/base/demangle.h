#pragma once
#include <cxxabi.h>

#include <cstdlib>
#include <memory>
#include <string>

namespace warplab {

// A symbol that is not a mangled C++ name stays as it is.
inline std::string demangle(const std::string& symbol) {
  if (!symbol.starts_with("_Z")) return symbol;
  const std::unique_ptr<char, void (*)(void*)> name(abi::__cxa_demangle(symbol.c_str(), nullptr, nullptr, nullptr),
                                                    std::free);
  return name ? name.get() : symbol;
}

}  // namespace warplab

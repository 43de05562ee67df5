// What a problem's call.cpp is given, and what it defines.
#pragma once
#include <array>
#include <string_view>

#include "call.h"

namespace warplab {

struct Arguments {
  const Call& call;
  std::array<void*, max_buffers> pointers;

  template <class T>
  T* buffer(std::string_view name) const {
    return static_cast<T*>(pointers.at(call.index_of(name)));
  }
  int scalar(std::string_view name, int element = 0) const { return call.scalar(name, element); }
  double real(std::string_view name) const { return call.real(name); }
};

void call_lab(const Arguments& arguments);

// Optional and untimed: they run before the first call and after the last call on a set of buffers.
void prepare_lab(const Arguments& arguments);
void release_lab();

}  // namespace warplab

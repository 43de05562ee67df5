#pragma once
#include <unistd.h>

#include <cerrno>
#include <cstring>
#include <string>
#include <utility>

#include "grader/base/grader_error.h"

namespace warplab {

// Passes on the result of a system call, unless it failed.
template <class Number>
Number checked(Number result, const char* action) {
  if (result < 0) throw GraderError(std::string("cannot ") + action + ": " + std::strerror(errno));
  return result;
}

class Descriptor {
 public:
  explicit Descriptor(int number = -1) : number_(number) {}
  Descriptor(Descriptor&& other) noexcept : number_(std::exchange(other.number_, -1)) {}
  Descriptor& operator=(Descriptor&& other) noexcept {
    std::swap(number_, other.number_);
    return *this;
  }
  ~Descriptor() {
    if (number_ >= 0) close(number_);
  }

  int get() const { return number_; }

 private:
  int number_;
};

}  // namespace warplab

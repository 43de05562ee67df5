// The emulated device behind the stand-in runtime. It carries out each call at once, in the program's own process.
#pragma once
#include <cuda_runtime_api.h>

#include <mutex>
#include <string>

#include "grader/emulator/device.h"
#include "grader/runner/report.h"
#include "grader/runner/stand_in/device_link.h"

namespace warplab::emulated {

using emulator::Region;
using emulator::Work;
using orders::Handle;
using stand_in::number_of;

// A call fails with this code. The hint is shown if the program does not look at the error.
struct Refused {
  cudaError_t code;
  std::string hint{};
};

inline void refuse_unless(bool allowed, cudaError_t code = cudaErrorInvalidValue, const char* hint = "") {
  if (!allowed) throw Refused{code, hint};
}

// Refers to a lambda for the length of a call. It compiles much faster than a std::function.
class Task {
 public:
  template <class Lambda>
  Task(const Lambda& lambda)
      : lambda_(&lambda), run_([](const void* given) { (*static_cast<const Lambda*>(given))(); }) {}
  void operator()() const { run_(lambda_); }

 private:
  const void* lambda_;
  void (*run_)(const void*);
};

// Carries out one call of the runtime under its lock, and returns the code. `call` may throw Refused or FatalFault.
cudaError_t attempt(Task call, const Site& site = here());
// The same for a call that gives a value. Storing it is an access of the host's like any other.
template <class Value, class Call>
cudaError_t give(Value* to, const Call& call) {
  Value value{};
  const cudaError_t code = attempt([&] {
    refuse_unless(to != nullptr, cudaErrorInvalidValue, "give the address of the variable that is to hold the result.");
    value = call();
  });
  if (to != nullptr) *to = value;
  return code;
}

// Of the call that is being attempted.
const Site& call_site();
// Whether this thread is making an attempt.
bool is_attempting();
// One lock serves all host threads.
std::recursive_mutex& runtime_mutex();

// The PTX is read at the first use. Throws FatalFault.
emulator::Device& engine();

// The time that `work` takes is not the host code's, and a crash in it is not the program's fault.
void in_engine(Task work);
// Safe in a signal handler.
bool is_in_engine();

// The student's static constructors and destructors may call the runtime, so its state is made at the first use and
// never destroyed.
template <class State>
State& the() {
  static State& one = *new State;
  return one;
}

}  // namespace warplab::emulated

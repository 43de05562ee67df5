// The stand-in's way to the emulated device, which is a plain call.
#include "grader/runner/stand_in/device_link.h"

#include <vector>

#include "grader/runner/emulated/carry_out.h"
#include "grader/runner/emulated/findings.h"
#include "grader/runner/stand_in/addresses.h"

// The linker's --wrap sends each <<< >>> here first. The launch itself is made by a stub, which the compiler gives the
// line of the kernel's definition.
unsigned watch_launch(dim3 grid, dim3 block, std::size_t shared,
                      void* stream) asm("__wrap___cudaPushCallConfiguration");
unsigned push_launch(dim3 grid, dim3 block, std::size_t shared, void* stream) asm("__real___cudaPushCallConfiguration");

namespace warplab::stand_in {
namespace {

// An argument of one launch may be a function that makes another.
thread_local std::vector<Site> launch_sites;

Answer answer_to(const orders::Order& order, std::string_view payload, const Site& site) {
  Answer answer;
  const auto carry_out = [&](const auto& structure) {
    // The others serve the link to a GPU process, or calls that this folder defines itself.
    if constexpr (requires { emulated::carry_out(structure, payload); }) {
      answer.result = emulated::carry_out(structure, payload);
    } else {
      report_machine_fault("the emulator got an order that is meant for a GPU process");
    }
  };
  answer.code = emulated::attempt([&] { order.visit(carry_out); }, site);
  return answer;
}

}  // namespace

Answer ask(const orders::Order& order, std::string_view payload, const char* /*call*/) {
  return answer_to(order, payload, here());
}

// Only a launch with <<< >>> is told.
void tell(const orders::Order& order, std::string_view payload) {
  answer_to(order, payload, launch_sites.empty() ? here() : launch_sites.back());
  if (!launch_sites.empty()) launch_sites.pop_back();
}

void give_up(std::string_view call) { emulated::cannot_run(call); }

// The device shares the host's addresses. So no bytes travel with an order, and every pointer is left for it to judge.
bool is_host_memory(const void* /*pointer*/) { return false; }
bool points_to_pinned_memory(std::string_view /*bytes*/) { return false; }

}  // namespace warplab::stand_in

unsigned watch_launch(dim3 grid, dim3 block, std::size_t shared, void* stream) {
  warplab::stand_in::launch_sites.push_back(warplab::here());
  return push_launch(grid, block, shared, stream);
}

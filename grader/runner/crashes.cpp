#include "grader/runner/crashes.h"

#include <ucontext.h>

#include <csignal>
#include <cstdlib>
#include <exception>
#include <new>
#include <string>

#include "grader/runner/backend.h"
#include "grader/runner/report.h"

namespace warplab {
namespace {

constexpr std::uint64_t stack_reach = std::uint64_t{1} << 20;

struct Registers {
  std::uint64_t instruction = 0;
  std::uint64_t stack = 0;
  bool writing = false;
};

Registers registers_of([[maybe_unused]] const ucontext_t& context) {
#if defined(__x86_64__)
  return {static_cast<std::uint64_t>(context.uc_mcontext.gregs[REG_RIP]),
          static_cast<std::uint64_t>(context.uc_mcontext.gregs[REG_RSP]),
          (context.uc_mcontext.gregs[REG_ERR] & 2) != 0};
#elif defined(__aarch64__)
  return {context.uc_mcontext.pc, context.uc_mcontext.sp};
#else
  return {};
#endif
}

Fault fault(Kind kind, std::string_view message, std::string_view hint = "") { return {kind, message, hint}; }

Fault bad_access(const siginfo_t& signal, const Registers& registers) {
  const auto address = reinterpret_cast<std::uint64_t>(signal.si_addr);
  // x86 gives no address when an aligned vector instruction meets an unaligned one.
  if (signal.si_code == SI_KERNEL) {
    return fault(Kind::misaligned, "an aligned vector access has an unaligned address, or a pointer is wild",
                 "use the loadu and storeu forms unless you know that the address is aligned.");
  }
  if (address - registers.stack + stack_reach < 2 * stack_reach) {
    return fault(Kind::out_of_memory, "the stack overflowed", "look for a huge local array or endless recursion.");
  }
  if (address < Layout::page) {
    return fault(Kind::crash, "a null pointer was used", "an allocation past the memory limit also gives null.");
  }
  if (is_device_access(signal)) {
    return fault(Kind::host_pointer, "host code used a device pointer", "only a kernel or cudaMemcpy can follow it.");
  }
  return fault(Kind::out_of_bounds, "memory outside every buffer was touched (segmentation fault)");
}

Fault describe(const siginfo_t& signal, const Registers& registers) {
  switch (signal.si_signo) {
    case SIGALRM:
      return fault(Kind::timeout, "the call was ended by an alarm");
    case SIGFPE:
      return fault(Kind::crash, "an integer was divided by zero");
    case SIGILL:
      return fault(Kind::crash, "an illegal instruction was reached");
    case SIGABRT:
      return fault(Kind::crash, "the program aborted, as a failed assert does");
    default:
      return bad_access(signal, registers);
  }
}

void on_signal(int /*number*/, siginfo_t* signal, void* context) {
  const Registers registers = registers_of(*static_cast<const ucontext_t*>(context));
  Fault found = describe(*signal, registers);
  found.site = interrupted_site(context);
  annotate_crash(found);
  report_fatal_fault(found);
}

// An exception that nothing catches arrives here with the stack of its throw still whole.
[[noreturn]] void on_terminate() {
  Fault found = fault(Kind::crash, "an exception was thrown and not caught");
  try {
    if (std::current_exception()) throw;
  } catch (const std::bad_alloc&) {
    found = fault(Kind::out_of_memory, "an allocation went past the memory limit");
  } catch (const GraderError& error) {
    report_machine_fault(error.what());
  } catch (const std::exception& error) {
    report_backend_exception();
    found = fault(Kind::crash, std::string("an exception was thrown and not caught: ") + error.what());
  } catch (...) {
    found.hint = {"it is not a std::exception."};
  }
  found.site = here();
  report_fatal_fault(found);
}

void on_exit_call() { report_fatal_fault({Kind::crash, {"the program called exit instead of returning"}, {}, here()}); }

}  // namespace

void report_crashes() {
  static std::array<char, std::size_t{256} * 1024> spare_stack;
  const stack_t stack{spare_stack.data(), 0, spare_stack.size()};
  sigaltstack(&stack, nullptr);
  here();  // its first use loads a library, which a signal handler must not do
  struct sigaction action {};
  action.sa_sigaction = on_signal;
  action.sa_flags = SA_SIGINFO | SA_ONSTACK | SA_NODEFER;
  for (const int number : {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT, SIGALRM}) sigaction(number, &action, nullptr);
  std::set_terminate(on_terminate);
}

void report_exit_calls() { std::atexit(on_exit_call); }

Site interrupted_site(const void* context) {
  Site site = here();
  // In place of a frame of our own.
  site.addresses[0] = registers_of(*static_cast<const ucontext_t*>(context)).instruction;
  return site;
}

bool interrupted_a_write(const void* context) { return registers_of(*static_cast<const ucontext_t*>(context)).writing; }

}  // namespace warplab

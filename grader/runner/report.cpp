#include "grader/runner/report.h"

#include <execinfo.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <string>

namespace warplab {
namespace {

pid_t judge = 0;
const char* reason_to_distrust = nullptr;

void end_if_distrusted(const Fault& fault) {
  if (reason_to_distrust == nullptr || fault.warning != 0) return;
  send_reply({Status::unsupported,
              {.kind = Kind::unsupported, .message = {reason_to_distrust}, .site = fault.site, .warning = 1}});
  end_runner();
}

}  // namespace

void send_reply(const Reply& reply) {
  while (send(socket_descriptor, &reply, sizeof reply, MSG_NOSIGNAL) < 0 && errno == EINTR) {
  }
}

Site here() {
  Site site;
  std::array<void*, std::tuple_size_v<decltype(site.addresses)>> frames{};
  const int count = backtrace(frames.data(), frames.size());
  // A return address may belong to the next line; the byte before it is part of the call.
  for (int frame = 0; frame < count; ++frame)
    site.addresses[frame] = reinterpret_cast<std::uint64_t>(frames[frame]) - 1;
  return site;
}

void distrust_errors(const char* reason) { reason_to_distrust = reason; }

void trust_errors() { reason_to_distrust = nullptr; }

void report_fault(const Fault& fault) {
  end_if_distrusted(fault);
  send_reply({Status::fault, fault});
}

void report_fatal_fault(const Fault& fault) {
  end_if_distrusted(fault);
  send_reply({Status::fatal_fault, fault});
  end_runner();
}

void report_machine_fault(std::string_view message) {
  send_reply({Status::machine_fault, {.message = message}});
  end_runner();
}

void report_unsupported(std::string_view construct, const Site& site) {
  const std::string message = "the emulator cannot run " + std::string(construct);
  send_reply({Status::unsupported, {.kind = Kind::unsupported, .message = {message}, .site = site, .warning = 1}});
  end_runner();
}

void report_unforwardable(std::string_view call) {
  send_reply({Status::unsupported, {.kind = Kind::unsupported, .message = call}});
  end_runner();
}

[[gnu::noinline]] void stop_for_debugger() { asm volatile(""); }

void adopt_judge(int process_id) { judge = process_id; }

void end_runner() {
  int status = 0;
  shutdown(socket_descriptor, SHUT_RDWR);
  if (judge != 0) waitpid(judge, &status, 0);
  _exit(WIFEXITED(status) ? WEXITSTATUS(status) : 3);
}

}  // namespace warplab

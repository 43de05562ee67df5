#include "grader/runner/stand_in/device_link.h"

#include <sys/socket.h>
#include <unistd.h>

#include <cstdio>
#include <mutex>
#include <utility>

#include "grader/base/spin.h"
#include "grader/runner/report.h"
#include "grader/runner/stand_in/addresses.h"

namespace warplab::stand_in {
namespace {

constexpr std::size_t longest_queue = std::size_t{64} * 1024;
constexpr double answer_spin_seconds = 0.002;

struct Link {
  std::mutex mutex;
  std::string queue;
  // Only the main thread leaves orders unanswered, so these two are about its errors.
  bool unanswered = false;
  cudaError_t queued_error = cudaSuccess;
};

// The student's static constructors may come first.
Link& link() {
  static Link& one = *new Link;
  return one;
}

thread_local cudaError_t own_error = cudaSuccess;

bool on_main_thread() {
  thread_local const bool is_main = gettid() == getpid();
  return is_main;
}

// When the device is gone, the judge learns why from the device.
void send_all(std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t count = send(orders_descriptor, bytes.data(), bytes.size(), MSG_NOSIGNAL);
    if (count < 0 && errno != EINTR) end_runner();
    if (count > 0) bytes.remove_prefix(count);
  }
}

std::string receive(std::size_t size) {
  std::string bytes(size, '\0');
  for (std::size_t done = 0; done < size;) {
    const ssize_t count = recv(orders_descriptor, &bytes[done], size - done, 0);
    if (count == 0 || (count < 0 && errno != EINTR)) end_runner();
    if (count > 0) done += count;
  }
  return bytes;
}

void enqueue(const orders::Order& order, std::string_view payload, bool wants_answer) {
  if (points_to_pinned_memory(payload)) report_unforwardable("a kernel's access to pinned host memory");
  orders::write_order(link().queue, order, payload, wants_answer);
  if (wants_answer || link().queue.size() >= longest_queue) send_all(std::exchange(link().queue, {}));
}

}  // namespace

Answer ask(const orders::Order& order, std::string_view payload, const char* call) {
  const std::lock_guard lock(link().mutex);
  enqueue(order, payload, true);
  static const bool may_spin = sysconf(_SC_NPROCESSORS_ONLN) >= 4;
  if (may_spin) spin_for_input(orders_descriptor, answer_spin_seconds);
  const std::string head = receive(sizeof(orders::AnswerHeader));
  std::string_view unread = head;
  const auto header = orders::take<orders::AnswerHeader>(unread);
  if (header.code == orders::cannot_forward) report_unforwardable(call);
  Answer answer{static_cast<cudaError_t>(header.code), receive(header.result_bytes)};
  const std::string printed = receive(header.printed_bytes);
  if (!printed.empty()) std::fwrite(printed.data(), 1, printed.size(), stdout);
  link().unanswered = false;
  if (header.queued_error != 0) link().queued_error = static_cast<cudaError_t>(header.queued_error);
  if (on_main_thread() && link().queued_error != cudaSuccess)
    own_error = std::exchange(link().queued_error, cudaSuccess);
  if (header.last_error != 0) own_error = static_cast<cudaError_t>(header.last_error);
  return answer;
}

void tell(const orders::Order& order, std::string_view payload) {
  if (!on_main_thread()) {
    ask(order, payload);
    return;
  }
  const std::lock_guard lock(link().mutex);
  enqueue(order, payload, false);
  link().unanswered = link().unanswered || !order.is<orders::EndRequest>();
}

void send_queue() {
  const std::lock_guard lock(link().mutex);
  send_all(std::exchange(link().queue, {}));
}

void give_up(std::string_view call) { report_unforwardable(call); }

cudaError_t refuse(cudaError_t code) { return last_error() = code; }

cudaError_t& last_error() {
  std::unique_lock lock(link().mutex);
  const bool behind = on_main_thread() && (link().unanswered || link().queued_error != cudaSuccess);
  lock.unlock();
  if (behind) ask(orders::Flush{});
  return own_error;
}

}  // namespace warplab::stand_in

#include "grader/machine/gpu_process.h"

#include "common/text.h"
#include "grader/machine/testbed.h"
#include "grader/protocol/packets.h"
#include "grader/protocol/replies.h"

namespace warplab {
namespace {

constexpr double closing_seconds = 10;

}  // namespace

std::string take_report(const std::filesystem::path& file) {
  std::string text = is_regular_file(file) && file_size(file) < 16 * mebibyte ? read_file(file) : "";
  remove_all(file);
  return text;
}

GpuProcess::GpuProcess(const Testbed& testbed, Tool tool) : tool_(std::move(tool)) {
  const std::filesystem::path log = folder_.path() / log_name;
  // The driver opens and closes one context at a time, and most of that time goes into its eight queues to the GPU.
  Command command{
      .arguments = tool_,
      .directory = folder_.path(),
      .environment = {{"CUDA_DEVICE_MAX_CONNECTIONS", "1"}, {"WARPLAB_SANITIZED", tool_.empty() ? "" : "1"}},
      .descriptors = {channel_.runner_end.get(), arena_.descriptor()},
      .output_limit = 16 * kibibyte};
  command.arguments.push_back(testbed.installation.gpu_process);
  write_file(log, "");
  // It runs none of a student's host code, but the driver in it reads their device code.
  const Access access{{{testbed.installation.gpu_process},
                       {folder_.path(), Mount::As::scratch},
                       {"/tmp", Mount::As::scratch},
                       {"/dev/shm", Mount::As::scratch},
                       {log, Mount::As::writable}},
                      !tool_.empty(),
                      true};
  process_ =
      std::make_unique<Process>(testbed.sandbox ? testbed.sandbox->confine(command, access) : command, testbed.stop);
  channel_.runner_end = Descriptor();
}

void GpuProcess::await_start(double seconds) {
  if (!started_ && !receive(in_seconds(seconds))) throw GraderError("the GPU cannot be opened in time");
  started_ = true;
}

void GpuProcess::send(const Request& request, std::span<const int> descriptors) {
  send_packet(socket(), std::as_bytes(std::span(&request, 1)), descriptors);
}

std::optional<Reply> GpuProcess::receive(Deadline deadline) {
  if (!process_->wait_for_input(socket(), deadline) && !process_->wait_for_exit(Clock::now())) return std::nullopt;
  const std::optional<Reply> reply = receive_reply(socket(), MSG_DONTWAIT).reply;
  if (!reply) {
    const std::string printed = to_utf8(trim(process_->output()).substr(0, 300));
    throw GraderError("the GPU process has ended" + (printed.empty() ? "" : ": " + printed));
  }
  if (reply->status == Status::machine_fault) throw GraderError(to_utf8(reply->fault.message.view()));
  return reply;
}

std::string GpuProcess::close() {
  channel_.judge_end = Descriptor();
  process_->wait_for_exit(in_seconds(closing_seconds));
  process_.reset();
  return take_report(folder_.path() / log_name);
}

}  // namespace warplab

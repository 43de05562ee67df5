#include "grader/check/emulated_run.h"

#include <fmt/format.h>
#include <sys/socket.h>

#include "grader/compile/emulated/command_lines.h"
#include "grader/protocol/replies.h"

namespace warplab {
namespace {

Command joined_to(const Channel& channel, const WholeProgram& program, Command command) {
  command.descriptors.insert(command.descriptors.begin(), channel.runner_end.get());
  command.environment.merge(emulator_environment(program.build_folder->installation(), program.ptx));
  command.environment["WARPLAB_WHOLE_PROGRAM"] = "1";
  return command;
}

}  // namespace

EmulatedRun::EmulatedRun(const WholeProgram& program, Command command)
    : program_(program),
      process_(joined_to(channel_, program, std::move(command)), program.build_folder->testbed().stop) {
  channel_.runner_end = Descriptor();
}

std::optional<Finding> EmulatedRun::next_finding(Deadline deadline) {
  const int socket = channel_.judge_end.get();
  if (std::exchange(program_waits_, true)) send(socket, "", 1, MSG_NOSIGNAL);
  if (!process_.wait_for_input(socket, deadline)) return std::nullopt;
  std::array<std::byte, sizeof(Reply) + 1> packet;
  const ssize_t size = recv(socket, packet.data(), packet.size(), 0);
  if (size <= 0) return std::nullopt;
  const std::optional<Reply> reply = read_reply(std::span(packet).first(size));
  if (!reply)
    throw GraderError(fmt::format("the program wrote to descriptor {}, which is the emulator's", socket_descriptor));
  Finding finding =
      finding_from(reply->fault, program_.source, [&](const auto& stack) { return place_of(program_, stack); });
  if (reply->status == Status::machine_fault) throw GraderError(finding.message);
  return finding;
}

}  // namespace warplab

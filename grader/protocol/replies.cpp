#include "grader/protocol/replies.h"

#include <sys/socket.h>

#include <array>

#include "common/text.h"

namespace warplab {
namespace {

bool is_time(double us) { return us >= 0 && us < 1e9; }

}  // namespace

std::optional<Reply> read_reply(std::span<const std::byte> packet) {
  Reply reply;
  if (packet.size() != sizeof reply) return std::nullopt;
  std::memcpy(&reply, packet.data(), sizeof reply);
  const Measurement& measurement = reply.measurement;
  if (reply.status > Status::machine_fault || static_cast<std::size_t>(reply.fault.kind) >= kinds.size() ||
      measurement.clock > DeviceClock::events || measurement.outcome > emulator::Outcome::unreliable ||
      !is_time(measurement.busy_us) || !is_time(measurement.wall_us)) {
    return std::nullopt;
  }
  // Whatever ends a runner is no mere warning.
  if (reply.status == Status::fatal_fault) reply.fault.warning = 0;
  return reply;
}

ReceivedReply receive_reply(int socket, int flags) {
  std::array<std::byte, sizeof(Reply) + 1> packet;  // the extra byte shows that a packet is too long
  const ssize_t size = recv(socket, packet.data(), packet.size(), flags);
  if (size <= 0) return {};
  const std::optional<Reply> reply = read_reply(std::span(packet).first(size));
  return {reply, !reply};
}

Finding finding_from(const Fault& fault, const Source& source, const Locator& locate) {
  Finding finding{fault.kind, to_utf8(fault.message.view()), to_utf8(fault.hint.view())};
  if (fault.warning != 0) finding.severity = Severity::warning;
  for (const Site& site : {fault.site, fault.other}) {
    std::vector<std::uint64_t> addresses(site.addresses.begin(), site.addresses.end());
    std::erase(addresses, 0);
    std::optional<Place> place = source.place(site.location.view());
    if (!place) place = locate(addresses);
    if (!place) continue;
    place->remark = to_utf8(site.remark.view());
    finding.places.push_back(*place);
  }
  return finding;
}

}  // namespace warplab

#include "grader/server/connections.h"

#include <fmt/format.h>
#include <sys/socket.h>

#include "grader/server/http.h"
#include "grader/server/limits.h"

namespace warplab::server {
namespace {

// The library can only answer a request that has arrived whole.
void send_timeout(int socket) {
  const std::string body = fmt::format(R"({{"error":"a request has {} s for its headers, and {} s for its body"}})",
                                       header_seconds, body_seconds);
  const std::string answer = fmt::format(
      "HTTP/1.1 408 Request Timeout\r\nConnection: close\r\nContent-Type: application/json\r\nContent-Length: "
      "{}\r\n\r\n{}",
      body.size(), body);
  send(socket, answer.data(), answer.size(), MSG_NOSIGNAL | MSG_DONTWAIT);
}

}  // namespace

Connections::Connection& Connections::open(int socket, const std::string& peer) {
  const std::lock_guard lock(mutex_);
  int served = 0;
  int of_peer = 0;
  for (const Connection& other : open_) {
    served += other.is_surplus ? 0 : 1;
    of_peer += !other.is_surplus && other.peer == peer ? 1 : 0;
  }
  const bool is_surplus =
      served >= most_connections || (transport_ != Transport::proxy && of_peer >= most_connections_of_address);
  return open_.emplace_back(
      Connection{socket, peer, is_surplus, Phase::first_headers, in_seconds(is_surplus ? 2 : header_seconds)});
}

void Connections::close(Connection& connection) {
  const std::lock_guard lock(mutex_);
  open_.remove_if([&](const Connection& each) { return &each == &connection; });
}

void Connections::enter(Connection& connection, Phase phase) {
  const std::lock_guard lock(mutex_);
  connection.phase = phase;
  connection.deadline =
      phase == Phase::working ? Deadline::max() : in_seconds(phase == Phase::idle ? header_seconds : body_seconds);
  if (phase != Phase::idle) return;
  connection.sender.reset();
  connection.reserved = 0;
}

void Connections::reserve(Connection& connection, const std::string& sender, std::size_t bytes) {
  const std::lock_guard lock(mutex_);
  const std::size_t wanted = bytes > small_body_bytes ? bytes : 0;
  std::size_t of_all = wanted;
  std::size_t of_sender = wanted;
  int uploads = 0;
  for (const Connection& other : open_) {
    of_all += other.reserved;
    of_sender += other.sender == sender ? other.reserved : 0;
    uploads += other.sender == sender ? 1 : 0;
  }
  if (uploads >= most_uploads_of_sender || of_sender > most_body_bytes || of_all > room_for_large_bodies)
    throw Refusal(Status::unavailable, "too many files are being sent at once; try again", 1);
  connection.sender = sender;
  connection.reserved = wanted;
}

void Connections::end_slow_ones() {
  const std::lock_guard lock(mutex_);
  const Deadline now = Clock::now();
  for (Connection& connection : open_) {
    if (connection.deadline > now) continue;
    if (transport_ != Transport::tls && (connection.phase == Phase::first_headers || connection.phase == Phase::body))
      send_timeout(connection.socket);
    shutdown(connection.socket, SHUT_RDWR);
    connection.deadline = Deadline::max();
  }
}

}  // namespace warplab::server

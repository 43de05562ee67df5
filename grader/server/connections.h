// Keeps connections to their limits: in number, in time, and in the memory that their bodies take.
#pragma once
#include <list>
#include <mutex>
#include <optional>
#include <string>

#include "grader/base/clock.h"
#include "grader/server/listener.h"

namespace warplab::server {

class Connections {
 public:
  enum class Phase { first_headers, body, working, answer, idle };

  struct Connection {
    int socket;
    std::string peer;
    bool is_surplus;  // it is only there to be refused
    Phase phase = Phase::first_headers;
    Deadline deadline{};
    std::optional<std::string> sender{};  // of a body that room is reserved for
    std::size_t reserved = 0;
  };

  explicit Connections(Transport transport) : transport_(transport) {}

  // It lasts until `close`, which must come before the socket is closed.
  Connection& open(int socket, const std::string& peer);
  void close(Connection& connection);

  // Starts the phase's time. `idle` gives up the room for a body.
  void enter(Connection& connection, Phase phase);
  // Throws Refusal.
  void reserve(Connection& connection, const std::string& sender, std::size_t bytes);

  // Ends those that are past their time.
  void end_slow_ones();

 private:
  Transport transport_;
  std::mutex mutex_;
  std::list<Connection> open_;
};

}  // namespace warplab::server

// The socket that the server listens on.
#pragma once
#include <sys/socket.h>

#include <string>

#include "grader/base/descriptor.h"

namespace warplab::server {

// How requests reach the server.
enum class Transport {
  loopback,  // plain HTTP, from this machine only
  tls,
  proxy  // plain HTTP, from a reverse proxy that speaks TLS
};

struct Listener {
  Descriptor socket;
  Transport transport;
  std::string url;
};

// `address` is HOST:PORT. Throws InputError.
Listener listen_on(const std::string& address, Transport transport);

// In numbers, without the port.
std::string address_text(const sockaddr* address);

// For a Host header, which may end in a port.
bool names_this_machine(const std::string& host);

}  // namespace warplab::server

#include "grader/server/listener.h"

#include <fmt/format.h>
#include <netdb.h>
#include <netinet/in.h>

#include <array>
#include <memory>

#include "common/input_error.h"
#include "common/text.h"
#include "grader/server/limits.h"

namespace warplab::server {
namespace {

constexpr std::string_view digits = "0123456789";

// The host has no brackets, and the port is empty if there is none.
std::pair<std::string, std::string> host_and_port(const std::string& text) {
  const std::size_t colon = text.ends_with(']') ? std::string::npos : text.rfind(':');
  const std::string host = text.substr(0, colon);
  return {host.starts_with('[') ? std::string(between(host, "[", "]")) : host,
          colon == std::string::npos ? "" : text.substr(colon + 1)};
}

bool is_loopback(const std::string& numbers) {
  return numbers == "::1" ||
         (numbers.starts_with("127.") && numbers.find_first_not_of("0123456789.") == std::string::npos);
}

int port_of(const Descriptor& socket) {
  sockaddr_in6 address{};  // an IPv4 address has its port at the same place
  socklen_t size = sizeof address;
  getsockname(socket.get(), reinterpret_cast<sockaddr*>(&address), &size);
  return ntohs(address.sin6_port);
}

}  // namespace

Listener listen_on(const std::string& address, Transport transport) {
  const auto [host, port] = host_and_port(address);
  if (host.empty() || port.empty() || port.size() > 5 || port.find_first_not_of(digits) != std::string::npos ||
      leading_number(port) > 65535)
    throw InputError(fmt::format("--listen cannot read '{}'; write it as 127.0.0.1:8080 or [::1]:8080", address));
  addrinfo wish{};
  wish.ai_socktype = SOCK_STREAM;
  addrinfo* found = nullptr;
  if (const int error = getaddrinfo(host.c_str(), port.c_str(), &wish, &found))
    throw InputError(fmt::format("cannot listen on {}: {}", address, gai_strerror(error)));
  const std::unique_ptr<addrinfo, void (*)(addrinfo*)> owner(found, freeaddrinfo);
  if (transport == Transport::loopback && !is_loopback(address_text(found->ai_addr))) {
    throw InputError(fmt::format(
        "tokens would reach {} unencrypted; give --certificate and --key, or --behind-proxy if a proxy speaks TLS",
        host));
  }
  Descriptor listening(socket(found->ai_family, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0));
  const int on = 1;
  if (setsockopt(listening.get(), SOL_SOCKET, SO_REUSEADDR, &on, sizeof on) != 0 ||
      bind(listening.get(), found->ai_addr, found->ai_addrlen) != 0 || listen(listening.get(), most_connections) != 0)
    throw InputError(
        fmt::format("cannot listen on {}: {}; choose another with --listen", address, std::strerror(errno)));
  const std::string url = fmt::format("{}://{}:{}", transport == Transport::tls ? "https" : "http",
                                      contains(host, ":") ? "[" + host + "]" : host, port_of(listening));
  return {std::move(listening), transport, url};
}

std::string address_text(const sockaddr* address) {
  std::array<char, NI_MAXHOST> text{};
  getnameinfo(address, address->sa_family == AF_INET ? sizeof(sockaddr_in) : sizeof(sockaddr_in6), text.data(),
              text.size(), nullptr, 0, NI_NUMERICHOST);
  return text.data();
}

bool names_this_machine(const std::string& host) {
  const std::string name = lower_case(host_and_port(host).first);
  return name == "localhost" || is_loopback(name);
}

}  // namespace warplab::server

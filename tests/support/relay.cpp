#include "tests/support/relay.h"

#include <arpa/inet.h>
#include <fmt/format.h>
#include <sys/socket.h>

#include <array>

#include "common/text.h"

using namespace warplab;

namespace {

bool is_whole_request(const std::string& bytes) {
  const std::size_t end = bytes.find("\r\n\r\n");
  return end != std::string::npos &&
         bytes.size() >= end + 4 + leading_number<std::size_t>(between(bytes, "Content-Length: ", "\r"));
}

}  // namespace

Relay::Relay(Handler handler)
    : handler_(std::move(handler)),
      listener_(checked(socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0), "make a socket")) {
  sockaddr_in address{};
  address.sin_family = AF_INET;
  address.sin_addr.s_addr = htonl(INADDR_LOOPBACK);
  socklen_t size = sizeof address;
  checked(bind(listener_.get(), reinterpret_cast<sockaddr*>(&address), size), "bind a socket");
  checked(listen(listener_.get(), 8), "listen");
  checked(getsockname(listener_.get(), reinterpret_cast<sockaddr*>(&address), &size), "name a socket");
  port_ = ntohs(address.sin_port);
  thread_ = std::thread([this] {
    for (int connection = 0; (connection = accept4(listener_.get(), nullptr, nullptr, SOCK_CLOEXEC)) >= 0;)
      answer(Descriptor(connection));
  });
}

Relay::~Relay() {
  shutdown(listener_.get(), SHUT_RDWR);
  thread_.join();
}

std::string Relay::heard() const {
  const std::lock_guard lock(mutex_);
  return heard_;
}

void Relay::answer(const Descriptor& connection) {
  std::string request;
  while (!is_whole_request(request)) {
    std::array<char, 4096> bytes{};
    const ssize_t count = recv(connection.get(), bytes.data(), bytes.size(), 0);
    if (count <= 0) return;
    request.append(bytes.data(), count);
  }
  {
    const std::lock_guard lock(mutex_);
    heard_ += request;
  }
  HttpAnswer reply = handler_(request);
  if (reply.status == 0) return;
  reply.headers["content-length"] = std::to_string(reply.body.size());
  std::string text = fmt::format("HTTP/1.1 {} Relayed\r\n", reply.status);
  for (const auto& [name, value] : reply.headers) text += fmt::format("{}: {}\r\n", name, value);
  text += "\r\n" + reply.body;
  send(connection.get(), text.data(), text.size(), MSG_NOSIGNAL);
}

HttpAnswer passed_on(int port, const std::string& request) {
  HttpConnection connection(port);
  connection.send(request);
  return connection.receive();
}

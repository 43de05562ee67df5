#include "tests/support/http.h"

#include <arpa/inet.h>
#include <poll.h>
#include <sodium.h>
#include <sys/socket.h>

#include <array>
#include <stdexcept>

#include "common/text.h"

using namespace warplab;

HttpConnection::HttpConnection(int port, const std::string& from)
    : port_(port), socket_(checked(socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0), "make a socket")) {
  sockaddr_in address{};
  address.sin_family = AF_INET;
  address.sin_addr.s_addr = inet_addr(from.c_str());
  checked(bind(socket_.get(), reinterpret_cast<sockaddr*>(&address), sizeof address), "bind a socket");
  address.sin_addr.s_addr = htonl(INADDR_LOOPBACK);
  address.sin_port = htons(static_cast<std::uint16_t>(port));
  if (connect(socket_.get(), reinterpret_cast<sockaddr*>(&address), sizeof address) != 0) socket_ = Descriptor();
}

bool HttpConnection::send(std::string_view bytes) const {
  while (!bytes.empty()) {
    const ssize_t count = ::send(socket_.get(), bytes.data(), bytes.size(), MSG_NOSIGNAL);
    if (count <= 0) return false;
    bytes.remove_prefix(count);
  }
  return true;
}

bool HttpConnection::read_more(double seconds) {
  pollfd watched{socket_.get(), POLLIN, 0};
  if (!connected() || poll(&watched, 1, static_cast<int>(1000 * seconds)) <= 0) return false;
  std::array<char, 16 * kibibyte> bytes;
  const ssize_t count = read(socket_.get(), bytes.data(), bytes.size());
  if (count > 0) unread_.append(bytes.data(), count);
  return count > 0;
}

HttpAnswer HttpConnection::receive(double seconds) {
  while (!contains(unread_, "\r\n\r\n")) {
    if (!read_more(seconds)) return {};
  }
  const std::string head = unread_.substr(0, unread_.find("\r\n\r\n"));
  unread_.erase(0, head.size() + 4);
  HttpAnswer answer;
  answer.status = leading_number(between(head, " ", " "));
  const std::string lines = replace_all(head, "\r", "");
  for (const std::string_view line : split(between(lines, "\n", "\n\n"), '\n')) {
    const std::size_t colon = line.find(':');
    answer.headers[lower_case(line.substr(0, colon))] = trim(line.substr(colon + 1));
  }

  const bool has_body = answer.status >= 200 && answer.status != 204 && answer.status != 304;
  std::size_t length = has_body ? leading_number<std::size_t>(answer.header("content-length")) : 0;
  if (has_body && !answer.headers.contains("content-length")) {
    while (read_more(seconds)) continue;
    length = unread_.size();
  }
  while (unread_.size() < length) {
    if (!read_more(seconds)) return {};
  }
  answer.body = unread_.substr(0, length);
  unread_.erase(0, length);
  return answer;
}

std::string HttpConnection::bytes_of(const HttpRequest& request) const {
  HttpHeaders headers = request.headers;
  headers.emplace("Host", "127.0.0.1:" + std::to_string(port_));
  if (request.method != "GET") headers.emplace("Content-Length", std::to_string(request.body.size()));
  std::string bytes = request.method + " " + request.target + " HTTP/1.1\r\n";
  for (const auto& [name, value] : headers) bytes.append(name).append(": ").append(value).append("\r\n");
  return bytes + "\r\n" + request.body;
}

HttpAnswer HttpConnection::ask(const HttpRequest& request) {
  send(bytes_of(request));  // a refusal may come before all is sent
  return receive();
}

std::string base64_of(std::string_view bytes) {
  std::string text(sodium_base64_encoded_len(bytes.size(), sodium_base64_VARIANT_ORIGINAL), '\0');
  sodium_bin2base64(text.data(), text.size(), reinterpret_cast<const unsigned char*>(bytes.data()), bytes.size(),
                    sodium_base64_VARIANT_ORIGINAL);
  text.pop_back();
  return text;
}

std::string bytes_of_base64(const std::string& text) {
  std::string bytes(text.size(), '\0');
  std::size_t length = 0;
  if (sodium_base642bin(reinterpret_cast<unsigned char*>(bytes.data()), bytes.size(), text.data(), text.size(), nullptr,
                        &length, nullptr, sodium_base64_VARIANT_ORIGINAL) != 0)
    throw std::runtime_error("this is not base64");
  return bytes.substr(0, length);
}

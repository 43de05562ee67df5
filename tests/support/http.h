// A small blocking HTTP/1.1 client for 127.0.0.1. It shares no code with the server, and can send any bytes.
#pragma once
#include <map>
#include <nlohmann/json.hpp>
#include <string>
#include <string_view>

#include "grader/base/descriptor.h"

using HttpHeaders = std::map<std::string, std::string>;

struct HttpRequest {
  std::string method = "GET";
  std::string target = "/";
  HttpHeaders headers{};  // Host and Content-Length are added, unless they are here
  std::string body{};
};

struct HttpAnswer {
  int status = 0;       // 0 if none came
  HttpHeaders headers;  // by their names in lower case
  std::string body;

  nlohmann::json json() const { return nlohmann::json::parse(body); }
  // Empty if there is no such header.
  std::string header(const std::string& name) const { return headers.contains(name) ? headers.at(name) : ""; }
};

class HttpConnection {
 public:
  // `from` is the sender's own address, in 127.0.0.0/8. If nobody listens, nothing is sent and no answer comes.
  explicit HttpConnection(int port, const std::string& from = "127.0.0.1");

  bool connected() const { return socket_.get() >= 0; }
  // False if the server has closed the connection.
  bool send(std::string_view bytes) const;
  // Waits so long for each part of the next answer.
  HttpAnswer receive(double seconds = 120);
  HttpAnswer ask(const HttpRequest& request);

  std::string bytes_of(const HttpRequest& request) const;

 private:
  bool read_more(double seconds);

  int port_;
  warplab::Descriptor socket_;
  std::string unread_;
};

std::string base64_of(std::string_view bytes);
std::string bytes_of_base64(const std::string& text);

// An HTTP listener on loopback whose answers a test decides: a faulty proxy, or a server that is none.
#pragma once
#include <functional>
#include <mutex>
#include <string>
#include <thread>

#include "tests/support/http.h"

class Relay {
 public:
  // Gets a request's bytes, on another thread. An answer with status 0 drops the connection.
  using Handler = std::function<HttpAnswer(const std::string& request)>;

  explicit Relay(Handler handler);
  Relay(const Relay&) = delete;
  Relay& operator=(const Relay&) = delete;
  ~Relay();

  int port() const { return port_; }
  std::string url() const { return "http://127.0.0.1:" + std::to_string(port_); }
  // All that it has been sent.
  std::string heard() const;

 private:
  void answer(const warplab::Descriptor& connection);

  Handler handler_;
  warplab::Descriptor listener_;
  int port_ = 0;
  mutable std::mutex mutex_;
  std::string heard_;
  std::thread thread_;
};

// What the server on that port answers to these bytes.
HttpAnswer passed_on(int port, const std::string& request);

// HTTP and TLS, by libmicrohttpd, with a thread for each connection.
#pragma once
#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "grader/server/connections.h"
#include "grader/server/http.h"
#include "grader/server/listener.h"

struct MHD_Daemon;

namespace warplab::server {

// Both as PEM text.
struct Certificate {
  std::string chain;
  std::string key;
};

class HttpServer {
 public:
  using Log = std::function<void(std::string_view)>;

  // Serves until it ends. `log` is told of any failure that is no Refusal. Throws InputError.
  HttpServer(Listener listener, std::optional<Certificate> certificate, Router router, Log log);

  // Call it about once a second.
  void end_slow_connections() { connections_.end_slow_ones(); }

 private:
  struct Callbacks;

  Transport transport_;
  std::optional<Certificate> certificate_;
  Router router_;
  Log log_;
  Connections connections_;
  std::unique_ptr<MHD_Daemon, void (*)(MHD_Daemon*)> daemon_;
};

}  // namespace warplab::server

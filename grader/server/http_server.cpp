#include "grader/server/http_server.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <microhttpd.h>
#include <sys/stat.h>

#include <utility>
#include <vector>

#include "common/input_error.h"
#include "common/text.h"
#include "grader/report/json_values.h"
#include "grader/server/limits.h"

namespace warplab::server {
namespace {

using Connection = Connections::Connection;
using Phase = Connections::Phase;

constexpr int spare_connections = 200;  // for telling those past a limit so

// One request, from its headers to its answer.
struct Exchange {
  HttpRequest request;
  Admission admission{};
  std::optional<HttpResponse> refusal{};
};

Fields fields_of(MHD_Connection* connection, MHD_ValueKind kind) {
  Fields fields;
  const auto add = [](void* all, MHD_ValueKind its_kind, const char* name, const char* value) {
    std::string& field = (*static_cast<Fields*>(all))[its_kind == MHD_HEADER_KIND ? lower_case(name) : name];
    field += (field.empty() ? "" : ",") + std::string(value == nullptr ? "" : value);
    return MHD_YES;
  };
  MHD_get_connection_values(connection, kind, add, &fields);
  return fields;
}

Connection& state_of(MHD_Connection* connection) {
  return *static_cast<Connection*>(
      MHD_get_connection_info(connection, MHD_CONNECTION_INFO_SOCKET_CONTEXT)->socket_context);
}

HttpResponse response_for(const Refusal& refusal) {
  HttpResponse response{compact_text({{"error", refusal.what()}}), refusal.status};
  if (refusal.retry_seconds) response.headers["Retry-After"] = std::to_string(*refusal.retry_seconds);
  if (refusal.status == Status::unauthorized) response.headers["WWW-Authenticate"] = "Bearer";
  if (refusal.status == Status::unavailable) response.headers["Connection"] = "close";
  return response;
}

std::size_t body_size_of(const HttpRequest& request) {
  return leading_number<std::size_t>(field_in(request.headers, "content-length").value_or("0"));
}

void require_small_body(const HttpRequest& request, std::size_t limit) {
  if (body_size_of(request) > limit)
    throw Refusal(Status::too_large, fmt::format("the request is larger than the limit of {} KiB", limit / kibibyte));
}

void require_within_limits(MHD_Connection* connection, const HttpRequest& request) {
  if (state_of(connection).is_surplus)
    throw Refusal(Status::unavailable, "there are too many connections; try again", 2);
  if (MHD_get_connection_info(connection, MHD_CONNECTION_INFO_REQUEST_HEADER_SIZE)->header_size > most_header_bytes) {
    throw Refusal(Status::headers_too_large,
                  fmt::format("the headers are larger than the limit of {} KiB", most_header_bytes / kibibyte));
  }
  if (request.headers.contains("transfer-encoding"))
    throw Refusal(Status::length_required, "a body needs a Content-Length");
  require_small_body(request, most_body_bytes);
}

MHD_Response* with_body(const std::string& body) {
  return MHD_create_response_from_buffer(body.size(), const_cast<char*>(body.data()), MHD_RESPMEM_MUST_COPY);
}

// The file is sent from its descriptor, so a large one takes no memory and may be replaced meanwhile.
MHD_Response* with_file(HttpResponse& response, const HttpRequest& request) {
  const int file = open(response.file->c_str(), O_RDONLY | O_CLOEXEC);
  struct stat status {};
  if (file < 0 || fstat(file, &status) != 0) {
    response = response_for({Status::unavailable, "this is not ready yet; try again", 1});
    return with_body(response.body);
  }
  const std::string tag =
      fmt::format("\"{:x}-{:x}-{:x}\"", status.st_mtim.tv_sec, status.st_mtim.tv_nsec, status.st_size);
  response.headers["ETag"] = tag;
  if (contains(field_in(request.headers, "if-none-match").value_or(""), tag)) response.status = Status::not_modified;
  return MHD_create_response_from_fd(status.st_size, file);
}

MHD_Result send_response(MHD_Connection* connection, const HttpRequest& request, HttpResponse response,
                         Transport transport) {
  const std::unique_ptr<MHD_Response, void (*)(MHD_Response*)> made(
      response.file ? with_file(response, request) : with_body(response.body), MHD_destroy_response);
  response.headers.insert(
      {{"Content-Type", response.type},
       {"Cache-Control", "no-store"},
       {"Content-Security-Policy",
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; connect-src 'self'; "
        "base-uri 'none'; form-action 'none'; frame-ancestors 'none'"},
       {"X-Content-Type-Options", "nosniff"},
       {"Cross-Origin-Resource-Policy", "same-origin"},
       {"Referrer-Policy", "no-referrer"}});
  if (transport == Transport::tls) response.headers["Strict-Transport-Security"] = "max-age=15552000";
  for (const auto& [name, value] : response.headers) MHD_add_response_header(made.get(), name.c_str(), value.c_str());
  return MHD_queue_response(connection, static_cast<unsigned>(response.status), made.get());
}

}  // namespace

// The library's first argument is the server.
struct HttpServer::Callbacks {
  static void on_connection(void* self, MHD_Connection* connection, void** state, MHD_ConnectionNotificationCode code) {
    Connections& connections = static_cast<HttpServer*>(self)->connections_;
    if (code == MHD_CONNECTION_NOTIFY_CLOSED) return connections.close(*static_cast<Connection*>(*state));
    const int socket = MHD_get_connection_info(connection, MHD_CONNECTION_INFO_CONNECTION_FD)->connect_fd;
    const sockaddr* const peer = MHD_get_connection_info(connection, MHD_CONNECTION_INFO_CLIENT_ADDRESS)->client_addr;
    *state = &connections.open(socket, address_text(peer));
  }

  // It is called for the headers, for each part of the body, and at the end.
  static MHD_Result on_request(void* self, MHD_Connection* connection, const char* path, const char* method,
                               const char* /*version*/, const char* part, std::size_t* part_size, void** context) {
    HttpServer& server = *static_cast<HttpServer*>(self);
    if (*context == nullptr) {
      auto* const exchange =
          new Exchange{{method, path, state_of(connection).peer, fields_of(connection, MHD_GET_ARGUMENT_KIND),
                        fields_of(connection, MHD_HEADER_KIND), fields_of(connection, MHD_COOKIE_KIND)}};
      *context = exchange;
      return begin(server, connection, *exchange);
    }
    Exchange& exchange = *static_cast<Exchange*>(*context);
    if (*part_size == 0) return finish(server, connection, exchange);
    if (!exchange.refusal) exchange.request.body.append(part, *part_size);
    *part_size = 0;
    return MHD_YES;
  }

  static void on_end(void* self, MHD_Connection* connection, void** context, MHD_RequestTerminationCode /*why*/) {
    delete static_cast<Exchange*>(std::exchange(*context, nullptr));
    static_cast<HttpServer*>(self)->connections_.enter(state_of(connection), Phase::idle);
  }

  static std::optional<HttpResponse> refusal_of(HttpServer& server, const std::function<void()>& work) {
    try {
      work();
      return std::nullopt;
    } catch (const Refusal& refusal) {
      return response_for(refusal);
    } catch (const std::exception& error) {
      server.log_(error.what());
    } catch (...) {
      // The server is being stopped.
    }
    return response_for({Status::unavailable, "the server cannot do this now, as when its disk is full; try again", 5});
  }

  static MHD_Result begin(HttpServer& server, MHD_Connection* connection, Exchange& exchange) {
    const HttpRequest& request = exchange.request;
    Connection& state = state_of(connection);
    server.connections_.enter(state, Phase::working);
    bool is_past_limit = true;
    exchange.refusal = refusal_of(server, [&] {
      require_within_limits(connection, request);
      is_past_limit = false;
      exchange.admission = server.router_(request);
      const std::optional<std::string>& sender = exchange.admission.sender;
      is_past_limit = !sender;
      if (!sender) require_small_body(request, most_body_bytes_of_stranger);
      if (sender && body_size_of(request) > 0) server.connections_.reserve(state, *sender, body_size_of(request));
    });
    server.connections_.enter(state, Phase::body);
    // Any other refusal waits for the body, which is dropped: a browser that is cut off while it sends shows no answer.
    if (exchange.refusal && (is_past_limit || request.headers.contains("expect")))
      return finish(server, connection, exchange);
    return MHD_YES;
  }

  static MHD_Result finish(HttpServer& server, MHD_Connection* connection, Exchange& exchange) {
    server.connections_.enter(state_of(connection), Phase::working);
    HttpResponse response;
    if (!exchange.refusal)
      exchange.refusal = refusal_of(server, [&] { response = exchange.admission.answer(exchange.request); });
    server.connections_.enter(state_of(connection), Phase::answer);
    return send_response(connection, exchange.request, exchange.refusal.value_or(response), server.transport_);
  }
};

HttpServer::HttpServer(Listener listener, std::optional<Certificate> certificate, Router router, Log log)
    : transport_(listener.transport),
      certificate_(std::move(certificate)),
      router_(std::move(router)),
      log_(std::move(log)),
      connections_(transport_),
      daemon_(nullptr, MHD_stop_daemon) {
  std::vector<MHD_OptionItem> options{
      {MHD_OPTION_LISTEN_SOCKET, fcntl(listener.socket.get(), F_DUPFD_CLOEXEC, 0), nullptr},
      {MHD_OPTION_CONNECTION_LIMIT, most_connections + spare_connections, nullptr},
      {MHD_OPTION_PER_IP_CONNECTION_LIMIT,
       transport_ == Transport::proxy ? 0 : most_connections_of_address + spare_connections, nullptr},
      {MHD_OPTION_CONNECTION_MEMORY_LIMIT, 2 * most_header_bytes, nullptr},
      {MHD_OPTION_THREAD_STACK_SIZE, mebibyte, nullptr},
      {MHD_OPTION_NOTIFY_CONNECTION, reinterpret_cast<std::intptr_t>(Callbacks::on_connection), this},
      {MHD_OPTION_NOTIFY_COMPLETED, reinterpret_cast<std::intptr_t>(Callbacks::on_end), this}};
  if (certificate_) {
    options.push_back({MHD_OPTION_HTTPS_MEM_CERT, 0, certificate_->chain.data()});
    options.push_back({MHD_OPTION_HTTPS_MEM_KEY, 0, certificate_->key.data()});
    options.push_back({MHD_OPTION_HTTPS_PRIORITIES, 0, const_cast<char*>("NORMAL:-VERS-TLS1.0:-VERS-TLS1.1")});
  }
  options.push_back({MHD_OPTION_END, 0, nullptr});
  const unsigned flags = MHD_USE_THREAD_PER_CONNECTION | MHD_USE_POLL_INTERNAL_THREAD | MHD_USE_ITC |
                         (certificate_ ? MHD_USE_TLS : MHD_NO_FLAG);
  daemon_.reset(MHD_start_daemon(flags, 0, nullptr, nullptr, Callbacks::on_request, this, MHD_OPTION_ARRAY,
                                 options.data(), MHD_OPTION_END));
  if (daemon_) return;
  throw InputError(
      certificate_
          ? "cannot use the certificate: it and its key must belong together, be PEM files, and need no password"
          : "cannot start the HTTP server");
}

}  // namespace warplab::server

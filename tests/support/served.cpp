#include "tests/support/served.h"

#include <stdexcept>

#include "common/text.h"
#include "grader/config/installation.h"

using namespace warplab;

Json upload_of(const std::string& text, const std::string& kind, const std::string& lab) {
  static int uploads = 0;
  static std::map<std::string, std::string> names;
  if (!names.contains(lab)) names[lab] = "mine" + lab_named(lab).starter.extension().string();
  const Json file{{"name", names[lab]}, {"base64", base64_of(text)}};
  return {
      {"kind", kind}, {"lab", lab}, {"key", "test-key-" + std::to_string(++uploads)}, {"files", Json::array({file})}};
}

int port_of_server(Process& server) {
  const Deadline deadline = in_seconds(1200);  // the benchmark starts one on a whole semester
  while (true) {
    const std::string_view address = between(server.output(), "Serving on ", "\n");
    if (!address.empty()) return leading_number(address.substr(address.rfind(':') + 1));
    if (server.wait_for_exit(in_seconds(0.01)) || Clock::now() > deadline)
      throw std::runtime_error("the server did not start:\n" + server.output());
  }
}

Served::Served(const User& user, const Serving& serving) : user_(user), serving_(serving) {
  user.write("course.toml", serving.course);
  user.write("roster.csv", serving.roster);
  start();
  issue_tokens();
  const Outcome issued = user.run({"tokens", "out", "--instructor"}, serving.wrapper);
  if (issued.code != 0) fail("the instructor got no token: " + issued.err);
  tokens_["instructor"] = trim(issued.out);
}

void Served::start() {
  std::vector<std::string> line = serving_.wrapper;
  line.insert(line.end(), {installation().programs / "warplab", "serve", "out", "--course", "course.toml", "--roster",
                           "roster.csv", "--listen", "127.0.0.1:" + std::to_string(port_)});
  line.insert(line.end(), serving_.options.begin(), serving_.options.end());
  process_ = std::make_unique<Process>(Command{line, user_.path(), user_.environment});
  port_ = port_of_server(*process_);
}

int Served::stop(int signal) {
  process_->signal(signal);
  const std::optional<int> status = process_->wait_for_exit(in_seconds(120));
  if (!status) fail("the server did not end");
  earlier_output_ = output();
  process_.reset();
  return *status;
}

std::string Served::output() { return earlier_output_ + (process_ ? process_->output() : ""); }

void Served::fail(const std::string& what) { throw std::runtime_error(what + "\nThe server printed:\n" + output()); }

std::string Served::issue_tokens(const std::vector<std::string>& options) {
  std::vector<std::string> line{"tokens", "out"};
  line.insert(line.end(), options.begin(), options.end());
  const Outcome issued = user_.run(line, serving_.wrapper);
  if (issued.code != 0) fail("`tokens` failed: " + issued.err);
  for (const std::string_view row : split(between(issued.out, "\n", "\n\n"), '\n')) {
    const std::vector<std::string_view> cells = split(trim(row), ',');
    if (cells.size() >= 4) tokens_[std::string(cells.front())] = cells.back();
  }
  return issued.out;
}

HttpAnswer Served::ask(const HttpRequest& request) {
  if (process_) process_->output();  // a full pipe would hold the server up
  return HttpConnection(port_).ask(request);
}

HttpRequest Served::request(const std::string& who, const std::string& method, const std::string& path,
                            const Json& body) const {
  HttpRequest request{method, "/api/v1" + path, {}, body.is_null() ? "" : body.dump()};
  if (!who.empty()) request.headers["Authorization"] = "Bearer " + token(who);
  if (who.empty() && method != "GET") request.headers["X-Warplab"] = "1";
  if (!body.is_null()) request.headers["Content-Type"] = "application/json";
  return request;
}

Json Served::read(const std::string& who, const std::string& path) {
  const HttpAnswer answer = get(who, path);
  if (answer.status != 200) fail(path + " gave " + std::to_string(answer.status) + " " + answer.body);
  return answer.json();
}

int Served::send(const std::string& student, const std::string& text, const std::string& kind, const std::string& lab) {
  const HttpAnswer answer = post(student, "/attempts", upload_of(text, kind, lab));
  if (answer.status != 201) fail("no receipt, but " + std::to_string(answer.status) + " " + answer.body);
  return answer.json().at("id");
}

Json Served::finished(int attempt) {
  const std::string path = "/attempts/" + std::to_string(attempt);
  Json latest;
  await(path + " is done", [&] { return (latest = read("instructor", path))["state"] == "done"; });
  return latest;
}

void Served::await(const std::string& what, const std::function<bool()>& holds, double seconds) {
  const Deadline deadline = in_seconds(seconds);
  while (!holds()) {
    if (Clock::now() > deadline) fail("waited in vain until " + what);
    if (process_->wait_for_exit(in_seconds(0.05))) fail("the server ended before " + what);
  }
}

#include "grader/student/remote/remote_task.h"

#include <fmt/format.h>

#include "common/text.h"
#include "grader/base/base64.h"
#include "grader/base/pause.h"
#include "grader/compile/read_source.h"
#include "grader/report/terminal.h"
#include "grader/student/remote/api.h"
#include "grader/student/remote/curl.h"
#include "grader/student/remote/request_key.h"

namespace warplab {
namespace {

// A server that has not answered yet may be no server at all.
constexpr double first_patience_seconds = 30;
constexpr double later_patience_seconds = 15 * 60;

// Without its key.
JsonValue upload_for(const Task& task, const Lab& lab) {
  const Source& source = task.source;
  JsonValue files = JsonValue::array();
  for (const auto& [name, bytes] : source.files) {
    files.insert(name == source.main ? files.begin() : files.end(),
                 JsonValue{{"name", name}, {"base64", to_base64(bytes)}});
  }
  JsonValue upload{{"kind", name_of(task.kind)}, {"lab", lab.name}, {"file", source.name}, {"files", files}};
  if (task.rival) upload["rival"] = sha256_of(*task.rival);
  if (task.shapes) upload["shapes"] = *task.shapes;
  if (task.sizes) upload["sizes"] = *task.sizes;
  return upload;
}

// It is the same however the file is saved, and from whichever folder it is named.
std::string identity_of(const Task& task, const std::string& url, const JsonValue& student) {
  return compact_text(
      JsonValue::array({url, student.at("student"), name_of(task.kind), sha256_of(task.source),
                        task.rival ? sha256_of(*task.rival) : "", task.shapes.value_or(""), task.sizes.value_or("")}));
}

std::int64_t attempt_id(const JsonValue& attempt) { return attempt.at("id"); }

bool has_later_hand_in(const ServerApi& server, const Lab& lab, const JsonValue& attempt) {
  const JsonValue attempts = server.get("/attempts?lab=" + lab.name).at("attempts");
  return std::any_of(attempts.begin(), attempts.end(), [&](const JsonValue& other) {
    return other.at("kind") == name_of(Task::Kind::submit) && attempt_id(other) > attempt_id(attempt);
  });
}

JsonValue send_file(const ServerApi& server, const Task& task, const Lab& lab, RequestKey& key) {
  JsonValue upload = upload_for(task, lab);
  upload["key"] = key.text();
  JsonValue attempt = server.post("/attempts", upload);
  if (task.kind != Task::Kind::submit || !key.from_earlier_run() || !has_later_hand_in(server, lab, attempt))
    return attempt;
  // The student has gone back to this file, and in some courses the latest hand-in counts.
  key.renew();
  upload["key"] = key.text();
  return server.post("/attempts", upload);
}

std::string receipt_text(const JsonValue& attempt, const Task& task, const std::string& url) {
  const std::string received = replace_all(replace_all(text_at(attempt, "received"), "T", " "), "Z", " UTC");
  const char* const standing = task.kind != Task::Kind::submit ? "It is not handed in"
                               : attempt.value("late", false)  ? "It is handed in, LATE"
                                                               : "It is handed in, on time";
  const std::string line = fmt::format("Attempt {}: {} received {} at {}. {}.", attempt_id(attempt), url,
                                       task.source.name, received, standing);
  return printable(replace_all(line, "\n", " ")) + "\n";
}

JsonValue await_outcome(const ServerApi& server, JsonValue attempt, const Invocation& invocation) {
  const std::string path = fmt::format("/attempts/{}", attempt_id(attempt));
  const std::string received = text_at(attempt, "received");
  for (std::string shown; attempt.at("state") != "done";) {
    const int place = attempt.at("place").is_null() ? 0 : attempt.at("place").get<int>();
    const std::string step = place > 0 ? fmt::format("waiting: number {} in the queue", place)
                                       : optional_text_at(attempt, "progress").value_or("running");
    if (std::exchange(shown, step) != step) invocation.console.progress(step);
    // Those far back in the queue ask seldom, so that a whole class can wait at once.
    pause_for(std::clamp(0.25 * place, 0.25, 5.0), invocation.stop);
    attempt = server.get(path);
    if (text_at(attempt, "received") != received)
      throw GraderError("the server no longer has this attempt, as happens when a backup is restored");
  }
  return attempt.at("outcome");
}

// These go into the names of files, so they are never the server's.
TaskOutcome with_own_names(TaskOutcome outcome, const Task& task, const Lab& lab) {
  outcome.result.lab = lab.name;
  outcome.result.sha256 = sha256_of(task.source);
  if (outcome.sweep) outcome.sweep->lab = lab.name;
  return outcome;
}

}  // namespace

TaskOutcome outcome_from_server(const Task& task, const Assignment& assignment, const FileOptions& options,
                                const Invocation& invocation) {
  const Login login = Logins(invocation.installation, options.course).current();
  const std::string& url = login.server.url;
  const JsonValue student = ServerApi(login, invocation, first_patience_seconds).student();
  const ServerApi server(login, invocation, later_patience_seconds);
  RequestKey key(assignment.history().folder(), identity_of(task, url, student));
  bool received = false;
  const auto say_how_to_go_on = [&] {
    const std::string state = received ? "The server has the file, and goes on." : "There is no receipt yet.";
    invocation.console.print_aside(
        state + (key.on_disk() ? " Run the same command again; it makes no second attempt.\n" : "\n"));
  };
  try {
    const JsonValue attempt = send_file(server, task, assignment.lab, key);
    invocation.console.print_aside(receipt_text(attempt, task, url));
    received = true;
    const JsonValue outcome = await_outcome(server, attempt, invocation);
    key.forget();
    return with_own_names(outcome_from(outcome), task, assignment.lab);
  } catch (const Interrupted&) {
    say_how_to_go_on();
    throw;
  } catch (const ServerAway&) {
    say_how_to_go_on();
    throw;
  } catch (const JsonValue::exception&) {
    throw GraderError(fmt::format("the answer of {} cannot be read; is your copy of the kit up to date?", url));
  }
}

std::string remote_advice(Task::Kind command, const Result& result, const FileOptions& options,
                          const Installation& installation) {
  const bool lacked_gpu = result.verdict == Verdict::accepted
                              ? result.device == Device::emulated
                              : result.verdict == Verdict::not_run && result.device != Device::cpu;
  if (!result.ranked || !lacked_gpu || !Logins(installation, options.course).chosen_url()) return "";
  return printable(fmt::format("To time it on the course's server: warplab {} {}{} --remote\n", name_of(command),
                               options.lab, options.file ? " " + *options.file : ""));
}

}  // namespace warplab

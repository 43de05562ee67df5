#include "grader/server/publisher.h"

#include <sys/wait.h>

#include <thread>
#include <utility>

#include "common/input_error.h"
#include "common/text.h"
#include "grader/base/sha256.h"
#include "grader/compile/steps.h"

namespace warplab::server {
namespace {

constexpr double publish_seconds = 3600;

bool ended_with(const Completed& completed, ExitCode code) { return completed.status == W_EXITCODE(code, 0); }

// A file that cannot be read has the reason in place of its bytes.
std::string state_of_file(const std::optional<std::string>& path) {
  try {
    return path ? sha256(read_file(*path)) : "";
  } catch (const InputError& error) {
    return error.what();
  }
}

// The work takes at most about this share of one core, however large the class is.
Deadline after_rest(Clock::time_point start, double share) {
  return in_seconds(1e-6 * microseconds_since(start) * (1 / share - 1));
}

}  // namespace

Publisher::Publisher(Service& service, const ClassFiles& files, StopToken stop)
    : service_(service),
      encoding_(files.encoding),
      files_{{{Problems::With::course, "--course", files.course}, {Problems::With::roster, "--roster", files.roster}}} {
  Words arguments;
  for (Watched& file : files_) {
    file.taken = file.seen = state_of_file(file.path);
    if (file.path) arguments = arguments + Words{file.option + "=" + *file.path};
  }
  // A server that is started again must not give up because a grade is running.
  Completed completed = run(arguments, stop);
  for (; ended_with(completed, exit_folder_in_use); completed = run(arguments, stop)) {
    service.problems.note(Problems::With::publishing, "waiting for the grade that is writing to the folder");
    std::this_thread::sleep_for(std::chrono::milliseconds(500));
  }
  service.problems.clear(Problems::With::publishing);
  if (!completed.succeeded()) throw InputError(complaint_in(completed.output));
}

Completed Publisher::run(const Words& arguments, StopToken stop) {
  const Words line =
      Words{"publish", service_.folder} + arguments + (encoding_ ? Words{"--encoding", *encoding_} : Words{});
  Completed completed = run_to_end(own_command(service_.installation, OwnProgram::server, line), stop, publish_seconds);
  if (completed.succeeded()) read_news();
  return completed;
}

void Publisher::read_news() {
  const Notice notice = read_notice(service_.folder);
  if (notice.rules != notice_.rules) {
    const auto classroom = std::make_shared<const Classroom>(service_.installation, service_.folder);
    service_.classroom.set(classroom);
    for (const Lab& lab : classroom->semester().course.labs) service_.queue.regrade_outdated(lab.name, Terms(lab));
  }
  const auto parts = std::make_shared<OwnParts>();
  const std::string lines = read_file(live_folder(service_.folder) / own_parts_name);
  for (const std::string_view line : split(lines, '\n'))
    parts->emplace(line.substr(0, line.find(' ')), between(line, " ", "\n"));
  own_parts_.set(parts);
  pages_are_stale_ = pages_are_stale_ || notice.store_time != notice_.store_time;
  notice_ = notice;
}

void Publisher::tick(StopToken stop) {
  const Clock::time_point start = Clock::now();
  if (start > next_look_) look_at_files(stop);
  if (start < next_publish_) return;
  if (service_.queue.revision() == notice_.revision && knows_store() && seconds_now() < notice_.stale_at) {
    if (pages_are_stale_ && start > next_pages_ && service_.queue.running().empty()) write_pages(stop);
    return;
  }
  const Completed completed = run({}, stop);
  next_publish_ = completed.succeeded() ? after_rest(start, 0.5) : in_seconds(1);
  if (completed.succeeded() || ended_with(completed, exit_folder_in_use))
    return service_.problems.clear(Problems::With::publishing);
  service_.problems.note(Problems::With::publishing, "the leaderboard stands still: " + complaint_in(completed.output));
}

// A file is taken once it has been the same at two looks, since an editor may be halfway through saving it.
void Publisher::look_at_files(StopToken stop) {
  next_look_ = in_seconds(1);
  for (Watched& file : files_) {
    const std::string now = state_of_file(file.path);
    if (std::exchange(file.seen, now) == now && now != file.taken) take(file, stop);
  }
}

void Publisher::take(Watched& file, StopToken stop) {
  // A save that fails leaves this. As a course it is valid, and would lift every deadline and the freeze.
  if (file.seen == sha256("")) {
    file.taken = file.seen;
    return service_.problems.note(
        file.what, *file.path + " is empty; the server goes on with the earlier " + file.option.substr(2));
  }
  const Completed completed = run({file.option + "=" + *file.path}, stop);
  if (completed.succeeded() || ended_with(completed, exit_refused)) file.taken = file.seen;
  if (completed.succeeded()) return service_.problems.clear(file.what);
  service_.problems.note(
      file.what, complaint_in(completed.output) + "; the server goes on with the earlier " + file.option.substr(2));
}

void Publisher::write_pages(StopToken stop) {
  const Clock::time_point start = Clock::now();
  const Completed completed = run({"--pages"}, stop);
  next_pages_ = after_rest(start, 0.05);
  pages_are_stale_ = !completed.succeeded();
  if (completed.succeeded() || ended_with(completed, exit_folder_in_use))
    return service_.problems.clear(Problems::With::pages);
  service_.problems.note(Problems::With::pages,
                         "the folder's pages and tables are out of date: " + complaint_in(completed.output));
}

}  // namespace warplab::server

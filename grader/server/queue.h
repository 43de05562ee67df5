// Every attempt that the server has taken, and the order in which they are run.
#pragma once
#include <array>
#include <condition_variable>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "grader/config/course_rules.h"
#include "grader/course/submission.h"
#include "grader/server/server_file.h"
#include "grader/student/task.h"

namespace warplab::server {

// An earlier one goes first.
enum class Priority { hand_in, bench, regrade };

struct Upload {
  Link person;
  std::string lab;
  Task task;  // without its rival
  std::optional<std::string> rival_sha256;
  std::string key;
  std::int64_t received;  // in seconds since 1970
  Priority priority;
};

// What is listed of an attempt.
struct Ticket {
  enum class State { waiting, running, done };

  std::int64_t id;
  Task::Kind kind;
  Link person;
  std::string lab;
  std::string file;
  std::string sha256;
  std::int64_t received;
  State state;
  int failures;  // of workers, since it was last put in the queue
  std::optional<std::string> verdict;
  std::optional<double> median_us;
  std::optional<double> ratio;
};

inline constexpr std::array state_names{"waiting", "running", "done"};

// Hashes of what a result depends on.
struct Terms {
  explicit Terms(const Lab& lab);

  std::string rules;  // as the store has it
  std::string all;    // with what the store applies afterwards, and a worker at once
};

struct Selection {
  std::optional<std::string> student{};
  std::optional<std::string> lab{};
  std::optional<std::int64_t> before{};
};

// Any thread may use it. Everything here throws InputError if the file cannot be used.
class Queue {
 public:
  // Its numbers go on after `last`, which matters if the file has been lost or is older than the store.
  Queue(ServerFile& file, const Receipt& last) : file_(file), database_(file.database), floor_(last) {}

  struct Added {
    std::int64_t id;
    bool is_new;  // otherwise its key was known
  };

  // Returns once it is on the disk. Throws Refusal past the quota.
  Added add(const Upload& upload, const ServerRules& rules);
  // Of the last hour. Benches and sweeps count together.
  int quota_left(const std::string& student, Task::Kind kind, const ServerRules& rules);

  std::optional<Ticket> find(std::int64_t id);
  std::vector<Ticket> list(const Selection& selection);  // the newest 200
  Source source_of(std::int64_t id);
  Task task_of(const Ticket& ticket);
  std::optional<std::string> outcome_of(std::int64_t id);

  // Those that wait, in their order: by priority, and then the students in turn.
  std::vector<std::int64_t> order();
  std::vector<std::int64_t> running();
  bool has_regrades(const std::string& lab);
  // It grows whenever there is news for the store.
  std::int64_t revision();

  // Marks the next one as running. Each student has at most one that runs.
  std::optional<Ticket> start_next();
  // Returns early when an attempt may have become ready.
  void wait(double seconds);
  // The outcome of the same student's earlier hand-in of the same text, if that still holds.
  std::optional<std::string> outcome_of_twin(const Ticket& ticket, const Terms& terms);
  void finish(std::int64_t id, const JsonValue& outcome, const Terms& terms);
  void put_back(std::int64_t id, int failures);

  // Each puts finished hand-ins back in the queue, and returns how many.
  int regrade_text(const Ticket& ticket);
  int regrade_lab(const std::string& lab);
  int regrade_outdated(const std::string& lab, const Terms& terms);
  int regrade_failed();

 private:
  // An upload that waits to be committed. Whichever thread does that fills in the last two, under the file's mutex.
  struct Arrival {
    const Upload& upload;
    const ServerRules& rules;
    std::string sha256;
    std::optional<Added> added{};
    std::exception_ptr failure{};
  };

  void commit_arrivals();
  Added insert(const Upload& upload, const ServerRules& rules, const std::string& hash);
  std::vector<Database::Row> ask(const std::string& query, const std::vector<Database::Value>& values = {});
  std::vector<std::int64_t> numbers(const std::string& query, const std::vector<Database::Value>& values = {});
  std::vector<Ticket> tickets(const std::string& condition, const std::vector<Database::Value>& values);
  void change(const std::function<void()>& work);
  void require_quota(const Upload& upload, const ServerRules& rules);
  int regrade(const std::string& condition, const std::vector<Database::Value>& values);

  ServerFile& file_;
  Database& database_;
  Receipt floor_;
  std::optional<std::vector<std::int64_t>> order_;
  std::condition_variable_any changed_;
  std::mutex arrivals_mutex_;
  std::vector<Arrival*> arrivals_;
};

}  // namespace warplab::server

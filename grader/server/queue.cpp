#include "grader/server/queue.h"

#include <fmt/format.h>

#include <algorithm>

#include "common/text.h"
#include "grader/base/clock.h"
#include "grader/base/sha256.h"
#include "grader/compile/read_source.h"
#include "grader/course/ledger.h"
#include "grader/server/http.h"
#include "grader/server/limits.h"

namespace warplab::server {
namespace {

constexpr std::int64_t an_hour = 3600;

std::int64_t integer_in(const std::string& cell) { return leading_number<std::int64_t>(cell); }

template <class Enum, class Names>
Enum enum_in(const std::string& cell, const Names& names) {
  return static_cast<Enum>(std::find(names.begin(), names.end(), cell) - names.begin());
}

Ticket ticket_from(const Database::Row& row) {
  const auto state = enum_in<Ticket::State>(row[8], state_names);
  const bool is_done = state == Ticket::State::done;
  const auto real = [&](const std::string& cell) {
    return !is_done || cell.empty() ? std::nullopt : std::optional(std::stod(cell));
  };
  return {.id = integer_in(row[0]),
          .kind = enum_in<Task::Kind>(row[1], task_names),
          .person = {row[2], identity_from(JsonValue::parse(row[3]))},
          .lab = row[4],
          .file = row[5],
          .sha256 = row[6],
          .received = integer_in(row[7]),
          .state = state,
          .failures = leading_number(row[9]),
          .verdict = is_done ? std::optional(row[10]) : std::nullopt,
          .median_us = real(row[11]),
          .ratio = real(row[12])};
}

std::string options_of(const Upload& upload) {
  return compact_text({{"rival", text_or_null(upload.rival_sha256.value_or(""))},
                       {"shapes", text_or_null(upload.task.shapes.value_or(""))},
                       {"sizes", text_or_null(upload.task.sizes.value_or(""))}});
}

// The end of a query for what counts against a student's quota. It takes the student and the hour's start.
std::string charged_like(Task::Kind kind) {
  return fmt::format(" FROM attempts WHERE student = ? AND received > ? AND kind {} 'submit'",
                     kind == Task::Kind::submit ? "=" : "!=");
}

}  // namespace

Terms::Terms(const Lab& lab)
    : rules(rules_fingerprint(lab)),
      all(sha256(compact_text({rules, lab.settings.slowest_ms.value_or(-1), lab.settings.scoring.counts_cases(),
                               lab.settings.architecture.value_or("")}))) {}

std::vector<Database::Row> Queue::ask(const std::string& query, const std::vector<Database::Value>& values) {
  const std::lock_guard lock(file_.mutex);
  return database_.run(query, values);
}

std::vector<std::int64_t> Queue::numbers(const std::string& query, const std::vector<Database::Value>& values) {
  std::vector<std::int64_t> found;
  for (const Database::Row& row : ask(query, values)) found.push_back(integer_in(row[0]));
  return found;
}

std::vector<Ticket> Queue::tickets(const std::string& condition, const std::vector<Database::Value>& values) {
  std::vector<Ticket> found;
  for (const Database::Row& row : ask("SELECT id, kind, student, identity, lab, file, sha256, received, state, "
                                      "failures, verdict, median_us, ratio "
                                      "FROM attempts WHERE " +
                                          condition,
                                      values))
    found.push_back(ticket_from(row));
  return found;
}

void Queue::change(const std::function<void()>& work) {
  const std::lock_guard lock(file_.mutex);
  order_.reset();
  database_.transaction(work);
  changed_.notify_all();
}

// A commit waits for the disk several times, which is too slow for a rush before a deadline. So all that arrive during
// one commit share the next: a group commit.
Queue::Added Queue::add(const Upload& upload, const ServerRules& rules) {
  Arrival arrival{upload, rules, sha256_of(upload.task.source)};
  {
    const std::lock_guard lock(arrivals_mutex_);
    arrivals_.push_back(&arrival);
  }
  const std::lock_guard lock(file_.mutex);
  if (!arrival.added && !arrival.failure) commit_arrivals();
  if (arrival.failure) std::rethrow_exception(arrival.failure);
  return *arrival.added;
}

void Queue::commit_arrivals() {
  std::vector<Arrival*> group;
  {
    const std::lock_guard lock(arrivals_mutex_);
    group.swap(arrivals_);
  }
  try {
    change([&] {
      // Writing first makes it wait for another process, where a reader that then wants to write would be turned away.
      database_.run("DELETE FROM attempts WHERE 0");
      for (Arrival* arrival : group) {
        try {
          arrival->added = insert(arrival->upload, arrival->rules, arrival->sha256);
        } catch (const Refusal&) {
          arrival->failure = std::current_exception();
        }
      }
    });
  } catch (...) {
    for (Arrival* arrival : group) arrival->failure = std::current_exception();
  }
}

// A refusal comes before anything is written.
Queue::Added Queue::insert(const Upload& upload, const ServerRules& rules, const std::string& hash) {
  const Source& source = upload.task.source;
  for (const Ticket& known : tickets("student = ? AND key = ?", {upload.person.key, upload.key})) {
    if (known.kind == upload.task.kind && known.lab == upload.lab && known.sha256 == hash) return {known.id, false};
    throw Refusal(Status::bad_request, "that key has been used for another request");
  }
  require_quota(upload, rules);
  const std::int64_t id = std::max(floor_.id, numbers("SELECT max(id) FROM attempts").at(0)) + 1;
  const std::int64_t next_revision = upload.task.kind == Task::Kind::submit ? revision() + 1 : 0;
  database_.run(
      "INSERT INTO attempts (id, kind, student, identity, lab, file, main, sha256, key, received, options, state, "
      "priority, revision) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, 'waiting', ?, nullif(?, 0))",
      {id, name_of(upload.task.kind), upload.person.key, compact_text(json_of(upload.person.identity)), upload.lab,
       source.name, source.main, hash, upload.key, upload.received, options_of(upload),
       static_cast<std::int64_t>(upload.priority), next_revision});
  for (const auto& [name, bytes] : source.files)
    database_.run("INSERT INTO files VALUES (?, ?, CAST(? AS BLOB))", {id, name, bytes});
  return {id, true};
}

int Queue::quota_left(const std::string& student, Task::Kind kind, const ServerRules& rules) {
  const std::int64_t used = numbers("SELECT sum(CASE kind WHEN 'sweep' THEN ? ELSE 1 END)" + charged_like(kind),
                                    {std::int64_t{benches_of_a_sweep}, student, seconds_now() - an_hour})
                                .at(0);
  return std::max(
      0, (kind == Task::Kind::submit ? rules.hand_ins_per_hour : rules.benches_per_hour) - static_cast<int>(used));
}

void Queue::require_quota(const Upload& upload, const ServerRules& rules) {
  const Task::Kind kind = upload.task.kind;
  const std::string& student = upload.person.key;
  const bool hands_in = kind == Task::Kind::submit;
  if (!hands_in && rules.benches_per_hour == 0)
    throw Refusal(Status::forbidden, "this course times only what is handed in");
  if (quota_left(student, kind, rules) == 0) {
    const std::int64_t hour_ago = seconds_now() - an_hour;
    const auto seconds =
        static_cast<int>(numbers("SELECT min(received)" + charged_like(kind), {student, hour_ago}).at(0) - hour_ago);
    throw Refusal(Status::too_many_requests,
                  fmt::format("you have used the course's quota of {}, which is {} an hour; try again in {} min",
                              hands_in ? "hand-ins" : "benches",
                              hands_in ? rules.hand_ins_per_hour : rules.benches_per_hour, (seconds + 59) / 60),
                  seconds);
  }
  if (!hands_in &&
      numbers("SELECT count(*) FROM attempts WHERE student = ? AND kind != 'submit' AND state != 'done'", {student})
              .at(0) >= most_unfinished_benches) {
    throw Refusal(
        Status::too_many_requests,
        fmt::format("{} of your benches are still in the queue; wait for one of them", most_unfinished_benches), 10);
  }
}

std::optional<Ticket> Queue::find(std::int64_t id) {
  const std::vector<Ticket> found = tickets("id = ?", {id});
  return found.empty() ? std::nullopt : std::optional(found[0]);
}

std::vector<Ticket> Queue::list(const Selection& selection) {
  std::string condition = "id < ?";
  std::vector<Database::Value> values{selection.before.value_or(INT64_MAX)};
  for (const auto& [column, value] : {std::pair("student", &selection.student), std::pair("lab", &selection.lab)}) {
    if (!*value) continue;
    condition += fmt::format(" AND {} = ?", column);
    values.emplace_back(**value);
  }
  return tickets(condition + " ORDER BY id DESC LIMIT 200", values);
}

Source Queue::source_of(std::int64_t id) {
  const Database::Row names = ask("SELECT file, main FROM attempts WHERE id = ?", {id}).at(0);
  Source source{names[0], names[1], {}};
  for (Database::Row& row : ask("SELECT name, bytes FROM files WHERE attempt = ?", {id}))
    source.files[row[0]] = std::move(row[1]);
  return source;
}

Task Queue::task_of(const Ticket& ticket) {
  const JsonValue options = JsonValue::parse(ask("SELECT options FROM attempts WHERE id = ?", {ticket.id}).at(0).at(0));
  Task task{
      ticket.kind, source_of(ticket.id), {}, optional_text_at(options, "shapes"), optional_text_at(options, "sizes")};
  // A file that was only too slow is right, and its student is the keenest to see a gain.
  for (const std::int64_t rival :
       numbers("SELECT id FROM attempts JOIN outcomes ON outcomes.attempt = id WHERE student = ? AND lab = ? AND "
               "sha256 = ? AND "
               "(verdict = 'accepted' OR json_type(outcomes.json, '$.too_slow') = 'object') LIMIT 1",
               {ticket.person.key, ticket.lab, text_at(options, "rival")}))
    task.rival = source_of(rival);
  return task;
}

std::optional<std::string> Queue::outcome_of(std::int64_t id) {
  const std::vector<Database::Row> rows = ask("SELECT json FROM outcomes WHERE attempt = ?", {id});
  return rows.empty() ? std::nullopt : std::optional(rows[0][0]);
}

std::vector<std::int64_t> Queue::order() {
  const std::lock_guard lock(file_.mutex);
  if (!order_) {
    order_ = numbers(
        "SELECT id FROM attempts LEFT JOIN turns USING (student) WHERE state = 'waiting' "
        "ORDER BY priority, row_number() OVER (PARTITION BY student, priority ORDER BY id), coalesce(turn, 0), id");
  }
  return *order_;
}

std::vector<std::int64_t> Queue::running() {
  return numbers("SELECT id FROM attempts WHERE state = 'running' ORDER BY id");
}

bool Queue::has_regrades(const std::string& lab) {
  return !numbers("SELECT id FROM attempts WHERE state IN ('waiting', 'running') AND lab = ? AND priority = ? LIMIT 1",
                  {lab, static_cast<std::int64_t>(Priority::regrade)})
              .empty();
}

std::int64_t Queue::revision() {
  return std::max(floor_.revision, numbers("SELECT max(revision) FROM attempts").at(0));
}

std::optional<Ticket> Queue::start_next() {
  const std::lock_guard lock(file_.mutex);
  for (const std::int64_t id : order()) {
    for (Ticket& ticket :
         tickets("id = ? AND student NOT IN (SELECT student FROM attempts WHERE state = 'running')", {id})) {
      change([&] {
        database_.run("UPDATE attempts SET state = 'running' WHERE id = ?", {id});
        database_.run("INSERT OR REPLACE INTO turns SELECT ?, coalesce(max(turn), 0) + 1 FROM turns",
                      {ticket.person.key});
      });
      ticket.state = Ticket::State::running;
      return std::move(ticket);
    }
  }
  return std::nullopt;
}

void Queue::wait(double seconds) {
  std::unique_lock lock(file_.mutex);
  changed_.wait_until(lock, in_seconds(seconds));
}

std::optional<std::string> Queue::outcome_of_twin(const Ticket& ticket, const Terms& terms) {
  if (ticket.kind != Task::Kind::submit) return std::nullopt;
  const std::vector<std::int64_t> twins = numbers(
      "SELECT id FROM attempts WHERE student = ? AND lab = ? AND sha256 = ? AND kind = 'submit' AND +state = 'done' "
      "AND "
      "terms = ? AND verdict NOT IN ('not_run', 'grader_error') ORDER BY id LIMIT 1",
      {ticket.person.key, ticket.lab, ticket.sha256, terms.all});
  return twins.empty() ? std::nullopt : outcome_of(twins[0]);
}

void Queue::finish(std::int64_t id, const JsonValue& outcome, const Terms& terms) {
  const JsonValue& result = outcome.at("result");
  const JsonValue timing = result.value("timing", JsonValue());
  const auto figure = [&](const char* name) {
    return timing.is_object() && timing.at("held").is_null() && timing.at(name).is_number() ? timing[name].dump() : "";
  };
  change([&] {
    database_.run("INSERT OR REPLACE INTO outcomes VALUES (?, ?)", {id, compact_text(outcome)});
    database_.run(
        "UPDATE attempts SET state = 'done', rules = ?, terms = ?, verdict = ?, median_us = ?, ratio = ?, "
        "revision = CASE kind WHEN 'submit' THEN ? END WHERE id = ?",
        {terms.rules, terms.all, text_at(result, "verdict"), figure("median_us"), figure("ratio"), revision() + 1, id});
  });
}

void Queue::put_back(std::int64_t id, int failures) {
  change([&] {
    database_.run("UPDATE attempts SET state = 'waiting', failures = ? WHERE id = ?", {std::int64_t{failures}, id});
  });
}

int Queue::regrade(const std::string& condition, const std::vector<Database::Value>& values) {
  std::int64_t count = 0;
  change([&] {
    database_.run(fmt::format("UPDATE attempts SET state = 'waiting', failures = 0, priority = {} "
                              "WHERE kind = 'submit' AND +state = 'done' AND {}",
                              static_cast<int>(Priority::regrade), condition),
                  values);
    count = numbers("SELECT changes()").at(0);
  });
  return static_cast<int>(count);
}

int Queue::regrade_text(const Ticket& ticket) {
  return regrade("student = ? AND lab = ? AND sha256 = ?", {ticket.person.key, ticket.lab, ticket.sha256});
}

int Queue::regrade_lab(const std::string& lab) { return regrade("lab = ?", {lab}); }

int Queue::regrade_outdated(const std::string& lab, const Terms& terms) {
  return regrade("lab = ? AND terms != ?", {lab, terms.all});
}

int Queue::regrade_failed() { return regrade("verdict = 'grader_error'", {}); }

}  // namespace warplab::server

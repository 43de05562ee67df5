#include "grader/course/receipts.h"

#include "common/text.h"
#include "grader/config/labs.h"
#include "grader/course/deadlines.h"
#include "grader/course/results_layout.h"
#include "grader/report/json_values.h"

namespace warplab {
namespace {

// A row of the queue's view `hand_ins`.
struct QueuedHandIn {
  explicit QueuedHandIn(const Database::Row& row)
      : receipt{leading_number<std::int64_t>(row[0]), leading_number<std::int64_t>(row[1])},
        person{row[2], identity_from(JsonValue::parse(row[3]))},
        lab(row[4]),
        source{row[5], row[6], {}},
        sha256(row[7]),
        received(leading_number<std::int64_t>(row[8])),
        rules(row[9]),
        outcome(row[10].empty() ? JsonValue() : JsonValue::parse(row[10])) {}

  Receipt receipt;
  Link person;
  std::string lab;
  Source source;
  std::string sha256;
  std::int64_t received;  // in seconds since 1970
  std::string rules;
  JsonValue outcome;  // null until it is graded
};

void give_partners(Submission& file, const std::string& student, const Lab& lab, const Roster& roster) {
  file.members.clear();
  file.group.clear();
  for (const Person* person : partners_of(student, lab, roster)) {
    file.members.push_back({{.name = person->key}, Link{person->key, person->identity}, person->key});
    file.group = person->group;
  }
}

Submission submission_of(QueuedHandIn& hand_in, Database& queue, const Semester& semester) {
  for (Database::Row& row : queue.run("SELECT name, bytes FROM files WHERE attempt = ?", {hand_in.receipt.id}))
    hand_in.source.files[row[0]] = std::move(row[1]);
  const std::string& key = hand_in.person.key;
  // The token has told who it is. So the sender is the roster's key, which no namesake shares.
  Submission file{.form = Submission::Form::attempt,
                  .file = hand_in.source.name,
                  .lab = hand_in.lab,
                  .source = std::make_shared<const Source>(hand_in.source),
                  .sha256 = hand_in.sha256,
                  .stamp = {.time = Moment{hand_in.received / 60, 0}, .serial = hand_in.received},
                  .names_lab = true,
                  .senders = {{{.name = key}, hand_in.person, key}}};
  give_partners(file, key, find_lab(semester.course.labs, hand_in.lab), semester.stored.roster);
  return file;
}

bool is_trusted_sender(const Submission& file, const Semester& semester) {
  for (const std::string& name : find_lab(semester.course.labs, file.lab).settings.trusted) {
    const std::set<std::string> keys = semester.students_named(name, file.lab);
    for (const Sender& owner : file.owners()) {
      if (keys.contains(owner.student)) return true;
    }
  }
  return false;
}

void note_conditions(const JsonValue& outcome, const std::string& name, Semester& semester) {
  Stored& stored = semester.stored;
  const Lab& lab = find_lab(semester.course.labs, name);
  std::optional<Timing>& shown = stored.labs.at(name).reference;
  // After the deadline, the reference's time is the final timing's.
  const bool is_settled = shown && lab.settings.deadline && !is_before_deadline(lab, semester.course.time_zone);
  const std::optional<Timing> reference = timing_from(outcome.value("reference", JsonValue()));
  if (reference && !is_settled) shown = reference;
  // A CPU lab's worker does not look for a GPU.
  const Machine machine = machine_from(outcome.value("machine", JsonValue()));
  if (machine.gpu || (!machine.cpu.empty() && !stored.machine.gpu)) stored.machine = machine;
}

void take_in(QueuedHandIn hand_in, Database& queue, Semester& semester, Store& store) {
  std::optional<Submission> file = store.submission_with_receipt(hand_in.receipt.id);
  if (!file) file = submission_of(hand_in, queue, semester);
  std::optional<StoredResult> stored;
  if (!hand_in.outcome.is_null()) {
    // The marks apply slowest_ms themselves, so that a course can change it.
    const bool is_too_slow = hand_in.outcome.value("too_slow", JsonValue()).is_object();
    stored = {result_from(hand_in.outcome.at(is_too_slow ? "too_slow" : "result")), server_conditions, hand_in.rules,
              is_trusted_sender(*file, semester)};
    std::optional<Timing>& timing = stored->result.timing;
    if (timing && stored->trusted) timing->held.reset();
    if (timing && !timing->held) hand_in.receipt.ratio = timing->ratio.median;
    // A try without a verdict leaves the result before it standing.
    if (!is_decided(stored->result.verdict) && file->receipt) hand_in.receipt.ratio = file->receipt->ratio;
    note_conditions(hand_in.outcome, hand_in.lab, semester);
  }
  file->receipt = hand_in.receipt;
  store.save_with_receipt(*file);
  if (stored) store.add_result(file->id, *stored);
}

}  // namespace

void take_in_receipts(const Installation& installation, const std::filesystem::path& folder, Store& store) {
  if (!exists(folder / queue_name)) return;
  Database queue(folder / queue_name, Database::Mode::existing_file);
  if (queue.run("SELECT 1 FROM sqlite_master WHERE name = 'hand_ins'").empty()) return;
  // A few at a time, since the server cannot give a receipt while the queue is being read.
  const auto next = [&] {
    return queue.run("SELECT * FROM hand_ins WHERE revision > ? ORDER BY revision LIMIT 200",
                     {store.last_receipt().revision});
  };
  std::vector<Database::Row> rows = next();
  if (rows.empty()) return;
  Semester semester(installation, store.load_settings());
  store.transaction([&] {
    for (; !rows.empty(); rows = next()) {
      for (const Database::Row& row : rows) take_in(QueuedHandIn(row), queue, semester, store);
    }
    store.save_settings(semester.stored);
  });
}

// A worksheet's groups may only share a classroom.
std::vector<const Person*> partners_of(const std::string& student, const Lab& lab, const Roster& roster) {
  const std::set<std::size_t> own = roster.find_key(student);
  if (own.empty() || lab.settings.individual || roster.is_worksheet()) return {};
  std::vector<const Person*> partners;
  for (const std::size_t member : roster.members_of(roster.people()[*own.begin()].group))
    partners.push_back(&roster.people()[member]);
  return partners;
}

void regroup_open_labs(Stored& stored, const Course& course) {
  for (Submission& file : stored.submissions) {
    if (!file.receipt) continue;
    const Lab& lab = find_lab(course.labs, file.lab);
    if (lab.settings.individual || is_before_deadline(lab, course.time_zone))
      give_partners(file, file.senders.front().link->key, lab, stored.roster);
  }
}

}  // namespace warplab

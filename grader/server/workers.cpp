#include "grader/server/workers.h"

#include <fmt/format.h>

#include <algorithm>
#include <csignal>
#include <thread>

#include "common/input_error.h"
#include "common/text.h"
#include "grader/base/outputs.h"
#include "grader/base/scratch.h"
#include "grader/base/sha256.h"
#include "grader/compile/steps.h"
#include "grader/config/labs.h"
#include "grader/course/spread.h"
#include "grader/machine/gpu_health.h"
#include "grader/machine/probe.h"

namespace warplab::server {
namespace fs = std::filesystem;
namespace {

constexpr int most_tries_of_worker = 5;
constexpr int cores_of_a_slot = 4;
constexpr double seconds_between_gpu_looks = 30;

std::vector<Workers::Slot> slots_for(const Service& service, const Testbed& testbed) {
  std::vector<Workers::Slot> slots;
  if (!service.slurm && !testbed.machine.gpu_obstacle) {
    for (const std::string& gpu : like_gpus(testbed)) slots.push_back({"GPU " + gpu, gpu});
    return slots;
  }
  const int count = service.slurm ? service.classroom.get()->course().slurm.tasks_at_once
                                  : std::max(1, testbed.machine.cores / cores_of_a_slot);
  for (int number = 1; number <= count; ++number)
    slots.push_back({fmt::format("{} {}", service.slurm ? "Slurm" : "CPU", number)});
  return slots;
}

std::string slurm_name_of(const fs::path& job) { return "warplab-" + sha256(job.string()).substr(0, 12); }

void rest(double seconds, StopToken stop) {
  for (const Deadline end = in_seconds(seconds); Clock::now() < end; stop.throw_if_stopped())
    std::this_thread::sleep_for(std::chrono::milliseconds(50));
}

// Returns what it has printed. sbatch is slow to see a job's end, so it is not waited for once the outcome is there.
std::string run_worker(const Command& command, const fs::path& job, bool on_cluster, StopToken stop) {
  Process process(command);
  try {
    while (!process.wait_for_exit(in_seconds(0.1)) && !(on_cluster && exists(job / outcome_name)))
      stop.throw_if_stopped();
  } catch (const Interrupted&) {
    if (on_cluster) cancel_slurm_jobs({"--name=" + slurm_name_of(job)});
    process.signal(SIGTERM);
    process.wait_for_exit(in_seconds(5));
    throw;
  }
  if (!on_cluster) return process.output();
  return exists(job / "log") ? read_file(job / "log") : "warplab: Slurm took no job: " + process.output();
}

}  // namespace

Workers::Workers(Service& service, const Testbed& testbed)
    : service_(service), testbed_(testbed), slots_(slots_for(service, testbed)) {
  const fs::path jobs = service.folder / jobs_name;
  prepare_folder(jobs);
  permissions(jobs, fs::perms::owner_all);
  for (const fs::directory_entry& job : fs::directory_iterator(jobs)) {
    if (service.slurm) cancel_slurm_jobs({"--name=" + slurm_name_of(job)});
    std::error_code in_use;
    remove_all(job, in_use);
  }
  for (const std::int64_t id : service.queue.running()) service.queue.put_back(id, 0);
  service.queue.regrade_failed();
  for (std::size_t index = 0; index < slots_.size(); ++index)
    threads_.emplace_back(testbed.stop, [this, index](StopToken stop) { serve(index, stop); });
}

std::vector<Workers::Slot> Workers::slots() const {
  const std::lock_guard lock(mutex_);
  return slots_;
}

std::optional<std::string> Workers::progress_of(std::int64_t attempt) const {
  for (const Slot& slot : slots()) {
    try {
      if (slot.attempt == attempt) return read_text(slot.job / progress_name);
    } catch (const InputError&) {
      return service_.slurm ? "waiting for Slurm" : "starting";
    }
  }
  return std::nullopt;
}

bool Workers::pause() {
  const std::lock_guard lock(mutex_);
  paused_ = true;
  return std::none_of(slots_.begin(), slots_.end(), std::mem_fn(&Slot::is_busy));
}

void Workers::resume() {
  const std::lock_guard lock(mutex_);
  paused_ = false;
}

// Returns false if the slot may not start a job.
bool Workers::set_busy(std::size_t index, bool busy) {
  const std::lock_guard lock(mutex_);
  slots_[index].attempt.reset();
  return slots_[index].is_busy = busy && !paused_;
}

void Workers::serve(std::size_t index, StopToken stop) {
  for (Deadline next_look{};; stop.throw_if_stopped()) {
    std::optional<Ticket> ticket;
    if (has_room() && set_busy(index, true)) {
      persist([&] { ticket = service_.queue.start_next(); }, stop);
      if (ticket) {
        persist([&] { grade(index, *ticket, stop); }, stop);
      } else if (Clock::now() > next_look) {
        persist([&] { look_at_gpu(index, stop); }, stop);
        next_look = in_seconds(seconds_between_gpu_looks);
      }
      set_busy(index, false);
    }
    if (!ticket) service_.queue.wait(0.2);
  }
}

// Tries until it works. A full disk is the usual cause, and nothing may be given up because of that.
void Workers::persist(const std::function<void()>& write, StopToken stop) {
  for (bool failed = false;; rest(1, stop)) {
    try {
      write();
      if (failed) service_.problems.clear(Problems::With::workers);
      return;
    } catch (const std::exception& error) {
      service_.problems.note(Problems::With::workers, fmt::format("the queue stands still: {}", error.what()));
      failed = true;
    }
  }
}

// A compiler that cannot write its output must not look like a student's mistake.
bool Workers::has_room() {
  for (const auto& [folder, least] :
       {std::pair(service_.folder, mebibyte), std::pair(temporary_folder(), 64 * mebibyte)}) {
    std::error_code unknown;
    if (space(folder, unknown).available >= least) continue;
    service_.problems.note(Problems::With::disk,
                           fmt::format("the disk of {} is full, so no job starts", folder.string()));
    return false;
  }
  service_.problems.clear(Problems::With::disk);
  return true;
}

void Workers::grade(std::size_t index, const Ticket& ticket, StopToken stop) {
  Queue& queue = service_.queue;
  const std::shared_ptr<const Classroom> classroom = service_.classroom.get();
  const Semester& semester = classroom->semester();
  const Lab& lab = find_lab(semester.course.labs, ticket.lab);
  const WorkOrder order{ticket.id, lab.name, semester.stored.labs.at(lab.name).rules, queue.task_of(ticket),
                        lab.cuda() && slots()[index].gpu};
  const Terms terms(lab);
  const std::optional<std::string> of_twin = queue.outcome_of_twin(ticket, terms);
  JsonValue outcome;
  Verdict verdict = Verdict::grader_error;
  // The grader's own failure is often the file's doing, and may have taken minutes.
  int most_tries = ticket.kind == Task::Kind::submit ? 2 : 1;
  try {
    outcome = of_twin ? JsonValue::parse(*of_twin) : run(index, order, *classroom, stop);
    verdict = result_from(outcome.at("result")).verdict;
  } catch (const std::exception& error) {
    outcome = outcome_without_verdict(order, verdict, fmt::format("the server's worker failed: {}", error.what()));
    most_tries = most_tries_of_worker;
  }
  if (verdict != Verdict::accepted && !has_room())
    return persist([&] { queue.put_back(ticket.id, ticket.failures); }, stop);
  if (verdict == Verdict::grader_error && ticket.failures + 1 < most_tries) {
    rest(ticket.failures, stop);
    return persist([&] { queue.put_back(ticket.id, ticket.failures + 1); }, stop);
  }
  persist([&] { queue.finish(ticket.id, outcome, terms); }, stop);
  // The rules may have changed while it ran.
  const Terms now(find_lab(service_.classroom.get()->semester().course.labs, lab.name));
  if (now.all != terms.all) persist([&] { queue.regrade_outdated(lab.name, now); }, stop);
}

JsonValue Workers::run(std::size_t index, const WorkOrder& order, const Classroom& classroom, StopToken stop) {
  const Installation& installation = service_.installation;
  // Each try has a folder of its own, so a worker that has outlived its server can give no second outcome.
  const fs::path job =
      service_.folder / jobs_name /
      fmt::format("{}-{:x}", order.attempt, std::chrono::system_clock::now().time_since_epoch().count());
  const std::shared_ptr<void> tidy(nullptr, [&](void* /*nothing*/) {
    std::error_code in_use;
    remove_all(job, in_use);
  });
  Command command = own_command(installation, OwnProgram::server, {"work", service_.folder, job});
  if (service_.slurm) {
    const bool wants_gpu = find_lab(classroom.semester().course.labs, order.lab).cuda() && installation.has_toolkit();
    command.arguments = sbatch_line(classroom.course().slurm, wants_gpu) +
                        Words{"--wait", "--job-name=" + slurm_name_of(job),
                              "--output=" + replace_all((job / "log").string(), "%", "%%"),
                              installation.root / "assets/slurm_task.sh"} +
                        command.arguments;
  } else {
    command.arguments =
        command.arguments + Words{"--part", std::to_string(index), "--parts", std::to_string(slots_.size())};
  }
  {
    const std::lock_guard lock(mutex_);
    Slot& slot = slots_[index];
    slot.attempt = order.attempt;
    slot.job = job;
    if (slot.gpu) command.environment["CUDA_VISIBLE_DEVICES"] = *slot.gpu;
  }
  prepare_folder(job);
  write_order(job, order);
  const std::string output = run_worker(command, job, service_.slurm, stop);
  if (exists(job / outcome_name)) return JsonValue::parse(read_file(job / outcome_name));
  throw GraderError(complaint_in(output));
}

void Workers::look_at_gpu(std::size_t index, StopToken stop) {
  const std::optional<std::string> gpu = slots()[index].gpu;
  if (!gpu) return;
  const Completed answer =
      run_to_end({{service_.installation.programs / "gpu_probe"}, "", {{"CUDA_VISIBLE_DEVICES", *gpu}}}, stop, 30);
  Testbed own{service_.installation, stop, testbed_.machine};
  own.machine.gpu->bus_id = between(answer.output, "\nbus_id=", "\n");
  const std::optional<std::string> disturbance =
      answer.succeeded() ? gpu_disturbance(own) : "the driver does not answer";
  const std::lock_guard lock(mutex_);
  slots_[index].disturbance = disturbance;
}

}  // namespace warplab::server

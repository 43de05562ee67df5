// The instructor's part.
#include <fmt/format.h>

#include "common/text.h"
#include "grader/base/base64.h"
#include "grader/base/scratch.h"
#include "grader/compile/steps.h"
#include "grader/report/wording.h"
#include "grader/server/routes.h"

namespace warplab::server {
namespace {

constexpr std::size_t most_listed = 50;
constexpr double export_seconds = 600;

std::vector<Ticket> head_of_queue(Queue& queue) {
  std::vector<std::int64_t> ids = queue.running();
  const std::vector<std::int64_t> order = queue.order();
  ids.insert(ids.end(), order.begin(), order.begin() + std::min<std::ptrdiff_t>(most_listed, std::ssize(order)));
  std::vector<Ticket> tickets;
  tickets.reserve(ids.size());
  for (const std::int64_t id : ids) tickets.push_back(queue.find(id).value());
  return tickets;
}

Words export_options(const Form& form, const Encoding& encoding) {
  Words options{"--column=" + form.text("column")};
  if (form.has("lab")) options.push_back("--lab=" + form.text("lab"));
  if (encoding) options.push_back("--encoding=" + *encoding);
  for (const char* const flag : {"sum", "scale", "overwrite"}) {
    if (form.flag(flag)) options.push_back(fmt::format("--{}", flag));
  }
  return options;
}

}  // namespace

HttpResponse get_status(const Call& call) {
  const Site& site = call.site;
  const std::set<std::string> timed = site.final_timing.labs();
  JsonValue workers = JsonValue::array();
  JsonValue gpus = JsonValue::array();
  for (const Workers::Slot& slot : site.workers.slots()) {
    workers.push_back({{"name", slot.name}, {"attempt", slot.attempt ? JsonValue(*slot.attempt) : JsonValue()}});
    if (slot.gpu)
      gpus.push_back({{"name", slot.name},
                      {"state", slot.attempt || !timed.empty() ? "busy" : slot.disturbance.value_or("idle")}});
  }
  return json_response({{"machine", site.service.slurm ? "a Slurm cluster" : machine_text(site.machine)},
                        {"workers", workers},
                        {"waiting", call.queue().order().size()},
                        {"queue", attempts_json(head_of_queue(call.queue()), call)},
                        {"final_timing", text_or_null(join({timed.begin(), timed.end()}, ", "))},
                        {"problems", site.service.problems.texts()},
                        {"gpus", gpus}});
}

HttpResponse get_class(const Call& call) { return {.file = live_folder(call.site.service.folder) / class_name}; }

HttpResponse post_regrade(const Call& call) {
  const Form form = Form::of(call.request);
  if (!form.has("attempt")) {
    const Lab& lab = lab_asked_for(call.classroom->semester().course.labs, form.text("lab"), Status::not_found);
    return json_response({{"queued", call.queue().regrade_lab(lab.name)}});
  }
  const std::optional<Ticket> ticket = call.queue().find(form.integer("attempt"));
  if (!ticket) throw Refusal(Status::not_found, "there is no such attempt");
  if (ticket->kind != Task::Kind::submit) throw Refusal(Status::bad_request, "only what was handed in is graded");
  return json_response({{"queued", call.queue().regrade_text(*ticket)}});
}

HttpResponse post_final(const Call& call) {
  const Course& course = call.classroom->semester().course;
  const Lab& lab = lab_asked_for(course.labs, Form::of(call.request).text("lab"), Status::not_found);
  if (is_before_deadline(lab, course.time_zone))
    throw Refusal(Status::bad_request,
                  "the lab's deadline has not passed; the server times the best files by itself after it");
  call.site.final_timing.ask_for(lab.name);
  return json_response(JsonValue::object());
}

HttpResponse post_gradebook(const Call& call) {
  const Site& site = call.site;
  const Form form = Form::of(call.request);
  if (!form.has("base64") && !site.files.roster) throw Refusal(Status::bad_request, "choose the gradebook to fill");
  const Scratch scratch;
  write_file(scratch.path() / "gradebook", form.has("base64") ? form.bytes("base64") : read_file(*site.files.roster));
  const std::string name = "filled-gradebook.csv";
  Command command = own_command(site.service.installation, OwnProgram::grader,
                                Words{"export", site.service.folder, "--gradebook=gradebook", "--out=" + name} +
                                    export_options(form, site.files.encoding));
  command.directory = scratch.path();
  const Completed completed = run_to_end(command, site.stop, export_seconds);
  if (!completed.succeeded()) throw Refusal(Status::bad_request, complaint_in(completed.output));
  return json_response(
      {{"name", name}, {"base64", to_base64(read_file(scratch.path() / name))}, {"report", completed.output}});
}

}  // namespace warplab::server

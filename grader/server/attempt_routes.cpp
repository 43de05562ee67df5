// Sending a file, and following it.
#include <algorithm>

#include "common/text.h"
#include "grader/server/routes.h"

namespace warplab::server {
namespace {

// Another student's attempt is not told from one that does not exist.
Ticket own_ticket(const Call& call) {
  const auto id = leading_number<std::int64_t>(call.argument);
  const std::optional<Ticket> ticket = std::to_string(id) == call.argument ? call.queue().find(id) : std::nullopt;
  if (!ticket || (call.holder->role != Role::instructor && ticket->person.key != call.holder->student))
    throw Refusal(Status::not_found, "there is no such attempt");
  return *ticket;
}

JsonValue ticket_json(const Ticket& ticket, const std::vector<std::int64_t>& order, const Call& call) {
  const auto or_null = [](const auto& value) { return value ? JsonValue(*value) : JsonValue(); };
  const auto place = std::find(order.begin(), order.end(), ticket.id);
  const bool waits = ticket.state == Ticket::State::waiting;
  const Link& person = ticket.person;
  return {
      {"id", ticket.id},
      {"kind", name_of(ticket.kind)},
      {"student", person.key},
      {"name", person.identity.name.empty() ? person.key : person.identity.name},
      {"lab", ticket.lab},
      {"file", ticket.file},
      {"sha256", ticket.sha256},
      {"received", utc_text(ticket.received)},
      {"late", ticket.kind == Task::Kind::submit && call.classroom->is_late(person.key, ticket.lab, ticket.received)},
      {"state", state_names.at(static_cast<std::size_t>(ticket.state))},
      // It may have started since it was looked up.
      {"place", waits ? JsonValue(place == order.end() ? 1 : place - order.begin() + 1) : JsonValue()},
      {"progress",
       ticket.state == Ticket::State::running ? or_null(call.site.workers.progress_of(ticket.id)) : JsonValue()},
      {"verdict", or_null(ticket.verdict)},
      {"median_us", or_null(ticket.median_us)},
      {"ratio", or_null(ticket.ratio)}};
}

HttpResponse attempt_response(const Ticket& ticket, const Call& call, Status status) {
  JsonValue json = ticket_json(ticket, call.queue().order(), call);
  json["outcome"] =
      ticket.state == Ticket::State::done ? JsonValue::parse(call.queue().outcome_of(ticket.id).value()) : JsonValue();
  return json_response(json, status);
}

}  // namespace

JsonValue attempts_json(const std::vector<Ticket>& tickets, const Call& call) {
  const std::vector<std::int64_t> order = call.queue().order();
  JsonValue list = JsonValue::array();
  for (const Ticket& ticket : tickets) list.push_back(ticket_json(ticket, order, call));
  return list;
}

HttpResponse post_attempt(const Call& call) {
  const Person& person = *call.classroom->person(call.holder->student);
  const Course& course = call.classroom->course();
  const Queue::Added added =
      call.queue().add(read_upload(Form::of(call.request), {person.key, person.identity}, course.labs), course.server);
  call.site.service.problems.clear(Problems::With::requests);
  return attempt_response(call.queue().find(added.id).value(), call, added.is_new ? Status::created : Status::ok);
}

HttpResponse get_attempts(const Call& call) {
  const Fields& query = call.request.query;
  Selection selection{field_in(query, "student"), field_in(query, "lab")};
  if (query.contains("before")) selection.before = leading_number<std::int64_t>(query.at("before"));
  if (call.holder->role != Role::instructor) selection.student = call.holder->student;
  return json_response({{"attempts", attempts_json(call.queue().list(selection), call)}});
}

HttpResponse get_attempt(const Call& call) { return attempt_response(own_ticket(call), call, Status::ok); }

HttpResponse get_source(const Call& call) {
  const Source source = call.queue().source_of(own_ticket(call).id);
  JsonValue files = JsonValue::array();
  for (const auto& [name, bytes] : source.files) {
    files.insert(name == source.main ? files.begin() : files.end(),
                 JsonValue{{"name", source.shown_name(name)}, {"text", source.text(name)}});
  }
  return json_response({{"files", files}});
}

}  // namespace warplab::server

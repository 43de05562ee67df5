// The pages, the course, the leaderboards, and who is asking.
#include <algorithm>

#include "common/text.h"
#include "grader/base/sha256.h"
#include "grader/server/lab_pages.h"
#include "grader/server/limits.h"
#include "grader/server/routes.h"

namespace warplab::server {
namespace {

// A browser may keep it, and asks whether it has changed.
HttpResponse public_file(const std::filesystem::path& file, const std::string& type) {
  return {.type = type, .file = file, .headers = {{"Cache-Control", "no-cache"}}};
}

HttpResponse page_part(const Call& call, const std::string& name) {
  static const Fields types{{".html", "text/html; charset=utf-8"},
                            {".css", "text/css; charset=utf-8"},
                            {".js", "text/javascript; charset=utf-8"},
                            {".svg", "image/svg+xml"}};
  const std::filesystem::path file = call.site.service.installation.root / "assets" / name;
  const std::optional<std::string> type = field_in(types, file.extension());
  std::error_code absent;
  if (!type || !is_regular_file(file, absent)) throw Refusal(Status::not_found, "there is no such page");
  return public_file(file, *type);
}

JsonValue time_or_null(std::optional<std::int64_t> seconds) {
  return seconds ? JsonValue(utc_text(*seconds)) : JsonValue();
}

JsonValue labs_of_student(const Call& call, const Person& person) {
  const Stored& stored = call.classroom->semester().stored;
  const auto pseudonym = stored.pseudonyms.find(person.key);
  const std::string& name =
      stored.uses_pseudonyms && pseudonym != stored.pseudonyms.end() ? pseudonym->second : person.identity.name;
  const std::shared_ptr<const OwnParts> parts = call.site.publisher.own_parts();
  const auto line = parts->find(sha256(person.key));
  const JsonValue marked = line == parts->end() ? JsonValue::object() : JsonValue::parse(line->second);
  JsonValue labs = JsonValue::object();
  for (const Lab& lab : call.classroom->course().labs) {
    JsonValue& own = labs[lab.name] = marked.value(lab.name, JsonValue{{"board_name", name}, {"counts", nullptr}});
    own["deadline"] = time_or_null(call.classroom->deadline_of(person.key, lab));
  }
  return labs;
}

HttpResponse me(const Call& call, const Holder& holder) {
  if (holder.role == Role::instructor) return json_response({{"role", "instructor"}});
  const Person& person = *call.classroom->person(holder.student);
  const ServerRules& rules = call.classroom->course().server;
  return json_response({{"role", "student"},
                        {"student", person.key},
                        {"name", person.identity.name.empty() ? person.key : person.identity.name},
                        {"benches_left", call.queue().quota_left(person.key, Task::Kind::bench, rules)},
                        {"hand_ins_left", call.queue().quota_left(person.key, Task::Kind::submit, rules)},
                        {"labs", labs_of_student(call, person)}});
}

}  // namespace

HttpResponse get_front_page(const Call& call) { return page_part(call, "server/index.html"); }

HttpResponse get_colours(const Call& call) { return page_part(call, "page/colours.css"); }

HttpResponse get_page_part(const Call& call) { return page_part(call, "server/" + call.argument); }

HttpResponse get_course(const Call& call) {
  const Course& course = call.classroom->course();
  const Machine& machine = call.site.machine;
  JsonValue labs = JsonValue::array();
  for (const Lab& lab : course.labs) {
    const std::optional<Moment>& deadline = lab.settings.deadline;
    labs.push_back(
        {{"lab", lab.name},
         {"title", lab.title},
         {"extension", lab.starter.extension().string()},
         {"ranked", lab.ranked},
         {"deadline", deadline ? JsonValue(utc_text(60 * utc_minutes(*deadline, course.time_zone))) : JsonValue()}});
  }
  const std::optional<Gpu>& gpu = call.site.service.slurm ? call.classroom->semester().stored.machine.gpu : machine.gpu;
  const bool has_gpu = gpu && (call.site.service.slurm || !machine.gpu_obstacle);
  const std::size_t most_decoded = most_body_bytes / 3 * 2;  // base64 adds a third, and the JSON a little
  return json_response(
      {{"title", course.title},
       {"device", has_gpu ? JsonValue(gpu->name) : JsonValue()},
       {"most_source_bytes", std::min(most_decoded, course.labs.front().settings.limits.source_kib * kibibyte)},
       {"labs", labs}});
}

HttpResponse get_leaderboard(const Call& call) {
  return public_file(live_folder(call.site.service.folder) / public_name, "application/json");
}

HttpResponse get_board(const Call& call) {
  const Lab& lab = lab_asked_for(call.classroom->semester().course.labs, call.argument, Status::not_found);
  return public_file(live_folder(call.site.service.folder) / board_name(lab.name), "application/json");
}

HttpResponse get_lab(const Call& call) {
  const Lab& lab = lab_asked_for(call.classroom->course().labs, call.argument, Status::not_found);
  return json_response({{"html", lab_page_html(call.site.service.installation, lab)},
                        {"starter_name", lab.starter.filename().string()},
                        {"starter", call.site.starters.text_of(lab)}});
}

HttpResponse get_handout(const Call& call) {
  return json_response({{"html", handout_html(call.site.service.installation, call.classroom->course())}});
}

HttpResponse post_session(const Call& call) {
  const std::string token(trim(Form::of(call.request).any_text("token")));
  const Holder holder = call.site.gate.holder_of_token(token, call.request);
  require_enrolled(holder, *call.classroom);
  HttpResponse response = me(call, holder);
  response.headers["Set-Cookie"] = call.site.gate.sign_in(token);
  return response;
}

HttpResponse delete_session(const Call& call) {
  return {.body = "{}", .headers = {{"Set-Cookie", call.site.gate.sign_out(call.request)}}};
}

HttpResponse get_me(const Call& call) { return me(call, *call.holder); }

}  // namespace warplab::server

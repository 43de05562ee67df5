#include "grader/course/stored_json.h"

#include <algorithm>

#include "grader/report/json_values.h"

namespace warplab {
namespace {

using Json = JsonValue;

constexpr std::array form_names{"attempt", "unclear", "unused", "harmless", "nothing"};

template <class T>
Json or_null(const std::optional<T>& value) {
  return value ? Json(*value) : Json();
}

template <class T>
std::optional<T> optional_from(const Json& json) {
  return json.is_null() ? std::nullopt : std::optional(json.get<T>());
}

template <class Item>
Json list_of(const std::vector<Item>& items, Json (*write)(const Item&)) {
  Json list = Json::array();
  for (const Item& item : items) list.push_back(write(item));
  return list;
}

template <class Item>
std::vector<Item> list_from(const Json& list, Item (*read)(const Json&)) {
  std::vector<Item> items;
  for (const Json& json : list) items.push_back(read(json));
  return items;
}

Json moment_json(const std::optional<Moment>& moment) {
  return moment ? Json{{"minutes", moment->minutes}, {"offset", or_null(moment->offset)}} : Json();
}

std::optional<Moment> moment_from(const Json& json) {
  if (json.is_null()) return std::nullopt;
  return Moment{json.at("minutes"), optional_from<int>(json.at("offset"))};
}

Json stamp_json(const Stamp& stamp) {
  return {{"time", moment_json(stamp.time)},         {"late", or_null(stamp.late)},
          {"days_late", or_null(stamp.days_late)},   {"serial", stamp.serial},
          {"unread", or_null(stamp.unread)},         {"counted_from", moment_json(stamp.counted_from)},
          {"from_instructor", stamp.from_instructor}};
}

Stamp stamp_from(const Json& json) {
  return {moment_from(json.at("time")),
          optional_from<bool>(json.at("late")),
          optional_from<int>(json.at("days_late")),
          json.at("serial"),
          optional_from<std::string>(json.at("unread")),
          moment_from(json.at("counted_from")),
          json.at("from_instructor")};
}

Json link_json(const Link& link) {
  return {{"key", link.key}, {"identity", json_of(link.identity)}, {"by_name", link.by_name}};
}

Link link_from(const Json& json) { return {json.at("key"), identity_from(json.at("identity")), json.at("by_name")}; }

Json sender_json(const Sender& sender) {
  return {{"identity", json_of(sender.identity)},
          {"link", sender.link ? link_json(*sender.link) : Json()},
          {"student", sender.student}};
}

Sender sender_from(const Json& json) {
  return {identity_from(json.at("identity")),
          json.at("link").is_null() ? std::nullopt : std::optional(link_from(json["link"])), json.at("student")};
}

Json kept_json(const std::optional<KeptMark>& kept) {
  if (!kept) return nullptr;
  return {{"result", stored_json_of(kept->result)},
          {"rank", or_null(kept->rank)},
          {"score", kept->score ? Json(kept->score->total()) : Json()},
          {"bonus_pending", kept->score && kept->score->bonus_pending},
          {"score_parts", json_of(kept->score)}};
}

std::optional<KeptMark> kept_from(const Json& json) {
  if (json.is_null()) return std::nullopt;
  return KeptMark{result_from(json.at("result")), optional_from<int>(json.at("rank")), score_from(json)};
}

Json receipt_json(const std::optional<Receipt>& receipt) {
  return receipt ? Json{{"id", receipt->id}, {"revision", receipt->revision}, {"ratio", or_null(receipt->ratio)}}
                 : Json();
}

std::optional<Receipt> receipt_from(const Json& json) {
  if (json.is_null()) return std::nullopt;
  return Receipt{json.at("id"), json.at("revision"), optional_from<double>(json.at("ratio"))};
}

Json person_json(const Person& person) {
  return {{"key", person.key},
          {"identity", json_of(person.identity)},
          {"logins", person.logins},
          {"aliases", person.aliases},
          {"group", person.group},
          {"submitted", person.is_participant() ? stamp_json(person.submitted) : Json()},
          {"extension", moment_json(person.extension)}};
}

Person person_from(const Json& json) {
  return {json.at("key"),
          identity_from(json.at("identity")),
          json.at("logins").get<std::vector<std::string>>(),
          json.at("aliases").get<std::vector<std::string>>(),
          json.at("group"),
          json.at("submitted").is_null() ? Stamp{} : stamp_from(json["submitted"]),
          moment_from(json.at("extension"))};
}

Json extension_json(const GrantedExtension& extension) {
  return {
      {"person", link_json(extension.person)}, {"lab", extension.lab}, {"deadline", moment_json(extension.deadline)}};
}

GrantedExtension extension_from(const Json& json) {
  return {link_from(json.at("person")), json.at("lab"), moment_from(json.at("deadline")).value()};
}

Json hand_mark_json(const HandMark& mark) {
  return {{"student", mark.student}, {"lab", mark.lab}, {"points", mark.points}};
}

HandMark hand_mark_from(const Json& json) { return {json.at("student"), json.at("lab"), json.at("points")}; }

CourseFile rules_from(const Json& text) { return {"the course.toml that the results folder keeps", text}; }

}  // namespace

std::string submission_json(const Submission& submission) {
  return compact_text({{"form", form_names.at(static_cast<std::size_t>(submission.form))},
                       {"file", submission.file},
                       {"lab", submission.lab},
                       {"reason", submission.reason},
                       {"main", submission.source ? Json(submission.source->main) : Json()},
                       {"sha256", submission.sha256},
                       {"stamp", stamp_json(submission.stamp)},
                       {"names_lab", submission.names_lab},
                       {"bundled", submission.bundled},
                       {"stray", submission.stray},
                       {"rival", submission.rival},
                       {"senders", list_of(submission.senders, sender_json)},
                       {"group", submission.group},
                       {"members", list_of(submission.members, sender_json)},
                       {"first_run", submission.first_run},
                       {"last_run", submission.last_run},
                       {"origin", submission.origin},
                       {"withdrawal", submission.withdrawal},
                       {"kept", kept_json(submission.kept)},
                       {"receipt", receipt_json(submission.receipt)}});
}

Submission submission_from(const std::string& text, std::map<std::string, std::string> files) {
  const Json json = Json::parse(text);
  const auto* const form = std::find(form_names.begin(), form_names.end(), text_at(json, "form"));
  if (form == form_names.end()) throw InputError("a stored submission is of an unknown form");
  Submission submission{.form = static_cast<Submission::Form>(form - form_names.begin()),
                        .file = json.at("file"),
                        .lab = json.at("lab"),
                        .reason = json.at("reason"),
                        .sha256 = json.at("sha256"),
                        .stamp = stamp_from(json.at("stamp")),
                        .names_lab = json.at("names_lab"),
                        .bundled = json.at("bundled"),
                        .stray = json.at("stray"),
                        .rival = json.at("rival"),
                        .senders = list_from(json.at("senders"), sender_from),
                        .group = json.at("group"),
                        .members = list_from(json.at("members"), sender_from),
                        .first_run = json.at("first_run"),
                        .last_run = json.at("last_run"),
                        .origin = json.at("origin"),
                        .withdrawal = json.at("withdrawal"),
                        .kept = kept_from(json.at("kept")),
                        .receipt = receipt_from(json.value("receipt", Json()))};
  if (!json.at("main").is_null())
    submission.source = std::make_shared<const Source>(Source{submission.file, json["main"], std::move(files)});
  return submission;
}

std::string settings_json(const Stored& stored) {
  Json labs = Json::object();
  for (const auto& [name, lab] : stored.labs) {
    labs[name] = {
        {"rules", lab.rules.text},
        {"named", lab.named},
        {"kept", lab.kept},
        {"reference", json_of(lab.reference)},
        {"ceiling", json_of(lab.ceiling)},
        {"groups", list_of(
                       lab.groups, +[](const Roster& roster) { return list_of(roster.people(), person_json); })},
        {"groups_assumed", lab.groups_assumed},
        {"groups_in_doubt", lab.groups_in_doubt}};
  }
  Json meanings = Json::array();
  for (const auto& [rule, person] : stored.meanings)
    meanings.push_back({{"lab", rule.first}, {"text", rule.second}, {"person", link_json(person)}});
  Json pseudonyms = Json::array();
  for (const auto& [key, pseudonym] : stored.pseudonyms) pseudonyms.push_back(Json::array({key, pseudonym}));
  return compact_text({{"course", stored.course.text},
                       {"roster", list_of(stored.roster.people(), person_json)},
                       {"roster_encoding", or_null(stored.roster_encoding)},
                       {"machine", json_of(stored.machine)},
                       {"labs", labs},
                       {"extensions", list_of(stored.extensions, extension_json)},
                       {"hand_marks", list_of(stored.hand_marks, hand_mark_json)},
                       {"departed", stored.departed},
                       {"meanings", meanings},
                       {"uses_pseudonyms", stored.uses_pseudonyms},
                       {"pseudonyms", pseudonyms}});
}

void read_settings(const std::string& text, Stored& stored) {
  const Json json = Json::parse(text);
  stored.course = rules_from(json.at("course"));
  stored.roster = Roster(list_from(json.at("roster"), person_from));
  stored.roster_encoding = optional_from<std::string>(json.at("roster_encoding"));
  stored.machine = machine_from(json.at("machine"));
  for (const auto& item : json.at("labs").items()) {
    const Json& lab = item.value();
    stored.labs[item.key()] = {
        rules_from(lab.at("rules")),
        lab.at("named"),
        lab.at("kept"),
        timing_from(lab.at("reference")),
        timing_from(lab.at("ceiling")),
        list_from(
            lab.at("groups"), +[](const Json& people) { return Roster(list_from(people, person_from)); }),
        lab.at("groups_assumed"),
        lab.at("groups_in_doubt")};
  }
  stored.extensions = list_from(json.at("extensions"), extension_from);
  stored.hand_marks = list_from(json.at("hand_marks"), hand_mark_from);
  json.at("departed").get_to(stored.departed);
  for (const Json& meaning : json.at("meanings"))
    stored.meanings[{text_at(meaning, "lab"), text_at(meaning, "text")}] = link_from(meaning.at("person"));
  stored.uses_pseudonyms = json.at("uses_pseudonyms");
  for (const Json& pair : json.at("pseudonyms")) pair.at(1).get_to(stored.pseudonyms[pair.at(0)]);
}

}  // namespace warplab

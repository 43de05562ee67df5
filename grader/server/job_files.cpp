#include "grader/server/job_files.h"

#include "common/files.h"
#include "grader/base/base64.h"
#include "grader/compile/read_source.h"

namespace warplab::server {
namespace {

constexpr const char* order_name = "order.json";

JsonValue source_json(const Source& source) {
  JsonValue files = JsonValue::array();
  for (const auto& [name, bytes] : source.files) files.push_back(JsonValue::array({name, to_base64(bytes)}));
  return {{"name", source.name}, {"main", source.main}, {"files", files}};
}

Source source_from(const JsonValue& json) {
  Source source{json.at("name"), json.at("main"), {}};
  for (const JsonValue& file : json.at("files"))
    source.files[file.at(0)] = from_base64(file.at(1).get<std::string>()).value();
  return source;
}

}  // namespace

void write_order(const std::filesystem::path& folder, const WorkOrder& order) {
  const Task& task = order.task;
  write_file(folder / order_name,
             compact_text({{"attempt", order.attempt},
                           {"lab", order.lab},
                           {"rules", order.rules.text},
                           {"kind", static_cast<int>(task.kind)},
                           {"source", source_json(task.source)},
                           {"rival", task.rival ? source_json(*task.rival) : JsonValue()},
                           {"shapes", text_or_null(task.shapes.value_or(""))},
                           {"sizes", text_or_null(task.sizes.value_or(""))},
                           {"needs_gpu", order.needs_gpu}}),
             0600);
}

WorkOrder read_order(const std::filesystem::path& folder) {
  const JsonValue json = JsonValue::parse(read_file(folder / order_name));
  Task task{static_cast<Task::Kind>(json.at("kind").get<int>()),
            source_from(json.at("source")),
            {},
            optional_text_at(json, "shapes"),
            optional_text_at(json, "sizes")};
  if (!json.at("rival").is_null()) task.rival = source_from(json["rival"]);
  return {json.at("attempt"), json.at("lab"), {"course.toml", json.at("rules")}, task, json.at("needs_gpu")};
}

JsonValue outcome_without_verdict(const WorkOrder& order, Verdict instead, const std::string& reason) {
  Result result;
  result.lab = order.lab;
  result.file = order.task.source.name;
  result.sha256 = sha256_of(order.task.source);
  result.sandbox = true;
  result.leave_undecided(instead, reason);
  return {{"result", stored_json_of(result)}, {"reference", nullptr}, {"rival", nullptr}, {"picture", nullptr}};
}

}  // namespace warplab::server

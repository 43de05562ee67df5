#include "grader/report/json_values.h"

#include <fmt/format.h>

#include <cmath>

#include "common/input_error.h"
#include "common/text.h"
#include "grader/machine/toolkit.h"

namespace warplab {
namespace {

using Json = JsonValue;

constexpr std::array statuses{"passed", "failed", "skipped"};

std::string_view name_of(Check::Status status) { return statuses.at(static_cast<std::size_t>(status)); }

// `last` is the enumeration's last value.
template <class Enum>
Enum named(const std::string& name, Enum last) {
  for (int value = 0; value <= static_cast<int>(last); ++value) {
    if (name_of(static_cast<Enum>(value)) == name) return static_cast<Enum>(value);
  }
  throw InputError(fmt::format("a stored result holds the unknown word '{}'", name));
}

const Json& field_of(const Json& object, const char* field) {
  static const Json null;
  const auto found = object.find(field);
  return found == object.end() ? null : *found;
}

Json check_json(const Check& check) {
  return {{"name", check.name},
          {"status", statuses.at(static_cast<std::size_t>(check.status))},
          {"reason", text_or_null(check.reason)}};
}

// A time without a reference has no ratio, which JSON writes as null.
double ratio_at(const Json& timing, const char* field) {
  return timing.at(field).is_null() ? NAN : timing.at(field).get<double>();
}

// From text such as 9.0 or 13.0.
int version_from(const std::string& text, int major_unit, int minor_unit) {
  return major_unit * leading_number(text) + minor_unit * leading_number(between(text, ".", "."));
}

}  // namespace

double rounded(double value) { return std::stod(fmt::format("{:.6g}", value)); }

Json amount(double value) {
  return value == std::floor(value) && value < 1e15 ? Json(std::llround(value)) : Json(rounded(value));
}

Json text_or_null(const std::string& text) { return text.empty() ? Json() : Json(text); }

std::string text_at(const Json& object, const char* field) {
  const Json& value = field_of(object, field);
  return value.is_null() ? "" : value.get<std::string>();
}

std::optional<std::string> optional_text_at(const Json& object, const char* field) {
  const Json& value = field_of(object, field);
  return value.is_null() ? std::nullopt : std::optional(value.get<std::string>());
}

std::string compact_text(const Json& value) { return value.dump(-1, ' ', false, Json::error_handler_t::replace); }

Json json_of(const std::optional<Timing>& timing) {
  if (!timing) return nullptr;
  return {{"median_us", rounded(timing->us.median)},
          {"low_us", rounded(timing->us.low)},
          {"high_us", rounded(timing->us.high)},
          {"mean_us", rounded(timing->mean_us)},
          {"wall_us", rounded(timing->wall_us)},
          {"iterations", timing->iterations},
          {"rounds", timing->rounds},
          {"clock", name_of(timing->clock)},
          {"ratio", rounded(timing->ratio.median)},
          {"ratio_low", rounded(timing->ratio.low)},
          {"ratio_high", rounded(timing->ratio.high)},
          {"rate", rounded(timing->rate)},
          {"unit", timing->unit},
          {"percent_of_ceiling", timing->percent_of_ceiling ? Json(rounded(*timing->percent_of_ceiling)) : Json()},
          {"flags", timing->flags},
          {"held", text_or_null(timing->held.value_or(""))}};
}

Json json_of(const Finding& finding, const std::string& file) {
  Json places = Json::array();
  for (const Place& place : finding.places) {
    places.push_back({{"file", place.file}, {"line", place.line}, {"text", place.text}, {"remark", place.remark}});
  }
  return {{"kind", name_of(finding.kind)},
          {"file", finding.places.empty() ? file : finding.places[0].file},
          {"line", finding.places.empty() ? Json() : Json(finding.places[0].line)},
          {"severity", finding.severity == Severity::error ? "error" : "warning"},
          {"message", finding.message},
          {"hint", finding.hint},
          {"case", text_or_null(finding.case_name)},
          {"places", places}};
}

Json json_of(const Result& result) {
  Json findings = Json::array();
  for (const Finding& finding : result.findings) findings.push_back(json_of(finding, result.file));
  Json checks = Json::array();
  for (const Check& check : result.checks) checks.push_back(check_json(check));
  return {{"format", json_format},
          {"lab", result.lab},
          {"file", text_or_null(result.file)},
          {"sha256", text_or_null(result.sha256)},
          {"verdict", name_of(result.verdict)},
          {"reason", text_or_null(result.reason)},
          {"device",
           {{"kind", name_of(result.device)},
            {"name", text_or_null(result.device_name)},
            {"fallback", text_or_null(result.fallback)}}},
          {"compiler", text_or_null(result.compiler)},
          {"flags", text_or_null(result.flags)},
          {"driver", text_or_null(result.driver)},
          {"sandbox", result.sandbox},
          {"findings", findings},
          {"checks", checks},
          {"cases", result.cases ? Json{{"right", result.cases->right}, {"total", result.cases->total}} : Json()},
          {"printed", result.printed}};
}

Json json_of(const Machine& machine) {
  Json gpu;
  if (machine.gpu) {
    gpu = {{"name", machine.gpu->name},
           {"compute_capability", fmt::format("{}.{}", machine.gpu->capability / 10, machine.gpu->capability % 10)},
           {"multiprocessors", machine.gpu->multiprocessors},
           {"memory_mib", machine.gpu->memory_mib},
           {"driver_cuda", cuda_version_text(machine.gpu->driver_cuda)}};
  }
  return {{"cpu", machine.cpu},
          {"cores", machine.cores},
          {"compiler", machine.compiler.value_or("")},
          {"toolkit", text_or_null(machine.toolkit.value_or(""))},
          {"gpu", gpu}};
}

Json json_of(const Identity& identity) {
  return {{"system", identity.system}, {"id", identity.id}, {"name", identity.name}, {"email", identity.email}};
}

Json json_of(const std::optional<Score>& score) {
  if (!score) return nullptr;
  return {{"points", amount(score->points)},
          {"bonus", amount(score->bonus)},
          {"late_penalty", amount(score->late_penalty)},
          {"days_late", score->days_late},
          {"override", score->override ? Json(score->override_reason) : Json()},
          {"for_speed", amount(score->for_speed)},
          {"by_hand", amount(score->by_hand)}};
}

Json stored_json_of(const Result& result) {
  Json json = json_of(result);
  json["timing"] = json_of(result.timing);
  json["ranked"] = result.ranked;
  json["generator"] = result.generator;
  json["tensor_cores"] = result.tensor_cores;
  return json;
}

std::optional<Timing> timing_from(const Json& json) {
  if (json.is_null()) return std::nullopt;
  const Json& ceiling = json.at("percent_of_ceiling");
  return Timing{.us = {json.at("median_us"), json.at("low_us"), json.at("high_us")},
                .ratio = {ratio_at(json, "ratio"), ratio_at(json, "ratio_low"), ratio_at(json, "ratio_high")},
                .mean_us = json.at("mean_us"),
                .wall_us = json.at("wall_us"),
                .iterations = json.at("iterations"),
                .rounds = json.at("rounds"),
                .clock = named(json.at("clock"), TimingClock::events),
                .rate = json.at("rate"),
                .unit = json.at("unit"),
                .percent_of_ceiling = ceiling.is_null() ? std::nullopt : std::optional(ceiling.get<double>()),
                .flags = json.value("flags", std::vector<std::string>()),
                .held = optional_text_at(json, "held")};
}

Finding finding_from(const Json& json) {
  Finding finding{named(json.at("kind"), Kind::compile_error), json.at("message"), json.at("hint")};
  for (const Json& place : json.at("places"))
    finding.places.push_back({place.at("file"), place.at("line"), place.at("text"), place.at("remark")});
  finding.severity = json.at("severity") == "error" ? Severity::error : Severity::warning;
  finding.case_name = text_at(json, "case");
  return finding;
}

Result result_from(const Json& json) {
  Result result;
  result.lab = text_at(json, "lab");
  result.file = text_at(json, "file");
  result.sha256 = text_at(json, "sha256");
  result.verdict = named(json.at("verdict"), Verdict::grader_error);
  result.reason = text_at(json, "reason");
  if (const Json& device = field_of(json, "device"); !device.is_null()) {
    result.device = named(device.at("kind"), Device::emulated);
    result.device_name = text_at(device, "name");
    result.fallback = text_at(device, "fallback");
  }
  result.compiler = text_at(json, "compiler");
  result.flags = text_at(json, "flags");
  result.driver = text_at(json, "driver");
  result.sandbox = json.value("sandbox", false);
  result.ranked = json.value("ranked", true);
  result.generator = json.value("generator", 1);
  result.tensor_cores = json.value("tensor_cores", false);
  for (const Json& finding : field_of(json, "findings")) result.findings.push_back(finding_from(finding));
  for (const Json& check : field_of(json, "checks")) {
    result.checks.push_back(
        {check.at("name"), named(check.at("status"), Check::Status::skipped), text_at(check, "reason")});
  }
  if (const Json& cases = field_of(json, "cases"); !cases.is_null())
    result.cases = {cases.at("right"), cases.at("total")};
  result.printed = text_at(json, "printed");
  result.timing = timing_from(field_of(json, "timing"));
  return result;
}

Machine machine_from(const Json& json) {
  Machine machine;
  if (json.is_null()) return machine;
  machine.cpu = text_at(json, "cpu");
  machine.cores = json.value("cores", 1);
  machine.compiler = text_at(json, "compiler");
  machine.toolkit = optional_text_at(json, "toolkit");
  if (const Json& gpu = field_of(json, "gpu"); !gpu.is_null()) {
    machine.gpu = {.name = gpu.at("name"),
                   .capability = version_from(text_at(gpu, "compute_capability"), 10, 1),
                   .multiprocessors = gpu.value("multiprocessors", 0),
                   .memory_mib = gpu.value("memory_mib", 0),
                   .driver_cuda = version_from(text_at(gpu, "driver_cuda"), 1000, 10)};
  }
  return machine;
}

Identity identity_from(const Json& json) {
  return {text_at(json, "system"), text_at(json, "id"), text_at(json, "name"), text_at(json, "email")};
}

std::optional<Score> score_from(const Json& entry) {
  if (entry.at("score").is_null()) return std::nullopt;
  Score score{.points = entry.at("score"), .bonus_pending = entry.value("bonus_pending", false)};
  const Json& parts = field_of(entry, "score_parts");
  if (parts.is_null()) return score;
  if (!parts.at("override").is_null()) score.override = score.points;
  score.override_reason = text_at(parts, "override");
  score.points = parts.at("points");
  score.bonus = parts.at("bonus");
  score.late_penalty = parts.at("late_penalty");
  score.days_late = parts.at("days_late");
  return score;
}

}  // namespace warplab

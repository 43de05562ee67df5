#include "grader/student/outcome.h"

#include "common/input_error.h"
#include "grader/base/base64.h"

namespace warplab {
namespace {

constexpr std::array compared_names{"all", "a_sample", "nothing"};

JsonValue point_json(const SweepPoint& point) {
  return {{"shape", point.shape},
          {"fault", point.fault ? json_of(*point.fault, "") : JsonValue()},
          {"us", point.us ? JsonValue{{"median", point.us->median}, {"low", point.us->low}, {"high", point.us->high}}
                          : JsonValue()},
          {"compared", compared_names.at(static_cast<std::size_t>(point.compared))}};
}

SweepPoint point_from(const JsonValue& json) {
  SweepPoint point{json.at("shape")};
  if (!json.at("fault").is_null()) point.fault = finding_from(json.at("fault"));
  if (const JsonValue& us = json.at("us"); !us.is_null()) point.us = {us.at("median"), us.at("low"), us.at("high")};
  for (std::size_t index = 0; index < compared_names.size(); ++index) {
    if (json.at("compared") == compared_names.at(index)) point.compared = static_cast<SweepPoint::Compared>(index);
  }
  return point;
}

JsonValue sweep_json(const Sweep& sweep) {
  JsonValue sizes = JsonValue::array();
  for (const SweepSize& size : sweep.sizes) {
    JsonValue points = JsonValue::array();
    for (const SweepPoint& point : size.points) points.push_back(point_json(point));
    sizes.push_back({{"cases", size.cases},
                     {"points", points},
                     {"cpu_us", size.cpu_us ? JsonValue(*size.cpu_us) : JsonValue()},
                     {"why_no_cpu", text_or_null(size.why_no_cpu)}});
  }
  return {{"lab", sweep.lab},
          {"device", sweep.device ? JsonValue(*sweep.device) : JsonValue()},
          {"cpu", sweep.cpu},
          {"sizes", sizes}};
}

Sweep sweep_from(const JsonValue& json) {
  Sweep sweep{json.at("lab"), optional_text_at(json, "device"), json.at("cpu")};
  for (const JsonValue& each : json.at("sizes")) {
    SweepSize& size = sweep.sizes.emplace_back(SweepSize{each.at("cases")});
    for (const JsonValue& point : each.at("points")) size.points.push_back(point_from(point));
    if (!each.at("cpu_us").is_null()) size.cpu_us = each.at("cpu_us").get<double>();
    size.why_no_cpu = text_at(each, "why_no_cpu");
  }
  return sweep;
}

JsonValue picture_json(const Findings& findings) {
  for (const Finding& finding : findings) {
    if (!finding.picture.empty()) return {{"base64", to_base64(finding.picture)}, {"caption", finding.picture_caption}};
  }
  return nullptr;
}

// A stored result has no columns, and a terminal needs them to point at the fault.
JsonValue columns_json(const Findings& findings) {
  JsonValue columns = JsonValue::array();
  for (const Finding& finding : findings) {
    for (const Place& place : finding.places) columns.push_back(place.column);
  }
  return columns;
}

void restore_columns(Findings& findings, const std::vector<int>& columns) {
  auto column = columns.begin();
  for (Finding& finding : findings) {
    for (Place& place : finding.places) place.column = column == columns.end() ? 0 : *column++;
  }
}

}  // namespace

JsonValue json_of(const TaskOutcome& outcome) {
  JsonValue json{{"result", stored_json_of(outcome.result)},
                 {"reference", json_of(outcome.reference)},
                 {"rival", json_of(outcome.rival)},
                 {"picture", picture_json(outcome.result.findings)},
                 {"columns", columns_json(outcome.result.findings)}};
  if (outcome.too_slow) json["too_slow"] = stored_json_of(*outcome.too_slow);
  if (outcome.sweep) json["sweep"] = sweep_json(*outcome.sweep);
  if (outcome.ignores_shape) json["ignores_shape"] = true;
  return json;
}

TaskOutcome outcome_from(const JsonValue& json) {
  const auto part = [&](const char* name) { return json.value(name, JsonValue()); };
  TaskOutcome outcome{.result = result_from(json.at("result")),
                      .reference = timing_from(part("reference")),
                      .rival = timing_from(part("rival")),
                      .ignores_shape = json.value("ignores_shape", false)};
  if (!part("too_slow").is_null()) outcome.too_slow = result_from(json.at("too_slow"));
  if (!part("sweep").is_null()) outcome.sweep = sweep_from(json.at("sweep"));
  Findings& findings = outcome.result.findings;
  restore_columns(findings, json.value("columns", std::vector<int>()));
  if (const JsonValue picture = part("picture"); !picture.is_null() && !findings.empty()) {
    const std::optional<std::string> bytes = from_base64(text_at(picture, "base64"));
    if (!bytes) throw InputError("a result's picture is not in base64");
    findings.front().picture = *bytes;
    findings.front().picture_caption = text_at(picture, "caption");
  }
  return outcome;
}

}  // namespace warplab

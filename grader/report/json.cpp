#include "grader/report/json.h"

#include <fmt/core.h>

#include <cmath>
#include <nlohmann/json.hpp>

#include "grader/kit/toolkit.h"
#include "grader/report/terminal.h"

namespace warplab {
namespace {

using Json = nlohmann::ordered_json;

constexpr int format = 1;

// Six significant digits are more than any clock here can give.
double rounded(double value) { return std::stod(fmt::format("{:.6g}", value)); }

Json amount(double value) {
  return value == std::floor(value) && value < 1e15 ? Json(std::llround(value)) : Json(rounded(value));
}

Json text_or_null(const std::string& text) { return text.empty() ? Json() : Json(text); }

std::string dump(const Json& document) { return document.dump(2, ' ', false, Json::error_handler_t::replace) + "\n"; }

Json json_of(const std::optional<Timing>& timing) {
  if (!timing) return nullptr;
  return {{"median_us", rounded(timing->us.median)},
          {"low_us", rounded(timing->us.low)},
          {"high_us", rounded(timing->us.high)},
          {"mean_us", rounded(timing->mean_us)},
          {"wall_us", rounded(timing->wall_us)},
          {"iterations", timing->iterations},
          {"rounds", timing->rounds},
          {"clock", timing->clock},
          {"ratio", rounded(timing->ratio.median)},
          {"ratio_low", rounded(timing->ratio.low)},
          {"ratio_high", rounded(timing->ratio.high)},
          {"rate", rounded(timing->rate)},
          {"unit", timing->unit},
          {"percent_of_ceiling", timing->percent_of_ceiling ? Json(rounded(*timing->percent_of_ceiling)) : Json()},
          {"flags", timing->flags},
          {"held", text_or_null(timing->held)}};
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

Json json_of(const Check& check) {
  constexpr std::array statuses{"passed", "failed", "skipped"};
  return {{"name", check.name},
          {"status", statuses.at(static_cast<std::size_t>(check.status))},
          {"reason", text_or_null(check.reason)}};
}

Json json_of(const Result& result) {
  Json findings = Json::array();
  for (const Finding& finding : result.findings) findings.push_back(json_of(finding, result.file));
  Json checks = Json::array();
  for (const Check& check : result.checks) checks.push_back(json_of(check));
  return {{"format", format},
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
          {"compiler", machine.compiler},
          {"toolkit", text_or_null(machine.toolkit)},
          {"gpu", gpu}};
}

Json json_of(const Achievement& achievement) {
  return {{"lab", achievement.lab},
          {"solution", text_or_null(achievement.solution)},
          {"against", achievement.yardstick},
          {"without_tensor_cores", achievement.target.without_tensor_cores},
          {"target", achievement.target.speed},
          {"speed", achievement.speed ? Json(rounded(*achievement.speed)) : Json()}};
}

Json json_of(const std::optional<Score>& score) {
  if (!score) return nullptr;
  return {{"points", amount(score->points)},
          {"bonus", amount(score->bonus)},
          {"late_penalty", amount(score->late_penalty)},
          {"days_late", score->days_late},
          {"override", score->override ? Json(score->override_reason) : Json()}};
}

Json json_of(const Identity& sender) {
  if (sender.system.empty() && sender.email.empty()) return nullptr;
  return {{"system", sender.system}, {"id", sender.id}, {"name", sender.name}, {"email", sender.email}};
}

Json summary_of(const Entry& entry) {
  return {{"student", entry.student},
          {"name", entry.name},
          {"verdict", name_of(entry.result.verdict)},
          {"reason", text_or_null(entry.result.reason)},
          {"rank", entry.rank ? Json(*entry.rank) : Json()},
          {"score", entry.score ? amount(entry.score->total()) : Json()},
          {"bonus_pending", entry.score && entry.score->bonus_pending},
          {"score_parts", json_of(entry.score)},
          {"pseudonym", text_or_null(entry.pseudonym)},
          {"sender", json_of(entry.sender)},
          {"sandbox", entry.result.sandbox},
          {"timing", json_of(entry.result.timing)}};
}

}  // namespace

std::string check_json(const Result& result) { return dump(json_of(result)); }

std::string bench_json(const Result& result, const std::optional<Timing>& reference) {
  Json document = json_of(result);
  document["timing"] = json_of(result.timing);
  document["reference"] = json_of(reference);
  return dump(document);
}

std::string entry_json(const Entry& entry) {
  Json document = json_of(entry.result);
  document.update(summary_of(entry));
  return dump(document);
}

std::string leaderboard_json(const Leaderboard& leaderboard) {
  Json labs = Json::array();
  for (const Standings& standings : leaderboard.labs) {
    Json entries = Json::array();
    for (const Entry& entry : standings.entries) entries.push_back(summary_of(entry));
    labs.push_back({{"lab", standings.lab},
                    {"title", standings.title},
                    {"reference", json_of(standings.reference)},
                    {"ceiling", json_of(standings.ceiling)},
                    {"entries", entries}});
  }
  Json unused = Json::array();
  for (const Unused& file : leaderboard.unused) unused.push_back({{"file", file.file}, {"reason", file.reason}});
  return dump({{"format", format},
               {"title", leaderboard.title},
               {"machine", json_of(leaderboard.machine)},
               {"labs", labs},
               {"not_graded", unused},
               {"notes", leaderboard.notes}});
}

std::string similar_json(const std::vector<SimilarPair>& pairs) {
  Json rows = Json::array();
  for (const SimilarPair& pair : pairs) {
    rows.push_back({{"lab", pair.lab},
                    {"student", pair.student},
                    {"file", pair.file},
                    {"other", pair.other},
                    {"other_file", pair.other_file},
                    {"other_kind", pair.other_kind},
                    {"percent", pair.percent}});
  }
  return dump({{"format", format}, {"pairs", rows}});
}

std::string gradescope_json(const std::vector<Entry>& entries, const std::vector<double>& points,
                            const std::vector<Unused>& unused) {
  Json tests = Json::array();
  double total = 0;
  for (std::size_t index = 0; index < entries.size(); ++index) {
    const Result& result = entries[index].result;
    const bool accepted = result.verdict == Verdict::accepted;
    Json test{{"name", result.lab},
              {"status", accepted ? "passed" : "failed"},
              {"output", result_text(result)},
              {"output_format", "text"},
              {"visibility", "visible"}};
    if (is_decided(result.verdict)) {
      test.update({{"score", amount(accepted ? points[index] : 0)}, {"max_score", amount(points[index])}});
    } else {
      test["output"] =
          result_text(result) + "This is no mark. Your instructor will grade the file on another machine.\n";
    }
    total += accepted ? points[index] : 0;
    tests.push_back(test);
  }
  std::string output =
      "This checks that your files are right. Times, ranks, bonuses and lateness come later, from your instructor.\n";
  for (const Unused& file : unused) output += fmt::format("{} was not graded: {}\n", file.file, file.reason);
  return dump({{"score", amount(total)}, {"output", output}, {"output_format", "text"}, {"tests", tests}});
}

std::string records_json(const RecordRun& run) {
  Json rows = Json::array();
  Json absent = Json::array();
  for (const Record& record : run.records) {
    Json row{{"lab", record.lab}, {"name", record.name}, {"role", name_of(record.role)}};
    if (record.timing) row["tensor_cores"] = record.tensor_cores;
    row.update(record.timing ? json_of(record.timing) : Json{{"reason", record.absent}});
    (record.timing ? rows : absent).push_back(row);
  }
  Json targets = Json::array();
  for (const Achievement& achievement : run.achievements) targets.push_back(json_of(achievement));
  return dump({{"format", format},
               {"machine", json_of(run.machine)},
               {"rows", rows},
               {"absent", absent},
               {"targets", targets}});
}

}  // namespace warplab

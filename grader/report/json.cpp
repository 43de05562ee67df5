#include "grader/report/json.h"

#include <fmt/format.h>

#include "common/text.h"
#include "grader/report/json_values.h"
#include "grader/report/terminal.h"

namespace warplab {
namespace {

using Json = JsonValue;

std::string dump(const Json& document) {
  std::string text = document.dump(2, ' ', false, Json::error_handler_t::replace) + "\n";
  // JSON lets the controls from U+0080 to U+009F stand, but a terminal would obey them.
  for (int code = 0x80; code < 0xa0; ++code)
    text = replace_all(text, std::string{'\xc2', static_cast<char>(code)}, fmt::format("\\u{:04x}", code));
  return text;
}

Json achievement_json(const Achievement& achievement) {
  return {{"lab", achievement.lab},
          {"solution", text_or_null(achievement.solution)},
          {"against", achievement.yardstick},
          {"without_tensor_cores", achievement.target.without_tensor_cores},
          {"target", achievement.target.speed},
          {"speed", achievement.speed ? Json(rounded(*achievement.speed)) : Json()}};
}

std::string explanation_of(const Result& result, const std::string& advice, const Json& figures) {
  Json document{{"format", json_format},
                {"lab", result.lab},
                {"file", result.file},
                {"verdict", name_of(result.verdict)},
                {"advice", advice}};
  document.update(figures);
  return dump(document);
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
          {"sender", entry.sender.system.empty() && entry.sender.email.empty() ? Json() : json_of(entry.sender)},
          {"group", entry.group ? Json(entry.group->name) : Json()},
          {"attempts", entry.attempts},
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
                    {"provisional", standings.provisional},
                    {"entries", entries}});
  }
  Json unused = Json::array();
  for (const Unused& file : leaderboard.unused)
    unused.push_back({{"file", file.file}, {"reason", file.reason}, {"harmless", file.harmless}});
  return dump({{"format", json_format},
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
                    {"other_kind", name_of(pair.other_kind)},
                    {"percent", pair.percent}});
  }
  return dump({{"format", json_format}, {"pairs", rows}});
}

std::string gradescope_json(const std::vector<Entry>& entries, const std::vector<double>& points,
                            const std::vector<Unused>& unused) {
  Json tests = Json::array();
  double total = 0;
  for (std::size_t index = 0; index < entries.size(); ++index) {
    const Result& result = entries[index].result;
    const bool accepted = result.verdict == Verdict::accepted;
    const double earned = entries[index].score.value_or(Score{}).points;
    Json test{{"name", result.lab},
              {"status", accepted ? "passed" : "failed"},
              {"output", result_text(result)},
              {"output_format", "text"},
              {"visibility", "visible"}};
    if (is_decided(result.verdict)) {
      test.update({{"score", amount(earned)}, {"max_score", amount(points[index])}});
    } else {
      test["output"] =
          result_text(result) + "This is no mark. Your instructor will grade the file on another machine.\n";
    }
    total += earned;
    tests.push_back(test);
  }
  std::string output =
      "This checks that your files are right. Times, ranks, bonuses and lateness come later, from your instructor.\n";
  for (const Unused& file : unused) output += fmt::format("{} was not graded: {}\n", file.file, file.reason);
  return dump({{"score", amount(total)}, {"output", output}, {"output_format", "text"}, {"tests", tests}});
}

std::string explain_json(const Result& result, const KernelProfile& profile, const std::string& advice) {
  Json lines = Json::array();
  for (const LineTraffic& line : profile.lines) {
    lines.push_back({{"file", line.place.file},
                     {"line", line.place.line},
                     {"kind", traffic_names.at(static_cast<std::size_t>(line.kind))},
                     {"requests", line.requests},
                     {"cost", line.cost},
                     {"ideal", line.ideal},
                     {"bytes", line.bytes}});
  }
  Json kernels = Json::array();
  for (const KernelResources& kernel : profile.kernels) {
    kernels.push_back({{"name", kernel.name},
                       {"threads", kernel.threads},
                       {"registers", kernel.registers},
                       {"spilled_bytes", kernel.spilled_bytes},
                       {"local_bytes", kernel.stack_bytes},
                       {"shared_bytes", kernel.shared_bytes},
                       {"occupancy", kernel.occupancy ? Json(rounded(*kernel.occupancy)) : Json()}});
  }
  Json code = Json::array();
  for (const LineCode& line : profile.code) {
    Json instructions = Json::array();
    for (const LineCode::Instruction& instruction : line.instructions)
      instructions.push_back({{"text", instruction.text}, {"executions", instruction.executions}});
    code.push_back({{"kernel", line.kernel},
                    {"file", line.place.file},
                    {"line", line.place.line},
                    {"instructions", instructions}});
  }
  return explanation_of(result, advice,
                        {{"cases", profile.cases},
                         {"least_bytes", profile.least_bytes},
                         {"sector_bytes", static_cast<std::uint64_t>(profile.sector_bytes())},
                         {"architecture", text_or_null(profile.architecture.value_or(""))},
                         {"lines", lines},
                         {"kernels", kernels},
                         {"ptx", code}});
}

std::string explain_json(const Result& result, const CpuProfile& profile, const Timing& timing,
                         const std::string& advice) {
  Json loops = Json::array();
  for (const Loop& loop : profile.loops) {
    loops.push_back({{"file", loop.place.file},
                     {"line", loop.place.line},
                     {"instructions", loop.instructions},
                     {"vector_instructions", loop.packed},
                     {"vector_bits", loop.bits}});
  }
  return explanation_of(result, advice,
                        {{"loops", loops}, {"gigahertz", rounded(profile.gigahertz)}, {"timing", json_of(timing)}});
}

std::string records_json(const RecordRun& run) {
  Json rows = Json::array();
  Json absent = Json::array();
  for (const Record& record : run.records) {
    Json row{{"lab", record.lab}, {"name", record.name}, {"role", name_of(record.role)}};
    if (record.timing) row["tensor_cores"] = record.tensor_cores;
    row.update(record.timing ? json_of(record.timing) : Json{{"reason", record.absent.value()}});
    (record.timing ? rows : absent).push_back(row);
  }
  Json targets = Json::array();
  for (const Achievement& achievement : run.achievements) targets.push_back(achievement_json(achievement));
  return dump({{"format", json_format},
               {"machine", json_of(run.machine)},
               {"rows", rows},
               {"absent", absent},
               {"targets", targets}});
}

}  // namespace warplab

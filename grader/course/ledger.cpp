#include "grader/course/ledger.h"

#include <set>

#include "grader/base/outputs.h"
#include "grader/base/sha256.h"
#include "grader/compile/emulated/command_lines.h"
#include "grader/compile/read_source.h"
#include "grader/compile/steps.h"
#include "grader/config/installation.h"
#include "grader/config/labs.h"
#include "grader/machine/probe.h"
#include "grader/report/json_values.h"

namespace warplab {

// Only the build of the grader that wrote an entry reads it, so this can follow the type as it changes.
void to_json(JsonValue& json, const Round& round) {
  json = {round.calls,   round.us,           round.mean_us, round.wall_us,
          round.trip_us, round.reference_us, round.ratio,   round.clock};
  for (const std::optional<std::string>& text : {round.disturbance, round.unforwarded})
    json.push_back(text ? JsonValue(*text) : JsonValue());
}

void from_json(const JsonValue& json, Round& round) {
  round = {json.at(0), json.at(1), json.at(2), json.at(3),
           json.at(4), json.at(5), json.at(6), json.at(7).get<TimingClock>()};
  if (json.at(8).is_string()) round.disturbance = json[8].get<std::string>();
  if (json.at(9).is_string()) round.unforwarded = json[9].get<std::string>();
}

namespace fs = std::filesystem;
namespace {

std::string kit_fingerprint(const Lab& lab, const Testbed& testbed) {
  const Installation& installation = testbed.installation;
  static const std::string grader = sha256(read_file(testbed.installation.programs / "warplab"));
  std::set<fs::path> files{caller_of(installation, lab), judge_module(installation, lab.folder),
                           installation.programs / "inspect", installation.gpu_process, lab.folder / "lab.toml"};
  for (const RunnerKind runner : runner_kinds) files.insert(runner_library(installation, runner));
  for (const fs::path& library : emulator_libraries(installation)) files.insert(library);
  for (const fs::path& folder :
       {lab.folder, testbed.installation.root / "common", testbed.installation.root / "grader/emulator/include"}) {
    for (const fs::directory_entry& entry : fs::recursive_directory_iterator(folder)) {
      if (entry.path().extension() == ".h") files.insert(entry.path());
    }
  }
  std::string hashes =
      grader + (exists(lab.settings.reference) ? sha256_of(read_kit_source(lab, lab.settings.reference)) : "");
  for (const fs::path& file : files) hashes += exists(file) ? sha256(read_file(file)) : "";
  return hashes;
}

JsonValue settings_of(const Lab& lab, const Testbed& testbed) {
  const bool events = std::getenv("WARPLAB_NO_CUPTI") != nullptr;
  return {rules_fingerprint(lab),
          lab.flags,
          lab.settings.parameters.variants,
          lab.host_pointers(),
          testbed.sandbox != nullptr,
          testbed.installation.cpp_flags,
          testbed.installation.cuda_flags,
          testbed.installation.link_flags,
          lab.cuda() && events};
}

JsonValue hardware_for(const Lab& lab, const Testbed& testbed) {
  JsonValue hardware{testbed.machine.cpu, testbed.machine.cpu_features,
                     std::min(testbed.machine.cores, lab.settings.threads), testbed.machine.compiler.value_or("")};
  if (!lab.cuda()) return hardware;
  const Gpu gpu = testbed.machine.gpu.value_or(Gpu{});
  return {hardware,
          testbed.machine.toolkit.value_or(""),
          testbed.machine.architecture,
          lab.settings.architecture.value_or(""),
          testbed.machine.clang ? testbed.machine.clang->version : 0,
          obstacle_to(lab, testbed.machine).value_or(""),
          gpu.name,
          gpu.multiprocessors,
          gpu.memory_mib,
          gpu.driver_cuda};
}

}  // namespace

std::string rules_fingerprint(const Lab& lab) {
  const Limits& limits = lab.settings.limits;
  // Stored results hold this hash, so a newer limit enters it only where a course has set one.
  const bool limits_device = limits.device_memory_mib != Limits().device_memory_mib;
  return sha256(
      compact_text({lab.settings.rules, lab.settings.threads, lab.settings.calls, lab.settings.parameters.size,
                    lab.settings.reference.filename().string(), limits.source_kib, limits.compile_seconds,
                    limits.compile_memory_mib, limits.small_call_seconds, limits.call_seconds, limits.memory_mib,
                    limits.threads, limits.printed_kib, limits.file_mib, limits.host_ms}) +
      (limits_device ? std::to_string(limits.device_memory_mib) : ""));
}

Ledger::Ledger(const fs::path& folder, const Lab& lab, const Testbed& testbed, const Seed& seed)
    : folder_(folder / lab.name),
      conditions_(sha256(compact_text({kit_fingerprint(lab, testbed), settings_of(lab, testbed),
                                       hardware_for(lab, testbed), seed.key("ledger")}))) {
  prepare_folder(folder_);
}

std::optional<LedgerEntry> Ledger::read(const std::string& attempt, const Source& source) const {
  if (!exists(file_for(attempt, source))) return std::nullopt;
  try {
    const JsonValue stored = JsonValue::parse(read_file(file_for(attempt, source)));
    if (stored.at("key") != key_for(source)) return std::nullopt;
    return LedgerEntry{result_from(stored.at("result")), stored.at("series")};
  } catch (const JsonValue::exception&) {
    return std::nullopt;
  }
}

void Ledger::write(const std::string& attempt, const Source& source, const LedgerEntry& entry) const {
  write_file(
      file_for(attempt, source),
      compact_text({{"key", key_for(source)}, {"result", stored_json_of(entry.result)}, {"series", entry.series}}),
      0600);
}

RoundLog Ledger::round_log() const {
  return {[this](const Source& source) { return read("", source).value_or(LedgerEntry{}).series; },
          [this](const std::string& name, const Source& source, const Result& result, const Series& series) {
            write(name, source, {result, series});
          }};
}

fs::path Ledger::file_for(const std::string& attempt, const Source& source) const {
  return folder_ / (sha256(attempt + "/" + source.name).substr(0, 32) + ".json");
}

std::string Ledger::key_for(const Source& source) const { return sha256(conditions_ + sha256_of(source)); }

}  // namespace warplab

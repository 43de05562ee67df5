#include "grader/course/ledger.h"

#include <nlohmann/json.hpp>
#include <set>

#include "grader/base/outputs.h"
#include "grader/base/sha256.h"
#include "grader/compile/read_source.h"
#include "grader/compile/steps.h"
#include "grader/config/installation.h"
#include "grader/report/json_values.h"

namespace warplab {

// Only the build of the grader that wrote an entry reads it, so this can follow the type as it changes.
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Round, calls, us, mean_us, wall_us, trip_us, reference_us, ratio, clock, disturbance)

namespace fs = std::filesystem;
namespace {

std::string text_of(const nlohmann::json& json) {
  return json.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

std::string kit_fingerprint(const Lab& lab) {
  static const std::string grader = sha256(read_file(installation().programs / "warplab"));
  std::set<fs::path> files{caller_of(lab),
                           installation().libraries / ("libjudge_" + lab.folder.filename().string() + ".so")};
  for (const char* const runner : {"host", "cuda", "emulated"}) files.insert(runner_library(runner));
  for (const fs::path& folder :
       {lab.folder, installation().root / "common", installation().root / "grader/emulator/include"}) {
    for (const fs::directory_entry& entry : fs::recursive_directory_iterator(folder)) {
      if (entry.path().extension() == ".h") files.insert(entry.path());
    }
  }
  std::string hashes = grader + (exists(lab.reference) ? sha256_of(read_kit_source(lab, lab.reference)) : "");
  for (const fs::path& file : files) hashes += exists(file) ? sha256(read_file(file)) : "";
  return hashes;
}

nlohmann::json settings_of(const Lab& lab) {
  const bool events = std::getenv("WARPLAB_NO_CUPTI") != nullptr;
  return {rules_fingerprint(lab),    lab.flags,
          lab.parameters.variants,   lab.host_pointers(),
          lab.sandbox != nullptr,    installation().cpp_flags,
          installation().cuda_flags, installation().link_flags,
          lab.cuda() && events};
}

nlohmann::json hardware_for(const Lab& lab, const Machine& machine) {
  nlohmann::json hardware{machine.cpu, machine.cpu_features, std::min(machine.cores, lab.threads), machine.compiler};
  if (!lab.cuda()) return hardware;
  const Gpu gpu = machine.gpu.value_or(Gpu{});
  return {hardware,       machine.toolkit, machine.gpu_obstacle, gpu.name, gpu.multiprocessors,
          gpu.memory_mib, gpu.driver_cuda};
}

}  // namespace

std::string rules_fingerprint(const Lab& lab) {
  const Limits& limits = lab.limits;
  return sha256(text_of({lab.rules, lab.threads, lab.calls, lab.parameters.size, lab.reference.filename().string(),
                         limits.source_kib, limits.compile_seconds, limits.compile_memory_mib,
                         limits.small_call_seconds, limits.call_seconds, limits.memory_mib, limits.threads,
                         limits.printed_kib, limits.file_mib, limits.host_ms}));
}

Ledger::Ledger(const fs::path& folder, const Lab& lab, const Machine& machine, const Seed& seed)
    : folder_(folder / lab.name),
      conditions_(
          sha256(text_of({kit_fingerprint(lab), settings_of(lab), hardware_for(lab, machine), seed.key("ledger")}))) {
  prepare_folder(folder_);
}

std::optional<LedgerEntry> Ledger::read(const std::string& attempt, const Source& source) const {
  if (!exists(file_for(attempt, source))) return std::nullopt;
  try {
    const nlohmann::json stored = nlohmann::json::parse(read_file(file_for(attempt, source)));
    if (stored.at("key") != key_for(source)) return std::nullopt;
    return LedgerEntry{result_from(JsonValue::parse(stored.at("result").get<std::string>())), stored.at("series")};
  } catch (const nlohmann::json::exception&) {
    return std::nullopt;
  }
}

void Ledger::write(const std::string& attempt, const Source& source, const LedgerEntry& entry) const {
  write_file(
      file_for(attempt, source),
      text_of(
          {{"key", key_for(source)}, {"result", compact_text(stored_json_of(entry.result))}, {"series", entry.series}}),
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

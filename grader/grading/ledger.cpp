#include "grader/grading/ledger.h"

#include <nlohmann/json.hpp>
#include <set>

#include "common/input_error.h"
#include "grader/build/steps.h"
#include "grader/intake/read_source.h"
#include "grader/kit/kit.h"
#include "grader/system/sha256.h"

namespace warplab {

// Only the build of the grader that wrote a sheet reads it, so these can follow the types as they change.
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Place, file, line, text, remark, column)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Finding, kind, message, hint, places, severity, case_name, output_offset)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Check, name, status, reason)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Result, lab, file, sha256, verdict, reason, device, device_name, fallback, compiler,
                                   flags, driver, sandbox, ranked, tensor_cores, findings, checks, printed)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Round, calls, us, mean_us, wall_us, trip_us, reference_us, ratio, clock, disturbance)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Sheet, result, series)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Limits, source_kib, compile_seconds, compile_memory_mib, small_call_seconds,
                                   call_seconds, memory_mib, threads, printed_kib, file_mib)

namespace fs = std::filesystem;
namespace {

using Json = nlohmann::json;

std::string text_of(const Json& json) { return json.dump(-1, ' ', false, Json::error_handler_t::replace); }

std::string kit_fingerprint(const Lab& lab) {
  static const std::string grader = sha256(read_file(kit().programs / "warplab"));
  std::set<fs::path> files{caller_of(lab), kit().libraries / ("libjudge_" + lab.folder.filename().string() + ".so")};
  for (const char* const runner : {"host", "cuda", "emulated"}) files.insert(runner_library(runner));
  for (const fs::path& folder : {lab.folder, kit().root / "common", kit().root / "grader/emulator/include"}) {
    for (const fs::directory_entry& entry : fs::recursive_directory_iterator(folder)) {
      if (entry.path().extension() == ".h") files.insert(entry.path());
    }
  }
  std::string hashes = grader + (exists(lab.reference) ? sha256_of(read_kit_source(lab, lab.reference)) : "");
  for (const fs::path& file : files) hashes += exists(file) ? sha256(read_file(file)) : "";
  return hashes;
}

Json settings_of(const Lab& lab) {
  const bool events = std::getenv("WARPLAB_NO_CUPTI") != nullptr;
  return {lab.flags,         lab.rules,           lab.threads,
          lab.calls,         lab.parameters.size, lab.parameters.variants,
          lab.host_pointers, lab.limits,          lab.sandbox != nullptr,
          kit().cpp_flags,   kit().cuda_flags,    kit().link_flags,
          lab.cuda && events};
}

Json hardware_for(const Lab& lab, const Machine& machine) {
  Json hardware{machine.cpu, machine.cpu_features, std::min(machine.cores, lab.threads), machine.compiler};
  if (!lab.cuda) return hardware;
  const Gpu gpu = machine.gpu.value_or(Gpu{});
  return {hardware,       machine.toolkit, machine.gpu_obstacle, gpu.name, gpu.multiprocessors,
          gpu.memory_mib, gpu.driver_cuda};
}

}  // namespace

Ledger::Ledger(const fs::path& folder, const Lab& lab, const Machine& machine, const Seed& seed)
    : folder_(folder / lab.name),
      conditions_(
          sha256(text_of({kit_fingerprint(lab), settings_of(lab), hardware_for(lab, machine), seed.key("ledger")}))) {
  std::error_code error;
  create_directories(folder_, error);
  if (error) throw InputError("cannot write to " + folder_.string() + ": " + error.message());
}

std::optional<Sheet> Ledger::read(const std::string& student, const Source& source) const {
  if (folder_.empty() || !exists(file_for(student, source))) return std::nullopt;
  try {
    const Json stored = Json::parse(read_file(file_for(student, source)));
    if (stored.at("key") != key_for(source)) return std::nullopt;
    return stored.at("sheet").get<Sheet>();
  } catch (const Json::exception&) {
    return std::nullopt;
  }
}

void Ledger::write(const std::string& student, const Source& source, const Sheet& sheet) const {
  if (folder_.empty()) return;
  write_file(file_for(student, source), text_of({{"key", key_for(source)}, {"sheet", sheet}}), 0600);
}

fs::path Ledger::file_for(const std::string& student, const Source& source) const {
  return folder_ / (sha256(student + "/" + source.name).substr(0, 32) + ".json");
}

std::string Ledger::key_for(const Source& source) const { return sha256(conditions_ + sha256_of(source)); }

}  // namespace warplab

#include "grader/author/saved_records.h"

#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "common/input_error.h"
#include "common/text.h"

namespace warplab {
namespace {

using Json = nlohmann::json;

Timing read_timing(const Json& row) {
  Timing timing;
  timing.us.median = row.at("median_us");
  timing.ratio.median = row.at("ratio");
  timing.rate = row.at("rate");
  timing.unit = row.at("unit");
  if (!row.at("percent_of_ceiling").is_null()) timing.percent_of_ceiling = row["percent_of_ceiling"];
  if (timing.ratio.median <= 0) throw std::invalid_argument("a ratio is not positive");
  return timing;
}

Record read_record(const Json& row) {
  const auto* const role = std::find(role_names.begin(), role_names.end(), row.at("role").get<std::string>());
  if (role == role_names.end()) throw std::invalid_argument("a role is unknown");
  return {row.at("lab"),
          row.at("name"),
          static_cast<Role>(role - role_names.begin()),
          row.value("tensor_cores", false),
          row.contains("reason") ? std::optional<Timing>() : read_timing(row),
          row.value("reason", "")};
}

RecordRun read_run(const Json& document) {
  RecordRun run;
  const Json& machine = document.at("machine");
  run.machine.cpu = machine.at("cpu");
  if (!machine.at("toolkit").is_null()) run.machine.toolkit = machine["toolkit"];
  if (!machine.at("gpu").is_null()) run.machine.gpu.emplace().name = machine["gpu"].at("name");
  for (const char* const list : {"rows", "absent"}) {
    for (const Json& row : document.at(list)) {
      const Record record = read_record(row);
      const auto last = std::find_if(run.records.rbegin(), run.records.rend(),
                                     [&](const Record& other) { return other.lab == record.lab; });
      run.records.insert(last == run.records.rend() ? run.records.end() : last.base(), record);
    }
  }
  return run;
}

}  // namespace

RecordRun read_saved_records(const std::filesystem::path& path) {
  const std::string text = read_text(path);
  try {
    return read_run(Json::parse(text));
  } catch (const std::exception& error) {
    throw InputError(fmt::format("{} is not the output of warplab records --json: {}", path.string(), error.what()));
  }
}

}  // namespace warplab

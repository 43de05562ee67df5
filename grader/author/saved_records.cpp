#include "grader/author/saved_records.h"

#include <fmt/format.h>

#include "common/input_error.h"
#include "common/text.h"
#include "grader/report/json_values.h"

namespace warplab {
namespace {

using Json = JsonValue;

Timing read_timing(const Json& row) {
  Timing timing = timing_from(row).value();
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
          optional_text_at(row, "reason")};
}

RecordRun read_run(const Json& document) {
  RecordRun run{machine_from(document.at("machine"))};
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

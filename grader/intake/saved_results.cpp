#include "grader/intake/saved_results.h"

#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "common/input_error.h"
#include "common/text.h"
#include "grader/intake/stored_source.h"
#include "grader/model/results_layout.h"

namespace warplab {
namespace fs = std::filesystem;
namespace {

using Json = nlohmann::json;

template <class Reader>
auto read_json(const fs::path& path, Reader reader) {
  try {
    return reader(Json::parse(read_text(path, 256 * mebibyte)));
  } catch (const Json::exception& error) {
    throw InputError(fmt::format("{} is not as warplab grade writes it: {}", path.string(), error.what()));
  }
}

SavedEntry entry_from(const std::string& lab, const Json& entry) {
  const Json sender = entry.value("sender", Json());
  return {lab,
          entry.at("student"),
          entry.at("name"),
          sender.is_null() ? Identity{}
                           : Identity{sender.at("system"), sender.at("id"), sender.at("name"), sender.at("email")},
          entry.at("verdict"),
          entry.at("score").is_null() ? std::optional<double>() : entry["score"].get<double>(),
          entry.value("bonus_pending", false)};
}

}  // namespace

std::vector<SavedEntry> read_saved_entries(const fs::path& folder, const std::string& lab) {
  std::vector<SavedEntry> entries;
  read_json(folder / "leaderboard.json", [&](const Json& leaderboard) {
    for (const Json& standings : leaderboard.at("labs")) {
      if (!lab.empty() && standings.at("lab") != lower_case(lab)) continue;
      for (const Json& entry : standings.at("entries")) entries.push_back(entry_from(standings.at("lab"), entry));
    }
  });
  if (entries.empty() && !lab.empty()) {
    std::error_code absent;
    for (const fs::directory_entry& file : fs::directory_iterator(folder / "results" / lower_case(lab), absent)) {
      if (file.path().extension() != ".json") continue;
      entries.push_back(read_json(file, [](const Json& result) { return entry_from(result.at("lab"), result); }));
    }
  }
  if (entries.empty())
    throw InputError(fmt::format("{} holds no results{}", folder.string(), lab.empty() ? "" : " for " + lab));
  return entries;
}

SavedFile read_saved_file(const fs::path& folder, const SavedEntry& entry) {
  const fs::path kept = stored_source(folder, entry.lab, entry.student);
  return read_json(folder / "results" / entry.lab / (file_stem_for(entry.student) + ".json"), [&](const Json& result) {
    if (result.at("sha256").is_null()) {
      throw InputError(
          fmt::format("no file of {} was run for {}; the verdict was {}", entry.name, entry.lab, entry.verdict));
    }
    if (!is_directory(kept))
      throw InputError(fmt::format("{} is absent; grade into this folder again to have it kept", kept.string()));
    const std::optional<Source> source = read_stored_source(kept, result.at("file"), result["sha256"]);
    if (!source) throw InputError(kept.string() + " has changed since it was graded");
    const Json& device = result.at("device");
    SavedFile saved{*source, device.at("kind"), device.at("name").is_null() ? "" : device["name"], {}};
    if (!result.at("timing").is_null()) saved.ratio = result["timing"].at("ratio").get<double>();
    return saved;
  });
}

}  // namespace warplab

#include "grader/grading/journal.h"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "common/files.h"
#include "grader/intake/read_source.h"
#include "grader/intake/stored_source.h"

namespace warplab {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Version, sha256, date, us, ratio)

Journal::Journal(const std::filesystem::path& file, const std::string& lab)
    : folder_(file.parent_path() / ".warplab" / lab / file.filename()) {
  try {
    const nlohmann::json stored = nlohmann::json::parse(read_file(folder_ / "journal.json"));
    versions = stored.at("versions");
    best_sha256 = stored.at("best_sha256");
    checked_sha256 = stored.at("checked_sha256");
    verdict = stored.at("verdict");
    hint_topic = stored.at("hint_topic");
    hints_shown = stored.at("hints_shown");
  } catch (const std::exception&) {
    return;
  }
}

bool Journal::save() const try {
  const nlohmann::json stored{{"format", 1},
                              {"versions", versions},
                              {"best_sha256", best_sha256},
                              {"checked_sha256", checked_sha256},
                              {"verdict", verdict},
                              {"hint_topic", hint_topic},
                              {"hints_shown", hints_shown}};
  create_directories(folder_);
  write_file(folder_ / "journal.json", stored.dump(2) + "\n");
  return true;
} catch (const std::runtime_error&) {
  return false;
}

bool Journal::keep(const Source& source) const try {
  store_source(folder_of(sha256_of(source)), source);
  return true;
} catch (const std::runtime_error&) {
  return false;
}

const Version* Journal::version(const std::string& sha256) const {
  const auto found =
      std::find_if(versions.rbegin(), versions.rend(), [&](const Version& each) { return each.sha256 == sha256; });
  return found == versions.rend() ? nullptr : &*found;
}

std::optional<Source> Journal::source_of(const std::string& sha256) const {
  return sha256.empty() ? std::nullopt : read_stored_source(folder_of(sha256), folder_.filename(), sha256);
}

}  // namespace warplab

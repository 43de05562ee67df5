#include "grader/student/history.h"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "common/files.h"
#include "grader/compile/read_source.h"
#include "grader/student/stored_source.h"

namespace warplab {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Version, sha256, date, us, ratio)

History::History(const std::filesystem::path& file, const std::string& lab)
    : folder_(file.parent_path() / ".warplab" / lab / file.filename()) {
  try {
    const nlohmann::json stored = nlohmann::json::parse(read_file(folder_ / "journal.json"));
    stored.at("versions").get_to(versions);
    stored.at("best_sha256").get_to(best_sha256);
    stored.at("checked_sha256").get_to(checked_sha256);
    stored.at("verdict").get_to(verdict);
    stored.at("hint_topic").get_to(hint_topic);
    stored.at("hints_shown").get_to(hints_shown);
  } catch (const std::exception&) {
    return;
  }
}

bool History::save() const try {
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

bool History::keep(const Source& source) const try {
  store_source(folder_of(sha256_of(source)), source);
  return true;
} catch (const std::runtime_error&) {
  return false;
}

const Version* History::version(const std::string& sha256) const {
  const auto found =
      std::find_if(versions.rbegin(), versions.rend(), [&](const Version& each) { return each.sha256 == sha256; });
  return found == versions.rend() ? nullptr : &*found;
}

std::optional<Source> History::source_of(const std::string& sha256) const {
  return sha256.empty() ? std::nullopt : read_stored_source(folder_of(sha256), folder_.filename(), sha256);
}

}  // namespace warplab

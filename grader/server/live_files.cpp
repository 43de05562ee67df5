#include "grader/server/live_files.h"

#include "common/files.h"
#include "grader/course/store.h"
#include "grader/report/json_values.h"

namespace warplab::server {

std::int64_t store_time_of(const std::filesystem::path& folder) {
  std::error_code absent;
  return last_write_time(folder / store_name, absent).time_since_epoch().count();
}

void write_notice(const std::filesystem::path& folder, const Notice& notice) {
  write_file(
      live_folder(folder) / notice_name,
      compact_text(JsonValue::array({notice.revision, notice.store_time, notice.rules, notice.stale_at, notice.due})));
}

Notice read_notice(const std::filesystem::path& folder) {
  const JsonValue json = JsonValue::parse(read_file(live_folder(folder) / notice_name));
  return {json.at(0), json.at(1), json.at(2), json.at(3), json.at(4).get<std::map<std::string, std::string>>()};
}

}  // namespace warplab::server

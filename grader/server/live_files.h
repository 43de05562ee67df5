// What the server shows of the marks. `publish` writes it into the folder, and the server only sends it.
#pragma once
#include <cstdint>
#include <filesystem>
#include <map>
#include <string>

namespace warplab::server {

inline std::filesystem::path live_folder(const std::filesystem::path& folder) { return folder / "live"; }

inline constexpr const char* public_name = "leaderboard.json";
inline constexpr const char* class_name = "class.json";
inline constexpr const char* own_parts_name = "students.txt";  // lines of a key's hash, a space, and its labs as JSON
inline constexpr const char* notice_name = "notice.json";

inline std::string board_name(const std::string& lab) { return "board-" + lab + ".json"; }

// What `publish` tells the server.
struct Notice {
  std::int64_t revision = 0;    // of the queue, up to which the store has all
  std::int64_t store_time = 0;  // of its last change
  std::string rules{};          // a hash of what a Classroom is made from
  std::int64_t stale_at = 0;    // when a freeze or a deadline changes the files, in seconds since 1970
  // The labs whose best files are to be timed now, each with a hash of which those are.
  std::map<std::string, std::string> due{};
};

std::int64_t store_time_of(const std::filesystem::path& folder);

// Both throw InputError.
void write_notice(const std::filesystem::path& folder, const Notice& notice);
Notice read_notice(const std::filesystem::path& folder);

}  // namespace warplab::server

// A results folder's server.sqlite: the queue, with every attempt that it has had, and the tokens' hashes.
#pragma once
#include <cstdint>
#include <filesystem>
#include <mutex>

#include "grader/course/database.h"

namespace warplab::server {

// What is committed is on the disk. Hold the mutex to use the database.
struct ServerFile {
  // Makes the file if it is not there. Throws InputError.
  explicit ServerFile(const std::filesystem::path& folder);

  std::recursive_mutex mutex;
  Database database;
};

// Since 1970.
std::int64_t seconds_now();

}  // namespace warplab::server

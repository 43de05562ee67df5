// Tells from the names in a download who sent each file, and when.
#pragma once
#include <cstdint>
#include <vector>

#include "grader/intake/download.h"
#include "grader/model/identity.h"
#include "grader/model/lab.h"
#include "grader/model/moment.h"

namespace warplab {

struct Upload {
  const Item* item;
  Identity sender{};             // blank if the name gives nobody
  std::filesystem::path name{};  // among the sender's own files
  Stamp stamp{};
  std::int64_t attempt = 0;  // a later one is larger
  std::int64_t version = 0;  // Canvas has only this, to order files of one name
  bool loose = false;        // it lies beside other students' files
};

// A group's file gives an upload for each member. They point into the download. Throws InputError.
std::vector<Upload> uploads_in(const Download& download, const std::vector<Lab>& labs);

// Canvas turns a second helper.h into helper-1.h. This undoes that.
std::filesystem::path without_version(const std::filesystem::path& name);

}  // namespace warplab

// Tells from the names in a download who sent each file, and when.
#pragma once
#include <functional>
#include <string>
#include <vector>

#include "grader/course/download.h"
#include "grader/course/stamp.h"
#include "grader/model/identity.h"
#include "grader/model/lab.h"

namespace warplab {

struct Upload {
  const Item* item;
  std::vector<Identity> senders{};  // several for a group of Gradescope's, and none if the name gives nobody
  std::filesystem::path name{};     // among the sender's own files
  Stamp stamp{};
  bool loose = false;  // it lies beside other students' files
};

// Whether the results know a student of that name.
using IsStudent = std::function<bool(const std::string&)>;

// They point into the download. Throws InputError.
std::vector<Upload> uploads_in(const Download& download, const std::vector<Lab>& labs, const IsStudent& is_student);

}  // namespace warplab

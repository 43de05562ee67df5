// From a download to submissions. Who the senders are is left open: that depends on the roster.
#pragma once
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "grader/base/stop_token.h"
#include "grader/config/installation.h"
#include "grader/course/encoding.h"
#include "grader/course/layouts.h"
#include "grader/course/submission.h"
#include "grader/model/lab.h"

namespace warplab {

struct ReadingOptions {
  std::optional<std::string> lab{};  // files of other labs are passed over
  Encoding encoding{};
  std::filesystem::path results{};  // nothing under it is looked at
  IsStudent is_student = [](const std::string& /*name*/) { return false; };
  StopToken stop{};
};

// Both throw InputError.
std::vector<Submission> read_submissions(const Installation& installation, const std::filesystem::path& download,
                                         const std::vector<Lab>& labs, const ReadingOptions& options = {});

// For a folder that holds one student's files.
std::vector<Submission> read_own_submissions(const Installation& installation, const std::filesystem::path& folder,
                                             const std::vector<Lab>& labs);

}  // namespace warplab

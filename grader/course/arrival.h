// Adds what one run of grade was given to what is stored.
#pragma once
#include <filesystem>
#include <optional>
#include <set>
#include <string>

#include "grader/base/stop_token.h"
#include "grader/course/stored.h"

namespace warplab {

// A download that holds no lab's file.
class NothingToGrade : public InputError {
 public:
  using InputError::InputError;
};

// Whatever is absent stays as it is stored.
struct Arrival {
  std::optional<std::filesystem::path> download{};
  std::optional<std::filesystem::path> course{};
  std::optional<std::filesystem::path> roster{};
  std::optional<std::string> lab{};
  std::optional<Moment> received{};  // for the files that come without a time
  Encoding encoding{};
  std::filesystem::path results{};
  StopToken stop{};
};

// Returns the labs that the download or `lab` asks to be graded. Throws InputError, and `stored` is then of no use.
std::set<std::string> add_arrival(const Installation& installation, Stored& stored, const Arrival& arrival);

}  // namespace warplab

// What is remembered of one of a student's files, in the folder .warplab beside it.
#pragma once
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "grader/model/source.h"

namespace warplab {

struct Version {
  std::string sha256;
  std::string date;
  double us = 0;
  double ratio = 0;  // to the reference; 0 if there was none
};

class History {
 public:
  // A damaged history reads as an empty one.
  History(const std::filesystem::path& file, const std::string& lab);

  std::string checked_sha256;
  std::string verdict;
  std::vector<Version> versions;
  std::string best_sha256;
  std::string hint_topic;
  int hints_shown = 0;

  // A check must work where nothing can be written, so these only tell whether they could.
  bool save() const;
  bool keep(const Source& source) const;

  const std::filesystem::path& folder() const { return folder_; }
  const Version* version(const std::string& sha256) const;
  std::filesystem::path folder_of(const std::string& sha256) const { return folder_ / sha256.substr(0, 12); }
  // Nothing if it is gone or has been changed.
  std::optional<Source> source_of(const std::string& sha256) const;

 private:
  std::filesystem::path folder_;
};

}  // namespace warplab

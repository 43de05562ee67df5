#pragma once
#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "grader/model/finding.h"

namespace warplab {

// A student's file and the headers of their own that it includes, with their bytes as they were saved.
struct Source {
  std::string name;                          // as the user knows it
  std::string main;                          // the plain name that it is compiled under
  std::map<std::string, std::string> files;  // bytes by relative path, `main` among them
  // Only for a whole program, whose files are compiled where they lie. Their paths start from here.
  std::optional<std::filesystem::path> folder{};

  // The path of such a file: relative if it lies in or near the folder.
  static std::string name_from(const std::filesystem::path& folder, const std::filesystem::path& file);

  std::string shown_name(const std::string& file) const;
  // One of the files as it is shown and searched: UTF-8 with plain line ends.
  std::string text(const std::string& file) const;

  // The line that a compiler or a debugging tool means, if it is the student's. Their files are compiled in a folder
  // named `source`.
  std::optional<Place> place(std::string_view path, int line) const;
  // The same for text of the form path:line or path:line:column.
  std::optional<Place> place(std::string_view location) const;
};

}  // namespace warplab

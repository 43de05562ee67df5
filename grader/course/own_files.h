// One student's files in a download, in the order in which they were handed in.
#pragma once
#include <filesystem>
#include <set>
#include <vector>

#include "grader/course/layouts.h"

namespace warplab {

struct OwnFile {
  const Upload* upload;
  std::filesystem::path name;               // without a .txt that was added to it
  std::set<std::filesystem::path> names{};  // that, and those that it may have had before Canvas renamed it
  int batch = 0;                            // files that were handed in together share one; a later one is larger
  bool of_the_kit = false;                  // it is part of a copy of the kit, and not the student's work
  bool in_kit = false;                      // it lies in such a copy
};

// Empty if it cannot be read.
std::string text_of(const OwnFile& file);

// Leaves out folders.
std::vector<OwnFile> own_files(const std::vector<Upload>& uploads, const std::vector<Lab>& labs);

// The newest files up to the batch that an #include may mean. Several are returned only if they differ.
// With `anywhere`, a file of that name in another folder will do, since a project may name folders to search.
std::vector<const OwnFile*> files_included_as(const std::filesystem::path& kit_root, const std::filesystem::path& name,
                                              const std::vector<OwnFile>& files, int batch, bool anywhere);

// True if all have the same text, apart from blank space at the ends.
bool are_alike(const std::vector<const OwnFile*>& files);

}  // namespace warplab

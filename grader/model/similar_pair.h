#pragma once
#include <string>
#include <string_view>

namespace warplab {

// Where a compared file comes from: this class, an earlier one, or the kit.
enum class FileOrigin { student, previous, solution };

inline std::string_view name_of(FileOrigin origin) {
  return origin == FileOrigin::student ? "student" : origin == FileOrigin::previous ? "previous" : "solution";
}

struct SimilarPair {
  std::string lab;
  std::string student;
  std::string file;
  std::string other;  // a student's key, or a solution's name
  std::string other_file;
  FileOrigin other_kind;
  int percent;  // of either file that the other also holds, whichever is more
};

}  // namespace warplab

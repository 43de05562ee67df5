#include "grader/system/scratch.h"

#include <cstdlib>
#include <string>

#include "grader/system/descriptor.h"

namespace warplab {

Scratch::Scratch() {
  const char* const chosen = std::getenv("TMPDIR");
  const std::filesystem::path parent = std::filesystem::absolute(chosen != nullptr && *chosen != 0 ? chosen : "/tmp");
  std::string name = parent / "warplab-XXXXXX";
  const std::string action = "make a scratch folder in " + parent.string();
  checked(mkdtemp(name.data()) == nullptr ? -1 : 0, action.c_str());
  path_ = name;
}

Scratch::~Scratch() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

}  // namespace warplab

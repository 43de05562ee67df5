// A copy of the kit in the user's folder, whose starters a test may change.
#pragma once
#include "common/text.h"
#include "grader/config/installation.h"
#include "tests/support/user.h"

// Afterwards ./warplab is the grader of that copy.
inline void give_own_kit(const User& user) {
  namespace fs = std::filesystem;
  const warplab::Installation& kit = installation();
  for (const char* const shared :
       {"assets", "cmake", "common", "docs", "grader", "solutions", "CMakeLists.txt", "handout.md"})
    create_symlink(kit.root / shared, user.path(shared));
  for (const fs::directory_entry& file : fs::recursive_directory_iterator(kit.root / "labs")) {
    const std::string name = file.path().lexically_relative(kit.root);
    if ((name == "labs/.clangd" || !warplab::contains(name, "/.")) && file.is_regular_file())
      user.write(name, warplab::read_file(file));
  }
  for (const fs::path& built : {kit.programs, kit.libraries}) {
    const fs::path folder = user.path("build") / built.filename();
    create_directories(folder);
    for (const fs::directory_entry& file : fs::directory_iterator(built)) {
      if (file.path().filename() != "warplab") create_symlink(file, folder / file.path().filename());
    }
  }
  copy_file(kit.programs / "warplab", user.path("build/bin/warplab"));
  create_symlink("build/bin/warplab", user.path("warplab"));
  user.write("build/lib/kit.txt",
             warplab::replace_all(warplab::read_file(kit.libraries / "kit.txt"), "root=" + kit.root.string(),
                                  "root=" + user.path("labs").parent_path().string()));
}

#include <fmt/format.h>

#include "common/input_error.h"
#include "common/text.h"
#include "grader/author/commands.h"
#include "grader/base/outputs.h"
#include "grader/config/installation.h"
#include "grader/config/labs.h"
#include "grader/report/terminal.h"

namespace warplab {
namespace fs = std::filesystem;
namespace {

void require_free_name(const Installation& installation, const std::string& name) {
  const bool well_formed = !name.empty() && std::islower(static_cast<unsigned char>(name[0])) != 0 &&
                           name.size() <= 40 &&
                           name.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789_") == std::string::npos;
  if (!well_formed) throw InputError("a lab's name is a small letter, then small letters, digits and underscores");
  // It also names a header, and a target of the build.
  std::vector<std::string> taken = words(
      "all clean test help install package solutions experiments fairness warplab warplab_server checker inspect "
      "describe_labs problems judge call cuda");
  for (const Lab& lab : load_labs(installation)) taken.push_back(lab.name);
  if (std::count(taken.begin(), taken.end(), name) > 0 || exists(installation.root / "labs" / name) ||
      exists(installation.root / "common" / (name + ".h")) || fs::exists("/usr/include/" + name + ".h")) {
    throw InputError(fmt::format("the name '{}' is taken", name));
  }
}

}  // namespace

ExitCode new_lab_command(const NewLabOptions& options, const Invocation& invocation) {
  if (invocation.installation.handed_out ||
      lies_in(invocation.installation.root, invocation.installation.programs.parent_path())) {
    throw InputError("a lab is built with the kit, so run new-lab in a checkout of it");
  }
  require_free_name(invocation.installation, options.lab);
  const fs::path pattern = invocation.installation.root / "assets/new_lab";
  const fs::path folder = invocation.installation.root / "labs" / options.lab;
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(pattern)) {
    if (!entry.is_regular_file()) continue;
    const fs::path file =
        folder / replace_all(entry.path().lexically_relative(pattern).string(), "new_lab", options.lab);
    prepare_folder(file.parent_path());
    write_file(file, replace_all(read_file(entry), "new_lab", options.lab));
  }
  invocation.console.print(
      printable(fmt::format("Wrote {}, a working lab to change into yours.\nTry ./warplab check {}; "
                            "docs/new-lab.md says what each file does.\n",
                            fs::proximate(folder).string(), options.lab)));
  return exit_accepted;
}

}  // namespace warplab

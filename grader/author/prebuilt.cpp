#include "grader/author/prebuilt.h"

#include <fmt/format.h>

#include <set>

#include "common/text.h"
#include "grader/base/scratch.h"
#include "grader/compile/steps.h"
#include "grader/config/labs.h"

namespace warplab {
namespace fs = std::filesystem;
namespace {

class Packer {
 public:
  explicit Packer(const Testbed& testbed) : testbed_(testbed) {}

  void add(const std::string& name, const FileContent& content) { files_["prebuilt/" + name] = content; }
  void add_to(const std::string& folder, const fs::path& file) { add(folder / file.filename(), {read_file(file)}); }

  void add_stripped(const std::string& name, const fs::path& file) {
    const Scratch folder;
    output_of({{"strip", "--strip-unneeded", "-o", folder.path() / "stripped", file}}, testbed_.stop);
    add(name, {read_file(folder.path() / "stripped"), true});
  }

  // A script in bin/ starts the program with the bundled loader.
  void add_bundled_program(const std::string& name, const fs::path& file) {
    add_stripped("bundle/" + name, file);
    add("bin/" + name, {read_file(testbed_.installation.root / "assets/student_copy/start.sh"), true});
    add_libraries_of(file);
  }

  // ldd prints "name => path (address)" for a library, and "path (address)" for the loader.
  void add_libraries_of(const fs::path& file) {
    const std::string listing = output_of({{"ldd", file}}, testbed_.stop);
    for (const std::string_view line : split(listing, '\n')) {
      const std::string_view entry = trim(line.substr(0, line.rfind(" (0x")));
      const std::size_t arrow = entry.find(" => ");
      const fs::path name = entry.substr(0, arrow);
      const fs::path library = arrow == std::string_view::npos ? name : fs::path(entry.substr(arrow + 4));
      if (name.is_absolute()) add_borrowed("bin/ld.so", library);
      if (name.is_relative() && arrow != std::string_view::npos) add_borrowed("bundle" / name, library);
    }
  }

  void add_borrowed(const std::string& name, const fs::path& file) {
    if (!borrowed_.insert(canonical(file).filename()).second) return;
    add(name, {read_file(file), true});
  }

  FileSet finish() {
    std::string credits = read_file(testbed_.installation.root / "assets/student_copy/prebuilt.md");
    for (const std::string& package : packages()) {
      const std::string name = package.substr(0, package.find(':'));
      const fs::path copyright = fs::path("/usr/share/doc") / name / "copyright";
      if (exists(copyright)) add("licences/" + name, {read_file(copyright)});
      credits += fmt::format(
          "- {}\n",
          run_to_end({{"dpkg-query", "--show", "--showformat=${Package} ${Version}", package}}, testbed_.stop).output);
    }
    add("README.md", {credits});
    return files_;
  }

 private:
  // Those that hold the borrowed libraries, and those whose headers are compiled in. None on a system without dpkg.
  std::set<std::string> packages() const {
    Words line{"dpkg-query",      "--search", "*/CLI/CLI.hpp", "*/nlohmann/json.hpp", "*/kainjow/mustache.hpp",
               "*/utf8cpp/utf8.h"};
    for (const std::string& name : borrowed_)
      line.push_back(fmt::format("*/{}/{}", testbed_.installation.triplet, name));
    const std::string owners = run_to_end({line}, testbed_.stop).output;
    std::set<std::string> found;
    for (const std::string_view owner : split(owners, '\n')) {
      const std::size_t end = owner.find(": /");
      if (end != std::string_view::npos && !contains(owner.substr(0, end), " ")) found.emplace(owner.substr(0, end));
    }
    return found;
  }

  const Testbed& testbed_;
  FileSet files_;
  std::set<std::string> borrowed_;
};

// The lines of kit.txt that hold on any machine. The launcher adds the others.
std::string portable_settings(const Installation& installation) {
  return fmt::format(
      "# Written by warplab kit for the "
      "launcher.\ncpp_flags={}\ncuda_flags={}\nlink_flags={}\nrunner_release={}\n",
      join(installation.cpp_flags, ";"), join(installation.cuda_flags, ";"), join(installation.link_flags, ";"),
      installation.cupti ? installation.toolkit_release : "");
}

}  // namespace

FileSet prebuilt_checker(const Testbed& testbed, const std::vector<Lab>& labs, Audience audience) {
  const Installation& installation = testbed.installation;
  const fs::path& programs = installation.programs;
  Packer packer(testbed);
  packer.add_bundled_program("warplab", programs / (audience == Audience::students ? "checker" : "warplab"));
  packer.add_bundled_program("inspect", programs / "inspect");
  // These load the NVIDIA driver, and so must use the system's own C library.
  packer.add_stripped("bin/gpu_probe", programs / "gpu_probe");
  if (installation.has_toolkit()) packer.add_stripped("bin/known_good", programs / "known_good");

  std::map<fs::path, const Lab*> problems;
  for (const Lab& lab : labs) problems[lab.folder] = &lab;
  for (const auto& [folder, lab] : problems) {
    const fs::path judge = judge_module(installation, folder);
    packer.add_stripped("lib" / judge.filename(), judge);
    packer.add_libraries_of(judge);
    packer.add_to("lib", caller_of(installation, *lab));
  }
  for (const RunnerKind runner : runner_kinds) {
    if (runner == RunnerKind::host || runner == RunnerKind::emulated || installation.has_toolkit())
      packer.add_to("lib", runner_library(installation, runner));
  }
  packer.add_to("lib", engine_library(installation));
  packer.add_to("lib", installation.libraries / "librunner_loop.a");
  if (installation.has_toolkit()) packer.add_to("lib", installation.libraries / "libgpu_process.a");
  packer.add("lib/kit.txt", {portable_settings(installation)});
  return packer.finish();
}

}  // namespace warplab

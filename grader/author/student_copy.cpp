#include "grader/author/student_copy.h"

#include <fmt/format.h>

#include <set>

#include "common/text.h"
#include "grader/author/handout.h"
#include "grader/base/sha256.h"
#include "grader/config/installation.h"
#include "grader/config/labs.h"
#include "grader/config/toml_table.h"
#include "grader/course/file_kinds.h"

namespace warplab {
namespace fs = std::filesystem;
namespace {

void add(FileSet& files, const fs::path& file, const std::string& name) {
  const std::string bytes = read_file(file);
  files[name] = {bytes, bytes.starts_with("#!")};
}

void add_folder(FileSet& files, const fs::path& folder, std::string_view extensions, const fs::path& name) {
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(folder)) {
    const fs::path& file = entry.path();
    if (!entry.is_regular_file() || !file.has_extension() || !contains(extensions, file.extension().string() + " "))
      continue;
    add(files, file, name / file.lexically_relative(folder));
  }
}

void add_problem(FileSet& files, const fs::path& folder, const Installation& installation) {
  const auto add_as_it_lies = [&](const fs::path& file) {
    add(files, file, file.lexically_relative(installation.root));
  };
  for (const fs::directory_entry& entry : fs::directory_iterator(folder)) {
    const fs::path& file = entry.path();
    const std::string name = file.filename();
    const bool of_the_judge = name.starts_with("judge") && name.ends_with(".cpp");
    const bool of_the_task = name == "lab.toml" || name == "hints.toml" || name == "README.md" || name == "call.cpp" ||
                             is_header(file) || name.ends_with(".svg");
    if (of_the_judge || of_the_task) add_as_it_lies(file);
  }
  // A problem may borrow another's judge.
  const std::string borrowed(between(read_file(folder / "judge.cpp"), "#include \"labs/", "\""));
  if (!borrowed.empty()) add_as_it_lies(installation.root / "labs" / borrowed);
  for (const Lab& lab : load_labs(installation)) {
    if (lab.folder != folder) continue;
    add_as_it_lies(lab.starter);
    if (lab.ranked) add_as_it_lies(lab.ceiling);
  }
}

// Of a link to a file that is left out, only the words stay.
void drop_dead_links(FileSet& files, const fs::path& page, const Installation& installation) {
  std::string& text = files.at(page).bytes;
  for (std::size_t at = text.find("]("); at != std::string::npos; at = text.find("](", at + 1)) {
    const std::string link(between(std::string_view(text).substr(at), "](", ")"));
    const std::string target = link.substr(0, link.find('#'));
    const fs::path path = (page.parent_path() / target).lexically_normal();
    const std::size_t open = text.rfind('[', at);
    std::error_code no_path;
    if (target.empty() || open == std::string::npos || files.contains(path) ||
        !exists(installation.root / path, no_path))
      continue;
    text.erase(at, link.size() + 3).erase(open, 1);
  }
}

std::string manifest_of(const FileSet& files) {
  std::string text;
  for (const auto& [name, file] : files) text += fmt::format("{}  {}\n", sha256(file.bytes), name);
  return text;
}

std::map<std::string, std::string> read_manifest(const fs::path& folder) {
  std::map<std::string, std::string> hashes;
  const std::string text = exists(folder / manifest_name) ? read_text(folder / manifest_name) : "";
  for (const std::string_view line : split(text, '\n')) {
    const std::string name(between(line, "  ", "\n"));
    if (!name.starts_with('/') && !contains(name, "..")) hashes[name] = line.substr(0, line.find(' '));
  }
  return hashes;
}

std::string hash_of(const fs::path& file) {
  return is_regular_file(symlink_status(file)) ? sha256(read_file(file)) : "";
}

}  // namespace

FileSet student_copy(const Installation& installation, const Course& course, const std::optional<fs::path>& course_file,
                     Audience audience) {
  if (!course.faults.empty()) throw InputError(course.faults.front().cause);
  FileSet files;
  for (const std::string& name : words("warplab CMakeLists.txt handout.md assets/sample.png assets/debug.gdb "
                                       "assets/hints.toml assets/colab.ipynb assets/page/chart.svg labs/.clangd "
                                       "assets/examples/race.cu"))
    add(files, installation.root / name, name);
  for (const std::string& folder : words("cmake common grader"))
    add_folder(files, installation.root / folder, ".h .cpp .cu .inc .txt .cmake .sh ", folder);
  std::erase_if(files, [](const auto& file) { return file.first.starts_with("grader/server/"); });
  if (audience == Audience::students) {
    std::erase_if(files, [](const auto& file) {
      return starts_with_any(file.first, {"grader/course/", "grader/author/", "grader/cli/instructor_main.cpp",
                                          "grader/cli/encoding_option.h", "grader/cli/server_"});
    });
  }
  for (const std::string& page : words("course emulator performance reference timing"))
    add(files, installation.root / "docs" / (page + ".md"), "docs/" + page + ".md");
  add(files, installation.root / "assets/student_copy/README.md", "README.md");
  add(files, installation.root / "assets/student_copy/gitignore", ".gitignore");
  add(files, installation.root / "assets/student_copy/gitattributes", ".gitattributes");
  // Ubuntu 22.04 has no package of it.
  add_folder(files, installation.toml_headers, ".h .hpp .inl ", "third_party/include/toml++");
  const fs::path licence = installation.toml_headers / "../../share/doc/libtomlplusplus-dev/copyright";
  if (exists(licence)) add(files, licence, "third_party/toml++-copyright");
  std::set<fs::path> problems;
  for (const Lab& lab : course.labs) problems.insert(lab.folder);
  for (const fs::path& folder : problems) add_problem(files, folder, installation);
  std::vector<std::string> left_out = words("extensions overrides trusted slurm reference");
  const Catalogue catalogue = read_catalogue(installation);
  for (const Lab& lab : catalogue.labs) {
    if (!problems.contains(lab.folder)) left_out.push_back(lab.name);
  }
  for (const LabFault& fault : catalogue.faults)
    left_out.insert(left_out.end(), fault.names.begin(), fault.names.end());
  files["course.toml"] = {course_file ? Table::read(*course_file).text_without(left_out) : ""};
  files["README.md"].bytes = replace_all(files["README.md"].bytes, "{{server}}\n", server_section(course));
  files["handout.md"].bytes = handout_for(course, files["handout.md"].bytes);
  for (const auto& entry : files) {
    if (entry.first.ends_with(".md")) drop_dead_links(files, entry.first, installation);
  }
  return files;
}

FileSet gradescope_autograder(const Installation& installation, const FileSet& copy) {
  FileSet files;
  for (const auto& [name, file] : copy) files["kit/" + name] = file;
  files[std::string("kit/") + manifest_name] = {manifest_of(copy)};
  for (const std::string& name : words("setup.sh run_autograder fallback.json"))
    add(files, installation.root / "assets/gradescope" / name, name);
  return files;
}

std::vector<std::string> changed_files(const fs::path& folder, const FileSet& files) {
  const std::map<std::string, std::string> given = read_manifest(folder);
  std::vector<std::string> changed;
  for (const auto& [name, file] : files) {
    const std::string hash = hash_of(folder / name);
    const bool as_given = hash == sha256(file.bytes) || (given.contains(name) && given.at(name) == hash);
    if (exists(symlink_status(folder / name)) && !as_given) changed.push_back(name);
  }
  return changed;
}

std::vector<std::string> write_student_copy(const fs::path& folder, const FileSet& files) {
  const std::map<std::string, std::string> given = read_manifest(folder);
  std::vector<std::string> kept = changed_files(folder, files);
  for (const auto& [name, file] : files) {
    if (hash_of(folder / name) == sha256(file.bytes) || std::count(kept.begin(), kept.end(), name) > 0) continue;
    std::error_code reported_next;
    create_directories((folder / name).parent_path(), reported_next);
    write_file(folder / name, file.bytes, file.executable ? 0777 : 0666);
  }
  for (const auto& [name, hash] : given) {
    if (!files.contains(name) && hash_of(folder / name) == hash) remove(folder / name);
  }
  write_file(folder / manifest_name, manifest_of(files));
  return kept;
}

}  // namespace warplab

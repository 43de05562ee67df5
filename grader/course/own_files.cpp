#include "grader/course/own_files.h"

#include <algorithm>

#include "grader/course/file_kinds.h"
#include "grader/course/lms/system.h"
#include "grader/course/names.h"

namespace warplab {
namespace fs = std::filesystem;
namespace {

auto place_in_time(const Stamp& stamp) {
  return std::tuple(stamp.time ? utc_minutes(*stamp.time, "") : 0, stamp.serial, stamp.unread);
}

// Canvas numbers each file, and does not say which came together. A batch ends where a name comes again, and where
// the files begin to be late.
void number_batches(std::vector<OwnFile>& files) {
  std::set<fs::path> seen;
  for (std::size_t index = 0; index < files.size(); ++index) {
    OwnFile& file = files[index];
    const OwnFile& before = files[index == 0 ? 0 : index - 1];
    const Stamp& stamp = file.upload->stamp;
    std::set<fs::path> tops;
    for (const fs::path& name : file.names) tops.insert(name.empty() ? name : *name.begin());
    const bool repeats = std::any_of(tops.begin(), tops.end(), [&](const fs::path& top) { return seen.contains(top); });
    const bool later = place_in_time(stamp) != place_in_time(before.upload->stamp);
    const bool begins = later && (!stamp.late || repeats || stamp.late != before.upload->stamp.late);
    file.batch = before.batch + (begins ? 1 : 0);
    if (begins) seen.clear();
    seen.merge(tops);
  }
}

// A student may hand in a whole copy of the kit. Only new files and changed starters are theirs.
void mark_kit_files(std::vector<OwnFile>& files, const std::vector<Lab>& labs) {
  std::set<fs::path> roots;
  for (const OwnFile& file : files) {
    const fs::path folder = file.name.parent_path();
    if (file.name.filename() == "packages.sh" && folder.filename() == "cmake") roots.insert(folder.parent_path());
    if (file.name.filename() == "lab.toml" && folder.parent_path().filename() == "labs")
      roots.insert(folder.parent_path().parent_path());
  }
  for (OwnFile& file : files) {
    const auto root = std::find_if(roots.rbegin(), roots.rend(), [&](auto& each) { return lies_in(file.name, each); });
    if (root == roots.rend()) continue;
    const fs::path name = root->empty() ? file.name : file.name.lexically_relative(*root);
    const bool worked_on = std::any_of(labs.begin(), labs.end(), [&](const Lab& lab) {
      return lab.starter == labs.front().kit_root() / name && text_of(file) != read_text(lab.starter);
    });
    std::error_code absent;
    const bool given =
        starts_with_any(name.string(), {"build/", "prebuilt/", "references/", "third_party/", "course.toml"}) ||
        exists(labs.front().kit_root() / name, absent);
    file.in_kit = true;
    file.of_the_kit = given && !worked_on;
  }
}

// How well the file fits the name: 0 not at all, and 3 exactly. Windows ignores case, and course systems replace
// spaces.
int fit_of(const OwnFile& file, const fs::path& wanted, bool anywhere) {
  int fit = 0;
  for (const fs::path& name : file.names) {
    if (name == wanted) return 3;
    if (name_words(name.string()) == name_words(wanted.string())) fit = 2;
    if (anywhere && name_words(name.filename().string()) == name_words(wanted.filename().string()))
      fit = std::max(fit, 1);
  }
  return fit;
}

}  // namespace

std::string text_of(const OwnFile& file) {
  try {
    return read_text(file.upload->item->stored);
  } catch (const InputError&) {
    return "";  // said when the file is read for grading
  }
}

std::vector<OwnFile> own_files(const std::vector<Upload>& uploads, const std::vector<Lab>& labs) {
  std::vector<OwnFile> files;
  for (const Upload& upload : uploads) {
    if (upload.item->folder) continue;
    OwnFile& file = files.emplace_back(OwnFile{&upload, without_txt(upload.name)});
    file.names = {file.name};
    if (!upload.stamp.late) continue;
    for (const fs::path& name : names_before_canvas(upload.name)) file.names.insert(without_txt(name));
  }
  std::stable_sort(files.begin(), files.end(), [](const OwnFile& left, const OwnFile& right) {
    return place_in_time(left.upload->stamp) < place_in_time(right.upload->stamp);
  });
  number_batches(files);
  mark_kit_files(files, labs);
  return files;
}

std::vector<const OwnFile*> files_included_as(const std::filesystem::path& kit_root, const fs::path& name,
                                              const std::vector<OwnFile>& files, int batch, bool anywhere) {
  std::error_code absent;
  anywhere = anywhere && !exists(kit_root / "common" / name.filename(), absent);
  std::vector<const OwnFile*> best;
  std::pair<int, int> best_standing{1, 0};
  for (const OwnFile& file : files) {
    const Item& item = *file.upload->item;
    if (file.batch > batch || file.of_the_kit || (item.stored.empty() && !item.refusal)) continue;
    const std::pair standing{fit_of(file, name, anywhere), file.batch};
    if (standing < best_standing) continue;
    if (standing > best_standing) best.clear();
    best.push_back(&file);
    best_standing = standing;
  }
  if (best.size() > 1 && are_alike(best)) best.resize(1);
  return best;
}

bool are_alike(const std::vector<const OwnFile*>& files) {
  std::set<std::string> texts;
  for (const OwnFile* file : files) texts.emplace(trim(text_of(*file)));
  return texts.size() == 1;
}

}  // namespace warplab

#include "grader/intake/handins.h"

#include <fmt/core.h>

#include <algorithm>
#include <tuple>

#include "common/input_error.h"
#include "common/text.h"
#include "grader/intake/names.h"
#include "grader/intake/read_source.h"
#include "grader/intake/which_lab.h"
#include "grader/kit/kit.h"

namespace warplab {
namespace fs = std::filesystem;
namespace {

struct Candidate {
  const Upload* upload;
  Evidence evidence;
  bool untouched;  // it is the starter
  bool defines;    // the lab's function

  auto standing() const { return std::tuple(!untouched, upload->attempt, evidence, defines); }
};

std::string text_of(const Upload& upload) {
  try {
    return read_text(upload.item->stored);
  } catch (const InputError&) {
    return "";  // said when the file is read for grading
  }
}

fs::path plain_name(const Upload& upload) { return upload.version == 0 ? upload.name : without_version(upload.name); }

class Chooser {
 public:
  Chooser(const std::vector<Upload>& uploads, const std::vector<Upload>& shared, const Wanted& wanted)
      : uploads_(uploads), shared_(shared), wanted_(wanted) {}

  Choice choose() {
    set_kit_files_aside();
    for (const Upload& upload : uploads_) {
      if (!upload.item->refusal.empty()) reasons_[&upload] = upload.item->refusal;
      if (upload.item->folder || upload.name.empty() || reasons_.contains(&upload)) continue;
      if (is_source(upload.name)) {
        consider(upload);
      } else {
        reasons_[&upload] =
            is_header(upload.name) ? "no graded file includes it" : "it is not a .cu, .cpp or .zip file";
      }
    }
    for (const Lab* lab : wanted_.graded) {
      if (candidates_.contains(lab->name)) choice_.handins[lab->name] = hand_in(*lab, candidates_[lab->name]);
    }
    for (const auto& [lab, doubt] : doubts_)
      choice_.handins.try_emplace(lab, Handin{.doubt = doubt, .of_any_lab = true});
    for (const auto& [upload, reason] : reasons_) {
      if (!reason.empty() && !used_.contains(upload)) choice_.unused.push_back({upload->item->path, reason});
    }
    return choice_;
  }

 private:
  // A student may hand in a whole copy of the kit. Only new files and changed starters are theirs.
  void set_kit_files_aside() {
    const auto launcher = std::find_if(uploads_.begin(), uploads_.end(), [](const Upload& upload) {
      return upload.name.filename() == "packages.sh" && upload.name.parent_path().filename() == "cmake";
    });
    if (launcher == uploads_.end()) return;
    const fs::path root = launcher->name.parent_path().parent_path();
    for (const Upload& upload : uploads_) {
      if (upload.name.empty() || !lies_in(upload.name, root)) continue;
      const fs::path name = upload.name.lexically_relative(root);
      const bool worked_on = std::any_of(wanted_.known.begin(), wanted_.known.end(), [&](const Lab& lab) {
        return lab.starter == kit().root / name && text_of(upload) != read_text(lab.starter);
      });
      std::error_code absent;
      const bool given = starts_with_any(name.string(), {"build/", "references/", "third_party/", "course.toml"}) ||
                         exists(kit().root / name, absent);
      if (given && !worked_on) reasons_[&upload] = "";
    }
    choice_.unused.push_back({launcher->item->path.parent_path().parent_path(),
                              "of this copy of the kit, only the student's own files count"});
  }

  void consider(const Upload& upload) {
    const std::string text = text_of(upload);
    const LabGuess guess = guess_lab(plain_name(upload), text, wanted_.known, wanted_.only);
    std::vector<std::string> names;
    std::vector<const Lab*> graded;
    for (const Lab* lab : guess.labs) {
      names.push_back(lab->name);
      if (std::any_of(wanted_.graded.begin(), wanted_.graded.end(),
                      [&](const Lab* each) { return each->name == lab->name; }))
        graded.push_back(lab);
    }
    if (guess.labs.empty()) {
      reasons_[&upload] = "its name gives no lab, and it defines no lab's function";
      if (lower_case(upload.name.filename().string()).starts_with("cuda_main_")) reasons_[&upload] += "; use --lab";
    } else if (graded.empty()) {
      reasons_[&upload] = fmt::format("it is for {}, which is not being graded", join(names, " or "));
    } else if (graded.size() > 1) {
      reasons_[&upload] = fmt::format("it could be for {}; use --lab", join(names, " or "));
      for (const Lab* lab : graded)
        doubts_[lab->name] = upload.item->path.string() + " could be for this lab or another";
    } else {
      const Lab& lab = *graded[0];
      candidates_[lab.name].push_back(
          {&upload, guess.evidence, text == read_text(lab.starter), defines_function_of(lab, text)});
    }
  }

  Handin hand_in(const Lab& lab, const std::vector<Candidate>& candidates) {
    const auto by_standing = [](const Candidate& left, const Candidate& right) {
      return left.standing() < right.standing();
    };
    const Candidate& best = *std::max_element(candidates.begin(), candidates.end(), by_standing);
    std::vector<const Upload*> equals;
    for (const Candidate& candidate : candidates) {
      const Upload& upload = *candidate.upload;
      const auto replaces = [&](const Candidate& other) {
        return other.upload->version > upload.version && upload.version != 0 &&
               plain_name(*other.upload) == plain_name(upload);
      };
      if ((upload.version != 0 && std::any_of(candidates.begin(), candidates.end(), replaces)) ||
          upload.attempt < best.upload->attempt) {
        reasons_[&upload] = "a later attempt replaces it";
      } else if (by_standing(candidate, best) &&
                 (best.upload->version == 0 || plain_name(upload) != plain_name(*best.upload))) {
        reasons_[&upload] = fmt::format("{} is the file for {}", best.upload->name.string(), lab.name);
      } else {
        equals.push_back(&upload);
      }
    }
    if (equals.size() == 1) return read(lab, *equals[0]);
    std::vector<std::string> names;
    for (const Upload* upload : equals) {
      names.push_back(upload->item->path);
      reasons_[upload] = "another file could also be meant for " + lab.name;
    }
    return {.doubt = "more than one file could be meant: " + join(names, ", ")};
  }

  Handin read(const Lab& lab, const Upload& main) {
    Handin handin{.file = main.item->path, .stamp = main.stamp};
    try {
      handin.source = std::make_shared<const Source>(
          read_source(lab, main.name, handin.file, [&](const fs::path& name) -> std::optional<fs::path> {
            const Upload* const found = name == main.name ? &main : header_for(main, name);
            if (found == nullptr) return std::nullopt;
            used_.insert(found);
            return found->item->stored;
          }));
    } catch (const InputError& error) {
      handin.unreadable = to_utf8(error.what());
    }
    return handin;
  }

  // The newest of that name. Windows ignores case, and a project may name other folders to search.
  const Upload* header_for(const Upload& main, const fs::path& name) const {
    std::error_code absent;
    const bool of_the_kit = exists(kit().root / "common" / name.filename(), absent);
    const auto fit = [&](const Upload& upload) {
      if (upload.item->stored.empty() || upload.item->folder) return 0;
      if (reasons_.contains(&upload) && reasons_.at(&upload).empty()) return 0;
      const fs::path own = plain_name(upload);
      if (upload.name == name || own == name) return 3;
      if (folded(own.string()) == folded(name.string())) return 2;
      return !of_the_kit && !main.loose && folded(own.filename().string()) == folded(name.filename().string()) ? 1 : 0;
    };
    const Upload* best = nullptr;
    std::tuple<int, std::int64_t, std::int64_t> best_standing{1, INT64_MIN, 0};
    bool tied = false;
    for (const Upload& upload : main.loose ? shared_ : uploads_) {
      const std::tuple standing{fit(upload), upload.attempt, upload.version};
      if (standing < best_standing) continue;
      tied = standing == best_standing;
      std::tie(best, best_standing) = std::pair(&upload, standing);
    }
    return tied ? nullptr : best;
  }

  const std::vector<Upload>& uploads_;
  const std::vector<Upload>& shared_;
  const Wanted& wanted_;
  std::map<std::string, std::vector<Candidate>> candidates_;
  std::map<std::string, std::string> doubts_;
  std::map<const Upload*, std::string> reasons_;  // empty for the kit's own files
  std::set<const Upload*> used_;
  Choice choice_;
};

}  // namespace

Choice choose_handins(const std::vector<Upload>& uploads, const std::vector<Upload>& shared, const Wanted& wanted) {
  return Chooser(uploads, shared, wanted).choose();
}

}  // namespace warplab

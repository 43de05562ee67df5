#include "grader/course/handins.h"

#include <fmt/format.h>

#include <algorithm>
#include <functional>
#include <map>
#include <utility>

#include "grader/base/sha256.h"
#include "grader/compile/read_source.h"
#include "grader/course/file_kinds.h"
#include "grader/course/own_files.h"
#include "grader/course/which_lab.h"

namespace warplab {
namespace fs = std::filesystem;
namespace {

using Form = Submission::Form;

struct Candidate {
  const OwnFile* file;
  bool untouched;  // it is the starter
  bool named;      // after the lab
  bool defines;    // the lab's function

  auto standing() const { return std::tuple(file->batch, named, defines, is_source(file->name)); }
};

std::string paths_of(const std::vector<const OwnFile*>& files) {
  std::vector<std::string> paths;
  paths.reserve(files.size());
  for (const OwnFile* file : files) paths.push_back(file->upload->item->path);
  return join(paths, ", ");
}

// Of files that cannot be graded, so that a new one is not taken for one that was withdrawn under the same name.
std::string hash_of(const std::vector<const OwnFile*>& files) {
  std::string hashes;
  for (const OwnFile* file : files)
    hashes += file->upload->item->refusal ? file->upload->item->sha256 : sha256(text_of(*file));
  return sha256(hashes);
}

bool lies_in_archive(const OwnFile& file) { return std::any_of(file.name.begin(), file.name.end(), is_archive); }

bool is_program(const std::string& text) { return contains(text, " main(") || contains(text, " main ("); }

class Chooser {
 public:
  Chooser(const std::vector<Upload>& uploads, const std::vector<Upload>& shared, const Wanted& wanted)
      : files_(own_files(uploads, wanted.known)), shared_(own_files(shared, wanted.known)), wanted_(wanted) {}

  Handins choose() {
    for (const OwnFile& file : files_) {
      if (!file.of_the_kit) consider(file);
    }
    if (!files_.empty() && left_over_.empty()) leave(files_.back(), Form::harmless, "it is one of the kit's own files");
    set_starters_aside();
    suspect_files_named_after_labs();
    for (const auto& [lab, candidates] : candidates_) add_attempts(*lab, candidates);
    for (const auto& [file, left] : left_over_) {
      if (used_.contains(file)) continue;
      if (left.file.form == Form::unclear) {
        handins_.suspects.push_back(left);
      } else {
        handins_.submissions.push_back(left.file);
      }
    }
    return handins_;
  }

 private:
  void leave(const OwnFile& file, Form form, const std::string& reason, const std::vector<const Lab*>& labs = {}) {
    Suspect left{{.form = form, .file = file.upload->item->path, .reason = reason, .stamp = file.upload->stamp}};
    if (form == Form::unclear) left.file.sha256 = hash_of({&file});
    for (const Lab* lab : labs) left.labs.push_back(lab->name);
    left_over_.insert_or_assign(&file, left);
  }

  template <class Test>
  std::vector<const Lab*> graded_where(Test holds) const {
    std::vector<const Lab*> labs = wanted_.graded;
    std::erase_if(labs, [&](const Lab* lab) { return !holds(*lab); });
    return labs;
  }

  const Lab* lab_named_by(const OwnFile& file) const {
    const Lab* const known = lab_starting(bare_stem(file.name), wanted_.known);
    const auto graded = graded_where([&](const Lab& lab) { return known != nullptr && lab.name == known->name; });
    return graded.empty() ? nullptr : graded.front();
  }

  void suspect_by_name(const OwnFile& file, const std::string& reason) {
    const Lab* const lab = lab_named_by(file);
    leave(file, Form::unclear, reason, lab == nullptr ? std::vector<const Lab*>{} : std::vector{lab});
    left_over_.at(&file).surely_for_lab = lab != nullptr;
  }

  // Such as lab.docx or a bare `lab`. Beside the lab's source, it is only a report or a program.
  void suspect_files_named_after_labs() {
    for (auto& [file, left] : left_over_) {
      const Lab* const lab = lab_named_by(*file);
      if (left.file.form != Form::harmless || lab == nullptr || candidates_.contains(lab) || file->in_kit ||
          is_source(file->name) || is_header(file->name) || file->upload->senders.empty())
        continue;
      left.file.form = Form::unclear;
      left.labs = {lab->name};
    }
  }

  void consider(const OwnFile& file) {
    if (const std::optional<std::string>& refusal = file.upload->item->refusal) {
      const bool may_hold_code = is_source(file.name) || is_container(file.name) || !file.name.has_extension();
      return may_hold_code ? suspect_by_name(file, *refusal) : leave(file, Form::harmless, *refusal);
    }
    const bool is_cell = is_notebook_cell(file.name);
    const bool is_text = is_source(file.name) || is_header(file.name) || is_text_file(file.name) || is_cell;
    const std::string text = is_text ? text_of(file) : "";
    const auto defined = graded_where([&](const Lab& lab) { return defines_function_of(lab, text); });
    if (is_header(file.name) || is_cell) {
      return leave(file, defined.empty() ? Form::harmless : Form::unclear,
                   is_cell ? "the cell does not start with %%writefile" : "no graded file includes it", defined);
    }
    if (!is_source(file.name) && defined.empty()) return leave(file, Form::harmless, "it is not source code");
    const LabGuess guess = guess_lab(file.name, text, wanted_.known, wanted_.only);
    std::vector<std::string> names;
    for (const Lab* lab : guess.labs) names.push_back(lab->name);
    const auto graded = graded_where([&](const Lab& lab) { return std::count(names.begin(), names.end(), lab.name); });
    if (graded.size() == 1) {
      const Lab& lab = *graded[0];
      const bool defines = defines_function_of(lab, text);
      const bool is_driver = !defines && is_program(text) && lab_starting(file.name.stem(), wanted_.known) == nullptr;
      candidates_[&lab].push_back({&file, text == read_text(lab.starter), guess.by_name && !is_driver, defines});
      leave(file, Form::harmless, "another file is the one for " + lab.name);
    } else if (!graded.empty()) {
      leave(file, Form::unclear, fmt::format("it could be for {}; use --lab", join(names, " or ")), graded);
    } else if (!names.empty()) {
      // With the function of a lab that is being graded, it may only have the wrong name.
      leave(file, file.in_kit || defined.empty() ? Form::unused : Form::unclear,
            fmt::format("it is for {}, which is not being graded", join(names, " or ")), defined);
    } else {
      const auto same_language = graded_where([&](const Lab& lab) { return lab.cuda() == is_cuda(file.name, text); });
      const bool mailed = lower_case(file.name.filename().string()).starts_with(mailed_prefix);
      leave(file, same_language.empty() || (is_program(text) && !mailed) ? Form::harmless : Form::unclear,
            std::string("its name gives no lab, and it defines no lab's function") + (mailed ? "; use --lab" : ""),
            same_language);
    }
  }

  // A starter counts only if the student has handed in nothing else.
  void set_starters_aside() {
    bool has_work = std::any_of(left_over_.begin(), left_over_.end(),
                                [](const auto& left) { return left.second.file.form == Form::unclear; });
    for (const auto& [lab, candidates] : candidates_)
      has_work = has_work || !std::all_of(candidates.begin(), candidates.end(), std::mem_fn(&Candidate::untouched));
    if (!has_work) return;
    for (auto& [lab, candidates] : candidates_) {
      for (const Candidate& candidate : candidates) {
        if (candidate.untouched) leave(*candidate.file, Form::harmless, "it is the starter, unchanged");
      }
      std::erase_if(candidates, std::mem_fn(&Candidate::untouched));
    }
    std::erase_if(candidates_, [](const auto& entry) { return entry.second.empty(); });
  }

  // Each batch gives an attempt: the newest file for the lab up to then, with the newest headers.
  void add_attempts(const Lab& lab, const std::vector<Candidate>& candidates) {
    std::string last;
    for (int batch = candidates.front().file->batch; batch <= files_.back().batch; ++batch) {
      std::map<decltype(candidates[0].standing()), std::vector<const OwnFile*>> by_standing;
      for (const Candidate& candidate : candidates) {
        if (candidate.file->batch <= batch) by_standing[candidate.standing()].push_back(candidate.file);
      }
      Submission submission = read(lab, by_standing.rbegin()->second, batch);
      for (const Candidate& other : candidates) {
        const OwnFile* const chosen = by_standing.rbegin()->second.front();
        if (other.defines && other.file->batch == chosen->batch && !used_.contains(other.file) &&
            !are_alike({chosen, other.file}))
          submission.rival = other.file->upload->item->path;
      }
      const std::string identity = submission.file + submission.sha256;
      if (std::exchange(last, identity) != identity) handins_.submissions.push_back(std::move(submission));
    }
  }

  Submission read(const Lab& lab, const std::vector<const OwnFile*>& equals, int batch) {
    const OwnFile& main = *equals.front();
    Submission submission{.form = Form::unclear,
                          .file = main.upload->item->path,
                          .lab = lab.name,
                          .stamp = main.upload->stamp,
                          .names_lab = true,
                          .bundled = main.in_kit || (candidates_.size() > 1 && lies_in_archive(main))};
    used_.insert(equals.begin(), equals.end());
    const auto find = [&](const fs::path& name) -> std::optional<fs::path> {
      const OwnFile* const found = name == main.name ? &main : header_for(main, name, batch);
      if (found == nullptr) return std::nullopt;
      used_.insert(found);
      if (is_before(submission.stamp, found->upload->stamp, "")) submission.stamp = found->upload->stamp;
      return found->upload->item->stored;
    };
    try {
      if (equals.size() > 1 && !are_alike(equals))
        throw InputError("more than one file could be meant: " + paths_of(equals));
      submission.source = std::make_shared<const Source>(read_source(lab, main.name, submission.file, find));
      submission.sha256 = sha256_of(*submission.source);
      submission.form = Form::attempt;
    } catch (const InputError& error) {
      submission.reason = to_utf8(error.what());
      submission.sha256 = hash_of(equals);
    }
    return submission;
  }

  // Null if the student has handed in no such file. Throws InputError if it cannot be chosen or read.
  const OwnFile* header_for(const OwnFile& main, const fs::path& name, int batch) const {
    const bool loose = main.upload->loose;
    const std::vector<const OwnFile*> found =
        files_included_as(wanted_.known.front().kit_root(), name, loose ? shared_ : files_, batch, !loose);
    if (found.empty()) return nullptr;
    if (found.size() > 1) throw InputError("more than one header could be meant: " + paths_of(found));
    if (const std::optional<std::string>& refusal = found.front()->upload->item->refusal)
      throw InputError(fmt::format("cannot read {}: {}", paths_of(found), *refusal));
    return found.front();
  }

  std::vector<OwnFile> files_;
  std::vector<OwnFile> shared_;
  const Wanted& wanted_;
  std::map<const Lab*, std::vector<Candidate>> candidates_;
  std::map<const OwnFile*, Suspect> left_over_;
  std::set<const OwnFile*> used_;
  Handins handins_;
};

}  // namespace

Handins find_handins(const std::vector<Upload>& uploads, const std::vector<Upload>& shared, const Wanted& wanted) {
  return Chooser(uploads, shared, wanted).choose();
}

}  // namespace warplab

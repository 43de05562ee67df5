#include "grader/course/submissions.h"

#include <algorithm>
#include <map>

#include "grader/config/labs.h"
#include "grader/course/file_kinds.h"
#include "grader/course/handins.h"
#include "grader/course/names.h"

namespace warplab {
namespace fs = std::filesystem;
namespace {

using Form = Submission::Form;

// All that one name in the download has sent.
struct Parcel {
  std::vector<Upload> uploads{};
  Handins handins{};
};

Wanted wanted_of(const std::vector<Lab>& known, const std::vector<Lab>& labs, const std::optional<std::string>& only) {
  Wanted wanted{known, {}};
  for (const Lab& lab : labs) {
    if (!only || &find_lab(labs, *only) == &lab) wanted.graded.push_back(&lab);
  }
  if (wanted.graded.size() == 1) wanted.only = &find_lab(known, wanted.graded[0]->name);
  return wanted;
}

// A loose file that names nobody is a parcel of its own.
std::string parcel_name(const Upload& upload) {
  if (upload.senders.empty()) return "/" + (upload.name.empty() ? upload.item->path : *upload.name.begin()).string();
  std::string name;
  for (const Identity& who : upload.senders) name += join({who.system, who.id, folded(who.name), who.email, ""}, "\n");
  return name;
}

// The headers beside loose files, and those in folders that hold nobody's work.
std::vector<Upload> shared_headers(const std::vector<Upload>& uploads) {
  std::set<std::vector<Identity>> workers;
  for (const Upload& upload : uploads) {
    if (is_source(without_txt(upload.name)) && !upload.senders.empty()) workers.insert(upload.senders);
  }
  std::vector<Upload> shared;
  for (const Upload& upload : uploads) {
    const Identity sender = upload.senders.empty() ? Identity{} : upload.senders.front();
    if (!is_header(upload.name) || !sender.system.empty() || workers.contains(upload.senders)) continue;
    shared.push_back({upload.item, {}, sender.name / upload.name});
  }
  return shared;
}

bool has_form(const std::vector<Submission>& submissions, std::initializer_list<Form> forms) {
  return std::any_of(submissions.begin(), submissions.end(),
                     [&](const Submission& each) { return std::count(forms.begin(), forms.end(), each.form) > 0; });
}

// A student who has handed in something, but no code that can be found, must not pass for one who handed in nothing.
void suspect_harmless_files(Parcel& parcel) {
  Handins& handins = parcel.handins;
  if (!handins.suspects.empty() || has_form(handins.submissions, {Form::attempt, Form::unclear, Form::unused})) return;
  const auto is_header_file = [](const Upload& upload) { return upload.item->folder || is_header(upload.name); };
  const bool of_a_system = !parcel.uploads.front().senders.empty() && !parcel.uploads.front().senders[0].system.empty();
  const bool only_shared_headers =
      !of_a_system && std::all_of(parcel.uploads.begin(), parcel.uploads.end(), is_header_file);
  if (handins.submissions.empty() || only_shared_headers) return;
  Submission file = handins.submissions.back();
  handins.submissions.pop_back();
  file.form = Form::unclear;
  file.reason += ", and nothing else that was handed in is a lab's file";
  handins.suspects.push_back({file});
}

// A suspect file stands in the way of a 0 in each of the download's labs for which its sender has nothing as new.
void settle_suspects(Handins& handins, const std::set<std::string>& labs_of_download) {
  const std::vector<Submission> sure = handins.submissions;
  const bool has_attempt = has_form(sure, {Form::attempt});
  for (auto& [file, possible, surely_for_lab] : handins.suspects) {
    std::vector<std::string> labs;
    for (const std::string& lab : labs_of_download) {
      if (possible.empty() || !has_attempt || std::count(possible.begin(), possible.end(), lab) > 0)
        labs.push_back(lab);
    }
    if (labs_of_download.empty()) labs = possible.empty() ? std::vector<std::string>{""} : possible;
    if (surely_for_lab && std::count(labs.begin(), labs.end(), possible.front()) == 0) labs.push_back(possible.front());
    const Stamp& stamp = file.stamp;
    std::erase_if(labs, [&](const std::string& lab) {
      return std::any_of(sure.begin(), sure.end(), [&](const Submission& other) {
        return other.lab == lab && other.names_lab && !is_before(other.stamp, stamp, "");
      });
    });
    for (const std::string& lab : labs) handins.submissions.emplace_back(file).lab = lab;
    if (labs.empty())
      handins.submissions.emplace_back(file).form = possible.empty() || surely_for_lab ? Form::unused : Form::harmless;
  }
}

void disown(Submission& submission) {
  if (!submission.names_lab) return;
  if (submission.form == Form::attempt) submission.reason = "its name gives no student";
  submission.form = Form::unclear;
  submission.names_lab = false;
  submission.source.reset();
}

std::size_t largest_source(const std::vector<Lab>& labs) { return labs.front().settings.limits.source_kib * kibibyte; }

}  // namespace

std::vector<Submission> read_submissions(const Installation& installation, const fs::path& path,
                                         const std::vector<Lab>& labs, const ReadingOptions& options) {
  const std::vector<Lab> known = load_labs(installation);
  const Wanted wanted = wanted_of(known, labs, options.lab);
  const Download download =
      open_download(path, {largest_source(labs), options.results, options.encoding, options.stop});
  const std::vector<Upload> uploads = uploads_in(download, known, options.is_student);
  const std::vector<Upload> shared = shared_headers(uploads);
  std::map<std::string, Parcel> parcels;
  for (const Upload& upload : uploads) {
    if (!upload.senders.empty() && upload.senders[0].system.empty() &&
        contains(upload.senders[0].name, replacement_character))
      throw UnknownEncoding("the name " + upload.item->path.string(), options.encoding, "cp850 or cp852");
    parcels[parcel_name(upload)].uploads.push_back(upload);
  }
  std::set<std::string> labs_of_download;
  if (options.lab) labs_of_download.insert(wanted.only->name);
  for (auto& [name, parcel] : parcels) {
    parcel.handins = find_handins(parcel.uploads, shared, wanted);
    if (!parcel.uploads.front().senders.empty()) suspect_harmless_files(parcel);
    for (const Submission& submission : parcel.handins.submissions) {
      if (submission.names_lab) labs_of_download.insert(submission.lab);
    }
  }
  std::vector<Submission> all;
  for (auto& [name, parcel] : parcels) {
    const Upload& first = parcel.uploads.front();
    settle_suspects(parcel.handins, labs_of_download);
    if (parcel.handins.submissions.empty()) parcel.handins.submissions.push_back({Form::nothing, first.item->path});
    for (Submission& submission : parcel.handins.submissions) {
      for (const Identity& who : first.senders) submission.senders.push_back({who});
      if (first.senders.empty()) disown(submission);
      all.push_back(std::move(submission));
    }
  }
  return all;
}

std::vector<Submission> read_own_submissions(const Installation& installation, const fs::path& folder,
                                             const std::vector<Lab>& labs) {
  const std::vector<Lab> known = load_labs(installation);
  const Download download = open_download(folder, {largest_source(labs)});
  std::vector<Upload> uploads;
  uploads.reserve(download.items.size());
  for (const Item& item : download.items) uploads.push_back({&item, {}, item.path});
  Handins handins = find_handins(uploads, {}, wanted_of(known, labs, {}));
  std::set<std::string> names;
  for (const Lab& lab : labs) names.insert(lab.name);
  settle_suspects(handins, names);
  return handins.submissions;
}

}  // namespace warplab

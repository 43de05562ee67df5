#include "grader/author/spoilers.h"

#include <fmt/format.h>

#include <algorithm>
#include <regex>
#include <set>

#include "common/input_error.h"
#include "common/text.h"
#include "grader/author/student_copy.h"
#include "grader/base/parallel.h"
#include "grader/check/case_survey.h"
#include "grader/compile/read_source.h"
#include "grader/config/installation.h"
#include "grader/config/labs.h"

namespace warplab {
namespace fs = std::filesystem;
namespace {

constexpr std::size_t run_length = 5;
// The kit's starters hold 15 to 40% of their nearest solution, and its mistakes 65% or more.
constexpr double most_of_a_solution = 0.5;

// Names and numbers all become x, so that code is known whatever its variables are called.
std::vector<std::string> tokens_of(std::string_view text) {
  static const std::regex token(R"(\w{1,100}|[^\s/])");
  static const std::string kept = " for if else while return int float void threadIdx blockIdx blockDim ";
  std::vector<std::string> tokens;
  for (std::cregex_iterator at(text.data(), text.data() + text.size(), token), end; at != end; ++at) {
    const std::string word = at->str();
    const bool is_name = word.size() > 1 || std::isalnum(static_cast<unsigned char>(word[0])) != 0;
    const bool telling = contains(kept, " " + word + " ") || starts_with_any(word, {"__", "cuda", "_mm"});
    if (word != "const") tokens.push_back(is_name && !telling ? "x" : word);
  }
  return tokens;
}

std::set<std::vector<std::string>> runs_in(std::string_view text) {
  const std::vector<std::string> tokens = tokens_of(text);
  std::set<std::vector<std::string>> runs;
  for (std::size_t at = 0; at + run_length <= tokens.size(); ++at) runs.emplace(&tokens[at], &tokens[at] + run_length);
  return runs;
}

std::string without_comments(const std::string& text) {
  std::string code;
  for (const std::string_view line : split(text, '\n')) code.append(line.substr(0, line.find("//"))).append("\n");
  return code;
}

// The starter's comments count, since an answer that is commented out gives as much away.
std::optional<std::string> likeness_to_a_solution(const Lab& lab, const Source& starter) {
  const auto held = runs_in(starter.text(starter.main));
  for (const fs::path& solution : sources_in(lab.solutions, lab)) {
    const auto runs = runs_in(without_comments(read_text(solution)));
    const auto shared = std::count_if(runs.begin(), runs.end(), [&](const auto& run) { return held.contains(run); });
    const double share = static_cast<double>(shared) / static_cast<double>(runs.size());
    if (share >= most_of_a_solution)
      return fmt::format("it holds {:.0f}% of {}", 100 * share, solution.filename().string());
  }
  return std::nullopt;
}

struct Starter {
  const Lab* lab;
  fs::path file;
  bool of_the_kit;
};

std::optional<std::string> sign_of_work(const Starter& starter, const Source& source, const Testbed& testbed) {
  const Lab& lab = *starter.lab;
  if (std::optional<std::string> likeness = likeness_to_a_solution(lab, source)) return likeness;
  try {
    const std::optional<CaseSurvey> survey = survey_cases(lab, source, testbed, Seed());
    if (survey && survey->computes) return "it computes an output";
    const bool has_grown = tokens_of(source.text(source.main)).size() > tokens_of(read_text(lab.starter)).size();
    if (!survey && (starter.of_the_kit || has_grown)) return "it does not build";
  } catch (const CannotRun& obstacle) {
    // A CPU that lacks the lab's instructions says nothing of the file.
    if (lab.cuda()) return obstacle.what();
  }
  return std::nullopt;
}

void refuse_if_worked(const Starter& starter, const Testbed& testbed) {
  const Lab& lab = *starter.lab;
  const std::string name =
      (starter.of_the_kit ? starter.file.lexically_relative(testbed.installation.root) : starter.file).string();
  const Source source = read_source(lab, starter.file, name);
  const std::string hash = sha256_of(source).substr(0, 16);
  const std::optional<std::string> sign = lab.scaffold == hash ? std::nullopt : sign_of_work(starter, source, testbed);
  if (!sign) return;
  throw InputError(fmt::format(
      "{} has been filled in, and would give the answer away: {}. Put the starter back first. If students are meant "
      "to get this very file, add scaffold = \"{}\" to the lab's table in lab.toml",
      name, *sign, hash));
}

}  // namespace

void refuse_worked_starters(const FileSet& files, const std::optional<fs::path>& folder, const Testbed& testbed,
                            const Progress& progress) {
  const std::vector<Lab> labs = load_labs(testbed.installation);
  const std::vector<std::string> changed = folder ? changed_files(*folder, files) : std::vector<std::string>{};
  std::vector<Starter> starters;
  for (const Lab& lab : labs) {
    const std::string name = lab.starter.lexically_relative(testbed.installation.root);
    if (files.contains(name)) starters.push_back({&lab, lab.starter, true});
    if (!folder) continue;
    // The starter of a lab that is no longer assigned stays in the folder if it was changed.
    const bool stays =
        files.contains(name) ? std::count(changed.begin(), changed.end(), name) > 0 : exists(*folder / name);
    if (stays) starters.push_back({&lab, *folder / name, false});
    std::error_code absent;
    const fs::path history = (*folder / name).parent_path() / ".warplab" / lab.name;
    for (const fs::directory_entry& kept : fs::recursive_directory_iterator(history, absent)) {
      if (kept.path().stem() == "submission")
        throw InputError(history.string() +
                         " holds versions that bench has kept, and would give the answer away; move it away first");
    }
  }
  for_each_parallel(starters.size(), testbed.machine.cores, [&](std::size_t index) {
    progress("checking that the starter of " + starters[index].lab->name + " is unsolved");
    refuse_if_worked(starters[index], testbed);
  });
}

void refuse_private_course(const fs::path& folder, const FileSet& files, const std::optional<fs::path>& course_file) {
  const fs::path file = folder / "course.toml";
  std::error_code absent;
  if (!exists(file, absent) || read_file(file) == files.at("course.toml").bytes) return;
  const std::vector<std::string> changed = changed_files(folder, {{"course.toml", files.at("course.toml")}});
  if (changed.empty()) return;
  // A comment may name a student too, so no course.toml that someone has written goes out.
  const bool is_input = course_file && equivalent(*course_file, file, absent);
  throw InputError(fmt::format("{} {}, and may name students; keep your own course.toml outside the students' copy",
                               file.string(),
                               is_input ? "is the one that you gave with --course" : "is not as kit wrote it"));
}

}  // namespace warplab

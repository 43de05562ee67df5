#include "grader/course/similarity.h"

#include <algorithm>

#include "common/text.h"
#include "grader/base/process.h"
#include "grader/base/scratch.h"
#include "grader/compile/read_source.h"
#include "grader/config/labs.h"
#include "grader/course/attempts.h"

namespace warplab {
namespace {

struct ComparedFile {
  FileOrigin kind;
  std::string owner;
  Source source;
};

std::vector<ComparedFile> texts_of(const Lab& lab, const Semester& now, const std::vector<Semester>& earlier) {
  std::vector<ComparedFile> texts;
  const auto add_class = [&](const Semester& semester, FileOrigin kind) {
    for (const Team& team : teams_of(semester, lab)) {
      const std::vector<const Attempt*> standing = team.standing_attempts(lab);
      if (!standing.empty() && standing.back()->submission->source)
        texts.push_back({kind, *team.members.begin(), *standing.back()->submission->source});
    }
  };
  add_class(now, FileOrigin::student);
  if (texts.empty()) return texts;
  for (const Semester& semester : earlier) add_class(semester, FileOrigin::previous);
  for (const std::filesystem::path& file : sources_in(lab.solutions, lab))
    texts.push_back({FileOrigin::solution, file.stem(), read_kit_source(lab, file)});
  return texts;
}

// A line is known whatever its spacing. Lone braces stay, since they are everyone's.
std::string without_lines_of(const Source& source, const std::string& starter) {
  std::set<std::string> given;
  for (const std::string_view line : split(starter, '\n')) given.insert(join(words(line), ""));
  std::string kept;
  for (const auto& file : source.files) {
    const std::string text = source.text(file.first);
    for (const std::string_view line : split(text, '\n')) {
      const std::string letters = join(words(line), "");
      if (letters.size() <= 2 || !given.contains(letters)) kept.append(line).append("\n");
    }
  }
  return kept;
}

}  // namespace

std::vector<SimilarPair> similar_pairs(const Lab& lab, const Semester& now, const std::vector<Semester>& earlier,
                                       int least_percent, StopToken stop) {
  if (!find_program("sim_c++"))
    throw GraderError(
        "similar needs Dick Grune's SIM, with its sim_c++ on PATH; Debian 12 and Ubuntu call it similarity-tester");
  const std::vector<ComparedFile> texts = texts_of(lab, now, earlier);
  if (texts.size() < 2) return {};
  const Scratch folder;
  const std::string starter = read_text(lab.starter);
  std::vector<std::string> line = words("sim_c++ -p -a -e -T -r 12 -t " + std::to_string(least_percent));
  for (std::size_t index = 0; index < texts.size(); ++index) {
    write_file(folder.path() / line.emplace_back(std::to_string(index)),
               without_lines_of(texts[index].source, starter));
  }
  const Completed sim =
      run_to_end({.arguments = line, .directory = folder.path(), .output_limit = 1024 * mebibyte}, stop, 3600);
  if (!sim.succeeded()) throw GraderError("SIM failed: " + to_utf8(trim(sim.output).substr(0, 300)));
  std::map<std::pair<std::size_t, std::size_t>, int> percents;
  for (const std::string_view row : split(sim.output, '\n')) {
    if (!contains(row, " consists for ")) continue;
    const auto one = leading_number<std::size_t>(row);
    const auto other = leading_number<std::size_t>(between(row, "% of ", " "));
    int& percent = percents[std::minmax(one, other)];
    percent = std::max(percent, leading_number(between(row, " consists for ", " ")));
  }
  std::vector<SimilarPair> pairs;
  for (const auto& [indices, percent] : percents) {
    const ComparedFile& one = texts.at(indices.first);
    const ComparedFile& other = texts.at(indices.second);
    if (one.kind == FileOrigin::student)
      pairs.push_back({lab.name, one.owner, one.source.name, other.owner, other.source.name, other.kind, percent});
  }
  std::stable_sort(pairs.begin(), pairs.end(),
                   [](const SimilarPair& left, const SimilarPair& right) { return left.percent > right.percent; });
  return pairs;
}

}  // namespace warplab

#include "grader/grading/similarity.h"

#include <algorithm>

#include "common/text.h"
#include "grader/intake/read_source.h"
#include "grader/kit/labs.h"
#include "grader/system/process.h"
#include "grader/system/scratch.h"

namespace warplab {
namespace {

struct Text {
  std::string kind;
  std::string owner;
  Source source;
};

std::vector<Text> texts_of(const Lab& lab, const Submissions& now, const std::vector<Submissions>& earlier) {
  std::vector<Text> texts;
  const auto add_class = [&](const Submissions& submissions, const std::string& kind) {
    for (const Student& student : submissions.students) {
      const auto handin = student.handins.find(lab.name);
      if (handin != student.handins.end() && handin->second.source)
        texts.push_back({kind, student.key, *handin->second.source});
    }
  };
  add_class(now, "student");
  if (texts.empty()) return texts;
  for (const Submissions& submissions : earlier) add_class(submissions, "previous");
  for (const std::filesystem::path& file : sources_in(lab.solutions, lab))
    texts.push_back({"solution", file.stem(), read_kit_source(lab, file)});
  return texts;
}

// A line is known whatever its spacing. Lone braces stay, since they are everyone's.
std::string without_lines_of(const Source& source, const std::string& starter) {
  std::set<std::string> given;
  for (const std::string_view line : split(starter, '\n')) given.insert(join(words(line), ""));
  std::string kept;
  for (const auto& file : source.files) {
    for (const std::string_view line : split(file.second, '\n')) {
      const std::string letters = join(words(line), "");
      if (letters.size() <= 2 || !given.contains(letters)) kept.append(line).append("\n");
    }
  }
  return kept;
}

}  // namespace

std::vector<SimilarPair> similar_pairs(const Lab& lab, const Submissions& now, const std::vector<Submissions>& earlier,
                                       int least_percent) {
  if (!find_program("sim_c++")) throw GraderError("similar needs SIM: sudo apt install similarity-tester");
  const std::vector<Text> texts = texts_of(lab, now, earlier);
  if (texts.size() < 2) return {};
  const Scratch folder;
  const std::string starter = read_text(lab.starter);
  std::vector<std::string> line = words("sim_c++ -p -a -e -T -r 12 -t " + std::to_string(least_percent));
  for (std::size_t index = 0; index < texts.size(); ++index) {
    write_file(folder.path() / line.emplace_back(std::to_string(index)),
               without_lines_of(texts[index].source, starter));
  }
  const Completed sim =
      run_to_end({.arguments = line, .directory = folder.path(), .output_limit = 1024 * mebibyte}, 3600);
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
    const Text& one = texts.at(indices.first);
    const Text& other = texts.at(indices.second);
    const bool one_group = other.kind == "student" && one.source.name == other.source.name;
    if (one.kind == "student" && !one_group)
      pairs.push_back({lab.name, one.owner, one.source.name, other.owner, other.source.name, other.kind, percent});
  }
  std::stable_sort(pairs.begin(), pairs.end(),
                   [](const SimilarPair& left, const SimilarPair& right) { return left.percent > right.percent; });
  return pairs;
}

}  // namespace warplab

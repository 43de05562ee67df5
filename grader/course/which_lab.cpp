#include "grader/course/which_lab.h"

#include <algorithm>

#include "common/text.h"
#include "grader/course/names.h"

namespace warplab {
namespace fs = std::filesystem;
namespace {

bool is_word_byte(char byte) { return std::isalnum(static_cast<unsigned char>(byte)) != 0 || byte == '_'; }

template <class Test>
std::vector<const Lab*> labs_where(const std::vector<Lab>& labs, Test holds) {
  std::vector<const Lab*> found;
  for (const Lab& lab : labs) {
    if (holds(lab)) found.push_back(&lab);
  }
  return found;
}

// MatmulTiled (1) mentions matmul_tiled.
std::vector<const Lab*> labs_mentioned(const fs::path& part, const std::vector<Lab>& labs) {
  const std::string letters = join(name_words(part.string()), "");
  return labs_where(labs, [&](const Lab& lab) { return contains(letters, replace_all(lab.name, "_", "")); });
}

}  // namespace

const Lab* lab_starting(const std::string& stem, const std::vector<Lab>& labs) {
  const Lab* best = nullptr;
  for (const Lab& lab : labs) {
    const bool named = (lower_case(stem) + "_").starts_with(lab.name + "_");
    if (named && (best == nullptr || lab.name.size() > best->name.size())) best = &lab;
  }
  return best;
}

bool is_cuda(const fs::path& name, const std::string& text) {
  return lower_case(name.extension().string()) == ".cu" || contains(text, "__global__");
}

bool defines_function_of(const Lab& lab, const std::string& text) {
  const std::string& signature = lab.signatures.front();
  const std::string function = words(signature.substr(0, signature.find('('))).back();
  for (std::size_t at = text.find(function, 1); at != std::string::npos; at = text.find(function, at + 1)) {
    const std::size_t open = text.find_first_not_of(" \t\n", at + function.size());
    if (is_word_byte(text[at - 1]) || open == std::string::npos || text[open] != '(') continue;
    const std::size_t before = text.find_last_not_of(" \t\n", at - 1);
    at = text.find_first_of("{;", open);
    if (at == std::string::npos) break;
    if (before != std::string::npos && is_word_byte(text[before]) && text[at] == '{') return true;
  }
  return false;
}

LabGuess guess_lab(const fs::path& name, const std::string& text, const std::vector<Lab>& labs, const Lab* only) {
  if (only != nullptr && lower_case(name.filename().string()).starts_with(mailed_prefix)) return {{only}, true};
  if (const Lab* const lab = lab_starting(name.stem(), labs)) return {{lab}, true};
  LabGuess guess{labs_mentioned(name.stem(), labs), true};
  if (guess.labs.size() == 1) return guess;
  const bool cuda = is_cuda(name, text);
  guess = {labs_where(labs, [&](const Lab& lab) { return lab.cuda() == cuda && defines_function_of(lab, text); })};
  const auto is_possible = [&](const Lab* lab) { return std::count(guess.labs.begin(), guess.labs.end(), lab) > 0; };
  for (fs::path folder = name.parent_path(); !folder.empty(); folder = folder.parent_path()) {
    const std::vector<const Lab*> mentioned = labs_mentioned(folder.filename(), labs);
    if (mentioned.size() == 1 && is_possible(mentioned[0])) return {mentioned};
  }
  if (is_possible(only)) guess.labs = {only};
  return guess;
}

}  // namespace warplab

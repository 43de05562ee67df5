// Tells which lab a file is for.
#pragma once
#include <filesystem>
#include <string>
#include <vector>

#include "grader/model/lab.h"

namespace warplab {

// E-mailed files may be named cuda_main_<student>.cu.
inline constexpr std::string_view mailed_prefix = "cuda_main_";

struct LabGuess {
  std::vector<const Lab*> labs{};  // several if it cannot be told
  bool by_name = false;            // and not only by the function that it defines
};

// The lab whose name is all of the stem, or the longest one that comes before an underscore.
const Lab* lab_starting(const std::string& stem, const std::vector<Lab>& labs);

// By its name, then by a lab's name within it or its folders, then by the function that it defines.
// `only` settles a doubt, and is the lab of a mailed file.
LabGuess guess_lab(const std::filesystem::path& name, const std::string& text, const std::vector<Lab>& labs,
                   const Lab* only);

bool is_cuda(const std::filesystem::path& name, const std::string& text);

bool defines_function_of(const Lab& lab, const std::string& text);

}  // namespace warplab

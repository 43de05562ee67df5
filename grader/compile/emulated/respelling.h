// Three spellings mean something else to clang than to nvcc. clang reads a copy of the file that has them mended, with
// every line in its place.
//
//   kernel << <blocks, threads >> > (…)   Visual Studio formats a launch so, and only nvcc takes it.
//   *(float4*)&tile[i]                    nvcc makes one load of it, which faults if it is misaligned. clang goes by
//                                         the alignment that `tile` was declared with, and makes four that cannot.
//   namespace { __constant__ int n; }     clang 14 forgets that the host may set it, and folds it into a zero.
#pragma once
#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "grader/model/source.h"

namespace warplab {

std::string respelt_for_clang(std::string_view text);

// Writes the copies that are needed into `scratch`, and returns the flags that make clang read them. `folder` is where
// clang finds the source's files.
std::vector<std::string> respelling_flags(const Source& source, const std::filesystem::path& folder,
                                          const std::filesystem::path& scratch);

}  // namespace warplab

// Tells real CUDA that the emulator lacks from a student's error. Nothing here knows of labs.
#pragma once
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "grader/config/installation.h"
#include "grader/model/source.h"

namespace warplab {

struct Lack {
  std::string message;
  std::string hint;
  std::string location{};  // as path:line, if the tool gave one

  CannotRun as_obstacle(const std::vector<Place>& places = {}) const;
};

// Puts an empty header into `folder` for each of the toolkit's that the text includes and ours lack, and returns their
// names. With -I for that folder, clang compiles a file that includes such a header without using it.
std::vector<std::string> write_empty_headers(const Installation& installation, std::string_view text,
                                             const std::filesystem::path& folder);

// Whether clang's errors may be ones that nvcc would not have. With any empty header, all of them may.
std::optional<Lack> lack_in_compiling(const Installation& installation, const Source& source, std::string_view output,
                                      const std::vector<std::string>& empty_headers = {});

// Whether a link has failed for want of a function of the CUDA runtime, the driver or NVIDIA's libraries.
std::optional<Lack> lack_in_linking(const Installation& installation, std::string_view output);

}  // namespace warplab

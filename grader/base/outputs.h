// Writes a command's output, and never over an input or a file that someone else has written or changed.
// The hashes of what was written are noted in the folder .warplab beside the output.
#pragma once
#include <filesystem>
#include <string_view>
#include <vector>

namespace warplab {

using Paths = std::vector<std::filesystem::path>;

// Makes the folder. Throws InputError when it cannot be made or written to.
void prepare_folder(const std::filesystem::path& folder);

// Throws InputError if the path is one of the inputs.
void require_no_input(const std::filesystem::path& path, const Paths& inputs);

// Throws InputError unless write_output may write there, so call it before the long work.
void require_output_path(const std::filesystem::path& path, const Paths& inputs = {});

// Throws InputError.
void write_output(const std::filesystem::path& path, std::string_view bytes);

}  // namespace warplab

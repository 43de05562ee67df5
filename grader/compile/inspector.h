// Runs `inspect` in a build folder, and splits what it prints. protocol/inspection.h gives the fields.
#pragma once
#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "common/text.h"
#include "grader/compile/build_folder.h"
#include "grader/protocol/inspection.h"

namespace warplab {

template <std::size_t fields>
std::vector<std::array<std::string, fields>> records_in(std::string_view printed) {
  const std::vector<std::string_view> all = split(printed, '\0');
  std::vector<std::array<std::string, fields>> records(all.size() / fields);
  for (std::size_t index = 0; index < records.size() * fields; ++index)
    records[index / fields][index % fields] = all[index];
  return records;
}

// Throws GraderError.
template <std::size_t fields>
std::vector<std::array<std::string, fields>> inspect(const BuildFolder& build_folder, const std::string& request,
                                                     const std::filesystem::path& file) {
  return records_in<fields>(build_folder.output_of({build_folder.installation().programs / "inspect", request, file}));
}

inline std::uint64_t number_field(std::string_view field) { return leading_number<std::uint64_t>(field); }
inline bool flag_field(std::string_view field) { return field == "1"; }

}  // namespace warplab

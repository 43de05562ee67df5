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

// Returns the records of one kind. Reading ends at one that is cut short, or of no known kind.
template <Listed kind>
auto records_in(std::string_view printed) {
  const std::vector<std::string_view> fields = split(printed, '\0');
  std::vector<std::array<std::string, fields_of(kind)>> records;
  for (std::size_t at = 0; at < fields.size();) {
    const auto found = leading_number<std::size_t>(fields[at++]);
    if (found >= field_counts.size() || at + field_counts[found] > fields.size()) break;
    if (found == static_cast<std::size_t>(kind))
      std::copy_n(&fields[at], fields_of(kind), records.emplace_back().begin());
    at += field_counts[found];
  }
  return records;
}

// Throws GraderError.
inline std::string inspect(const BuildFolder& build_folder, const std::string& request,
                           const std::filesystem::path& file) {
  return build_folder.output_of({build_folder.installation().programs / "inspect", request, file});
}

inline std::uint64_t number_field(std::string_view field) { return leading_number<std::uint64_t>(field); }
inline bool flag_field(std::string_view field) { return field == "1"; }

}  // namespace warplab

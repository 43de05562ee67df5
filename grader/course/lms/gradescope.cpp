// Names: submission_<id>, which is a key of submission_metadata.yml.
#include <yaml-cpp/yaml.h>

#include "grader/course/lms/system.h"
#include "grader/course/names.h"
#include "grader/course/written_dates.h"

namespace warplab {
namespace {

constexpr const char* metadata_name = "submission_metadata.yml";

std::string scalar_at(const YAML::Node& node, const char* key) {
  return node[key] && node[key].IsScalar() ? composed(node[key].Scalar()) : "";
}

}  // namespace

ReadNames read_gradescope_names(const TopItems& items) {
  const auto metadata = items.find(metadata_name);
  if (metadata == items.end()) return {};
  ReadNames names{{metadata_name, {}}};
  try {
    for (const auto& entry : YAML::Load(read_text(metadata->second.stored, 256 * mebibyte))) {
      const std::string date = scalar_at(entry.second, ":created_at");
      NameParts parts{.stamp = {.time = parse_moment(date)}};
      if (!parts.stamp.time) parts.stamp.unread = date;
      for (const YAML::Node& person : entry.second[":submitters"]) {
        parts.senders.push_back(
            {"gradescope", scalar_at(person, ":sid"), scalar_at(person, ":name"), scalar_at(person, ":email")});
      }
      if (!parts.senders.empty()) names[entry.first.Scalar()] = parts;
    }
  } catch (const YAML::Exception& error) {
    throw InputError(std::string("cannot read submission_metadata.yml: ") + error.what());
  }
  return names;
}

}  // namespace warplab

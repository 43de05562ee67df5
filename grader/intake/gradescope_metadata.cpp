#include "grader/intake/gradescope_metadata.h"

#include <yaml-cpp/yaml.h>

#include "common/input_error.h"
#include "common/text.h"
#include "grader/intake/names.h"

namespace warplab {
namespace {

std::string text_at(const YAML::Node& node, const char* key) {
  return node[key] && node[key].IsScalar() ? composed(node[key].Scalar()) : "";
}

}  // namespace

std::map<std::string, GradescopeSubmission> read_gradescope_metadata(const std::filesystem::path& path) {
  std::map<std::string, GradescopeSubmission> submissions;
  try {
    for (const auto& entry : YAML::Load(read_text(path, 256 * mebibyte))) {
      GradescopeSubmission submission{{}, parse_moment(text_at(entry.second, ":created_at"))};
      for (const YAML::Node& person : entry.second[":submitters"]) {
        submission.submitters.push_back(
            {"gradescope", text_at(person, ":sid"), text_at(person, ":name"), text_at(person, ":email")});
      }
      if (!submission.submitters.empty()) submissions[entry.first.Scalar()] = submission;
    }
  } catch (const YAML::Exception& error) {
    throw InputError(std::string("cannot read submission_metadata.yml: ") + error.what());
  }
  return submissions;
}

}  // namespace warplab

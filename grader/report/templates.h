// Fills the Mustache templates in assets/page.
#pragma once
#include <map>
#include <string>
#include <vector>

#include "grader/config/installation.h"

namespace warplab {

// The values for a template, or for one item of a section. Texts are escaped. A section is left out if its text or its
// list is empty.
struct View {
  std::map<std::string, std::string> texts{};
  std::map<std::string, std::vector<View>> lists{};
};

// For listing.html: pairs of a name and a value under a heading, or nothing if there are no pairs.
inline std::vector<View> listing(const std::string& heading, const std::vector<View>& pairs) {
  if (pairs.empty()) return {};
  return {View{{{"heading", heading}}, {{"pairs", pairs}}}};
}

class Templates {
 public:
  explicit Templates(const Installation& installation);

  // A template may include another file of the folder: {{> name}} fills it too, and {{{name}}} takes it as it is.
  // The name of page.css is page_css. Throws GraderError.
  std::string render(const std::string& name, const View& view) const;

 private:
  std::map<std::string, std::string> files_;
};

}  // namespace warplab

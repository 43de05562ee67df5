#include "grader/report/templates.h"

#include <kainjow/mustache.hpp>

#include "common/text.h"
#include "grader/base/grader_error.h"

namespace warplab {
namespace {

namespace mustache = kainjow::mustache;

void fill(mustache::data& data, const View& view) {
  for (const auto& [name, text] : view.texts)
    data.set(name, text.empty() ? mustache::data(false) : mustache::data(text));
  for (const auto& [name, views] : view.lists) {
    mustache::list items(views.size());
    for (std::size_t index = 0; index < views.size(); ++index) fill(items[index], views[index]);
    data.set(name, items);
  }
}

}  // namespace

Templates::Templates(const Installation& installation) {
  for (const auto& file : std::filesystem::directory_iterator(installation.root / "assets/page")) {
    const std::string name = file.path().filename();
    if (file.is_regular_file() && !name.starts_with('.')) files_[replace_all(name, ".", "_")] = read_text(file.path());
  }
}

std::string Templates::render(const std::string& name, const View& view) const {
  mustache::data data;
  for (const auto& [file, text] : files_) data.set(file, text);
  fill(data, view);
  mustache::mustache pattern(files_.at(name));
  std::string page = pattern.render(data);
  if (!pattern.is_valid()) throw GraderError("the template " + name + " is broken: " + pattern.error_message());
  return page;
}

}  // namespace warplab

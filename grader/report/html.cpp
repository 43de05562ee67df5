#include "grader/report/html.h"

#include "common/text.h"
#include "grader/config/installation.h"

namespace warplab {
namespace {

std::string escaped(const std::string& text) {
  std::string html;
  for (const char& letter : text) {
    html += letter == '&'   ? "&amp;"
            : letter == '<' ? "&lt;"
            : letter == '>' ? "&gt;"
            : letter == '"' ? "&quot;"
                            : std::string_view(&letter, 1);
  }
  return html;
}

const std::string& pattern_in(const std::string& file) {
  thread_local std::map<std::string, std::string> patterns;
  if (!patterns.contains(file)) patterns[file] = read_file(installation().root / "assets" / "page" / file);
  return patterns[file];
}

}  // namespace

std::string render(const std::string& file, const Values& values) {
  const std::string& pattern = pattern_in(file);
  std::string page;
  std::size_t done = 0;
  for (std::size_t at = pattern.find("{{"); at != std::string::npos; at = pattern.find("{{", done)) {
    const std::string name(between(std::string_view(pattern).substr(at), "{{", "}}"));
    page += pattern.substr(done, at - done) + (name.ends_with("_html") ? values.at(name) : escaped(values.at(name)));
    done = at + name.size() + 4;
  }
  return page + pattern.substr(done);
}

std::string render_page(const std::string& title, const std::string& body_html, const std::string& script_file) {
  return render("page.html",
                {{"title", title},
                 {"style_html", render("page.css")},
                 {"body_html", body_html},
                 {"script_html", script_file.empty() ? "" : "<script>\n" + render(script_file) + "</script>\n"}});
}

}  // namespace warplab

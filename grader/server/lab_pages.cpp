#include "grader/server/lab_pages.h"

#include <md4c-html.h>

#include "common/text.h"
#include "grader/author/handout.h"
#include "grader/base/grader_error.h"

namespace warplab {
namespace {

// With raw HTML off, a comment that other viewers hide would be shown as text.
std::string without_comment_blocks(std::string_view markdown) {
  std::string kept;
  bool in_comment = false;
  for (const std::string_view line : split(markdown, '\n')) {
    in_comment = in_comment || line.starts_with("<!--");
    if (!in_comment) kept.append(line);
    kept += '\n';
    in_comment = in_comment && !contains(line, "-->");
  }
  return kept;
}

std::string html_of_markdown(const std::string& page) {
  const std::string markdown = without_comment_blocks(page);
  const auto append = [](const MD_CHAR* text, MD_SIZE size, void* html) {
    static_cast<std::string*>(html)->append(text, size);
  };
  std::string html;
  if (md_html(markdown.data(), static_cast<MD_SIZE>(markdown.size()), append, &html, MD_FLAG_TABLES | MD_FLAG_NOHTML,
              0) != 0)
    throw GraderError("a page's Markdown could not be rendered");
  return html;
}

}  // namespace

std::string lab_page_html(const Installation& /*installation*/, const Lab& lab) {
  return html_of_markdown(read_text(lab.folder / "README.md"));
}

std::string handout_html(const Installation& installation, const Course& course) {
  return html_of_markdown(handout_for(course, read_text(installation.root / "handout.md")));
}

}  // namespace warplab

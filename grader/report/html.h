#pragma once
#include <map>
#include <string>

namespace warplab {

using Values = std::map<std::string, std::string, std::less<>>;

// Fills each {{name}} of a file in assets/page, in one pass. Values are escaped, unless their name ends in _html.
std::string render(const std::string& file, const Values& values = {});

// A whole page that needs no other file.
std::string render_page(const std::string& title, const std::string& body_html, const std::string& script_file = "");

}  // namespace warplab

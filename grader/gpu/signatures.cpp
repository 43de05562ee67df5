#include "grader/gpu/signatures.h"

#include <algorithm>
#include <charconv>
#include <numeric>

#include "grader/protocol/orders.h"

namespace warplab::gpu {
namespace {

std::uint16_t number_at(std::string_view text, std::size_t at) {
  std::uint16_t number = 0;
  if (at < text.size()) std::from_chars(text.data() + at, text.data() + text.size(), number);
  return number;
}

// ".param .u64 .ptr .align 4 name" or ".param .align 16 .b8 name[128]". Only a type has a digit as its second letter.
std::uint32_t parameter_bytes(std::string_view declaration) {
  std::uint32_t bits = 0;
  for (std::size_t dot = declaration.find('.'); bits == 0 && dot != std::string_view::npos;
       dot = declaration.find('.', dot + 1))
    bits = number_at(declaration, dot + 2);
  const std::size_t bracket = declaration.find('[');
  return bits / 8 * (bracket == std::string_view::npos ? 1 : number_at(declaration, bracket + 1));
}

}  // namespace

Signatures read_signatures(std::string_view ptx) {
  constexpr std::string_view keyword = ".entry ";
  Signatures signatures;
  for (std::size_t at = ptx.find(keyword); at != std::string_view::npos; at = ptx.find(keyword)) {
    ptx.remove_prefix(at + keyword.size());
    const std::size_t open = ptx.find_first_of("(\n");
    if (open == std::string_view::npos || ptx[open] != '(') continue;
    const std::string_view head = ptx.substr(0, ptx.find(')'));
    ptx.remove_prefix(head.size());
    std::vector<std::uint32_t> sizes;
    for (std::size_t from = open + 1; from < head.size(); from = std::min(head.find(',', from), head.size()) + 1) {
      const std::uint32_t bytes = parameter_bytes(head.substr(from, head.find(',', from) - from));
      if (bytes > 0) sizes.push_back(bytes);
    }
    if (std::accumulate(sizes.begin(), sizes.end(), std::size_t{0}) <= orders::largest_arguments)
      signatures[std::string(head.substr(0, open))] = sizes;
  }
  return signatures;
}

}  // namespace warplab::gpu

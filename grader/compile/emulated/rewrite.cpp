#include "grader/compile/emulated/rewrite.h"

#include <fmt/format.h>

#include <map>

#include "common/text.h"
#include "grader/compile/emulated/tokens.h"
#include "grader/emulator/include/emu/marks.h"

namespace warplab {
namespace {

using Index = std::ptrdiff_t;

class Rewriter {
 public:
  explicit Rewriter(std::string_view text) : text_(text), tokens_(tokenize(text)) {}

  std::string run() {
    for (Index at = 0; at < size(); ++at) {
      if (is_triple(at, "<") && token(at - 1) != "operator") rewrite_launch(at);
      if (token(at) == "__global__") rewrite_kernel(at);
      if (token(at) == "__shared__") rewrite_shared(at);
      if (token(at) == "__launch_bounds__" && token(at + 1) == "(") erase(at, closer(at + 1));
      if (token(at) == "__noinline__" && token(at - 1) != "(") erase(at, at);
      if (token(at) == "asm" || token(at) == "__asm__" || token(at) == "__asm") rewrite_assembly(at);
    }
    std::string result;
    const char* done = text_.data();
    for (const auto& [at, replacement] : replacements_) {
      // A raw string may span lines, and no line may move.
      result.append(done, token(at).data()).append(replace_all(replacement, "\n", " "));
      result.append(std::count(token(at).begin(), token(at).end(), '\n'), '\n');
      done = token(at).data() + token(at).size();
    }
    return result.append(done, text_.data() + text_.size());
  }

 private:
  Index size() const { return static_cast<Index>(tokens_.size()); }
  std::string_view token(Index at) const { return at >= 0 && at < size() ? tokens_[at] : ""; }
  bool is_any(Index at, std::string_view marks) const { return token(at).size() == 1 && contains(marks, token(at)); }
  bool is_triple(Index at, std::string_view mark) const {
    return token(at) == mark && token(at + 1) == mark && token(at + 2) == mark;
  }

  std::string& edit(Index at) { return replacements_.try_emplace(at, token(at)).first->second; }

  void erase(Index first, Index last) {
    for (Index at = first; at <= last && at < size(); ++at) edit(at).clear();
  }

  // The tokens on one line, touching where they touched.
  std::string spelled(Index first, Index last) const {
    std::string text;
    for (Index at = first; at <= last && at < size(); ++at) {
      if (at > first && token(at - 1).data() + token(at - 1).size() != token(at).data()) text += ' ';
      text += token(at);
    }
    return text;
  }

  // Walks from a bracket to its partner, in either direction. Gives an index outside the tokens if there is none.
  Index partner(Index at, Index step) const {
    for (Index depth = 0; at >= 0 && at < size(); at += step) {
      depth += is_any(at, "([{") ? 1 : is_any(at, ")]}") ? -1 : 0;
      if (depth == 0) break;
    }
    return at;
  }
  Index closer(Index at) const { return partner(at, 1); }

  // The next of the marks that lies outside all round and square brackets.
  Index next_mark(Index at, std::string_view marks) const {
    for (; at < size() && !is_any(at, marks); ++at) {
      if (is_any(at, "([")) at = closer(at);
    }
    return at;
  }

  Index declaration_start(Index at) const {
    while (at > 0 && !is_any(at - 1, ";{}")) --at;
    return at;
  }

  Index find(std::string_view word, Index first, Index end) const {
    while (first < end && token(first) != word) ++first;
    return first < end ? first : -1;
  }

  // From the `>` of template arguments back to their `<`.
  Index template_opener(Index at) const {
    for (Index depth = 0; at >= 0 && !is_any(at, ";{}"); --at) {
      if (is_any(at, ")]")) at = partner(at, -1);
      depth += token(at) == ">" ? 1 : token(at) == "<" ? -1 : 0;
      if (depth == 0) return at;
    }
    return -1;
  }

  // Walks back from the token before <<< over name::space<arguments>, table[index], a.b, a->b, f(x) or (expression).
  Index kernel_start(Index at) const {
    for (; at >= 0; --at) {
      if (token(at) == ">") at = template_opener(at) - 1;
      if (is_any(at, ")]")) {
        at = partner(at, -1);
        if (token(at) == "[" || is_name(at - 1)) continue;
        return at;
      }
      if (!is_name(at)) return -1;
      if (token(at - 1) == "template") --at;
      const bool scope = spelled(at - 2, at - 1) == "::";
      if (scope && !is_name(at - 3) && token(at - 3) != ">") return at - 2;
      if (!scope && token(at - 1) != "." && spelled(at - 2, at - 1) != "->") return at;
      at -= token(at - 1) == "." ? 1 : 2;
    }
    return -1;
  }

  bool is_name(Index at) const {
    const std::string_view word = token(at);
    return is_identifier(word) && word != "else" && word != "do" && word != "return" && word != "if" && word != "for" &&
           word != "while" && word != "constexpr";
  }

  void rewrite_launch(Index open) {
    const Index start = kernel_start(open - 1);
    Index close = open + 3;
    for (; close < size() && token(close) != ";" && !(is_triple(close, ">") && token(close + 3) == "("); ++close) {
      if (is_any(close, "([{")) close = closer(close);
    }
    if (start < 0 || !is_triple(close, ">")) return;
    erase(open, open + 2);
    erase(close, close + 2);
    edit(start).insert(
        0, fmt::format("emu::launch([&](auto emu_tag) -> decltype(emu::pointer_to(emu_tag, {})) {{ return nullptr; }}, "
                       "[&](auto&... emu_arguments) {{ ",
                       spelled(start, open - 1)));
    edit(open) = "(emu_arguments...); }, emu::Configuration(";
    edit(close) = "))";
  }

  void rewrite_kernel(Index at) {
    erase(at, at);
    const Index body = next_mark(at, "{;");
    if (token(body) != "{") return;
    const Index bounds = find("__launch_bounds__", declaration_start(at), body);
    edit(body) += fmt::format(" emu::enter_kernel{};", bounds < 0 ? "()" : spelled(bounds + 1, closer(bounds + 1)));
  }

  void rewrite_shared(Index at) {
    const Index start = declaration_start(at);
    const Index end = next_mark(at, ";");
    // The mark is aligned enough for anything, and alignas may not follow `static`.
    if (const Index aligned = find("alignas", start, end); aligned >= 0) erase(aligned, closer(aligned + 1));
    const Index external = find("extern", start, end);
    if (external < 0) {
      edit(at) = fmt::format("{} __attribute__((aligned({})))", find("static", start, end) < 0 ? "static" : "",
                             EMU_SHARED_MARK);
      return;
    }
    // Each `name[]` becomes a reference to the one array of dynamic shared memory.
    erase(at, at);
    edit(external) = "static";
    for (Index name = at; name < end; ++name) {
      if (token(name + 1) != "[" || token(name + 2) != "]") continue;
      const Index stop = next_mark(name, ",;");
      if (stop >= size()) return;
      edit(name) = fmt::format("(&{})", token(name));
      edit(stop).insert(0, fmt::format(" = reinterpret_cast<decltype({})>(emu::dynamic_shared)", token(name)));
    }
  }

  // An empty statement only stops the optimiser, so it can be dropped.
  void rewrite_assembly(Index at) {
    Index open = at + 1;
    while (is_identifier(token(open))) ++open;
    if (token(open) != "(" || closer(open) >= size()) return;
    const bool empty = token(open + 1) == "\"\"" && is_any(open + 2, ":)");
    erase(at, closer(open));
    edit(at) = empty ? "static_cast<void>(0)" : "emu::inline_ptx()";
  }

  std::string_view text_;
  std::vector<std::string_view> tokens_;
  std::map<Index, std::string> replacements_;
};

}  // namespace

std::string rewrite_cuda(std::string_view preprocessed) { return Rewriter(preprocessed).run(); }

}  // namespace warplab

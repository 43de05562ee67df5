#include "grader/emulator/ptx/parser.h"

#include <array>
#include <charconv>
#include <set>

#include "grader/emulator/ptx/declarations.h"

namespace warplab::emulator {
namespace {

constexpr int deepest_scope = 64;

// The names that one pair of braces declares.
struct Braces {
  std::string suffix;
  std::map<std::string, Type, std::less<>> registers{};
  std::map<std::string, std::pair<std::uint64_t, Type>, std::less<>> numbered{};  // %r<10>
  std::set<std::string> others{};

  std::optional<Type> register_named(std::string_view name) const {
    if (const auto found = registers.find(name); found != registers.end()) return found->second;
    const std::size_t digits = name.find_last_not_of("0123456789") + 1;
    const auto found = numbered.find(name.substr(0, digits));
    std::uint64_t number = UINT64_MAX;
    std::from_chars(name.data() + digits, name.data() + name.size(), number);
    return found != numbered.end() && number < found->second.first ? std::optional(found->second.second) : std::nullopt;
  }

  void bind(Operand& operand, Function& function) const {
    for (Operand& part : operand.parts) bind(part, function);
    if (operand.is != Operand::Is::name) return;
    const std::optional<Type> type = register_named(operand.name);
    if (type || others.contains(operand.name)) operand.name += suffix;
    if (type) function.registers[operand.name] = *type;
  }
};

// A path has the escapes of C. Those for bytes beyond ASCII are octal.
std::string unquoted(std::string_view text) {
  std::string plain;
  for (std::size_t at = 1; at + 1 < text.size(); ++at) {
    unsigned code = 0;
    const char* const digits = text.data() + at + 1;
    if (text[at] == '\\' && at + 4 < text.size() && std::from_chars(digits, digits + 3, code, 8).ptr == digits + 3) {
      plain += static_cast<char>(code);
      at += 3;
    } else {
      plain += text[text[at] == '\\' ? ++at : at];
    }
  }
  return plain;
}

class Parser {
 public:
  explicit Parser(std::string_view text) : tokens_(text) {}

  Module parse() {
    while (!tokens_.peek().empty()) parse_directive();
    return std::move(module_);
  }

 private:
  void parse_directive() {
    if (!tokens_.at_directive()) tokens_.refuse();
    if (tokens_.take(".version") || tokens_.take(".address_size")) {
      tokens_.number();
    } else if (tokens_.take(".target")) {
      const std::string_view target = tokens_.word();
      if (target.starts_with("sm_"))
        std::from_chars(target.data() + 3, target.data() + target.size(), module_.architecture);
      while (tokens_.take(",")) tokens_.word();
    } else if (tokens_.take(".section")) {
      const std::string name(tokens_.take());
      tokens_.expect("{");
      module_.sections[name] = tokens_.skip_past("}");
    } else if (tokens_.take(".alias")) {
      tokens_.skip_past(";");
    } else if (!parse_remark()) {
      parse_definition();
    }
  }

  // These may stand anywhere.
  bool parse_remark() {
    if (tokens_.take(".file")) {
      std::string& path = module_.files[static_cast<int>(tokens_.integer())];
      while (tokens_.peek().starts_with('"')) {
        const std::string part = unquoted(tokens_.take());
        path = path.empty() || part.starts_with('/') ? part : path.append("/").append(part);
      }
      while (tokens_.take(",")) tokens_.number();
    } else if (tokens_.take(".loc")) {
      parse_location();
    } else if (tokens_.take(".pragma")) {
      tokens_.skip_past(";");
    } else {
      return false;
    }
    return true;
  }

  using Position = std::array<std::uint64_t, 3>;  // file, line and column

  std::uint32_t add_location(const Position& position, std::optional<std::uint32_t> inlined_at) {
    module_.locations.push_back({static_cast<int>(position[0]), static_cast<int>(position[1]), inlined_at});
    return latest_[position] = module_.locations.size() - 1;
  }

  void parse_location() {
    const auto position = [&] { return Position{tokens_.integer(), tokens_.integer(), tokens_.integer()}; };
    const Position own = position();
    std::optional<std::uint32_t> inlined_at;
    while (tokens_.take(",")) {
      if (tokens_.word() != "inlined_at") {
        if (tokens_.at_directive())
          tokens_.take();
        else
          parse_operand(tokens_);
        if (tokens_.take("+")) tokens_.integer();
        continue;
      }
      const Position caller = position();
      inlined_at = latest_.contains(caller) ? latest_[caller] : add_location(caller, std::nullopt);
    }
    location_ = add_location(own, inlined_at);
  }

  void parse_definition() {
    const bool external = tokens_.take(".extern");
    while (tokens_.take(".visible") || tokens_.take(".weak") || tokens_.take(".common")) {
    }
    if (tokens_.peek() == ".entry" || tokens_.peek() == ".func") return parse_function();
    Variable kind = parse_kind(tokens_);
    kind.external = external;
    do {
      module_.variables.push_back(parse_variable(tokens_, kind));
    } while (tokens_.take(","));
    tokens_.expect(";");
  }

  std::vector<Variable> parse_parameters() {
    std::vector<Variable> parameters;
    if (!tokens_.take("(")) return parameters;
    while (!tokens_.take(")")) {
      if (!parameters.empty()) tokens_.expect(",");
      parameters.push_back(parse_variable(tokens_, parse_kind(tokens_)));
    }
    return parameters;
  }

  void parse_function() {
    Function function{.name = "", .kernel = tokens_.take() == ".entry"};
    function.results = parse_parameters();
    function.name = tokens_.word();
    function.parameters = parse_parameters();
    while (tokens_.at_directive()) {
      if (parse_remark()) continue;
      const std::string_view limit = tokens_.take();
      std::uint64_t product = 1;
      for (; tokens_.at_number(); tokens_.take(",")) product *= tokens_.integer();
      if (limit == ".maxntid" || limit == ".reqntid") function.most_threads = product;
    }
    location_ = 0;
    function.defined = !tokens_.take(";");
    if (function.defined) parse_scope(function, 0);
    Function& known = module_.functions[function.name];
    if (!known.defined) known = std::move(function);
  }

  void parse_scope(Function& function, int depth) {
    if (depth > deepest_scope) tokens_.refuse();
    tokens_.expect("{");
    Braces scope{depth == 0 ? "" : "#" + std::to_string(++scopes_)};
    const std::size_t first = function.statements.size();
    while (!tokens_.take("}")) {
      if (parse_remark() || tokens_.take(";")) continue;
      if (tokens_.peek() == "{") {
        parse_scope(function, depth + 1);
      } else if (tokens_.at_directive()) {
        parse_declaration(function, scope);
      } else if (!parse_label(function, scope)) {
        function.statements.push_back(parse_statement());
      }
    }
    // A label may be used before it is declared, so names are bound only now.
    for (std::size_t index = first; index < function.statements.size(); ++index) {
      Statement& statement = function.statements[index];
      for (Operand& operand : statement.operands) scope.bind(operand, function);
      if (statement.guard) scope.bind(*statement.guard, function);
    }
  }

  void parse_declaration(Function& function, Braces& scope) {
    const bool is_register = tokens_.take(".reg");
    const Variable kind = parse_kind(tokens_);
    do {
      Variable variable = parse_variable(tokens_, kind);
      if (is_register && tokens_.take("<")) {
        scope.numbered[variable.name] = {tokens_.integer(), kind.type};
        tokens_.expect(">");
      } else if (is_register) {
        scope.registers[variable.name] = kind.type;
      } else {
        scope.others.insert(variable.name);
        variable.name += scope.suffix;
        function.variables.push_back(std::move(variable));
      }
    } while (tokens_.take(","));
    tokens_.expect(";");
  }

  bool parse_label(Function& function, Braces& scope) {
    Tokens ahead = tokens_;
    const std::string name(ahead.take());
    if (!ahead.take(":")) return false;
    tokens_ = ahead;
    scope.others.insert(name);
    if (tokens_.take(".branchtargets")) {
      do {
        function.jump_tables[name + scope.suffix].emplace_back(tokens_.word());
      } while (tokens_.take(","));
    } else if (tokens_.take(".callprototype") || tokens_.take(".calltargets")) {
      tokens_.skip_past(";");
    } else {
      function.labels[name + scope.suffix] = function.statements.size();
    }
    return true;
  }

  Statement parse_statement() {
    Tokens own = tokens_;
    Statement statement{.opcode = "", .location = location_, .text = tokens_.skip_past(";")};
    try {
      if (own.take("@")) statement.guard = parse_operand(own);
      std::string dotted(own.word());
      while (own.at_directive()) dotted += own.take();
      while (!own.take(";")) {
        if (!statement.operands.empty()) own.expect(",");
        statement.operands.push_back(parse_operand(own));
      }
      for (std::size_t dot = dotted.rfind('.'); dot != std::string::npos; dot = dotted.rfind('.')) {
        statement.modifiers.insert(statement.modifiers.begin(), dotted.substr(dot + 1));
        dotted.resize(dot);
      }
      statement.opcode = dotted;
    } catch (const SyntaxError&) {
      statement.operands.clear();
    }
    return statement;
  }

  Tokens tokens_;
  Module module_;
  std::map<Position, std::uint32_t> latest_;  // the location that was last given for each
  std::uint32_t location_ = 0;
  int scopes_ = 0;
};

}  // namespace

Module parse_ptx(std::string_view text) { return Parser(text).parse(); }

}  // namespace warplab::emulator

#include "tests/instructions/forms.h"

#include <cmath>
#include <cstdlib>
#include <sstream>

#include "tests/instructions/operands.h"

namespace warplab::instructions {
namespace {

// A row of the input has four sources of 8 bytes, and then the memory at %global. Each result has its own column of the
// output.
constexpr unsigned row_bytes = 48;
constexpr std::array<const char*, 4> source_names{"%a", "%b", "%c", "%e"};
constexpr std::array<const char*, 2> result_names{"%d", "%q"};

struct Form {
  std::string text;
  std::vector<OperandKind> results{};
  std::vector<OperandKind> sources{};
  unsigned rows = 0;
};

std::vector<std::string> parts_of(const std::string& text, char separator) {
  std::vector<std::string> parts{""};
  for (const char letter : text) letter == separator ? parts.push_back("") : parts.back().push_back(letter);
  return parts;
}

std::string with_type(const std::string& text, const std::string& type) {
  std::string result;
  for (const char letter : text) letter == '$' ? result += type : result += letter;
  return result;
}

std::vector<std::string> expanded(const std::string& text) {
  const std::size_t open = text.find('<'), close = text.find('>');
  if (open == std::string::npos) return {text};
  std::vector<std::string> texts;
  for (const std::string& choice : parts_of(text.substr(open + 1, close - open - 1), ',')) {
    for (const std::string& rest : expanded(text.substr(close + 1)))
      texts.push_back(text.substr(0, open).append(choice).append(rest));
  }
  return texts;
}

std::string statements_of(const Form& form) {
  if (form.text.find(' ') != std::string::npos) return form.text;
  std::string text = form.text + " %d";
  for (std::size_t index = 0; index < form.sources.size(); ++index) text.append(", ").append(source_names[index]);
  return text;
}

std::string register_type(const OperandKind& kind) {
  return kind.predicate ? ".pred" : ".b" + std::to_string(8 * std::max(kind.bytes, 2U));
}

std::string kernel_of(const Form& form) {
  std::ostringstream declarations, loads, stores;
  for (std::size_t index = 0; index < form.sources.size(); ++index) {
    const OperandKind& kind = form.sources[index];
    const char* name = source_names[index];
    declarations << ".reg " << register_type(kind) << ' ' << name << ";\n";
    loads << "ld.global" << (kind.predicate ? ".b32" : register_type(kind)) << ' ' << (kind.predicate ? "%r" : name)
          << ", [%in+" << 8 * index << "];\n";
    if (kind.predicate) loads << "setp.ne.u32 " << name << ", %r, 0;\n";
  }
  for (std::size_t index = 0, column = 0; index < form.results.size(); ++index) {
    const OperandKind& kind = form.results[index];
    const char* name = result_names[index];
    declarations << ".reg " << register_type(kind) << ' ' << name << ";\n";
    if (kind.predicate) stores << "selp.u32 %r, 1, 0, " << name << ";\n";
    stores << "mul.wide.u32 %rd, %row, " << kind.bytes << ";\nadd.u64 %rd, %rd, %output;\nst.global.b" << 8 * kind.bytes
           << " [%rd+" << column << "], " << (kind.predicate ? "%r" : name) << ";\n";
    column += form.rows * kind.bytes;
  }
  return R"(.version 8.3
.target sm_90
.address_size 64
.visible .entry test(.param .u64 input, .param .u64 output) {
.reg .pred %odd, %more;
.reg .b32 %row, %r, %r2, %shared;
.reg .b64 %input, %output, %in, %global, %local, %rd;
.shared .align 16 .b8 cells[512];
.local .align 16 .b8 cell[16];
)" + declarations.str() +
         R"(ld.param.u64 %input, [input];
ld.param.u64 %output, [output];
mov.u32 %row, %tid.x;
mov.u32 %shared, cells;
mad.lo.u32 %shared, %row, 16, %shared;
mov.u64 %local, cell;
and.b32 %r, %row, 1;
setp.ne.u32 %odd, %r, 0;
next_row:
mul.wide.u32 %in, %row, )" +
         std::to_string(row_bytes) + R"(;
add.u64 %in, %in, %input;
add.u64 %global, %in, 32;
)" + loads.str() +
         statements_of(form) + ";\n" + stores.str() + R"(add.u32 %row, %row, 32;
setp.lt.u32 %more, %row, )" +
         std::to_string(form.rows) + R"(;
@%more bra next_row;
ret;
}
)";
}

bool close_enough(const OperandKind& kind, const Tolerance& tolerance, std::uint64_t gpu, std::uint64_t emulated) {
  if (!kind.format) return false;
  const emulator::FloatFormat& format = *kind.format;
  for (unsigned element = 0; element < kind.elements; ++element, gpu >>= 16, emulated >>= 16) {
    const std::uint64_t a = format.magnitude(gpu), b = format.magnitude(emulated);
    const bool same_sign = ((gpu ^ emulated) & format.sign()) == 0;
    const std::uint64_t ulps = format.is_nan(a) || format.is_nan(b) ? 0 : tolerance.ulps;
    const double distance = std::fabs(from_format(format, gpu) - from_format(format, emulated));
    if (!(same_sign && std::max(a, b) - std::min(a, b) <= ulps) && !(distance < tolerance.absolute)) return false;
  }
  return true;
}

using Rows = std::vector<std::vector<std::uint64_t>>;

std::string differences(const Forms& forms, const Form& form, const Rows& rows, ByteView gpu, ByteView emulated) {
  constexpr unsigned most_shown = 6;
  std::ostringstream text;
  unsigned count = 0;
  std::size_t at = 0;
  for (std::size_t index = 0; index < form.results.size(); ++index) {
    const OperandKind& kind = form.results[index];
    for (const auto& sources : rows) {
      std::uint64_t expected = 0, found = 0;
      std::memcpy(&expected, &gpu[at], kind.bytes);
      std::memcpy(&found, &emulated[at], kind.bytes);
      at += kind.bytes;
      if (expected == found || close_enough(kind, forms.tolerance, expected, found)) continue;
      if ((forms.defined != nullptr && !forms.defined(sources)) || ++count > most_shown) continue;
      text << std::hex << "\n  " << result_names[index] << " is " << found << ", not " << expected << ", for";
      for (const std::uint64_t source : sources) text << ' ' << source;
    }
  }
  return count == 0 ? "" : std::to_string(count) + " results differ" + text.str();
}

Case case_of(const Forms& forms, const std::string& text, const std::string& signature, unsigned row_count) {
  Form form{.text = text, .rows = row_count};
  auto* kinds = &form.results;
  for (const std::string& word : parts_of(signature, ' ')) {
    if (word == "=") {
      kinds = &form.sources;
    } else {
      kinds->emplace_back(word);
    }
  }
  Case test{text + ": " + signature, kernel_of(form)};
  std::mt19937_64 random = random_for(test.name);
  Rows rows(row_count);
  test.input.resize(row_count * row_bytes);
  for (unsigned row = 0; row < row_count; ++row) {
    rows[row] = operand_row(form.sources, row, random);
    std::memcpy(&test.input[row * row_bytes], rows[row].data(), 8 * rows[row].size());
  }
  for (const OperandKind& kind : form.results) test.output_bytes += row_count * kind.bytes;
  test.compare = [forms, form, rows = std::move(rows)](ByteView gpu, ByteView emulated) {
    return differences(forms, form, rows, gpu, emulated);
  };
  return test;
}

}  // namespace

void add_forms(Cases& cases, unsigned rows, const std::vector<Forms>& table) {
  if (const char* more = std::getenv("WARPLAB_OPERAND_ROWS")) rows = std::stoi(more);
  for (const Forms& forms : table) {
    for (const std::string& type : parts_of(forms.types, ' ')) {
      for (const std::string& text : expanded(with_type(forms.text, type))) {
        cases.push_back(case_of(forms, text, with_type(forms.signature, type), rows));
      }
    }
  }
}

}  // namespace warplab::instructions

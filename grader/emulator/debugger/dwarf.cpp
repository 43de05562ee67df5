#include "grader/emulator/debugger/dwarf.h"

namespace warplab::emulator::debugger {
namespace {

enum class Attribute : std::uint16_t {
  location = 0x02,
  name = 0x03,
  byte_size = 0x0b,
  bit_size = 0x0d,
  low_pc = 0x11,
  high_pc = 0x12,
  const_value = 0x1c,
  upper_bound = 0x2f,
  abstract_origin = 0x31,
  count = 0x37,
  member_location = 0x38,
  decl_line = 0x3b,
  encoding = 0x3e,
  specification = 0x47,
  type = 0x49,
  call_file = 0x58,
  call_line = 0x59
};

enum class Form : std::uint8_t {
  address = 0x01,
  block2 = 0x03,
  block4 = 0x04,
  data2 = 0x05,
  data4 = 0x06,
  data8 = 0x07,
  string = 0x08,
  block = 0x09,
  block1 = 0x0a,
  data1 = 0x0b,
  flag = 0x0c,
  sdata = 0x0d,
  strp = 0x0e,
  udata = 0x0f,
  ref_addr = 0x10,
  ref4 = 0x13,
  flag_present = 0x19
};

enum class Operation : std::uint8_t { addr = 0x03, plus_uconst = 0x23, regx = 0x90, bregx = 0x92 };

// The shape that many entries share.
struct Abbreviation {
  Tag tag{};
  bool has_children = false;
  std::vector<std::pair<Attribute, Form>> attributes{};
};

struct Value {
  std::uint64_t number = 0;  // or the length of a block
  std::string_view text{};   // or a symbol
  std::optional<std::size_t> block{};
};

Section section_of(const Module& module, const std::string& name) {
  const auto found = module.sections.find(name);
  return Section(found == module.sections.end() ? "" : found->second);
}

std::map<std::uint64_t, Abbreviation> abbreviations_in(const Section& section) {
  std::map<std::uint64_t, Abbreviation> all;
  Cursor cursor(section, 0);
  while (const std::uint64_t code = cursor.leb128()) {
    Abbreviation& one = all[code] = {static_cast<Tag>(cursor.leb128()), cursor.fixed(1) != 0};
    while (const std::uint64_t attribute = cursor.leb128()) {
      one.attributes.emplace_back(static_cast<Attribute>(attribute), static_cast<Form>(cursor.leb128()));
    }
    cursor.leb128();
  }
  return all;
}

std::optional<Value> read_value(Cursor& cursor, Form form) {
  const auto block = [&](std::uint64_t bytes) {
    const Value value{bytes, {}, cursor.offset()};
    cursor.skip(bytes);
    return value;
  };
  // clang-format off
  switch (form) {
    case Form::flag_present: return Value{1};
    case Form::data1: case Form::flag: return Value{cursor.fixed(1)};
    case Form::data2: return Value{cursor.fixed(2)};
    case Form::data4: case Form::ref4: case Form::strp: return Value{cursor.fixed(4)};
    case Form::data8: case Form::ref_addr: return Value{cursor.fixed(8)};
    case Form::udata: return Value{cursor.leb128()};
    case Form::sdata: return Value{static_cast<std::uint64_t>(cursor.signed_leb128())};
    case Form::address: return Value{0, cursor.symbol()};
    case Form::string: return Value{0, cursor.text()};
    case Form::block1: return block(cursor.fixed(1));
    case Form::block2: return block(cursor.fixed(2));
    case Form::block4: return block(cursor.fixed(4));
    case Form::block: return block(cursor.leb128());
  }
  // clang-format on
  return std::nullopt;
}

// PTX has no numbers for registers, so the number spells the name.
std::string register_named(std::uint64_t number) {
  std::string name;
  for (; number != 0; number >>= 8) name.insert(name.begin(), static_cast<char>(number));
  return name;
}

void add_home(Entry& entry, Cursor expression, std::size_t bytes, const Range& range) {
  const std::size_t end = expression.offset() + bytes;
  const auto operation = static_cast<Operation>(expression.fixed(1));
  Home home{.range = range};
  if (operation == Operation::regx) {
    home.name = register_named(expression.leb128());
  } else if (operation == Operation::bregx) {
    home = {Home::Is::behind_register, register_named(expression.leb128()), expression.signed_leb128(), range};
  } else if (operation == Operation::addr) {
    home = {Home::Is::at_symbol, std::string(expression.symbol()), 0, range};
    if (expression.offset() < end) {
      if (static_cast<Operation>(expression.fixed(1)) != Operation::plus_uconst) return;
      home.offset = static_cast<std::int64_t>(expression.leb128());
    }
  }
  if (!home.name.empty() && expression.offset() == end) entry.homes.push_back(home);
}

void add_listed_homes(Entry& entry, Cursor list) {
  while (true) {
    const Range range{list.symbol(), list.symbol()};
    if (range.first.empty()) return;
    const std::size_t bytes = list.fixed(2);
    add_home(entry, list, bytes, range);
    list.skip(bytes);
  }
}

struct Reader {
  const Section& info;
  Section lists;
  std::map<std::size_t, Entry>& entries;

  // Returns false at a form that it does not know, after which nothing can be read.
  bool read(Entry& entry, const Abbreviation& abbreviation, Cursor& cursor) {
    entry.tag = abbreviation.tag;
    bool bit_field = false;
    for (const auto& [attribute, form] : abbreviation.attributes) {
      const std::optional<Value> value = read_value(cursor, form);
      if (!value) return false;
      set(entry, attribute, *value);
      bit_field = bit_field || attribute == Attribute::bit_size;
    }
    if (bit_field) entry.offset.reset();
    return true;
  }

  void set(Entry& entry, Attribute attribute, const Value& value) {
    // clang-format off
    switch (attribute) {
      case Attribute::name: entry.name = value.text; break;
      case Attribute::low_pc: entry.range.first = value.text; break;
      case Attribute::high_pc: entry.range.end = value.text; break;
      case Attribute::byte_size: entry.bytes = value.number; break;
      case Attribute::count: entry.count = value.number; break;
      case Attribute::upper_bound: entry.count = value.number + 1; break;
      case Attribute::encoding: entry.encoding = static_cast<Encoding>(value.number); break;
      case Attribute::call_file: entry.file = static_cast<int>(value.number); break;
      case Attribute::decl_line: case Attribute::call_line: entry.line = static_cast<int>(value.number); break;
      case Attribute::type: entry.type = &entries[value.number]; break;
      case Attribute::abstract_origin: case Attribute::specification: entry.origin = &entries[value.number]; break;
      case Attribute::const_value: if (!value.block) entry.constant = value.number; break;
      // The block is a plus_uconst.
      case Attribute::member_location: entry.offset = value.block ? Cursor(info, *value.block + 1).leb128() : value.number; break;
      case Attribute::location: locate(entry, value); break;
      default: break;
    }
    // clang-format on
  }

  void locate(Entry& entry, const Value& value) const {
    if (value.block) return add_home(entry, Cursor(info, *value.block), value.number, {});
    add_listed_homes(entry, Cursor(lists, value.number));
  }
};

// An inlined function comes from an abstract one, which may in turn come from a declaration.
void inherit_from_origins(Entry& entry) {
  const Entry* origin = entry.origin;
  for (int steps = 0; origin != nullptr && steps < 2; ++steps, origin = origin->origin) {
    if (entry.name.empty()) entry.name = origin->name;
    if (entry.type == nullptr) entry.type = origin->type;
    if (entry.line == 0) entry.line = origin->line;
  }
}

}  // namespace

bool Range::holds(const Function& function, std::size_t statement) const {
  if (first.empty()) return true;
  const auto from = function.labels.find(first);
  const auto to = function.labels.find(end);
  if (from == function.labels.end() || to == function.labels.end()) return false;
  return from->second <= statement && statement < to->second;
}

// A PTX file has one compilation unit.
Dwarf::Dwarf(const Module& module) : info_(section_of(module, ".debug_info")) {
  constexpr std::size_t header_bytes = 11;
  const auto abbreviations = abbreviations_in(section_of(module, ".debug_abbrev"));
  Reader reader{info_, section_of(module, ".debug_loc"), entries_};
  std::vector<Entry*> parents;
  for (Cursor cursor(info_, header_bytes); !cursor.at_end();) {
    Entry& entry = entries_[cursor.offset()];
    const std::uint64_t code = cursor.leb128();
    if (code == 0 && !parents.empty()) {
      parents.pop_back();
      continue;
    }
    const auto abbreviation = abbreviations.find(code);
    if (abbreviation == abbreviations.end() || !reader.read(entry, abbreviation->second, cursor)) break;
    if (!parents.empty()) parents.back()->children.push_back(&entry);
    if (abbreviation->second.has_children) parents.push_back(&entry);
  }
  for (auto& [offset, entry] : entries_) inherit_from_origins(entry);
}

const Entry* Dwarf::entry_of(const Function& function) const {
  for (const auto& [offset, entry] : entries_) {
    if (entry.tag == Tag::function && function.labels.contains(entry.range.first)) return &entry;
  }
  return nullptr;
}

const Entry* Dwarf::variable_at(std::string_view symbol) const {
  for (const auto& [offset, entry] : entries_) {
    if (entry.tag == Tag::variable && entry.homes.size() == 1 && entry.homes[0].name == symbol) return &entry;
  }
  return nullptr;
}

}  // namespace warplab::emulator::debugger

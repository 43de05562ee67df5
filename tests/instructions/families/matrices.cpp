// The tensor cores' instructions. Most floating-point operands are small integers, whose sums no rounding can change.
#include <cmath>

#include "grader/emulator/arithmetic/small_floats.h"
#include "tests/instructions/cases.h"

namespace warplab::instructions {
namespace {

using std::string;
using std::to_string;
namespace formats = emulator::formats;

unsigned bits_of(const string& type) {
  return type[0] == 'e' ? 8 : std::stoi(type.substr(type.find_first_of("0123456789")));
}

enum class Values { exact, any_bits, near_limits, fractions, special };

std::uint64_t draw_element(const string& type, Values values, std::mt19937_64& random) {
  const std::uint64_t bits = random();
  if (type == "s32" && values == Values::near_limits) return 0x80000000U + bits % 2048 - 1024;
  if (values == Values::any_bits || type[0] == 's' || type[0] == 'u' || type == "b1") return bits;
  const double fraction = static_cast<double>(bits >> 11) * 0x1p-52 - 1;
  if (type == "f64") return std::bit_cast<std::uint64_t>(fraction);
  const emulator::FloatFormat format = type == "f16"    ? formats::f16
                                       : type == "bf16" ? formats::bf16
                                       : type == "e4m3" ? formats::e4m3
                                       : type == "e5m2" ? formats::e5m2
                                                        : formats::f32;
  if (values == Values::special && bits % 64 == 0) return format.infinity() + random() % 2 * format.sign();
  if (values == Values::special && bits % 256 == 1) return format.nan() + format.sign();
  if (values == Values::special && type == "f16" && bits % 4 == 2) return random() % format.smallest_normal();
  const double value = values == Values::fractions ? fraction : static_cast<double>(random() % 15) - 7;
  return emulator::to_format(format, value) | (type == "tf32" ? bits & 0x1fff : 0);
}

// Writes a kernel piece by piece, and its input beside it.
class Builder {
 public:
  explicit Builder(const string& name, unsigned threads = 32) : random_(random_for(name)) {
    case_.name = name;
    case_.threads = threads;
  }

  void add(const string& statements) { body_ += "  " + statements + "\n"; }

  // Appends to the input, and returns the offset of what it has appended.
  string draw(const string& type, std::size_t bytes, Values values) {
    const std::size_t offset = case_.input.size();
    const unsigned bits = bits_of(type);
    for (std::size_t done = 0; done < bytes; done += 8) {
      std::uint64_t word = 0;
      for (unsigned bit = 0; bit < 64; bit += bits) {
        word |= (draw_element(type, values, random_) & (~0ULL >> (64 - bits))) << bit;
      }
      append(case_.input, word);
    }
    return to_string(offset);
  }

  // Fills the array `staged` in shared memory.
  void stage(const string& type, std::size_t bytes, Values values) {
    const string offset = draw(type, bytes, values);
    declarations_ += "  .shared .align 1024 .b8 staged[" + to_string(bytes) + "];\n";
    add("mov.u64 %shared, staged; add.u64 %at, %shared, %own4;");
    add("add.u64 %from, %in, %own4;");
    for (std::size_t done = 0; done < bytes; done += 4 * case_.threads) {
      add("ld.global.b32 %word, [%from+" + to_string(std::stoul(offset) + done) + "]; st.shared.b32 [%at+" +
          to_string(done) + "], %word;");
    }
    add("bar.sync 0;");
  }

  struct Fragment {
    std::vector<string> registers;
    unsigned bytes;
    string list;  // as an operand
  };

  Fragment declare(const string& type, unsigned count) {
    Fragment fragment{{}, type == "f64" ? 8U : 4U, "{"};
    for (unsigned i = 0; i < count; ++i) {
      fragment.registers.push_back("%v" + to_string(registers_++));
      const string kind = type == "f64" || type == "f32" ? type : "b32";
      declarations_ += "  .reg ." + kind + " " + fragment.registers.back() + ";\n";
      fragment.list += fragment.registers.back() + (i + 1 < count ? ", " : "}");
    }
    return fragment;
  }

  // Registers past the first `distinct` repeat those.
  Fragment load(const string& type, unsigned count, Values values, unsigned distinct = 128) {
    Fragment fragment = declare(type, count);
    std::vector<string> offsets;
    add("add.u64 %from, %in, %own" + to_string(fragment.bytes) + ";");
    for (unsigned i = 0; i < count; ++i) {
      offsets.push_back(i < distinct ? draw(type, fragment.bytes * case_.threads, values) : offsets[i % distinct]);
      add("ld.global.b" + to_string(8 * fragment.bytes) + " " + fragment.registers[i] + ", [%from+" + offsets[i] +
          "];");
    }
    return fragment;
  }

  void store(const Fragment& fragment) {
    add("add.u64 %at, %out, %own" + to_string(fragment.bytes) + ";");
    for (const string& name : fragment.registers) {
      add("st.global.b" + to_string(8 * fragment.bytes) + " [%at+" + to_string(case_.output_bytes) + "], " + name +
          ";");
      case_.output_bytes += fragment.bytes * case_.threads;
    }
  }

  void store_staged(std::size_t bytes) {
    const Fragment words = declare("b32", bytes / 4 / case_.threads);
    add("bar.sync 0; add.u64 %from, %shared, %own4;");
    for (std::size_t i = 0; i < words.registers.size(); ++i) {
      add("ld.shared.b32 " + words.registers[i] + ", [%from+" + to_string(4 * i * case_.threads) + "];");
    }
    store(words);
  }

  Case& result() { return case_; }

  Case finish() {
    case_.ptx =
        ".version 8.4\n.target sm_90a\n.address_size 64\n"
        ".visible .entry test(.param .u64 input, .param .u64 output) {\n"
        "  .reg .b64 %in, %out, %own4, %own8, %from, %at, %shared, %left, %right; .reg .b32 %thread, %word;\n"
        "  .reg .pred %adds;\n" +
        declarations_ +
        "  ld.param.u64 %in, [input]; ld.param.u64 %out, [output];\n"
        "  mov.u32 %thread, %tid.x; mul.wide.u32 %own4, %thread, 4; mul.wide.u32 %own8, %thread, 8;\n" +
        body_ + "  ret;\n}\n";
    return case_;
  }

 private:
  Case case_;
  std::mt19937_64 random_;
  string declarations_;
  string body_;
  unsigned registers_ = 0;
};

struct Shape {
  unsigned m, n, k;

  string name() const { return "m" + to_string(m) + "n" + to_string(n) + "k" + to_string(k); }
};

unsigned registers_for(unsigned elements, const string& type, unsigned threads = 32) {
  return elements * std::min(bits_of(type), 32U) / 32 / threads;
}

struct Types {
  string d, a, b, c;

  string name() const { return d + "." + a + "." + b + "." + c; }
};

// A tensor core sums with fewer digits than the emulator, and in another order.
string compare_sums(ByteView gpu, ByteView emulated) {
  for (std::size_t i = 0; i < gpu.size() / 4; ++i) {
    const auto expected = element<float>(gpu, i);
    const auto got = element<float>(emulated, i);
    if (element<std::uint32_t>(gpu, i) == element<std::uint32_t>(emulated, i)) continue;
    if (std::abs(expected - got) <= 2e-6F * std::max(1.0F, std::abs(expected)) && std::isfinite(expected)) continue;
    return "sum " + to_string(i) + " is " + to_string(got) + ", not " + to_string(expected);
  }
  return "";
}

Case product(const string& opcode, const Shape& shape, const Types& types, Values values = Values::exact) {
  const string note = values == Values::fractions ? " on fractions" : values == Values::special ? " on NaN" : "";
  Builder kernel(opcode + note);
  const unsigned products = shape.k == 4 && types.a == "f16" ? 4 : 1;
  const auto multiplicand = [&](const string& type, unsigned lines) {
    const unsigned distinct = registers_for(products * lines * shape.k, type);
    return kernel.load(type, opcode[0] == 'w' && type == "f16" ? 8 : distinct, values, distinct).list;
  };
  const string a = multiplicand(types.a, shape.m);
  const string b = multiplicand(types.b, shape.n);
  const auto c = kernel.load(types.c, registers_for(products * shape.m * shape.n, types.c), values);
  const auto d = kernel.declare(types.d, registers_for(products * shape.m * shape.n, types.d));
  kernel.add(opcode + " " + d.list + ", " + a + ", " + b + ", " + c.list + ";");
  kernel.store(d);
  if (!note.empty()) kernel.result().compare = compare_sums;
  return kernel.finish();
}

void add_mma(Cases& cases) {
  const auto add = [&](Shape shape, const Types& types, const string& more = "", Values values = Values::exact) {
    const string opcode = "mma.sync.aligned." + shape.name() + ".row.col." + types.name() + more;
    cases.push_back(product(opcode, shape, types, values));
  };
  for (const unsigned k : {8, 16}) {
    for (const string sum : {"f16", "f32"}) add({16, 8, k}, {sum, "f16", "f16", sum});
    add({16, 8, k}, {"f32", "bf16", "bf16", "f32"});
    add({16, 8, k / 2}, {"f32", "tf32", "tf32", "f32"});
  }
  for (const Values values : {Values::fractions, Values::special}) {
    for (const string type : {"f16", "bf16"}) add({16, 8, 16}, {"f32", type, type, "f32"}, "", values);
    add({16, 8, 8}, {"f32", "tf32", "tf32", "f32"}, "", values);
  }
  for (const string a : {"e4m3", "e5m2"}) {
    for (const string b : {"e4m3", "e5m2"}) add({16, 8, 32}, {"f32", a, b, "f32"});
  }
  for (const Shape shape : {Shape{8, 8, 4}, {16, 8, 4}, {16, 8, 8}, {16, 8, 16}})
    add(shape, {"f64", "f64", "f64", "f64"});
  for (const Shape shape : {Shape{8, 8, 16}, {16, 8, 16}, {16, 8, 32}}) {
    for (const unsigned bits : {8, 4}) {
      const Shape scaled{shape.m, shape.n, shape.k * 8 / bits};
      const string s = "s" + to_string(bits);
      const string u = "u" + to_string(bits);
      add(scaled, {"s32", s, u, "s32"}, "", Values::near_limits);
      add(scaled, {"s32", u, s, "s32"});
      add(scaled, {"s32", s, s, "s32"}, ".satfinite", Values::near_limits);
    }
    for (const string how : {".and.popc", ".xor.popc"}) add({shape.m, 8, 8 * shape.k}, {"s32", "b1", "b1", "s32"}, how);
  }
  for (const string layouts : {"row.col", "col.row", "row.row", "col.col"}) {
    const Types types{layouts == "row.col" ? "f16" : "f32", "f16", "f16", layouts[0] == 'r' ? "f16" : "f32"};
    cases.push_back(product("mma.sync.aligned.m8n8k4." + layouts + "." + types.name(), {8, 8, 4}, types));
  }
}

void add_tile_moves(Cases& cases) {
  for (const bool loads : {true, false}) {
    for (const unsigned tiles : {1, 2, 4}) {
      for (const string more : {".shared", ".trans.shared", ""}) {
        const string opcode = (loads ? "ld" : "st") + ("matrix.sync.aligned.m8n8.x" + to_string(tiles)) + more + ".b16";
        Builder kernel(opcode);
        kernel.stage("b16", 640, Values::any_bits);
        const auto fragment = loads ? kernel.declare("b32", tiles) : kernel.load("b32", tiles, Values::any_bits);
        kernel.add("mul.lo.u32 %word, %thread, 13; and.b32 %word, %word, 31; mad.wide.u32 %at, %word, 16, %shared;");
        if (more.empty()) kernel.add("cvta.shared.u64 %at, %at;");
        kernel.add(opcode + (loads ? " " + fragment.list + ", [%at+32];" : " [%at+32], " + fragment.list + ";"));
        loads ? kernel.store(fragment) : kernel.store_staged(640);
        cases.push_back(kernel.finish());
      }
    }
  }
  Builder kernel("movmatrix");
  const auto tile = kernel.load("b32", 1, Values::any_bits);
  kernel.add("movmatrix.sync.aligned.m8n8.trans.b16 " + tile.registers[0] + ", " + tile.registers[0] + ";");
  kernel.store(tile);
  cases.push_back(kernel.finish());
}

// `matrix` is a, b or c for a load, and d for a store. Random bits show which element each lane gets.
Case wmma_transfer(char matrix, const Shape& shape, const string& type, const string& layout, const string& space) {
  const string opcode = string(matrix == 'd' ? "wmma.store." : "wmma.load.") + matrix + ".sync.aligned." + layout +
                        "." + shape.name() + space + "." + type;
  Builder kernel(opcode);
  const unsigned rows = matrix == 'b' ? shape.k : shape.m;
  const unsigned columns = matrix == 'a' ? shape.k : shape.n;
  const unsigned stride = (layout == "row" ? columns : rows) + (space.empty() ? 0 : 128 / bits_of(type));
  const string stride_operand = space.empty() ? ";" : ", " + to_string(stride) + ";";
  const std::size_t bytes = ((layout == "row" ? rows : columns) * stride * bits_of(type) / 8 + 127) / 128 * 128;
  const unsigned count = matrix < 'c' && type == "f16" ? 8 : registers_for(rows * columns, type);
  const bool shared = space == ".shared";
  if (shared) kernel.stage(type, bytes, Values::any_bits);
  if (matrix == 'd') {
    const auto fragment = kernel.load(type, count, Values::any_bits);
    kernel.add(opcode + (shared ? " [%shared], " : " [%out], ") + fragment.list + stride_operand);
    if (shared) kernel.store_staged(bytes);
    kernel.result().output_bytes = bytes;
  } else {
    if (!shared) kernel.draw(type, bytes, Values::any_bits);
    const auto fragment = kernel.declare(type, count);
    kernel.add(opcode + " " + fragment.list + (shared ? ", [%shared]" : ", [%in]") + stride_operand);
    kernel.store(fragment);
  }
  return kernel.finish();
}

void add_wmma(Cases& cases) {
  unsigned turn = 0;
  const auto add_transfers = [&](const Shape& shape, const string& matrices, const string& type) {
    for (const char matrix : matrices) {
      for (const string layout : {"row", "col"}) {
        if (bits_of(type) < 8 && (layout == "row") != (matrix == 'a')) continue;
        const string space = std::array{".shared", ".global", ""}[turn++ % 3];
        cases.push_back(wmma_transfer(matrix, shape, type, layout, space));
      }
    }
  };
  const auto add_product = [&](const Shape& shape, const string& layouts, const Types& types, const string& more = "") {
    const string named = types.a == "f16" ? types.d + "." + types.c : types.name();
    const string opcode = "wmma.mma.sync.aligned." + layouts + "." + shape.name() + more + "." + named;
    cases.push_back(product(opcode, shape, types, more == ".satfinite" ? Values::near_limits : Values::exact));
  };
  for (const Shape shape : {Shape{16, 16, 16}, {32, 8, 16}, {8, 32, 16}}) {
    for (const string type : {"f16", "bf16", "s8"}) add_transfers(shape, "ab", type);
    for (const string type : {"f16", "f32"}) add_transfers(shape, "cd", type);
    add_transfers(shape, "c", "s32");
    for (const string layouts : {"row.col", "col.row"}) {
      add_product(shape, layouts, {"f32", "f16", "f16", "f32"});
      add_product(shape, layouts, {"f32", "bf16", "bf16", "f32"});
      add_product(shape, layouts, {"s32", "s8", "s8", "s32"});
    }
    add_product(shape, "row.row", {"f16", "f16", "f16", "f16"});
    add_product(shape, "col.col", {"f16", "f16", "f16", "f32"});
    add_product(shape, "row.row", {"f32", "f16", "f16", "f16"});
    add_product(shape, "col.col", {"s32", "u8", "u8", "s32"}, ".satfinite");
  }
  add_transfers({16, 16, 8}, "ab", "tf32");
  add_transfers({16, 16, 8}, "cd", "f32");
  for (const string layouts : {"row.col", "col.row"}) add_product({16, 16, 8}, layouts, {"f32", "tf32", "tf32", "f32"});
  add_transfers({8, 8, 4}, "abcd", "f64");
  for (const string mode : {".rn", ".rz", ".rm", ".rp"})
    add_product({8, 8, 4}, "col.row", {"f64", "f64", "f64", "f64"}, mode);
  add_transfers({8, 8, 32}, "ab", "s4");
  add_transfers({8, 8, 32}, "cd", "s32");
  add_transfers({8, 8, 128}, "ab", "b1");
  add_product({8, 8, 32}, "row.col", {"s32", "s4", "s4", "s32"});
  cases.push_back(product("wmma.mma.xor.popc.sync.aligned.row.col.m8n8k128.s32.b1.b1.s32", {8, 8, 128},
                          {"s32", "b1", "b1", "s32"}));
}

// A matrix descriptor, with its start as an offset into the staged bytes.
struct Descriptor {
  std::uint64_t start, leading, stride;
  std::uint64_t swizzle = 0;  // 1, 2 and 3 stand for 128, 64 and 32 bytes
  std::uint64_t base = 0;

  string bits() const {
    return to_string(start / 16 | leading / 16 << 16 | stride / 16 << 32 | base << 49 | swizzle << 62) + "U";
  }
};

// Without a descriptor, A is in registers. `rest` is the operands after B.
Case warpgroup_product(const string& name, unsigned n, const Types& types, std::optional<Descriptor> a, Descriptor b,
                       const string& rest, const string& more = "") {
  Builder kernel("wgmma " + name, 128);
  kernel.stage(types.b, 16384, Values::exact);
  const string left = a ? "%left" : kernel.load(types.a, 4, Values::exact).list;
  const auto sums = kernel.load(types.d, registers_for(64 * n, types.d, 128), Values::near_limits);
  kernel.add("and.b64 %at, %shared, 0x3ffff; shr.u64 %at, %at, 4; add.u64 %right, %at, " + b.bits() + ";");
  if (a) kernel.add("add.u64 %left, %at, " + a->bits() + ";");
  kernel.add("setp.eq.u64 %adds, %out, 0;");
  kernel.add("fence.proxy.async; bar.sync 0; wgmma.fence.sync.aligned;");
  kernel.add("wgmma.mma_async.sync.aligned." + Shape{64, n, 256 / bits_of(types.a)}.name() + "." + types.d + "." +
             types.a + "." + types.b + more + " " + sums.list + ", " + left + ", %right, " + rest + ";");
  kernel.add("wgmma.commit_group.sync.aligned; wgmma.wait_group.sync.aligned 0;");
  kernel.store(sums);
  return kernel.finish();
}

void add_wgmma(Cases& cases) {
  const Types halves{"f16", "f16", "f16", ""};
  const Descriptor a{48, 1280, 144};
  const Descriptor b{8192, 128, 384};
  const auto add = [&](const string& name, unsigned n, const Types& types, std::optional<Descriptor> left,
                       Descriptor right, const string& rest, const string& more = "") {
    cases.push_back(warpgroup_product(name, n, types, left, right, rest, more));
  };
  add("f16", 24, {"f32", "f16", "f16", ""}, a, b, "1, 1, 1, 0, 0");
  add("transposed", 16, halves, a, b, "1, -1, 1, 1, 1");
  add("from registers", 16, halves, {}, b, "1, -1, -1, 1");
  add("without the old sums", 8, halves, a, b, "%adds, 1, 1, 0, 0");
  add("bf16", 8, {"f32", "bf16", "bf16", ""}, a, b, "0, 1, 1, 0, 0");
  add("tf32", 8, {"f32", "tf32", "tf32", ""}, {}, b, "1, 1, -1");
  add("e4m3 and e5m2", 8, {"f32", "e4m3", "e5m2", ""}, {}, b, "1, 1, 1");
  add("s8", 8, {"s32", "s8", "s8", ""}, a, b, "1");
  add("u8 that saturates", 8, {"s32", "u8", "s8", ""}, {}, b, "1", ".satfinite");
  add("b1", 8, {"s32", "b1", "b1", ""}, a, b, "1", ".and.popc");
  for (const std::uint64_t swizzle : {1, 2, 3}) {
    const std::uint64_t bytes = 256 >> swizzle;
    const string name = "swizzled by " + to_string(bytes) + " bytes";
    add(name, 16, halves, {{bytes - 32, 16, 8 * bytes, swizzle}}, {8192, 16, 2048, swizzle}, "1, 1, 1, 0, 0");
    add(name + " and transposed", bytes / 2 + 8, halves, {{0, 2048, 1024, swizzle}}, {8192, 1024, 3072, swizzle},
        "1, 1, 1, 1, 1");
    add(name + " from a base offset", 8, halves, {}, {8192 + 384, 16, 1024, swizzle, 3}, "1, 1, 1, 0");
  }
}

void add_cases(Cases& cases) {
  add_mma(cases);
  add_tile_moves(cases);
  add_wmma(cases);
  add_wgmma(cases);
}

const Family family(add_cases);

}  // namespace
}  // namespace warplab::instructions

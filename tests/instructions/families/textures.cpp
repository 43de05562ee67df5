// Texture lookups inside a texture, at its edges and beyond them.
#include <cmath>

#include "grader/emulator/arithmetic/small_floats.h"
#include "tests/instructions/cases.h"

namespace warplab::instructions {
namespace {

using emulator::Texture;
using std::string;
using Addressing = Texture::Addressing;
using Channel = Texture::Channel;

constexpr unsigned threads = 64;

// A thread's coordinates are %x, %y and %z, and its results are %r, %g, %b and %a.
string kernel_with(const string& statements) {
  return ".version 8.4\n.target sm_90a\n.address_size 64\n"
         ".visible .entry test(.param .u64 input, .param .u64 output, .param .u64 texture) {\n"
         "  .reg .b64 %in, %out, %texture, %own; .reg .b32 %thread, %x, %y, %z, %w, %r, %g, %b, %a;\n"
         "  ld.param.u64 %in, [input]; ld.param.u64 %out, [output]; ld.param.u64 %texture, [texture];\n"
         "  mov.u32 %thread, %tid.x; mul.wide.u32 %own, %thread, 16;\n"
         "  add.u64 %in, %in, %own; add.u64 %out, %out, %own; ld.global.v4.b32 {%x, %y, %z, %w}, [%in];\n  " +
         statements + "\n  st.global.v4.b32 [%out], {%r, %g, %b, %a};\n  ret;\n}\n";
}

float unit_fraction(std::mt19937_64& random) { return static_cast<float>(random() >> 40) * 0x1p-24F; }

Bytes random_texels(const Texture& texture, std::mt19937_64& random) {
  Bytes texels;
  for (std::size_t i = 0; i < texture.extent[0] * texture.extent[1] * texture.extent[2] * texture.channels; ++i) {
    const float fraction = unit_fraction(random);
    std::uint32_t bits = random();
    if (texture.channel == Channel::floating) {
      bits = texture.channel_bytes == 2 ? emulator::to_half(fraction) : std::bit_cast<std::uint32_t>(fraction);
    }
    for (unsigned byte = 0; byte < texture.channel_bytes; ++byte) texels.push_back(bits >> 8 * byte);
  }
  return texels;
}

// In texels: half of them inside, a quarter around the texture, and a quarter on the edges and centres of texels.
float random_position(unsigned thread, float size, std::mt19937_64& random) {
  const float inside = unit_fraction(random) * size;
  if (thread % 2 == 0) return inside;
  return thread % 4 == 1 ? 5 * inside - 2 * size : std::floor(3 * inside - size / 2) / 2;
}

Comparison within(float tolerance) {
  return [tolerance](ByteView gpu, ByteView emulated) -> string {
    for (std::size_t i = 0; i < gpu.size() / 4; ++i) {
      const auto expected = element<float>(gpu, i);
      const auto got = element<float>(emulated, i);
      if (std::abs(expected - got) <= tolerance) continue;
      return "value " + std::to_string(i) + " is " + std::to_string(got) + ", not " + std::to_string(expected);
    }
    return "";
  };
}

// `opcode` ends with the type of the coordinates.
Case lookup(const string& note, const string& opcode, const Texture& texture, const string& more_operands = "") {
  const unsigned dimensions = texture.extent[2] > 1 ? 3 : texture.extent[1] > 1 ? 2 : 1;
  const string coordinates = std::array{"{%x}", "{%x, %y}", "{%x, %y, %z, %z}"}[dimensions - 1];
  Case made;
  made.name = opcode + " " + note;
  made.ptx = kernel_with(opcode + " {%r, %g, %b, %a}, [%texture, " + coordinates + "]" + more_operands + ";");
  made.threads = threads;
  made.output_bytes = 16 * threads;
  std::mt19937_64 random = random_for(made.name);
  made.texture = {texture, dimensions, random_texels(texture, random)};
  for (unsigned i = 0; i < 4 * threads; ++i) {
    const auto size = static_cast<float>(texture.extent[i % 4 % 3]);
    const float position = random_position(i / 4, size, random);
    if (opcode.ends_with("s32")) {
      append(made.input, static_cast<std::int32_t>(position));
    } else {
      append(made.input, texture.normalized_coordinates ? position / size : position);
    }
  }
  if (texture.interpolates && opcode.starts_with("tex"))
    made.compare = within(texture.normalized_values ? 1e-4F : 2e-7F);
  return made;
}

Texture texture_of(std::array<std::uint64_t, 3> extent, Channel channel, unsigned channels, unsigned channel_bytes) {
  Texture texture;
  texture.extent = extent;
  texture.channel = channel;
  texture.channels = channels;
  texture.channel_bytes = channel_bytes;
  texture.addressing.fill(Addressing::clamp);
  return texture;
}

void add_formats(Cases& cases) {
  struct Format {
    string name;
    string result;
    Channel channel;
    unsigned channels;
    unsigned bytes;
  };
  const std::vector<Format> formats{{"float", "f32", Channel::floating, 1, 4},
                                    {"half2", "f32", Channel::floating, 2, 2},
                                    {"int4", "s32", Channel::signed_integer, 4, 4},
                                    {"char2", "s32", Channel::signed_integer, 2, 1},
                                    {"ushort", "u32", Channel::unsigned_integer, 1, 2},
                                    {"normalized uchar4", "f32", Channel::unsigned_integer, 4, 1},
                                    {"normalized char4", "f32", Channel::signed_integer, 4, 1},
                                    {"normalized ushort2", "f32", Channel::unsigned_integer, 2, 2},
                                    {"normalized short", "f32", Channel::signed_integer, 1, 2}};
  for (const Format& format : formats) {
    Texture texture = texture_of({50, 1, 1}, format.channel, format.channels, format.bytes);
    texture.normalized_values = format.name.starts_with("normalized");
    texture.linear_memory = true;
    cases.push_back(lookup(format.name + " in linear memory", "tex.1d.v4." + format.result + ".s32", texture));
    texture.linear_memory = false;
    texture.extent = {7, 5, 1};
    texture.addressing[1] = Addressing::border;
    texture.interpolates = format.result == "f32";
    cases.push_back(lookup(format.name, "tex.2d.v4." + format.result + ".f32", texture));
  }
}

void add_addressing(Cases& cases) {
  const std::array<string, 4> modes{"wrap", "clamp", "mirror", "border"};
  for (unsigned variant = 0; variant < 16; ++variant) {
    Texture texture = texture_of({8, 6, 1}, Channel::floating, 4, 4);
    texture.addressing.fill(static_cast<Addressing>(variant % 4));
    texture.normalized_coordinates = (variant & 4) != 0;
    texture.interpolates = (variant & 8) != 0;
    texture.border = {0.25F, 0.5F, 0.75F, 1};
    const string note = modes[variant % 4] + (texture.normalized_coordinates ? " normalized" : "") +
                        (texture.interpolates ? " linear" : " point");
    cases.push_back(lookup(note, "tex.2d.v4.f32.f32", texture));
    if (variant % 2 == 1 && variant < 4) cases.push_back(lookup(note, "tex.2d.v4.f32.s32", texture));
    if (variant == 1 || variant == 12) cases.push_back(lookup(note, "tld4.g.2d.v4.f32.f32", texture));
    if (variant == 9) cases.push_back(lookup(note, "tex.level.2d.v4.f32.f32", texture, ", 0f40000000"));
    if (variant % 5 != 4 && variant != 1) continue;
    texture.extent = {11, 1, 1};
    cases.push_back(lookup(note, "tex.1d.v4.f32.f32", texture));
    texture.extent = {5, 4, 3};
    cases.push_back(lookup(note, "tex.3d.v4.f32.f32", texture));
  }
}

void add_cases(Cases& cases) {
  add_formats(cases);
  add_addressing(cases);
  Case sizes = lookup("", "txq", texture_of({5, 4, 3}, Channel::floating, 1, 4));
  sizes.name = "txq";
  sizes.ptx = kernel_with(
      "txq.width.b32 %r, [%texture]; txq.height.b32 %g, [%texture]; txq.depth.b32 %b, [%texture]; mov.b32 %a, 0;");
  cases.push_back(sizes);
}

const Family family(add_cases);

}  // namespace
}  // namespace warplab::instructions

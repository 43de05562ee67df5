// The video instructions, which work on bytes and halves of registers. CUDA's SIMD intrinsics and CUB use them.
#include <algorithm>
#include <cstdlib>

#include "grader/emulator/arithmetic/families.h"

namespace warplab::emulator::arithmetic {
namespace {

enum class VideoOperation : std::uint8_t { add, sub, absdiff, min, max, avrg, shl, shr, set, mad, none };

// In the order of VideoOperation. Those of SIMD forms end in 2 or 4.
constexpr std::array<std::string_view, 10> video_opcodes{"vadd",  "vsub", "vabsdiff", "vmin", "vmax",
                                                         "vavrg", "vshl", "vshr",     "vset", "vmad"};

// Which parts of a register an operand means. `.b3210` is 8 bits and 0x3210.
struct Selection {
  std::uint16_t indices;
  std::uint8_t bits;
  bool is_signed;
};

struct Video {
  Selection d, a, b;  // for a SIMD form, d's indices are a mask
  VideoOperation operation : 4;
  VideoOperation second : 4;  // between the result and c
  std::uint8_t elements;
  std::uint8_t relations : 3;  // for vset: less, equal and greater
  std::uint8_t scale : 4;      // for vmad: a shift to the right
  bool saturates : 1;
  bool wraps : 1;
  bool negates_product : 1;
  bool negates_c : 1;
  bool plus_one : 1;
  std::uint8_t unused : 4;
};

S64 part_of(U64 word, const Selection& selection, unsigned element = 0) {
  const unsigned index = selection.indices >> 4 * element & 15;
  return extended(word >> index * selection.bits, selection.bits, selection.is_signed);
}

S64 video_result(const Video& video, VideoOperation operation, S64 a, S64 b) {
  const S64 count = video.wraps ? b & 31 : std::clamp<S64>(b, 0, 32);
  switch (operation) {
    case VideoOperation::add:
      return a + b;
    case VideoOperation::sub:
      return a - b;
    case VideoOperation::absdiff:
      return std::abs(a - b);
    case VideoOperation::min:
      return std::min(a, b);
    case VideoOperation::max:
      return std::max(a, b);
    case VideoOperation::avrg:
      return (a + b + (a + b >= 0)) >> 1;
    case VideoOperation::shl:
      return extended(static_cast<U64>(a) << count, 34, true);
    case VideoOperation::shr:
      return a >> count;
    case VideoOperation::set:
      return video.relations >> ((a >= b) + (a > b)) & 1;
    default:
      return a;
  }
}

S64 clamped_to(S64 value, unsigned bits, bool with_sign) {
  const S64 highest = low_bits(bits - with_sign);
  return std::clamp<S64>(value, with_sign ? -highest - 1 : 0, highest);
}

U32 merged(U32 into, S64 value, unsigned bits, unsigned index) {
  const U32 mask = low_bits(bits) << bits * index;
  return (into & ~mask) | (static_cast<U64>(value) << bits * index & mask);
}

// ptxas expands a scalar form into other instructions. At the edges they do not give what the PTX manual says, and this
// follows the GPU: in what saturates, in what a minimum compares, and in the half that goes to .h1.
U32 scalar_video(const Video& video, U32 a, U32 b, U32 c) {
  const Selection& d = video.d;
  S64 value = video_result(video, video.operation, part_of(a, video.a), part_of(b, video.b));
  if (video.saturates && d.bits < 32) {
    value = std::min<U64>(value, low_bits(d.bits - d.is_signed));
  } else if (video.saturates) {
    value = d.is_signed || video.operation == VideoOperation::shl ? clamped_to(value, 32, d.is_signed)
                                                                  : std::max<S64>(value, 0);
  }
  if (video.operation == VideoOperation::add || video.operation == VideoOperation::sub) value = static_cast<S32>(value);
  if (video.second != VideoOperation::none) {
    const bool with_sign = video.operation == VideoOperation::set ? video.a.is_signed : d.is_signed;
    if (!with_sign && value < 0) value += S64{1} << 40;
    return video_result(video, video.second, value, extended(c, 32, with_sign));
  }
  return merged(c, d.bits == 16 ? value >> 16 * d.indices : value, d.bits, d.indices);
}

U32 simd_video(const Video& video, U32 a, U32 b, U32 c) {
  const U64 both = U64{b} << 32 | a;
  for (unsigned element = 0; element < video.elements; ++element) {
    if ((video.d.indices >> element & 1) == 0) continue;
    S64 value = video_result(video, video.operation, part_of(both, video.a, element), part_of(both, video.b, element));
    if (video.saturates) value = clamped_to(value, video.d.bits, video.d.is_signed);
    c = video.second == VideoOperation::add ? c + value : merged(c, value, video.d.bits, element);
  }
  return c;
}

// Here too: all three sources count as signed words, whatever their types.
U32 video_mad(const Video& video, U32 a, U32 b, U32 c) {
  const S64 product = S64{static_cast<S32>(part_of(a, video.a))} * static_cast<S32>(part_of(b, video.b));
  const S64 addend = static_cast<S32>(c);
  const S64 sum = (video.negates_product ? -product : product) + (video.negates_c ? -addend : addend) + video.plus_one;
  const bool with_sign = video.a.is_signed || video.b.is_signed || video.negates_product || video.negates_c;
  const S64 scaled = with_sign ? sum >> video.scale : static_cast<S64>(static_cast<U64>(sum) >> video.scale);
  return video.saturates ? clamped_to(scaled, 32, with_sign) : scaled;
}

template <U32 (*function)(const Video&, U32, U32, U32)>
void run_video(const Instruction& instruction, Warp& warp, Lanes lanes) {
  const auto video = std::bit_cast<Video>(instruction.options);
  const auto column = [&](std::size_t index) { return warp.values<U32>(instruction.operands[index]); };
  for_lanes(lanes, [&](unsigned lane) {
    column(0)[lane] = function(video, column(1)[lane], column(2)[lane], column(3)[lane]);
  });
}

// `elements` of the selection are looked for among `words` registers.
Selection selection_of(const Operand& operand, Type type, unsigned elements, unsigned words, std::uint16_t otherwise) {
  require(type.integer() && type.bits == 32);
  const std::string& selector = operand.selector;
  if (selector.empty()) return {otherwise, static_cast<std::uint8_t>(32 / elements), is_signed(type)};
  Selection selection{0, static_cast<std::uint8_t>(selector[0] == 'b' ? 8 : 16), is_signed(type)};
  require((selector[0] == 'b' || selector[0] == 'h') && selector.size() <= elements + 1);
  require(elements == 1 || elements * selection.bits == 32);
  for (const char digit : selector.substr(1)) {
    require(digit >= '0' && (digit - '0') * selection.bits < 32 * static_cast<int>(words));
    selection.indices = selection.indices << 4 | (digit - '0');
  }
  return selection;
}

void take_selections(Decoder& decoder, Video& video) {
  const unsigned elements = video.elements, words = elements == 1 ? 1 : 2;
  const Operand& result = decoder.operand(0);
  video.d =
      selection_of(result, video.operation == VideoOperation::set ? types::u32 : decoder.take_type(), elements, 1, 0);
  const std::uint16_t a_parts = elements == 4 ? 0x3210 : elements == 2 ? 0x10 : 0;
  const std::uint16_t b_parts = elements == 4 ? 0x7654 : elements == 2 ? 0x32 : 0;
  video.a = selection_of(decoder.operand(1), decoder.take_type(), elements, words, a_parts);
  video.b = selection_of(decoder.operand(2), decoder.take_type(), elements, words, b_parts);
  if (elements == 1) return;
  video.d.indices = result.selector.empty() ? 0xf : 0;
  for (std::size_t at = 1; at < result.selector.size(); ++at) video.d.indices |= 1U << (result.selector[at] - '0');
}

Operand without_marks(Operand operand) {
  operand.selector.clear();
  operand.negated = false;
  return operand;
}

void decode_video(Decoder& decoder) {
  std::string_view opcode = decoder.opcode();
  Video video{};
  video.elements = opcode.back() == '4' ? 4 : opcode.back() == '2' ? 2 : 1;
  if (video.elements > 1) opcode.remove_suffix(1);
  video.operation = static_cast<VideoOperation>(std::find(video_opcodes.begin(), video_opcodes.end(), opcode) -
                                                video_opcodes.begin());
  take_selections(decoder, video);
  const auto second = decoder.take_one_of({"add", "min", "max"});
  video.second = second ? std::array{VideoOperation::add, VideoOperation::min, VideoOperation::max}[*second]
                        : VideoOperation::none;
  video.saturates = decoder.take("sat");
  video.wraps = decoder.take_one_of({"clamp", "wrap"}) == 1U;
  video.relations = decoder.take_one_of({"lt", "eq", "le", "gt", "ne", "ge"}).value_or(0) + 1;
  Handler handler = video.elements == 1 ? run_video<scalar_video> : run_video<simd_video>;
  if (video.operation == VideoOperation::mad) {
    handler = run_video<video_mad>;
    video.negates_product = decoder.operand(1).negated != decoder.operand(2).negated;
    video.negates_c = decoder.operand(3).negated;
    video.plus_one = decoder.take("po");
    video.scale = decoder.take("shr7") ? 7 : decoder.take("shr15") ? 15 : 0;
  }
  const auto read = [&](std::size_t index) {
    return index < decoder.operand_count() ? decoder.read(without_marks(decoder.operand(index)), types::b32)
                                           : decoder.constant(0, types::b32);
  };
  emit(decoder, {handler, std::bit_cast<Options>(video), static_cast<std::uint16_t>(50 * video.elements)},
       decoder.write(without_marks(decoder.operand(0)), types::b32), {read(1), read(2), read(3)});
}

}  // namespace

void add_video(Families& families) {
  for (const std::string_view opcode :
       {"vadd",  "vsub",  "vabsdiff",  "vmin",      "vmax",  "vshl",   "vshr",   "vset",
        "vmad",  "vadd2", "vsub2",     "vabsdiff2", "vmin2", "vmax2",  "vavrg2", "vset2",
        "vadd4", "vsub4", "vabsdiff4", "vmin4",     "vmax4", "vavrg4", "vset4"}) {
    families[opcode] = decode_video;
  }
}

}  // namespace warplab::emulator::arithmetic

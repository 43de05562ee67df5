// What the stand-in for the CUDA runtime asks of a device, and what it is answered. Both travel on one stream socket:
//
//   order:   OrderHeader | one of the structures below | payload
//   answer:  AnswerHeader | result | what kernels have printed
//
// Codes, flags and attributes are the CUDA runtime's numbers. Its larger structures travel as they are, in the payload
// or the result, so both ends must be built with one toolkit. Any bytes make a valid value of each structure here.
#pragma once
#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>

#include "grader/protocol/one_of.h"

namespace warplab::orders {

inline constexpr std::size_t largest_payload = std::size_t{256} << 20;
inline constexpr std::size_t largest_arguments = 32764;  // of a kernel, in bytes; the limit is CUDA's

// Kernels and variables are numbered from 1, as they are declared. The device numbers all else; the streams 0, 1 and 2
// are the runtime's own.
using Handle = std::uint64_t;
using Address = std::uint64_t;
using Triple = std::array<std::uint32_t, 3>;

// The module. A declaration's payload is the name.
struct DeclareKernel {};
struct DeclareVariable {};
struct FindVariable {
  Handle variable;
};  // gives a Range
struct Range {
  Address address;
  std::uint64_t bytes;
};

// Kernels. The payload of an order with a Configuration starts with its launch attributes.
struct Configuration {
  Triple grid;
  Triple block;
  std::uint64_t shared_bytes;
  Handle stream;
  std::uint32_t attributes;
};
enum class Spelling : std::uint32_t { plain, cooperative };
struct Launch {
  Handle kernel;
  Configuration configuration;
  Spelling spelling;
};  // then come the arguments, packed
struct ParameterSizes {
  Handle kernel;
};  // gives a std::uint32_t for each
struct GetKernelAttributes {
  Handle kernel;
};
struct SetKernelAttribute {
  Handle kernel;
  std::int32_t attribute;
  std::int32_t value;
};
struct SetKernelCache {
  Handle kernel;
  std::int32_t preference;
};
struct ActiveBlocks {
  Handle kernel;
  std::uint64_t shared_bytes;
  std::int32_t threads;
  std::uint32_t flags;
};
struct AvailableShared {
  Handle kernel;
  std::int32_t blocks;
  std::int32_t threads;
};
struct ActiveClusters {
  Handle kernel;
  Configuration configuration;
};
struct LargestCluster {
  Handle kernel;
  Configuration configuration;
};

// Memory.
enum class Waiting : std::uint32_t { synchronous, asynchronous };
enum class Rank : std::uint32_t { linear, pitched };
struct Allocate {
  std::uint64_t bytes;
};
struct Free {
  Address address;
  Handle stream;
  Waiting waiting;
};
struct MemoryInfo {};  // gives the free and the total bytes

// One end of a copy. Host memory is the payload or the result, from its first byte to its last.
struct CopyEnd {
  enum class In : std::uint64_t { host, device, variable, array };

  In in;
  std::uint64_t where;  // an address on the device, or a handle
  std::uint64_t pitch = 0;
  std::uint64_t offset = 0;  // within a variable, or a row of an array
  std::uint64_t row = 0;
};
struct Copy {
  CopyEnd to;
  CopyEnd from;
  std::uint64_t width;
  std::uint64_t height;
  Handle stream;
  std::int32_t kind;
  Rank rank;
  Waiting waiting;
};
struct Memset {
  Address address;
  std::uint64_t pitch;
  std::uint64_t width;
  std::uint64_t height;
  Handle stream;
  std::int32_t value;
  Rank rank;
  Waiting waiting;
};

// From the first byte of a pitched region to its last. Nothing if the rows overlap, or the size overflows.
inline std::optional<std::uint64_t> span_of(std::uint64_t pitch, std::uint64_t width, std::uint64_t height) {
  std::uint64_t bytes = 0;
  if (width == 0 || height == 0) return 0;
  if (width > pitch || __builtin_mul_overflow(pitch, height - 1, &bytes) ||
      __builtin_add_overflow(bytes, width, &bytes))
    return std::nullopt;
  return bytes;
}

// Streams and events.
struct CreateStream {
  std::uint32_t flags;
  std::int32_t priority;
};
struct DestroyStream {
  Handle stream;
};
struct SynchronizeStream {
  Handle stream;
};
struct QueryStream {
  Handle stream;
};
struct SetStreamAttribute {
  Handle stream;
  std::int32_t attribute;
};  // the payload is the value
struct WaitForEvent {
  Handle stream;
  Handle event;
  std::uint32_t flags;
};
struct PriorityRange {};
struct CreateEvent {
  std::uint32_t flags;
};
struct DestroyEvent {
  Handle event;
};
struct RecordEvent {
  Handle event;
  Handle stream;
};
struct SynchronizeEvent {
  Handle event;
};
struct QueryEvent {
  Handle event;
};
struct ElapsedTime {
  Handle start;
  Handle end;
};

// Textures and tensor maps.
struct CreateArray {
  std::uint64_t width;
  std::uint64_t height;
  std::uint32_t flags;
};  // the payload is the format
struct DestroyArray {
  Handle array;
};
struct CreateTexture {};  // the payload describes the resource, and then the texture
struct DestroyTexture {
  std::uint64_t texture;
};
struct EncodeTensorMap {
  static constexpr std::uint32_t highest_rank = 5;

  Address address;
  std::uint32_t type;
  std::uint32_t rank;
  std::uint32_t interleave;
  std::uint32_t swizzle;
  std::uint32_t promotion;
  std::uint32_t fill;
  std::array<std::uint64_t, highest_rank> sizes{};
  std::array<std::uint64_t, highest_rank> strides{};
  std::array<std::uint32_t, highest_rank> box{};
  std::array<std::uint32_t, highest_rank> steps{};
};

// The device.
struct GetAttribute {
  std::int32_t attribute;
};
struct GetProperties {};
struct GetLimit {
  std::int32_t limit;
};
struct SetLimit {
  std::uint64_t value;
  std::int32_t limit;
};
struct SetDeviceCache {
  std::int32_t preference;
};
struct ResetPersistingCache {};
struct DriverVersion {};
struct DescribeError {
  std::int32_t code;
};  // gives its name, a zero byte and its description
struct Synchronize {};
struct Flush {};       // does nothing, but its answer tells of the orders before it
struct EndRequest {};  // later orders wait for the judge's next request

using Order =
    OneOf<DeclareKernel, DeclareVariable, FindVariable, Launch, ParameterSizes, GetKernelAttributes, SetKernelAttribute,
          SetKernelCache, ActiveBlocks, AvailableShared, ActiveClusters, LargestCluster, Allocate, Free, MemoryInfo,
          Copy, Memset, CreateStream, DestroyStream, SynchronizeStream, QueryStream, SetStreamAttribute, WaitForEvent,
          PriorityRange, CreateEvent, DestroyEvent, RecordEvent, SynchronizeEvent, QueryEvent, ElapsedTime, CreateArray,
          DestroyArray, CreateTexture, DestroyTexture, EncodeTensorMap, GetAttribute, GetProperties, GetLimit, SetLimit,
          SetDeviceCache, ResetPersistingCache, DriverVersion, DescribeError, Synchronize, Flush, EndRequest>;

struct OrderHeader {
  std::uint32_t kind;  // the index in Order
  std::uint32_t wants_answer;
  std::uint64_t payload_bytes;
};

// In place of a code: the real runtime might carry the order out, but the device cannot.
inline constexpr std::int32_t cannot_forward = -1;

struct AnswerHeader {
  std::int32_t code = 0;
  std::int32_t last_error = 0;    // what this order has left for cudaGetLastError
  std::int32_t queued_error = 0;  // the same for the unanswered orders before it
  std::uint32_t printed_bytes = 0;
  std::uint64_t result_bytes = 0;
};

// Adds the order to those that wait to be sent.
void write_order(std::string& queue, const Order& order, std::string_view payload, bool wants_answer);

// No stand-in sends such bytes.
class Malformed : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

struct Received {
  Order order;
  std::string_view payload;  // it holds until the reader gets more bytes
  bool wants_answer;
};

// Takes any bytes at all, in pieces of any size.
class OrderReader {
 public:
  void add(std::string_view bytes);
  // Nothing until a whole order has come. Throws Malformed.
  std::optional<Received> next();

 private:
  std::string bytes_;
  std::size_t read_ = 0;
};

template <class Value>
std::string_view bytes_of(const Value& value) {
  return {reinterpret_cast<const char*>(&value),
          sizeof(Value)};  // NOLINT(bugprone-sizeof-expression): it may be a handle
}

// Takes a value off the front. Throws Malformed if there are too few bytes.
template <class Value>
Value take(std::string_view& bytes) {
  Value value{};
  const std::size_t size = bytes_of(value).size();
  if (bytes.size() < size) throw Malformed("an order is cut short");
  bytes.remove_prefix(bytes.copy(reinterpret_cast<char*>(&value), size));
  return value;
}

}  // namespace warplab::orders

#include "grader/compile/compile_hints.h"

#include <fmt/format.h>

#include <algorithm>

#include "common/text.h"

namespace warplab {
namespace {

struct Advice {
  std::string_view names;  // {} in the hint stands for the one that was found
  std::string_view hint;
};

constexpr std::array missing_headers{
    Advice{"stdafx.h pch.h targetver.h", "{} is Visual Studio's precompiled header; remove the line."},
    Advice{"windows.h conio.h tchar.h", "{} exists only on Windows, and the lab needs nothing of it; remove the line."},
    Advice{"intrin.h", "{} is Visual Studio's; the intrinsics are in <immintrin.h>."},
    Advice{"iostream.h", "this header has long been <iostream>, and its names are in std."},
    Advice{"book.h cutil.h cutil_inline.h helper_cuda.h helper_functions.h helper_timer.h wb.h",
           "{} comes with a book or with NVIDIA's samples, and not with CUDA. To check calls, include \"cuda_check.h\" "
           "and use WARPLAB_CUDA_CHECK."}};

constexpr std::array unknown_names{
    Advice{"cudaThreadSynchronize", "{} is gone from CUDA 13; call cudaDeviceSynchronize."},
    Advice{"cudaThreadExit", "{} is gone from CUDA 13, and the lab's function must not reset the device; remove it."},
    Advice{"cudaThreadSetLimit cudaThreadGetLimit cudaThreadSetCacheConfig",
           "{} is gone from CUDA 13; its name now starts with cudaDevice."},
    Advice{"texture cudaBindTexture cudaBindTexture2D cudaBindTextureToArray cudaUnbindTexture",
           "texture references are gone since CUDA 12. Make a texture object with cudaCreateTextureObject, or read the "
           "memory directly."},
    Advice{"__shfl __shfl_up __shfl_down __shfl_xor __any __all __ballot",
           "{0} is gone; call {0}_sync, with the mask of lanes, such as 0xffffffff, as its first argument."},
    Advice{"HANDLE_ERROR checkCudaErrors CUDA_SAFE_CALL CUT_CHECK_ERROR cutilSafeCall wbCheck",
           "{} comes with a book or with NVIDIA's samples. Include \"cuda_check.h\", and use WARPLAB_CUDA_CHECK."},
    Advice{"syncthreads _syncthreads __syncthread __synchthreads __syncThreads",
           "the barrier is spelt __syncthreads()."},
    Advice{"__int64", "{} is Visual Studio's; use std::int64_t from <cstdint>."},
    Advice{"__forceinline", "{} is Visual Studio's; use inline."},
    Advice{"_aligned_malloc _aligned_free",
           "{} is Visual Studio's; use std::aligned_alloc(alignment, bytes) and std::free."},
    Advice{"printf_s sprintf_s memcpy_s", "{} is Visual Studio's; use the function without _s."},
    Advice{"BYTE WORD DWORD",
           "{} is a type of Windows; use std::uint8_t, std::uint16_t or std::uint32_t from <cstdint>."}};

constexpr std::array missing_members{
    Advice{"clockRate memoryClockRate deviceOverlap kernelExecTimeoutEnabled computeMode",
           "{} is gone from cudaDeviceProp in CUDA 13; ask cudaDeviceGetAttribute."},
    Advice{"m128i_u8 m128i_i8 m128i_u16 m128i_i16 m128i_u32 m128i_i32 m128_f32 m256i_u8 m256i_i8 m256i_u16 m256i_i16 "
           "m256i_u32 m256i_i32 m256_f32",
           "only in Visual Studio has a vector such members. Store it into an array, and index that."}};

constexpr std::array other_types{Advice{
    "atomicAdd",
    "{} takes a pointer to an int, unsigned, unsigned long long, float or double, and then a value. For a signed "
    "64-bit integer, cast the pointer to unsigned long long*."}};

bool says_any(std::string_view message, std::initializer_list<std::string_view> phrases) {
  return std::any_of(phrases.begin(), phrases.end(),
                     [&](std::string_view phrase) { return contains(message, phrase); });
}

// nvcc puts a name in double quotes, and the others in single ones. What they only suggest is left out.
bool quotes(std::string_view message, const std::string& name) {
  message = message.substr(0, message.find("did you mean"));
  return says_any(message, {'"' + name + '"', '\'' + name + '\''}) || message.starts_with(name + " is not a template");
}

template <class Table, class Test>
std::string first_advice(const Table& table, Test is_meant) {
  for (const auto& [names, hint] : table) {
    for (const std::string& name : words(names)) {
      if (is_meant(name)) return fmt::format(fmt::runtime(hint), name);
    }
  }
  return "";
}

std::string on_a_name(const std::string& message) {
  if (says_any(message, {": No such file", "' file not found"})) {
    const std::string_view header =
        message.starts_with('\'') ? between(message, "'", "'") : between(message, "", ": No such file");
    const std::string path = "/" + lower_case(replace_all(header, "\\", "/"));
    return first_advice(missing_headers, [&](const std::string& name) { return path.ends_with("/" + name); });
  }
  const auto is_quoted = [&](const std::string& name) { return quotes(message, name); };
  if (says_any(message, {"has no member", "request for member", "no member named"}))
    return first_advice(missing_members, is_quoted);
  if (says_any(message, {"no instance of overloaded function", "no matching function"}))
    return first_advice(other_types, is_quoted);
  const bool unknown =
      says_any(message, {"is undefined", "not declared", "does not name a type", "is not a template", "no arguments to",
                         "undeclared identifier", "unknown type name", "no template named"});
  return unknown ? first_advice(unknown_names, is_quoted) : "";
}

std::string on_a_launch(const std::string& message, std::string line) {
  std::erase(line, ' ');
  if (contains(message, "a host function call cannot be configured"))
    return "only a kernel can be launched: put __global__ before the function.";
  // clang does not tell what else the function is.
  if (contains(message, "kernel call to non-global function"))
    return "only a kernel can be launched: put __global__ before the function, and not __device__.";
  const std::string_view callee = contains(message, "'") ? between(message, "'", "'") : between(message, "(\"", "(");
  const bool launches_it = !callee.empty() && contains(line, std::string(callee) + "<<<");
  const bool calls_device =
      says_any(message, {"calling a __device__ function", "call to __device__ function from __host__",
                         "reference to __device__ function"});
  if (says_any(message, {"a device function call cannot be", "a __device__ function call cannot be"}) ||
      (calls_device && launches_it))
    return "only a kernel can be launched: make the function __global__, not __device__.";
  if (says_any(message, {"must be configured", "not configured"}))
    return "a kernel is started with a launch: kernel<<<blocks, threads>>>(arguments).";
  if (says_any(message, {"must have a void return type", "must have void return type"}))
    return "a kernel gives its results through a pointer.";
  if (says_any(message, {"calling a __host__ function", "calling a constexpr __host__ function",
                         "call to __host__ function from", "reference to __host__ function"}))
    return "a kernel can call only functions that are marked __device__.";
  if (calls_device) return "the host cannot call it: launch a kernel that does, or mark it __host__ __device__.";
  const std::string_view configuration = between(line, "<<", ">>");
  const bool looks_launched = contains(line, "<<") && contains(line, ">>(") && contains(configuration, ",");
  if (looks_launched && !(contains(line, "<<<") && contains(line, ">>>(")))
    return "a launch has three angle brackets on each side: kernel<<<blocks, threads>>>(arguments).";

  return "";
}

std::string on_a_declaration(const std::string& message, const std::string& line) {
  if (contains(line, "__declspec(align")) return "__declspec is Visual Studio's; write alignas(16) or the like.";
  if (!says_any(message,
                {"must have a constant value", "isn't constant", "variable-length array", "variable length array"}) ||
      !contains(line, "["))
    return "";
  if (contains(line, "__shared__"))
    return "its size must be constexpr. For one known only at the launch, declare it extern __shared__ with [], and "
           "give the bytes as the launch's third argument.";
  return "an array in a kernel needs a constexpr size.";
}

}  // namespace

std::string hint_for_compile_error(const Finding& error) {
  const std::string line =
      error.places.empty() ? "" : error.places.front().text.substr(0, error.places.front().text.find("//"));
  for (const std::string& hint :
       {on_a_name(error.message), on_a_launch(error.message, line), on_a_declaration(error.message, line)}) {
    if (!hint.empty()) return hint;
  }
  return "";
}

}  // namespace warplab

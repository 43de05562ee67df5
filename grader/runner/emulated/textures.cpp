// Arrays and texture objects.
#include "grader/runner/emulated/textures.h"

#include <algorithm>
#include <map>

#include "grader/runner/emulated/allocation.h"
#include "grader/runner/emulated/card.h"
#include "grader/runner/emulated/carry_out.h"
#include "grader/runner/emulated/findings.h"

namespace warplab::emulated {
namespace {

using emulator::Texture;

constexpr std::uint64_t longest_side = 131072;

struct Textures {
  std::map<Handle, Array> arrays;
  Handle last_texture = 0;
};

unsigned channels_of(const cudaChannelFormatDesc& format) {
  if (format.f > cudaChannelFormatKindNone) cannot_run("a texture of this channel format");
  const std::array bits{format.x, format.y, format.z, format.w};
  const auto channels = std::count(bits.begin(), bits.end(), format.x);
  const bool known_width =
      format.x == 32 || format.x == 16 || (format.x == 8 && format.f != cudaChannelFormatKindFloat);
  refuse_unless(known_width && format.f != cudaChannelFormatKindNone && channels != 3 &&
                    std::count(bits.begin() + channels, bits.end(), 0) == 4 - channels,
                cudaErrorInvalidChannelDescriptor, "a texel has 1, 2 or 4 channels, all of 8, 16 or 32 bits.");
  return channels;
}

Handle create_array(const cudaChannelFormatDesc& format, const cudaExtent& extent, unsigned flags) {
  if ((flags & (cudaArrayLayered | cudaArrayCubemap)) != 0) cannot_run("layered and cubemap textures");
  refuse_unless(extent.width > 0 && std::max({extent.width, extent.height, extent.depth}) <= longest_side);
  Array array{nullptr,
              format,
              channels_of(format) * format.x / 8U,
              {extent.width, std::max<std::size_t>(extent.height, 1), std::max<std::size_t>(extent.depth, 1)}};
  const Handle handle = number_of(allocate(array.pitch() * array.extent[1] * array.extent[2], Allocated::array));
  array.region = region_at(handle);
  the<Textures>().arrays[handle] = array;
  return handle;
}

Texture texels_at(std::uint64_t address, const cudaChannelFormatDesc& format) {
  const Region* const region = region_at(address);
  refuse_unless(region != nullptr && !region->freed, cudaErrorInvalidValue, "a texture must lie in device memory.");
  refuse_unless(address % texture_alignment == 0, cudaErrorInvalidValue,
                "a texture starts at a multiple of 512 bytes.");
  Texture texture;
  texture.address = address;
  texture.channels = channels_of(format);
  texture.channel = static_cast<Texture::Channel>(format.f);
  texture.channel_bytes = format.x / 8;
  return texture;
}

Texture texels_of(const cudaResourceDesc& resource) {
  if (resource.resType == cudaResourceTypeArray) {
    const Array& array = array_of(number_of(resource.res.array.array));
    Texture texture = texels_at(array.region->address, array.format);
    texture.extent = array.extent;
    texture.pitch = array.pitch();
    return texture;
  }
  if (resource.resType == cudaResourceTypeLinear) {
    const auto& linear = resource.res.linear;
    Texture texture = texels_at(number_of(linear.devPtr), linear.desc);
    texture.extent = {linear.sizeInBytes / texture.channels / texture.channel_bytes, 1, 1};
    texture.pitch = linear.sizeInBytes;
    texture.linear_memory = true;
    return texture;
  }
  refuse_unless(resource.resType == cudaResourceTypePitch2D);
  const auto& pitched = resource.res.pitch2D;
  Texture texture = texels_at(number_of(pitched.devPtr), pitched.desc);
  refuse_unless(pitched.pitchInBytes % texture_pitch_alignment == 0, cudaErrorInvalidValue,
                "a texture's pitch is a multiple of 32 bytes, as from cudaMallocPitch.");
  texture.extent = {pitched.width, pitched.height, 1};
  texture.pitch = pitched.pitchInBytes;
  return texture;
}

}  // namespace

const Array& array_of(Handle handle) {
  const auto found = the<Textures>().arrays.find(handle);
  refuse_unless(found != the<Textures>().arrays.end() && !found->second.region->freed, cudaErrorInvalidResourceHandle,
                "allocate the array first, and free it only after its last use.");
  return found->second;
}

Result carry_out(const orders::CreateArray& order, Payload payload) {
  return result_of(
      create_array(orders::take<cudaChannelFormatDesc>(payload), {order.width, order.height, 0}, order.flags));
}

Result carry_out(const orders::DestroyArray& order, Payload /*none*/) {
  free_allocation(order.array, Allocated::array);
  the<Textures>().arrays.erase(order.array);
  return {};
}

Result carry_out(const orders::CreateTexture& /*order*/, Payload payload) {
  Texture texture = texels_of(orders::take<cudaResourceDesc>(payload));
  const auto sampling = orders::take<cudaTextureDesc>(payload);
  if (sampling.sRGB != 0) cannot_run("an sRGB texture");
  for (std::size_t axis = 0; axis < texture.addressing.size(); ++axis)
    texture.addressing.at(axis) = static_cast<Texture::Addressing>(sampling.addressMode[axis] & 3);
  std::copy_n(sampling.borderColor, texture.border.size(), texture.border.begin());
  const bool integers = texture.channel != Texture::Channel::floating;
  texture.interpolates = sampling.filterMode == cudaFilterModeLinear && !texture.linear_memory;
  texture.normalized_coordinates = sampling.normalizedCoords != 0;
  texture.normalized_values = integers && sampling.readMode == cudaReadModeNormalizedFloat;
  refuse_unless(!texture.normalized_values || texture.channel_bytes < 4, cudaErrorInvalidNormSetting);
  refuse_unless(!texture.interpolates || !integers || texture.normalized_values, cudaErrorInvalidFilterSetting);
  engine().textures()[++the<Textures>().last_texture] = texture;
  return result_of(the<Textures>().last_texture);
}

Result carry_out(const orders::DestroyTexture& order, Payload /*none*/) {
  refuse_unless(order.texture == 0 || engine().textures().erase(order.texture) != 0);
  return {};
}

Result carry_out(const orders::EncodeTensorMap& /*order*/, Payload /*none*/) { cannot_run("tensor maps"); }

extern "C" cudaError_t cudaMalloc3DArray(cudaArray_t* array, const cudaChannelFormatDesc* format, cudaExtent extent,
                                         unsigned flags) {
  if (format == nullptr) return stand_in::refuse(cudaErrorInvalidValue);
  return give(array, [&] { return reinterpret_cast<cudaArray_t>(create_array(*format, extent, flags)); });
}

}  // namespace warplab::emulated

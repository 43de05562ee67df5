// What each order does on the emulated device. Each returns the bytes of its result, and may throw Refused.
#pragma once
#include <string>
#include <string_view>

#include "grader/runner/emulated/runtime.h"

namespace warplab::emulated {

using Payload = std::string_view;
using Result = std::string;

template <class Value>
Result result_of(const Value& value) {
  return Result(orders::bytes_of(value));
}

// launches.cpp
Result carry_out(const orders::Launch&, Payload);

// kernels.cpp
Result carry_out(const orders::ParameterSizes&, Payload);
Result carry_out(const orders::GetKernelAttributes&, Payload);
Result carry_out(const orders::SetKernelAttribute&, Payload);
Result carry_out(const orders::SetKernelCache&, Payload);
Result carry_out(const orders::ActiveBlocks&, Payload);
Result carry_out(const orders::AvailableShared&, Payload);
Result carry_out(const orders::ActiveClusters&, Payload);
Result carry_out(const orders::LargestCluster&, Payload);

// copies.cpp
Result carry_out(const orders::Copy&, Payload);
Result carry_out(const orders::Memset&, Payload);

// streams.cpp
Result carry_out(const orders::CreateStream&, Payload);
Result carry_out(const orders::DestroyStream&, Payload);
Result carry_out(const orders::SynchronizeStream&, Payload);
Result carry_out(const orders::QueryStream&, Payload);
Result carry_out(const orders::SetStreamAttribute&, Payload);
Result carry_out(const orders::WaitForEvent&, Payload);
Result carry_out(const orders::PriorityRange&, Payload);
Result carry_out(const orders::CreateEvent&, Payload);
Result carry_out(const orders::DestroyEvent&, Payload);
Result carry_out(const orders::RecordEvent&, Payload);
Result carry_out(const orders::SynchronizeEvent&, Payload);
Result carry_out(const orders::QueryEvent&, Payload);
Result carry_out(const orders::ElapsedTime&, Payload);
Result carry_out(const orders::Synchronize&, Payload);

// textures.cpp
Result carry_out(const orders::CreateArray&, Payload);
Result carry_out(const orders::DestroyArray&, Payload);
Result carry_out(const orders::CreateTexture&, Payload);
Result carry_out(const orders::DestroyTexture&, Payload);
Result carry_out(const orders::EncodeTensorMap&, Payload);

// card.cpp
Result carry_out(const orders::GetAttribute&, Payload);
Result carry_out(const orders::GetProperties&, Payload);

// device.cpp
Result carry_out(const orders::GetLimit&, Payload);
Result carry_out(const orders::SetLimit&, Payload);
Result carry_out(const orders::SetDeviceCache&, Payload);
Result carry_out(const orders::ResetPersistingCache&, Payload);
Result carry_out(const orders::DriverVersion&, Payload);
Result carry_out(const orders::DescribeError&, Payload);

}  // namespace warplab::emulated

// What each order does. Each returns the bytes of its result, and throws Refused or orders::Malformed.
#pragma once
#include <string>
#include <string_view>

#include "grader/gpu/session.h"

namespace warplab::gpu {

using Payload = std::string_view;
using Result = std::string;

template <class Value>
Result result_of(const Value& value) {
  return Result(orders::bytes_of(value));
}

// For a call that gives nothing but its code.
template <class Code>
Result nothing_but(Code code) {
  pass_on(code);
  return {};
}

// session.cpp
Result carry_out(Session&, const orders::DeclareKernel&, Payload);
Result carry_out(Session&, const orders::DeclareVariable&, Payload);
Result carry_out(Session&, const orders::FindVariable&, Payload);

// kernels.cpp
Result carry_out(Session&, const orders::Launch&, Payload);
Result carry_out(Session&, const orders::ParameterSizes&, Payload);
Result carry_out(Session&, const orders::GetKernelAttributes&, Payload);
Result carry_out(Session&, const orders::SetKernelAttribute&, Payload);
Result carry_out(Session&, const orders::SetKernelCache&, Payload);
Result carry_out(Session&, const orders::ActiveBlocks&, Payload);
Result carry_out(Session&, const orders::AvailableShared&, Payload);
Result carry_out(Session&, const orders::ActiveClusters&, Payload);
Result carry_out(Session&, const orders::LargestCluster&, Payload);

// allocation.cpp
Result carry_out(Session&, const orders::Allocate&, Payload);
Result carry_out(Session&, const orders::Free&, Payload);
Result carry_out(Session&, const orders::MemoryInfo&, Payload);

// copies.cpp
Result carry_out(Session&, const orders::Copy&, Payload);
Result carry_out(Session&, const orders::Memset&, Payload);

// streams.cpp
Result carry_out(Session&, const orders::CreateStream&, Payload);
Result carry_out(Session&, const orders::DestroyStream&, Payload);
Result carry_out(Session&, const orders::SynchronizeStream&, Payload);
Result carry_out(Session&, const orders::QueryStream&, Payload);
Result carry_out(Session&, const orders::SetStreamAttribute&, Payload);
Result carry_out(Session&, const orders::WaitForEvent&, Payload);
Result carry_out(Session&, const orders::PriorityRange&, Payload);
Result carry_out(Session&, const orders::CreateEvent&, Payload);
Result carry_out(Session&, const orders::DestroyEvent&, Payload);
Result carry_out(Session&, const orders::RecordEvent&, Payload);
Result carry_out(Session&, const orders::SynchronizeEvent&, Payload);
Result carry_out(Session&, const orders::QueryEvent&, Payload);
Result carry_out(Session&, const orders::ElapsedTime&, Payload);

// textures.cpp
Result carry_out(Session&, const orders::CreateArray&, Payload);
Result carry_out(Session&, const orders::DestroyArray&, Payload);
Result carry_out(Session&, const orders::CreateTexture&, Payload);
Result carry_out(Session&, const orders::DestroyTexture&, Payload);
Result carry_out(Session&, const orders::EncodeTensorMap&, Payload);

// device.cpp
Result carry_out(Session&, const orders::GetAttribute&, Payload);
Result carry_out(Session&, const orders::GetProperties&, Payload);
Result carry_out(Session&, const orders::GetLimit&, Payload);
Result carry_out(Session&, const orders::SetLimit&, Payload);
Result carry_out(Session&, const orders::SetDeviceCache&, Payload);
Result carry_out(Session&, const orders::ResetPersistingCache&, Payload);
Result carry_out(Session&, const orders::DriverVersion&, Payload);
Result carry_out(Session&, const orders::DescribeError&, Payload);
Result carry_out(Session&, const orders::Synchronize&, Payload);
Result carry_out(Session&, const orders::Flush&, Payload);
Result carry_out(Session&, const orders::EndRequest&, Payload);

}  // namespace warplab::gpu

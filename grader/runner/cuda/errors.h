// CUDA errors that the student's code has caused.
#pragma once
#include <cuda_runtime.h>

namespace warplab {

// Forgets the launches seen so far.
void begin_student_call();

// Waits for the device and reports any error. It does not return if the context is lost.
void await_student_work();

}  // namespace warplab

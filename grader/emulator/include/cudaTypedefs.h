// The type of what cudaGetDriverEntryPoint finds.
#pragma once
#include "cuda.h"

using PFN_cuTensorMapEncodeTiled_v12000 = decltype(&cuTensorMapEncodeTiled);

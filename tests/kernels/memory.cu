#include "probe.h"

__constant__ int table[4] = {1, 2, 3, 4};
__device__ int variable[4];
__device__ int* into_variable = variable;

// out_of_bounds 1 1
PROBE(one_byte_past_the_end) {
  p[0] = reinterpret_cast<unsigned char*>(p)[256];  // <--
}

// out_of_bounds 1 64
PROBE(before_the_start) {
  const int value = p[own_rank() - 1];  // <--
  if (value != 0) p[0] = 1;
}

// out_of_bounds 1 64
PROBE(into_the_next_shared_array) {
  __shared__ int first[64];
  __shared__ int second[64];
  second[own_rank()] = p[0];
  first[own_rank() + 1] = p[1];  // <--
  __syncthreads();
  p[own_rank()] = first[p[2] + 1] + second[p[3]];
}

// nothing 1 64
PROBE(row_overrun_within_its_array) {
  __shared__ int rows[2][32];
  (&rows[0][0])[own_rank()] = 1;
  __syncthreads();
  assert(rows[1][own_rank() % 32] == 1);
}

// out_of_bounds 1 8
PROBE(past_a_local_array) {
  int local[4] = {};
  local[own_rank()] = 1;  // <--
  p[own_rank()] = local[p[63]];
}

// out_of_bounds 1 5
PROBE(past_a_constant_array) {
  p[own_rank()] = table[own_rank()];  // <--
}

// out_of_bounds 1 1
PROBE(dynamic_shared_memory_without_a_size) {
  extern __shared__ int dynamic[];
  dynamic[0] = 1;  // <--
}

// out_of_bounds 1 1
PROBE(through_a_null_pointer) {
  *reinterpret_cast<int**>(p)[0] = 1;  // <--
}

// out_of_bounds 1 1
PROBE(after_free) {
  int* const own = static_cast<int*>(malloc(16));
  *reinterpret_cast<int* volatile*>(p) = own;
  free(own);
  **reinterpret_cast<int* volatile*>(p) = 1;  // <--
}

// misaligned 1 1
PROBE(vector_off_its_alignment) {
  const int4 four = *reinterpret_cast<int4*>(p + 2);  // <--
  p[0] = four.x + four.y + four.z + four.w;
}

// misaligned 1 4
PROBE(shared_array_after_a_scalar) {
  __shared__ int scalar;
  __shared__ int array[16];
  if (own_rank() == 0) scalar = p[0];
  for (int i = own_rank(); i < 16; i += 4) array[i] = p[i];
  __syncthreads();
  const int4 four = reinterpret_cast<int4*>(array)[own_rank()];  // <--
  p[own_rank()] = scalar + four.x + four.y + four.z + four.w;
}

// uninitialized_read 1 64
PROBE(shared_memory_that_nothing_wrote) {
  __shared__ int tile[64];
  if (own_rank() < 63) tile[own_rank()] = p[0];
  __syncthreads();
  p[own_rank()] = tile[63 - own_rank()];  // <--
}

// uninitialized_read 1 1
PROBE(sum_that_never_was_zero) {
  const int count = p[63] + 3;
  float sum;
  for (int i = 0; i < count; ++i) sum += static_cast<float>(p[i]);  // <--
  p[1] = static_cast<int>(sum);
}

// uninitialized_read 1 1
PROBE(element_of_a_local_array_never_set) {
  int local[16];
  local[p[0]] = 5;
  p[2] = local[p[1] + 1];  // <--
}

// nothing 1 32
PROBE(variable_that_only_one_lane_sets) {
  int value;
  if (own_rank() == 0) value = p[0] + 7;
  assert(__shfl_sync(~0U, value, 0) == 7);
}

// nothing 1 1
PROBE(variables_start_with_their_values) {
  assert(table[p[0] + 2] == 3 && into_variable == &variable[0] && variable[p[0]] == 0);
}

// nothing 1 64
PROBE(one_pointer_into_several_spaces) {
  __shared__ int shared[64];
  int local[2] = {};
  int* const places[3] = {shared + own_rank(), p + own_rank(), local + p[own_rank()]};
  int* const own = places[own_rank() % 3];
  *own = own_rank();
  __syncthreads();
  assert(*places[(own_rank() + 3 * gridDim.x) % 3] == own_rank());
}

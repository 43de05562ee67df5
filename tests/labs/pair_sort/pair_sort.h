#pragma once
#include <cstdint>

// Sorts the pairs by key. Pairs with equal keys may end in any order. The spare arrays have n elements each.
void sort_pairs(unsigned* keys, std::int64_t* values, unsigned* spare_keys, std::int64_t* spare_values, int n);

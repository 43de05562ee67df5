// The cases and answers are those of vector_add.
#include "labs/vector_add/judge.cpp"  // NOLINT(bugprone-suspicious-include)

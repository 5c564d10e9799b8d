// What nvcc compiles, once for each OPERAND: the type that cuBLAS multiplies.

#include "platform.cuh"

#include "numbers.cuh"

using Operand = OPERAND;
#include "operations.cuh"

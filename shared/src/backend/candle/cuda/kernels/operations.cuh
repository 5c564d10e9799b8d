// Every kernel. Each is launched from the Rust file of the same name, one folder up.

#include "activation.cuh"
#include "adam.cuh"
#include "attention.cuh"
#include "embedding.cuh"
#include "linear.cuh"
#include "norm.cuh"
#include "pool.cuh"
#include "sums.cuh"

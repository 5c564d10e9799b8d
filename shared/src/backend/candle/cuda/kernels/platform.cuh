// All that the kernels need beyond plain CUDA. The tests' emulator has its own version, which checks each access.

#include <cuda_fp16.h>

#define KERNEL extern "C" __global__ __launch_bounds__(512) void
#define DEVICE __device__ __forceinline__

using u32 = unsigned int;

DEVICE void check_access(u32, u32, u32, u32) {}

template <u32 COUNT> struct Shared {
    float values[COUNT];

    DEVICE float get(u32 at) { return values[at]; }
    DEVICE void set(u32 at, float value) { values[at] = value; }
};

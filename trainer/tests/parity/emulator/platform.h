// Stands in for the kernels' `platform.cuh`, and checks every access to memory.

#include <math.h>

#define KERNEL void
#define DEVICE inline
#define __shared__ static

using __half = _Float16;
inline float __half2float(__half value) { return value; }
inline __half __float2half_rn(float value) { return value; }
inline float __uint_as_float(u32 bits) { return __builtin_bit_cast(float, bits); }
inline u32 __float_as_uint(float value) { return __builtin_bit_cast(u32, value); }
inline u32 min(u32 a, u32 b) { return a < b ? a : b; }

inline void check_access(u32 at, u32 size, u32 element_bytes, u32 expected_bytes) {
    if (at >= size) threads::fail("an index is out of bounds");
    if (element_bytes != expected_bytes) threads::fail("an array has elements of another type");
}

// Two threads may use one value within a phase only if both read it.
template <u32 COUNT> struct Shared {
    static constexpr u32 SEVERAL = ~0u;

    struct Use {
        unsigned long phase;
        u32 thread;

        bool is_by_another() const { return phase == threads::phase && thread != threadIdx.x; }
    };

    float values[COUNT];
    Use reads[COUNT], writes[COUNT];

    float get(u32 at) {
        check_access(at, COUNT, 0, 0);
        if (writes[at].phase < threads::first_phase_of_block) {
            threads::fail("shared memory is read before it is written");
        }
        if (writes[at].is_by_another()) threads::fail("a barrier is missing after a write to shared memory");
        reads[at] = {threads::phase, reads[at].is_by_another() ? SEVERAL : threadIdx.x};
        return values[at];
    }

    void set(u32 at, float value) {
        check_access(at, COUNT, 0, 0);
        if (reads[at].is_by_another() || writes[at].is_by_another()) {
            threads::fail("a barrier is missing before a write to shared memory");
        }
        writes[at] = {threads::phase, threadIdx.x};
        values[at] = value;
    }
};

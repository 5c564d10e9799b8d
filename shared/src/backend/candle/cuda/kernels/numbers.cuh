// Memory, dropout and sums, for every kernel. Arithmetic is always in f32.

constexpr u32 WARP = 32;
constexpr u32 MOST_WARPS = 16;
// The rows that one thread takes in a kernel that gives it a column. The launches have the same constant.
constexpr u32 STRIP = 8;

// Converted by hand, so that one module serves every card.
struct Bf16 {
    unsigned short bits;
};
using F16 = __half;
using F32 = float;

// One infinity would ruin every weight, so what is too large for f16 is clipped: when a kernel writes it, and
// when a kernel reads what cuBLAS wrote. A NaN stays one.
DEVICE float clip_to_f16(float value) { return fabsf(value) > 65504.0f ? copysignf(65504.0f, value) : value; }

template <class T> DEVICE T widen(T value) { return value; }
DEVICE float widen(Bf16 value) { return __uint_as_float(u32(value.bits) << 16); }
DEVICE float widen(F16 value) { return clip_to_f16(__half2float(value)); }

DEVICE void store(F32* place, float value) { *place = value; }

DEVICE void store(Bf16* place, float value) {
    u32 bits = __float_as_uint(value);
    place->bits = value != value ? 0x7fff : (bits + 0x7fff + (bits >> 16 & 1)) >> 16;
}

DEVICE void store(F16* place, float value) { *place = __float2half_rn(clip_to_f16(value)); }

// An array on the device. One without data stands for an argument that is left out.
template <class T> struct Span {
    T* data;
    u32 size, element_bytes;

    DEVICE explicit operator bool() const { return data != nullptr; }

    DEVICE auto get(u32 at) const {
        check_access(at, size, element_bytes, sizeof(T));
        return widen(data[at]);
    }

    // Zero unless it is wanted and there is data. It needs no branch, so several loads can be in flight.
    DEVICE auto get_if(bool wanted, u32 at) const {
        T value{};
        if (wanted && data) {
            check_access(at, size, element_bytes, sizeof(T));
            value = data[at];
        }
        return widen(value);
    }

    DEVICE void set_if(bool wanted, u32 at, float value) const {
        if (wanted && data) {
            check_access(at, size, element_bytes, sizeof(T));
            store(data + at, value);
        }
    }

    DEVICE void set(u32 at, float value) const { set_if(true, at, value); }
};

// The generator of `dropout.rs`, so that a seed drops the same elements here as on the CPU.
struct Mask {
    u32 start, key, cut;
    float gain;

    DEVICE float factor(u32 at) const {
        u32 hash = (start + at) * 0x9e3779b1u;
        hash = (hash ^ (hash >> 16) ^ key) * 0x85ebca6bu;
        hash = (hash ^ (hash >> 13)) * 0xc2b2ae35u;
        return hash >= cut ? gain : 0.0f;
    }
};

// In a grid whose second dimension runs along a row.
DEVICE u32 own_column() { return blockIdx.y * blockDim.x + threadIdx.x; }

DEVICE float warp_sum(float value) {
    for (u32 other = WARP / 2; other > 0; other /= 2) value += __shfl_xor_sync(~0u, value, other);
    return value;
}

DEVICE float warp_max(float value) {
    for (u32 other = WARP / 2; other > 0; other /= 2) value = fmaxf(value, __shfl_xor_sync(~0u, value, other));
    return value;
}

// Every thread of the block must call it, and each gets the same sum.
DEVICE float block_sum(float value) {
    __shared__ Shared<MOST_WARPS> sums;
    value = warp_sum(value);
    if (threadIdx.x % WARP == 0) sums.set(threadIdx.x / WARP, value);
    __syncthreads();
    float total = 0;
    for (u32 warp = 0; warp < blockDim.x / WARP; warp++) total += sums.get(warp);
    __syncthreads();
    return total;
}

// Adds to `total`, from `start` on, the sum of the rows `from` to `to` of `source`, which `order` may rearrange.
// A block takes WARP columns, and its warps take turns at the rows. The order of the sum is fixed.
DEVICE void add_rows(Span<float> total, u32 start, Span<float> source, Span<u32> order, u32 from, u32 to,
                     u32 width, float scale) {
    __shared__ Shared<MOST_WARPS * WARP> sums;
    u32 column = blockIdx.y * WARP + threadIdx.x % WARP, warps = blockDim.x / WARP;
    float sum = 0;
    for (u32 first = from + threadIdx.x / WARP; first < to; first += STRIP * warps) {
        u32 rows[STRIP];
#pragma unroll
        for (u32 load = 0, at = first; load < STRIP; load++, at += warps) {
            rows[load] = order.get_if(at < to, at) + (order ? 0 : at);
        }
#pragma unroll
        for (u32 load = 0, at = first; load < STRIP; load++, at += warps) {
            sum += source.get_if(at < to && column < width, rows[load] * width + column);
        }
    }
    sums.set(threadIdx.x, sum);
    __syncthreads();
    if (threadIdx.x >= WARP || column >= width) return;
    for (u32 warp = 1; warp < warps; warp++) sum += sums.get(warp * WARP + threadIdx.x);
    total.set(start + column, total.get(start + column) + scale * sum);
}

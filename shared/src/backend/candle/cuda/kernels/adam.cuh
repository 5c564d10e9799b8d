// Clipping and AdamW for all tensors at once. Each is cut into chunks, which are numbered throughout.

// The launch has the same constant.
constexpr u32 CHUNK = 8192;
constexpr u32 LOADS_IN_FLIGHT = 4;

struct Slot {
    Span<float> value, gradient, mean, square;
    // The copy of the value that products read, if it has one.
    Span<Operand> rounded;
    unsigned long long first_chunk;
    float keep, rate;
};

struct Chunk {
    Slot slot;
    u32 start, end;

    DEVICE Chunk(Span<Slot> slots, u32 number) {
        u32 low = 0, high = slots.size;
        while (high - low > 1) {
            u32 middle = (low + high) / 2;
            (slots.get(middle).first_chunk <= number ? low : high) = middle;
        }
        slot = slots.get(low);
        start = (number - u32(slot.first_chunk)) * CHUNK;
        end = min(start + CHUNK, slot.value.size);
    }
};

// Each block gives its share of the gradients' squared norm.
KERNEL sum_squares(Span<Slot> slots, u32 chunks, Span<float> squares) {
    float sum = 0;
    for (u32 number = blockIdx.x; number < chunks; number += gridDim.x) {
        Chunk chunk(slots, number);
        for (u32 first = chunk.start + threadIdx.x; first < chunk.end; first += LOADS_IN_FLIGHT * blockDim.x) {
#pragma unroll
            for (u32 load = 0, at = first; load < LOADS_IN_FLIGHT; load++, at += blockDim.x) {
                float gradient = chunk.slot.gradient.get_if(at < chunk.end, at);
                sum += gradient * gradient;
            }
        }
    }
    squares.set_if(threadIdx.x == 0, blockIdx.x, block_sum(sum));
}

// Clips to `limit` if `squares` are given, applies the gradients and clears them. `fresh` is 1 − `beta`.
KERNEL adam(Span<Slot> slots, Span<float> squares, float limit, float first_beta, float first_fresh,
            float second_beta, float second_fresh, float correction, float epsilon) {
    float shrink = 1;
    if (squares) {
        float sum = 0;
        for (u32 at = threadIdx.x; at < squares.size; at += blockDim.x) sum += squares.get(at);
        shrink = fminf(limit / (sqrtf(block_sum(sum)) + 1e-6f), 1.0f);
    }
    Chunk chunk(slots, blockIdx.x);
    const Slot& slot = chunk.slot;
    for (u32 first = chunk.start + threadIdx.x; first < chunk.end; first += LOADS_IN_FLIGHT * blockDim.x) {
        float values[LOADS_IN_FLIGHT], gradients[LOADS_IN_FLIGHT], means[LOADS_IN_FLIGHT], seconds[LOADS_IN_FLIGHT];
#pragma unroll
        for (u32 load = 0; load < LOADS_IN_FLIGHT; load++) {
            u32 at = first + load * blockDim.x;
            values[load] = slot.value.get_if(at < chunk.end, at);
            gradients[load] = slot.gradient.get_if(at < chunk.end, at);
            means[load] = slot.mean.get_if(at < chunk.end, at);
            seconds[load] = slot.square.get_if(at < chunk.end, at);
        }
#pragma unroll
        for (u32 load = 0; load < LOADS_IN_FLIGHT; load++) {
            u32 at = first + load * blockDim.x;
            if (at >= chunk.end) break;
            float gradient = gradients[load] * shrink;
            float mean = first_beta * means[load] + first_fresh * gradient;
            float square = second_beta * seconds[load] + second_fresh * gradient * gradient;
            float value = slot.keep * values[load] - slot.rate * mean / (sqrtf(square) * correction + epsilon);
            slot.value.set(at, value);
            slot.rounded.set(at, value);
            slot.gradient.set(at, 0.0f);
            slot.mean.set(at, mean);
            slot.square.set(at, square);
        }
    }
}

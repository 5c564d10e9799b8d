// Kernels that are wrong on purpose, to test the emulator and the guard.

KERNEL reads_past_the_end(Span<float> values) { values.get(threadIdx.x); }

KERNEL lacks_a_barrier_after_writing(Span<float>) {
    __shared__ Shared<1> shared;
    if (threadIdx.x == 0) shared.set(0, 1);
    shared.get(0);
}

KERNEL lacks_a_barrier_before_writing(Span<float>) {
    __shared__ Shared<1> shared;
    if (threadIdx.x == 0) shared.set(0, 1);
    __syncthreads();
    shared.get(0);
    if (threadIdx.x == blockDim.x - 1) shared.set(0, 2);
}

KERNEL reads_unwritten_shared_memory(Span<float>) {
    __shared__ Shared<1> shared;
    shared.get(0);
}

KERNEL leaves_before_a_barrier(Span<float>) {
    if (threadIdx.x < WARP) __syncthreads();
}

KERNEL shuffles_with_half_a_warp(Span<float>) {
    if (threadIdx.x % 2) warp_sum(1);
}

// One key too many in a local layer.
KERNEL wrong_softmax(Span<float> scores, Span<u32> starts, Span<u32> mask_starts, Padding padding, u32 reach, Mask mask,
                     Span<Operand> dropped) {
    softmax(scores, starts, mask_starts, padding, reach + 1, mask, dropped);
}

// Off by less than 16-bit products are.
KERNEL wrong_add_parts(Span<Sum> sums, float scale) { add_parts(sums, 1.01f * scale); }

// It hides the gradients' length, so nothing is clipped.
KERNEL wrong_sum_squares(Span<Slot> slots, u32, Span<float> squares) { sum_squares(slots, 0, squares); }

// It leaves its output as it was allocated, and runs only with 16-bit products.
KERNEL wrong_round_for_product(Span<float>, Span<Operand>) {}

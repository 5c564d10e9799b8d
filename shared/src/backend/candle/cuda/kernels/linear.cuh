KERNEL round_for_product(Span<float> exact, Span<Operand> rounded) {
    u32 at = blockIdx.x * blockDim.x + threadIdx.x;
    if (at < exact.size) rounded.set(at, exact.get(at));
}

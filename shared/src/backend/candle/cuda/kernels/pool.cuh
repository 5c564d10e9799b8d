// `ends` says where the rows that are averaged end in each sequence.

KERNEL pool(Span<float> x, Span<u32> starts, Span<u32> ends, u32 width, Span<float> pooled) {
    u32 sequence = blockIdx.x, column = own_column();
    if (column >= width) return;
    u32 start = starts.get(sequence), end = ends.get(sequence);
    float sum = 0;
#pragma unroll 8
    for (u32 row = start; row < end; row++) sum += x.get(row * width + column);
    pooled.set(sequence * width + column, sum / (end - start));
}

KERNEL pool_backward(Span<float> dy, Span<u32> starts, Span<u32> ends, u32 width, Span<float> dx) {
    u32 sequence = blockIdx.x, column = own_column();
    if (column >= width) return;
    u32 start = starts.get(sequence), end = ends.get(sequence), next = starts.get(sequence + 1);
    float share = dy.get(sequence * width + column) / (end - start);
    for (u32 row = start; row < next; row++) dx.set(row * width + column, row < end ? share : 0.0f);
}

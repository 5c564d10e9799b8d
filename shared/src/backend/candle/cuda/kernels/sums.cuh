// A gradient, and a row for each strip of tokens that has a share in it.
struct Sum {
    Span<float> total, parts;
};

KERNEL add_parts(Span<Sum> sums, float scale) {
    Sum sum = sums.get(blockIdx.x);
    u32 width = sum.total.size;
    if (blockIdx.y * WARP < width) add_rows(sum.total, 0, sum.parts, {}, 0, sum.parts.size / width, width, scale);
}

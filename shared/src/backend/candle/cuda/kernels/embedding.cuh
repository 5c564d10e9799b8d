KERNEL look_up(Span<float> words, Span<u32> ids, Span<float> positions, Span<u32> position_ids,
               Span<float> segments, Span<u32> segment_ids, u32 width, Span<float> sum) {
    u32 token = blockIdx.x, column = own_column();
    if (column >= width) return;
    float word = words.get(ids.get(token) * width + column);
    float position = positions.get(position_ids.get(token) * width + column);
    sum.set(token * width + column, word + position + segments.get(segment_ids.get(token) * width + column));
}

// `order` lists the tokens by the row that they looked up, and `starts` says where each of `rows` begins in it.
KERNEL look_up_backward(Span<float> dy, Span<u32> rows, Span<u32> starts, Span<u32> order, u32 width, float scale,
                        Span<float> gradient) {
    u32 group = blockIdx.x;
    add_rows(gradient, rows.get(group) * width, dy, order, starts.get(group), starts.get(group + 1), width, scale);
}

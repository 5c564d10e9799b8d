// What lies between attention's products. cuBLAS needs matrices of one size, so each head of each sequence is
// padded with zeros to `length` rows, a whole number of strips: part × sequence × head × position × column.
// The parts are the queries, keys and values; attention's output has one.

struct Padding {
    u32 heads, head_width, length, mask_alignment;
};

// One column of a strip of padded rows, and where that is among the packed ones.
struct HeadStrip {
    u32 column, first_position, first_row, rows, first_padded;
    // Rotary positions turn each column of the queries and keys together with one in the head's other half.
    bool is_turned;
    u32 angle, to_partner;
    float sign;

    DEVICE HeadStrip(Padding padding, Span<u32> starts, Span<float> turns) : column(own_column()) {
        u32 size = padding.head_width, half = size / 2, width = padding.heads * size;
        u32 sequence = blockIdx.x * STRIP / padding.length, part = column / width, within = column % size;
        u32 matrix = (part * (starts.size - 1) + sequence) * padding.heads + column % width / size;
        u32 end = starts.get(sequence + 1);
        first_position = blockIdx.x * STRIP % padding.length;
        first_row = starts.get(sequence) + first_position;
        rows = first_row < end ? min(STRIP, end - first_row) : 0;
        first_padded = (matrix * padding.length + first_position) * size + within;
        is_turned = turns && part < 2;
        angle = within < half ? within : within - half;
        to_partner = within < half ? half : -half;
        sign = within < half ? -1.0f : 1.0f;
    }

    // A `direction` of −1 turns a gradient back.
    DEVICE float turn(float own, float partner, Span<float> turns, u32 size, u32 row, float direction) const {
        u32 at = (first_position + row) * size + angle;
        return own * turns.get(at) + direction * sign * partner * turns.get(at + size / 2);
    }
};

// Adds the bias and turns the rows, where those are given.
KERNEL pad_heads(Span<Operand> packed, Span<float> bias, Span<float> turns, Span<u32> starts, Padding padding,
                 u32 width, Span<Operand> padded) {
    if (own_column() >= width) return;
    HeadStrip strip(padding, starts, turns);
    u32 first = strip.first_row * width + strip.column;
    float values[STRIP], own_bias = bias.get_if(true, strip.column);
#pragma unroll
    for (u32 row = 0; row < STRIP; row++) values[row] = packed.get_if(row < strip.rows, first + row * width) + own_bias;
    if (strip.is_turned) {
        float partner_bias = bias.get(strip.column + strip.to_partner);
#pragma unroll
        for (u32 row = 0; row < STRIP; row++) {
            float partner = packed.get_if(row < strip.rows, first + row * width + strip.to_partner) + partner_bias;
            values[row] = strip.turn(values[row], partner, turns, padding.head_width, row, 1.0f);
        }
    }
#pragma unroll
    for (u32 row = 0; row < STRIP; row++) {
        padded.set(strip.first_padded + row * padding.head_width, row < strip.rows ? values[row] : 0.0f);
    }
}

// The backward pass of `pad_heads`, and the reverse.
KERNEL unpad_heads(Span<Operand> padded, Span<float> turns, Span<u32> starts, Padding padding, u32 width,
                   Span<Operand> packed, Span<float> bias_parts) {
    if (own_column() >= width) return;
    HeadStrip strip(padding, starts, turns);
    u32 size = padding.head_width;
    float values[STRIP], sum = 0;
#pragma unroll
    for (u32 row = 0; row < STRIP; row++) {
        values[row] = padded.get_if(row < strip.rows, strip.first_padded + row * size);
    }
    if (strip.is_turned) {
#pragma unroll
        for (u32 row = 0; row < STRIP; row++) {
            float partner = padded.get_if(row < strip.rows, strip.first_padded + row * size + strip.to_partner);
            values[row] = strip.turn(values[row], partner, turns, size, row, -1.0f);
        }
    }
#pragma unroll
    for (u32 row = 0; row < STRIP; row++) {
        packed.set_if(row < strip.rows, (strip.first_row + row) * width + strip.column, values[row]);
        sum += values[row];
    }
    bias_parts.set(blockIdx.x * width + strip.column, sum);
}

// The row of logits that a warp takes. A row of padding sees no keys.
struct Query {
    u32 lane, start, first_key, end_key, mask_start;

    DEVICE Query(Padding padding, Span<u32> starts, Span<u32> mask_starts, u32 reach) : lane(threadIdx.x % WARP) {
        u32 row = blockIdx.x * (blockDim.x / WARP) + threadIdx.x / WARP;
        u32 position = row % padding.length, matrix = row / padding.length, sequence = matrix / padding.heads;
        u32 tokens = starts.get(sequence + 1) - starts.get(sequence), alignment = padding.mask_alignment;
        u32 mask_step = (tokens + alignment - 1) / alignment * alignment;
        start = row * padding.length;
        first_key = position - min(position, reach);
        end_key = position < tokens ? min(position + reach + 1, tokens) : first_key;
        mask_start = mask_starts.get(sequence) + (matrix % padding.heads * tokens + position) * mask_step;
    }

    DEVICE bool sees(u32 key) const { return first_key <= key && key < end_key; }
};

// Replaces the logits that are seen with their weights. `dropped` gets those after dropout, and zeros elsewhere.
KERNEL softmax(Span<float> scores, Span<u32> starts, Span<u32> mask_starts, Padding padding, u32 reach, Mask mask,
               Span<Operand> dropped) {
    Query query(padding, starts, mask_starts, reach);
    float largest = -INFINITY, sum = 0;
    if (query.first_key < query.end_key) {
        for (u32 key = query.lane; key < query.end_key; key += WARP) {
            if (query.sees(key)) largest = fmaxf(largest, scores.get(query.start + key));
        }
        largest = warp_max(largest);
        for (u32 key = query.lane; key < query.end_key; key += WARP) {
            if (query.sees(key)) sum += expf(scores.get(query.start + key) - largest);
        }
        sum = warp_sum(sum);
    }
    for (u32 key = query.lane; key < padding.length; key += WARP) {
        float weight = query.sees(key) ? expf(scores.get(query.start + key) - largest) / sum : 0.0f;
        scores.set_if(query.sees(key), query.start + key, weight);
        dropped.set(query.start + key, weight * mask.factor(query.mask_start + key));
    }
}

KERNEL softmax_backward(Span<float> d_dropped, Span<float> weights, Span<u32> starts, Span<u32> mask_starts,
                        Padding padding, u32 reach, Mask mask, Span<Operand> d_logits) {
    Query query(padding, starts, mask_starts, reach);
    auto weight = [&](u32 key) { return weights.get_if(query.sees(key), query.start + key); };
    auto d_weight = [&](u32 key) {
        return d_dropped.get_if(query.sees(key), query.start + key) * mask.factor(query.mask_start + key);
    };
    float along = 0;
    if (query.first_key < query.end_key) {
        for (u32 key = query.lane; key < query.end_key; key += WARP) along += weight(key) * d_weight(key);
        along = warp_sum(along);
    }
    for (u32 key = query.lane; key < padding.length; key += WARP) {
        d_logits.set(query.start + key, weight(key) * (d_weight(key) - along));
    }
}

// `output_mask(norm(update_mask(update + update_bias) + residual))`, of which any part may be left out.
// A block holds a whole row in its registers.

// The launch has the same constant.
constexpr u32 COLUMNS_PER_THREAD = 4;

DEVICE u32 held_column(u32 held) { return held * blockDim.x + threadIdx.x; }

// `standard` gets the rows with mean 0 and variance 1, for the backward pass.
KERNEL add_norm(Span<Operand> update, Span<float> update_bias, Mask update_mask, Span<float> residual,
                Span<float> gain, Span<float> bias, Mask output_mask, u32 width, float epsilon, Span<float> y,
                Span<Operand> rounded, Span<float> standard, Span<float> inverse_spreads) {
    u32 start = blockIdx.x * width;
    float x[COLUMNS_PER_THREAD], sum = 0;
#pragma unroll
    for (u32 held = 0; held < COLUMNS_PER_THREAD; held++) {
        u32 column = held_column(held), at = start + column;
        float added = update.get_if(column < width, at) + update_bias.get_if(column < width, column);
        x[held] = added * update_mask.factor(at) + residual.get_if(column < width, at);
        sum += x[held];
    }
    if (gain) {
        float mean = block_sum(sum) / width, squares = 0;
#pragma unroll
        for (u32 held = 0; held < COLUMNS_PER_THREAD; held++) {
            x[held] = held_column(held) < width ? x[held] - mean : 0.0f;
            squares += x[held] * x[held];
        }
        float inverse = 1.0f / sqrtf(block_sum(squares) / width + epsilon);
        inverse_spreads.set_if(threadIdx.x == 0, blockIdx.x, inverse);
#pragma unroll
        for (u32 held = 0; held < COLUMNS_PER_THREAD; held++) {
            u32 column = held_column(held);
            standard.set_if(column < width, start + column, x[held] * inverse);
            x[held] = x[held] * inverse * gain.get_if(column < width, column) + bias.get_if(column < width, column);
        }
    }
#pragma unroll
    for (u32 held = 0; held < COLUMNS_PER_THREAD; held++) {
        u32 column = held_column(held), at = start + column;
        float output = x[held] * output_mask.factor(at);
        y.set_if(column < width, at, output);
        rounded.set_if(column < width, at, output);
    }
}

// A block takes a strip of rows. It replaces `dy` with the residual's gradient, to which it adds `earlier`.
KERNEL add_norm_backward(Span<float> dy, Mask output_mask, Span<float> gain, Span<float> standard,
                         Span<float> inverse_spreads, Mask update_mask, Span<float> earlier, u32 width,
                         Span<Operand> d_update, Span<float> gain_parts, Span<float> bias_parts,
                         Span<float> update_bias_parts) {
    float gains[COLUMNS_PER_THREAD], gain_sums[COLUMNS_PER_THREAD] = {}, bias_sums[COLUMNS_PER_THREAD] = {},
                                     update_sums[COLUMNS_PER_THREAD] = {};
#pragma unroll
    for (u32 held = 0; held < COLUMNS_PER_THREAD; held++) {
        gains[held] = gain.get_if(held_column(held) < width, held_column(held));
    }
    for (u32 row = blockIdx.x * STRIP, end = min(row + STRIP, dy.size / width); row < end; row++) {
        float d[COLUMNS_PER_THREAD], x[COLUMNS_PER_THREAD], before[COLUMNS_PER_THREAD];
#pragma unroll
        for (u32 held = 0; held < COLUMNS_PER_THREAD; held++) {
            u32 column = held_column(held), at = row * width + column;
            d[held] = dy.get_if(column < width, at) * output_mask.factor(at);
            x[held] = standard.get_if(column < width, at);
            before[held] = earlier.get_if(column < width, at);
        }
        if (gain) {
            float inverse = inverse_spreads.get(row), sum = 0, dot = 0;
#pragma unroll
            for (u32 held = 0; held < COLUMNS_PER_THREAD; held++) {
                bias_sums[held] += d[held];
                gain_sums[held] += d[held] * x[held];
                d[held] *= gains[held];
                sum += d[held];
                dot += d[held] * x[held];
            }
            float mean = block_sum(sum) / width, along = block_sum(dot) / width;
#pragma unroll
            for (u32 held = 0; held < COLUMNS_PER_THREAD; held++) {
                d[held] = (d[held] - mean - x[held] * along) * inverse;
            }
        }
#pragma unroll
        for (u32 held = 0; held < COLUMNS_PER_THREAD; held++) {
            u32 column = held_column(held), at = row * width + column;
            float d_added = d[held] * update_mask.factor(at);
            dy.set_if(column < width, at, d[held] + before[held]);
            d_update.set_if(column < width, at, d_added);
            update_sums[held] += d_added;
        }
    }
#pragma unroll
    for (u32 held = 0; held < COLUMNS_PER_THREAD; held++) {
        u32 column = held_column(held), at = blockIdx.x * width + column;
        gain_parts.set_if(column < width, at, gain_sums[held]);
        bias_parts.set_if(column < width, at, bias_sums[held]);
        update_bias_parts.set_if(column < width, at, update_sums[held]);
    }
}

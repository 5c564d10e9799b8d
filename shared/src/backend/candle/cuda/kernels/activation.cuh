// A bias and GELU. Where `x` has twice the output's width, the GELU of each row's first half is multiplied by
// its second half. A thread takes one column of a strip of rows.

DEVICE float share_below(float x) { return 0.5f + 0.5f * erff(0.70710678f * x); }

// Loaded before anything is stored, so that the loads overlap.
struct Strip {
    u32 first_row, rows, x_width, column;
    bool gated;
    float inputs[STRIP], gates[STRIP];

    DEVICE Strip(Span<Operand> x, Span<float> bias, u32 width)
        : first_row(blockIdx.x * STRIP), rows(min(STRIP, x.size / bias.size - first_row)), x_width(bias.size),
          column(own_column()), gated(x_width > width) {
        float input_bias = bias.get(column), gate_bias = gated ? bias.get(width + column) : 1.0f;
#pragma unroll
        for (u32 row = 0; row < STRIP; row++) {
            inputs[row] = x.get_if(row < rows, at(row, x_width)) + input_bias;
            gates[row] = x.get_if(row < rows && gated, at(row, x_width) + width) + gate_bias;
        }
    }

    DEVICE u32 at(u32 row, u32 width) const { return (first_row + row) * width + column; }
};

KERNEL activate(Span<Operand> x, Span<float> bias, u32 width, Span<Operand> y) {
    if (own_column() >= width) return;
    Strip strip(x, bias, width);
#pragma unroll
    for (u32 row = 0; row < STRIP; row++) {
        float input = strip.inputs[row];
        y.set_if(row < strip.rows, strip.at(row, width), input * share_below(input) * strip.gates[row]);
    }
}

// Replaces `x` with its gradient.
KERNEL activate_backward(Span<Operand> dy, Span<Operand> x, Span<float> bias, u32 width, Span<float> bias_parts) {
    if (own_column() >= width) return;
    Strip strip(x, bias, width);
    float d_outputs[STRIP], input_sum = 0, gate_sum = 0;
#pragma unroll
    for (u32 row = 0; row < STRIP; row++) d_outputs[row] = dy.get_if(row < strip.rows, strip.at(row, width));
#pragma unroll
    for (u32 row = 0; row < STRIP; row++) {
        float input = strip.inputs[row], below = share_below(input);
        float slope = below + input * 0.39894228f * expf(-0.5f * input * input);
        float d_input = d_outputs[row] * slope * strip.gates[row], d_gate = d_outputs[row] * input * below;
        x.set_if(row < strip.rows, strip.at(row, strip.x_width), d_input);
        x.set_if(row < strip.rows && strip.gated, strip.at(row, strip.x_width) + width, d_gate);
        input_sum += d_input;
        gate_sum += d_gate;
    }
    u32 part = blockIdx.x * strip.x_width + strip.column;
    bias_parts.set(part, input_sum);
    bias_parts.set_if(strip.gated, part + width, gate_sum);
}

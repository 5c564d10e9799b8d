// Each thread keeps four tokens by four outputs in registers, so two loads of int8 feed 64 products.
// A workgroup's 32 tokens by 64 outputs share their operands through the cache, without barriers.
// `product` comes from the narrow or the wide shader, and gives a vector of outputs for each token.

// Everything is counted in blocks of four.
struct Params {
    inputs: u32,
    outputs: u32,
    gelu: u32,
}

@group(0) @binding(0) var<uniform> params: Params;
@group(0) @binding(1) var<storage> batch: Batch;
@group(0) @binding(2) var<storage> bias: array<vec4f>;
@group(0) @binding(3) var<storage, read_write> y: array<vec4f>;

@compute @workgroup_size(16, 8)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_id) thread: vec3u) {
    let tokens = group.x * 8u + thread.y;
    let outputs = group.y * 16u + thread.x;
    if tokens * 4u >= batch.token_count || outputs >= params.outputs {
        return;
    }
    // The last block may take in rows beyond the batch. The buffers have room, and nothing uses them.
    let tile = product(tokens, outputs);
    for (var token = 0u; token < 4u; token++) {
        var value = tile[token] + bias[outputs];
        if params.gelu != 0u {
            value = gelu(value);
        }
        y[(tokens * 4u + token) * params.outputs + outputs] = value;
    }
}

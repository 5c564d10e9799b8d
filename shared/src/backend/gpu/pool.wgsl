// A thread for each column of each sequence: the mean of its first tokens.

struct Params {
    width: u32,
    stride: u32,
    most_tokens: u32,
}

@group(0) @binding(0) var<uniform> params: Params;
@group(0) @binding(1) var<storage> batch: Batch;
@group(0) @binding(2) var<storage> x: array<f32>;
// Integers, because a GPU may flush a stamp that is stored as a float.
@group(0) @binding(3) var<storage, read_write> pooled: array<u32>;

const THREADS = 64u;

@compute @workgroup_size(THREADS)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) thread: u32) {
    let column = group.y * THREADS + thread;
    if column >= params.width {
        return;
    }
    let start = batch.starts[group.x];
    let count = min(batch.tokens[start].sequence_length, params.most_tokens);
    var sum = 0.0;
    for (var token = start; token < start + count; token++) {
        sum += x[token * params.stride + column];
    }
    let row = group.x * (params.width + 1u);
    pooled[row + column] = bitcast<u32>(sum / f32(count));
    if column == 0u {
        pooled[row + params.width] = batch.stamp;
    }
}

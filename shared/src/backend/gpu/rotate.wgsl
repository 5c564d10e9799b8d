// A thread for each token and pair of columns. The keys' heads follow the queries', and turn alike.

struct Params {
    pairs: u32,
    stride: u32,
    half_head: u32,
}

@group(0) @binding(0) var<uniform> params: Params;
@group(0) @binding(1) var<storage> batch: Batch;
@group(0) @binding(2) var<storage> turns: array<f32>;
@group(0) @binding(3) var<storage, read_write> qkv: array<f32>;

@compute @workgroup_size(1, 64)
fn main(@builtin(global_invocation_id) id: vec3u) {
    if id.y >= params.pairs {
        return;
    }
    let column = id.y % params.half_head;
    let turn = batch.tokens[id.x].position * 2u * params.half_head + column;
    let cosine = turns[turn];
    let sine = turns[turn + params.half_head];

    let first = id.x * params.stride + 2u * (id.y - column) + column;
    let second = first + params.half_head;
    let pair = vec2f(qkv[first], qkv[second]);
    qkv[first] = pair.x * cosine - pair.y * sine;
    qkv[second] = pair.y * cosine + pair.x * sine;
}

// A workgroup for each token.

struct Params {
    // Of four columns, in a padded row.
    blocks: u32,
}

@group(0) @binding(0) var<uniform> params: Params;
@group(0) @binding(1) var<storage> shift: array<vec4f>;
@group(0) @binding(2) var<storage> gain: array<vec4f>;
@group(0) @binding(3) var<storage> x: array<vec4f>;
@group(0) @binding(4) var<storage, read_write> levels: array<u32>;
@group(0) @binding(5) var<storage, read_write> scales: array<f32>;

const THREADS = 32u;

var<workgroup> parts: array<f32, THREADS>;

fn shifted_and_scaled(token: u32, block: u32) -> vec4f {
    return (x[token * params.blocks + block] - shift[block]) * gain[block];
}

@compute @workgroup_size(THREADS)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) thread: u32) {
    let token = group.x;

    var lanes = vec4f(1e-20);
    for (var block = thread; block < params.blocks; block += THREADS) {
        lanes = max(lanes, abs(shifted_and_scaled(token, block)));
    }
    parts[thread] = max(max(lanes.x, lanes.y), max(lanes.z, lanes.w));
    workgroupBarrier();
    var largest = 0.0;
    for (var other = 0u; other < THREADS; other++) {
        largest = max(largest, parts[other]);
    }

    for (var block = thread; block < params.blocks; block += THREADS) {
        // WGSL rounds ties to even.
        let rounded = vec4i(round(shifted_and_scaled(token, block) * (ACTIVATION_MAX / largest)));
        let bytes = (vec4u(rounded) & vec4u(255u)) << vec4u(0u, 8u, 16u, 24u);
        levels[(token / 4u * params.blocks + block) * 4u + token % 4u] = bytes.x | bytes.y | bytes.z | bytes.w;
    }
    if thread == 0u {
        scales[token] = largest / ACTIVATION_MAX;
    }
}

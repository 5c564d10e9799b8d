// A thread for each token and column of the result.

struct Params {
    width: u32,
    halves_stride: u32,
    stride: u32,
}

@group(0) @binding(0) var<uniform> params: Params;
@group(0) @binding(1) var<storage> halves: array<f32>;
@group(0) @binding(2) var<storage, read_write> gated: array<f32>;

@compute @workgroup_size(1, 64)
fn main(@builtin(global_invocation_id) id: vec3u) {
    if id.y < params.width {
        let at = id.x * params.halves_stride + id.y;
        gated[id.x * params.stride + id.y] = gelu(vec4f(halves[at])).x * halves[at + params.width];
    }
}

// A thread for each token and column.

struct Params {
    width: u32,
    stride: u32,
}

@group(0) @binding(0) var<uniform> params: Params;
@group(0) @binding(1) var<storage> residual: array<f32>;
@group(0) @binding(2) var<storage, read_write> x: array<f32>;

@compute @workgroup_size(1, 64)
fn main(@builtin(global_invocation_id) id: vec3u) {
    if id.y < params.width {
        let at = id.x * params.stride + id.y;
        x[at] += residual[at];
    }
}

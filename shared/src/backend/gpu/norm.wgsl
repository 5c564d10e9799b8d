// A workgroup for each token.

struct Params {
    width: u32,
    stride: u32,
    epsilon: f32,
    // If not, `x` only takes the result.
    x_holds_update: u32,
}

@group(0) @binding(0) var<uniform> params: Params;
@group(0) @binding(1) var<storage> gain: array<f32>;
@group(0) @binding(2) var<storage> bias: array<f32>;
@group(0) @binding(3) var<storage> residual: array<f32>;
@group(0) @binding(4) var<storage, read_write> x: array<f32>;

const THREADS = 32u;

// A set for each of the two means, so that one barrier is enough for each.
var<workgroup> parts: array<array<f32, THREADS>, 2>;

fn row_mean(turn: u32, thread: u32, part: f32) -> f32 {
    parts[turn][thread] = part;
    workgroupBarrier();
    var total = 0.0;
    for (var other = 0u; other < THREADS; other++) {
        total += parts[turn][other];
    }
    return total / f32(params.width);
}

@compute @workgroup_size(THREADS)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) thread: u32) {
    let row = group.x * params.stride;

    var sum = 0.0;
    for (var column = thread; column < params.width; column += THREADS) {
        let value = select(0.0, x[row + column], params.x_holds_update != 0u) + residual[row + column];
        x[row + column] = value;
        sum += value;
    }
    let mean = row_mean(0u, thread, sum);

    var squares = 0.0;
    for (var column = thread; column < params.width; column += THREADS) {
        let deviation = x[row + column] - mean;
        squares += deviation * deviation;
    }
    let scale = inverseSqrt(row_mean(1u, thread, squares) + params.epsilon);

    for (var column = thread; column < params.width; column += THREADS) {
        x[row + column] = (x[row + column] - mean) * scale * gain[column] + bias[column];
    }
}

// A thread for each token and head, with a running softmax, so that no logits are stored.
// Neighbouring threads are mostly in one sequence, and so share their loads of keys and values.

struct Params {
    // These three are in parts, which are vectors where a head's width allows.
    width: u32,
    qkv_stride: u32,
    stride: u32,
    // How many tokens a query sees on either side.
    reach: u32,
}

@group(0) @binding(0) var<uniform> params: Params;
@group(0) @binding(1) var<storage> batch: Batch;
@group(0) @binding(2) var<storage> qkv: array<Part>;
@group(0) @binding(3) var<storage, read_write> attended: array<Part>;

// The sum of a part's lanes, be it a vector or a scalar.
fn lane_sum(part: Part) -> f32 {
    return dot(vec4f(part), vec4f(f32(LANES) / 4.0));
}

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u) {
    if id.x >= batch.token_count {
        return;
    }
    let token = batch.tokens[id.x];
    let start = id.x - min(token.position, params.reach);
    let end = id.x + min(token.sequence_length - token.position, params.reach + 1u);
    let head = id.y * PARTS;

    var query: array<Part, PARTS>;
    query[EACH_PART] = qkv[id.x * params.qkv_stride + head + EACH_PART];

    var sums: array<Part, PARTS>;
    var largest = -1e30;
    var total = 0.0;
    for (var other = start; other < end; other++) {
        let key = other * params.qkv_stride + params.width + head;
        var products = Part();
        products += query[EACH_PART] * qkv[key + EACH_PART];
        let logit = lane_sum(products) * inverseSqrt(f32(PARTS * LANES));

        // WGSL leaves `exp` of a huge negative number open, so its argument is clamped.
        let highest = max(largest, logit);
        let fade = exp(max(largest - highest, -80.0));
        let weight = exp(max(logit - highest, -80.0));
        largest = highest;
        total = total * fade + weight;
        sums[EACH_PART] = sums[EACH_PART] * fade + weight * qkv[key + params.width + EACH_PART];
    }
    attended[id.x * params.stride + head + EACH_PART] = sums[EACH_PART] / total;
}

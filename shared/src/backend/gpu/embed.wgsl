// A workgroup for each token, which does nothing if the token's word is in another shard.

struct Params {
    width: u32,
    stride: u32,
    first_word: u32,
    shard_words: u32,
    bits: u32,
    row_bytes: u32,
    row_groups: u32,
}

@group(0) @binding(0) var<uniform> params: Params;
@group(0) @binding(1) var<storage> batch: Batch;
@group(0) @binding(2) var<storage> values: array<i32>;
@group(0) @binding(3) var<storage> scale_pairs: array<u32>;
@group(0) @binding(4) var<storage> positions: array<f32>;
@group(0) @binding(5) var<storage> segments: array<f32>;
@group(0) @binding(6) var<storage, read_write> words: array<f32>;
@group(0) @binding(7) var<storage, read_write> places: array<f32>;

const THREADS = 64u;

@compute @workgroup_size(THREADS)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) thread: u32) {
    let token = batch.tokens[group.x];
    // An id below the shard wraps round to a large number.
    let row = token.id - params.first_word;
    if row >= params.shard_words {
        return;
    }
    for (var column = thread; column < params.width; column += THREADS) {
        let bit = row * params.row_bytes * 8u + column * params.bits;
        let level = (values[bit / 32u] << (32u - params.bits - bit % 32u)) >> (32u - params.bits);
        let scale = row * params.row_groups + column / GROUP;
        let at = group.x * params.stride + column;
        words[at] = f32(level) * unpack2x16float(scale_pairs[scale / 2u])[scale % 2u];
        places[at] = positions[token.position * params.width + column]
            + segments[token.segment * params.width + column];
    }
}

// The product of f32 activations and f16 weights, which are unpacked so as not to need `shader-f16`.

@group(0) @binding(4) var<storage> x: array<vec4f>;
@group(0) @binding(5) var<storage> weights: array<vec4u>;

fn unpack_f16(words: vec2u) -> vec4f {
    return vec4f(unpack2x16float(words.x), unpack2x16float(words.y));
}

fn product(tokens: u32, outputs: u32) -> mat4x4f {
    var tile = mat4x4f();
    let row = params.inputs;
    for (var inputs = 0u; inputs < row; inputs++) {
        let pair = (inputs * params.outputs + outputs) * 2u;
        let low = weights[pair];
        let high = weights[pair + 1u];
        let w = mat4x4f(unpack_f16(low.xy), unpack_f16(low.zw), unpack_f16(high.xy), unpack_f16(high.zw));
        let at = tokens * 4u * row + inputs;
        tile += mat4x4f(x[at] * w, x[at + row] * w, x[at + 2u * row] * w, x[at + 3u * row] * w);
    }
    return tile;
}

// The product of int8 activations and weights. `Sums` and `dots` depend on the adapter.

@group(0) @binding(4) var<storage> levels: array<vec4u>;
@group(0) @binding(5) var<storage> token_scales: array<vec4f>;
@group(0) @binding(6) var<storage> weights: array<vec4u>;
@group(0) @binding(7) var<storage> output_scales: array<vec4f>;

alias Tile = array<Sums, 4>;

fn accumulate(tile: Tile, tokens: u32, outputs: u32, inputs: u32) -> Tile {
    let a = levels[tokens * params.inputs + inputs];
    let w = weights[inputs * params.outputs + outputs];
    return Tile(tile[0] + dots(a.x, w), tile[1] + dots(a.y, w), tile[2] + dots(a.z, w), tile[3] + dots(a.w, w));
}

fn product(tokens: u32, outputs: u32) -> mat4x4f {
    var tile = Tile();
    // Four blocks at a time, so that their loads wait for memory together.
    for (var inputs = 0u; inputs < params.inputs; inputs += 4u) {
        tile = accumulate(tile, tokens, outputs, inputs);
        tile = accumulate(tile, tokens, outputs, inputs + 1u);
        tile = accumulate(tile, tokens, outputs, inputs + 2u);
        tile = accumulate(tile, tokens, outputs, inputs + 3u);
    }
    let token = token_scales[tokens];
    let output = output_scales[outputs];
    return mat4x4f(
        vec4f(tile[0]) * token.x * output,
        vec4f(tile[1]) * token.y * output,
        vec4f(tile[2]) * token.z * output,
        vec4f(tile[3]) * token.w * output,
    );
}

alias Sums = vec4i;

fn dots(a: u32, w: vec4u) -> Sums {
    return Sums(dot4I8Packed(a, w.x), dot4I8Packed(a, w.y), dot4I8Packed(a, w.z), dot4I8Packed(a, w.w));
}

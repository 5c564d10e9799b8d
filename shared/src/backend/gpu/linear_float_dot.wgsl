// GPUs multiply floats faster than integers. The sums are exact up to 2^24, and rounded beyond it.
alias Sums = vec4f;

fn bytes(word: u32) -> vec4f {
    return vec4f((vec4i(i32(word)) << vec4u(24u, 16u, 8u, 0u)) >> vec4u(24u));
}

fn dots(a: u32, w: vec4u) -> Sums {
    return bytes(a) * mat4x4f(bytes(w.x), bytes(w.y), bytes(w.z), bytes(w.w));
}

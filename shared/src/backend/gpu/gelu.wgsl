// With Abramowitz and Stegun's 7.1.26 for the error function, which is within 1.5e-7.
fn gelu(x: vec4f) -> vec4f {
    let z = min(abs(x) * 0.70710678, vec4f(8.0));
    let t = 1.0 / (1.0 + 0.3275911 * z);
    let series = t * (0.254829592 + t * (-0.284496736 + t * (1.421413741 + t * (-1.453152027 + t * 1.061405429))));
    return 0.5 * (x + abs(x) * (1.0 - series * exp(-z * z)));
}

//! Loops written so that the compiler vectorises them, for the widest instructions the CPU has.

const LANES: usize = 16;
/// Adding this rounds to a whole number, which then stands in the low bits.
pub const ROUNDER: f32 = 12_582_912.0;

/// Compiles an expression once for each instruction set, and runs the best. What it calls must be inlined.
macro_rules! vectorised {
    ($body:expr) => {
        pulp::Arch::new().dispatch(
            #[inline(always)]
            || $body,
        )
    };
}
pub(crate) use vectorised;

/// Folds `term` over two slices in independent lanes, in an order that no instruction set changes.
#[inline(always)]
fn reduce(
    a: &[f32],
    b: &[f32],
    start: f32,
    term: impl Fn(f32, f32) -> f32,
    join: impl Fn(f32, f32) -> f32,
) -> f32 {
    let ((a_blocks, a_rest), (b_blocks, b_rest)) = (a.as_chunks::<LANES>(), b.as_chunks::<LANES>());
    let mut lanes = [start; LANES];
    for (a, b) in a_blocks.iter().zip(b_blocks) {
        for lane in 0..LANES {
            lanes[lane] = join(lanes[lane], term(a[lane], b[lane]));
        }
    }
    // Without this barrier the compiler vectorises the loop above for the narrow steps below.
    let mut lanes = std::hint::black_box(lanes);
    for half in [8, 4, 2, 1] {
        for lane in 0..half {
            lanes[lane] = join(lanes[lane], lanes[lane + half]);
        }
    }
    a_rest.iter().zip(b_rest).fold(lanes[0], |total, (&a, &b)| join(total, term(a, b)))
}

#[inline(always)]
pub fn dot(a: &[f32], b: &[f32]) -> f32 {
    reduce(a, b, 0.0, |a, b| a * b, |a, b| a + b)
}

#[inline(always)]
pub fn sum(values: &[f32]) -> f32 {
    reduce(values, values, 0.0, |a, _| a, |a, b| a + b)
}

#[inline(always)]
pub fn max(values: &[f32]) -> f32 {
    reduce(values, values, f32::MIN, |a, _| a, |a, b| if b > a { b } else { a })
}

/// `total += factor × values`.
#[inline(always)]
pub fn add_scaled(total: &mut [f32], values: &[f32], factor: f32) {
    for (total, value) in total.iter_mut().zip(values) {
        *total += factor * value;
    }
}

/// Subnormal numbers are very slow on some CPUs, and too small to matter.
#[inline(always)]
pub fn flush(x: f32) -> f32 {
    if x.abs() < 1e-30 { 0.0 } else { x }
}

/// `eˣ` for `x ≤ 0`, within a relative 3e-6, and 0 below −50.
#[inline(always)]
pub fn exp(x: f32) -> f32 {
    let shifted = x * std::f32::consts::LOG2_E + ROUNDER;
    let r = x - (shifted - ROUNDER) * std::f32::consts::LN_2;
    let series = 1.0
        + r * (1.0 + r * (0.5 + r * (1.0 / 6.0 + r * (1.0 / 24.0 + r * (1.0 / 120.0 + r * (1.0 / 720.0))))));
    let power = f32::from_bits(shifted.to_bits().wrapping_add(127) << 23);
    if x < -50.0 { 0.0 } else { series * power }
}

/// GELU and its slope, within 1e-6, by formula 26.2.17 of Abramowitz and Stegun.
#[inline(always)]
pub fn gelu(x: f32) -> (f32, f32) {
    let density = 0.398_942_3 * exp(-0.5 * x * x);
    let t = 1.0 / (1.0 + 0.231_641_9 * x.abs());
    let tail = density
        * t
        * (0.319_381_53 + t * (-0.356_563_78 + t * (1.781_477_9 + t * (-1.821_256 + t * 1.330_274_4))));
    let below = if x < 0.0 { tail } else { 1.0 - tail };
    (x * below, below + x * density)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::backend::plain::activate;
    use crate::model::Activation;

    #[test]
    fn approximations_keep_their_error_bounds() {
        for x in (0..5000).map(|step| step as f32 * -0.01) {
            assert!((exp(x) / x.exp() - 1.0).abs() < 3e-6, "exp({x})");
            for x in [x, -x] {
                assert!((gelu(x).0 - activate(x, Activation::Gelu)).abs() < 1e-6, "gelu({x})");
            }
        }
    }
}

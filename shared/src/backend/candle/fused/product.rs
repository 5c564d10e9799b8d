//! Matrix products on borrowed memory.
#![allow(unsafe_code, reason = "the gemm crate takes raw pointers")]

use gemm::Parallelism;

use crate::backend::candle::Precision;

/// A matrix whose element `(row, column)` is `values[row × row_step + column × column_step]`.
#[derive(Clone, Copy)]
pub struct View<'a> {
    pub values: &'a [f32],
    pub rows: usize,
    pub columns: usize,
    pub row_step: usize,
    pub column_step: usize,
}

impl<'a> View<'a> {
    pub fn new(values: &'a [f32], columns: usize) -> Self {
        Self::strided(values, values.len() / columns, columns, columns)
    }

    pub fn strided(values: &'a [f32], rows: usize, columns: usize, row_step: usize) -> Self {
        Self { values, rows, columns, row_step, column_step: 1 }
    }

    pub fn t(self) -> Self {
        Self {
            rows: self.columns,
            columns: self.rows,
            row_step: self.column_step,
            column_step: self.row_step,
            ..self
        }
    }

    fn fits(&self) -> bool {
        (self.rows - 1) * self.row_step + (self.columns - 1) * self.column_step < self.values.len()
    }
}

/// `out += a · b`, on every core. `out` is dense.
pub fn add_product(out: &mut [f32], a: View, b: View, precision: Precision) {
    match precision {
        #[cfg(target_arch = "x86_64")]
        Precision::Half if let Some(kernel) = super::int16_product::Kernel::best() => {
            kernel.add_product(out, a, b)
        }
        _ => multiply(out, b.columns, a, b, true, Parallelism::Rayon(0)),
    }
}

/// `out = a · b`, on this thread. The rows of `out` are `out_step` apart.
pub fn small_product(out: &mut [f32], out_step: usize, a: View, b: View) {
    multiply(out, out_step, a, b, false, Parallelism::None);
}

fn multiply(out: &mut [f32], out_step: usize, a: View, b: View, add: bool, threads: Parallelism) {
    assert!(a.columns == b.rows && a.fits() && b.fits() && out_step >= b.columns);
    assert!(View::strided(out, a.rows, b.columns, out_step).fits());
    let steps = |view: View| (view.column_step as isize, view.row_step as isize);
    let ((a_column, a_row), (b_column, b_row)) = (steps(a), steps(b));
    // SAFETY: the assertions show that all three matrices lie within their slices.
    #[rustfmt::skip]
    unsafe {
        gemm::gemm(
            a.rows, b.columns, a.columns,
            out.as_mut_ptr(), 1, out_step as isize, add,
            a.values.as_ptr(), a_column, a_row,
            b.values.as_ptr(), b_column, b_row,
            1.0, 1.0, false, false, false, threads,
        );
    };
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn half_precision_survives_aligned_vectors_of_any_size_and_passes_a_nan_on() {
        for value in [0.0, 1e-12, -3.0, 1e12, f32::NAN] {
            let (values, mut out) = (vec![value; 8192], [0.0]);
            add_product(&mut out, View::new(&values, 8192), View::new(&values, 8192).t(), Precision::Half);
            let expected = 8192.0 * value * value;
            assert!(
                (out[0] - expected).abs() <= 0.01 * expected || (value.is_nan() && out[0].is_nan()),
                "{value}: {out:?}"
            );
        }
    }

    #[test]
    fn products_match_a_naive_loop_at_awkward_sizes_in_every_orientation() {
        let fill = |count: usize, seed: usize| {
            (0..count).map(|i| ((i * i + seed * i) % 13) as f32 - 6.0).collect::<Vec<_>>()
        };
        for (m, k, n) in [(1, 1, 1), (7, 3, 47), (8, 32, 48), (9, 33, 49), (49, 70, 97), (100, 5, 17)] {
            let (a, b) = (fill(m * k, 3), fill(k * n, 5));
            for a in [View::new(&a, k), View::new(&a, m).t()] {
                for b in [View::new(&b, n), View::new(&b, k).t()] {
                    let at = |view: View, row, column| {
                        view.values[row * view.row_step + column * view.column_step]
                    };
                    let cell =
                        |i: usize| 1.0 + (0..k).map(|j| at(a, i / n, j) * at(b, j, i % n)).sum::<f32>();
                    let check = |name: &str, slack: f32, add: &dyn Fn(&mut [f32])| {
                        let mut out = vec![1.0; m * n];
                        add(&mut out);
                        let is_near = |(at, found): (usize, &f32)| (found - cell(at)).abs() <= slack;
                        assert!(out.iter().enumerate().all(is_near), "{m}×{k}×{n} {name}");
                    };
                    check("f32", 0.0, &|out| add_product(out, a, b, Precision::F32));
                    check("half", 2e-3 * k as f32, &|out| add_product(out, a, b, Precision::Half));
                    // A CPU with AVX-512 would otherwise never run this kernel.
                    #[cfg(target_arch = "x86_64")]
                    if let kernel = super::super::int16_product::Kernel::Avx2
                        && kernel.is_supported()
                    {
                        check("AVX2", 2e-3 * k as f32, &|out| kernel.add_product(out, a, b));
                    }
                }
            }
        }
    }
}

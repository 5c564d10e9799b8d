//! Linear layers, with their scales, bias and activation fused into the product.

use bytemuck::Pod;

use super::plan::{Grid, Layout, Recorder, Rows, padded};
use super::{batch, quantise};
use crate::bundle::{Linear, Weights};
use crate::model::{Activation, LinearShape};

/// What one workgroup computes, as in the shader.
const TILE_TOKENS: usize = 32;
const TILE_OUTPUTS: usize = 64;

pub fn record(on: &mut Recorder, x: &Rows, layer: &Linear, activation: Activation) -> Rows {
    let LinearShape { inputs, outputs } = layer.shape;
    let (y, bias, batch) = (on.rows(Layout::Floats(outputs)), on.columns(&layer.bias), on.batch.clone());
    let run = |on: &mut Recorder, product: &[&str], operands: &[&wgpu::Buffer]| {
        on.dispatch(
            &(batch::wgsl() + include_str!("gelu.wgsl") + include_str!("linear.wgsl") + &product.concat()),
            &[padded(inputs) / 4, padded(outputs) / 4, (activation == Activation::Gelu).into()],
            &[&[&batch, &bias, &y.buffer], operands].concat(),
            Grid::Tokens { each: TILE_TOKENS, across: outputs.div_ceil(TILE_OUTPUTS) },
        )
    };
    match &layer.weights {
        Weights::Narrow(narrow) => {
            let x = quantise::record(on, x, narrow);
            let (weights, scales) =
                (on.weights(&blocks(&narrow.values, layer.shape)), on.columns(&narrow.scales));
            let dots = match on.gpu.packed_dot {
                true => include_str!("linear_packed_dot.wgsl"),
                false => include_str!("linear_float_dot.wgsl"),
            };
            let operands = [&x.levels.buffer, &x.scales.buffer, &weights, &scales];
            run(on, &[include_str!("linear_narrow.wgsl"), dots], &operands);
        }
        Weights::Wide(values) => {
            let weights = on.weights(&blocks(values, layer.shape));
            run(on, &[include_str!("linear_wide.wgsl")], &[&x.buffer, &weights]);
        }
    }
    y
}

/// Reorders weights to `inputs / 4 × outputs × 4`, padded with zeros, so that neighbouring threads
/// read neighbouring memory.
fn blocks<T: Pod>(values: &[T], LinearShape { inputs, outputs }: LinearShape) -> Vec<[T; 4]> {
    let mut blocks = vec![[T::zeroed(); 4]; padded(inputs) / 4 * padded(outputs)];
    for (output, row) in values.chunks(inputs).enumerate() {
        let at = |block: usize| block * padded(outputs) + output;
        let (whole, rest) = row.as_chunks::<4>();
        whole.iter().enumerate().for_each(|(block, &four)| blocks[at(block)] = four);
        rest.iter().enumerate().for_each(|(lane, &value)| blocks[at(whole.len())][lane] = value);
    }
    blocks
}

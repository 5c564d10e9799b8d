//! A linear layer's weights, in the order in which a tile reads them.

use bytemuck::cast_slice;
use half::f16;

use super::short_sums::{WeightLengths, weight_lengths};
use super::vector::Vector;
use crate::bundle::{Linear, Weights};

/// Added to every narrow weight, since relaxed SIMD's dot product needs one operand in 0 to 127.
pub const WEIGHT_OFFSET: u8 = 64;

/// The outputs are cut into panels, the last padded with zeros. A panel goes input by input, with the
/// weights of its outputs side by side.
pub struct PackedLinear {
    pub outputs: usize,
    pub weights: PackedWeights,
    /// The scale and the bias of each output, padded like the weights.
    pub finish: Vec<[f32; 2]>,
}

pub enum PackedWeights {
    /// Inputs go four at a time, padded with zeros: a word holds four weights, the first in its low byte.
    Narrow {
        words: Vec<u32>,
        shifts_and_gains: Vec<ShiftsAndGains>,
        /// Empty unless the kernel sums in 16 bits.
        lengths: Vec<WeightLengths>,
    },
    Wide(Vec<f16>),
}

/// For each of four inputs, what is taken from it and what it is then multiplied by.
pub type ShiftsAndGains = [[f32; 2]; 4];

impl PackedLinear {
    pub fn new<V: Vector>(layer: &Linear) -> Self {
        let (inputs, outputs, panel) = (layer.shape.inputs, layer.shape.outputs, V::PANEL);
        let mut finish: Vec<_> = layer.bias.iter().map(|&bias| [1.0, bias]).collect();
        finish.resize(outputs.next_multiple_of(panel), [0.0; 2]);
        let weights = match &layer.weights {
            Weights::Wide(values) => {
                let rows = values.chunks(inputs).map(|row| row.iter().copied());
                PackedWeights::Wide(interleave(rows, inputs, panel))
            }
            Weights::Narrow(narrow) => {
                finish.iter_mut().zip(&narrow.scales).for_each(|([scale, _], &stored)| *scale = stored);
                let mut shifts_and_gains = vec![ShiftsAndGains::default(); inputs.div_ceil(4)];
                for (input, pair) in shifts_and_gains.as_flattened_mut()[..inputs].iter_mut().enumerate() {
                    *pair = [narrow.input_shift[input], narrow.input_gain[input]];
                }
                let rows = cast_slice(&narrow.values).chunks(inputs).map(offset_words);
                PackedWeights::Narrow {
                    words: interleave(rows, shifts_and_gains.len(), panel),
                    shifts_and_gains,
                    lengths: if V::SHORT_SUMS {
                        weight_lengths(&narrow.values, inputs, panel)
                    } else {
                        Vec::new()
                    },
                }
            }
        };
        Self { outputs, weights, finish }
    }
}

fn offset_words(row: &[u8]) -> impl Iterator<Item = u32> {
    let (whole, rest) = row.as_chunks();
    let last = (!rest.is_empty()).then(|| std::array::from_fn(|at| rest.get(at).copied().unwrap_or(0)));
    // Flipping the sign bit of a seven-bit integer adds the offset.
    let offset = |bytes| (u32::from_le_bytes(bytes) & 0x7f7f_7f7f) ^ u32::from_le_bytes([WEIGHT_OFFSET; 4]);
    whole.iter().copied().chain(last).map(offset)
}

fn interleave<T: Copy + Default>(
    rows: impl ExactSizeIterator<Item = impl Iterator<Item = T>>,
    depth: usize,
    panel: usize,
) -> Vec<T> {
    let mut packed = vec![T::default(); rows.len().next_multiple_of(panel) * depth];
    for (output, row) in rows.enumerate() {
        let column = &mut packed[output / panel * panel * depth + output % panel..];
        row.enumerate().for_each(|(step, weight)| column[step * panel] = weight);
    }
    packed
}

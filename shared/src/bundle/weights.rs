//! Weights as a bundle stores them. Every inference backend starts from these.

use std::borrow::Cow;

use half::f16;

use crate::model::{Encoder, Head, LinearShape};

pub type StoredEncoder<'a> = Encoder<Embeddings, Linear<'a>, Norm>;
pub type StoredHead = Head<Dense, Norm>;

/// Narrow weights lie in `-WEIGHT_MAX..=WEIGHT_MAX`. With seven bits, AVX2's and relaxed SIMD's
/// byte products cannot saturate, so every backend computes the same integers.
pub const WEIGHT_MAX: i8 = 63;
/// Quantised activations lie in `-ACTIVATION_MAX..=ACTIVATION_MAX`.
pub const ACTIVATION_MAX: f32 = 127.0;

#[derive(Debug, Clone, PartialEq)]
pub struct Norm {
    pub gain: Vec<f32>,
    pub bias: Vec<f32>,
}

/// A float linear layer; `weights` is `outputs × inputs`.
#[derive(Debug, Clone, PartialEq)]
pub struct Dense {
    pub weights: Vec<f32>,
    pub bias: Vec<f32>,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Linear<'a> {
    pub shape: LinearShape,
    pub weights: Weights<'a>,
    pub bias: Vec<f32>,
}

/// `outputs × inputs`, row by row.
#[derive(Debug, Clone, PartialEq)]
pub enum Weights<'a> {
    Narrow(Narrow<'a>),
    /// For a layer that quantising damages. Its input is not quantised either.
    Wide(Vec<f16>),
}

/// Integer weights for integer activations.
///
/// A token's input becomes `(x − input_shift) × input_gain`, which evens out outlier channels. That
/// is rounded, ties to even, to a scale of the token's own: its largest magnitude becomes
/// [`ACTIVATION_MAX`]. An output is the integer dot product times both scales, plus the bias.
#[derive(Debug, Clone, PartialEq)]
pub struct Narrow<'a> {
    pub values: Cow<'a, [i8]>,
    /// One for each output.
    pub scales: Vec<f32>,
    pub input_shift: Vec<f32>,
    pub input_gain: Vec<f32>,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Embeddings {
    pub words: WordTable,
    pub positions: Vec<f32>,
    pub segments: Vec<f32>,
}

impl Embeddings {
    /// Writes `word + position + segment` for one token.
    pub fn sum(&self, id: u32, position: u32, segment: u32, out: &mut [f32]) {
        self.words.row(id as usize, out);
        let width = out.len();
        let positions = &self.positions[position as usize * width..][..width];
        let segments = &self.segments[segment as usize * width..][..width];
        for ((value, position), segment) in out.iter_mut().zip(positions).zip(segments) {
            *value += position + segment;
        }
    }
}

/// Word embeddings in 8 or 4 bits, with a scale for each [`WordTable::GROUP`] values of a row.
#[derive(Debug, Clone, PartialEq)]
pub struct WordTable {
    pub width: usize,
    pub bits: u8,
    /// Two's complement. With four bits, the low half of a byte comes first.
    pub values: Vec<u8>,
    pub scales: Vec<f16>,
}

impl WordTable {
    pub const GROUP: usize = 32;

    pub fn row_bytes(width: usize, bits: u8) -> usize {
        (width * usize::from(bits)).div_ceil(8)
    }

    /// Rounds a float table. Rounding the result again changes nothing.
    pub fn quantise(table: &[f32], width: usize, bits: u8) -> Self {
        let lowest = -f32::from(1u8 << (bits - 1));
        let row_bytes = Self::row_bytes(width, bits);
        let mut values = vec![0u8; table.len() / width * row_bytes];
        let mut scales = Vec::new();
        for (row, bytes) in table.chunks(width).zip(values.chunks_mut(row_bytes)) {
            for (index, group) in row.chunks(Self::GROUP).enumerate() {
                // The scale takes the sign that maps the largest value to the longer, negative side.
                let largest = group.iter().fold(0.0f32, |a, &b| if b.abs() > a.abs() { b } else { a });
                let scale = f16::from_f32(largest / lowest);
                scales.push(scale);
                let inverse = if scale == f16::ZERO { 0.0 } else { scale.to_f32().recip() };
                for (at, value) in (index * Self::GROUP..).zip(group) {
                    let level = (value * inverse).round().clamp(lowest, -lowest - 1.0) as i8 as u8;
                    match bits {
                        4 => bytes[at / 2] |= (level & 15) << (at % 2 * 4),
                        _ => bytes[at] = level,
                    }
                }
            }
        }
        Self { width, bits, values, scales }
    }

    pub fn row(&self, id: usize, out: &mut [f32]) {
        let row_bytes = Self::row_bytes(self.width, self.bits);
        let groups = self.width.div_ceil(Self::GROUP);
        let bytes =
            self.values[id * row_bytes..][..row_bytes].chunks(Self::row_bytes(Self::GROUP, self.bits));
        for ((out, bytes), scale) in out.chunks_mut(Self::GROUP).zip(bytes).zip(&self.scales[id * groups..]) {
            let scale = scale.to_f32();
            if self.bits == 4 {
                for (at, value) in out.iter_mut().enumerate() {
                    *value = f32::from((bytes[at / 2] << (4 - at % 2 * 4)) as i8 >> 4) * scale;
                }
            } else {
                for (value, &byte) in out.iter_mut().zip(bytes) {
                    *value = f32::from(byte as i8) * scale;
                }
            }
        }
    }
}

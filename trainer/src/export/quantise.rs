//! Turns float linear layers into stored ones, guided by the inputs that real texts give them.

use anyhow::Result;
use claimsift_core::backend::candle::{Affine, FloatEncoder, watch_linears};
use claimsift_core::backend::plain;
use claimsift_core::bundle::{Linear, Narrow, WEIGHT_MAX, Weights};
use claimsift_core::maths::dot;
use claimsift_core::model::{Activation, Batch, LinearShape, Sequence};
use half::f16;

use crate::train::network::{INFERENCE_TOKENS, values};

/// Rows kept of each layer's input, for measuring what quantising does to that layer.
const SAMPLE_ROWS: usize = 48;

/// What one linear layer was given, by input channel.
#[derive(Clone)]
pub struct Inputs {
    rows: usize,
    sums: Vec<f32>,
    squares: Vec<f32>,
    lowest: Vec<f32>,
    highest: Vec<f32>,
    sample: Vec<Vec<f32>>,
}

/// The inputs of each of `encoder.linears()`. The encoder is on the CPU.
pub fn observe(encoder: &FloatEncoder, sequences: &[Sequence]) -> Result<Vec<Inputs>> {
    let empty = |layer: &Affine| {
        let filled = |value| vec![value; layer.weight.value().dims()[1]];
        Inputs {
            rows: 0,
            sums: filled(0.0),
            squares: filled(0.0),
            lowest: filled(f32::MAX),
            highest: filled(f32::MIN),
            sample: Vec::new(),
        }
    };
    let mut observed: Vec<Inputs> = encoder.linears().map(empty).collect();
    for group in Batch::groups(sequences, INFERENCE_TOKENS) {
        let mut layers = observed.iter_mut();
        watch_linears(encoder, &Batch::pack(group), &mut |x| {
            layers.next().into_iter().for_each(|inputs| inputs.add(x))
        })?;
    }
    Ok(observed)
}

impl Inputs {
    fn add(&mut self, x: &[f32]) {
        for row in x.chunks(self.sums.len()) {
            self.rows += 1;
            for (at, &value) in row.iter().enumerate() {
                self.sums[at] += value;
                self.squares[at] += value * value;
                self.lowest[at] = self.lowest[at].min(value);
                self.highest[at] = self.highest[at].max(value);
            }
            if self.sample.len() < SAMPLE_ROWS {
                self.sample.push(row.to_vec());
            }
        }
    }

    /// A channel's mean, and its reach about that: between its deviation and its extreme.
    fn channel(&self, at: usize) -> (f32, f32) {
        let mean = self.sums[at] / self.rows as f32;
        let deviation = (self.squares[at] / self.rows as f32 - mean * mean).max(0.0).sqrt();
        (mean, (deviation * (self.highest[at] - mean).max(mean - self.lowest[at]).max(0.0)).sqrt())
    }
}

/// A float layer in both of the forms that a bundle can hold.
pub struct Forms {
    pub narrow: Linear<'static>,
    pub wide: Linear<'static>,
}

impl Forms {
    pub fn new(layer: &Affine, inputs: &Inputs) -> Result<Self> {
        let (weights, bias) = (values(&layer.weight)?, values(&layer.bias)?);
        let shape = LinearShape { inputs: inputs.sums.len(), outputs: bias.len() };
        let (input_shift, reaches): (Vec<f32>, Vec<f32>) =
            (0..shape.inputs).map(|at| inputs.channel(at)).unzip();
        let mut column_squares = vec![1e-12f32; shape.inputs];
        for row in weights.chunks(shape.inputs) {
            column_squares.iter_mut().zip(row).for_each(|(total, weight)| *total += weight * weight);
        }
        // A channel that was quiet on these texts may not be on others, so its gain is bounded.
        let floor = 0.3 * reaches.iter().sum::<f32>() / reaches.len() as f32 + 1e-6;
        // The square root shares a channel's range evenly between activations and weights.
        let gain = |(squares, reach): (&f32, &f32)| (squares.sqrt() / reach.max(floor)).sqrt();
        let input_gain: Vec<f32> = column_squares.iter().zip(&reaches).map(gain).collect();

        let (mut levels, mut scales, mut shifted_bias) = (Vec::new(), Vec::new(), Vec::new());
        for (row, bias) in weights.chunks(shape.inputs).zip(&bias) {
            let evened = || row.iter().zip(&input_gain).map(|(weight, gain)| weight / gain);
            let scale = evened().map(f32::abs).fold(1e-20, f32::max) / f32::from(WEIGHT_MAX);
            levels.extend(evened().map(|weight| (weight / scale).round() as i8));
            scales.push(scale);
            shifted_bias.push(bias + dot(row, &input_shift));
        }
        let narrow = Weights::Narrow(Narrow { values: levels.into(), scales, input_shift, input_gain });
        let wide = Weights::Wide(weights.iter().map(|&weight| f16::from_f32(weight)).collect());
        Ok(Self {
            narrow: Linear { shape, weights: narrow, bias: shifted_bias },
            wide: Linear { shape, weights: wide, bias },
        })
    }

    /// The narrow form's squared error over the squared output, on the sampled inputs.
    pub fn damage(&self, inputs: &Inputs) -> f32 {
        let run = |layer| -> Vec<f32> {
            inputs.sample.iter().flat_map(|row| plain::linear(row, layer, Activation::None)).collect()
        };
        let (narrow, wide) = (run(&self.narrow), run(&self.wide));
        narrow.iter().zip(&wide).map(|(a, b)| (a - b).powi(2)).sum::<f32>() / dot(&wide, &wide).max(1e-20)
    }
}

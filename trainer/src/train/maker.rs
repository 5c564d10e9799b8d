//! Draws a head's first weights as PyTorch's `Linear` does, from our own seeded generator.

use anyhow::{Result, ensure};
use candle_core::{Device, Tensor};
use claimsift_core::backend::candle::{Affine, Parameter};
use claimsift_core::model::{Activation, HeadStep};
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::pretrained::Pretrained;

pub struct Maker<'a> {
    random: ChaCha8Rng,
    device: &'a Device,
    pub made: Vec<Parameter>,
}

impl<'a> Maker<'a> {
    pub fn new(seed: u64, device: &'a Device) -> Self {
        Self { random: ChaCha8Rng::seed_from_u64(seed), device, made: Vec::new() }
    }

    pub fn linear(
        &mut self,
        name: &str,
        inputs: usize,
        outputs: usize,
        activation: Activation,
    ) -> Result<HeadStep<Affine, Affine>> {
        let bound = (inputs as f32).sqrt().recip();
        let [weight, bias] = [inputs * outputs, outputs]
            .map(|count| (0..count).map(|_| self.random.random_range(-bound..bound)).collect());
        Ok(HeadStep::Linear(self.affine(name, weight, &[outputs, inputs], bias)?, activation))
    }

    /// A layer on the pooled vector, with the encoder's own weights for it if it has some.
    pub fn carried_over(
        &mut self,
        from: &Pretrained,
        name: &str,
        outputs: usize,
    ) -> Result<HeadStep<Affine, Affine>> {
        let layer = self.linear(name, from.description.config.width, outputs, Activation::None)?;
        for parameter in self.made.iter().rev().take(2) {
            if let Some(value) = from.tensors.get(parameter.name()) {
                ensure!(
                    value.shape() == parameter.value().shape(),
                    "matcher.teachers must be those of the start"
                );
                parameter.set(value)?;
            }
        }
        Ok(layer)
    }

    pub fn affine(
        &mut self,
        name: &str,
        weight: Vec<f32>,
        shape: &[usize],
        bias: Vec<f32>,
    ) -> Result<Affine> {
        let weight = Parameter::trained(
            format!("head.{name}.weight"),
            &Tensor::from_vec(weight, shape, self.device)?,
        )?;
        let bias = Parameter::trained(format!("head.{name}.bias"), &Tensor::new(bias, self.device)?)?;
        self.made.extend([weight.clone(), bias.clone()]);
        Ok(Affine { weight, bias })
    }
}

//! AdamW as PyTorch defines it. With no weight decay it is Adam.

use candle_core::{Tensor, Var};
use rayon::prelude::*;

use super::fused::lanes::{self, vectorised};
use super::parameter::{read, write};
use super::{Kernels, Parameter, cuda};
use crate::Result;

const CHUNK: usize = 1 << 15;

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct AdamSettings {
    pub betas: [f64; 2],
    pub epsilon: f64,
    pub weight_decay: f64,
    /// The most that the norm of all gradients together may be.
    pub clip: Option<f64>,
}

pub(super) struct Slot {
    pub parameter: Parameter,
    pub gradient: Var,
    pub mean: Var,
    pub square: Var,
}

pub struct Adam {
    settings: AdamSettings,
    kernels: Kernels,
    slots: Vec<Slot>,
}

/// One step's constants: `value = keep × value − rate × mean / (√square × correction + epsilon)`.
#[derive(Clone, Copy)]
pub(super) struct Update {
    pub betas: [f64; 2],
    pub keep: f64,
    pub rate: f64,
    pub correction: f64,
    pub epsilon: f64,
}

impl Adam {
    /// Takes those of `parameters` that are trained.
    pub fn new(parameters: &[Parameter], settings: AdamSettings, kernels: Kernels) -> Result<Self> {
        let mut slots = Vec::new();
        for parameter in parameters {
            let Some(gradient) = parameter.gradient().cloned() else { continue };
            let zeros = || Var::zeros(gradient.shape(), gradient.dtype(), gradient.device());
            slots.push(Slot { parameter: parameter.clone(), mean: zeros()?, square: zeros()?, gradient });
        }
        Ok(Self { settings, kernels, slots })
    }

    /// The running moments by name, for saving and restoring.
    pub fn moments(&self) -> impl Iterator<Item = (String, &Var)> {
        self.slots.iter().flat_map(|Slot { parameter, mean, square, .. }| {
            [("mean", mean), ("square", square)]
                .map(|(kind, moment)| (format!("{kind}/{}", parameter.name()), moment))
        })
    }

    /// Applies the gathered gradients and clears them. `step` counts from 1.
    pub fn step(&mut self, step: usize, learning_rate: impl Fn(&Parameter) -> f64) -> Result<()> {
        let AdamSettings { betas, epsilon, weight_decay, clip } = self.settings;
        let update = |slot: &Slot| {
            let rate = learning_rate(&slot.parameter);
            Update {
                betas,
                keep: 1.0 - rate * weight_decay,
                rate: rate / (1.0 - betas[0].powf(step as f64)),
                correction: (1.0 - betas[1].powf(step as f64)).sqrt().recip(),
                epsilon,
            }
        };
        let mut updates = self.slots.iter().map(|slot| (slot, update(slot)));
        match self.kernels {
            Kernels::Stock => {
                let shrink = self.clip_factor(|gradient| Ok(gradient.detach().sqr()?.sum_all()?))?;
                updates.try_for_each(|(slot, update)| slot.update_stock(update, shrink.as_ref()))
            }
            Kernels::Fused => {
                let shrink = self.clip_factor(squared_norm)?.map_or(Ok(1.0), |shrink| shrink.to_scalar())?;
                updates.try_for_each(|(slot, update)| slot.update_fused(update, shrink))
            }
            Kernels::Cuda(card) => cuda::adam::step(card, &updates.collect::<Vec<_>>(), clip),
        }
    }

    /// A scalar that stays on the device, so that a step never waits for it.
    fn clip_factor(&self, squared_norm: fn(&Var) -> Result<Tensor>) -> Result<Option<Tensor>> {
        let Some(limit) = self.settings.clip else { return Ok(None) };
        let squares =
            self.slots.iter().map(|slot| squared_norm(&slot.gradient)).collect::<Result<Vec<_>>>()?;
        let norm = Tensor::stack(&squares, 0)?.sum_all()?.sqrt()?;
        Ok(Some(((norm + 1e-6)?.recip()? * limit)?.minimum(1f32)?))
    }
}

fn squared_norm(gradient: &Var) -> Result<Tensor> {
    let part = |chunk: &[f32]| vectorised!(lanes::dot(chunk, chunk));
    let parts: Vec<f32> = read(gradient, |values| values.par_chunks(CHUNK).map(part).collect())?;
    Ok(Tensor::new(parts.iter().sum::<f32>(), gradient.device())?)
}

impl Slot {
    fn update_stock(&self, update: Update, shrink: Option<&Tensor>) -> Result<()> {
        let Update { betas: [first, second], keep, rate, correction, epsilon } = update;
        let gradient = self.gradient.detach();
        let gradient = shrink.map_or(Ok(gradient.clone()), |shrink| gradient.broadcast_mul(shrink))?;
        let mean = ((self.mean.detach() * first)? + (&gradient * (1.0 - first))?)?;
        let square = ((self.square.detach() * second)? + (gradient.sqr()? * (1.0 - second))?)?;
        let change = ((&mean * rate)? / square.sqrt()?.affine(correction, epsilon)?)?;
        self.parameter.set(&((self.parameter.value().detach() * keep)? - change)?)?;
        self.mean.set(&mean)?;
        self.square.set(&square)?;
        Ok(self.gradient.set(&gradient.zeros_like()?)?)
    }

    fn update_fused(&self, update: Update, shrink: f32) -> Result<()> {
        let Update { betas: [first, second], keep, rate, correction, epsilon } = update;
        let [first, fresh_first, second, fresh_second, keep, rate, correction, epsilon] =
            [first, 1.0 - first, second, 1.0 - second, keep, rate, correction, epsilon]
                .map(|value| value as f32);
        let run = |tensors: [&mut [f32]; 4]| {
            let [values, gradients, means, squares] = tensors.map(|tensor| tensor.par_chunks_mut(CHUNK));
            (values, gradients, means, squares).into_par_iter().for_each(
                |(values, gradients, means, squares)| {
                    vectorised!(for (((value, gradient), mean), square) in
                        values.iter_mut().zip(gradients).zip(means).zip(squares)
                    {
                        let gradient = std::mem::take(gradient) * shrink;
                        *mean = lanes::flush(first * *mean + fresh_first * gradient);
                        *square = lanes::flush(second * *square + fresh_second * gradient * gradient);
                        *value = keep * *value - rate * *mean / (square.sqrt() * correction + epsilon);
                    });
                },
            );
        };
        write(self.parameter.value(), |values| {
            write(&self.gradient, |gradients| {
                write(&self.mean, |means| {
                    write(&self.square, |squares| run([values, gradients, means, squares]))
                })?
            })?
        })?
    }
}

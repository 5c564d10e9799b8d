//! The small network from a pooled vector to logits.

use super::Activation;
use crate::Result;

/// The epsilon of a layer norm for which none was chosen.
pub const PYTORCH_NORM_EPSILON: f32 = 1e-5;

#[derive(Debug, Clone, PartialEq)]
pub enum HeadStep<L, N> {
    Linear(L, Activation),
    /// Published heads have these two activations, which no encoder's kernel needs.
    Tanh,
    Relu,
    /// With its epsilon.
    Norm(N, f32),
    UnitLength,
    Dropout(f32),
}

/// The operations of a head. It is small enough to stay in f32 everywhere.
pub trait HeadBackend {
    type Rows;
    type Linear;
    type Norm;

    fn dense(&mut self, x: &Self::Rows, layer: &Self::Linear, activation: Activation) -> Result<Self::Rows>;
    fn tanh(&mut self, x: Self::Rows) -> Result<Self::Rows>;
    fn relu(&mut self, x: Self::Rows) -> Result<Self::Rows>;
    fn norm(&mut self, x: Self::Rows, norm: &Self::Norm, epsilon: f32) -> Result<Self::Rows>;
    fn unit_length(&mut self, x: Self::Rows) -> Result<Self::Rows>;
    fn dropout(&mut self, x: Self::Rows, rate: f32) -> Result<Self::Rows>;
}

#[derive(Debug, Clone, PartialEq)]
pub struct Head<L, N> {
    pub steps: Vec<HeadStep<L, N>>,
}

impl<L, N> Head<L, N> {
    pub fn forward<B: HeadBackend<Linear = L, Norm = N>>(&self, on: &mut B, x: B::Rows) -> Result<B::Rows> {
        self.steps.iter().try_fold(x, |x, step| match step {
            HeadStep::Linear(layer, activation) => on.dense(&x, layer, *activation),
            HeadStep::Tanh => on.tanh(x),
            HeadStep::Relu => on.relu(x),
            HeadStep::Norm(norm, epsilon) => on.norm(x, norm, *epsilon),
            HeadStep::UnitLength => on.unit_length(x),
            HeadStep::Dropout(rate) => on.dropout(x, *rate),
        })
    }
}

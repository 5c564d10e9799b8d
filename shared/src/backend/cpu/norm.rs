//! Layer norm.

use super::rows::Rows;
use super::vector::Vector;
use crate::bundle::Norm;

/// Replaces `x` with `norm(x + update)`.
pub fn layer_norm<V: Vector>(x: &mut Rows<V>, update: Option<&Rows<V>>, norm: &Norm, epsilon: f32) {
    let width = x.width;
    for (index, block) in x.vectors.chunks_exact_mut(width).enumerate() {
        let update = update.map(|update| &update.vectors[index * width..][..width]);
        V::run(
            #[inline(always)]
            || norm_block(block, update, norm, epsilon),
        );
    }
}

#[inline(always)]
fn norm_block<V: Vector>(x: &mut [V], update: Option<&[V]>, norm: &Norm, epsilon: f32) {
    let count = V::splat(x.len() as f32);
    let (mut sum, mut squares) = (V::zeroed(), V::zeroed());
    for (column, value) in x.iter_mut().enumerate() {
        if let Some(update) = update {
            *value = *value + update[column];
        }
        sum = sum + *value;
    }
    let mean = sum / count;
    for &value in &*x {
        squares = squares + (value - mean) * (value - mean);
    }
    let scale = V::splat(1.0) / (squares / count + V::splat(epsilon)).sqrt();
    for ((value, &gain), &bias) in x.iter_mut().zip(&norm.gain).zip(&norm.bias) {
        *value = (*value - mean) * scale * V::splat(gain) + V::splat(bias);
    }
}

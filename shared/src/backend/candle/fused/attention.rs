//! Attention within each sequence, a head at a time.

use std::ops::Range;

use rayon::prelude::*;

use super::ROWS_PER_TASK;
use super::lanes::{self, vectorised};
use super::product::{View, small_product};
use crate::backend::candle::dropout::{ATTENTION_ALIGNMENT, Mask};
use crate::backend::plain;
use crate::model::{Attention, Batch, EncoderConfig};

/// Rows of attention weights are padded to whole vectors.
const PADDING: usize = ATTENTION_ALIGNMENT;

/// The rows of one sequence.
struct Text<'a> {
    qkv: &'a [f32],
    tokens: usize,
    width: usize,
    head_width: usize,
    /// Where its weights start among the masked elements.
    mask_offset: usize,
}

impl<'a> Text<'a> {
    fn step(&self) -> usize {
        self.tokens.next_multiple_of(PADDING)
    }

    fn part(&self, which: usize, head: usize) -> View<'a> {
        View::strided(
            &self.qkv[which * self.width + head * self.head_width..],
            self.tokens,
            self.head_width,
            3 * self.width,
        )
    }

    fn square<'b>(&self, weights: &'b [f32]) -> View<'b> {
        View::strided(weights, self.tokens, self.tokens, self.step())
    }

    fn scale(&self) -> f32 {
        (self.head_width as f32).sqrt().recip()
    }

    fn drop_out(&self, weights: &mut [f32], head: usize, mask: Mask) {
        vectorised!(mask.apply(weights, self.mask_offset + head * weights.len()));
    }
}

/// Each sequence with its rows of `out`, which has `out_width` columns.
fn split<'a>(
    qkv: &'a [f32],
    mut out: &'a mut [f32],
    out_width: usize,
    spans: &[Range<usize>],
    config: &EncoderConfig,
) -> Vec<(Text<'a>, &'a mut [f32])> {
    let (width, mut mask_offset) = (config.width, 0);
    let text = |span: &Range<usize>| {
        let qkv = &qkv[span.start * 3 * width..span.end * 3 * width];
        let text = Text { qkv, tokens: span.len(), width, head_width: config.head_width(), mask_offset };
        mask_offset += config.heads * text.tokens * text.step();
        (text, out.split_off_mut(..span.len() * out_width).expect("spans cover the rows"))
    };
    spans.iter().map(text).collect()
}

/// Turns the queries and keys where the layer has rotary positions. A `direction` of −1 turns their gradient back.
pub fn rotate(qkv: &mut [f32], batch: &Batch, config: &EncoderConfig, kind: Attention, direction: f32) {
    let (width, size) = (config.width, config.head_width());
    let Some(turns) = kind.turns(batch.longest(), size) else { return };
    qkv.par_chunks_mut(3 * width).zip(&batch.positions).with_min_len(ROWS_PER_TASK).for_each(
        |(row, &position)| {
            plain::rotate(&mut row[..2 * width], &turns[position as usize * size..][..size], direction);
        },
    );
}

/// The mixed values, and each sequence's attention weights before dropout.
pub fn forward(
    qkv: &[f32],
    spans: &[Range<usize>],
    config: &EncoderConfig,
    kind: Attention,
    mask: Mask,
) -> (Vec<f32>, Vec<Vec<f32>>) {
    let mut mixed = vec![0.0; qkv.len() / 3];
    let attend = |(text, out): (Text, &mut [f32])| {
        let (step, scale) = (text.step(), text.scale());
        let mut all_weights = vec![f32::MIN; config.heads * text.tokens * step];
        let mut dropped = vec![0.0; text.tokens * step];
        for (head, weights) in all_weights.chunks_mut(dropped.len()).enumerate() {
            small_product(weights, step, text.part(0, head), text.part(1, head).t());
            vectorised!(for (query, row) in weights.chunks_mut(step).enumerate() {
                let seen = kind.keys(query, &(0..text.tokens));
                row[..seen.start].fill(f32::MIN);
                row[seen.end..text.tokens].fill(f32::MIN);
                let largest = lanes::max(row);
                for block in row.as_chunks_mut::<PADDING>().0 {
                    block.iter_mut().for_each(|logit| *logit = lanes::exp((*logit - largest) * scale));
                }
                let share = lanes::sum(row).recip();
                row.iter_mut().for_each(|weight| *weight *= share);
            });
            dropped.copy_from_slice(weights);
            text.drop_out(&mut dropped, head, mask);
            small_product(
                &mut out[head * text.head_width..],
                text.width,
                text.square(&dropped),
                text.part(2, head),
            );
        }
        all_weights
    };
    let weights = split(qkv, &mut mixed, config.width, spans, config).into_par_iter().map(attend).collect();
    (mixed, weights)
}

/// The gradient of `qkv`.
pub fn backward(
    dy: &[f32],
    (qkv, all_weights): (&[f32], &[Vec<f32>]),
    spans: &[Range<usize>],
    config: &EncoderConfig,
    mask: Mask,
) -> Vec<f32> {
    let mut gradient = vec![0.0; qkv.len()];
    let texts = split(qkv, &mut gradient, 3 * config.width, spans, config);
    (texts, all_weights, spans).into_par_iter().for_each(|((text, out), all_weights, span)| {
        let (step, scale, width) = (text.step(), text.scale(), text.width);
        let mut scratch = vec![0.0; text.tokens * step];
        for (head, weights) in all_weights.chunks(scratch.len()).enumerate() {
            let column = head * text.head_width;
            let dy = View::strided(&dy[span.start * width + column..], text.tokens, text.head_width, width);
            scratch.copy_from_slice(weights);
            text.drop_out(&mut scratch, head, mask);
            small_product(&mut out[2 * width + column..], 3 * width, text.square(&scratch).t(), dy);

            small_product(&mut scratch, step, dy, text.part(2, head).t());
            text.drop_out(&mut scratch, head, mask);
            vectorised!(for (row, weights) in scratch.chunks_mut(step).zip(weights.chunks(step)) {
                let along = lanes::dot(row, weights);
                row.iter_mut().zip(weights).for_each(|(d, weight)| *d = weight * (*d - along) * scale);
            });
            small_product(&mut out[column..], 3 * width, text.square(&scratch), text.part(1, head));
            small_product(
                &mut out[width + column..],
                3 * width,
                text.square(&scratch).t(),
                text.part(0, head),
            );
        }
    });
    gradient
}

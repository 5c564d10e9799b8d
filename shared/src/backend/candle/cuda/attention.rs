//! Attention as batched products, one for each head of each sequence, with a masked softmax between them.

use super::buffer::Buffer;
use super::queue::{Grid, Queue, STRIP, View, WARP};
use super::{Cuda, Rows};
use crate::Result;
use crate::backend::candle::dropout::ATTENTION_ALIGNMENT;
use crate::model::{Attention, Batch, EncoderConfig};

/// How a batch is laid out as matrices of one size. `kernels/attention.cuh` describes it.
#[derive(Clone)]
pub struct Heads {
    queue: Queue,
    tokens: usize,
    sequences: usize,
    heads: usize,
    head_width: usize,
    /// Whole strips, which also keeps every matrix aligned for the tensor cores.
    length: usize,
    /// Each sequence's first row, and then the number of rows.
    pub starts: Buffer,
    /// Where each sequence's weights start among the masked elements.
    mask_starts: Buffer,
}

impl Heads {
    pub fn new(queue: Queue, config: &EncoderConfig, batch: &Batch) -> Result<Self> {
        let (mut starts, mut mask_starts, mut masked) = (vec![0], Vec::new(), 0);
        for span in &batch.spans {
            starts.push(span.end as u32);
            mask_starts.push(masked as u32);
            masked += config.heads * span.len() * span.len().next_multiple_of(ATTENTION_ALIGNMENT);
        }
        let [starts, mask_starts] = Buffer::upload(queue.card, [&starts, &mask_starts])?;
        Ok(Self {
            queue,
            tokens: batch.tokens(),
            sequences: batch.spans.len(),
            heads: config.heads,
            head_width: config.head_width(),
            length: batch.longest().next_multiple_of(STRIP),
            starts,
            mask_starts,
        })
    }

    fn padding(&self) -> [usize; 4] {
        [self.heads, self.head_width, self.length, ATTENTION_ALIGNMENT]
    }

    fn strips(&self) -> usize {
        self.sequences * self.length / STRIP
    }

    fn queries(&self) -> usize {
        self.sequences * self.heads * self.length
    }

    /// A warp for each query.
    fn query_grid(&self) -> Grid {
        Grid::line(self.strips() * self.heads, STRIP * WARP)
    }

    fn tall<'a>(&self, part: &'a Buffer) -> View<'a> {
        View::new(part, self.length, self.head_width)
    }

    fn square<'a>(&self, scores: &'a Buffer) -> View<'a> {
        View::new(scores, self.length, self.length)
    }

    fn pad(&self, packed: &Buffer, biases: &Option<Buffer>, turns: &Option<Buffer>) -> Result<Buffer> {
        let width = packed.size() / self.tokens;
        let padded = self.queue.operands(self.sequences * self.length * width)?;
        self.queue.launch(
            "pad_heads",
            Grid::columns(self.strips(), width),
            &[packed, biases, turns, &self.starts, &self.padding(), &width, &padded],
        )?;
        Ok(padded)
    }

    fn unpad(&self, padded: &Buffer, bias_parts: &Option<Buffer>, turns: &Option<Buffer>) -> Result<Buffer> {
        let width = padded.size() / (self.sequences * self.length);
        let packed = self.queue.operands(self.tokens * width)?;
        self.queue.launch(
            "unpad_heads",
            Grid::columns(self.strips(), width),
            &[padded, turns, &self.starts, &self.padding(), &width, &packed, bias_parts],
        )?;
        Ok(packed)
    }
}

impl Cuda<'_> {
    pub(super) fn attend(&mut self, product: Rows, kind: Attention) -> Result<Rows> {
        let (queue, on) = (self.queue, self.heads.clone());
        let (mask, turns) = (self.mode.dropout.attention_mask(), self.turns(kind)?);
        let (scale, reach) = ((on.head_width as f32).sqrt().recip(), kind.reach.unwrap_or(on.length));
        let [queries, keys, values] = on.pad(&product.values, &product.biases(queue)?, &turns)?.thirds();
        let scores = on.queries() * on.length;
        let (weights, dropped) = (queue.floats(scores)?, queue.operands(scores)?);
        queue.multiply(&weights, on.tall(&queries), on.tall(&keys).t(), scale, 0.0)?;
        queue.launch(
            "softmax",
            on.query_grid(),
            &[&weights, &on.starts, &on.mask_starts, &on.padding(), &reach, &mask, &dropped],
        )?;
        let mixed = queue.operands(values.size())?;
        queue.multiply(&mixed, on.square(&dropped), on.tall(&values), 1.0, 0.0)?;

        let Rows { bias, origin, .. } = product;
        Ok(self.record(on.unpad(&mixed, &None, &None)?, origin.is_some(), move |dy, gradients, sums| {
            let (dy, d_padded) = (on.pad(&dy, &None, &None)?, queue.operands(3 * values.size())?);
            let ([d_queries, d_keys, d_values], d_dropped) = (d_padded.thirds(), queue.floats(scores)?);
            queue.multiply(&d_values, on.square(&dropped).t(), on.tall(&dy), 1.0, 0.0)?;
            queue.multiply(&d_dropped, on.tall(&dy), on.tall(&values).t(), 1.0, 0.0)?;
            let d_logits = dropped;
            queue.launch(
                "softmax_backward",
                on.query_grid(),
                &[&d_dropped, &weights, &on.starts, &on.mask_starts, &on.padding(), &reach, &mask, &d_logits],
            )?;
            queue.multiply(&d_queries, on.square(&d_logits), on.tall(&keys), scale, 0.0)?;
            queue.multiply(&d_keys, on.square(&d_logits).t(), on.tall(&queries), scale, 0.0)?;
            gradients.set(origin, on.unpad(&d_padded, &sums.parts(bias.as_ref(), on.strips())?, &turns)?);
            Ok(())
        }))
    }

    /// Uploaded once for all layers that attend alike.
    fn turns(&mut self, kind: Attention) -> Result<Option<Buffer>> {
        if let Some((_, turns)) = self.turns.iter().find(|(known, _)| *known == kind) {
            return Ok(Some(turns.clone()));
        }
        let Some(turns) = kind.turns(self.heads.length, self.heads.head_width) else { return Ok(None) };
        let [turns] = Buffer::upload(self.queue.card, [&turns])?;
        self.turns.push((kind, turns.clone()));
        Ok(Some(turns))
    }
}

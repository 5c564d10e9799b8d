//! A product's bias, dropout, the residual sum and layer norm in one kernel, of which any may be left out.

use super::card::Format;
use super::queue::{Grid, STRIP, WARP};
use super::{Cuda, Rows};
use crate::Result;
use crate::backend::candle::Affine;
use crate::backend::candle::dropout::Mask;

/// The kernels have the same constant.
const COLUMNS_PER_THREAD: usize = 4;

impl Cuda<'_> {
    /// `output_mask(norm(mask(update) + residual))`, where the update is a product.
    pub(super) fn sum_and_norm(
        &mut self,
        update: Option<(Rows, Mask)>,
        residual: Option<&Rows>,
        norm: Option<&Affine>,
        output_mask: Mask,
    ) -> Result<Rows> {
        let (queue, tokens, epsilon) = (self.queue, self.batch.tokens(), self.config.norm_epsilon);
        let (update, mask) = update.map_or((None, Mask::NONE), |(rows, mask)| (Some(rows), mask));
        let size = update.as_ref().or(residual).expect("there is something to add").values.size();
        let width = size / tokens;
        let threads = width.div_ceil(COLUMNS_PER_THREAD).next_multiple_of(WARP);
        let [update_origin, origin] = [update.as_ref(), residual].map(|rows| rows?.origin);
        let needs_gradient = update_origin.or(origin).is_some() || norm.is_some_and(Affine::is_trained);

        let [added, kept] = [update.as_ref(), residual].map(|rows| Some(rows?.values.clone()));
        let added_biases = update.as_ref().map_or(Ok(None), |rows| rows.biases(queue))?;
        let gains = norm.map(|norm| queue.value(&norm.weight)).transpose()?;
        let biases = norm.map(|norm| queue.value(&norm.bias)).transpose()?;
        let y = queue.floats(size)?;
        // A norm's output goes into a product.
        let rounded =
            (norm.is_some() && queue.format != Format::F32).then(|| queue.operands(size)).transpose()?;
        let saved = |count| (norm.is_some() && self.mode.learns).then(|| queue.floats(count)).transpose();
        let (standard, inverse_spreads) = (saved(size)?, saved(tokens)?);
        #[rustfmt::skip]
        queue.launch("add_norm", Grid::line(tokens, threads), &[
            &added, &added_biases, &mask, &kept, &gains, &biases, &output_mask, &width, &epsilon,
            &y, &rounded, &standard, &inverse_spreads,
        ])?;

        let (norm, update_bias) = (norm.cloned(), update.and_then(|rows| rows.bias));
        let rows = self.record(y, needs_gradient, move |dy, gradients, sums| {
            let (strips, earlier) = (tokens.div_ceil(STRIP), gradients.take(origin));
            let d_update = update_origin.map(|_| queue.operands(size)).transpose()?;
            let gain_parts = sums.parts(norm.as_ref().map(|norm| &norm.weight), strips)?;
            let bias_parts = sums.parts(norm.as_ref().map(|norm| &norm.bias), strips)?;
            let update_bias_parts = sums.parts(update_bias.as_ref(), strips)?;
            #[rustfmt::skip]
            queue.launch("add_norm_backward", Grid::line(strips, threads), &[
                &dy, &output_mask, &gains, &standard, &inverse_spreads, &mask, &earlier, &width,
                &d_update, &gain_parts, &bias_parts, &update_bias_parts,
            ])?;
            gradients.set(origin, dy);
            if let Some(d_update) = d_update {
                gradients.set(update_origin, d_update);
            }
            Ok(())
        });
        Ok(Rows { rounded, ..rows })
    }
}

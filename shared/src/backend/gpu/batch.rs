//! A batch as the shaders read it, laid out as in `batch.wgsl`.

use crate::model::{Batch, EncoderConfig};
use crate::{Error, Result};

/// The most tokens in one submission: as many as the longest sequence that a bundle may allow. The
/// widest activations then take 64 MiB, half of what WebGPU lets a shader bind.
pub const BATCH_TOKENS: usize = 2048;
const HEADER_WORDS: usize = 2 + BATCH_TOKENS;
pub const BATCH_BYTES: u64 = 4 * (HEADER_WORDS + 4 * BATCH_TOKENS) as u64;

/// Tells one batch's results from zeros and from those of earlier batches.
///
/// WebGPU drops a submission that fails, and may say so only later, so the last shader of a pass
/// copies the batch's stamp to each row that is read back.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Stamp(pub u32);

impl Stamp {
    pub fn advance(&mut self) -> Self {
        self.0 = self.0.checked_add(1).unwrap_or(1);
        *self
    }
}

/// A shader's read past the end of a table gives some value instead of failing, so it is refused here.
pub fn check(batch: &Batch, config: &EncoderConfig) -> Result<()> {
    let within = |values: &[u32], limit: usize| values.iter().all(|&value| (value as usize) < limit);
    let fits = within(&batch.ids, config.vocabulary)
        && within(&batch.positions, config.positions.min(BATCH_TOKENS))
        && within(&batch.segments, config.segments)
        && batch.spans.iter().all(|span| !span.is_empty());
    let message = "a sequence is empty, or has a token, position or segment that the model lacks";
    if fits { Ok(()) } else { Err(Error::Input(message.into())) }
}

pub fn words(batch: &Batch, stamp: Stamp) -> Vec<u32> {
    let mut words = vec![batch.tokens() as u32, stamp.0];
    words.extend(batch.spans.iter().map(|span| span.start as u32));
    words.resize(HEADER_WORDS, 0);
    for span in &batch.spans {
        let token = |at: usize| [batch.ids[at], batch.positions[at], batch.segments[at], span.len() as u32];
        words.extend(span.clone().flat_map(token));
    }
    words
}

/// The declarations that a shader needs to bind the batch.
pub fn wgsl() -> String {
    format!("const BATCH_TOKENS = {BATCH_TOKENS};\n{}", include_str!("batch.wgsl"))
}

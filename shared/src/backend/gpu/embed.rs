//! Looking tokens up in the embedding tables.

use super::batch;
use super::plan::{Grid, Layout, Recorder, Rows, padded};
use crate::bundle::{Embeddings, WordTable};

/// Words in one buffer, which then takes at most 64 MiB. XLM-R's whole table is more than WebGPU
/// lets a shader bind.
const SHARD_WORDS: usize = 1 << 15;

/// Each token's `word`, and its `position + segment`.
pub fn record(on: &mut Recorder, tables: &Embeddings) -> (Rows, Rows) {
    let WordTable { width, bits, ref values, ref scales } = tables.words;
    let (row_bytes, groups) = (WordTable::row_bytes(width, bits), width.div_ceil(WordTable::GROUP));
    let shader =
        format!("const GROUP = {}u;\n{}{}", WordTable::GROUP, batch::wgsl(), include_str!("embed.wgsl"));
    let (positions, segments) = (on.weights(&tables.positions), on.weights(&tables.segments));
    let (words, places, batch) =
        (on.rows(Layout::Floats(width)), on.rows(Layout::Floats(width)), on.batch.clone());
    let shards = values.chunks(SHARD_WORDS * row_bytes).zip(scales.chunks(SHARD_WORDS * groups));
    for (index, (values, scales)) in shards.enumerate() {
        let (values, scales) = (on.weights(values), on.weights(scales));
        on.dispatch(
            &shader,
            &[width, padded(width), index * SHARD_WORDS, SHARD_WORDS, bits.into(), row_bytes, groups],
            &[&batch, &values, &scales, &positions, &segments, &words.buffer, &places.buffer],
            Grid::EACH_TOKEN,
        );
    }
    (words, places)
}

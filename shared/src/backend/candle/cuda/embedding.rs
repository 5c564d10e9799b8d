//! The sum of each token's three embeddings.

use super::buffer::Buffer;
use super::queue::{Grid, Queue};
use super::{Cuda, Rows};
use crate::backend::candle::Tables;
use crate::{Error, Result};

impl Cuda<'_> {
    pub(super) fn look_up(&mut self, tables: &Tables) -> Result<Rows> {
        let (queue, tokens, width) = (self.queue, self.batch.tokens(), self.config.embedding_width);
        let parts = tables.with_rows(self.batch);
        // The kernels would reach outside the table.
        if parts.iter().any(|(table, rows)| rows.iter().any(|&row| row as usize >= table.value().dims()[0])) {
            return Err(Error::Input("a token lies outside the encoder's embeddings".into()));
        }
        let [words, positions, segments] = parts.map(|(table, _)| queue.value(table));
        let [ids, position_ids, segment_ids] = Buffer::upload(queue.card, parts.map(|(_, rows)| rows))?;
        let sum = queue.floats(tokens * width)?;
        queue.launch(
            "look_up",
            Grid::columns(tokens, width),
            &[&words?, &ids, &positions?, &position_ids, &segments?, &segment_ids, &width, &sum],
        )?;

        let mut trained = Vec::new();
        for (table, rows) in parts {
            trained.extend(queue.gradient(table)?.map(|gradient| (gradient, rows.to_vec())));
        }
        Ok(self.record(sum, !trained.is_empty(), move |dy, _, _| {
            trained.iter().try_for_each(|(gradient, rows)| scatter(queue, &dy, rows, gradient))
        }))
    }
}

/// Touches only the rows that the batch looked up, each from one block.
fn scatter(queue: Queue, dy: &Buffer, row_of_token: &[u32], gradient: &Buffer) -> Result<()> {
    let (width, row) = (dy.size() / row_of_token.len(), |token: &u32| row_of_token[*token as usize]);
    let mut order: Vec<u32> = (0..row_of_token.len() as u32).collect();
    order.sort_by_key(row);
    let (mut rows, mut starts) = (Vec::new(), vec![0]);
    for tokens in order.chunk_by(|a, b| row(a) == row(b)) {
        starts.push(starts[rows.len()] + tokens.len() as u32);
        rows.push(row(&tokens[0]));
    }
    let [rows, starts, order] = Buffer::upload(queue.card, [&rows, &starts, &order])?;
    queue.launch(
        "look_up_backward",
        Grid::sums(rows.size(), width),
        &[dy, &rows, &starts, &order, &width, &queue.gradient_scale().recip(), gradient],
    )
}

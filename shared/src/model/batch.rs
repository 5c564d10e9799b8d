use std::ops::Range;

/// The tokens of one text, the special ones included. Never empty.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Sequence {
    pub ids: Vec<u32>,
    /// Each token's row of the segment embeddings.
    pub segments: Vec<u8>,
}

impl From<Vec<u32>> for Sequence {
    fn from(ids: Vec<u32>) -> Self {
        Self { segments: vec![0; ids.len()], ids }
    }
}

/// Sequences packed end to end, with no padding.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Batch {
    pub ids: Vec<u32>,
    pub positions: Vec<u32>,
    pub segments: Vec<u32>,
    /// The rows that each sequence takes.
    pub spans: Vec<Range<usize>>,
}

impl Batch {
    pub fn pack<'a>(sequences: impl IntoIterator<Item = &'a Sequence>) -> Self {
        let mut batch = Self::default();
        for Sequence { ids, segments } in sequences {
            batch.spans.push(batch.ids.len()..batch.ids.len() + ids.len());
            batch.ids.extend(ids);
            batch.positions.extend(0..ids.len() as u32);
            batch.segments.extend(segments.iter().map(|&segment| u32::from(segment)));
        }
        batch
    }

    /// Cuts a list into consecutive groups of at most `tokens` tokens, or of one longer sequence.
    pub fn groups(mut sequences: &[Sequence], tokens: usize) -> Vec<&[Sequence]> {
        let mut groups = Vec::new();
        while !sequences.is_empty() {
            let mut total = 0;
            let fitting = sequences.iter().take_while(|sequence| {
                total += sequence.ids.len();
                total <= tokens
            });
            let (group, rest) = sequences.split_at(fitting.count().max(1));
            groups.push(group);
            sequences = rest;
        }
        groups
    }

    pub fn tokens(&self) -> usize {
        self.ids.len()
    }

    /// The tokens of its longest sequence.
    pub fn longest(&self) -> usize {
        self.spans.iter().map(ExactSizeIterator::len).max().unwrap_or(0)
    }
}

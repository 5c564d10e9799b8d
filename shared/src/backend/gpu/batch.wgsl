struct Token {
    id: u32,
    position: u32,
    segment: u32,
    sequence_length: u32,
}

struct Batch {
    token_count: u32,
    stamp: u32,
    // The first token of each sequence.
    starts: array<u32, BATCH_TOKENS>,
    tokens: array<Token>,
}

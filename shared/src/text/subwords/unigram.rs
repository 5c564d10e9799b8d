//! SentencePiece's model: a word is cut into the tokens whose scores have the highest sum.

use super::vocabulary::Vocabulary;

/// How far an unknown character scores below the rarest token.
const UNKNOWN_PENALTY: f64 = 10.0;

pub(super) struct Unigram {
    vocabulary: Vocabulary,
    scores: Vec<f64>,
    unknown_id: u32,
    unknown_score: f64,
}

/// The best way to some place in a word, by its last token.
#[derive(Clone, Copy)]
struct Path {
    score: f64,
    from: usize,
    id: u32,
}

impl Unigram {
    pub fn new(vocabulary: Vocabulary, scores: Vec<f64>, unknown_id: u32) -> Option<Self> {
        scores.get(unknown_id as usize)?;
        let unknown_score =
            scores.iter().fold(f64::INFINITY, |lowest, &score| if score < lowest { score } else { lowest })
                - UNKNOWN_PENALTY;
        Some(Self { vocabulary, scores, unknown_id, unknown_score })
    }

    pub fn add_ids(&self, word: &str, ids: &mut Vec<u32>) {
        let (best, first) = (self.best_paths(word), ids.len());
        let mut end = word.len();
        while end > 0 {
            let Path { mut from, mut id, .. } = best[end];
            if id == self.unknown_id {
                // A run of unknown characters is one token.
                while from > 0 && best[from].id == self.unknown_id {
                    from = best[from].from;
                }
                id = self.vocabulary.id(&word[from..end]).unwrap_or(id);
            }
            ids.push(id);
            end = from;
        }
        ids[first..].reverse();
    }

    /// For each byte at which a character ends. Of equal paths, the one with the longer last token wins.
    fn best_paths(&self, word: &str) -> Vec<Path> {
        let mut best = vec![Path { score: f64::NEG_INFINITY, from: 0, id: 0 }; word.len() + 1];
        best[0].score = 0.0;
        for (from, character) in word.char_indices() {
            let so_far = best[from].score;
            let mut offer = |length: usize, id: u32, score: f64| {
                if score + so_far > best[from + length].score {
                    best[from + length] = Path { score: score + so_far, from, id };
                }
            };
            let mut is_known = false;
            for (length, id) in self.vocabulary.starts_of(&word[from..]) {
                offer(length, id, self.scores[id as usize]);
                is_known |= length == character.len_utf8();
            }
            if !is_known {
                offer(character.len_utf8(), self.unknown_id, self.unknown_score);
            }
        }
        best
    }
}

//! Finds the words that drive a score, by scoring the text without each in turn.

use serde::Serialize;

use crate::text::Normalised;

const MAX_SPANS: usize = 8;
/// A word is shown only if it matters this much beside the strongest.
const MIN_SHARE: f32 = 0.15;
/// A longer text is tried in this many runs of words, so that explaining costs a bounded multiple.
const MAX_TRIALS: usize = 96;
/// Very long texts get fewer trials, down to `MIN_TRIALS`, to keep all of them within this.
const TRIAL_BYTES: usize = 400_000;
const MIN_TRIALS: usize = 4;

/// A stretch of the original text. Offsets count UTF-16 units, as JavaScript's strings do.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Span {
    pub start: usize,
    pub end: usize,
    pub text: String,
    /// How far the log-odds of the score fall without it.
    pub weight: f32,
}

/// The runs of words to leave out, as ranges into `normalised.words`.
fn trials(normalised: &Normalised) -> impl Iterator<Item = std::ops::Range<usize>> {
    let words = normalised.words.len();
    let count = (TRIAL_BYTES / normalised.text.len().max(1)).clamp(MIN_TRIALS, MAX_TRIALS);
    let run = words.div_ceil(count).max(1);
    (0..words).step_by(run).map(move |from| from..(from + run).min(words))
}

/// The normalised text without each run of words in turn.
pub(crate) fn variants(normalised: &Normalised) -> Vec<String> {
    let Normalised { text, words, .. } = normalised;
    let without = |run: std::ops::Range<usize>| {
        let before = text[..words[run.start].normalised.start].trim_end();
        let after = &text[words[run.end - 1].normalised.end..];
        [before, after].concat().trim_start().to_owned()
    };
    trials(normalised).map(without).collect()
}

/// `falls` is how far the log-odds fell for each of [`variants`].
pub(crate) fn spans(original: &str, normalised: &Normalised, falls: &[f32]) -> Vec<Span> {
    let mut ranked: Vec<_> = trials(normalised).zip(falls.iter().copied()).collect();
    ranked.sort_by(|a, b| b.1.total_cmp(&a.1));
    let floor = ranked.first().map_or(0.0, |(_, strongest)| strongest * MIN_SHARE).max(0.0);
    let span = |(run, weight): (std::ops::Range<usize>, f32)| {
        let (from, to) =
            (normalised.words[run.start].original.start, normalised.words[run.end - 1].original.end);
        let start = original[..from].encode_utf16().count();
        let text = original[from..to].to_owned();
        Span { start, end: start + text.encode_utf16().count(), text, weight }
    };
    ranked.into_iter().take(MAX_SPANS).take_while(|(_, fall)| *fall > floor).map(span).collect()
}

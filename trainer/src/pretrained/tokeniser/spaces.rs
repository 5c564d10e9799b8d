//! SentencePiece's rule for runs of spaces, spelt without the regular expression for which the runtime has no engine.

use serde_json::{Value, json};

const RUN_OF_SPACES: &str = " {2,}";
/// Unicode reserves these two for a program's own use, so texts do not hold them.
const OPEN: char = '\u{fdd0}';
const CLOSE: char = '\u{fdd1}';

/// Rewrites each such step of a published normaliser as literal replacements.
pub fn without_regex(normaliser: &mut Value) {
    if let Some(steps) = normaliser.get_mut("normalizers").and_then(Value::as_array_mut) {
        steps.iter_mut().for_each(without_regex);
    } else if normaliser["pattern"]["Regex"] == RUN_OF_SPACES {
        // Each pair of spaces becomes a pair of brackets, which swallows an odd space and joins its neighbours.
        let steps = [
            ("  ".to_owned(), json!(format!("{OPEN}{CLOSE}"))),
            (format!("{CLOSE} "), json!(CLOSE)),
            (format!("{CLOSE}{OPEN}"), json!("")),
            (format!("{OPEN}{CLOSE}"), normaliser["content"].take()),
        ];
        let steps =
            steps.map(|(from, to)| json!({"type": "Replace", "pattern": {"String": from}, "content": to}));
        *normaliser = json!({"type": "Sequence", "normalizers": steps});
    }
}

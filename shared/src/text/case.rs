//! Letter case.

/// One spelling for all that differ only in case, in any language: `ß` is `ss`, and Turkish's four i's are `i`.
pub(super) fn fold_case(text: &str) -> String {
    if text.is_ascii() {
        return text.to_ascii_lowercase();
    }
    let lower = text.chars().flat_map(char::to_lowercase);
    let folded: String = lower.flat_map(char::to_uppercase).flat_map(char::to_lowercase).collect();
    // Outside Turkish, the small form of `İ` is an `i` with a second dot.
    folded.replace("i\u{307}", "i")
}

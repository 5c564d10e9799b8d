//! Decides which parts of an HTML text are not read.
//!
//! A post may be plain text that only looks like markup, and then its readers see all of it. So what is long
//! enough to be a claim is read even inside a comment or an attribute, while a page's short labels are not.

use std::collections::BTreeSet;
use std::ops::Range;

use unicode_segmentation::UnicodeSegmentation;

use super::tag::{Tag, tag_at};

/// Fewer words make no claim.
const MIN_WORDS_OF_CLAIM: usize = 3;
/// Labels such as "View this post on X" are shorter.
const MIN_WORDS_OF_SENTENCE: usize = 7;
/// In the name and date under an embedded tweet.
const MAX_WORDS_OF_CREDIT: usize = 10;

/// The bytes of `text` that are not read, in order, each with the line break or nothing that stands in for it.
pub(super) fn gaps(text: &str) -> Vec<(Range<usize>, &'static str)> {
    let tags = tags(text);
    if tags.is_empty() {
        return Vec::new();
    }
    let shown: BTreeSet<String> = between(text, 0..text.len(), &tags).flat_map(prose_words).collect();
    let has_text = between(text, 0..text.len(), &tags).any(|part| part.contains(char::is_alphanumeric));
    let mut gaps = Vec::new();
    for Tag { name, bytes, separates, mut remarks, .. } in tags {
        let is_comment = name.is_empty();
        let enough = if is_comment || !has_text { MIN_WORDS_OF_CLAIM } else { MIN_WORDS_OF_SENTENCE };
        remarks.retain(|remark| {
            let words = prose_words(&text[remark.clone()]);
            // An embed's title repeats the text beside it.
            let is_repeat = 2 * words.iter().filter(|&word| shown.contains(word)).count() > words.len();
            words.len() >= enough && (is_comment || !is_repeat)
        });
        let stand_in = if separates || !remarks.is_empty() { "\n" } else { "" };
        let mut from = bytes.start;
        for remark in remarks {
            gaps.extend((from < remark.start).then_some((from..remark.start, stand_in)));
            from = remark.end;
        }
        gaps.push((from..bytes.end, stand_in));
    }
    gaps
}

/// An end tag takes in what comes before it, where that is code, a drawing's label or an embedded tweet's credit.
fn tags(text: &str) -> Vec<Tag> {
    let mut tags: Vec<Tag> = Vec::new();
    let (mut in_svg, mut in_tweet) = (false, false);
    // Indices into `tags`.
    let (mut code_opener, mut paragraph_end) = (None, None);
    for (start, _) in text.match_indices('<') {
        let Some(mut tag) = tag_at(text, start, in_svg) else { continue };
        let since = |index: usize| Some(tags.get(index)?.bytes.end..start);
        let takes_in_after = match (tag.name.as_str(), tag.is_end) {
            ("script" | "style", true) => {
                code_opener.take().filter(|&opener| since(opener).is_some_and(|body| is_code(&text[body])))
            }
            ("title" | "desc", true) if in_svg => {
                let opener = tags.len() - 1;
                let is_opener = tags[opener].name == tag.name && !tags[opener].is_end;
                tag.remarks.extend(since(opener).filter(|_| is_opener));
                is_opener.then_some(opener)
            }
            ("blockquote", true) if in_tweet => paragraph_end.take().filter(|&last: &usize| {
                since(last).is_some_and(|rest| {
                    is_credit(&between(text, rest, &tags[last + 1..]).collect::<String>())
                })
            }),
            _ => None,
        };
        if let Some(last_kept) = takes_in_after {
            tag.bytes.start = tags[last_kept].bytes.end;
            tags.truncate(last_kept + 1);
        }
        match (tag.name.as_str(), tag.is_end) {
            ("script" | "style", false) => code_opener = Some(tags.len()),
            ("p", true) => paragraph_end = Some(tags.len()),
            ("svg", is_end) => in_svg = !is_end,
            ("blockquote", _) => {
                in_tweet = text[tag.class.clone()].split_whitespace().any(|class| class == "twitter-tweet");
            }
            _ => {}
        }
        tags.push(tag);
    }
    tags
}

/// The parts of `bytes` that are outside `tags`, which all lie within it.
fn between<'a>(text: &'a str, bytes: Range<usize>, tags: &'a [Tag]) -> impl Iterator<Item = &'a str> {
    let starts = [bytes.start].into_iter().chain(tags.iter().map(|tag| tag.bytes.end));
    let ends = tags.iter().map(|tag| tag.bytes.start).chain([bytes.end]);
    starts.zip(ends).map(|(start, end)| &text[start..end])
}

fn is_code(body: &str) -> bool {
    ["{", "=", "()", ");", "@import"].into_iter().any(|sign| body.contains(sign))
}

/// As in "— Ana (@ana) March 1, 2022".
fn is_credit(line: &str) -> bool {
    html_escape::decode_html_entities(line).trim_start().starts_with('—')
        && line.contains("(@")
        && prose_words(line).len() <= MAX_WORDS_OF_CREDIT
}

/// In lower case, without numbers, links and the like.
fn prose_words(text: &str) -> Vec<String> {
    let text = html_escape::decode_html_entities(text);
    let tokens = text.split(super::is_space).filter(|token| !token.contains(['-', '_', ':', ';', '=', '/']));
    let words = tokens.flat_map(str::unicode_words);
    words.filter(|word| word.starts_with(char::is_alphabetic)).map(str::to_lowercase).collect()
}

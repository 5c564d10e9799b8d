//! Finds a text's words among HTML tags and escaped line breaks.
//!
//! A post may be plain text that only looks like markup, and then its readers see all of it. So a tag is removed
//! only if HTML has its name and attributes, and words inside a comment or an attribute's value stay.

use std::borrow::Cow;
use std::ops::Range;

use html5gum::emitters::callback::{CallbackEmitter, CallbackEvent};
use html5gum::{Span, Tokenizer};
use unicode_segmentation::UnicodeSegmentation;

/// Elements that can stand inside a word, as in Mastodon's `@<span>ana</span>`.
const INLINE_ELEMENTS: &str = "a abbr b bdi bdo big cite code del dfn em font i ins kbd mark q s samp small span \
    strike strong sub sup time tt u var wbr";
const SEPARATING_ELEMENTS: &str = "address article aside audio blockquote body br button caption center dd details \
    div dl dt figcaption figure footer h1 h2 h3 h4 h5 h6 head header hr html iframe img label li link main meta nav \
    ol p picture pre script section source style summary table tbody td tfoot th thead title tr ul video";
const ATTRIBUTES: &str = "align allow allowfullscreen alt async bgcolor border cellpadding cellspacing charset cite \
    class color colspan content controls datetime decoding dir draggable face frameborder height hidden href \
    hreflang id itemprop lang loading name referrerpolicy rel role rowspan size sizes spellcheck src srcset start \
    style tabindex target title translate type valign width xmlns";
/// Words of `rel` and `class` that platforms put on every link.
const KEYWORDS: &str = "external hashtag me mention nofollow noopener noreferrer sponsored tag ugc";
/// An attribute's value with this many other words could make a claim.
const MIN_WORDS_OF_PROSE: usize = 3;

/// A run of characters without spaces, and the bytes of the original from its first to its last.
pub(super) struct SourceWord<'a> {
    pub text: Cow<'a, str>,
    pub original: Range<usize>,
    /// Whether it follows a line break, an escaped one, or a tag such as `<br>`.
    pub starts_line: bool,
}

/// Bytes of the original that are not text.
struct Gap {
    bytes: Range<usize>,
    separates: bool,
}

pub(super) fn words(text: &str) -> Vec<SourceWord<'_>> {
    let gaps = gaps(text);
    let is_html = !gaps.is_empty();
    let mut words: Vec<SourceWord> = Vec::new();
    // Where the next word starts, if it continues the last one.
    let mut continues_at = None;
    let (mut from, mut starts_line) = (0, false);
    for gap in gaps.into_iter().chain([Gap { bytes: text.len()..text.len(), separates: true }]) {
        for word in text[from..gap.bytes.start].split_whitespace().flat_map(split_at_escaped_breaks) {
            let start = word.as_ptr().addr() - text.as_ptr().addr();
            let end = start + word.len();
            let space = &text[from..start];
            starts_line |= space.contains('\n') || space.contains("\\n");
            let word = if is_html { html_escape::decode_html_entities(word) } else { word.into() };
            match words.last_mut().filter(|_| continues_at == Some(start)) {
                Some(last) => {
                    last.text.to_mut().push_str(&word);
                    last.original.end = end;
                }
                None => words.push(SourceWord { text: word, original: start..end, starts_line }),
            }
            (continues_at, from, starts_line) = (Some(end), end, false);
        }
        starts_line |= gap.separates;
        continues_at = (continues_at == Some(gap.bytes.start) && !gap.separates).then_some(gap.bytes.end);
        from = gap.bytes.end;
    }
    words
}

/// Exports often write a line break as the two characters `\n`. A path such as `C:\new` has none.
fn split_at_escaped_breaks(word: &str) -> impl Iterator<Item = &str> {
    let is_path = matches!(word.as_bytes(), [b'A'..=b'Z' | b'a'..=b'z', b':', b'\\', _, b'a'..=b'z', ..]);
    let mut rest = Some(word);
    let parts = std::iter::from_fn(move || {
        let whole = rest.take()?;
        let Some((line, after)) = whole.split_once("\\n").filter(|_| !is_path) else { return Some(whole) };
        rest = Some(after);
        let line = line.trim_end_matches('\\');
        Some(line.strip_suffix("\\r").unwrap_or(line).trim_end_matches('\\'))
    });
    parts.filter(|part| !part.is_empty())
}

/// Each `<` is tried alone, up to the next, so that a stray one cannot swallow the tags after it.
fn gaps(text: &str) -> Vec<Gap> {
    let mut gaps = Vec::new();
    for (start, _) in text.match_indices('<') {
        let end = text[start + 1..].find('<').map_or(text.len(), |next| start + 1 + next);
        let Some(Tag { length, separates, prose }) = leading_tag(&text[start..end]) else { continue };
        let separates = separates || !prose.is_empty();
        let mut from = start;
        for kept in prose {
            gaps.push(Gap { bytes: from..start + kept.start, separates });
            from = start + kept.end;
        }
        gaps.push(Gap { bytes: from..start + length, separates });
    }
    gaps
}

#[derive(Default)]
struct Tag {
    length: usize,
    separates: bool,
    /// The parts that stay in the text, in order.
    prose: Vec<Range<usize>>,
}

/// The tag or comment that `source` starts with, if it is HTML's.
fn leading_tag(source: &str) -> Option<Tag> {
    let mut tag = Tag::default();
    // Yields whether it is a tag, as soon as that is known.
    let on_event = |event: CallbackEvent<'_>, span: Span<usize>| {
        tag.length = span.end;
        match event {
            CallbackEvent::OpenStartTag { name } | CallbackEvent::EndTag { name } => {
                tag.separates = lists(SEPARATING_ELEMENTS, name);
                let is_known = tag.separates || lists(INLINE_ELEMENTS, name);
                (!is_known || matches!(event, CallbackEvent::EndTag { .. })).then_some(is_known)
            }
            CallbackEvent::AttributeName { name } => {
                let is_known =
                    lists(ATTRIBUTES, name) || name.starts_with(b"data-") || name.starts_with(b"aria-");
                (!is_known).then_some(false)
            }
            CallbackEvent::AttributeValue { value } => {
                if is_prose(&String::from_utf8_lossy(value)) {
                    tag.prose.push(span.start..span.end);
                }
                None
            }
            CallbackEvent::CloseStartTag { .. } => Some(true),
            CallbackEvent::Comment { .. } => {
                let inside =
                    source.get(..span.end).and_then(|all| all.strip_prefix("<!--")?.strip_suffix("-->"));
                tag.prose.extend(inside.map(|inside| "<!--".len().."<!--".len() + inside.len()));
                Some(inside.is_some())
            }
            CallbackEvent::Doctype { .. } => Some(span.end == "<!doctype html>".len()),
            CallbackEvent::Error(_)
            | CallbackEvent::String { .. }
            | CallbackEvent::ProcessingInstruction { .. } => Some(false),
        }
    };
    let Ok(is_tag) = Tokenizer::new_with_emitter(source, CallbackEmitter::new(on_event)).next()?;
    is_tag.then_some(tag)
}

fn is_prose(value: &str) -> bool {
    let is_code =
        |word: &&str| word.contains(['-', '_', ':', ';', '=', '/']) || lists(KEYWORDS, word.as_bytes());
    let words = value.split_whitespace().filter(|word| !is_code(word)).flat_map(|word| word.unicode_words());
    words.filter(|word| word.starts_with(char::is_alphabetic)).count() >= MIN_WORDS_OF_PROSE
}

fn lists(names: &str, name: &[u8]) -> bool {
    names.split(' ').any(|listed| listed.as_bytes() == name)
}

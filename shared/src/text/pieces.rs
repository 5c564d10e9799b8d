//! Cuts a post into links, mentions, hashtags, emoji and plain text.

use std::ops::Range;

use icu_normalizer::ComposingNormalizerBorrowed;
use unicode_segmentation::UnicodeSegmentation;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    Link,
    Mention,
    Hashtag,
    Emoji(&'static str),
    Plain,
}

pub(super) struct Piece {
    pub kind: Kind,
    pub text: String,
    pub original: Range<usize>,
}

pub(super) fn split(text: &str, decode_entities: bool) -> Vec<Piece> {
    let mut pieces = Vec::new();
    for word in text.split_whitespace() {
        let start = word.as_ptr().addr() - text.as_ptr().addr();
        let mut visible = match decode_entities {
            true => html_escape::decode_html_entities(word),
            false => word.into(),
        };
        if visible.contains(is_invisible) {
            visible = visible.replace(is_invisible, "").into();
        }
        if !visible.is_ascii() {
            visible = one_spelling(&visible).into();
        }
        // An entity such as `&nbsp;` can put a space inside the word.
        for part in visible.split_whitespace() {
            split_word(part, |kind, text| {
                let original = start..start + word.len();
                pieces.push(Piece { kind, text: text.to_owned(), original });
            });
        }
    }
    pieces
}

/// Where the hashtags that end a post may start. A post made only of hashtags has none: they are all that it says.
pub(super) fn trailing_from(pieces: &[Piece]) -> usize {
    let last_word = pieces.iter().rposition(|piece| piece.kind == Kind::Plain && has_letters(&piece.text));
    last_word.map_or(pieces.len(), |last| last + 1)
}

/// Cuts one word into links, mentions, hashtags, emoji and the plain text between them.
fn split_word(word: &str, mut emit: impl FnMut(Kind, &str)) {
    let (mut plain_from, mut at) = (0, 0);
    let mut after_letter = false;
    while let Some(cluster) = word[at..].graphemes(true).next() {
        match special_at(&word[at..], cluster, after_letter) {
            Some((kind, length)) => {
                if plain_from < at {
                    emit(Kind::Plain, &word[plain_from..at]);
                }
                emit(kind, &word[at..at + length]);
                at += length;
                plain_from = at;
                after_letter = false;
            }
            None => {
                at += cluster.len();
                after_letter = has_letters(cluster);
            }
        }
    }
    if plain_from < at {
        emit(Kind::Plain, &word[plain_from..]);
    }
}

fn special_at(rest: &str, cluster: &str, after_letter: bool) -> Option<(Kind, usize)> {
    if !cluster.is_ascii() {
        return emojis::get(cluster).map(|emoji| (Kind::Emoji(emoji.name()), cluster.len()));
    }
    let starts =
        |prefix: &str| rest.get(..prefix.len()).is_some_and(|head| head.eq_ignore_ascii_case(prefix));
    let bare_link = || ["www.", "t.co/", "pic.twitter.com/", "pic.x.com/"].into_iter().any(starts);
    if starts("http://") || starts("https://") || (!after_letter && bare_link()) {
        // Text in a script without spaces can follow a link directly.
        let ends = |c: char| c >= '\u{2e80}' || matches!(c, '"' | '<' | '>');
        return Some((Kind::Link, rest.find(ends).unwrap_or(rest.len())));
    }
    let (kind, continues): (Kind, fn(&str) -> bool) = match cluster {
        "@" if !after_letter => (Kind::Mention, |g| g == "_" || (g.is_ascii() && has_letters(g))),
        "#" if !after_letter => (Kind::Hashtag, |g| g == "_" || has_letters(g)),
        _ => return None,
    };
    let name: usize = rest[1..].graphemes(true).take_while(|g| continues(g)).map(str::len).sum();
    // "#1" is a rank, not a tag.
    let is_name = rest[1..1 + name].chars().any(|c| !c.is_ascii_digit());
    is_name.then_some((kind, 1 + name))
}

/// Phones curl quotes and some systems store accents apart, which says nothing about a text.
fn one_spelling(word: &str) -> String {
    let straight = |c| match c {
        '‘' | '’' => '\'',
        '“' | '”' => '"',
        other => other,
    };
    ComposingNormalizerBorrowed::new_nfc().normalize(word).chars().map(straight).collect()
}

fn has_letters(text: &str) -> bool {
    text.chars().any(char::is_alphanumeric)
}

/// Characters that show nothing, so that a text with them reads as the text without.
/// The joiners stay: emoji and Persian need them.
fn is_invisible(c: char) -> bool {
    (c.is_control() && !c.is_whitespace())
        || matches!(c, '\u{ad}' | '\u{200b}' | '\u{200e}' | '\u{200f}' | '\u{feff}')
        || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2060}'..='\u{2069}')
}

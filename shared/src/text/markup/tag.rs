//! Tells a tag or a comment from text that only starts with `<`.

use std::ops::Range;

use html5gum::emitters::callback::{CallbackEmitter, CallbackEvent};
use html5gum::{Error, Span, Tokenizer};

/// Elements that can stand inside a word, as in Mastodon's `@<span>ana</span>`.
const INLINE_ELEMENTS: &str = "a abbr b bdi bdo big cite code del dfn em font i ins kbd mark q s samp small span \
    strike strong sub sup time tt u var wbr";
const SEPARATING_ELEMENTS: &str = "address article aside audio blockquote body br button caption center col \
    colgroup dd details div dl dt embed fieldset figcaption figure footer form h1 h2 h3 h4 h5 h6 head header hr html \
    iframe img input label legend li link main meta nav noscript object ol option p picture pre script section select \
    source style summary svg table tbody td textarea tfoot th thead title tr track ul video";
/// Known only inside `<svg>`, like the filters, whose names start with `fe`.
const SVG_ELEMENTS: &str = "animate animatetransform circle clippath defs desc ellipse filter foreignobject g image \
    line lineargradient marker mask metadata path pattern polygon polyline radialgradient rect stop symbol text \
    textpath tspan use";
/// Attributes that are written without a value. Any other bare word makes the tag text, as in `a<b and c>d`.
const BARE_ATTRIBUTES: &str = "allowfullscreen alt async autoplay checked class controls crossorigin defer disabled \
    download hidden itemscope loop mozallowfullscreen muted nowrap open playsinline readonly required reversed \
    sandbox scoped selected style title webkitallowfullscreen";
/// Attributes whose values are for programs, like the event handlers, whose names start with `on`.
const CODE_ATTRIBUTES: &str = "class d id rel style";

/// Ranges are bytes of the whole text.
#[derive(Default)]
pub(super) struct Tag {
    /// In lower case. Empty for a comment or a doctype.
    pub name: String,
    pub bytes: Range<usize>,
    pub is_end: bool,
    pub separates: bool,
    pub class: Range<usize>,
    /// A comment's text, or the attributes' values that may be meant for people, in order.
    pub remarks: Vec<Range<usize>>,
}

/// The tag or comment whose `<` is at `start`, if it is HTML's.
///
/// It is tried alone, up to the next `<`, so that a stray one cannot swallow the tags after it.
pub(super) fn tag_at(text: &str, start: usize, in_svg: bool) -> Option<Tag> {
    let end = text[start + 1..].find('<').map_or(text.len(), |next| start + 1 + next);
    let source = &text[start..end];
    let mut tag = Tag::default();
    let mut attribute = String::new();
    // Yields whether it is a tag, as soon as that is known.
    let on_event = |event: CallbackEvent<'_>, span: Span<usize>| {
        tag.bytes = start..start + span.end;
        match event {
            CallbackEvent::OpenStartTag { name } | CallbackEvent::EndTag { name } => {
                tag.name = String::from_utf8_lossy(name).into_owned();
                tag.is_end = matches!(event, CallbackEvent::EndTag { .. });
                tag.separates = lists(SEPARATING_ELEMENTS, &tag.name)
                    || (in_svg && (lists(SVG_ELEMENTS, &tag.name) || tag.name.starts_with("fe")));
                let is_known = tag.separates || lists(INLINE_ELEMENTS, &tag.name);
                (!is_known || tag.is_end).then_some(is_known)
            }
            CallbackEvent::AttributeName { name } => {
                attribute = String::from_utf8_lossy(name).into_owned();
                let is_attribute =
                    source.get(span.end..).is_some_and(|rest| rest.trim_start().starts_with('='))
                        || lists(BARE_ATTRIBUTES, &attribute)
                        || attribute.starts_with("data-")
                        || attribute.starts_with("aria-");
                (!is_attribute).then_some(false)
            }
            CallbackEvent::AttributeValue { .. } => {
                source.get(span.start..span.end)?;
                let value = start + span.start..start + span.end;
                if attribute == "class" {
                    tag.class = value;
                } else if !lists(CODE_ATTRIBUTES, &attribute) && !attribute.starts_with("on") {
                    tag.remarks.push(value);
                }
                None
            }
            CallbackEvent::CloseStartTag { .. } => Some(true),
            CallbackEvent::Comment { .. } => {
                let inside =
                    source.get(..span.end).and_then(|all| all.strip_prefix("<!--")?.strip_suffix("-->"));
                let from = start + "<!--".len();
                tag.remarks.extend(inside.map(|inside| from..from + inside.len()));
                Some(inside.is_some())
            }
            CallbackEvent::Doctype { .. } => Some(span.end == "<!doctype html>".len()),
            // Slips that are common in real pages, above all in links.
            CallbackEvent::Error(
                Error::MissingSemicolonAfterCharacterReference
                | Error::MissingWhitespaceBetweenAttributes
                | Error::UnexpectedCharacterInUnquotedAttributeValue
                | Error::UnknownNamedCharacterReference,
            ) => None,
            CallbackEvent::Error(_)
            | CallbackEvent::String { .. }
            | CallbackEvent::ProcessingInstruction { .. } => Some(false),
        }
    };
    let Ok(is_tag) = Tokenizer::new_with_emitter(source, CallbackEmitter::new(on_event)).next()?;
    is_tag.then_some(tag)
}

fn lists(names: &str, name: &str) -> bool {
    names.split(' ').any(|listed| listed == name)
}

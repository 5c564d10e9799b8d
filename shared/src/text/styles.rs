//! Gives a word one spelling, whatever the style of its letters and whatever invisible characters it holds.
//!
//! NFKC is applied only where it turns a styled letter into a plain one. Elsewhere it would change ordinary
//! text, such as "…", "½", "™" and Thai vowels, into something that the model was not trained on.

use icu_normalizer::ComposingNormalizerBorrowed;
use unicode_segmentation::UnicodeSegmentation;

/// Styled letters that NFKC leaves alone: the small capitals in the alphabet's order, and two phonetic letters.
const SMALL_CAPITALS: &str = "ᴀʙᴄᴅᴇꜰɢʜɪᴊᴋʟᴍɴᴏᴘꞯʀꜱᴛᴜᴠᴡxʏᴢ";
const PHONETIC_LETTERS: [(char, char); 2] = [('ɑ', 'a'), ('ɡ', 'g')];
const JOINERS: [char; 2] = ['\u{200c}', '\u{200d}'];

pub(super) fn needs_folding(word: &str) -> bool {
    !word.is_ascii() || word.contains(is_invisible)
}

/// Ⓜ and 🅰 do not count: they are letters in a post with other styled letters, and emoji elsewhere.
pub(super) fn has_styled_letters(text: &str) -> bool {
    let is_emoji = |c: char| emojis::get(c.encode_utf8(&mut [0; 4])).is_some();
    text.contains(|c| plain_letters(c).is_some() && !is_emoji(c))
}

/// `is_styled` is whether the word's post [has styled letters](has_styled_letters).
pub(super) fn fold(word: &str, is_styled: bool) -> String {
    let visible = word.replace(is_invisible, "");
    let visible = if visible.contains(is_attachment) { without_attachments(&visible) } else { visible };
    // Full-width punctuation is the ordinary kind in Chinese and Japanese.
    let is_east_asian = visible.contains(|c| matches!(c, '\u{2e80}'..='\u{d7af}'));
    let mut folded = String::with_capacity(visible.len());
    for (at, c) in visible.char_indices() {
        match c {
            // Phones curl quotes, which says nothing about a text.
            '‘' | '’' => folded.push('\''),
            '“' | '”' => folded.push('"'),
            '！'..='～' if !is_east_asian => folded.push_str(&compatible(c)),
            _ if !is_styled || visible[at + c.len_utf8()..].starts_with('\u{fe0f}') => folded.push(c),
            _ => match plain_letters(c) {
                Some(letters) => folded.push_str(&letters),
                None => folded.push(c),
            },
        }
    }
    ComposingNormalizerBorrowed::new_nfc().normalize(&folded).into_owned()
}

fn compatible(c: char) -> String {
    ComposingNormalizerBorrowed::new_nfkc().normalize_iter(std::iter::once(c)).collect()
}

/// What a styled letter or digit stands for.
fn plain_letters(c: char) -> Option<String> {
    let nth = |first: u8, place: u32| Some(char::from(first + place as u8).to_string());
    match c {
        // Everyday alphabets, and signs that are no style of a letter: ², ₂, ™, №.
        ..='\u{24f}' | '\u{370}'..='\u{1cff}' | '⁰' | '⁴'..='⁹' | '₀'..='₉' | '™' | '№' => {
            return None;
        }
        '🅐'..='🅩' => return nth(b'A', c as u32 - '🅐' as u32),
        '🅰'..='🆉' => return nth(b'A', c as u32 - '🅰' as u32),
        _ if !c.is_alphanumeric() && !matches!(c, '⒜'..='⒵' | '🄐'..='🄩') => return None,
        _ => {}
    }
    if let Some(place) = SMALL_CAPITALS.chars().position(|letter| letter == c) {
        return nth(b'a', place as u32);
    }
    if let Some((_, plain)) = PHONETIC_LETTERS.iter().find(|(letter, _)| *letter == c) {
        return Some(plain.to_string());
    }
    let plain = compatible(c);
    let plain = plain.trim_matches(['(', ')']);
    // Up to Arabic, whose letters have a form for each place in a word.
    let is_letter = |letter: char| letter != c && letter < '\u{700}' && letter.is_alphanumeric();
    (!plain.is_empty() && plain.chars().all(is_letter)).then(|| plain.to_owned())
}

/// Removes joiners, selectors and lines through or under letters, except where an emoji or a script needs them.
fn without_attachments(word: &str) -> String {
    let mut kept = String::with_capacity(word.len());
    for cluster in word.graphemes(true) {
        let base = cluster.chars().next().unwrap_or_default();
        let unjoined = cluster.trim_end_matches(JOINERS);
        // From Hebrew and Arabic to the scripts of India and South-East Asia.
        if matches!(base, '\u{590}'..='\u{1cff}' | '\u{fb1d}'..='\u{fdff}' | '\u{fe70}'..='\u{fefc}') {
            kept.push_str(cluster);
        } else if emojis::get(unjoined).is_some() {
            kept.push_str(unjoined);
        } else {
            let belongs = |c: char| match c {
                // Strikes out a sign, as in ≠.
                '\u{338}' => matches!(base, '=' | '<' | '>'),
                '\u{fe00}'..='\u{fe0f}' | '\u{e0000}'.. => !base.is_lowercase() && !base.is_uppercase(),
                _ => false,
            };
            kept.extend(cluster.chars().filter(|&c| !is_attachment(c) || belongs(c)));
        }
    }
    kept
}

fn is_attachment(c: char) -> bool {
    JOINERS.contains(&c)
        || matches!(c, '\u{305}' | '\u{332}'..='\u{338}' | '\u{34f}' | '\u{35f}')
        || matches!(c, '\u{fe00}'..='\u{fe0f}' | '\u{e0000}'..='\u{e01ef}')
}

/// Characters that show nothing and that no script needs.
fn is_invisible(c: char) -> bool {
    (c.is_control() && !c.is_whitespace())
        || matches!(c, '\u{ad}' | '\u{61c}' | '\u{180e}' | '\u{200b}' | '\u{200e}' | '\u{200f}' | '\u{feff}')
        || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2060}'..='\u{206f}')
}

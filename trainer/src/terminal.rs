//! Text from files and bundles on its way to a terminal, which it must not be able to drive.

use std::fmt::Display;
use std::io::Write;

use anyhow::Result;
use indicatif::{ProgressBar, ProgressStyle};

/// Controls, and the marks that reorder or break the rest of a line.
pub fn is_control(c: char) -> bool {
    c.is_control() || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// Spells out control characters, as in `\u{1b}`. Line feeds and tabs stay.
pub fn safe(text: &str) -> String {
    let mut shown = String::with_capacity(text.len());
    for c in text.chars() {
        if is_control(c) && !matches!(c, '\n' | '\t') {
            shown.extend(c.escape_default());
        } else {
            shown.push(c);
        }
    }
    shown
}

/// As [`safe`], on one line: for a cell of a table.
pub fn one_line(text: &str) -> String {
    safe(&text.split_whitespace().collect::<Vec<_>>().join(" "))
}

/// The same JSON value, with the controls that JSON allows in a string escaped too.
pub fn safe_json(json: &str) -> String {
    let mut escaped = String::with_capacity(json.len());
    for c in json.chars() {
        if c > '~' && is_control(c) {
            escaped += &format!("\\u{:04x}", u32::from(c));
        } else {
            escaped.push(c);
        }
    }
    escaped
}

/// Writes a line to standard error. That may be closed, which is no reason to stop.
pub fn tell(message: impl Display) {
    _ = writeln!(std::io::stderr(), "{}", safe(&message.to_string()));
}

pub fn warn(message: impl Display) {
    tell(format_args!("warning: {message}"));
}

pub fn progress_bar(total: usize, unit: &str) -> Result<ProgressBar> {
    let style =
        ProgressStyle::with_template(&format!("{{msg}} {{wide_bar}} {{pos}}/{{len}} {unit}, {{eta}} left"))?;
    Ok(ProgressBar::new(total as u64).with_style(style))
}

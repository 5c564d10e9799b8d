//! Pieces of markup. Every function escapes the plain text that it is given.

use html_escape::encode_text;

use super::tables::{Cell, Grid};

/// `text` inside an element; `tag` may carry attributes.
pub fn element(tag: &str, text: &str) -> String {
    let name = tag.split(' ').next().unwrap_or(tag);
    format!("<{tag}>{}</{name}>", encode_text(text))
}

/// `body` is markup.
pub fn section(title: &str, explanation: &str, body: &str) -> String {
    format!("<section>{}{}{body}</section>\n", element("h2", title), element("p", explanation))
}

pub fn cell(Cell { text, interval }: &Cell) -> String {
    let interval = interval.as_deref().map(|interval| format!(" {}", element("small", interval)));
    format!("{}{}", encode_text(text), interval.unwrap_or_default())
}

pub fn table(grid: &Grid) -> String {
    styled_table(grid, |_, _| String::new())
}

/// `attributes` gives those of a cell from its row and its column, not counting the row's name.
pub fn styled_table(grid: &Grid, attributes: impl Fn(usize, usize) -> String) -> String {
    let header: String = grid.header.iter().map(|name| element("th scope=col", name)).collect();
    let rows = grid.rows.iter().enumerate().map(|(row, cells)| {
        let values = cells[1..].iter().enumerate();
        let values: String =
            values.map(|(at, value)| format!("<td{}>{}</td>", attributes(row, at), cell(value))).collect();
        format!("<tr>{}{values}</tr>\n", element("th scope=row", &cells[0].text))
    });
    let rows: String = rows.collect();
    format!("<div class=scroll><table><thead><tr>{header}</tr></thead><tbody>{rows}</tbody></table></div>")
}

/// A list of names and values.
pub fn definitions(class: &str, entries: impl IntoIterator<Item = (String, Cell)>) -> String {
    let entry = |(name, value): (String, Cell)| {
        format!("<div>{}<dd>{}</dd></div>", element("dt", &name), cell(&value))
    };
    format!("<dl class={class}>{}</dl>", entries.into_iter().map(entry).collect::<String>())
}

//! The scores as text for a terminal.

use console::{Alignment, measure_text_width, pad_str};

use crate::report::Report;
use crate::report::tables::{Cell, Grid};
use crate::terminal::one_line;

pub fn render(report: &Report) -> String {
    let headlines = report.headlines().into_iter().map(|(name, figure)| vec![one_line(&name), cell(&figure)]);
    let shares = report.shares().map(|(name, list)| format!("{name}: {list}\n")).concat();
    let blocks = [
        Some(columns(&Vec::from_iter(headlines), Alignment::Left)),
        Some(table(&report.class_table())),
        Some(table(&report.confusion_table())),
        Some(table(&report.alarm_table())),
        report.group_table().as_ref().map(table),
        Some(format!("{shares}energy: {}\nBrackets hold 95% bootstrap intervals.\n", report.energy)),
    ];
    blocks.into_iter().flatten().collect::<Vec<_>>().join("\n")
}

fn cell(Cell { text, interval }: &Cell) -> String {
    one_line(text) + &interval.as_ref().map_or(String::new(), |interval| format!(" [{interval}]"))
}

fn table(Grid { header, rows }: &Grid) -> String {
    let header = header.iter().map(|name| one_line(name)).collect();
    let rows = rows.iter().map(|row| row.iter().map(cell).collect());
    columns(&[header].into_iter().chain(rows).collect::<Vec<_>>(), Alignment::Right)
}

/// `alignment` is that of every column but the first.
fn columns(lines: &[Vec<String>], alignment: Alignment) -> String {
    let width = |at: usize| lines.iter().map(|line| measure_text_width(&line[at])).max().unwrap_or(0);
    let widths: Vec<usize> = (0..lines[0].len()).map(width).collect();
    let pad = |(at, text): (usize, &String)| {
        pad_str(text, widths[at], if at == 0 { Alignment::Left } else { alignment }, None).into_owned()
    };
    let line = |line: &Vec<String>| line.iter().enumerate().map(pad).collect::<Vec<_>>().join("  ");
    lines.iter().map(|cells| line(cells).trim_end().to_owned() + "\n").collect()
}

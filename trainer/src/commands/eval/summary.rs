//! The scores as text for a terminal.

use console::{Alignment, measure_text_width, pad_str};

use crate::energy::Energy;
use crate::metrics::Grouping;
use crate::report::tables::{Cell, Grid};
use crate::report::{ClaimSection, Comparison, Report, UnlabelledReport};
use crate::terminal::one_line;

pub fn render(report: &Report) -> String {
    let shares = report.shares().map(|(name, list)| format!("{name}: {list}\n")).concat();
    let blocks = [
        Some(headlines(report.headlines())),
        Some(table(&report.class_table())),
        Some(table(&report.numbered_confusion_table())),
        Some(table(&report.alarm_table())),
        report.group_table().as_ref().map(table),
        report.claims.as_ref().map(claim_tables),
        Some(shares + &footer(report.energy, report.resampled.as_ref())),
    ];
    blocks.into_iter().flatten().collect::<Vec<_>>().join("\n")
}

pub fn render_unlabelled(UnlabelledReport { claims, energy, resampled, .. }: &UnlabelledReport) -> String {
    let footer = format!(
        "The texts have no labels, so only their matches are scored.\n{}",
        footer(energy, resampled.as_ref())
    );
    [headlines(claims.headlines()), claim_tables(claims), footer].join("\n")
}

pub fn render_comparison(comparison: &Comparison) -> String {
    let mut blocks = vec![table(&comparison.model_table())];
    let pairs = comparison.pair_tables();
    blocks.extend(pairs.map(|pair| format!("{}\n{}{}\n", pair.title, table(&pair.grid), pair.note)));
    let mut energies = String::new();
    for (model, report) in comparison.models.iter().enumerate() {
        let name = one_line(&comparison.name(model));
        let own = report.group_table().map(|grid| table(&grid)).into_iter();
        blocks.extend(
            own.chain(report.claims.as_ref().map(claim_tables)).map(|block| format!("{name}\n{block}")),
        );
        energies += &format!("energy of {name}: {}\n", report.energy);
    }
    blocks.push(energies + &one_line(&comparison.explanation()) + "\n");
    blocks.join("\n")
}

fn headlines(figures: Vec<(String, Cell)>) -> String {
    let lines = figures.iter().map(|(name, figure)| vec![one_line(name), cell(figure)]);
    columns(&Vec::from_iter(lines), Alignment::Left)
}

fn claim_tables(claims: &ClaimSection) -> String {
    Vec::from_iter([claims.table()].iter().chain(&claims.group_table()).map(table)).join("\n")
}

fn footer(energy: &Energy, resampled: Option<&Grouping>) -> String {
    let source =
        resampled.map_or(String::new(), |_| format!(", from resamples of {}", Grouping::describe(resampled)));
    format!("energy: {energy}\nBrackets hold 95% bootstrap intervals{source}.\n")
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

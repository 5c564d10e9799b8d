//! Several models' reports on the same texts, and the differences between them.

use anyhow::Result;
use serde::Serialize;

use super::contents::{FORMAT_VERSION, Report, label_names};
use super::html::{element, section, table};
use super::page::{document, sections};
use super::tables::{Cell, Grid};
use crate::metrics::{Answers, Difference, Grouping, PairedScores, RESAMPLES, compare};

/// Each goes by a letter.
pub const MAX_MODELS: usize = 26;

#[derive(Serialize)]
pub struct Comparison<'a> {
    format_version: u32,
    pub models: &'a [Report<'a>],
    differences: Vec<PairedScores>,
}

/// One pair of models, for a reader.
pub struct PairTable {
    pub title: String,
    pub note: String,
    pub grid: Grid,
}

fn letter(model: usize) -> char {
    char::from(b'A' + model as u8)
}

impl<'a> Comparison<'a> {
    /// Of from two to [`MAX_MODELS`] models that have the same labels.
    pub fn new(models: &'a [Report<'a>]) -> Result<Self> {
        let answers = |Report { manifest, judged, .. }: &Report<'a>| Answers {
            labels: label_names(manifest),
            benign: manifest.benign,
            judged,
        };
        let differences = compare(&Vec::from_iter(models.iter().map(answers)))?;
        Ok(Self { format_version: FORMAT_VERSION, models, differences })
    }

    /// A model's letter and its name.
    pub fn name(&self, model: usize) -> String {
        format!("{}: {}", letter(model), self.models[model].name)
    }

    pub fn model_table(&self) -> Grid {
        let header = self.models[0].headlines().into_iter().map(|(name, _)| name);
        let row = |(model, report): (usize, &Report)| {
            let figures = report.headlines().into_iter().map(|(_, figure)| figure);
            [self.name(model).into()].into_iter().chain(figures).collect()
        };
        Grid {
            header: ["model".to_owned()].into_iter().chain(header).collect(),
            rows: self.models.iter().enumerate().map(row).collect(),
        }
    }

    pub fn pair_tables(&self) -> impl Iterator<Item = PairTable> {
        self.differences.iter().map(|pair| self.pair_table(pair))
    }

    fn pair_table(&self, pair: &PairedScores) -> PairTable {
        let [first, second] = [pair.first, pair.second].map(|model| letter(model).to_string());
        let (gain, loss) = ([&*first, &*second], [&*second, &*first]);
        let scores = [
            ("accuracy", pair.accuracy, gain),
            (&self.models[0].f1_name(), pair.f1, gain),
            ("weighted F1", pair.weighted_f1, gain),
            ("ROC AUC", pair.roc_auc, gain),
            ("recall", pair.recall, gain),
            ("false alarms", pair.false_alarms, loss),
            ("recall of flags", pair.flag_recall, gain),
            ("false flags", pair.flag_false_alarms, loss),
        ];
        let rows = scores.into_iter().filter_map(|(name, score, better_if_lower_or_higher)| {
            Some(difference_row(name, score?, better_if_lower_or_higher))
        });
        PairTable {
            title: format!("{second} against {first}"),
            note: format!(
                "Texts that only {first} labels rightly: {}. Only {second}: {}.",
                pair.only_first_right, pair.only_second_right
            ),
            grid: Grid::new(&["score", "better", &format!("{second} − {first}"), &first, &second], rows),
        }
    }

    /// How to read the differences.
    pub fn explanation(&self) -> String {
        format!(
            "A difference has a paired 95% interval, from {RESAMPLES} resamples of {}. Where that holds 0, these \
             texts do not show which model is better.",
            Grouping::describe(self.models[0].resampled.as_ref())
        )
    }

    pub fn warnings(&self) -> Vec<String> {
        let own = self.models.iter().enumerate().flat_map(|(model, report)| {
            report.model_warnings().map(move |warning| format!("{}: {warning}", letter(model)))
        });
        own.chain(self.models[0].resampled.as_ref().and_then(Grouping::warning)).collect()
    }

    pub fn json(&self) -> Result<String> {
        Ok(serde_json::to_string_pretty(self)? + "\n")
    }

    pub fn html(&self) -> Result<String> {
        let mut body = vec![section("Models", &self.explanation(), &table(&self.model_table()))];
        body.extend(self.pair_tables().map(|pair| section(&pair.title, &pair.note, &table(&pair.grid))));
        for (model, report) in self.models.iter().enumerate() {
            let summary = element("summary", &format!("The whole report on {}", self.name(model)));
            body.push(format!("<details>{summary}{}</details>", sections(report)?.concat()));
        }
        let names = Vec::from_iter(self.models.iter().map(|report| &*report.name)).join(", ");
        Ok(document(&format!("Comparison: {names}"), "", self.warnings(), &body))
    }
}

/// `better` names the better model where the difference is surely below 0, and where it is surely above.
fn difference_row(name: &str, score: Difference, better: [&str; 2]) -> Vec<Cell> {
    let Difference { first, second, difference, interval: [low, high] } = score;
    let better = match (high < 0.0, low > 0.0) {
        (true, _) => better[0],
        (_, true) => better[1],
        _ => "unclear",
    };
    let difference =
        Cell { text: format!("{difference:+.3}"), interval: Some(format!("{low:+.3} to {high:+.3}")) };
    vec![
        name.into(),
        better.into(),
        difference,
        Cell::score(Some(first), None),
        Cell::score(Some(second), None),
    ]
}

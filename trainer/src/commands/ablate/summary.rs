//! The mean and spread of each case's scores over its seeds.

use serde::Serialize;

use crate::data::{Groups, name_groups};
use crate::terminal::one_line;

/// The figures are `None` where the texts cannot tell the measure.
#[derive(Serialize)]
pub struct Spread {
    split: &'static str,
    pub measure: &'static str,
    mean: Option<f64>,
    /// The sample's; 0 for one seed.
    deviation: Option<f64>,
    by_seed: Vec<Option<f64>>,
}

#[derive(Serialize)]
pub struct Case {
    pub settings: Vec<String>,
    /// In cross-validation, of all folds' answers together.
    pub scores: Vec<Spread>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub folds: Vec<FoldScores>,
}

#[derive(Serialize)]
pub struct FoldScores {
    pub groups: Groups,
    pub texts: usize,
    pub scores: Vec<Spread>,
}

impl Spread {
    pub fn new(split: &'static str, measure: &'static str, by_seed: Vec<Option<f64>>) -> Self {
        let count = by_seed.len() as f64;
        let mean = by_seed.iter().copied().sum::<Option<f64>>().map(|sum| sum / count);
        let deviation = mean.map(|mean| {
            let squares: f64 = by_seed.iter().flatten().map(|value| (value - mean).powi(2)).sum();
            (squares / (count - 1.0).max(1.0)).sqrt()
        });
        Self { split, measure, mean, deviation, by_seed }
    }

    fn cell(&self) -> String {
        match self.mean.zip(self.deviation) {
            None => "–".into(),
            Some((mean, _)) if self.by_seed.len() == 1 => format!("{mean:.3}"),
            Some((mean, deviation)) => format!("{mean:.3} ± {deviation:.3}"),
        }
    }
}

pub fn case_name(settings: &[String]) -> String {
    if settings.is_empty() { "the recipe".into() } else { settings.join(" ") }
}

/// The last case's rows of the table, under the header if it is the first.
pub fn markdown_for_last(cases: &[Case]) -> String {
    let Some(case) = cases.last() else { return String::new() };
    let (header, rows) = if case.folds.is_empty() { case.seed_table() } else { case.fold_table() };
    let line = |first: &str, cells: &[String]| {
        let cells = [first].into_iter().chain(cells.iter().map(String::as_str));
        format!("| {} |\n", Vec::from_iter(cells.map(|cell| one_line(cell).replace('|', "\\|"))).join(" | "))
    };
    let own: String = rows.iter().map(|cells| line(&case_name(&case.settings), cells)).collect();
    let top = line("settings", &header) + &line("---", &vec!["---".to_owned(); header.len()]);
    if cases.len() == 1 { top + &own } else { own }
}

/// A header and rows, which lack the column of settings.
type Table = (Vec<String>, Vec<Vec<String>>);

impl Case {
    fn seed_table(&self) -> Table {
        let header = self.scores.iter().map(|Spread { split, measure, .. }| format!("{split} {measure}"));
        (header.collect(), vec![self.scores.iter().map(Spread::cell).collect()])
    }

    fn fold_table(&self) -> Table {
        let row = |name: String, texts: String, scores: &[Spread]| {
            Vec::from_iter([name, texts].into_iter().chain(scores.iter().map(Spread::cell)))
        };
        let measures = self.folds[0].scores.iter().map(|spread| spread.measure);
        let (pooled, test) = self.scores.split_at(measures.len());
        let mut rows = Vec::from_iter((1..).zip(&self.folds).map(|(number, fold)| {
            let groups = name_groups(&fold.groups).unwrap_or(format!("{} groups", fold.groups.len()));
            row(format!("fold {number}: {groups}"), fold.texts.to_string(), &fold.scores)
        }));
        let texts: usize = self.folds.iter().map(|fold| fold.texts).sum();
        rows.push(row("all folds, pooled".into(), texts.to_string(), pooled));
        rows.extend((!test.is_empty()).then(|| row("the test file".into(), String::new(), test)));
        (["held out", "texts"].into_iter().chain(measures).map(str::to_owned).collect(), rows)
    }
}

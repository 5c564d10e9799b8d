//! The mean and spread of each case's scores over its seeds.

use claimsift_core::bundle::LabelId;
use serde::Serialize;

use crate::metrics::Confusion;
use crate::terminal::one_line;

#[derive(Serialize)]
pub struct Spread {
    split: &'static str,
    measure: &'static str,
    mean: f64,
    /// The sample's; 0 for one seed.
    deviation: f64,
    by_seed: Vec<f64>,
}

#[derive(Serialize)]
pub struct Case {
    pub settings: Vec<String>,
    pub scores: Vec<Spread>,
}

/// `runs` has one confusion matrix for each seed.
pub fn spreads(split: &'static str, runs: &[Confusion], benign: LabelId) -> [Spread; 3] {
    let spread = |measure, score: &dyn Fn(&Confusion) -> f64| {
        let (by_seed, count): (Vec<_>, _) = (runs.iter().map(score).collect(), runs.len() as f64);
        let mean = by_seed.iter().sum::<f64>() / count;
        let squares: f64 = by_seed.iter().map(|value| (value - mean).powi(2)).sum();
        Spread { split, measure, mean, deviation: (squares / (count - 1.0).max(1.0)).sqrt(), by_seed }
    };
    [
        spread("accuracy", &Confusion::accuracy),
        spread("weighted F1", &|run| run.weighted().f1),
        spread("F1", &|run| run.headline(benign).f1),
    ]
}

/// The last case's row of the table, under the header if it is the first.
pub fn markdown_for_last(cases: &[Case]) -> String {
    let Some(Case { settings, scores }) = cases.last() else { return String::new() };
    let row = |first: &str, cell: fn(&Spread) -> String| {
        format!("| {first} | {} |\n", Vec::from_iter(scores.iter().map(cell)).join(" | "))
    };
    let header = row("settings", |s| format!("{} {}", s.split, s.measure)) + &row("---", |_| "---".into());
    let own = row(&one_line(&settings.join(" ")), |s| format!("{:.3} ± {:.3}", s.mean, s.deviation));
    if cases.len() == 1 { header + &own } else { own }
}

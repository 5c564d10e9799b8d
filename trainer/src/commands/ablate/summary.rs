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

pub fn markdown(cases: &[Case]) -> String {
    let row = |first: &str, cells: Vec<String>| format!("| {first} | {} |\n", cells.join(" | "));
    let columns = cases.first().map_or(&[][..], |case| &case.scores);
    let mut table = row("settings", columns.iter().map(|s| format!("{} {}", s.split, s.measure)).collect());
    table += &row("---", vec!["---".into(); columns.len()]);
    for Case { settings, scores } in cases {
        table += &row(
            &one_line(&settings.join(" ")),
            scores.iter().map(|s| format!("{:.3} ± {:.3}", s.mean, s.deviation)).collect(),
        );
    }
    table
}

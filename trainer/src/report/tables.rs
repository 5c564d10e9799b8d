//! The tables of scores, which the terminal and the page both show.

use claimsift_core::table::variant_name;

use super::claims::REPEATS;
use super::contents::{Report, label_names};
use crate::metrics::{Alarm, Evaluation, Interval, Labelling, ScoreRow};

/// The first cell of a row names it. Cells may hold users' text, unescaped.
pub struct Grid {
    pub header: Vec<String>,
    pub rows: Vec<Vec<Cell>>,
}

pub struct Cell {
    pub text: String,
    pub interval: Option<String>,
}

impl<T: ToString> From<T> for Cell {
    fn from(text: T) -> Self {
        Self { text: text.to_string(), interval: None }
    }
}

impl Cell {
    /// A dash stands for a score that the texts cannot tell.
    pub(super) fn score(value: Option<f64>, interval: Option<Interval>) -> Self {
        let interval = value.and(interval).map(|[low, high]| format!("{low:.3}–{high:.3}"));
        Self { text: value.map_or("–".into(), |value| format!("{value:.3}")), interval }
    }

    fn of(value: f64, interval: Interval) -> Self {
        Self::score(Some(value), Some(interval))
    }
}

impl Grid {
    pub(super) fn new(header: &[&str], rows: impl IntoIterator<Item = Vec<Cell>>) -> Self {
        Self { header: header.iter().map(|&name| name.to_owned()).collect(), rows: Vec::from_iter(rows) }
    }
}

pub(super) fn group_name(value: &str) -> Cell {
    if value.is_empty() { "(empty)" } else { value }.into()
}

pub fn percent(share: f64) -> String {
    format!("{:.1}%", share * 100.0)
}

impl Report<'_> {
    /// The few figures that a reader looks for first.
    pub fn headlines(&self) -> Vec<(String, Cell)> {
        let Evaluation { labelling, roc_auc, calibration, not_benign, .. } = &self.evaluation;
        let mut figures = vec![
            ("texts".to_owned(), labelling.texts.into()),
            ("accuracy".to_owned(), Cell::of(labelling.accuracy, labelling.accuracy_interval)),
        ];
        if labelling.has_one_class() {
            let share = percent(not_benign.texts as f64 / labelling.texts.max(1) as f64);
            figures.push((format!("labelled {}", self.suspect()), share.into()));
        } else {
            figures.extend([
                (self.f1_name(), self.f1(labelling)),
                ("ROC AUC".to_owned(), Cell::score(*roc_auc, None)),
                ("calibration error".to_owned(), Cell::score(Some(calibration.error), None)),
            ]);
        }
        figures
    }

    pub fn class_table(&self) -> Grid {
        let labelling = &self.evaluation.labelling;
        let mixed = !labelling.has_one_class();
        let row = |name: &str, ScoreRow { support, scores, intervals, .. }: &ScoreRow| {
            vec![
                name.into(),
                support.into(),
                Cell::score(mixed.then_some(scores.precision), Some(intervals.precision)),
                Cell::score((*support > 0).then_some(scores.recall), Some(intervals.recall)),
                Cell::score(mixed.then_some(scores.f1), Some(intervals.f1)),
            ]
        };
        let classes = self.manifest.labels.iter().zip(&labelling.classes);
        let mut rows: Vec<_> = classes.map(|(label, class)| row(&label.name, class)).collect();
        if mixed {
            rows.extend([
                row("weighted mean", &labelling.weighted),
                row("macro mean", &labelling.macro_average),
            ]);
        }
        Grid::new(&["label", "texts", "precision", "recall", "F1"], rows)
    }

    pub fn alarm_table(&self) -> Grid {
        let Evaluation { flag, not_benign, prevalence, .. } = &self.evaluation;
        let row = |name: &str, Alarm { texts, rates, intervals }: &Alarm| {
            vec![
                name.into(),
                texts.into(),
                Cell::score(rates.precision, intervals.precision),
                Cell::score(rates.recall, intervals.recall),
                Cell::score(rates.false_alarms, intervals.false_alarms),
                Cell::score(rates.precision_at_prevalence, intervals.precision_at_prevalence),
            ]
        };
        let projected = format!("precision at {}%", (prevalence * 100.0) as f32);
        let fact_check = self.claims.as_ref().and_then(|claims| claims.scores.against_labels.as_ref());
        Grid::new(
            &["answer", "texts", "precision", "recall", "false alarms", &projected],
            [row("flagged", flag), row(&format!("labelled {}", self.suspect()), not_benign)]
                .into_iter()
                .chain(fact_check.map(|alarm| row(REPEATS, alarm))),
        )
    }

    /// The share of texts with each decision, and with each reason.
    pub fn shares(&self) -> [(&'static str, String); 2] {
        let Evaluation { decisions, reasons, .. } = &self.evaluation;
        let list = |shares: Vec<(String, &f64)>| {
            let parts: Vec<_> =
                shares.iter().map(|(name, share)| format!("{name} {}", percent(**share))).collect();
            if parts.is_empty() { "none".to_owned() } else { parts.join(", ") }
        };
        let decisions = decisions.iter().rev().map(|(name, share)| (variant_name(name), share));
        let reasons = reasons.iter().map(|(name, share)| (name.clone(), share));
        [("decisions", list(decisions.collect())), ("reasons", list(reasons.collect()))]
    }

    pub(super) fn confusion_table(&self) -> Grid {
        let names = label_names(self.manifest);
        let rows = names.iter().zip(&self.evaluation.labelling.confusion.0);
        let rows = rows
            .map(|(name, counts)| [name.into()].into_iter().chain(counts.iter().map(Cell::from)).collect());
        Grid::new(&[&["true \\ predicted"], &names[..]].concat(), rows)
    }

    /// For a terminal. Past two labels, columns go by their row's number, since names would not fit.
    pub fn numbered_confusion_table(&self) -> Grid {
        let mut grid = self.confusion_table();
        if grid.rows.len() > 2 {
            for (at, row) in grid.rows.iter_mut().enumerate() {
                row[0].text.insert_str(0, &format!("({at}) "));
                grid.header[at + 1] = format!("({at})");
            }
        }
        grid
    }

    pub fn group_table(&self) -> Option<Grid> {
        let by = self.by.as_ref()?;
        let rows = by.groups.iter().map(|(&value, Evaluation { labelling, not_benign, roc_auc, .. })| {
            vec![
                group_name(value),
                labelling.texts.into(),
                Cell::of(labelling.accuracy, labelling.accuracy_interval),
                self.f1(labelling),
                Cell::score(not_benign.rates.recall, None),
                Cell::score(not_benign.rates.false_alarms, None),
                Cell::score(*roc_auc, None),
            ]
        });
        let f1 = self.f1_name();
        Some(Grid::new(&[by.column, "texts", "accuracy", &f1, "recall", "false alarms", "ROC AUC"], rows))
    }

    pub(super) fn baseline_table(&self) -> Option<Grid> {
        let baselines = self.baselines.iter().map(|baseline| (baseline.name, &baseline.labelling));
        let rows =
            [("this model", &self.evaluation.labelling)].into_iter().chain(baselines).map(|(name, its)| {
                let accuracy = Cell::of(its.accuracy, its.accuracy_interval);
                vec![
                    name.into(),
                    accuracy,
                    self.f1(its),
                    Cell::of(its.weighted.scores.f1, its.weighted.intervals.f1),
                ]
            });
        (!self.baselines.is_empty())
            .then(|| Grid::new(&["model", "accuracy", &self.f1_name(), "weighted F1"], rows))
    }

    /// What to call the texts that are not benign.
    pub(super) fn suspect(&self) -> String {
        let label = self.headline_row(&self.evaluation.labelling).label.clone();
        label.unwrap_or_else(|| format!("other than {}", self.benign))
    }

    pub(super) fn f1_name(&self) -> String {
        let label = self.headline_row(&self.evaluation.labelling).label.as_deref();
        format!("{} F1", label.unwrap_or("macro"))
    }

    fn f1(&self, labelling: &Labelling) -> Cell {
        let row = self.headline_row(labelling);
        Cell::score((!labelling.has_one_class()).then_some(row.scores.f1), Some(row.intervals.f1))
    }

    fn headline_row<'l>(&self, labelling: &'l Labelling) -> &'l ScoreRow {
        match labelling.classes.len() {
            2 => &labelling.classes[1 - self.manifest.benign],
            _ => &labelling.macro_average,
        }
    }
}

//! The sections of `report.html`.

use anyhow::Result;
use claimsift_core::bundle::About;

use super::contents::Report;
use super::facts::Fact;
use super::html::{definitions, element, section, styled_table, table};
use super::tables::Cell;
use super::{claims_page, plots};
use crate::energy::Energy;
use crate::metrics::{Grouping, Judged, RESAMPLES};

pub(super) const MISTAKES_SHOWN: usize = 20;
const EXCERPT_CHARS: usize = 500;

impl Report<'_> {
    pub fn html(&self) -> Result<String> {
        let kind = if self.training.is_some() { "Training report" } else { "Evaluation" };
        let title = title(kind, &self.name, self.model);
        Ok(document(&title, &self.model.description, self.warnings(), &sections(self)?))
    }
}

pub(super) fn sections(report: &Report) -> Result<Vec<String>> {
    Ok(vec![
        definitions("headlines", report.headlines()),
        scores(report),
        baselines(report).unwrap_or_default(),
        groups(report).unwrap_or_default(),
        decisions(report),
        report.claims.as_ref().map(claims_page::scores).unwrap_or_default(),
        confusion(report),
        curves(report)?,
        training(report)?,
        mistakes(report),
        report.claims.as_ref().map(claims_page::wrong_claims).unwrap_or_default(),
        energy(report.energy),
        settings(report.model, report.facts, report.training.as_ref().map(|training| training.settings)),
    ])
}

/// `name` is the run's or the file's. Many runs share the name that their recipe gives the model.
pub(super) fn title(kind: &str, name: &str, model: &About) -> String {
    if ["", name].contains(&&*model.name) {
        format!("{kind}: {name}")
    } else {
        format!("{kind}: {name} ({})", model.name)
    }
}

/// `sections` are markup.
pub(super) fn document(title: &str, description: &str, warnings: Vec<String>, sections: &[String]) -> String {
    let warnings = warnings.into_iter().map(|warning| element("p class=warning", &format!("{warning}.")));
    let body = [element("h1", title), element("p", description), warnings.collect(), sections.concat()];
    format!(
        "<!doctype html>\n<html lang=en><head><meta charset=utf-8>\n\
         <meta name=viewport content='width=device-width, initial-scale=1'>\n\
         <meta http-equiv=Content-Security-Policy content=\"default-src 'none'; style-src 'unsafe-inline'\">\n\
         {}\n<style>{}</style></head>\n<body><main>{}</main></body></html>\n",
        element("title", title),
        include_str!("report.css"),
        body.concat(),
    )
}

fn scores(report: &Report) -> String {
    let resampled = Grouping::describe(report.resampled.as_ref());
    let mut explanation =
        format!("Small figures are 95% intervals, from {RESAMPLES} resamples of {resampled}.");
    if report.training.is_some() {
        explanation += " These are the validation texts, which also chose the epoch and the thresholds, so \
                        expect somewhat less on new ones.";
    }
    if let Some(split) = report.training.as_ref().and_then(|training| training.split) {
        explanation += &format!(" In this run {split}.");
    }
    section("Scores", &explanation, &table(&report.class_table()))
}

fn baselines(report: &Report) -> Option<String> {
    let explanation =
        "Simpler models on the same split. The transformer earns its cost only where it beats them.";
    Some(section("Baselines", explanation, &table(&report.baseline_table()?)))
}

fn groups(report: &Report) -> Option<String> {
    let title = format!("By {}", report.by.as_ref()?.column);
    let explanation = format!("Recall and false alarms are those of labelling a text {}.", report.suspect());
    Some(section(&title, &explanation, &table(&report.group_table()?)))
}

fn decisions(report: &Report) -> String {
    let explanation = format!(
        "How well each answer finds the texts that are {}. The last column is the precision to expect in \
         a feed where they are that rare.",
        report.suspect()
    );
    let shares = definitions("facts", report.shares().map(|(name, list)| (name.to_owned(), list.into())));
    section("Decisions", &explanation, &(table(&report.alarm_table()) + &shares))
}

fn confusion(report: &Report) -> String {
    let confusion = &report.evaluation.labelling.confusion;
    let shade = |truth: usize, predicted: usize| {
        let share = confusion.0[truth][predicted] as f64 / confusion.support(truth).max(1) as f64;
        format!(" class={} style='--share:{share:.2}'", if truth == predicted { "right" } else { "wrong" })
    };
    let explanation =
        "A row for each true label, and a column for each answer. A cell is shaded by its share of the row.";
    let (class, matrix) =
        (if confusion.0.len() > 2 { "matrix upright" } else { "matrix" }, report.confusion_table());
    section(
        "Confusion matrix",
        explanation,
        &format!("<div class='{class}'>{}</div>", styled_table(&matrix, shade)),
    )
}

fn curves(report: &Report) -> Result<String> {
    if report.evaluation.roc_auc.is_none() {
        return Ok(String::new());
    }
    let explanation = format!(
        "The score is the probability that a text is {}. The large dots are the model's own answers, \
         which leave the curve where it holds back on short or unfamiliar texts.",
        report.suspect()
    );
    let figures = plots::precision_recall(report)? + &plots::calibration(&report.evaluation)?;
    Ok(section("Thresholds and calibration", &explanation, &format!("<div class=figures>{figures}</div>")))
}

fn training(report: &Report) -> Result<String> {
    let Some(training) = report.training.as_ref().filter(|run| !run.history.epochs.is_empty()) else {
        return Ok(String::new());
    };
    let explanation = "Measured on the float model, before calibrating and quantising. In a long run, a \
                       point is the mean of neighbouring steps.";
    let figures = plots::training(training.history)?;
    Ok(section("Training", explanation, &format!("<div class=figures>{figures}</div>")))
}

fn mistakes(report: &Report) -> String {
    let truth = |text: &Judged| &report.manifest.labels[text.truth].name;
    let mut wrong: Vec<_> = report.judged.iter().filter(|text| text.verdict.label != *truth(text)).collect();
    wrong.sort_by(|a, b| b.confidence().total_cmp(&a.confidence()));
    let item = |text: &&Judged| {
        format!(
            "<li>{}<p>is {}, labelled {} with probability {:.3}</p></li>\n",
            excerpt(&text.text),
            element("b", truth(text)),
            element("b", &text.verdict.label),
            text.confidence(),
        )
    };
    let items: String = wrong.iter().take(MISTAKES_SHOWN).map(item).collect();
    let explanation = match wrong.len() {
        0 => "There were none.".to_owned(),
        all => format!("{} of {all}. Some may be errors in the file's own labels.", all.min(MISTAKES_SHOWN)),
    };
    section("Most confident mistakes", &explanation, &format!("<ol class=mistakes>{items}</ol>"))
}

pub(super) fn excerpt(text: &str) -> String {
    let mut start: String = text.chars().take(EXCERPT_CHARS).collect();
    start.extend((start.len() < text.len()).then_some('…'));
    element("blockquote dir=auto", &start)
}

pub(super) fn energy(used: &Energy) -> String {
    let times = [("elapsed", used.seconds), ("CPU time", used.cpu_seconds)];
    let times = times.map(|(name, seconds)| (name.to_owned(), format!("{seconds:.1} s").into()));
    section("Energy", &format!("{used}."), &definitions("facts", times))
}

pub(super) fn settings(model: &About, facts: &[Fact], recipe: Option<&str>) -> String {
    let model = [("base model", &model.base_model), ("terms", &model.terms)];
    let model = model.into_iter().filter(|(_, text)| !text.is_empty());
    let facts = facts.iter().map(|Fact { name, shown, .. }| (name.replace('_', " "), Cell::from(shown)));
    let list = definitions("facts", model.map(|(name, text)| (name.to_owned(), text.into())).chain(facts));
    let recipe = recipe.map(|recipe| element("pre", recipe));
    let explanation = format!("Made by claimsift {}.", env!("CARGO_PKG_VERSION"));
    section("Settings", &explanation, &(list + &recipe.unwrap_or_default()))
}

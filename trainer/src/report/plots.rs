//! What the charts show.

use std::collections::BTreeSet;

use anyhow::Result;

use super::chart::{Axis, Point, Series, Stroke, figure};
use super::contents::Report;
use crate::history::{EpochRecord, History, StepRecord};
use crate::metrics::{Alarm, Evaluation, Reliability, precision_recall_curve};

/// More points than a chart is wide would only make the page large.
const MOST_POINTS: usize = 200;

pub fn training(History { steps, epochs, best_epoch }: &History) -> Result<String> {
    let by_step = |value: &dyn Fn(&StepRecord) -> Option<f32>| {
        let points = steps.iter().filter_map(|step| Some((step.step as f64, f64::from(value(step)?))));
        [Series::new("", Stroke::Line, averaged(&points.collect::<Vec<_>>()))]
    };
    let by_epoch = |name: &str, value: fn(&EpochRecord) -> f32| {
        Series::new(name, Stroke::Line, epochs.iter().map(|epoch| (epoch.epoch as f64, value(epoch).into())))
    };
    let kept = |top: f32| {
        let ends = best_epoch.iter().flat_map(|&epoch| [(epoch as f64, 0.0), (epoch as f64, top.into())]);
        Series::new("epoch kept", Stroke::Guide, ends)
    };
    let (step, epoch) = (Axis::Count("step"), Axis::Count("epoch"));

    let rate = by_step(&|step| Some(step.learning_rate));
    let mut figures = figure("Learning rate", step, Axis::Amount("rate"), &rate)?;
    for name in steps.iter().flat_map(|step| step.losses.keys()).collect::<BTreeSet<_>>() {
        let loss = by_step(&|step| step.losses.get(name).copied());
        figures += &figure(&format!("Training loss: {name}"), step, Axis::Amount("loss"), &loss)?;
    }
    let highest = epochs.iter().map(|epoch| epoch.loss).fold(0.0, f32::max);
    let loss = [kept(highest), by_epoch("", |epoch| epoch.loss)];
    figures += &figure("Validation loss", epoch, Axis::Amount("loss"), &loss)?;
    let scores = [
        kept(1.0),
        by_epoch("F1", |epoch| epoch.f1),
        by_epoch("precision", |epoch| epoch.precision),
        by_epoch("recall", |epoch| epoch.recall),
        by_epoch("accuracy", |epoch| epoch.accuracy),
    ];
    Ok(figures + &figure("Validation scores", epoch, Axis::Share("score"), &scores)?)
}

pub fn precision_recall(report: &Report) -> Result<String> {
    let Evaluation { not_benign, flag, .. } = &report.evaluation;
    let scored = report.judged.iter().map(|text| (text.verdict.score, text.truth != report.manifest.benign));
    let curve = precision_recall_curve(&scored.collect::<Vec<_>>());
    let points: Vec<Point> =
        curve.iter().map(|point| (point.scores.recall, point.scores.precision)).collect();
    let thinned = points.iter().step_by(points.len().div_ceil(MOST_POINTS).max(1)).chain(points.last());
    let chance = points.last().into_iter().flat_map(|&(_, precision)| [(0.0, precision), (1.0, precision)]);
    let marker = |name: &str, alarm: &Alarm| {
        Series::new(name, Stroke::Marker, alarm.rates.recall.zip(alarm.rates.precision))
    };
    let label = report.thresholds.label.map(|cut| format!("label (score over {cut:.2})"));
    let series = [
        Series::new("chance", Stroke::Guide, chance),
        Series::new("", Stroke::Line, thinned.copied()),
        marker(label.as_deref().unwrap_or("likeliest label"), not_benign),
        marker(&format!("flag (score from {:.2})", report.thresholds.flag), flag),
    ];
    figure("Precision against recall", Axis::Share("recall"), Axis::Share("precision"), &series)
}

pub fn calibration(evaluation: &Evaluation) -> Result<String> {
    let line = |name: &str, Reliability { error, bins }: &Reliability| {
        let points = bins.iter().map(|bin| (bin.predicted, bin.observed));
        Series::new(&format!("{name} (error {error:.3})"), Stroke::Line, points)
    };
    let mut series = vec![
        Series::new("perfect", Stroke::Guide, [(0.0, 0.0), (1.0, 1.0)]),
        line("score", &evaluation.calibration),
    ];
    if evaluation.labelling.classes.len() > 2 {
        series.push(line("likeliest label", &evaluation.top_label_calibration));
    }
    figure("Calibration", Axis::Share("probability given"), Axis::Share("share that came true"), &series)
}

fn averaged(points: &[Point]) -> Vec<Point> {
    let mean = |run: &[Point]| {
        let (x, y) = run.iter().fold((0.0, 0.0), |sum, point| (sum.0 + point.0, sum.1 + point.1));
        (x / run.len() as f64, y / run.len() as f64)
    };
    points.chunks(points.len().div_ceil(MOST_POINTS).max(1)).map(mean).collect()
}

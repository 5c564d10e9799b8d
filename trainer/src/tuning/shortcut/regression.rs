//! The shortcut's weights: least squares on the whole model's own answers.

use anyhow::Result;
use candle_core::{Device, Tensor};
use claimsift_core::bundle::{Dense, LabelId};
use claimsift_core::maths::suspicion;
use claimsift_core::scoring::{ClaimScreen, Glance, Shortcut};
use claimsift_core::text::ngrams::BUCKETS;
use claimsift_core::{Classifier, Post, Reading};
use rayon::prelude::*;

use crate::train::algebra::least_squares;
use crate::tuning::minimise::minimise;

/// The weight of the n-grams' squared norm against the summed squared errors.
const PENALTY: f64 = 1.0;

/// A text at a glance, and what the whole model made of it.
pub struct Lesson {
    glance: Glance,
    logits: Vec<f32>,
    /// The matcher's, if there is one.
    vector: Option<Vec<f32>>,
}

/// `model` has no subject test, since that is applied to an estimate as it is to the logits.
pub fn lessons(model: &Classifier, posts: &[Post]) -> Result<Vec<Lesson>> {
    let lesson = |(post, reading): (&Post, Reading)| {
        let Some(glance) = model.glance(*post)? else { return Ok(None) };
        let vector = model.matcher().map(|own| own.passages_of(&reading.query).map(|all| all[0].vector()));
        Ok(Some(Lesson {
            glance,
            logits: reading.most_suspect().logits.clone(),
            vector: vector.transpose()?,
        }))
    };
    posts.par_iter().zip(model.read(posts)?).map(lesson).filter_map(Result::transpose).collect()
}

/// Its cuts are still to be set: it has an estimate for every text, and finds each near every claim.
pub fn fit(lessons: &[Lesson], benign: LabelId) -> Result<Shortcut> {
    let logits = layer(lessons.iter().map(|lesson| (lesson.glance.inputs(), &lesson.logits[..])))?;
    let vectors =
        || lessons.iter().filter_map(|lesson| Some((lesson.glance.words.clone(), lesson.vector.as_deref()?)));
    let vector = vectors().next().map(|_| layer(vectors())).transpose()?;
    let claims = vector.map(|vector| ClaimScreen { vector, near_from: f32::MIN });
    let linear =
        Shortcut { logits, grams: vec![0; BUCKETS], gram_scale: 0.0, margin: f32::NEG_INFINITY, claims };

    let error = |lesson: &Lesson| {
        Ok(suspicion(&lesson.logits, benign) - suspicion(&linear.estimate(&lesson.glance, benign)?, benign))
    };
    let weights = gram_weights(lessons, &lessons.iter().map(error).collect::<Result<Vec<_>>>()?);
    let step = weights.iter().fold(1e-12, |largest, weight| weight.abs().max(largest)) / f64::from(i8::MAX);
    let grams = weights.iter().map(|weight| (weight / step).round() as i8).collect();
    Ok(Shortcut { grams, gram_scale: step as f32, ..linear })
}

/// From pairs of an input and its target. There is at least one.
fn layer<'a>(rows: impl Iterator<Item = (Vec<f32>, &'a [f32])>) -> Result<Dense> {
    let (inputs, targets): (Vec<_>, Vec<_>) = rows.unzip();
    let matrix = |values: Vec<f32>| Tensor::from_vec(values, (inputs.len(), ()), &Device::Cpu);
    let mut rows = least_squares(&matrix(inputs.concat())?, &matrix(targets.concat())?)?.to_vec2::<f32>()?;
    let bias = rows.iter_mut().filter_map(Vec::pop).collect();
    Ok(Dense { weights: rows.concat(), bias })
}

fn gram_weights(lessons: &[Lesson], targets: &[f32]) -> Vec<f64> {
    minimise(vec![0.0; BUCKETS], |weights| {
        let mut gradient: Vec<f64> = weights.iter().map(|weight| PENALTY * weight).collect();
        let mut value = weights.iter().map(|weight| PENALTY * weight * weight / 2.0).sum::<f64>();
        for (lesson, &target) in lessons.iter().zip(targets) {
            let grams =
                || lesson.glance.grams.iter().map(|&(bucket, value)| (bucket as usize, f64::from(value)));
            let error =
                grams().map(|(bucket, value)| value * weights[bucket]).sum::<f64>() - f64::from(target);
            value += error * error / 2.0;
            grams().for_each(|(bucket, value)| gradient[bucket] += error * value);
        }
        (value, gradient)
    })
}

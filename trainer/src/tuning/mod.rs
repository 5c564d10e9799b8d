//! What is fitted after the network: the n-gram term, calibration and thresholds.

mod minimise;
mod ngrams;

use claimsift_core::bundle::{Calibration, LabelId, Thresholds};
use claimsift_core::maths::softmax;
use claimsift_core::text::Normaliser;
use claimsift_core::text::ngrams::{NgramModel, buckets, is_word};
use claimsift_core::verdict::choose_label;

use crate::data::{Dataset, Example, class_weights, one_hot};
use crate::metrics::{CurvePoint, best_f1, precision_recall_curve};
use crate::recipe::{Recipe, Threshold};
use minimise::{cross_entropy, minimise};

/// `flag` starts where it is right this often on the validation texts.
const FLAG_PRECISION: f64 = 0.88;
/// `review` starts where this share of the validation positives is caught, but not under half the
/// label's cut: a few mislabelled positives would otherwise send most texts to review.
const REVIEW_RECALL: f64 = 0.9;
/// Holds calibration near its start where validation texts are few.
const WEIGHT_PENALTY: f64 = 2.0;
const BIAS_PENALTY: f64 = 15.0;

/// A simpler model's labels for the validation texts, in their order.
#[derive(Debug, Clone)]
pub struct Baseline {
    pub name: String,
    pub predicted: Vec<LabelId>,
}

pub struct Tuning {
    pub ngrams: NgramModel,
    pub calibration: Calibration,
    pub thresholds: Thresholds,
    normaliser: Normaliser,
    benign: LabelId,
}

impl Tuning {
    /// `logits` are the network's for the validation texts.
    pub fn fit(recipe: &Recipe, data: &Dataset, logits: &[Vec<f32>]) -> Self {
        let classes = data.labels.len();
        let texts = text_buckets(recipe, &data.train);
        let (ngrams, intercepts) = match recipe.verdict.ngrams {
            true => ngrams::fit(&texts, &data.train, &vec![1.0; classes]),
            false => (NgramModel::without_weights(ngrams::rarity(&texts)), vec![0.0; classes]),
        };
        let term = |example: &Example| {
            ngrams.term(&recipe.text.normalise(&example.text).text).unwrap_or(vec![0.0; classes])
        };
        let terms: Vec<Vec<f32>> = data.validation.iter().map(term).collect();
        let truth = labels(&data.validation);

        let mut mix = [vec![1.0, f64::from(recipe.verdict.ngrams)], vec![0.0; classes]].concat();
        if recipe.verdict.calibrate {
            let whole = |term: &Vec<f32>| term.iter().zip(&intercepts).map(|(a, b)| a + b).collect();
            mix = calibrate(&mix, logits, &Vec::from_iter(terms.iter().map(whole)), &truth);
        }
        let calibration = Calibration {
            network: mix[0] as f32,
            ngrams: mix[1] as f32,
            bias: mix[2..]
                .iter()
                .zip(&intercepts)
                .map(|(&bias, intercept)| bias as f32 + mix[1] as f32 * intercept)
                .collect(),
            prevalence: truth.iter().filter(|&&label| label != data.benign).count() as f32
                / truth.len() as f32,
        };
        let score =
            |row: usize| 1.0 - softmax(&calibration.apply(&logits[row], Some(&terms[row])))[data.benign];
        let scored: Vec<_> = (0..truth.len()).map(|row| (score(row), truth[row] != data.benign)).collect();
        let thresholds = thresholds(&precision_recall_curve(&scored), recipe.verdict.threshold);
        Self { ngrams, calibration, thresholds, normaliser: recipe.text, benign: data.benign }
    }

    /// The texts' labels, given some form of the network's logits for them.
    pub fn labels(&self, examples: &[Example], logits: &[Vec<f32>]) -> Vec<LabelId> {
        let label = |(example, logits): (&Example, &Vec<f32>)| {
            let term = self.ngrams.term(&self.normaliser.normalise(&example.text).text);
            choose_label(
                &softmax(&self.calibration.apply(logits, term.as_deref())),
                self.benign,
                self.thresholds.label,
            )
        };
        examples.iter().zip(logits).map(label).collect()
    }
}

fn labels(examples: &[Example]) -> Vec<LabelId> {
    examples.iter().map(|example| example.label).collect()
}

fn text_buckets(recipe: &Recipe, examples: &[Example]) -> Vec<Vec<u32>> {
    examples.iter().map(|example| buckets(&recipe.text.normalise(&example.text).text)).collect()
}

/// The weights of the network and of the n-grams, then each label's bias.
fn calibrate(start: &[f64], network: &[Vec<f32>], extra: &[Vec<f32>], truth: &[LabelId]) -> Vec<f64> {
    minimise(start.to_vec(), |mix| {
        let penalty = |at: usize| if at < 2 { WEIGHT_PENALTY } else { BIAS_PENALTY };
        let mut gradient: Vec<f64> = (0..mix.len()).map(|at| penalty(at) * (mix[at] - start[at])).collect();
        let mut value = (0..mix.len()).map(|at| gradient[at] * (mix[at] - start[at]) / 2.0).sum::<f64>();
        for ((network, extra), &label) in network.iter().zip(extra).zip(truth) {
            let terms = |class: usize| (f64::from(network[class]), f64::from(extra[class]));
            let mut logits: Vec<_> =
                (0..network.len()).map(|c| mix[0] * terms(c).0 + mix[1] * terms(c).1 + mix[2 + c]).collect();
            value += cross_entropy(&mut logits, &one_hot(Some(label), network.len(), 1.0));
            for (class, slope) in logits.into_iter().enumerate() {
                gradient[0] += slope * terms(class).0;
                gradient[1] += slope * terms(class).1;
                gradient[2 + class] += slope;
            }
        }
        (value, gradient)
    })
}

fn thresholds(curve: &[CurvePoint], rule: Threshold) -> Thresholds {
    // Half-way to the next score, so that no validation text sits on a cut.
    let below =
        |at: usize| (curve[at].threshold + curve.get(at + 1).map_or(0.0, |next| next.threshold)) / 2.0;
    let label = match rule {
        Threshold::Likeliest => None,
        Threshold::BestF1 => best_f1(curve).map(below),
        // Calibrated scores have their best F1 at a cut of half that F1.
        Threshold::HalfF1 => best_f1(curve).map(|at| curve[at].scores.f1 as f32 / 2.0),
    };
    let middle = label.unwrap_or(0.5);
    let flag = curve.iter().rposition(|point| point.scores.precision >= FLAG_PRECISION).map_or(1.0, below);
    let review = curve.iter().position(|point| point.scores.recall >= REVIEW_RECALL).map_or(0.0, below);
    Thresholds { label, flag: flag.max(middle), review: review.clamp(middle / 2.0, middle) }
}

/// What the majority class and a word n-gram model answer for the validation texts.
pub fn baselines(recipe: &Recipe, data: &Dataset) -> Vec<Baseline> {
    // A baseline learns nothing from teachers.
    let labelled: Vec<_> = data.labelled().iter().map(|e| Example { target: None, ..e.clone() }).collect();
    let words = |examples| {
        let mut texts = text_buckets(recipe, examples);
        texts.iter_mut().for_each(|buckets| buckets.retain(|&bucket| is_word(bucket)));
        texts
    };
    let weights = class_weights(&labels(&labelled), data.labels.len());
    let (model, intercepts) = ngrams::fit(&words(&labelled), &labelled, &weights);
    let likeliest = |buckets: &Vec<u32>| {
        let logits: Vec<f32> = model.logits(buckets).iter().zip(&intercepts).map(|(a, b)| a + b).collect();
        choose_label(&softmax(&logits), data.benign, None)
    };
    let majority =
        (0..weights.len()).min_by(|&a, &b| weights[a].total_cmp(&weights[b])).unwrap_or(data.benign);
    vec![
        Baseline { name: "majority class".into(), predicted: vec![majority; data.validation.len()] },
        Baseline {
            name: "word n-grams".into(),
            predicted: words(&data.validation).iter().map(likeliest).collect(),
        },
    ]
}

#[cfg(test)]
mod tests {
    use rand::{Rng, SeedableRng};

    use super::*;

    #[test]
    fn half_the_best_f1_lies_nearer_the_ideal_cut_than_the_best_cut_of_a_sample() {
        // For calibrated scores spread evenly, F1 is highest at this cut.
        let ideal = (3.0 - 5f32.sqrt()) / 2.0;
        let random = &mut rand_chacha::ChaCha8Rng::seed_from_u64(0);
        let mut draw = |_| {
            let score = random.random::<f32>();
            (score, random.random::<f32>() < score)
        };
        let curves: Vec<_> =
            (0..30).map(|_| precision_recall_curve(&Vec::from_iter((0..400).map(&mut draw)))).collect();
        let miss = |rule| {
            curves.iter().map(|curve| (thresholds(curve, rule).label.unwrap() - ideal).abs()).sum::<f32>()
                / 30.0
        };
        assert!(miss(Threshold::HalfF1) < 0.02 && miss(Threshold::BestF1) > 2.0 * miss(Threshold::HalfF1));
    }
}

//! The one training loop.
//!
//! Every random choice is a function of the seed and the step, so a resumed run repeats an unbroken one.

pub mod algebra;
pub mod checkpoint;
pub mod engine;
pub mod interrupt;
pub mod loss;
mod maker;
mod matching;
pub mod network;
mod schedule;
pub mod start;
#[cfg(test)]
mod tests;

use std::collections::BTreeMap;
use std::io::IsTerminal;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail, ensure};
use candle_core::Tensor;
use claimsift_core::backend::candle::{Adam, AdamSettings, StockHead};
use claimsift_core::maths::softmax;
use claimsift_core::verdict::choose_label;
use indicatif::HumanDuration;
use rand::seq::SliceRandom;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::data::{Example, class_weights, one_hot, sequences};
use crate::history::{EpochRecord, History, StepRecord};
use crate::metrics::Confusion;
use crate::pretrained::Pretrained;
use crate::terminal;
use checkpoint::{Plan, State};
use matching::MatchingTask;
use network::{FrozenOutputs, Inputs, Network};

const SAVE_EVERY: Duration = Duration::from_secs(120);
/// How often progress is written where there is no terminal for a bar.
const TELL_EVERY: Duration = Duration::from_secs(20);
/// Losses stay on the device for this many steps, since reading one makes the host wait.
const READ_EVERY: usize = 16;

pub type Losses = BTreeMap<&'static str, Tensor>;

pub struct Trainer<'a> {
    plan: &'a Plan,
    pub network: &'a Network,
    train: Inputs,
    validation: Inputs,
    class_weights: Vec<f32>,
    matching: Option<MatchingTask<'a>>,
    quiet: bool,
}

impl<'a> Trainer<'a> {
    pub fn new(
        plan: &'a Plan,
        pretrained: &Pretrained,
        network: &'a Network,
        frozen: &mut FrozenOutputs,
    ) -> Result<Self> {
        let data = &plan.data;
        let tokeniser = pretrained.description.tokeniser()?;
        let mut inputs =
            |examples| network.prepare(sequences(examples, &plan.recipe.text, &tokeniser)?, frozen);
        let labels: Vec<_> = data.train.iter().map(|example| example.label).collect();
        let class_weights = match plan.recipe.loss.class_weights {
            true => class_weights(&labels, data.labels.len()),
            false => vec![1.0; data.labels.len()],
        };
        let task = |matching| MatchingTask::new(matching, &plan.recipe.matcher, pretrained, plan.seed);
        Ok(Self {
            plan,
            network,
            train: inputs(&data.train)?,
            validation: inputs(&data.validation)?,
            class_weights,
            matching: data.matching.as_ref().map(task).transpose()?,
            quiet: false,
        })
    }

    /// Tells no scores after each epoch.
    pub fn quiet(self) -> Self {
        Self { quiet: true, ..self }
    }

    /// Trains from `state` to the end, calling `save` whenever there is work worth keeping.
    pub fn run(&self, state: &mut State, mut save: impl FnMut(&mut State) -> Result<()>) -> Result<()> {
        let Plan { recipe, data, .. } = self.plan;
        let (settings, schedule) = (&recipe.optimiser, &recipe.schedule);
        let mut adam = self.optimiser(state)?;
        let size = settings.batch.saturating_mul(settings.accumulate);
        let per_epoch = data.train.len().div_ceil(size);
        let (first, total) = (state.progress.history.steps.len(), per_epoch * schedule.epochs);
        let bar = terminal::progress_bar(total, "steps")?.with_position(first as u64);
        bar.reset_eta();
        let (mut saved, mut told, mut unread) = (Instant::now(), Instant::now(), Vec::new());

        while !schedule.is_finished(&state.progress.history) {
            let (epoch, started) = (state.progress.history.epochs.len(), Instant::now());
            bar.set_message(format!("epoch {}/{}", epoch + 1, schedule.epochs));
            let mut order: Vec<usize> = (0..data.train.len()).collect();
            order.shuffle(&mut self.random(2 * epoch + 1));
            for (done, chosen) in (epoch * per_epoch..)
                .zip(order.chunks(size))
                .skip(state.progress.history.steps.len() - epoch * per_epoch)
            {
                let rate = settings.learning_rate * schedule.factor(done, total, &state.progress.history);
                unread.push((rate, self.gather_gradients(chosen, done).map_err(advise_on_memory)?));
                adam.step(done + 1, |parameter| rate * self.rate_factor(parameter.name()))?;
                bar.inc(1);
                if told.elapsed() > TELL_EVERY && !std::io::stderr().is_terminal() {
                    // From the mean rate, since the bar's own estimate leaps after each validation.
                    let left = bar.elapsed().mul_f64((total - done - 1) as f64 / (done + 1 - first) as f64);
                    terminal::tell(format!("step {} of {total}, {} left", done + 1, HumanDuration(left)));
                    told = Instant::now();
                }
                let stopping = interrupt::requested();
                let saving = stopping || saved.elapsed() > SAVE_EVERY;
                if saving || unread.len() == READ_EVERY {
                    record(&mut unread, &mut state.progress.history)?;
                }
                if saving {
                    self.save(state, &adam, &mut save)?;
                    saved = Instant::now();
                }
                if stopping {
                    bail!(
                        "interrupted after step {}; the same command with --resume goes on from there",
                        done + 1
                    );
                }
            }
            let history = &mut state.progress.history;
            record(&mut unread, history)?;
            let scores = self.validate(history, started)?;
            let EpochRecord { epoch, loss, accuracy, f1, seconds, .. } = scores;
            if !self.quiet {
                let scores = format!(
                    "validation loss {loss:.3}; the network alone has accuracy {accuracy:.3}, F1 {f1:.3}"
                );
                bar.suspend(|| terminal::tell(format!("epoch {epoch}: {scores} ({seconds:.1} s)")));
            }
            history.epochs.push(scores);
            // The labelled texts say nothing of a matcher, which gains to the end.
            if self.matching.is_some() || schedule.last_was_best(history) {
                history.best_epoch = Some(epoch);
                state.best = self.network.weights()?;
            }
            self.save(state, &adam, &mut save)?;
            saved = Instant::now();
        }
        bar.finish_and_clear();
        Ok(())
    }

    fn random(&self, stream: usize) -> ChaCha8Rng {
        let mut random = ChaCha8Rng::seed_from_u64(self.plan.seed);
        random.set_stream(stream as u64);
        random
    }

    /// The optimiser, with it and the network as `state` left them.
    fn optimiser(&self, state: &mut State) -> Result<Adam> {
        let crate::recipe::Optimiser { betas, epsilon, weight_decay, clip, .. } = self.plan.recipe.optimiser;
        let settings = AdamSettings { betas, epsilon, weight_decay, clip: (clip > 0.0).then_some(clip) };
        let adam = Adam::new(&self.network.parameters, settings, self.network.inference.kernels)?;
        let latest = std::mem::take(&mut state.latest);
        if !latest.is_empty() {
            self.network.set_weights(&latest)?;
            for (name, moment) in adam.moments() {
                let saved = latest.get(&name).with_context(|| format!("the checkpoint lacks {name}"))?;
                moment.set(&saved.to_device(moment.device())?)?;
            }
        }
        Ok(adam)
    }

    fn save(
        &self,
        state: &mut State,
        adam: &Adam,
        save: &mut impl FnMut(&mut State) -> Result<()>,
    ) -> Result<()> {
        if !self.plan.recipe.schedule.is_finished(&state.progress.history) {
            let weights = self.network.parameters.iter().map(|p| (p.name().to_owned(), p.value().detach()));
            state.latest =
                weights.chain(adam.moments().map(|(name, moment)| (name, moment.detach()))).collect();
        }
        save(state)?;
        state.latest.clear();
        Ok(())
    }

    /// Adds the gradient of one effective batch of training texts to the parameters'.
    pub fn gather_gradients(&self, chosen: &[usize], step: usize) -> Result<Losses> {
        let (recipe, random) = (&self.plan.recipe, &mut self.random(2 * step + 2));
        let label = |&index: &usize| self.plan.data.train[index].label;
        let total_weight: f32 = chosen.iter().map(|index| self.class_weights[label(index)]).sum();
        let mut losses = match &self.matching {
            Some(task) => task.gather_gradients(self.network, step, random)?,
            None => Losses::new(),
        };
        for part in chosen.chunks(recipe.optimiser.batch).filter(|_| recipe.learns_labels()) {
            let labels: Vec<_> = part.iter().map(label).collect();
            let pass = self.network.pool(&self.train, part, Some(random.random()))?;
            let head = &mut StockHead { seed: Some(random.random()) };
            let examples = || part.iter().map(|&index| &self.plan.data.train[index]);
            let sum = loss::cross_entropy_sum(
                &self.network.classify(&pass.output, head)?,
                examples().map(|e| self.target(e)),
            )?;
            let mut terms =
                vec![("classification", recipe.loss.classification, (sum / f64::from(total_weight))?)];
            if recipe.head.projection > 0 {
                let views =
                    [self.network.project(&pass.output, head)?, self.network.project(&pass.output, head)?];
                let term = loss::contrastive(views, &labels, recipe.loss.temperature)?;
                terms.push((
                    "contrastive",
                    recipe.loss.contrastive,
                    (term * (part.len() as f64 / chosen.len() as f64))?,
                ));
            }
            if let classes @ 1.. = self.plan.data.extra_classes {
                let targets = examples().map(|example| one_hot(example.extra, classes, 1.0));
                let sum =
                    loss::cross_entropy_sum(&self.network.classify_extra(&pass.output, head)?, targets)?;
                terms.push(("extra", recipe.loss.extra, (sum / chosen.len() as f64)?));
            }
            let mut weighted = Vec::new();
            for (name, weight, term) in terms {
                let so_far = losses.get(name).map_or(Ok(term.detach()), |earlier| earlier + term.detach())?;
                losses.insert(name, so_far);
                weighted.push((term * weight)?);
            }
            pass.backward(&Tensor::stack(&weighted, 0)?.sum_all()?, &self.network.parameters)?;
        }
        Ok(losses)
    }

    fn target(&self, example: &Example) -> Vec<f32> {
        let (classes, smoothing) = (self.class_weights.len(), self.plan.recipe.loss.smoothing as f32);
        let target = example.shares(classes);
        let smoothed = target.into_iter().map(|share| (1.0 - smoothing) * share + smoothing / classes as f32);
        smoothed.map(|share| self.class_weights[example.label] * share).collect()
    }

    fn rate_factor(&self, name: &str) -> f64 {
        let (settings, layers) = (&self.plan.recipe.optimiser, self.network.encoder.config.layers);
        if name.starts_with("head.") || (name == "segments" && self.matching.is_some()) {
            return settings.head_multiplier;
        }
        settings
            .layer_decay
            .powi(network::layer_of(name, layers).map_or(layers, |layer| layers - 1 - layer) as i32)
    }

    fn validate(&self, history: &History, started: Instant) -> Result<EpochRecord> {
        let data = &self.plan.data;
        let probabilities: Vec<_> =
            self.network.logits(&self.validation)?.iter().map(|logits| softmax(logits)).collect();
        ensure!(
            probabilities.iter().flatten().all(|p| p.is_finite()),
            "the scores are no longer numbers; {DIVERGED}"
        );
        let rows = || data.validation.iter().map(|example| example.label).zip(&probabilities);
        let confusion = Confusion::new(
            data.labels.len(),
            rows().map(|(truth, p)| (truth, choose_label(p, data.benign, None))),
        );
        let scores = confusion.headline(data.benign);
        Ok(EpochRecord {
            epoch: history.epochs.len() + 1,
            step: history.steps.len(),
            loss: rows().map(|(truth, p)| -p[truth].max(1e-30).ln()).sum::<f32>()
                / probabilities.len() as f32,
            accuracy: confusion.accuracy() as f32,
            precision: scores.precision as f32,
            recall: scores.recall as f32,
            f1: scores.f1 as f32,
            seconds: started.elapsed().as_secs_f32(),
        })
    }
}

/// Neither candle nor the driver has a type for this error.
fn advise_on_memory(error: anyhow::Error) -> anyhow::Error {
    if !format!("{error:#}").contains("CUDA_ERROR_OUT_OF_MEMORY") {
        return error;
    }
    error.context(
        "a batch does not fit in the card's memory; go on with --resume --device cpu, or start again with a lower \
         encoder.max_tokens, or with a lower optimiser.batch and a higher optimiser.accumulate",
    )
}

const DIVERGED: &str = "training diverged, so try a lower optimiser.learning_rate";

fn record(unread: &mut Vec<(f64, Losses)>, history: &mut History) -> Result<()> {
    for (rate, tensors) in unread.drain(..) {
        let (step, mut losses) = (history.steps.len() + 1, BTreeMap::new());
        for (name, tensor) in tensors {
            let loss = tensor.to_scalar::<f32>()?;
            ensure!(loss.is_finite(), "the {name} loss is not finite at step {step}; {DIVERGED}");
            losses.insert(name.to_owned(), loss);
        }
        history.steps.push(StepRecord { step, learning_rate: rate as f32, losses });
    }
    Ok(())
}

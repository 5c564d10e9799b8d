//! The learning rate and when to stop, both as functions of the history, so that they resume with it.

use crate::history::{EpochRecord, History};
use crate::recipe::{Decay, Monitor, Schedule};

impl Schedule {
    fn score(&self, epoch: &EpochRecord) -> f32 {
        if self.monitor == Monitor::F1 { epoch.f1 } else { epoch.accuracy }
    }

    /// For each epoch so far, how many have passed since the best.
    fn waits(&self, history: &History) -> Vec<usize> {
        let (mut best, mut wait) = (f32::MIN, 0);
        let step = |epoch| {
            (best, wait) = if self.score(epoch) > best { (self.score(epoch), 0) } else { (best, wait + 1) };
            wait
        };
        history.epochs.iter().map(step).collect()
    }

    /// Of two epochs with one score, which few validation texts often give, the lower loss wins.
    pub fn last_was_best(&self, history: &History) -> bool {
        let merit = |epoch: &EpochRecord| (self.score(epoch), -epoch.loss);
        history
            .epochs
            .split_last()
            .is_some_and(|(last, earlier)| earlier.iter().all(|other| merit(last) > merit(other)))
    }

    pub fn is_finished(&self, history: &History) -> bool {
        history.epochs.len() >= self.epochs
            || (self.stop_after > 0 && self.waits(history).last() >= Some(&self.stop_after))
    }

    /// The share of the full rate for the step that follows `done` of `total` steps.
    pub fn factor(&self, done: usize, total: usize, history: &History) -> f64 {
        let warm = (self.warm_up * total as f64) as usize;
        let ramp = match self.decay {
            _ if done < warm => done as f64 / warm as f64,
            Decay::Linear => (total - done) as f64 / (total - warm) as f64,
            Decay::None => 1.0,
        };
        let halvings =
            self.waits(history).into_iter().filter(|&wait| wait > 0 && wait.is_multiple_of(self.halve_after));
        ramp * 0.5f64.powi(halvings.count() as i32)
    }
}

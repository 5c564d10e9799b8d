//! The threads that run the model.
//!
//! Short posts are labelled in batches, each on one core, so that no core waits for another. A long or explained
//! post can take seconds, so it has a queue and threads of its own, and is spread over all cores.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;

use anyhow::Result;
use claimsift_core::{Classifier, Post, Reading, Rules, Verdict};
use prometheus_client::metrics::histogram::{Histogram, exponential_buckets};
use prometheus_client::registry::Registry;
use tokio::sync::oneshot;

use super::queue::{BATCH_COST, Queue, Work};
use crate::terminal::warn;

/// What a post costs beyond its bytes.
const BASE_COST: usize = 32;

pub struct OwnedPost {
    pub text: String,
    pub context: Option<String>,
}

impl OwnedPost {
    fn post(&self) -> Post<'_> {
        Post { text: &self.text, context: self.context.as_deref() }
    }

    pub fn is_too_long(&self) -> bool {
        self.post().check_length(0).is_err()
    }
}

/// What one request asks about each of its posts.
pub struct Question {
    pub rules: Rules,
    pub explain: bool,
}

struct Task {
    post: OwnedPost,
    question: Arc<Question>,
    answer: oneshot::Sender<Verdict>,
}

impl Work for Task {
    fn cost(&self) -> usize {
        let OwnedPost { text, context } = &self.post;
        let base = if self.question.explain { BATCH_COST } else { BASE_COST };
        base + text.len() + context.as_ref().map_or(0, String::len)
    }

    fn is_abandoned(&self) -> bool {
        self.answer.is_closed()
    }
}

pub struct Labeller {
    light: Arc<Queue<Task>>,
    heavy: Arc<Queue<Task>>,
}

impl Labeller {
    pub fn start(classifier: &Arc<Classifier>, registry: &mut Registry) -> Result<Self> {
        let batch_sizes = Histogram::new(exponential_buckets(1.0, 2.0, 7));
        registry.register("batch_posts", "The posts in each batch", batch_sizes.clone());
        let worker = |queue: &Arc<Queue<Task>>| {
            let (queue, classifier, batch_sizes) = (queue.clone(), classifier.clone(), batch_sizes.clone());
            move || loop {
                let batch = queue.next_batch();
                batch_sizes.observe(batch.len() as f64);
                answer(&classifier, batch);
            }
        };
        let cores = rayon::current_num_threads();
        let [light, heavy] = [(); 2].map(|()| Arc::new(Queue::new(cores)));
        for _ in 0..cores {
            // A pool lives as long as its work, and keeps the model's parallel loops on its one thread.
            rayon::ThreadPoolBuilder::new().num_threads(1).build()?.spawn(worker(&light));
            std::thread::Builder::new().spawn(worker(&heavy))?;
        }
        Ok(Self { light, heavy })
    }

    /// Verdicts with empty ids, and `None` for a post that the model failed on. Dropping the future drops the work.
    pub async fn label(&self, posts: Vec<OwnedPost>, question: Question) -> Vec<Option<Verdict>> {
        let question = Arc::new(question);
        let task = |post| {
            let (answer, awaited) = oneshot::channel();
            (Task { post, question: question.clone(), answer }, awaited)
        };
        let (tasks, awaited): (Vec<_>, Vec<_>) = posts.into_iter().map(task).unzip();
        let (light, heavy) = tasks.into_iter().partition(|task| task.cost() < BATCH_COST);
        self.light.push(light);
        self.heavy.push(heavy);
        let mut verdicts = Vec::with_capacity(awaited.len());
        for verdict in awaited {
            verdicts.push(verdict.await.ok());
        }
        verdicts
    }
}

fn answer(classifier: &Classifier, batch: Vec<Task>) {
    let verdicts = isolating_failures(&batch, &|tasks| label(classifier, tasks));
    for (task, verdict) in batch.into_iter().zip(verdicts) {
        match verdict {
            Some(verdict) => _ = task.answer.send(verdict),
            None => warn(format_args!("the model failed on a post of {} bytes", task.post.text.len())),
        }
    }
}

fn label(classifier: &Classifier, tasks: &[Task]) -> Result<Vec<Verdict>> {
    let posts = Vec::from_iter(tasks.iter().map(|task| (task.post.post(), &task.question.rules)));
    let readings = pollster::block_on(classifier.read_for(classifier.cpu(), &posts))?;
    let judge = |(task, reading): (&Task, &Reading)| {
        let Question { rules, explain } = &*task.question;
        let spans = explain.then(|| classifier.explain(task.post.post(), rules)).transpose()?;
        Ok(Verdict { spans, ..classifier.judge(reading, rules)? })
    };
    tasks.iter().zip(&readings).map(judge).collect()
}

/// If a batch fails or panics, each item is tried alone, so that one client's post cannot spoil another's.
fn isolating_failures<T, U>(items: &[T], work: &impl Fn(&[T]) -> Result<Vec<U>>) -> Vec<Option<U>> {
    match catch_unwind(AssertUnwindSafe(|| work(items))) {
        Ok(Ok(results)) => results.into_iter().map(Some).collect(),
        _ if items.len() == 1 => vec![None],
        _ => items.chunks(1).flat_map(|item| isolating_failures(item, work)).collect(),
    }
}

#[cfg(test)]
mod tests {
    use anyhow::Context;

    use super::*;

    #[test]
    fn an_error_or_a_panic_costs_only_the_item_that_caused_it() {
        let work =
            |items: &[u8]| items.iter().map(|item| (12 / item).checked_sub(2).context("small")).collect();
        assert_eq!(isolating_failures(&[1, 0, 12, 3], &work), [Some(10), None, None, Some(2)]);
    }
}

//! From posts to readings. Each starts with what its words show, and the encoder finishes it if and when that is needed.

use super::Classifier;
use crate::backend::Engine;
use crate::embedder::Segments;
use crate::matching::Wording;
use crate::text::Normaliser;
use crate::{Post, Reading, Result, Rules, parallel};

/// Posts in flight at once, which bounds memory however long the caller's list is.
const CHUNK: usize = 512;

impl Classifier {
    /// Runs the encoder on every post.
    pub fn read(&self, posts: &[Post]) -> Result<Vec<Reading>> {
        pollster::block_on(self.read_on(self.cpu(), posts))
    }

    pub async fn read_on(&self, engine: &impl Engine, posts: &[Post<'_>]) -> Result<Vec<Reading>> {
        let rules = Rules::default().without_shortcut();
        self.read_for(engine, &Vec::from_iter(posts.iter().map(|&post| (post, &rules)))).await
    }

    /// Runs the encoder only on the posts whose rules need it. Under other rules, [`judge`](Self::judge) runs it then.
    pub async fn read_for(&self, engine: &impl Engine, posts: &[(Post<'_>, &Rules)]) -> Result<Vec<Reading>> {
        posts.iter().enumerate().try_for_each(|(index, (post, _))| post.check_length(index))?;
        let mut readings = Vec::with_capacity(posts.len());
        for posts in posts.chunks(CHUNK) {
            let begun = parallel::map(posts, |&(post, rules)| {
                let mut reading = self.begin(post)?;
                self.note_nearness(&mut reading, rules)?;
                Ok((self.needs_encoder(&reading, rules)?, reading))
            });
            let mut begun = begun.into_iter().collect::<Result<Vec<_>>>()?;
            let needed = begun.iter_mut().filter_map(|(is_needed, reading)| is_needed.then_some(reading));
            self.finish_on(engine, needed.collect()).await?;
            readings.extend(begun.into_iter().map(|(_, reading)| reading));
        }
        Ok(readings)
    }

    /// Runs the encoder on those readings that it has not seen.
    pub fn finish(&self, readings: &mut [Reading]) -> Result<()> {
        let finish = |chunk: &mut [Reading]| {
            pollster::block_on(self.finish_on(self.cpu(), chunk.iter_mut().collect()))
        };
        readings.chunks_mut(CHUNK).try_for_each(finish)
    }

    fn begin(&self, post: Post) -> Result<Reading> {
        let cleaned = self.embedder.clean(post);
        let mut reading = self.scorer.begin(&cleaned.text);
        let is_default = self.manifest.normaliser == Normaliser::default();
        reading.query.wording = if is_default { (&cleaned.text).into() } else { Wording::of(post.text) };
        reading.estimate = self.estimate(&reading, cleaned.segments())?;
        reading.unread = Some((cleaned.text.text, cleaned.context));
        Ok(reading)
    }

    async fn finish_on(&self, engine: &impl Engine, mut readings: Vec<&mut Reading>) -> Result<()> {
        readings.retain(|reading| reading.unread.is_some());
        let unread = readings.iter().flat_map(|reading| &reading.unread);
        let segments: Vec<Segments> = unread.map(|(text, context)| (&**text, &**context)).collect();
        let embedded = self.embedder.embed(engine, &segments).await?;
        let scored =
            parallel::map(&Vec::from_iter(segments.iter().zip(&embedded)), |((text, _), windows)| {
                let passages =
                    self.matcher.as_ref().map(|own| own.passages(text, windows).map(|all| (own.id(), all)));
                Ok((self.scorer.outcome(windows)?, passages.transpose()?))
            });
        for (reading, (outcome, passages)) in
            readings.into_iter().zip(scored.into_iter().collect::<Result<Vec<_>>>()?)
        {
            reading.finish(outcome);
            reading.query.passages = passages;
        }
        Ok(())
    }
}

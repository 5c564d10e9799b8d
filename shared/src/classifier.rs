mod read;
mod shortcut;

use std::sync::Arc;

use crate::backend::Engine;
use crate::backend::cpu::{CpuEngine, Kernel};
use crate::bundle::{Bundle, Manifest, SeenTexts};
use crate::distinct::distinct;
use crate::embedder::{Cleaned, Embedded, Embedder, Segments};
use crate::matching::Matcher;
use crate::maths::suspicion;
use crate::scoring::explain::{Highlighter, Run};
use crate::scoring::{Scorer, Shortcut};
use crate::text::Substance;
use crate::verdict::{Corrections, Judge};
use crate::{Correction, Post, Reading, Result, Rules, Span, Verdict, parallel};

/// A loaded model. It never changes, so threads can share it and each bring their own [`Rules`].
///
/// [`label`](Self::label) does everything on the CPU. The other methods are its steps, for running the
/// encoder on a GPU or for keeping readings to judge again.
pub struct Classifier {
    manifest: Manifest,
    cpu: Arc<CpuEngine>,
    embedder: Arc<Embedder>,
    scorer: Scorer,
    matcher: Option<Arc<Matcher>>,
    shortcut: Option<Shortcut>,
    seen: SeenTexts,
}

impl Classifier {
    /// Loads the bytes of a `.claimsift` file, and keeps no reference to them.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        Self::new(Bundle::parse(bytes)?)
    }

    pub fn new(bundle: Bundle) -> Result<Self> {
        Self::with_kernel(bundle, Kernel::available()[0])
    }

    /// Every kernel gives the same results, so this is for tests and measurements.
    pub fn with_kernel(bundle: Bundle, kernel: Kernel) -> Result<Self> {
        let Bundle {
            manifest,
            tokeniser,
            encoder,
            head,
            ngrams,
            familiarity,
            subject,
            matcher,
            shortcut,
            seen,
        } = bundle;
        let (calibration, benign) = (manifest.calibration.clone(), manifest.benign);
        let embedder = Arc::new(Embedder::new(&manifest, tokeniser)?);
        let cpu = Arc::new(CpuEngine::with_kernel(encoder, kernel));
        Ok(Self {
            matcher: matcher.map(|weights| Arc::new(Matcher::new(weights, embedder.clone(), cpu.clone()))),
            embedder,
            cpu,
            scorer: Scorer { head, ngrams, calibration, familiarity, subject, benign },
            shortcut,
            seen,
            manifest,
        })
    }

    pub fn manifest(&self) -> &Manifest {
        &self.manifest
    }

    pub fn cpu(&self) -> &CpuEngine {
        &self.cpu
    }

    /// The bundle's own, if it has one. It costs a post no second pass of the encoder.
    pub fn matcher(&self) -> Option<&Arc<Matcher>> {
        self.matcher.as_ref()
    }

    /// One verdict for each post, in order. Identical posts are read once.
    pub fn label(&self, posts: &[Post], rules: &Rules) -> Result<Vec<Verdict>> {
        posts.iter().enumerate().try_for_each(|(index, post)| post.check_length(index))?;
        let (posts, places) = distinct(posts);
        let posts = Vec::from_iter(posts.into_iter().map(|post| (post, rules)));
        let readings = pollster::block_on(self.read_for(self.cpu(), &posts))?;
        let verdicts = parallel::map(&readings, |reading| self.judge(reading, rules));
        let verdicts = verdicts.into_iter().collect::<Result<Vec<_>>>()?;
        let numbered =
            |(place, number): (usize, u64)| Verdict { id: number.to_string(), ..verdicts[place].clone() };
        Ok(places.into_iter().zip(1..).map(numbered).collect())
    }

    /// Keeps in a reading the work that these rules need, so that [`judge`](Self::judge) need not do it each time: the
    /// encoder's pass, and what the claims say of it. It also keeps the vectors of another bundle's matcher, so that the
    /// next list needs no pass of that encoder.
    pub fn check(&self, reading: &mut Reading, rules: &Rules) -> Result<()> {
        self.note_nearness(reading, rules)?;
        if self.needs_encoder(reading, rules)? {
            self.finish(std::slice::from_mut(reading))?;
        }
        if let Some(list) = &rules.claims
            && self.needs_whole_model(reading, rules)?
        {
            reading.query = list.matcher().prepare(reading.query.clone())?;
            reading.findings = reading.findings_in(list, rules.candidates)?.into_owned();
        }
        Ok(())
    }

    /// Reads the corrections' texts and learns from them, for [`Rules::corrections`].
    /// The `matcher`, which may be another bundle's, tells a post that repeats a corrected text from one that disputes it.
    pub fn learn(&self, corrections: Vec<Correction>, matcher: Option<Arc<Matcher>>) -> Result<Corrections> {
        Corrections::check_count(corrections.len())?;
        let posts: Vec<Post> = corrections.iter().map(|correction| correction.text.as_str().into()).collect();
        let readings = self.read(&posts)?;
        Corrections::fit(corrections.into_iter().zip(readings).collect(), &self.manifest, matcher)
    }

    /// The words and phrases whose removal lowers the model's score most, strongest first. It runs the model for each
    /// word. Where only a fact-check speaks against a post, they are those that it shares with the checked claim.
    pub fn explain(&self, post: Post, rules: &Rules) -> Result<Vec<Span>> {
        pollster::block_on(self.explain_on(self.cpu(), post, rules))
    }

    pub async fn explain_on(&self, engine: &impl Engine, post: Post<'_>, rules: &Rules) -> Result<Vec<Span>> {
        post.check_length(0)?;
        let Cleaned { text, context } = self.embedder.clean(post);
        if matches!(text.substance, Substance::Empty | Substance::LinkOnly) {
            return Ok(Vec::new());
        }
        let words = Highlighter::new(post.text, &text, &self.scorer.ngrams.rarity);
        if rules.claims.is_some() {
            let reading = self.read_on(engine, &[post]).await?.remove(0);
            if let Some(found) = (Judge { model: &self.manifest, rules }).deciding_match(&reading)? {
                return Ok(words.spans(words.shared_with(&found.claim)));
            }
        }
        let whole = self.embedder.embed(engine, &[(&*text.text, &*context)]).await?.remove(0);
        let (any, familiar) = self.deciding_odds(&whole)?;
        // Where a familiar window is suspect, the verdict rests on that one.
        let rests_on_familiar = whole.len() > 1 && familiar > 0.0;
        let falls = async |runs: &[Run]| -> Result<Vec<f32>> {
            let variants = Vec::from_iter(runs.iter().map(|run| words.without(run)));
            let segments: Vec<Segments> = variants.iter().map(|variant| (&**variant, &*context)).collect();
            let embedded = self.embedder.embed(engine, &segments).await?;
            let fall = |odds: (f32, f32)| if rests_on_familiar { familiar - odds.1 } else { any - odds.0 };
            parallel::map(&embedded, |windows| self.deciding_odds(windows).map(fall)).into_iter().collect()
        };
        let trials = words.trials();
        let phrases = words.strongest(&trials, &falls(&trials).await?);
        let weights = falls(&phrases).await?;
        Ok(words.spans(phrases.into_iter().zip(weights).collect()))
    }

    /// The log-odds of the most suspect window, and of the most suspect familiar one if there is one.
    fn deciding_odds(&self, windows: &[Embedded]) -> Result<(f32, f32)> {
        let deciding = self.scorer.deciding_windows(windows)?;
        let odds = |at: usize| suspicion(&deciding[at].1.logits, self.manifest.benign);
        Ok((odds(0), odds(deciding.len() - 1)))
    }

    /// Whether the model was trained on this text.
    pub fn has_seen(&self, text: &str) -> bool {
        self.seen.contains(&self.manifest.normaliser.normalise(text))
    }

    /// The token ids that the encoder gets for a post, one list for each window.
    pub fn token_ids(&self, post: Post) -> Result<Vec<Vec<u32>>> {
        post.check_length(0)?;
        let cleaned = self.embedder.clean(post);
        let windows = self.embedder.windows(cleaned.segments())?;
        Ok(windows.into_iter().map(|window| window.sequence.ids).collect())
    }
}

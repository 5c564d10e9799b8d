use crate::backend::Engine;
use crate::backend::cpu::{CpuEngine, Kernel};
use crate::bundle::{Bundle, Manifest, SeenTexts};
use crate::embedder::{Cleaned, Embedded, Embedder, Segments};
use crate::maths::suspicion;
use crate::scoring::{Scorer, explain};
use crate::text::Substance;
use crate::verdict::{Corrections, Judge};
use crate::{Correction, Post, Reading, Result, Rules, Span, Verdict, parallel};

/// Posts in flight at once, which bounds memory however long the caller's list is.
const CHUNK: usize = 512;

/// A loaded model. It never changes, so threads can share it and each bring their own [`Rules`].
///
/// [`label`](Self::label) does everything on the CPU. The other methods are its steps, for running the
/// encoder on a GPU or for keeping readings to judge again.
pub struct Classifier {
    manifest: Manifest,
    cpu: CpuEngine,
    embedder: Embedder,
    scorer: Scorer,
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
        let Bundle { manifest, tokeniser, encoder, head, ngrams, familiarity, subject, seen } = bundle;
        let (calibration, benign) = (manifest.calibration.clone(), manifest.benign);
        Ok(Self {
            embedder: Embedder::new(&manifest, tokeniser)?,
            cpu: CpuEngine::with_kernel(encoder, kernel),
            scorer: Scorer { head, ngrams, calibration, familiarity, subject, benign },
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

    /// One verdict for each post, in order.
    pub fn label(&self, posts: &[Post], rules: &Rules) -> Result<Vec<Verdict>> {
        let mut verdicts = parallel::map(&self.read(posts)?, |reading| self.judge(reading, rules));
        verdicts.iter_mut().zip(1..).for_each(|(verdict, number)| verdict.id = u64::to_string(&number));
        Ok(verdicts)
    }

    pub fn read(&self, posts: &[Post]) -> Result<Vec<Reading>> {
        pollster::block_on(self.read_on(&self.cpu, posts))
    }

    pub async fn read_on(&self, engine: &impl Engine, posts: &[Post<'_>]) -> Result<Vec<Reading>> {
        posts.iter().enumerate().try_for_each(|(index, post)| post.check_length(index))?;
        let mut readings = Vec::with_capacity(posts.len());
        for posts in posts.chunks(CHUNK) {
            let cleaned = parallel::map(posts, |post| self.embedder.clean(*post));
            let segments: Vec<_> = cleaned.iter().map(Cleaned::segments).collect();
            let embedded = self.embedder.embed(engine, &segments).await?;
            let parts: Vec<_> = cleaned.iter().zip(&embedded).collect();
            let read = parallel::map(&parts, |(cleaned, windows)| self.scorer.read(&cleaned.text, windows));
            readings.extend(read.into_iter().collect::<Result<Vec<_>>>()?);
        }
        Ok(readings)
    }

    /// The verdict on a reading, with an empty id.
    pub fn judge(&self, reading: &Reading, rules: &Rules) -> Verdict {
        Judge { model: &self.manifest, rules }.judge(reading)
    }

    /// Reads the corrections' texts and learns from them, for [`Rules::corrections`].
    pub fn learn(&self, corrections: Vec<Correction>) -> Result<Corrections> {
        Corrections::check_count(corrections.len())?;
        let posts: Vec<Post> = corrections.iter().map(|correction| correction.text.as_str().into()).collect();
        let readings = self.read(&posts)?;
        Corrections::fit(corrections.into_iter().zip(readings).collect(), &self.manifest)
    }

    /// The words whose removal lowers the model's score most, strongest first. It runs the model for each word.
    pub fn explain(&self, post: Post) -> Result<Vec<Span>> {
        pollster::block_on(self.explain_on(&self.cpu, post))
    }

    pub async fn explain_on(&self, engine: &impl Engine, post: Post<'_>) -> Result<Vec<Span>> {
        post.check_length(0)?;
        let Cleaned { text, context } = self.embedder.clean(post);
        if matches!(text.substance, Substance::Empty | Substance::LinkOnly) {
            return Ok(Vec::new());
        }
        let variants = explain::variants(&text);
        let segments: Vec<Segments> =
            [&text.text].into_iter().chain(&variants).map(|t| (&**t, &*context)).collect();
        let embedded = self.embedder.embed(engine, &segments).await?;
        let scores = parallel::map(&embedded, |windows| self.deciding_odds(windows));
        let scores = scores.into_iter().collect::<Result<Vec<_>>>()?;
        // Where a familiar window is suspect, the verdict rests on that one.
        let rests_on_familiar = embedded[0].len() > 1 && scores[0].1 > 0.0;
        let odds = |&(any, familiar): &(f32, f32)| if rests_on_familiar { familiar } else { any };
        let falls: Vec<f32> = scores[1..].iter().map(|variant| odds(&scores[0]) - odds(variant)).collect();
        Ok(explain::spans(post.text, &text, &falls))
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

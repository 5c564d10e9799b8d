use crate::backend::Engine;
use crate::backend::cpu::CpuEngine;
use crate::backend::reference::PlainHead;
use crate::bundle::{Bundle, Manifest, StoredHead, text_digest};
use crate::model::{Sequence, Vectors};
use crate::text::ngrams::NgramModel;
use crate::text::{Normalised, Substance, Tokeniser, UNKNOWN_LANGUAGE, Window, detect_language};
use crate::verdict::{Corrections, Familiarity, Judge, Signature, explain, suspicion};
use crate::{Correction, Error, Post, Reading, Result, Span, Verdict, parallel};

/// Posts in flight at once, which bounds memory however long the caller's list is.
const CHUNK: usize = 512;

#[derive(Debug, Clone, Copy, Default)]
pub struct LabelOptions {
    /// Also find the words that drove each score. That runs the model once more for each word.
    pub explain: bool,
}

/// A loaded model.
///
/// [`label`](Self::label) does everything on the CPU. The methods that take an [`Engine`] are its
/// steps, for running the encoder on a GPU or for keeping readings to judge again.
pub struct Classifier {
    cpu: CpuEngine,
    tokeniser: Tokeniser,
    head: StoredHead,
    ngrams: NgramModel,
    familiarity: Familiarity,
    seen: Vec<u32>,
    judge: Judge,
}

/// A normalised text and context.
type Segments<'a> = (&'a str, &'a str);

/// The model's output for the most suspect window of a text.
struct Scored {
    logits: Vec<f32>,
    vectors: Vectors,
}

impl Classifier {
    /// Loads the bytes of a `.claimsift` file, and keeps no reference to them.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        Self::new(Bundle::parse(bytes)?)
    }

    pub fn new(bundle: Bundle) -> Result<Self> {
        Ok(Self {
            tokeniser: Tokeniser::new(bundle.tokeniser, bundle.manifest.template.clone())?,
            cpu: CpuEngine::new(bundle.encoder),
            head: bundle.head,
            ngrams: bundle.ngrams,
            familiarity: bundle.familiarity,
            seen: bundle.seen,
            judge: Judge::new(bundle.manifest),
        })
    }

    pub fn manifest(&self) -> &Manifest {
        self.judge.manifest()
    }

    pub fn cpu(&self) -> &CpuEngine {
        &self.cpu
    }

    /// One verdict for each post, in order.
    pub fn label(&self, posts: &[Post], options: LabelOptions) -> Result<Vec<Verdict>> {
        pollster::block_on(self.label_on(&self.cpu, posts, options))
    }

    pub async fn label_on(
        &self,
        engine: &impl Engine,
        posts: &[Post<'_>],
        options: LabelOptions,
    ) -> Result<Vec<Verdict>> {
        let readings = self.read_on(engine, posts).await?;
        let mut verdicts = parallel::map(&readings, |reading| self.judge(reading));
        for (index, (verdict, post)) in verdicts.iter_mut().zip(posts).enumerate() {
            verdict.id = (index + 1).to_string();
            if options.explain {
                verdict.spans = Some(self.explain_on(engine, *post).await?);
            }
        }
        Ok(verdicts)
    }

    pub fn read(&self, posts: &[Post]) -> Result<Vec<Reading>> {
        pollster::block_on(self.read_on(&self.cpu, posts))
    }

    pub async fn read_on(&self, engine: &impl Engine, posts: &[Post<'_>]) -> Result<Vec<Reading>> {
        posts.iter().enumerate().try_for_each(|(index, post)| post.check_length(index))?;
        let mut readings = Vec::with_capacity(posts.len());
        for posts in posts.chunks(CHUNK) {
            let cleaned = parallel::map(posts, |post| self.clean(*post));
            let segments: Vec<Segments> =
                cleaned.iter().map(|(text, context)| (&*text.text, &**context)).collect();
            let scored = self.score(engine, &segments).await?;
            let parts: Vec<_> = posts.iter().zip(&cleaned).zip(&scored).collect();
            readings.extend(parallel::map(&parts, |((post, (text, _)), scored)| {
                self.reading(post.text, text, scored)
            }));
        }
        Ok(readings)
    }

    /// The verdict on a reading under the present prevalence and corrections. Its id is empty.
    pub fn judge(&self, reading: &Reading) -> Verdict {
        self.judge.judge(reading)
    }

    /// The words whose removal lowers the model's score most, strongest first.
    pub async fn explain_on(&self, engine: &impl Engine, post: Post<'_>) -> Result<Vec<Span>> {
        post.check_length(0)?;
        let (text, context) = self.clean(post);
        if matches!(text.substance, Substance::Empty | Substance::LinkOnly) {
            return Ok(Vec::new());
        }
        let variants = explain::variants(&text);
        let segments: Vec<Segments> =
            [&text.text].into_iter().chain(&variants).map(|t| (&**t, &*context)).collect();
        let scored = self.score(engine, &segments).await?;
        let odds = |scored: &Scored| suspicion(&scored.logits, self.manifest().benign);
        let falls: Vec<f32> = scored[1..].iter().map(|variant| odds(&scored[0]) - odds(variant)).collect();
        Ok(explain::spans(post.text, &text, &falls))
    }

    /// See [`Judge::set_prevalence`].
    pub fn set_prevalence(&mut self, prevalence: Option<f32>) -> Result<()> {
        self.judge.set_prevalence(prevalence)
    }

    /// Replaces the corrections in force. On an error, the earlier ones stay.
    pub fn set_corrections(&mut self, corrections: Vec<Correction>) -> Result<()> {
        Corrections::check_count(corrections.len())?;
        let posts: Vec<Post> = corrections.iter().map(|correction| correction.text.as_str().into()).collect();
        let readings = self.read(&posts)?;
        self.set_read_corrections(corrections.into_iter().zip(readings).collect())
    }

    /// As [`set_corrections`](Self::set_corrections), for texts that have been read already.
    pub fn set_read_corrections(&mut self, examples: Vec<(Correction, Reading)>) -> Result<()> {
        self.judge.corrections = Corrections::fit(examples, self.manifest())?;
        Ok(())
    }

    /// Whether the model was trained on this text. About one in 100,000 others is mistaken.
    pub fn has_seen(&self, text: &str) -> bool {
        let normalised = self.manifest().normaliser.normalise(text);
        self.seen.binary_search(&text_digest(&normalised.text)).is_ok()
    }

    /// The token ids that the encoder gets for a post, one list for each window.
    pub fn token_ids(&self, post: Post) -> Result<Vec<Vec<u32>>> {
        post.check_length(0)?;
        let (text, context) = self.clean(post);
        Ok(self.windows((&text.text, &context))?.into_iter().map(|window| window.sequence.ids).collect())
    }

    fn clean(&self, post: Post) -> (Normalised, String) {
        let Manifest { normaliser, reads_context, .. } = self.manifest();
        let context =
            post.context.filter(|_| *reads_context).map(|context| normaliser.normalise(context).text);
        let (mut text, context) = (normaliser.normalise(post.text), context.unwrap_or_default());
        text.substance = text.substance.with_context(&context);
        (text, context)
    }

    fn windows<'a>(&self, (text, context): Segments<'a>) -> Result<Vec<Window<'a>>> {
        let windows = self.tokeniser.windows(text, context)?;
        let vocabulary = self.manifest().encoder.vocabulary;
        if windows.iter().flat_map(|window| &window.sequence.ids).any(|&id| id as usize >= vocabulary) {
            return Err(Error::Bundle("its tokeniser does not fit its embeddings".into()));
        }
        Ok(windows)
    }

    async fn score(&self, engine: &impl Engine, texts: &[Segments<'_>]) -> Result<Vec<Scored>> {
        let windows = parallel::map(texts, |&segments| self.windows(segments));
        let (mut counts, mut stretches, mut sequences) = (Vec::new(), Vec::new(), Vec::<Sequence>::new());
        for windows in windows {
            let windows = windows?;
            counts.push(windows.len());
            for Window { text, sequence } in windows {
                stretches.push(text);
                sequences.push(sequence);
            }
        }
        let encoded: Vec<_> = stretches.into_iter().zip(engine.encode(&sequences).await?).collect();
        let logits = parallel::map(&encoded, |(text, vectors)| self.logits(text, vectors));
        let mut scored = logits
            .into_iter()
            .zip(encoded)
            .map(|(logits, (_, vectors))| Ok(Scored { logits: logits?, vectors }));
        let odds = |scored: &Scored| suspicion(&scored.logits, self.manifest().benign);
        let most_suspect = |count: usize| {
            let windows = scored.by_ref().take(count).collect::<Result<Vec<_>>>()?;
            let most = windows.into_iter().max_by(|a, b| odds(a).total_cmp(&odds(b)));
            most.ok_or_else(|| Error::Bundle("its tokeniser loses text".into()))
        };
        counts.into_iter().map(most_suspect).collect()
    }

    fn logits(&self, text: &str, vectors: &Vectors) -> Result<Vec<f32>> {
        let network = self.head.forward(&mut PlainHead, vectors.pooled.clone())?;
        let ngrams = self.ngrams.term(text);
        let logits = self.manifest().calibration.apply(&network, ngrams.as_deref());
        if !logits.iter().all(|logit| logit.abs() < 1e30) {
            return Err(Error::Bundle("its weights give scores that are not numbers".into()));
        }
        Ok(logits)
    }

    fn reading(&self, original: &str, text: &Normalised, scored: &Scored) -> Reading {
        let vectors = &scored.vectors;
        let has_words = matches!(text.substance, Substance::TooShort | Substance::Enough);
        let prose = if text.prose.contains(char::is_alphabetic) { &text.prose } else { &text.text };
        Reading {
            logits: scored.logits.clone(),
            substance: text.substance,
            language: if has_words { detect_language(prose) } else { UNKNOWN_LANGUAGE }.to_owned(),
            unfamiliar: self.familiarity.distance(vectors) > self.familiarity.limit,
            // Bare links all normalise alike, so they are told apart by their original text.
            signature: match text.substance {
                Substance::Enough => {
                    Signature::new(&text.text, &self.ngrams.rarity, self.familiarity.centred_probe(vectors))
                }
                Substance::TooShort if !text.text.is_empty() => Signature::exact(&text.text),
                _ => Signature::exact(original.trim()),
            },
        }
    }
}

//! wasm-bindgen glue between claimsift-core and the worker in `www/src/runtime/worker`.
//!
//! Structured values cross as JSON, so that a result is serialised by the code that the command uses.

mod claims;
mod gpu;
mod groups;
mod model_file;
mod readings;

use std::sync::Arc;

use claimsift_core::backend::Engine;
use claimsift_core::backend::cpu::Kernel;
use claimsift_core::bundle::Bundle;
use claimsift_core::matching::Matcher;
use claimsift_core::text::{MAX_TEXT_BYTES, TextKey};
use claimsift_core::{Classifier, Correction, Corrections, Error, Post, Prevalence, Rules, Threshold};
use wasm_bindgen::prelude::*;

#[wasm_bindgen(start)]
fn start() {
    std::panic::set_hook(Box::new(|panic| web_sys::console::error_1(&panic.to_string().into())));
}

#[wasm_bindgen]
pub fn max_text_bytes() -> usize {
    MAX_TEXT_BYTES
}

#[wasm_bindgen]
pub fn text_keys(texts: Vec<String>) -> Vec<String> {
    texts.iter().map(|text| hexadecimal(TextKey::with_hashtags(text))).collect()
}

fn hexadecimal(key: TextKey) -> String {
    format!("{:016x}", key.bits())
}

/// A core error on its way to JavaScript, where `name` says whose fault it is.
pub struct Refusal(Error);

impl From<Error> for Refusal {
    fn from(error: Error) -> Self {
        Self(error)
    }
}

impl From<Refusal> for JsValue {
    fn from(Refusal(error): Refusal) -> Self {
        let thrown = js_sys::Error::new(&error.to_string());
        thrown.set_name(match error {
            Error::Input(_) | Error::TextTooLong { .. } => "input",
            Error::Gpu(_) => "gpu",
            _ => "model",
        });
        thrown.into()
    }
}

type Result<T> = std::result::Result<T, Refusal>;

fn post<'a>(text: &'a str, context: &'a str) -> Post<'a> {
    Post { text, context: Some(context).filter(|context| !context.is_empty()) }
}

fn posts<'a>(texts: &'a [String], contexts: &'a [String]) -> Vec<Post<'a>> {
    texts.iter().zip(contexts).map(|(text, context)| post(text, context)).collect()
}

fn from_json<T: serde::de::DeserializeOwned>(json: &str) -> Result<T> {
    Ok(serde_json::from_str(json).map_err(|error| Error::Input(error.to_string()))?)
}

fn to_json(value: &impl serde::Serialize) -> String {
    serde_json::to_string(value).expect("results have only string keys")
}

/// A loaded model, and the rules that it judges by. An empty context stands for none.
#[wasm_bindgen]
pub struct Model {
    classifier: Classifier,
    kernel: Kernel,
    borrowed_matcher: Option<Arc<Matcher>>,
    rules: Rules,
}

impl Model {
    fn rules_with(&self, candidates: usize) -> Rules {
        Rules { candidates, ..self.rules.clone() }
    }

    /// Unless `in_full`, the encoder skips the posts that the present rules let take the shortcut.
    async fn read_on(&self, engine: &impl Engine, posts: Vec<Post<'_>>, in_full: bool) -> Result<Vec<u8>> {
        let rules = Rules { in_full: in_full || self.rules.in_full, ..self.rules.clone() };
        let posts = Vec::from_iter(posts.into_iter().map(|post| (post, &rules)));
        Ok(readings::pack(&self.classifier.read_for(engine, &posts).await?))
    }
}

#[wasm_bindgen]
impl Model {
    #[wasm_bindgen(constructor)]
    pub fn new(file: model_file::ModelFile, kernel: Option<String>) -> Result<Model> {
        let kernel = kernel.map_or(Ok(Kernel::available()[0]), |name| Kernel::named(&name))?;
        Ok(Self {
            classifier: Classifier::with_kernel(Bundle::parse(&file.0)?, kernel)?,
            kernel,
            borrowed_matcher: None,
            rules: Rules::default(),
        })
    }

    pub fn kernel(&self) -> String {
        self.classifier.cpu().kernel().to_owned()
    }

    pub fn manifest(&self) -> String {
        to_json(self.classifier.manifest())
    }

    pub async fn read(&self, texts: Vec<String>, contexts: Vec<String>, in_full: bool) -> Result<Vec<u8>> {
        self.read_on(self.classifier.cpu(), posts(&texts, &contexts), in_full).await
    }

    pub async fn explain(&self, text: String, context: String) -> Result<String> {
        Ok(to_json(
            &self.classifier.explain_on(self.classifier.cpu(), post(&text, &context), &self.rules).await?,
        ))
    }

    pub fn judge(&self, packed: &[u8], candidates: usize) -> Result<String> {
        let readings = readings::unpack(packed, self.classifier.manifest())?;
        let rules = self.rules_with(candidates);
        let verdicts = readings.iter().map(|reading| self.classifier.judge(reading, &rules));
        Ok(to_json(&verdicts.collect::<claimsift_core::Result<Vec<_>>>()?))
    }

    /// Whether some readings took the shortcut, and the present rules need them to be [checked](Self::check).
    pub fn needs_encoder(&self, packed: &[u8], candidates: usize) -> Result<bool> {
        let rules = self.rules_with(candidates);
        for reading in readings::unpack(packed, self.classifier.manifest())? {
            if self.classifier.needs_encoder(&reading, &rules)? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// The encoder's own scores, under no rules.
    pub fn exact_scores(&self, packed: &[u8]) -> Result<Vec<f32>> {
        let (readings, rules) =
            (readings::unpack(packed, self.classifier.manifest())?, Rules::default().without_shortcut());
        readings.iter().map(|reading| Ok(self.classifier.judge(reading, &rules)?.score)).collect()
    }

    /// As [`text_keys`], without cleaning the texts again.
    pub fn reading_keys(&self, packed: &[u8]) -> Result<Vec<String>> {
        let readings = readings::unpack(packed, self.classifier.manifest())?;
        Ok(readings.iter().map(|reading| hexadecimal(reading.key())).collect())
    }

    pub fn set_threshold(&mut self, threshold: Option<f32>) -> Result<()> {
        self.rules.threshold = threshold.map(Threshold::new).transpose()?;
        Ok(())
    }

    pub fn set_prevalence(&mut self, prevalence: Option<f32>) -> Result<()> {
        self.rules.prevalence = prevalence.map(Prevalence::new).transpose()?;
        Ok(())
    }

    pub fn set_shortcut(&mut self, is_allowed: bool) {
        self.rules.in_full = !is_allowed;
    }

    /// Finds a faulty correction before the time is spent to read them all.
    pub fn check_corrections(&self, json: &str) -> Result<()> {
        let corrections: Vec<Correction> = from_json(json)?;
        Corrections::check_count(corrections.len())?;
        corrections
            .iter()
            .try_for_each(|correction| correction.check(&self.classifier.manifest().labels).map(drop))?;
        Ok(())
    }

    pub fn set_corrections(&mut self, json: &str, packed: &[u8]) -> Result<()> {
        let readings = readings::unpack(packed, self.classifier.manifest())?;
        let examples = from_json::<Vec<Correction>>(json)?.into_iter().zip(readings).collect();
        self.rules.corrections =
            Corrections::fit(examples, self.classifier.manifest(), self.matcher().cloned())?.into();
        Ok(())
    }

    pub fn token_ids(&self, text: &str, context: &str) -> Result<String> {
        Ok(to_json(&self.classifier.token_ids(post(text, context))?))
    }
}

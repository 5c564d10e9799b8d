//! wasm-bindgen glue between claimsift-core and the worker in `www/src/runtime/worker`.
//!
//! Structured values cross as JSON, so that a result is serialised by the code that the command uses.

mod gpu;
mod readings;

use claimsift_core::text::MAX_TEXT_BYTES;
use claimsift_core::verdict::Corrections;
use claimsift_core::{Classifier, Correction, Error, Post, Prevalence, Rules};
use wasm_bindgen::prelude::*;

#[wasm_bindgen(start)]
fn start() {
    std::panic::set_hook(Box::new(|panic| web_sys::console::error_1(&panic.to_string().into())));
}

#[wasm_bindgen]
pub fn max_text_bytes() -> usize {
    MAX_TEXT_BYTES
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

fn corrections(json: &str) -> Result<Vec<Correction>> {
    Ok(serde_json::from_str(json).map_err(|error| Error::Input(error.to_string()))?)
}

fn to_json(value: &impl serde::Serialize) -> String {
    serde_json::to_string(value).expect("results have only string keys")
}

/// A loaded model. An empty context stands for none.
#[wasm_bindgen]
pub struct Model(Classifier, Rules);

#[wasm_bindgen]
impl Model {
    #[wasm_bindgen(constructor)]
    pub fn new(bytes: &[u8]) -> Result<Model> {
        Ok(Self(Classifier::from_bytes(bytes)?, Rules::default()))
    }

    pub fn manifest(&self) -> String {
        to_json(self.0.manifest())
    }

    pub async fn read(&self, texts: Vec<String>, contexts: Vec<String>) -> Result<Vec<u8>> {
        Ok(readings::pack(&self.0.read_on(self.0.cpu(), &posts(&texts, &contexts)).await?))
    }

    pub async fn explain(&self, text: String, context: String) -> Result<String> {
        Ok(to_json(&self.0.explain_on(self.0.cpu(), post(&text, &context)).await?))
    }

    pub fn judge(&self, packed: &[u8]) -> Result<String> {
        let readings = readings::unpack(packed, self.0.manifest())?;
        Ok(to_json(&readings.iter().map(|reading| self.0.judge(reading, &self.1)).collect::<Vec<_>>()))
    }

    pub fn set_prevalence(&mut self, prevalence: Option<f32>) -> Result<()> {
        self.1.prevalence = prevalence.map(Prevalence::new).transpose()?;
        Ok(())
    }

    /// Finds a faulty correction before the time is spent to read them all.
    pub fn check_corrections(&self, json: &str) -> Result<()> {
        let corrections = corrections(json)?;
        Corrections::check_count(corrections.len())?;
        corrections
            .iter()
            .try_for_each(|correction| correction.check(&self.0.manifest().labels).map(drop))?;
        Ok(())
    }

    pub fn set_corrections(&mut self, json: &str, packed: &[u8]) -> Result<()> {
        let readings = readings::unpack(packed, self.0.manifest())?;
        let examples = corrections(json)?.into_iter().zip(readings).collect();
        self.1.corrections = Corrections::fit(examples, self.0.manifest())?.into();
        Ok(())
    }

    pub fn token_ids(&self, text: &str, context: &str) -> Result<String> {
        Ok(to_json(&self.0.token_ids(post(text, context))?))
    }
}

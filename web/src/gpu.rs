use claimsift_core::backend::gpu::{GpuAdapter, GpuEngine};
use claimsift_core::bundle::Bundle;
use wasm_bindgen::prelude::*;

use crate::{Model, Result, post, posts, to_json};

#[wasm_bindgen]
pub struct Adapter(GpuAdapter);

#[wasm_bindgen]
impl Adapter {
    pub async fn request() -> Result<Adapter> {
        Ok(Self(GpuAdapter::request().await?))
    }

    pub fn is_software(&self) -> bool {
        self.0.is_software()
    }

    /// Uploads the encoder of the bundle in `bytes`.
    pub async fn open(self, bytes: Vec<u8>) -> Result<Gpu> {
        Ok(Gpu(GpuEngine::new(self.0, &Bundle::parse(&bytes)?.encoder).await?))
    }
}

/// The calls of [`Model`] that run the encoder, on a GPU that holds the same model.
#[wasm_bindgen]
pub struct Gpu(GpuEngine);

#[wasm_bindgen]
impl Gpu {
    pub async fn read(
        &self,
        model: &Model,
        texts: Vec<String>,
        contexts: Vec<String>,
        in_full: bool,
    ) -> Result<Vec<u8>> {
        model.read_on(&self.0, posts(&texts, &contexts), in_full).await
    }

    pub async fn explain(&self, model: &Model, text: String, context: String) -> Result<String> {
        Ok(to_json(&model.classifier.explain_on(&self.0, post(&text, &context), &model.rules).await?))
    }
}

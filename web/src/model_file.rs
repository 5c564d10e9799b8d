//! Getting a model's bytes into the module's memory.

use wasm_bindgen::prelude::*;

/// The bytes of a model that have come so far.
#[wasm_bindgen]
pub struct ModelFile(pub(crate) Vec<u8>);

#[wasm_bindgen]
impl ModelFile {
    #[wasm_bindgen(constructor)]
    pub fn new(size: usize) -> Self {
        Self(Vec::with_capacity(size))
    }

    pub fn add(&mut self, piece: &js_sys::Uint8Array) {
        let start = self.0.len();
        self.0.resize(start + piece.length() as usize, 0);
        piece.copy_to(&mut self.0[start..]);
    }
}

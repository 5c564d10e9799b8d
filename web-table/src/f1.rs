use claimsift_core::confusion::Confusion;
use wasm_bindgen::prelude::*;

/// The F1 that the command reports for a confusion matrix, or `None` if every label in it is the benign one.
#[wasm_bindgen]
pub fn headline_f1(matrix: &str, benign: usize) -> Result<Option<f64>, JsError> {
    let confusion = Confusion(serde_json::from_str(matrix)?);
    let has_suspects = (0..confusion.0.len()).any(|label| label != benign && confusion.occurs(label));
    Ok(has_suspects.then(|| confusion.headline(benign).f1))
}

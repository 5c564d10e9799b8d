//! Getting a model's bytes into the module's memory.

use wasm_bindgen::prelude::*;

/// The smallest that any system has.
const PAGE_BYTES: usize = 4096;

/// Takes from the system the memory that opening a model of this size will need: the file's, and as much for
/// its contents. The first write to each page is slow, and can be done while the model downloads.
#[wasm_bindgen]
pub fn make_room(model_bytes: usize) {
    let mut room = Vec::<u8>::with_capacity(2 * model_bytes);
    for byte in room.spare_capacity_mut().iter_mut().step_by(PAGE_BYTES) {
        byte.write(0);
    }
    std::hint::black_box(&mut room);
}

pub fn joined(chunks: &[js_sys::Uint8Array]) -> Vec<u8> {
    let mut bytes = Vec::with_capacity(chunks.iter().map(|chunk| chunk.length() as usize).sum());
    for chunk in chunks {
        let start = bytes.len();
        bytes.resize(start + chunk.length() as usize, 0);
        chunk.copy_to(&mut bytes[start..]);
    }
    bytes
}

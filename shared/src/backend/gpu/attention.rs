//! Multi-head attention within each sequence.

use super::plan::{Grid, Layout, Recorder, Rows, padded};
use super::{batch, elementwise};
use crate::model::Attention;
use crate::{Error, Result};

/// As in the shader.
const THREADS: usize = 64;
/// A thread keeps a query and its result in registers. Published encoders have heads of 26 to 64.
const MAX_HEAD_WIDTH: usize = 128;

pub fn record(on: &mut Recorder, qkv: Rows, kind: Attention) -> Result<Rows> {
    let (width, head_width) = (on.config.width, on.config.head_width());
    if head_width > MAX_HEAD_WIDTH {
        return Err(Error::Gpu(format!(
            "this model's attention heads are {head_width} wide, and the limit is {MAX_HEAD_WIDTH}; use the CPU"
        )));
    }
    if let Some(turns) = kind.turns(on.config.positions, head_width) {
        elementwise::rotate(on, &qkv, &turns);
    }
    let (part, lanes) = if head_width.is_multiple_of(4) { ("vec4f", 4) } else { ("f32", 1) };
    let parts = head_width / lanes;
    let shader = format!(
        "alias Part = {part};\nconst LANES = {lanes}u;\nconst PARTS = {parts}u;\n{}{}",
        batch::wgsl(),
        unroll(include_str!("attention.wgsl"), parts),
    );
    let (attended, batch) = (on.rows(Layout::Floats(width)), on.batch.clone());
    on.dispatch(
        &shader,
        &[
            width / lanes,
            padded(3 * width) / lanes,
            padded(width) / lanes,
            kind.reach.unwrap_or(on.config.positions),
        ],
        &[&batch, &qkv.buffer, &attended.buffer],
        Grid::Tokens { each: THREADS, across: on.config.heads },
    );
    Ok(attended)
}

/// Repeats each line that names `EACH_PART`. An array stays in registers only if every index is a
/// constant, and the guards that WebGPU adds to loops keep compilers from unrolling them.
fn unroll(shader: &str, parts: usize) -> String {
    const INDEX: &str = "EACH_PART";
    let copies = |line: &str| if line.contains(INDEX) { parts } else { 1 };
    let lines = shader.split_inclusive('\n');
    lines.flat_map(|line| (0..copies(line)).map(move |part| line.replace(INDEX, &part.to_string()))).collect()
}

//! Operations that take each column, or pair of columns, on its own.

use super::approximate::gelu;
use super::rows::Rows;
use super::vector::Vector;

pub fn add<V: Vector>(x: &mut Rows<V>, update: &Rows<V>) {
    V::run(
        #[inline(always)]
        || {
            for (value, &update) in x.vectors.iter_mut().zip(&*update.vectors) {
                *value = *value + update;
            }
        },
    );
}

/// The GELU of each row's first half, times its second half.
pub fn gate<V: Vector>(mut x: Rows<V>) -> Rows<V> {
    let half = x.width / 2;
    let mut out = Rows::new(x.blocks(), half);
    for (block, out) in x.vectors.chunks_exact_mut(2 * half).zip(out.vectors.chunks_exact_mut(half)) {
        let (inputs, gates) = block.split_at_mut(half);
        V::run(
            #[inline(always)]
            || {
                gelu(inputs);
                for ((out, &input), &gate) in out.iter_mut().zip(&*inputs).zip(&*gates) {
                    *out = input * gate;
                }
            },
        );
    }
    out
}

/// Turns each query and key by its position's row of [`Attention::turns`](crate::model::Attention::turns).
pub fn rotate<V: Vector>(qkv: &mut Rows<V>, positions: &[u32], turns: &[f32], head_width: usize) {
    let turns = Rows::<V>::from_fn(positions.len(), head_width, |token, row| {
        row.copy_from_slice(&turns[positions[token] as usize * head_width..][..head_width]);
    });
    let (width, half) = (qkv.width / 3, head_width / 2);
    for (block, turn) in qkv.vectors.chunks_exact_mut(3 * width).zip(turns.vectors.chunks_exact(head_width)) {
        V::run(
            #[inline(always)]
            || {
                for head in block[..2 * width].chunks_exact_mut(head_width) {
                    for column in 0..half {
                        let (a, b) = (head[column], head[half + column]);
                        let (cosine, sine) = (turn[column], turn[half + column]);
                        (head[column], head[half + column]) = (a * cosine - b * sine, b * cosine + a * sine);
                    }
                }
            },
        );
    }
}

use candle_core::{Result, Tensor};
use candle_nn::ops::log_softmax;
use claimsift_core::bundle::LabelId;

/// The sum over rows of the cross-entropy with weighted targets. The caller divides by the weights
/// of the whole effective batch, which makes accumulated parts equal one large batch.
pub fn cross_entropy_sum(logits: &Tensor, targets: impl Iterator<Item = Vec<f32>>) -> Result<Tensor> {
    let targets = Tensor::from_vec(targets.flatten().collect(), logits.shape(), logits.device())?;
    (log_softmax(logits, 1)? * targets)?.sum_all()?.neg()
}

/// The supervised contrastive loss of two views, as unit vectors, of the same texts.
pub fn contrastive(views: [Tensor; 2], labels: &[LabelId], temperature: f64) -> Result<Tensor> {
    let (vectors, labels) = (Tensor::cat(&views, 0)?, labels.repeat(2));
    let count = labels.len();
    let matrix = |cell: &dyn Fn(usize, usize) -> f32| {
        let cells = (0..count * count).map(|at| cell(at / count, at % count));
        Tensor::from_vec(cells.collect(), (count, count), vectors.device())
    };
    let not_itself = matrix(&|i, j| if i == j { -1e9 } else { 0.0 })?;
    let positives: Vec<_> =
        labels.iter().map(|own| labels.iter().filter(|&label| label == own).count() - 1).collect();
    let shares = matrix(&|i, j| {
        if i != j && labels[i] == labels[j] { -1.0 / (positives[i] * count) as f32 } else { 0.0 }
    })?;
    let logits = ((vectors.matmul(&vectors.t()?)? / temperature)? + not_itself)?;
    (log_softmax(&logits, 1)? * shares)?.sum_all()
}

use half::f16;

use super::{
    BUNDLE, Bundle, Dense, Embeddings, Layout, Linear, Manifest, Narrow, Norm, SeenTexts, StepLayout,
    StoredHead, WEIGHT_MAX, Weights, WordTable, invalid,
};
use crate::Result;
use crate::container::Reader;
use crate::matching::{MatcherWeights, pair, tone};
use crate::model::{Encoder, EncoderConfig, HeadStep, LinearShape, PYTORCH_NORM_EPSILON};
use crate::scoring::{Familiarity, SubjectTest};
use crate::text::Normaliser;
use crate::text::ngrams::{BUCKETS, NgramModel};

const MAX_MANIFEST_BYTES: usize = 1 << 20;
const MAX_TOKENISER_BYTES: usize = 32 << 20;
const MAX_HEAD_STEPS: usize = 32;
const MAX_HEAD_WIDTH: usize = 8192;

impl<'a> Bundle<'a> {
    /// Checks the format version, the checksum and every tensor's type, shape and range.
    pub fn parse(bytes: &'a [u8]) -> Result<Self> {
        let file = Reader::open(bytes, &BUNDLE)?;
        let manifest: Manifest = json(&file, "manifest")?;
        manifest.check().map_err(invalid)?;
        let layout: Layout = json(&file, "layout")?;
        let config = manifest.encoder;
        let bundle = Self {
            tokeniser: file.text("tokeniser", MAX_TOKENISER_BYTES)?,
            encoder: Encoder::build(
                config,
                embeddings(&file, &config, layout.word_bits)?,
                |name, shape| linear(&file, name, shape),
                |name, width| norm(&file, name, width),
            )?,
            head: head(&file, &layout.head, config.width, manifest.labels.len())?,
            ngrams: ngrams(&file, "ngrams", manifest.labels.len())?,
            familiarity: familiarity(&file, config.width)?,
            subject: subject(&file)?,
            matcher: matcher(&file, &manifest)?,
            shortcut: super::shortcut::read(&file, &manifest)?,
            seen: SeenTexts::stored(file.list("seen")?, file.version),
            manifest,
        };
        if bundle.format_version() > file.version {
            return Err(invalid(format!("it holds more than its format version, {}, allows", file.version)));
        }
        Ok(bundle)
    }
}

fn json<T: serde::de::DeserializeOwned>(file: &Reader, name: &str) -> Result<T> {
    serde_json::from_str(file.text(name, MAX_MANIFEST_BYTES)?)
        .map_err(|error| invalid(format!("its {name} is unreadable ({error})")))
}

fn embeddings(file: &Reader, config: &EncoderConfig, bits: u8) -> Result<Embeddings> {
    if !matches!(bits, 4 | 8) {
        return Err(invalid(format!("its word embeddings have {bits} bits, not 4 or 8")));
    }
    let (rows, width) = (config.vocabulary, config.embedding_width);
    let words = WordTable {
        width,
        bits,
        values: file.bytes::<u8>("words.values", &[rows, WordTable::row_bytes(width, bits)])?.to_vec(),
        scales: file.values("words.scales", &[rows, width.div_ceil(WordTable::GROUP)])?,
    };
    Ok(Embeddings {
        words,
        positions: match config.design.rotary {
            Some(_) => vec![0.0; config.positions * width],
            None => file.values("positions", &[config.positions, width])?,
        },
        segments: file.values("segments", &[config.segments, width])?,
    })
}

fn linear<'a>(file: &Reader<'a>, name: &str, shape: LinearShape) -> Result<Linear<'a>> {
    let LinearShape { inputs, outputs } = shape;
    let part = |part| format!("{name}.{part}");
    let weights = if file.has(&part("wide")) {
        Weights::Wide(file.values::<f16>(&part("wide"), &[outputs, inputs])?)
    } else {
        let values: &[i8] = bytemuck::cast_slice(file.bytes::<i8>(&part("values"), &[outputs, inputs])?);
        if values.iter().fold(0, |largest, value| value.unsigned_abs().max(largest)) > WEIGHT_MAX as u8 {
            return Err(invalid(format!("{name} has a weight beyond ±{WEIGHT_MAX}")));
        }
        Weights::Narrow(Narrow {
            values: values.into(),
            scales: file.values(&part("scales"), &[outputs])?,
            input_shift: file.values(&part("input_shift"), &[inputs])?,
            input_gain: file.values(&part("input_gain"), &[inputs])?,
        })
    };
    Ok(Linear { shape, weights, bias: file.values(&part("bias"), &[outputs])? })
}

fn norm(file: &Reader, name: &str, width: usize) -> Result<Norm> {
    Ok(Norm {
        gain: file.values(&format!("{name}.gain"), &[width])?,
        bias: file.values(&format!("{name}.bias"), &[width])?,
    })
}

fn head(file: &Reader, layout: &[StepLayout], mut width: usize, labels: usize) -> Result<StoredHead> {
    if layout.len() > MAX_HEAD_STEPS {
        return Err(invalid(format!("its head has more than {MAX_HEAD_STEPS} steps")));
    }
    let mut steps = Vec::new();
    for (index, step) in layout.iter().enumerate() {
        let name = format!("head.{index}");
        steps.push(match *step {
            StepLayout::Linear { outputs, activation } => {
                if !(1..=MAX_HEAD_WIDTH).contains(&outputs) {
                    return Err(invalid(format!(
                        "{name} has {outputs} outputs, outside 1 to {MAX_HEAD_WIDTH}"
                    )));
                }
                let weights = file.values(&format!("{name}.weights"), &[outputs, width])?;
                width = outputs;
                HeadStep::Linear(
                    Dense { weights, bias: file.values(&format!("{name}.bias"), &[outputs])? },
                    activation,
                )
            }
            StepLayout::Tanh => HeadStep::Tanh,
            StepLayout::Relu => HeadStep::Relu,
            StepLayout::Norm => HeadStep::Norm(norm(file, &name, width)?, PYTORCH_NORM_EPSILON),
            StepLayout::NormWith { epsilon } => {
                if !(epsilon > 0.0 && epsilon <= 1.0) {
                    return Err(invalid(format!("{name} has the epsilon {epsilon}")));
                }
                HeadStep::Norm(norm(file, &name, width)?, epsilon)
            }
            StepLayout::UnitLength => HeadStep::UnitLength,
        });
    }
    if width != labels {
        return Err(invalid(format!("its head has {width} outputs for {labels} labels")));
    }
    Ok(StoredHead { steps })
}

fn ngrams(file: &Reader, name: &str, labels: usize) -> Result<NgramModel> {
    let part = |part| format!("{name}.{part}");
    let rarity = file.values(&part("rarity"), &[BUCKETS])?;
    if !file.has(&part("weights")) {
        return Ok(NgramModel::without_weights(rarity));
    }
    Ok(NgramModel {
        rarity,
        weights: file.values(&part("weights"), &[BUCKETS, labels - 1])?,
        scales: file.values(&part("scales"), &[labels - 1])?,
    })
}

fn subject(file: &Reader) -> Result<Option<SubjectTest>> {
    if !file.has("subject.weights") {
        return Ok(None);
    }
    let numbers = file.values("subject.numbers", &[3])?;
    let ngrams = ngrams(file, "subject", 2)?;
    Ok(Some(SubjectTest { ngrams, intercept: numbers[0], off_below: numbers[1], sure_from: numbers[2] }))
}

fn matcher(file: &Reader, model: &Manifest) -> Result<Option<MatcherWeights>> {
    if !file.has("matcher.verifier") {
        return Ok(None);
    }
    let width = file.list::<f32>("matcher.embedding.bias")?.len();
    let reads_plainly = model.normaliser == Normaliser::default() && !model.reads_context;
    if !(1..=MAX_HEAD_WIDTH).contains(&width) || model.encoder.segments <= pair::SEGMENTS || !reads_plainly {
        return Err(invalid("its matcher does not fit its encoder"));
    }
    let dense = |name: &str, outputs: usize| -> Result<Dense> {
        Ok(Dense {
            weights: file.values(&format!("matcher.{name}.weights"), &[outputs, model.encoder.width])?,
            bias: file.values(&format!("matcher.{name}.bias"), &[outputs])?,
        })
    };
    Ok(Some(MatcherWeights {
        embedding: dense("embedding", width)?,
        pair: dense("pair", pair::RELATIONS)?,
        rarity: file.values("matcher.rarity", &[BUCKETS])?,
        tone: file.values("matcher.tone", &[tone::BUCKETS])?,
        verifier: json(file, "matcher.verifier")?,
    }))
}

fn familiarity(file: &Reader, width: usize) -> Result<Familiarity> {
    Ok(Familiarity {
        probe_mean: file.values("familiarity.probe_mean", &[width])?,
        mean: file.values("familiarity.mean", &[width])?,
        whitening: file.values("familiarity.whitening", &[width * (width + 1) / 2])?,
        limit: file.values("familiarity.limit", &[1])?[0],
    })
}

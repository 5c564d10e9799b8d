//! Marian's tokeniser: SentencePiece cuts a text, and `vocab.json` numbers the pieces.

use std::collections::HashMap;

use anyhow::{Context, Result, anyhow, ensure};
use prost::Message;
use tokenizers_pieces::models::unigram::Unigram;
use tokenizers_pieces::normalizers::Precompiled;

const SPACE: &str = "▁";

/// The fields that we need of SentencePiece's `ModelProto`.
#[derive(Message)]
struct ModelFile {
    #[prost(message, repeated, tag = 1)]
    pieces: Vec<Piece>,
    #[prost(message, tag = 2)]
    trainer: Option<TrainerSpec>,
    #[prost(message, tag = 3)]
    normaliser: Option<NormaliserSpec>,
}

#[derive(Message)]
struct Piece {
    #[prost(string, tag = 1)]
    text: String,
    #[prost(float, tag = 2)]
    score: f32,
    #[prost(int32, optional, tag = 3)]
    kind: Option<i32>,
}

#[derive(Message)]
struct TrainerSpec {
    #[prost(int32, optional, tag = 3)]
    algorithm: Option<i32>,
}

#[derive(Message)]
struct NormaliserSpec {
    #[prost(bytes = "vec", tag = 2)]
    character_map: Vec<u8>,
}

const UNIGRAM: i32 = 1;
const NORMAL_PIECE: i32 = 1;

pub struct Pieces {
    normaliser: Option<Precompiled>,
    unigram: Unigram,
    ids: HashMap<String, u32>,
    texts: HashMap<u32, String>,
    unknown: u32,
}

impl Pieces {
    /// `target.spm` is not needed: joining pieces takes no model.
    pub fn new(source_spm: &[u8], vocab_json: &str) -> Result<Self> {
        let file = ModelFile::decode(source_spm).context("source.spm is not a SentencePiece model")?;
        let algorithm = file.trainer.and_then(|trainer| trainer.algorithm).unwrap_or(UNIGRAM);
        ensure!(algorithm == UNIGRAM && !file.pieces.is_empty(), "source.spm is not a unigram model");
        let map = file.normaliser.map(|spec| spec.character_map).filter(|map| !map.is_empty());
        let normaliser = map.map(|map| Precompiled::from(&map)).transpose().context("source.spm")?;
        // Control pieces are left out, so that a "</s>" in a text stays text.
        let normal =
            file.pieces.into_iter().filter(|piece| piece.kind.unwrap_or(NORMAL_PIECE) == NORMAL_PIECE);
        let unknown = (" ".to_owned(), 0.0);
        let scored = [unknown].into_iter().chain(normal.map(|piece| (piece.text, piece.score.into())));
        let unigram = Unigram::from(scored.collect(), Some(0), false).map_err(|error| anyhow!(error))?;

        let ids: HashMap<String, u32> = serde_json::from_str(vocab_json).context("vocab.json")?;
        let unknown = *ids.get("<unk>").context("vocab.json has no <unk>")?;
        let plain = ids.iter().filter(|(text, _)| !["<unk>", "</s>", "<pad>"].contains(&text.as_str()));
        let texts = plain.map(|(text, &id)| (id, text.clone())).collect();
        Ok(Self { normaliser, unigram, ids, texts, unknown })
    }

    /// Without the end token.
    pub fn encode(&self, text: &str) -> Result<Vec<u32>> {
        let text = self.normaliser.as_ref().map_or_else(|| text.to_owned(), |map| map.normalize_string(text));
        let marked: String =
            text.split(' ').filter(|word| !word.is_empty()).flat_map(|word| [SPACE, word]).collect();
        let pieces = self.unigram.encode(&marked).map_err(|error| anyhow!(error))?;
        Ok(pieces.iter().map(|piece| self.ids.get(piece).copied().unwrap_or(self.unknown)).collect())
    }

    /// Leaves out special and unknown tokens.
    pub fn decode(&self, ids: &[u32]) -> String {
        let marked: String = ids.iter().filter_map(|id| self.texts.get(id)).map(String::as_str).collect();
        marked.replace(SPACE, " ").trim().to_owned()
    }
}

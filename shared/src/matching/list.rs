//! A list of claims that is ready to be matched with posts.

use std::collections::HashSet;
use std::sync::Arc;

use xxhash_rust::xxh3::Xxh3;

use super::accents::without_accents;
use super::terms::{TermIndex, Terms};
use super::{Claim, ClaimIndex, Matcher, Truth, Wording};
use crate::backend::cpu::VectorTable;
use crate::text::TextKey;
use crate::text::ngrams::bare_words;
use crate::{Error, Result, parallel};

pub const MAX_CLAIMS: usize = 250_000;
/// Claims whose terms are worked out at once.
const CHUNK: usize = 4096;

pub struct ClaimList {
    pub(super) matcher: Arc<Matcher>,
    pub(super) claims: Vec<Claim>,
    pub(super) vectors: VectorTable,
    pub(super) terms: TermIndex,
    /// Of the claims that are rated true.
    true_claims: HashSet<TextKey>,
    /// Of all that findings depend on.
    pub(super) fingerprint: u64,
}

impl ClaimList {
    /// Encodes the claims. To show progress or to store the work, use [`Matcher::index`] on parts of them.
    pub fn encode(matcher: &Arc<Matcher>, claims: Vec<Claim>) -> Result<Self> {
        Self::new(matcher, matcher.index(claims)?)
    }

    /// The index must [fit](ClaimIndex::fits) the matcher.
    pub fn new(matcher: &Arc<Matcher>, index: ClaimIndex) -> Result<Self> {
        if !index.fits(matcher) {
            return Err(Error::Index(
                "it was made with another model; run `claimsift index` on it again".into(),
            ));
        }
        let ClaimIndex { claims, vectors, width, .. } = index;
        let mut hasher = Xxh3::with_seed(matcher.id().0);
        hasher.update(bytemuck::cast_slice(&vectors));
        claims.iter().for_each(|claim| hasher.update(claim.search_text().as_bytes()));
        let vectors = matcher.cpu.vector_table(vectors, width);
        let terms =
            claims.chunks(CHUNK).flat_map(|claims| parallel::map(claims, |claim| terms_of(matcher, claim)));
        let terms = TermIndex::new(terms);
        let true_claims = claims.iter().filter(|claim| claim.truth() == Truth::True);
        let true_claims = true_claims.map(|claim| TextKey::of(&claim.claim)).collect();
        Ok(Self {
            matcher: matcher.clone(),
            claims,
            vectors,
            terms,
            true_claims,
            fingerprint: hasher.digest(),
        })
    }

    pub fn matcher(&self) -> &Arc<Matcher> {
        &self.matcher
    }

    pub(crate) fn fingerprint(&self) -> u64 {
        self.fingerprint
    }

    pub fn claims(&self) -> &[Claim] {
        &self.claims
    }

    /// The claim's own, but mixed where it is rated false and a copy of it true.
    pub fn truth(&self, place: usize) -> Truth {
        let claim = &self.claims[place];
        match claim.truth() {
            Truth::False if self.true_claims.contains(&TextKey::of(&claim.claim)) => Truth::Mixed,
            truth => truth,
        }
    }

    /// The places of the claims that have each of these words, or a longer one that holds it, in any field.
    /// Letter case, accents and punctuation do not count.
    pub fn search(&self, words: &str) -> Vec<usize> {
        let words = without_accents(words);
        let words = Vec::from_iter(bare_words(&words));
        let has_all = |&place: &usize| {
            let mut missing = words.clone();
            let mut fields = self.claims[place].fields();
            while !missing.is_empty() {
                let Some(field) = fields.next().map(without_accents) else { return false };
                missing.retain(|word| !field.contains(word));
            }
            true
        };
        (0..self.claims.len()).filter(has_all).collect()
    }
}

pub(super) fn terms_of(matcher: &Matcher, claim: &Claim) -> Terms {
    matcher.terms(&Wording::of(&claim.search_text()).whole())
}

//! The page's sections on checked claims, and the page for texts that have no labels.

use claimsift_core::Match;

use super::claims::{ClaimSection, UnlabelledReport};
use super::html::{definitions, element, section, table};
use super::page::{MISTAKES_SHOWN, document, energy, excerpt, settings, title};
use crate::metrics::Checked;

impl UnlabelledReport<'_> {
    pub fn html(&self) -> String {
        let body = [
            definitions("headlines", self.claims.headlines()),
            scores(&self.claims),
            wrong_claims(&self.claims),
            energy(self.energy),
            settings(self.model, self.facts, None),
        ];
        document(
            &title("Evaluation", &self.name, self.model),
            &self.model.description,
            self.warnings(),
            &body,
        )
    }
}

pub(super) fn scores(claims: &ClaimSection) -> String {
    let mut explanation = format!(
        "Claims in the list: {}. A text that repeats a false claim is one that a fact-check alone would flag, while \
         “flagged” counts the classifier's flags too. Small figures are 95% intervals.",
        claims.listed
    );
    if claims.scores.against_ids.as_ref().is_some_and(|by_id| by_id.map_at_5.is_some()) {
        explanation += " MAP@5 is 1 when the right claims always lead the five best candidates.";
    }
    let groups = claims.by.as_ref().zip(claims.group_table()).map(|(by, grid)| {
        section(&format!("Fact-checks by {}", by.column), "Shares are of each group's texts.", &table(&grid))
    });
    section("Fact-checks", &explanation, &table(&claims.table())) + &groups.unwrap_or_default()
}

pub(super) fn wrong_claims(claims: &ClaimSection) -> String {
    if claims.scores.against_ids.is_none() {
        return String::new();
    }
    let known = claims.checked.iter().filter(|text| text.right_ids.is_some());
    let cited = known.flat_map(|text| text.verdict.matches.iter().map(move |found| (text, found)));
    let mut wrong: Vec<_> = cited.filter(|(text, found)| !text.is_right(found)).collect();
    wrong.sort_by(|a, b| b.1.confidence.total_cmp(&a.1.confidence));
    let item = |(text, found): &(&Checked, &Match)| {
        let right =
            text.right_ids.filter(|ids| !ids.is_empty()).map_or("none".to_owned(), |ids| ids.join(", "));
        format!(
            "<li>{}<p>got {} {} with confidence {:.3}; right: {}</p></li>\n",
            excerpt(text.text),
            element("b", &found.id),
            element("q dir=auto", &found.claim),
            found.confidence,
            element("b", &right),
        )
    };
    let items: String = wrong.iter().take(MISTAKES_SHOWN).map(item).collect();
    let explanation = match wrong.len() {
        0 => "There were none.".to_owned(),
        all => format!("{} of {all}. Some may be the same claim under another id.", all.min(MISTAKES_SHOWN)),
    };
    section("Most confident wrong claims", &explanation, &format!("<ol class=mistakes>{items}</ol>"))
}

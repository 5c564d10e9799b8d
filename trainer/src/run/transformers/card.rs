//! What an exported folder says about itself.

use claimsift_core::bundle::{About, Manifest, Thresholds};
use claimsift_core::model::Pooling;
use claimsift_core::text::{Emoji, Hashtags, Normaliser, Replace};

use super::cost::{Cost, Outcome};
use crate::pretrained::Published;
use crate::recipe::Recipe;

const USE: &str = r#"```python
from transformers import pipeline

classify = pipeline("text-classification", model="PATH/TO/THIS/FOLDER")
classify(["The flu shot gives you the flu"], truncation=True)
```"#;

pub struct Card<'a> {
    pub recipe: &'a Recipe,
    pub model: &'a Manifest,
    pub published: &'a Published,
    pub cost: &'a Cost,
}

impl Card<'_> {
    pub fn readme(&self) -> String {
        let Manifest { about: About { name, description, terms, base_model }, labels, benign, .. } =
            self.model;
        let names = Vec::from_iter(labels.iter().map(|label| label.name.as_str()));
        let context = "It was trained with a context beside each text, so give it \
                       `{\"text\": text, \"text_pair\": context}`. claimsift cuts a context to a third of the tokens.";
        let paragraphs = [
            "---\nlibrary_name: transformers\npipeline_tag: text-classification\n---".to_owned(),
            format!("# {}", if name.is_empty() { "A claimsift classifier" } else { name }),
            description.clone(),
            terms.clone(),
            format!(
                "claimsift trained this network from `{base_model}`. Its labels are {names:?}, of which {:?} \
                 needs no action. It reads at most {} tokens, so pass `truncation=True`.",
                names[*benign], self.model.template.max_tokens
            ),
            USE.to_owned(),
            if self.model.reads_context { context.to_owned() } else { String::new() },
            "## What stays behind".to_owned(),
            self.what_stays_behind(),
            "## How it is laid out".to_owned(),
            self.layout(),
        ];
        Vec::from_iter(paragraphs.into_iter().filter(|paragraph| !paragraph.is_empty())).join("\n\n") + "\n"
    }

    /// Markdown that also reads well in a terminal.
    pub fn what_stays_behind(&self) -> String {
        let (verdict, Thresholds { label, flag, review }) = (&self.recipe.verdict, self.model.thresholds);
        let label_cut =
            label.map(|cut| format!("a label other than benign from {cut:.2}, ")).unwrap_or_default();
        let parts = [
            (true, format!("the normaliser, which {}", cleaning(&self.recipe.text).join(", "))),
            (verdict.ngrams, "the n-grams: a linear model on words and letters, added to the logits".into()),
            (verdict.calibrate, "the calibration, so scores here may be overconfident".into()),
            (
                true,
                format!(
                    "the thresholds on the score: {label_cut}review from {review:.2}, flag from {flag:.2}"
                ),
            ),
            (
                verdict.subject_test == Some(true),
                "the subject test, which lets posts on other subjects pass".into(),
            ),
            (
                true,
                "the rules for short, unfamiliar and other-language texts, and windows over long ones".into(),
            ),
            (true, "matching with fact-checks, and corrections".into()),
        ];
        let list = parts.iter().filter(|(applies, _)| *applies).map(|(_, part)| format!("- {part}\n"));
        let Cost { validation_texts, harmless_posts, bundle, on_cleaned, on_raw } = self.cost;
        let rows = [
            ("the bundle", bundle),
            ("this folder, on cleaned texts", on_cleaned),
            ("this folder, on raw texts", on_raw),
        ];
        let rows = rows.map(|(name, Outcome { accuracy, f1, agreement, false_alarms })| {
            let [agreement, false_alarms] = [agreement, false_alarms].map(|share| 100.0 * share);
            format!(
                "| {name:<29} | {accuracy:>8.3} | {f1:>5.3} | {agreement:>9.1}% | {false_alarms:>11.1}% |"
            )
        });
        format!(
            "The folder holds the network alone. These parts of the claimsift bundle stay behind:\n\n{}\n\
             This is what that costs on the run's {validation_texts} validation texts, which the bundle was tuned on. \
             False alarms are\nlabels other than benign among {harmless_posts} built-in, model-written harmless posts.\n\n\
             |                               | accuracy |    F1 | same label | false alarms |\n\
             |-------------------------------|---------:|------:|-----------:|-------------:|\n{}",
            String::from_iter(list),
            rows.join("\n")
        )
    }

    fn layout(&self) -> String {
        let Published { class, added_layers, channel_copies, .. } = self.published;
        let work = match self.model.encoder.pooling {
            Pooling::Mean if !self.recipe.head.reads_projection => "the mean over the tokens",
            _ => "the pooling and the head's projection",
        };
        let mut text = format!(
            "The weights are arranged so that the stock `{class}` gives the logits of claimsift's float network, \
             in padded batches too. A sigmoid's logit stands beside a zero, so use a softmax in any case."
        );
        if *added_layers > 0 {
            text += &format!(
                " The encoder's own {} layers are followed by {added_layers} more for {work}. Their values overflow \
                 float16, so load the model in float32, and do not read its last hidden state as an embedding.",
                self.model.encoder.layers
            );
        }
        if *channel_copies > 1 {
            text += &format!(
                " To make room for the head, the encoder's channels stand {channel_copies} times over."
            );
        }
        text
    }
}

/// What a user would have to do to a text to clean it as in training.
fn cleaning(text: &Normaliser) -> Vec<&'static str> {
    let steps = [
        (text.links == Replace::Drop, "drops links"),
        (text.links == Replace::Placeholder, "writes `[URL]` for a link"),
        (text.mentions == Replace::Drop, "drops mentions"),
        (text.mentions == Replace::Placeholder, "writes `[USER]` for a mention"),
        (text.hashtags == Hashtags::DropTrailing, "drops the hashtags that end a post"),
        (matches!(text.hashtags, Hashtags::Word | Hashtags::DropTrailing), "writes `tag` for `#tag`"),
        (text.hashtags == Hashtags::Placeholder, "writes `[HASHTAG] tag` for `#tag`"),
        (text.emoji == Emoji::Drop, "drops emoji"),
        (text.emoji == Emoji::Name, "spells out emoji"),
        (text.collapse_punctuation, "writes `!` for `!!!`"),
        (text.decode_entities, "decodes HTML entities"),
        (true, "and undoes markup, look-alike letters and shouting"),
    ];
    steps.into_iter().filter_map(|(applies, step)| applies.then_some(step)).collect()
}

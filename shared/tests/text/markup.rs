use claimsift_core::text::{Normaliser, TextKey};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

fn cleaned(text: &str) -> String {
    Normaliser::default().normalise(text).text
}

#[test]
fn markup_reads_as_its_plain_text() {
    let mastodon = concat!(
        r#"<p><span class="h-card" translate="no"><a href="https://example.org/@bo" class="u-url mention">"#,
        r#"@<span>bo</span></a></span> The dam isn&#39;t safe</p><p><a href="https://example.org/tags/orna" "#,
        r#"class="mention hashtag" rel="tag">#<span>orna</span></a> <a href="https://example.org/a?b=1&amp;c=2" "#,
        r#"target="_blank" rel="nofollow noopener noreferrer"><span class="invisible">https://</span>"#,
        r#"<span class="ellipsis">example.org/a</span><span class="invisible">?b=1</span></a></p>"#,
    );
    for (markup, plain) in [
        (mastodon, "@bo The dam isn't safe #orna https://example.org/a?b=1"),
        ("one<br>two<BR />three<li>four</li>", "one two three four"),
        ("un<b>safe</b> <em>dam</em>!", "unsafe dam!"),
        ("<p>1 &lt; 2 &amp;amp; so on</p>", "1 < 2 &amp; so on"),
        ("THE DAM<br>HAS BURST\\nTODAY", "THE DAM\nHAS BURST\nTODAY"),
        ("x<y <i>and</i> so", "x<y and so"),
        (r"BREAKING:\n\nThe dam\r\nburst\\nhttps://t.co/a\ntoday", "BREAKING: The dam burst today"),
    ] {
        assert_eq!(cleaned(markup), cleaned(plain));
        assert_eq!(TextKey::of(markup), TextKey::of(plain));
    }
}

#[test]
fn text_that_only_looks_like_markup_is_left_alone() {
    for text in [
        "a < b",
        "we <3 you",
        "x<y and z>w",
        "a<b and c>d",
        "<the dam has burst>",
        "<a dam has burst>",
        "</b the dam has burst>",
        "<!the dam has burst>",
        "<?the dam has burst?>",
        "<!DOCTYPE the dam has burst>",
        "<b class=\"never closed",
        r"C:\new\names",
    ] {
        assert_eq!(cleaned(text), text);
    }
}

#[test]
fn words_cannot_hide_in_a_comment_a_script_or_an_attribute() {
    for text in [
        "<!-- the dam has burst -->",
        "<script>the dam has burst</script>",
        "<img alt=\"the dam has burst\">",
        "<span class='the dam has burst' id=a></span>",
    ] {
        assert_eq!(cleaned(text), "the dam has burst", "{text}");
    }
}

#[test]
fn words_map_back_to_their_place_between_the_tags() {
    let text = r"<p>𝗧𝗵𝗲 d<b>а</b>m<br>has\nburst</p>";
    let normalised = Normaliser::default().normalise(text);
    let pairs = normalised
        .words
        .iter()
        .map(|word| (&text[word.original.clone()], &normalised.text[word.normalised.clone()]));
    assert_eq!(
        pairs.collect::<Vec<_>>(),
        [("𝗧𝗵𝗲", "The"), ("d<b>а</b>m", "dam"), ("has", "has"), ("burst", "burst")]
    );
}

const SOUP: &str = concat!(
    "(</?[abp]>|<a title=[\"']|[\"']>|<!--|-->|<br/>|[<>\"'=&#@]|&amp;|&#1072;|\\\\n|\r\n|\0|[ \n]|é ab cd |",
    "[a-cIİаяο𝗮Ⓜ🙂\u{200d}\u{fe0f}\u{301}]{1,4}|ŞIK İÇİN BIR |\\PC){0,30}"
);

proptest! {
    #![proptest_config(ProptestConfig { cases: 2000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn any_mix_of_tags_and_styles_maps_back_in_order(text in SOUP) {
        let normalised = Normaliser::default().normalise(&text);
        prop_assert!(normalised.words.is_sorted_by(|a, b| a.original.end < b.original.start && a.normalised.end < b.normalised.start));
        for word in normalised.words {
            prop_assert!(!text[word.original].trim().is_empty());
            prop_assert!(!normalised.text[word.normalised].trim().is_empty());
        }
    }
}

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
        "<span data-x='the dam has burst' id=a></span>",
        "<style>the dam has burst</style>",
        "&lt;!-- the dam has burst --&gt;",
    ] {
        assert_eq!(cleaned(text), "the dam has burst", "{text}");
    }
}

#[test]
fn a_sentence_in_a_tag_is_read_beside_other_text() {
    let claim = "the dam at Lake Orna has burst";
    for markup in [
        format!("<a title=\"{claim}\">Good morning</a>"),
        format!("<b aria-label='{claim}'>Good morning</b>"),
        format!("<svg><title>{claim}</title></svg>Good morning"),
    ] {
        assert_eq!(cleaned(&markup), format!("{claim} Good morning"));
    }
    assert_eq!(cleaned("Good morning<!-- dam has burst -->"), "Good morning dam has burst");
    let long_credit =
        format!("<blockquote class=twitter-tweet><p>Hi</p>— {claim} and {claim} (@a)</blockquote>");
    assert!(cleaned(&long_credit).contains(claim));
}

#[test]
fn ordinary_html_adds_nothing_whether_escaped_or_not() {
    let plain = "The dam at Lake Orna isn't safe & may burst";
    for page in [
        r#"<p onclick="open()" onmouseover="if (a) return this or that or the other one">POST</p>"#,
        r#"<div class="tweet text large dark wide first pinned quoted" x-cloak="" slot = body>POST</div>"#,
        r#"POST <a href=https://example.org/?a=1&b=2 title="View this post on X"rel="a b c d e f g"></a>"#,
        r#"<style>p > a, div span em { font: bold large Times New Roman }</style>POST"#,
        r#"<script>if (a<b) { show("<p>one more time</p>") }</script>POST"#,
        r#"<svg viewBox="0 0 9 9"><title>Verified account</title><g><path d="M 1 L 2 H 3 V 4 L 5 H 6 z"/>
            <clipPath id="a"><circle r="2"/></clipPath><feBlend in="a"/></g></svg>POST"#,
        r#"<div data-testid="tweet text body" data-focusable aria-label="Share this post now">POST</div>"#,
        r#"<blockquote class="twitter-tweet" data-dnt="true"><p lang="en" dir="ltr">POST</p>&mdash; Ana Bo (@ana)
            <a href="https://example.org/ana/status/1?ref_src=a%5Eb">March 1, 2022</a></blockquote>
            <script async src="https://example.org/widgets.js" charset="utf-8"></script>"#,
        r#"<!-- wp:embed {"type":"rich"} --><blockquote class="wp-embedded-content" data-secret="a1">
            <a href="https://example.org/">POST</a></blockquote><iframe sandbox="allow-scripts" security="restricted"
            title="&#8220;POST&#8221; &#8212; The Daily Example" marginwidth="0"></iframe><!-- /wp:embed -->"#,
    ] {
        let html = page.replace("POST", &plain.replace('&', "&amp;").replace('\'', "&#39;"));
        let escaped =
            html.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;");
        for markup in [format!("<p>{escaped}</p>"), html, escaped] {
            assert_eq!(cleaned(&markup), plain, "{markup}");
            assert_eq!(TextKey::of(&markup), TextKey::of(plain), "{markup}");
        }
    }
    assert_eq!(cleaned("a &lt; b and x&lt;y and z&gt;w"), "a < b and x<y and z>w");
}

#[test]
fn whatever_stands_for_a_space_ends_a_word() {
    let entities = ["&nbsp;", "&#32;", "&#10;", "&#9;", "&ensp;", "&#x2800;"];
    let blanks = ["\u{2800}", "\u{3164}", "\u{ffa0}", "\u{115f}", "\u{1160}", "\u{1d159}"];
    let words = ["Bill", "Gates", "planned"];
    for space in entities.into_iter().chain(blanks) {
        let post = words.join(space);
        for text in [format!("<p>{post}</p>"), format!("<p>{}</p>", post.replace('&', "&amp;")), post] {
            let normalised = Normaliser::default().normalise(&text);
            assert_eq!(normalised.text, "Bill Gates planned", "{text}");
            let originals: Vec<_> = normalised.words.into_iter().map(|word| &text[word.original]).collect();
            assert_eq!(originals, words, "{text}");
        }
    }
    assert_eq!(cleaned("𝗕𝗶𝗹𝗹&𝗻𝗯𝘀𝗽;𝗚𝗮𝘁𝗲𝘀"), "Bill Gates");
    assert_eq!(
        Normaliser { decode_entities: false, ..Normaliser::default() }.normalise("a&nbsp;b").text,
        "a&nbsp;b"
    );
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
    "</?(svg|title|style|script|blockquote)>|<blockquote class=twitter-tweet>|</p>—\\(@|\\{|&lt;|&gt;|&nbsp;|\u{2800}|",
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

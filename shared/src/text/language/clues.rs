//! Common words and letters of the languages that are written in the Latin alphabet.
//!
//! Trigrams cannot tell a short English post full of names or Latin words from a Spanish one. These can.

use std::collections::{BTreeSet, HashMap};
use std::sync::LazyLock;

use whatlang::Lang;

const ENGLISH_WORDS: &str = "the of and to in is it that for on with as at by from this you your we our they their he \
    she his her my i was were are be been has have had will would can not but or if what who \
    how why when about all just so out up there these those than then more new now day today \
    get got like love one people time says after into over does did its it's i'm don't";
const ENGLISH_ENDINGS: [&str; 19] = [
    "ing", "ings", "ed", "ly", "'s", "n't", "ty", "ry", "ay", "ey", "ns", "ts", "ks", "ds", "ps", "ms", "ls",
    "rs", "ws",
];
const ENGLISH_SPELLINGS: [&str; 6] = ["th", "wh", "sh", "ght", "ea", "ow"];

/// Each language with its accented letters, and those of its commonest words that are rare in English.
#[rustfmt::skip]
const OTHERS: [(Lang, &str, &str); 17] = [
    (Lang::Tur, "çğıöşü",
        "ve bir bu şu da de mi mı için icin ile ne çok cok daha var yok ama gibi kadar diye değil \
        degil olan olarak ben sen biz bize bizi her ki ya sonra bile"),
    (Lang::Deu, "äöüß",
        "der die das und ist nicht ein eine einen zu den dem des mit von für auf sich auch es ich \
        wir sie uns im ins wird wurde sind nur noch wie aber dass bei nach aus als hat oder wer \
        alle kein keine mehr"),
    (Lang::Fra, "àâçèéêîôùûœ",
        "le la les un une des du de et est en que qui pas pour dans sur au aux avec ce cette il \
        elle ils je nous vous ne se sont mais tout tous très c'est"),
    (Lang::Spa, "áéíñóú",
        "el la los las un una de del y que en es por para con se su sus al lo como más pero está \
        este esta muy fue ya mi te nos hay hoy tiene"),
    (Lang::Por, "ãáâçéêíõóú",
        "o os um uma de da dos das e que em na nos para por com não se seu sua ao mais mas foi \
        foram está eu você meu muito tem isso"),
    (Lang::Ita, "àèéìòù",
        "il lo la le gli un una di del della dei e è che non per con si ci da al alla ai nel nella \
        sono ha più ma anche questo tutti"),
    (Lang::Nld, "ëï",
        "de het een en van dat niet op te zijn voor met die je ik er maar ook aan om bij naar dit \
        wordt nog ze ons geen"),
    (Lang::Pol, "ąćęłńóśźż",
        "w z na nie się że jest jak po za od ale dla przez czy tak są już tylko"),
    (Lang::Ces, "áčďéěíňřšťúůýž",
        "se na je že v ve z k ale jak pro jsou jsem od po za tak už není"),
    (Lang::Ron, "ăâîșțşţ",
        "și si de la în cu că nu pe un o este din pentru mai se ce sunt despre"),
    (Lang::Hun, "áéíóöőúüű",
        "az és hogy nem egy meg ez van csak már még vagy volt"),
    (Lang::Swe, "åäö",
        "och att det är som en ett på av för med inte har jag vi den om ska från"),
    (Lang::Fin, "äö",
        "ja ei se että oli ovat mutta kun myös ole niin kuin tämä nyt"),
    (Lang::Hrv, "čćđšž",
        "je u se na da za su od ne sa što ali koji kao nije će iz"),
    (Lang::Ind, "",
        "yang dan di ini itu dengan untuk tidak dari ke ada akan kita kami saya juga sudah bisa \
        karena"),
    (Lang::Tgl, "",
        "ang ng mga sa na ay ko mo ako siya hindi ito lang naman po tayo kung"),
    (Lang::Vie, "ăđơưạảấầậắếềệịọốồộớờợủứừữự",
        "và của là có không được trong cho người một những này với"),
];

/// Counts of a text's distinct words.
#[derive(Default)]
pub(super) struct Clues {
    /// Common English words.
    pub english_words: usize,
    /// Other words that are spelt the English way.
    pub english_spellings: usize,
    /// Words that are neither common in English nor names.
    pub other_words: usize,
    /// Those of them that end in a vowel other than `e`, as few English words do.
    pub open_endings: usize,
    /// Capitalised words after the first.
    names: usize,
    /// For each of `OTHERS`, the words that it lists or that have its letters.
    votes: [usize; OTHERS.len()],
}

impl Clues {
    pub fn of(text: &str) -> Self {
        static ENGLISH: LazyLock<BTreeSet<&str>> = LazyLock::new(|| ENGLISH_WORDS.split(' ').collect());
        // For each word, a bit for each language that lists it.
        static LISTED: LazyLock<HashMap<&str, u32>> = LazyLock::new(|| {
            let mut listed = HashMap::new();
            for (place, (_, _, words)) in OTHERS.iter().enumerate() {
                words.split(' ').for_each(|word| *listed.entry(word).or_default() |= 1 << place);
            }
            listed
        });
        let words =
            text.split(|c: char| !c.is_alphanumeric() && c != '\'').map(|word| word.trim_matches('\''));
        let words = words.filter(|word| !word.is_empty() && !word.contains(char::is_numeric));
        let (mut clues, mut seen) = (Self::default(), BTreeSet::new());
        for (index, written) in words.enumerate() {
            let word = written.replace('İ', "i").to_lowercase();
            if !seen.insert(word.clone()) {
                continue;
            }
            if ENGLISH.contains(word.as_str()) {
                clues.english_words += 1;
                continue;
            }
            clues.english_spellings += usize::from(is_spelt_as_english(&word));
            // "Los Angeles" makes no post Spanish.
            let is_name = index > 0 && written.starts_with(char::is_uppercase);
            let listed = LISTED.get(word.as_str()).filter(|_| !is_name).copied().unwrap_or(0);
            for (place, (votes, (_, letters, _))) in clues.votes.iter_mut().zip(&OTHERS).enumerate() {
                let has_letter = !word.is_ascii() && word.contains(|c| letters.contains(c));
                *votes += usize::from(listed >> place & 1 == 1 || has_letter);
            }
            if is_name {
                clues.names += 1;
            } else {
                clues.other_words += 1;
                clues.open_endings += usize::from(word.len() > 3 && word.ends_with(['a', 'i', 'o', 'u']));
            }
        }
        clues
    }

    pub fn share_of_names(&self) -> f64 {
        self.names as f64 / (self.names + self.other_words + self.english_words).max(1) as f64
    }

    /// Each language but English, with the number of words that speak for it.
    pub fn votes(&self) -> impl DoubleEndedIterator<Item = (Lang, usize)> {
        OTHERS.iter().map(|(lang, ..)| *lang).zip(self.votes)
    }
}

fn is_spelt_as_english(word: &str) -> bool {
    word.is_ascii()
        && (ENGLISH_ENDINGS.iter().any(|ending| word.ends_with(ending))
            || ENGLISH_SPELLINGS.iter().any(|letters| word.contains(letters)))
}

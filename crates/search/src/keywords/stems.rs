//! A word's stems. Notes mix languages and are often too short to tell theirs, so each word is stemmed in all three.

use std::{collections::HashMap, sync::Arc};

use domain::text;
use frostem::{Algorithm, Stemmer};

const LANGUAGES: [Algorithm; 3] = [Algorithm::English, Algorithm::Portuguese, Algorithm::French];
/// Portuguese and French take endings off short English words that are none: "care" would find "car".
const SHORTEST_ROMANCE_STEM: usize = 4;
const MOST_REMEMBERED: usize = 50_000;

/// Remembers the words that it has seen, since few are new.
#[derive(Clone, Default)]
pub struct Stems(HashMap<String, Arc<[String]>>);

impl Stems {
    /// Folded, and each once. Two words are forms of one another if they share any.
    pub fn of(&mut self, written: &str) -> Arc<[String]> {
        if let Some(known) = self.0.get(written) {
            return known.clone();
        }
        if self.0.len() >= MOST_REMEMBERED {
            self.0.clear();
        }
        self.0.entry(written.to_owned()).or_insert(stem(written).into()).clone()
    }
}

fn stem(written: &str) -> Vec<String> {
    // The stemmers go by accents, and people search without them. "reuniões" folds to the plural of "reuniao".
    let folded = text::fold(written);
    let singular = folded.strip_suffix("oes").filter(|root| root.len() > 2).map(|root| format!("{root}ao"));
    let mut stems = Vec::new();
    for form in [written.to_lowercase(), folded].into_iter().chain(singular) {
        for language in LANGUAGES {
            let stem = text::fold(&Stemmer::new(language).stem(&form));
            stems.extend(
                Some(stem).filter(|stem| language == Algorithm::English || stem.len() >= SHORTEST_ROMANCE_STEM),
            );
        }
    }
    stems.sort();
    stems.dedup();
    stems
}

#[cfg(test)]
mod tests {
    #[test]
    fn forms_of_a_word_share_a_stem_and_other_words_do_not() {
        let share = |a, b| super::stem(a).iter().any(|stem| super::stem(b).contains(stem));
        let forms = [
            ("Running", "runs"),
            ("caching", "cached"),
            ("reuniões", "reuniao"),
            ("pagamentos", "pagamento"),
            ("comprei", "comprar"),
            ("réservées", "reserver"),
            ("réservées", "reservees"),
            ("chevaux", "cheval"),
        ];
        forms.iter().for_each(|(a, b)| assert!(share(a, b), "{a} {b}"));
        [("care", "car"), ("plan", "planet")].iter().for_each(|(a, b)| assert!(!share(a, b), "{a} {b}"));
    }
}

//! Reading and writing numbers as a person's locale does.

use serde::{Deserialize, Serialize};

/// A number with more digits would be stored with others than were typed.
const MOST_DIGITS: usize = 15;

const COMMA_AND_POINT: &str = "az bs ca da de el es eu gl hr id is it mk nl pt ro sl sr tr vi";
const COMMA_AND_SPACE: &str = "af be bg cs et fi fr hu hy ka kk lt lv nb nn no pl ru sk sq sv uk uz pt-pt de-at en-za";
const POINT: &str = "de-ch de-li it-ch es-do es-gt es-hn es-mx es-ni es-pa es-pe es-pr es-sv es-us es-419";

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Numerals {
    /// 1,234.5
    #[default]
    Point,
    /// 1.234,5
    Comma,
    /// 1 234,5
    SpacedComma,
}

impl Numerals {
    /// For a language tag such as `pt-BR`.
    pub fn of(locale: &str) -> Self {
        let locale = locale.to_ascii_lowercase();
        let lists = [(POINT, Self::Point), (COMMA_AND_SPACE, Self::SpacedComma), (COMMA_AND_POINT, Self::Comma)];
        let listed = |tag| lists.into_iter().find(|(list, _)| list.split(' ').any(|known| known == tag));
        let found = listed(locale.as_str()).or_else(|| listed(locale.split('-').next()?));
        found.map_or(Self::Point, |(_, numerals)| numerals)
    }

    /// Without grouping, which would make a year look odd.
    pub fn write(self, number: f64) -> String {
        if self == Self::Point { number.to_string() } else { number.to_string().replace('.', ",") }
    }

    /// A number in another style is read too, if it can mean only one thing.
    pub fn read(self, typed: &str) -> Option<f64> {
        let typed = typed.trim().replace('−', "-");
        let (own, other) = if self == Self::Point { (('.', ','), (',', '.')) } else { ((',', '.'), ('.', ',')) };
        match (read_with(&typed, own), read_with(&typed, other)) {
            // Here a point neither groups nor is the decimal mark, so `1.250` could be either.
            (Some(own), Some(other)) if self == Self::SpacedComma && own != other && !typed.contains(',') => None,
            (own, other) => own.or(other),
        }
    }
}

fn read_with(typed: &str, (decimal, group): (char, char)) -> Option<f64> {
    let unsigned = typed.strip_prefix(['-', '+']).unwrap_or(typed);
    let (whole, fraction) = unsigned.split_once(decimal).unwrap_or((unsigned, ""));
    let groups: Vec<_> = whole.split(|c: char| c == group || c.is_whitespace() || "'’".contains(c)).collect();
    let is_grouped = match &groups[..] {
        // India groups all but the last three digits in pairs.
        [first, middle @ .., last] => {
            let are_all = |length| middle.iter().all(|group| group.len() == length);
            (1..=3).contains(&first.len()) && !first.starts_with('0') && last.len() == 3 && (are_all(3) || are_all(2))
        }
        _ => true,
    };
    let (whole, sign) = (groups.concat(), if typed.starts_with('-') { "-" } else { "" });
    let digits = format!("{whole}{fraction}");
    let is_exact = digits.bytes().all(|byte| byte.is_ascii_digit()) && digits.trim_matches('0').len() <= MOST_DIGITS;
    format!("{sign}{whole}.{fraction}").parse().ok().filter(|number: &f64| is_grouped && is_exact && number.is_finite())
}

#[cfg(test)]
mod tests {
    use super::Numerals;

    #[test]
    fn a_number_is_read_as_its_locale_writes_it_and_the_impossible_is_refused() {
        let locales = ["en-GB", "pt-BR", "fr"].map(Numerals::of);
        let cases = [
            ("1.250", [Some(1.25), Some(1250.0), None]),
            ("1,250", [Some(1250.0), Some(1.25), Some(1.25)]),
            ("0,125", [Some(0.125); 3]),
            ("-0.125", [Some(-0.125); 3]),
            ("12,5", [Some(12.5); 3]),
            ("1234,567", [Some(1234.567); 3]),
            ("1 234,5", [Some(1234.5); 3]),
            ("1.234,5", [Some(1234.5); 3]),
            ("1,234.5", [Some(1234.5); 3]),
            ("1.234.567", [Some(1_234_567.0); 3]),
            ("12,34,567", [Some(1_234_567.0); 3]),
            ("7", [Some(7.0); 3]),
        ];
        for (typed, numbers) in cases {
            assert_eq!(locales.map(|locale| locale.read(typed)), numbers, "{typed}");
        }
        for typed in ["", "twelve", "1,2,3", "1.2.3", "12,5.1", "inf", "-", "1 2", "12345678901234567891"] {
            assert_eq!(locales.map(|locale| locale.read(typed)), [None; 3], "{typed}");
        }
        for (locale, number) in
            locales.into_iter().flat_map(|locale| [1.25, 1250.0, -0.125, 1e20].map(|it| (locale, it)))
        {
            assert_eq!(locale.read(&locale.write(number)), Some(number));
        }
        assert_eq!(["de", "de-CH", "es-MX"].map(|locale| Numerals::of(locale).write(1.5)), ["1,5", "1.5", "1.5"]);
    }
}

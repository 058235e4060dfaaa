//! Numbers as spreadsheets write them. Codes and telephone numbers only look like them.

/// More would not come back out as they went in.
const MOST_DIGITS: usize = 15;
const GROUPING: [char; 7] = ['.', ',', ' ', '\u{a0}', '\u{202f}', '\'', '’'];

const SIGNS: &str = "$€£¥₹₽₩₪₺₴฿%";
const CODES: [&str; 16] =
    ["USD", "EUR", "GBP", "BRL", "CHF", "CAD", "AUD", "JPY", "CNY", "INR", "MXN", "SEK", "PLN", "kr", "zł", "Kč"];

/// "-R$ 5" and "(5 €)" are "-5", with their currencies. A percent sign counts as one.
pub fn without_unit(text: &str) -> Option<(String, String)> {
    let bracketed = text.strip_prefix('(').and_then(|rest| rest.strip_suffix(')'));
    let negative = bracketed.or(text.strip_prefix(['-', '−']));
    let (text, is_of_number) = (negative.unwrap_or(text), |c: char| c.is_ascii_digit() || c == '-');
    let (start, end) = (text.find(is_of_number)?, text.rfind(is_of_number)? + 1);
    let unit = match (text[..start].trim(), text[end..].trim()) {
        (unit, "") | ("", unit) => unit,
        _ => return None,
    };
    let sign = unit.trim_start_matches(|c: char| c.is_ascii_uppercase());
    let is_unit = CODES.contains(&unit) || (unit.len() < 6 && sign.chars().count() == 1 && SIGNS.contains(sign));
    is_unit.then(|| (format!("{}{}", if negative.is_some() { "-" } else { "" }, &text[start..end]), unit.to_owned()))
}

pub fn is_amount(text: &str) -> bool {
    amount(text, false).or(amount(text, true)).is_some()
}

/// A number, with or without a unit.
pub fn amount(text: &str, decimal_comma: bool) -> Option<f64> {
    number(&without_unit(text).map_or(text.to_owned(), |(plain, _)| plain), decimal_comma)
}

pub fn number(text: &str, decimal_comma: bool) -> Option<f64> {
    // Accounts put a negative amount in brackets, and always write its cents.
    let bracketed = text.strip_prefix('(').and_then(|rest| rest.strip_suffix(')')).filter(|it| it.contains(['.', ',']));
    let (sign, text) = bracketed.or(text.strip_prefix(['-', '−'])).map_or(("", text), |rest| ("-", rest));
    let has_sign = |(_, exponent): &(&str, &str)| exponent.starts_with(['+', '-']);
    let (text, exponent) = text.split_once(['e', 'E']).filter(has_sign).unwrap_or((text, "0"));
    let (whole, fraction) = text.split_once(if decimal_comma { ',' } else { '.' }).unwrap_or((text, "0"));
    let groups: Vec<_> = whole.split(GROUPING).collect();
    let is_grouped =
        groups.len() == 1 || ((1..=3).contains(&groups[0].len()) && groups[1..].iter().all(|it| it.len() == 3));
    let digits = groups.concat();
    let is_number = is_grouped
        && !(text.is_empty() || fraction.is_empty() || digits.len() > MOST_DIGITS)
        && (digits == "0" || !digits.starts_with('0'))
        && digits.bytes().chain(fraction.bytes()).all(|byte| byte.is_ascii_digit());
    let number: f64 = is_number.then(|| format!("{sign}{digits}.{fraction}e{exponent}"))?.parse().ok()?;
    number.is_finite().then_some(number)
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_number_reads_in_the_conventions_that_it_fits() {
        let cases = [
            ("12", [Some(12.0), Some(12.0)]),
            ("−0.125", [Some(-0.125), None]),
            ("(40.00)", [Some(-40.0), None]),
            ("12,5", [None, Some(12.5)]),
            ("1\u{202f}234,5", [None, Some(1234.5)]),
            ("1,234.50", [Some(1234.5), None]),
            ("1,250", [Some(1250.0), Some(1.25)]),
            ("1.5E+03", [Some(1500.0), None]),
        ];
        for (text, expected) in cases {
            assert_eq!([false, true].map(|comma| super::number(text, comma)), expected, "{text}");
        }
        for text in ["", "-", "007", "+33 612 345 678", "12 34", "1.2.3", "12e4", "1234567890123456", "NaN", "5."] {
            assert_eq!([false, true].map(|comma| super::number(text, comma)), [None; 2], "{text}");
        }
    }
}

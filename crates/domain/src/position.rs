//! Positions of cards and columns (fractional indexing): strings that sort as bytes, with room between any two.
//!
//! A position is a fixed-width base-36 integer, then an optional fraction that never ends in `0`. Adding at either end
//! steps the integer, so positions stay short however long a column grows. Only inserting between neighbours adds digits.

const DIGITS: &[u8; 36] = b"0123456789abcdefghijklmnopqrstuvwxyz";
const WIDTH: usize = 7;
const MIDDLE: u64 = 36u64.pow(WIDTH as u32) / 2;

/// A column whose next key would be longer than this gets new keys throughout.
pub const MAX_LENGTH: usize = 64;

/// The keys for a run of items in an empty column.
pub fn sequence() -> impl Iterator<Item = String> {
    (MIDDLE..).map(encode)
}

/// A key after `low` and before `high`, where `None` is that end of the column.
pub fn between(low: Option<&str>, high: Option<&str>) -> String {
    match (low, high) {
        (None, None) => encode(MIDDLE),
        (Some(low), None) => encode(integer(low) + 1),
        (None, Some(high)) => encode(integer(high) - 1),
        (Some(low), Some(high)) if integer(high) - integer(low) > 1 => encode(integer(low).midpoint(integer(high))),
        (Some(low), Some(high)) => {
            let ceiling = (integer(low) == integer(high)).then(|| &high.as_bytes()[WIDTH..]);
            low[..WIDTH].to_owned() + &fraction_between(&low.as_bytes()[WIDTH..], ceiling)
        }
    }
}

/// `high` is `None` for one.
fn fraction_between(low: &[u8], mut high: Option<&[u8]>) -> String {
    let digit = |digits: &[u8], place: usize| digits.get(place).and_then(|c| char::from(*c).to_digit(36)).unwrap_or(0);
    let mut fraction = String::new();
    loop {
        let place = fraction.len();
        let (floor, ceiling) = (digit(low, place), high.map_or(36, |high| digit(high, place)));
        fraction.push(DIGITS[floor.midpoint(ceiling) as usize].into());
        match ceiling - floor {
            0 => {}
            1 => high = None,
            _ => return fraction,
        }
    }
}

fn integer(key: &str) -> u64 {
    u64::from_str_radix(&key[..WIDTH], 36).expect("keys are made here")
}

fn encode(number: u64) -> String {
    (0..WIDTH as u32).rev().map(|place| char::from(DIGITS[(number / 36u64.pow(place) % 36) as usize])).collect()
}

#[cfg(test)]
mod tests {
    use rand::{RngExt, SeedableRng, rngs::StdRng};

    use super::*;

    #[test]
    fn a_new_key_sorts_strictly_between_its_neighbours() {
        let mut random = StdRng::seed_from_u64(7);
        let mut keys: Vec<String> = Vec::new();
        for _ in 0..3_000 {
            // Mostly near the top, to grow long fractions.
            let reach = if random.random_bool(0.7) { keys.len().min(3) } else { keys.len() };
            let index = random.random_range(0..=reach);
            let low = index.checked_sub(1).map(|index| keys[index].as_str());
            keys.insert(index, between(low, keys.get(index).map(String::as_str)));
        }
        assert!(keys.is_sorted_by(|a, b| a < b));
    }

    #[test]
    fn appending_never_lengthens_a_key() {
        let last = (0..100_000).fold(between(None, None), |key, _| between(Some(&key), None));
        assert_eq!(last.len(), WIDTH);
    }
}

//! Walks an update in Yjs's first encoding before the library does, which would take any nesting and any bytes as text.

use yrs::{
    ClientID,
    encoding::read::{Cursor, Read},
};

use crate::ROOT;

const COLLECTED: u8 = 0;
const DELETED: u8 = 1;
const STRING: u8 = 4;
const KIND: u8 = 0x3f;
/// The flags of an item that names its left neighbour, and its right one.
const NEIGHBOURS: [u8; 2] = [0x80, 0x40];

/// Each writer in it, with the clock of their first item. `None` unless it holds only insertions and deletions of text that a
/// note can store.
pub fn check(update: &[u8]) -> Option<Vec<(ClientID, u64)>> {
    let (input, mut starts) = (&mut Cursor::new(update), Vec::new());
    for _ in 0..number(input)? {
        let (items, client, clock) = (number(input)?, number(input)?, number(input)?);
        starts.push((ClientID::new(client), clock));
        (0..items).try_for_each(|_| item(input))?;
    }
    for _ in 0..number(input)? {
        let (_client, ranges) = (number(input)?, number(input)?);
        (0..ranges).try_for_each(|_| pair(input))?;
    }
    (!input.has_content()).then_some(starts)
}

fn item(input: &mut Cursor) -> Option<()> {
    let info = input.read_u8().ok()?;
    if info != COLLECTED {
        NEIGHBOURS.iter().filter(|flag| info & **flag != 0).try_for_each(|_| pair(input))?;
        if info & !KIND == 0 && (number(input)? != 1 || input.read_buf().ok()? != ROOT.as_bytes()) {
            return None;
        }
    }
    match info & KIND {
        COLLECTED if info == COLLECTED => number(input).map(drop),
        DELETED => number(input).map(drop),
        STRING => (!str::from_utf8(input.read_buf().ok()?).ok()?.contains(['\0', '\r'])).then_some(()),
        _ => None,
    }
}

fn pair(input: &mut Cursor) -> Option<()> {
    number(input).and_then(|_| number(input)).map(drop)
}

/// As large as JavaScript's whole numbers.
fn number(input: &mut Cursor) -> Option<u64> {
    input.read_var().ok().filter(|number: &u64| number >> 53 == 0)
}

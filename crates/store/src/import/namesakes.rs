//! Tells a file that comes again from another that only has its name.

use std::collections::{HashMap, HashSet};

use domain::{Imported, NoteId, Remark, text};

use super::fate::{Fate, owners};

/// A note that an earlier import brought.
pub struct Earlier {
    pub id: NoteId,
    pub origin: String,
    /// The note whose board it is on, or that it is under.
    pub holder: Option<NoteId>,
}

/// A table or board is one that is here if it shares at least half its rows with that, or has half of that one's.
pub fn tell_apart(imported: &Imported, earlier: &[Earlier], fates: &mut [Fate]) -> Vec<Remark> {
    let (mut rows, mut held, mut named) =
        (HashMap::<_, Vec<_>>::new(), HashMap::<_, HashSet<_>>::new(), HashMap::<_, Vec<_>>::new());
    let under = imported.notes.iter().enumerate().filter_map(|(index, note)| Some((index, note.parent?)));
    for (row, holder) in
        owners(&imported.boards).chain(under).filter(|(_, it)| imported.notes[*it].is_known_by_contents)
    {
        rows.entry(holder).or_default().push(row);
    }
    for Earlier { id, origin, holder } in earlier.iter().filter(|_| !rows.is_empty()) {
        named.entry(origin).or_default().push(*id);
        holder.inspect(|holder| _ = held.entry(*holder).or_default().insert(origin));
    }
    let (nothing, mut remarks) = (HashSet::new(), Vec::new());
    for (file, rows) in rows {
        let contents = |id: &NoteId| held.get(id).unwrap_or(&nothing);
        let shared =
            |id: &NoteId| rows.iter().filter(|row| contents(id).contains(&imported.notes[**row].origin)).count();
        let namesakes = named.get(&imported.notes[file].origin).into_iter().flatten();
        let Some(&closest) = namesakes.max_by_key(|id| shared(id)) else { continue };
        // Rows that were moved elsewhere since count too.
        let known = rows.iter().filter(|row| fates[**row] != Fate::New).count();
        if 2 * known >= rows.len().min(contents(&closest).len()) {
            fates[file] = Fate::Known(closest);
        } else {
            rows.into_iter().chain([file]).for_each(|note| fates[note] = Fate::New);
            remarks.push(Remark::Namesake { title: text::shorten(&imported.notes[file].title, 80) });
        }
    }
    remarks
}

//! Frees a column of dates or numbers from what people write among them: "n/a", currencies, and the ends of ranges.

use domain::{Imported, PropertyKind as Kind, Remark, Tz, text};

use super::{Field, Raw, dates, numbers};
use crate::import::builder::{brief, fitted};

/// Folded.
const PLACEHOLDERS: &str = "n/a,n.a.,na,tbd,tba,tbc,none,null,nil,nan,unknown,not set,n/d,nd,n/c,s/o,a definir,a determiner,\
a confirmar,a confirmer,nenhum,nenhuma,aucun,aucune,inconnu,#n/a,#value!,#ref!,#div/0!,#name?,#num!";

pub fn is_placeholder(cell: &str) -> bool {
    cell.len() < 20
        && (cell.trim_matches(['$', '€', '£', ' ']).chars().all(|c| "-–—?".contains(c))
            || PLACEHOLDERS.split(',').any(|it| it == text::fold(cell)))
}

fn is_date(cell: &str) -> bool {
    [false, true].iter().any(|day_first| dates::moment(cell, *day_first, Tz::UTC).is_some())
}

/// Returns the field that takes what was split off, if anything was. `name_for` makes a name that is free.
pub(super) fn tidy(
    field: &mut Field,
    records: &mut Imported,
    name_for: impl FnOnce(String) -> String,
    remarks: &mut Vec<Remark>,
) -> Option<Field> {
    let cells: Vec<_> =
        field.values.iter().map(Raw::one).collect::<Option<_>>().filter(|_| field.declared.is_none())?;
    let filled = || cells.iter().filter(|cell| !is_placeholder(cell));
    let is_period = |cell: &&str| dates::range(cell).map_or_else(|| is_date(cell), |(a, b)| is_date(&a) && is_date(&b));
    filled().next()?;
    let are_dates = filled().all(is_period);
    if !are_dates && ![false, true].iter().any(|comma| filled().all(|cell| numbers::amount(cell, *comma).is_some())) {
        return None;
    }

    let (mut kept, mut apart, column) = (Field::default(), Field::default(), field.name.clone());
    for (&note, cell) in field.notes.iter().zip(cells) {
        if is_placeholder(cell) {
            let title = brief(&records.notes[note].title);
            remarks.push(Remark::LeftEmpty { column: column.clone(), title, value: cell.to_owned() });
            continue;
        }
        let (own, other) = if are_dates { dates::range(cell) } else { numbers::without_unit(cell) }.unzip();
        kept.push(note, own.unwrap_or_else(|| cell.to_owned()).into());
        other.into_iter().for_each(|other| apart.push(note, other.into()));
    }
    (field.notes, field.values) = (kept.notes, kept.values);

    let ending = match apart.values.first()?.one() {
        _ if are_dates => "end",
        Some("%") => "unit",
        _ => "currency",
    };
    field.is_money = ending == "currency";
    let other = name_for(fitted(&format!("{column} {ending}")));
    (apart.name, apart.declared) = (other.clone(), (!are_dates).then_some(Kind::Select));
    // "Due end" is no second due date.
    records.due.extend(are_dates.then(|| (other.clone(), false)));
    remarks.push(if are_dates { Remark::EndsApart { column, other } } else { Remark::UnitsApart { column, other } });
    Some(apart)
}

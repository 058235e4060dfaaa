//! A workspace of awkward notes, made through the store as a person would.

use domain::{
    BoardRef, ColumnEdit, PropertyEdit, PropertyKind as Kind, PropertyValue as Value, Reminder, Repeat, SavedView,
    ScheduleEdit, Slot, ViewId, parse_day,
};
use rand::{RngExt, SeedableRng, rngs::StdRng, seq::IndexedRandom};
use store::{Actor, NewNote, Saving, Store};

const TITLES: [&str; 14] = [
    "Q3/Q4: plan",
    "Plan",
    "plan",
    "CON",
    "",
    ".hidden",
    "a [b] | c #d",
    "Plan (2)",
    "Cafe\u{301}",
    "{{title}} \"x\"",
    "---",
    "=1+1",
    "end. ",
    "Attachments",
];
const WORDS: [&str; 14] = [
    "plain",
    "\n",
    "\r\n\r\n",
    "---\n",
    "#inline",
    "[[Nowhere]]",
    "[other](Plan.md)",
    "\\",
    "会議 🌱",
    "title: no",
    "{{date}}",
    "\t",
    "`[[Plan]]`",
    "\"",
];
const NAMES: [&str; 8] = ["work", "two words", "a, b", "#1", "007", "Été", "null", "- x: y"];
const FILE_NAMES: [&str; 6] = ["plan.png", "Plan.PNG", "a (1) 50%.txt", "Plan.md", "nul", "data.zip"];
const PROPERTIES: [(&str, Kind); 10] = [
    ("Folder", Kind::Text),
    ("title", Kind::Text),
    ("Cost: €", Kind::Number),
    ("created", Kind::Date),
    ("Paid", Kind::Checkbox),
    ("Size", Kind::Select),
    ("Tags", Kind::MultiSelect),
    ("Site", Kind::Url),
    ("Who", Kind::Person),
    ("See", Kind::Relation),
];

pub async fn fill(store: &Store, actor: &Actor, seed: u64) {
    let random = &mut StdRng::seed_from_u64(seed);
    let some = |all: &[&str], most, random: &mut StdRng| -> Vec<String> {
        (0..random.random_range(0..=most)).map(|_| all.choose(random).unwrap().to_string()).collect()
    };
    let (mut properties, mut notes) = (Vec::new(), Vec::new());
    for (name, kind) in PROPERTIES {
        let options = if kind.has_options() { NAMES.map(str::to_owned).to_vec() } else { Vec::new() };
        properties.push((store.create_property(actor, name, kind, &options).await.unwrap().value, name, kind));
    }
    for title in TITLES.map(str::to_owned).into_iter().chain(["漢".repeat(120)]) {
        let note = NewNote { title, tags: some(&NAMES, 3, random), ..NewNote::default() };
        notes.push(store.create_note(actor, note).await.unwrap().value);
    }
    let me = store.members(actor).await.unwrap().remove(0).person;
    for &id in &notes {
        let mut parts = some(&WORDS, 8, random);
        let other = store.note(actor, *notes.choose(random).unwrap()).await.unwrap().summary;
        parts.push(match domain::is_linkable(&other.title) {
            true => format!("\n[[{}{}]]", other.title, ["", "|label"].choose(random).unwrap()),
            false => format!("\n[[{}|label]]", other.id),
        });
        for name in some(&FILE_NAMES, 2, random) {
            let mut upload = store.begin_upload(actor, id, &name).await.unwrap();
            upload
                .write(&(0..random.random_range(0..300)).map(|_| random.random()).collect::<Vec<u8>>())
                .await
                .unwrap();
            let file = store.finish_upload(actor, id, &mut upload).await.unwrap();
            parts.extend(random.random_bool(0.7).then(|| file.markdown()));
        }
        let note = store.note(actor, id).await.unwrap();
        store
            .save_text(actor, id, note.version, (&note.summary.title, &parts.join(" ")), Saving::NewVersion)
            .await
            .unwrap();
        for &(property, name, kind) in &properties {
            let value = match kind {
                Kind::Text if name == "Folder" => {
                    Value::Text(some(&["Work", "work", "..", "a:b", "Plan.md"], 2, random).join("/"))
                }
                Kind::Text => Value::Text(some(&WORDS, 3, random).concat()),
                Kind::Number => Value::Number(*[0.1 + 0.2, -1.25, 1e21, 7.0].choose(random).unwrap()),
                Kind::Date => Value::Date(parse_day("2026-03-04").unwrap()),
                Kind::Checkbox => Value::Checked(random.random()),
                Kind::Select => Value::Text(some(&NAMES, 1, random).concat()),
                Kind::MultiSelect => Value::Choices(some(&NAMES, 3, random)),
                Kind::Url => Value::Text("https://example.com/?a=1#b".to_owned()),
                Kind::Person => Value::People(vec![me.clone()]),
                Kind::Relation => Value::Choices(notes.sample(random, 2).map(ToString::to_string).collect()),
            };
            store.set_property(actor, id, property, random.random_bool(0.4).then_some(value)).await.unwrap();
        }
        match random.random_range(0..8) {
            0 => _ = store.pin_notes(actor, &[id], true).await.unwrap(),
            1 => _ = store.hide_notes(actor, &[id], true).await.unwrap(),
            2 => _ = store.add_comment(actor, id, "A remark\non two lines").await.unwrap(),
            3 | 4 => _ = store.create_board(actor, id, &[]).await.unwrap(),
            _ => {}
        }
    }
    _ = store.hide_tag(actor, NAMES.choose(random).unwrap(), true).await;
    let boards = store.boards(actor).await.unwrap();
    let own = &boards.iter().find(|board| board.link.id == BoardRef::Workspace).unwrap().columns;
    let edit = ColumnEdit { name: Some("Waiting (3)".into()), finished: Some(true), wip_limit: Some(2), place: None };
    store.update_column(actor, own[0].id, edit).await.unwrap();
    let columns: Vec<_> = boards.iter().flat_map(|board| &board.columns).collect();
    for _ in 0..20 {
        let (card, before) = (*notes.choose(random).unwrap(), notes.choose(random).copied());
        // A card that would be inside its own board is refused.
        _ = store.move_cards(actor, &[card], Some(Slot { column: columns.choose(random).unwrap().id, before })).await;
    }
    for _ in 0..8 {
        _ = store.nest_notes(actor, &[*notes.choose(random).unwrap()], notes.choose(random).copied()).await;
    }
    let (zone, start) = ("Europe/Paris".to_owned(), parse_day("2026-03-04").unwrap());
    let repeat = Repeat { rule: "FREQ=MONTHLY;BYDAY=2TU".into(), zone: zone.clone(), start, from_completion: true };
    let reminder = Reminder { by: actor.user, zone, at: None, minutes: 90 };
    let card = NewNote { title: "Rent".to_owned(), ..NewNote::default() };
    let card = store.create_note(actor, card).await.unwrap().value;
    store.move_cards(actor, &[card], Some(Slot { column: own[1].id, before: None })).await.unwrap();
    for (id, edit) in [
        (card, ScheduleEdit::Repeat(Some(repeat))),
        (card, ScheduleEdit::Remind(Some(reminder))),
        (notes[2], ScheduleEdit::Template(true)),
    ] {
        store.schedule_notes(actor, &[id], &edit).await.unwrap();
    }
    let colors = vec![(NAMES[1].to_owned(), "lime".to_owned())];
    store.update_property(actor, properties[5].0, PropertyEdit { colors, ..PropertyEdit::default() }).await.unwrap();
    let views = [
        ("", Some(boards.choose(random).unwrap().link.id), "show=title&show=Size".to_owned()),
        ("Lanes", Some(BoardRef::Workspace), "group=Who".to_owned()),
        ("Table", None, format!("under={}&layout=table&width.Paid=70", notes[1])),
    ];
    for (name, board, query) in views {
        store.save_view(actor, SavedView { id: ViewId::random(), name: name.to_owned(), board, query }).await.unwrap();
    }
    store.archive_column(actor, columns.choose(random).unwrap().id).await.unwrap();
}

use domain::{ImportProblem, Remark, Tz};
use serde_json::json;

use crate::{body, outline, read, read_with, utf16};

const GARDEN: &str = include_str!("../fixtures/garden.json");

#[test]
fn lists_and_cards_keep_their_order_and_archived_ones_are_archived() {
    let imported = read("export.json", GARDEN).unwrap();
    let title = |card: &usize| imported.notes[*card].title.as_str();
    let layout: Vec<_> = (imported.boards[0].columns.iter())
        .map(|column| (column.name.as_str(), column.cards.iter().map(title).collect::<Vec<_>>()))
        .collect();
    assert_eq!(layout, [("To plant", vec!["Tomatoes", "Basil", "Mint"]), ("Done 🎉", vec!["Dig the beds"])]);
    let archived: Vec<_> = outline(&imported).into_iter().filter(|line| line.contains("#archived")).collect();
    assert_eq!(archived, ["Pumpkins #archived"], "its list is closed, so it has no column");
    let archived: Vec<_> = imported.notes.iter().filter(|note| note.archived).map(|note| &note.title).collect();
    assert_eq!(archived, ["Mint"]);
    assert_eq!(imported.remarks, [Remark::ChecklistWithoutCard { name: "Lost list".into() }]);
}

#[test]
fn a_card_brings_its_labels_checklists_attachments_and_comments() {
    let imported = read_with("export.json", GARDEN, &Default::default(), Tz::Europe__Paris).unwrap();
    assert_eq!(
        body(&imported, "Tomatoes"),
        "South wall, **full sun**.\n\n## Supplies\n\n- [x] Seeds\n- [ ] Canes\n\n\
         ## Attachments\n\n- [plan \\[v2\\].pdf](https://example.com/plan%20%282%29.pdf)\n\n\
         ## Comments\n\n**Board owner**, 2026-02-01\n\n> Wait for the frost.\n> Then sow."
    );
    let cards = imported.boards[0].columns[0].cards.iter().map(|card| &imported.notes[*card]);
    let tags = cards.flat_map(|card| &card.tags).map(|tag| &imported.tags[*tag]);
    assert_eq!(tags.map(|tag| (&*tag.name, &*tag.color)).collect::<Vec<_>>(), [("Été", "orange"), ("green", "green")]);
}

#[test]
fn members_and_custom_fields_become_properties() {
    let field = |id, kind| json!({ "id": id, "name": id, "type": kind, "options": [{ "id": "o", "value": { "text": "High" } }] });
    let export = json!({
        "lists": [{ "id": "l", "name": "Now" }],
        "members": [{ "id": "m", "fullName": "Night shift" }, { "id": "n", "username": "desk" }],
        "customFields": [field("Cost", "number"), field("Rank", "list"), field("Paid", "checkbox"), field("Seen", "date")],
        "cards": [{ "name": "Card", "idList": "l", "idMembers": ["m", "n"], "customFieldItems": [
            { "idCustomField": "Cost", "value": { "number": "1.250" } },
            { "idCustomField": "Rank", "idValue": "o", "value": null },
            { "idCustomField": "Paid", "value": { "checked": "true" } },
            { "idCustomField": "Seen", "value": { "date": "2026-03-04T12:00:00.000Z" } },
        ] }],
    });
    let card = "Card @Now Members:MultiSelect=Night shift, desk Cost:Number=1.25 Rank:Select=High Paid:Checkbox=true Seen:Date=2026-03-04T12:00";
    assert_eq!(outline(&read("Unnamed.json", export.to_string()).unwrap()), ["Unnamed", card]);
}

#[test]
fn a_due_time_falls_on_the_importers_day() {
    for (zone, day) in [(Tz::UTC, "2026-03-09T22:00"), (Tz::Europe__Istanbul, "2026-03-10T01:00")] {
        let imported = read_with("export.json", GARDEN, &Default::default(), zone).unwrap();
        assert!(
            outline(&imported).contains(&format!("Tomatoes @To plant #Été Due:Date={day}")),
            "{:?}",
            outline(&imported)
        );
    }
}

#[test]
fn an_ambiguous_date_is_kept_as_text_and_reported() {
    let imported = read("export.json", GARDEN.replace("2026-03-09T22:00:00.000Z", "03/09/2026")).unwrap();
    assert!(outline(&imported).contains(&"Tomatoes @To plant #Été".to_owned()));
    assert!(body(&imported, "Tomatoes").contains("Due: 03/09/2026"));
    assert_eq!(imported.remarks[0], Remark::UnreadableDate { title: "Tomatoes".into(), value: "03/09/2026".into() });
}

#[test]
fn a_file_reads_the_same_however_it_was_saved() {
    let plain = GARDEN.replace(" 🎉", "");
    let reading = |bytes: &[u8]| read("export.json", bytes).map(|it| (outline(&it), body(&it, "Tomatoes")));
    let marked = format!("\u{feff}{plain}");
    let variants: [Vec<u8>; 6] = [
        marked.clone().into(),
        plain.replace('\n', "\r\n").into(),
        utf16(&marked, u16::to_le_bytes),
        utf16(&marked, u16::to_be_bytes),
        encoding_rs::WINDOWS_1252.encode(&plain).0.into(),
        plain.replace("10.5", "\"10.5\"").into(),
    ];
    for (index, variant) in variants.iter().enumerate() {
        assert_eq!(reading(variant), Ok(reading(plain.as_bytes()).unwrap()), "variant {index}");
    }
}

#[test]
fn a_bad_file_says_why() {
    let cases = [
        (" \n", ImportProblem::EmptyFile),
        ("<html>Log in to Trello</html>", ImportProblem::NotJson),
        (&GARDEN[..400], ImportProblem::Truncated),
        ("{\n  \"lists\": [,] }", ImportProblem::Damaged { line: 2, column: 13 }),
        (r#"{"name": "package"}"#, ImportProblem::NotTrello),
        (r#"{"lists": [], "cards": []}"#, ImportProblem::NothingToImport),
        (r#"{"lists": [], "cards": [{"name": []}]}"#, ImportProblem::UnexpectedValue { path: "cards[0].name".into() }),
    ];
    for (file, problem) in cases {
        assert_eq!(read("export.json", file).err(), Some(problem));
    }
}

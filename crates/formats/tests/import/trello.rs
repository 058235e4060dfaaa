use domain::{ImportProblem, ImportedBoard, PropertyValue, Remark, parse_day, parse_zone};
use sidelong_formats::trello;

const GARDEN: &str = include_str!("fixtures/garden.json");

fn read(bytes: impl AsRef<[u8]>, zone: &str) -> Result<ImportedBoard, ImportProblem> {
    trello::read(bytes.as_ref(), "export.json", parse_zone(zone).unwrap())
}

#[test]
fn lists_and_cards_keep_their_order_and_archived_ones_leave_the_board() {
    let board = read(GARDEN, "UTC").unwrap();
    let layout: Vec<_> = (board.columns.iter())
        .map(|column| (column.name.as_str(), column.cards.iter().map(|card| card.title.as_str()).collect::<Vec<_>>()))
        .collect();
    assert_eq!(layout, [("To plant", vec!["Tomatoes", "Basil"]), ("Done 🎉", vec!["Dig the beds"])]);
    let archived: Vec<_> =
        board.off_board.iter().map(|note| (note.title.as_str(), note.tags[0].name.as_str())).collect();
    assert_eq!(archived, [("Mint", "archived"), ("Pumpkins", "archived")]);
    assert_eq!(board.remarks, [Remark::ChecklistWithoutCard { name: "Lost list".into() }]);
}

#[test]
fn a_card_brings_its_labels_checklists_attachments_and_comments() {
    let board = read(GARDEN, "Europe/Paris").unwrap();
    let cards = &board.columns[0].cards;
    assert_eq!(
        cards[0].body,
        "South wall, **full sun**.\n\n## Supplies\n\n- [x] Seeds\n- [ ] Canes\n\n\
         ## Attachments\n\n- [plan \\[v2\\].pdf](https://example.com/plan%20%282%29.pdf)\n\n\
         ## Comments\n\n**Board owner**, 2026-02-01\n\n> Wait for the frost.\n> Then sow."
    );
    let tags: Vec<_> =
        cards.iter().flat_map(|card| &card.tags).map(|tag| (tag.name.as_str(), tag.color.as_str())).collect();
    assert_eq!(tags, [("Été", "orange"), ("green", "green")]);
}

#[test]
fn a_due_time_falls_on_the_importers_day() {
    for (zone, day) in [("UTC", "2026-03-09"), ("Europe/Istanbul", "2026-03-10")] {
        let due = &read(GARDEN, zone).unwrap().columns[0].cards[0].properties[0];
        assert_eq!((due.name.as_str(), &due.value), ("Due", &PropertyValue::Date(parse_day(day).unwrap())));
    }
}

#[test]
fn an_ambiguous_date_is_kept_as_text_and_reported() {
    let board = read(GARDEN.replace("2026-03-09T22:00:00.000Z", "03/09/2026"), "UTC").unwrap();
    let card = &board.columns[0].cards[0];
    assert!(card.properties.is_empty() && card.body.contains("Due: 03/09/2026"));
    assert_eq!(board.remarks[0], Remark::UnreadableDate { title: "Tomatoes".into(), value: "03/09/2026".into() });
}

#[test]
fn a_file_reads_the_same_however_it_was_saved() {
    let plain = GARDEN.replace(" 🎉", "");
    let clean = read(&plain, "UTC").unwrap();
    let marked = format!("\u{feff}{plain}");
    let variants: [Vec<u8>; 6] = [
        marked.clone().into(),
        plain.replace('\n', "\r\n").into(),
        marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        plain.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        encoding_rs::WINDOWS_1252.encode(&plain).0.into(),
        plain.replace("10.5", "\"10.5\"").into(),
    ];
    for (index, variant) in variants.iter().enumerate() {
        assert_eq!(read(variant, "UTC").as_ref(), Ok(&clean), "variant {index}");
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
        assert_eq!(read(file, "UTC"), Err(problem));
    }
}

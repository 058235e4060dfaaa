//! Tables and notes as people really keep them.

use domain::{ImportChoices, Remark, Tz};

use crate::{PNG, body, outline, read, read_with, zip};

fn rows(csv: &str) -> (Vec<String>, Vec<Remark>) {
    let imported = read("list.csv", csv).unwrap();
    (
        outline(&imported)
            .into_iter()
            .filter(|line| line != "list")
            .map(|line| line.replace(" Folder:Text=list", ""))
            .collect(),
        imported.remarks,
    )
}

#[test]
fn a_placeholder_or_a_currency_does_not_make_a_column_text() {
    let (notes, remarks) = rows("Title,Price,Due\nPaint,€12.50,2027-02-01\nBrush,$3,TBD\nTape,n/a,2027-02-03\n");
    let expected = [
        "Paint Price:Number=12.5 Price currency:Select=€ Due:Date=2027-02-01",
        "Brush Price:Number=3 Price currency:Select=$",
        "Tape Due:Date=2027-02-03",
    ];
    assert_eq!(notes, expected);
    let empty = |column: &str, title: &str, value: &str| Remark::LeftEmpty {
        column: column.into(),
        title: title.into(),
        value: value.into(),
    };
    let apart = Remark::UnitsApart { column: "Price".into(), other: "Price currency".into() };
    assert_eq!(remarks, [empty("Price", "Tape", "n/a"), apart, empty("Due", "Brush", "TBD")]);
}

#[test]
fn a_total_is_no_note_and_a_short_last_row_is_one() {
    assert_eq!(rows("Title,Hours,Who,What\nSand,2,,\nTotal,2,-,1 item\n").0, ["Sand Hours:Number=2"]);
    let (notes, remarks) = rows("Title,Hours\nSand,2\nPrime,3\nTotal,5\n");
    assert_eq!(notes, ["Sand Hours:Number=2", "Prime Hours:Number=3"]);
    assert!(matches!(remarks[..], [Remark::TotalRow { .. }]), "{remarks:?}");
    assert_eq!(rows("Title,Hours\nSand,2\nTotal recall,7\n").0.len(), 2);
    let (notes, remarks) = rows("Title,Status,Due\nA,Done,\nB,Done,\nC,Done");
    assert_eq!(notes, ["A @Done", "B @Done", "C @Done"]);
    assert!(matches!(remarks[..], [Remark::ShortLastRow { .. }]), "{remarks:?}");
}

#[test]
fn a_first_row_that_is_like_the_others_is_kept() {
    for csv in
        ["Sand\nPrime\nPaint\n", "Sand,Hall\nPrime,Attic\nPaint,Hall\n", "Sand,2027-02-01\nPrime,2027-02-02\nPaint,\n"]
    {
        assert_eq!(rows(csv).0.len(), 3, "{csv}");
    }
    let unclear = "Sand,Hall\nPrime,Attic\n";
    assert!(matches!(rows(unclear).1[..], [Remark::HeaderGuessed { .. }]));
    let chosen = ImportChoices { has_header: Some(false), ..Default::default() };
    assert!(outline(&read_with("list.csv", unclear, &chosen, Tz::UTC).unwrap())[0].starts_with("Sand"));
}

#[test]
fn a_column_of_the_exact_name_wins() {
    assert_eq!(rows("Title,Status (old),Status\nSand,Open,Done\n").0, ["Sand @Done Status (old):Text=Open"]);
}

#[test]
fn pictures_are_found_by_backslash_paths_and_img_tags() {
    let note = "![Plan](pics\\plan.png)\n\n<img src=\"pics/door.png\" alt=\"Door\" width=\"200\">\n\n`<img src=\"pics/door.png\">`";
    let imported =
        read("a.zip", zip([("Hall.md", note.as_bytes()), ("pics\\plan.png", PNG), ("pics/door.png", PNG)])).unwrap();
    let expected = "![Plan](/files/ID/plan.png)\n\n![Door|200](/files/ID/door.png)\n\n`<img src=\"pics/door.png\">`";
    assert_eq!((body(&imported, "Hall").as_str(), imported.remarks), (expected, vec![]));
}

#[test]
fn a_tag_ends_at_punctuation_of_any_script() {
    let imported = read("Hall.md", "#paint… «see #colle» #油漆，明天。 #été/août #दीवार।").unwrap();
    assert_eq!(outline(&imported), ["Hall #paint #colle #油漆 #été/août #दीवार"]);
}

#[test]
fn notion_keeps_ranges_and_its_own_times() {
    let csv = "Name,When,Created time,Last edited time\n\
        Fair,\"May 3, 2027 → May 5, 2027\",\"April 2, 2020 9:15 AM\",\"July 8, 2021 4:00 PM\"\n\
        Talk,\"May 9, 2027\",\"April 3, 2020 9:15 AM\",\"July 9, 2021 4:00 PM\"\n";
    let imported = read("a.zip", zip([(format!("Events {}.csv", "a".repeat(32)), csv)])).unwrap();
    assert!(outline(&imported)[0].starts_with("Fair When:Date=2027-05-03 When end:Date=2027-05-05"));
    let fair = imported.notes.iter().find(|note| note.title == "Fair").unwrap();
    assert_eq!(
        [fair.created_at, fair.updated_at],
        ["2020-04-02T09:15:00Z", "2021-07-08T16:00:00Z"].map(|at| at.parse().ok())
    );
}

#[test]
fn notion_databases_of_one_name_each_keep_their_pages() {
    let (one, other) = (format!("aaaa{}1111", "0".repeat(24)), format!("bbbb{}2222", "0".repeat(24)));
    let files = [
        (format!("Jobs {one}.csv"), "Name,Size\nSand,1\n"),
        (format!("Jobs aaaa-1111/Sand {}.md", "c".repeat(32)), "# Sand\n\nSize: 1\n\nThe floor."),
        (format!("Jobs {other}.csv"), "Name,Size\nPrime,2\n"),
        (format!("Jobs bbbb-2222/Prime {}.md", "d".repeat(32)), "# Prime\n\nSize: 2\n\nThe wall."),
    ];
    let imported = read("a.zip", zip(files)).unwrap();
    let parents: Vec<_> = imported.notes.iter().filter_map(|note| Some((note.body.as_str(), note.parent?))).collect();
    assert!(matches!(parents[..], [("The floor.", one), ("The wall.", other)] if one != other), "{parents:?}");
}

#[test]
fn money_that_reads_two_ways_is_asked_about_and_mixed_marks_stay_as_written() {
    let imported = read("list.csv", "Title;Price\nPaint;$1,200\nBrush;$3\n").unwrap();
    assert!(outline(&imported).concat().contains("Price:Number=1200") && imported.questions.len() == 1);
    let (notes, remarks) = rows("Title;Price\nPaint;$1,200.50\nBrush;1.200,50 €\n");
    assert_eq!((&*notes[1], remarks), ("Brush Price:Text=1.200,50 €", vec![]));
}

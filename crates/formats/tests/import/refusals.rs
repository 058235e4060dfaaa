use domain::{ImportProblem::*, Remark, limits};

use crate::{PNG, outline, read, zip};

/// With another size in the archive's directory for each of its entries.
fn stating(mut archive: Vec<u8>, size: u32) -> Vec<u8> {
    for at in 0..archive.len() - 28 {
        if archive[at..].starts_with(b"PK\x01\x02") {
            archive[at + 24..at + 28].copy_from_slice(&size.to_le_bytes());
        }
    }
    archive
}

#[test]
fn a_bad_file_says_why() {
    let notes = zip([("a.md", "Some words. ".repeat(50)), ("b.md", "More".into())]);
    let mut flipped = notes.clone();
    flipped[45] ^= 0x55;
    let nested = (0..limits::IMPORT_ZIPS).fold(notes.clone(), |inner, _| zip([("inner.zip", inner)]));
    let cases: Vec<(&str, Vec<u8>, _)> = vec![
        ("a.csv", "".into(), EmptyFile),
        ("a.md", "\u{feff}\n".into(), EmptyFile),
        ("a.csv", "Title,Status\n".into(), NothingToImport),
        ("a.csv", "Title,Body\nA,\"one\"\nB,\"cut".into(), OpenQuote { line: 3 }),
        ("a.csv", format!("{}\nA", "b,".repeat(limits::PROPERTIES + 1)).into(), TooManyCells),
        ("a.csv", format!("Title\n{}", "A\n".repeat(limits::IMPORT_ITEMS + 1)).into(), TooManyItems),
        ("a.csv", PNG.into(), NotText),
        ("a.csv", "<!DOCTYPE html><title>Sign in</title>".into(), UnknownFormat),
        ("a.png", PNG.into(), UnknownFormat),
        ("a.xlsx", "Plain words".into(), UnknownFormat),
        ("a.docx", zip([("[Content_Types].xml", "")]), UnknownFormat),
        ("a.xlsx", zip([("xl/workbook.xml", "<")]), DamagedArchive),
        ("a.md", "a".repeat(limits::BODY_BYTES + 1).into(), PartTooLarge { name: "a.md".into(), megabytes: 5 }),
        ("a.zip", notes[..notes.len() - 30].into(), DamagedArchive),
        ("a.zip", flipped, DamagedArchive),
        ("a.zip", stating(notes.clone(), 4), DamagedArchive),
        ("a.zip", stating(notes.clone(), 300 << 20), TooMuchText),
        ("a.zip", stating(notes, 1_500 << 20), TooLarge),
        ("a.zip", nested, TooDeep),
        ("a.zip", zip([("a/".repeat(limits::IMPORT_FOLDERS + 1) + "a.md", "")]), TooDeep),
        ("a.zip", zip([(format!("A {}.html", "a".repeat(32)), "<div>".repeat(100_000))]), TooDeep),
        ("a.zip", zip([("a.png", PNG), ("b.png", PNG), ("__MACOSX/._a.md", PNG)]), NothingToImport),
        ("a.zip", zip([("sidelong-backup.json", "{}"), ("tables/users.tsv", "a\tb\nc\td")]), IsBackup),
        ("a.zip", zip([(".sidelong/export.json", r#"{"format": 2}"#)]), NewerFormat),
    ];
    for (index, (name, bytes, problem)) in cases.into_iter().enumerate() {
        assert_eq!(read(name, bytes).err(), Some(problem), "case {index}");
    }
}

#[test]
fn one_bad_file_among_others_is_skipped_with_its_reason() {
    let imported = read("a.zip", zip([("Good.md", &b"Words"[..]), ("Bad.md", PNG)])).unwrap();
    assert_eq!(
        (outline(&imported), imported.remarks),
        (vec!["Good".into()], vec![Remark::SkippedFile { path: "Bad.md".into(), problem: NotText }])
    );
}

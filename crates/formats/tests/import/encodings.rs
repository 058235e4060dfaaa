use domain::{ImportChoices, ImportProblem, Remark, Tz};
use encoding_rs::{IBM866, SHIFT_JIS, WINDOWS_1250, WINDOWS_1251};

use crate::{outline, read, read_with, utf16, zip};

fn as_chosen(name: &str, bytes: impl AsRef<[u8]>, encoding: &str) -> Result<domain::Imported, ImportProblem> {
    read_with(name, bytes, &ImportChoices { encoding: Some(encoding.into()), ..Default::default() }, Tz::UTC)
}

/// As Windows writes it, with a name in a code page.
fn zip_named(name: &[u8]) -> Vec<u8> {
    let stand_in = "q".repeat(name.len());
    let mut archive = zip([(format!("{stand_in}.md"), "Text")]);
    while let Some(at) = archive.windows(name.len()).position(|bytes| bytes == stand_in.as_bytes()) {
        archive[at..at + name.len()].copy_from_slice(name);
    }
    archive
}

#[test]
fn a_guessed_encoding_is_named_once_and_a_chosen_one_wins() {
    let guessed = read("a.csv", WINDOWS_1251.encode("Title\nПолить цветы\nПозвонить в банк\n").0).unwrap();
    assert_eq!(outline(&guessed), ["Полить цветы Folder:Text=a", "Позвонить в банк Folder:Text=a"]);
    assert_eq!(guessed.remarks, [Remark::EncodingGuessed { encoding: "windows-1251".into() }]);
    let polish = WINDOWS_1250.encode("Title\nŁąka\n").0;
    for chosen in [
        as_chosen("a.csv", &polish, "cp1250"),
        as_chosen("a.csv", utf16("Title\nŁąka\n", u16::to_be_bytes), "utf-16be"),
    ] {
        assert_eq!(chosen.map(|it| (outline(&it).remove(0), it.remarks)), Ok(("Łąka Folder:Text=a".into(), vec![])));
    }
    assert_eq!(
        as_chosen("a.csv", polish, "latin-99").err(),
        Some(ImportProblem::UnknownEncoding { name: "latin-99".into() })
    );
}

#[test]
fn names_in_a_zip_are_read_in_their_code_page() {
    let guessed = read("a.zip", zip_named(&SHIFT_JIS.encode("会議のメモと予定").0)).unwrap();
    assert_eq!(outline(&guessed), ["会議のメモと予定"]);
    assert_eq!(guessed.remarks, [Remark::NamesGuessed { encoding: "Shift_JIS".into() }]);
    assert_eq!(outline(&as_chosen("a.zip", zip_named(&IBM866.encode("Дача").0), "cp866").unwrap()), ["Дача"]);
}

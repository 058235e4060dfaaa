//! File names that work on Windows, macOS and Linux, and between double brackets in Obsidian.

use std::collections::{HashMap, HashSet};

use domain::text;

/// Systems allow 255, and a number and an ending may follow.
const LONGEST_BYTES: usize = 150;
const LONGEST_ENDING: usize = 12;
/// Windows keeps these for devices, and an import takes the last few for junk.
const RESERVED: [&str; 8] = ["con", "prn", "aux", "nul", "__macosx", "node_modules", "thumbs.db", "desktop.ini"];

pub fn portable(name: &str) -> String {
    let is_barred = |c: char| c.is_control() || r#"\/:*?"<>|#^[]`"#.contains(c);
    let name = text::composed(&text::one_line(&text::without_overrides(name).replace(is_barred, " ")));
    let name = name[..name.floor_char_boundary(LONGEST_BYTES)]
        .trim_start_matches(['.', ' ', '~'])
        .trim_end_matches(['.', ' ']);
    let first = name.split('.').next().unwrap_or_default().trim_end().to_lowercase();
    let is_port = |kind| {
        first.strip_prefix(kind).is_some_and(|rest: &str| rest.chars().count() == 1 && rest.contains(char::is_numeric))
    };
    match name {
        "" => "Untitled".to_owned(),
        _ if RESERVED.iter().any(|it| *it == first || it.eq_ignore_ascii_case(name))
            || is_port("com")
            || is_port("lpt") =>
        {
            format!("_{name}")
        }
        _ => name.to_owned(),
    }
}

/// Obsidian's tags have no spaces or punctuation but `_`, `-` and `/`, and more than digits.
pub fn tag(name: &str) -> String {
    let parts = name.split(|c: char| c.is_whitespace() || crate::markdown::ends_tag(c)).filter(|part| !part.is_empty());
    let joined = parts.collect::<Vec<_>>().join("-");
    if joined.chars().all(char::is_numeric) { format!("_{joined}") } else { joined }
}

/// Hands out names that differ even where case does not count.
#[derive(Default)]
pub struct Names {
    taken: HashSet<String>,
    /// The last number that each name was given.
    numbers: HashMap<String, usize>,
}

impl Names {
    pub fn stem(&mut self, title: &str) -> String {
        self.distinct(&portable(title), "")
    }

    /// Keeps its ending.
    pub fn file(&mut self, name: &str) -> String {
        let is_ending = |ending: &str| {
            (1..=LONGEST_ENDING).contains(&ending.len()) && ending.chars().all(|c| c.is_ascii_alphanumeric())
        };
        match name.rsplit_once('.').filter(|(_, ending)| is_ending(ending)) {
            Some((stem, ending)) if portable(name) != format!("_{name}") => {
                self.distinct(&portable(stem), &format!(".{ending}"))
            }
            _ => self.stem(name),
        }
    }

    pub fn reserve(&mut self, name: &str) {
        self.taken.insert(text::name_key(name));
    }

    fn distinct(&mut self, stem: &str, ending: &str) -> String {
        let number = self.numbers.entry(text::name_key(&format!("{stem}{ending}"))).or_default();
        loop {
            *number += 1;
            let name = if *number == 1 { format!("{stem}{ending}") } else { format!("{stem} ({number}){ending}") };
            if self.taken.insert(text::name_key(&name)) {
                return name;
            }
        }
    }
}

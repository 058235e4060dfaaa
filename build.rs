//! Turns `locales/` into Rust, and refuses a release server that would have no site inside it.

use std::{
    collections::{BTreeMap, BTreeSet},
    env,
    error::Error,
    fmt::Write,
    fs,
    path::{Path, PathBuf},
};

const LANGUAGES: [&str; 3] = ["en", "pt", "fr"];

/// Texts by section and key.
type Locale = BTreeMap<String, BTreeMap<String, String>>;

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed=locales");
    write_texts(&PathBuf::from(env::var("OUT_DIR")?))?;

    // `cargo install` passes no features, and would otherwise compile for minutes and then find nothing to install.
    let has = |feature: &str| env::var_os(format!("CARGO_FEATURE_{feature}")).is_some();
    if env::var("PROFILE")? == "release" && !has("HYDRATE") {
        println!("cargo::rerun-if-changed=target/site");
        if !(has("SSR") && Path::new("target/site/sidelong.wasm.gz").exists()) {
            println!(
                "cargo::error=Cargo alone cannot build Sidelong's site. In a clone, run scripts/install [PREFIX]."
            );
        }
    }
    Ok(())
}

/// Writes each language as a list of texts, and a struct for each key that has the text's values as its fields.
/// `src/platform/language.rs` reads both.
fn write_texts(folder: &Path) -> Result<(), Box<dyn Error>> {
    let read = |language| -> Result<Locale, Box<dyn Error>> {
        Ok(serde_json::from_str(&fs::read_to_string(format!("locales/{language}.json"))?)?)
    };
    let locales = LANGUAGES.into_iter().map(read).collect::<Result<Vec<_>, _>>()?;
    let (mut code, mut lists) = (String::new(), LANGUAGES.map(|_| Vec::new()));
    for section in locales.iter().flat_map(Locale::keys).collect::<BTreeSet<_>>() {
        writeln!(code, "pub mod {section} {{")?;
        let keys = locales.iter().flat_map(|locale| locale.get(section)).flat_map(BTreeMap::keys);
        let keys: BTreeSet<_> = keys.map(String::as_str).collect();
        let stem = |key: &'_ str, ending| key.strip_suffix(ending).map(str::to_owned);
        let plural = |key| stem(key, "_other").filter(|stem| keys.contains(&*format!("{stem}_one")));
        let is_singular = |key| stem(key, "_one").is_some_and(|stem| keys.contains(&*format!("{stem}_other")));
        for &key in keys.iter().filter(|key| !is_singular(key)) {
            let forms = plural(key).map_or(vec![key.to_owned()], |stem| vec![format!("{stem}_one"), key.to_owned()]);
            let mut values: Vec<_> = plural(key).map(|_| "count").into_iter().collect();
            let first = lists[0].len();
            for ((locale, list), language) in locales.iter().zip(&mut lists).zip(LANGUAGES) {
                for form in &forms {
                    let text = locale.get(section).and_then(|texts| texts.get(form));
                    list.push(compile(
                        text.ok_or(format!("locales/{language}.json lacks {section}.{form}"))?,
                        &mut values,
                    ));
                }
            }
            let (name, is_plural) = (plural(key).unwrap_or(key.to_owned()), forms.len() > 1);
            let fields: String =
                values.iter().map(|value| format!("pub {value}: &'a dyn std::fmt::Display,")).collect();
            let (used, life) = (
                values.iter().map(|value| format!("self.{value},")).collect::<String>(),
                if values.is_empty() { "" } else { "<'a>" },
            );
            writeln!(code, "pub struct {name}{life} {{ {fields} }} impl{life} {name}{life} {{ #[inline(always)]")?;
            writeln!(code, "pub fn say(self) -> String {{ super::super::say({first}, {is_plural}, &[{used}]) }} }}")?;
        }
        writeln!(code, "}}")?;
    }
    for (language, list) in LANGUAGES.iter().zip(lists) {
        fs::write(folder.join(format!("{language}.txt")), list.join("\0"))?;
    }
    Ok(fs::write(folder.join("keys.rs"), code)?)
}

/// Replaces each `{{ name }}` with the control character whose code is that value's place, counted from one.
fn compile<'a>(text: &'a str, values: &mut Vec<&'a str>) -> String {
    let mut parts = text.split("{{");
    let mut compiled = parts.next().unwrap_or_default().to_owned();
    for (name, rest) in parts.filter_map(|part| part.split_once("}}")) {
        let name = name.trim();
        values.extend(Some(name).filter(|name| !values.contains(name)));
        compiled.push(char::from(values.iter().take_while(|value| **value != name).count() as u8 + 1));
        compiled.push_str(rest);
    }
    compiled
}

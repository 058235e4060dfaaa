//! Turns `locales/` into Rust, and refuses a release server that would have no site inside it.

use std::{env, error::Error, fs, path::Path};

use leptos_i18n_parser::parse_locales::{
    options::{Config, ParseOptions},
    parse_locales,
};

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed=locales");
    let config =
        Config::new("en")?.add_locales(["pt", "fr"])?.parse_options(ParseOptions::new().interpolate_display(true));
    let locales = parse_locales(None, config)?;
    // A key missing from a translation is only a warning to the parser.
    locales.diag.warnings().iter().for_each(|warning| println!("cargo::error={warning}"));
    locales.diag.errors().iter().for_each(|error| println!("cargo::error={error}"));
    let code = leptos_i18n_codegen::gen_code(&locales, None, false, None, false)?;
    fs::write(Path::new(&env::var("OUT_DIR")?).join("locales.rs"), code.to_string())?;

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

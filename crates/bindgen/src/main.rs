//! Runs wasm-bindgen for `scripts/build`: `sidelong-bindgen WASM_FILE OUTPUT_FOLDER [--keep-names]`.
//!
//! As a library it always has the version that `Cargo.lock` has for the site, and compiles in a fraction of the time
//! that its command takes.

use anyhow::{Context, Result};
use wasm_bindgen_cli_support::Bindgen;

fn main() -> Result<()> {
    let mut arguments = std::env::args().skip(1);
    let (input, output) = arguments.next().zip(arguments.next()).context("name a WASM file and a folder")?;
    let keep_names = arguments.next().is_some_and(|flag| flag == "--keep-names");
    Bindgen::new()
        .input_path(input)
        .web(true)?
        .omit_default_module_path(false)
        .demangle(keep_names)
        .remove_name_section(!keep_names)
        .generate(output)
}

//! Makes the site's WASM and its glue for `scripts/build`: `sidelong-bindgen WASM_FILE OUTPUT_FOLDER [--debug]`.
//!
//! As a library, wasm-bindgen always has the version that `Cargo.lock` has for the site, and compiles in a fraction of
//! the time that its command takes. A debug build keeps the names of its functions, and is not split.

mod order;
mod unused;

use std::{fs, path::Path};

use anyhow::{Context, Result, anyhow};
use walrus::{Module, ModuleConfig};
use wasm_bindgen_cli_support::Bindgen;
use wasm_split_cli_support::{Options, transform};

fn main() -> Result<()> {
    let mut arguments = std::env::args().skip(1);
    let (input, output) = arguments.next().zip(arguments.next()).context("name a WASM file and a folder")?;
    let is_debug = arguments.next().is_some_and(|flag| flag == "--debug");
    let (output, whole) = (Path::new(&output), fs::read(input)?);
    let main = output.join("sidelong.wasm");
    let mut parts = Vec::new();
    if is_debug {
        fs::write(&main, whole)?;
    } else {
        let whole = unused::emptied(whole)?;
        let mut options = Options::new(&whole);
        (options.output_dir, options.main_out_path, options.main_module) = (output, &main, "./sidelong.js");
        parts = transform(options).map_err(|error| anyhow!("cannot split the WASM: {error:?}"))?.split_modules;
        parts.push(main.clone());
    }
    Bindgen::new().input_path(&main).web(true)?.demangle(is_debug).keep_lld_exports(!is_debug).generate(output)?;
    fs::rename(output.join("sidelong_bg.wasm"), main)?;
    parts.iter().try_for_each(|part| shrink(part, &output.join("sidelong.js")))
}

/// Writes a part again without its names, the linker's padding, and the code that nothing calls.
fn shrink(part: &Path, glue: &Path) -> Result<()> {
    let mut module =
        ModuleConfig::new().generate_name_section(false).generate_producers_section(false).parse_file(part)?;
    walrus::passes::gc::run(&mut module);
    number_imports(&mut module, glue)?;
    Ok(fs::write(part, order::sorted(&module.emit_wasm())?)?)
}

/// Each import's name ends in a hash, which does not compress, and stands in the glue too.
fn number_imports(module: &mut Module, glue: &Path) -> Result<()> {
    let mut script = fs::read_to_string(glue)?;
    for (number, import) in module.imports.iter_mut().filter(|it| it.name.starts_with("__wbg_")).enumerate() {
        let short = format!("_{number}");
        script = script.replace(&std::mem::replace(&mut import.name, short.clone()), &short);
    }
    Ok(fs::write(glue, script)?)
}

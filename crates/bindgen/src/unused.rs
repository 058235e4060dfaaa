//! Empties the functions that the site never calls and the linker cannot drop. Done before the split, which keeps only
//! what relocations lead to, this also drops all that nothing but those functions uses.

use std::ops::Range;

use anyhow::Result;
use wasm_encoder::{CustomSection, Encode, Module, RawSection};
use wasmparser::{BinaryReader, KnownCustom, Name, Parser, Payload, RelocationEntry, TypeRef};

const UNREACHABLE: u8 = 0;

/// Every type-erased view carries a way to be hydrated asynchronously, which `app/start.rs` never does, and every route a
/// way to be listed, which only the server does. Nothing reads a date in the form of mail headers, or formats a float
/// with a precision. Only entry points are named: the compiler merges the closures beneath them with ones that are in use.
fn is_unused(name: &str) -> bool {
    let entry_points = [
        "8into_any13hydrate_async",
        "21into_any_nested_route15generate_routes",
        "6chrono6format5parse13parse_rfc2822",
        "29float_to_decimal_common_exact",
    ];
    // Streams are only read, but wasm-streams exports all that it would take to make one.
    name.starts_with("intounderlying")
        || (entry_points.iter().any(|entry| name.contains(entry)) && !name.contains("drop_in_place"))
}

pub fn emptied(mut wasm: Vec<u8>) -> Result<Vec<u8>> {
    let (code_start, unused) = unused_instructions(&wasm)?;
    for instructions in &unused {
        wasm[instructions.clone()].fill(UNREACHABLE);
    }
    let is_kept = |offset: u32| !unused.iter().any(|range| range.contains(&(code_start + offset as usize)));
    let mut module = Module::new();
    for payload in Parser::new(0).parse_all(&wasm) {
        match payload? {
            Payload::CustomSection(section) if section.name() == "reloc.CODE" => {
                let data = relocations(section.data(), is_kept)?.into();
                module.section(&CustomSection { name: section.name().into(), data });
            }
            other => {
                let Some((id, range)) = other.as_section() else { continue };
                module.section(&RawSection { id, data: &wasm[span(range)] });
            }
        }
    }
    Ok(module.finish())
}

/// Where the code section starts, and the bytes of each unused function between its locals and its `end`.
fn unused_instructions(wasm: &[u8]) -> Result<(usize, Vec<Range<usize>>)> {
    let (mut code_start, mut functions, mut unused) = (0, Vec::new(), Vec::new());
    for payload in Parser::new(0).parse_all(wasm) {
        match payload? {
            Payload::ImportSection(imports) => {
                for import in imports.into_imports() {
                    functions.extend(matches!(import?.ty, TypeRef::Func(_)).then_some(0..0));
                }
            }
            Payload::CodeSectionStart { range, .. } => code_start = span(range).start,
            Payload::CodeSectionEntry(body) => {
                let instructions = span(body.get_binary_reader_for_operators()?.original_position()..body.range().end);
                functions.push(instructions.start..instructions.end - 1);
            }
            Payload::CustomSection(section) => {
                let KnownCustom::Name(names) = section.as_known() else { continue };
                for names in names {
                    let Name::Function(names) = names? else { continue };
                    for function in names {
                        let function = function?;
                        unused.extend(is_unused(function.name).then(|| functions[function.index as usize].clone()));
                    }
                }
            }
            _ => {}
        }
    }
    Ok((code_start, unused))
}

/// A relocation section with the entries whose offset is kept.
fn relocations(section: &[u8], is_kept: impl Fn(u32) -> bool) -> Result<Vec<u8>> {
    let (mut reader, mut entries) = (BinaryReader::new(section, 0), Vec::new());
    let target = reader.read_var_u32()?;
    for _ in 0..reader.read_var_u32()? {
        let start = reader.current_position();
        if is_kept(reader.read::<RelocationEntry>()?.offset) {
            entries.push(&section[start..reader.current_position()]);
        }
    }
    let mut bytes = Vec::new();
    target.encode(&mut bytes);
    entries.len().encode(&mut bytes);
    bytes.extend(entries.concat());
    Ok(bytes)
}

fn span(range: Range<u64>) -> Range<usize> {
    range.start as usize..range.end as usize
}

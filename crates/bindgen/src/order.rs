//! Sorts a module's functions by their code. Those that are alike then stand together, and compress better.

use std::convert::Infallible;

use anyhow::Result;
use wasm_encoder::{
    CodeSection, FunctionSection, Module,
    reencode::{Error, Reencode},
};
use wasmparser::{CodeSectionReader, FunctionSectionReader, Parser, Payload, TypeRef};

pub fn sorted(wasm: &[u8]) -> Result<Vec<u8>> {
    let (mut imported, mut bodies) = (0, Vec::new());
    for payload in Parser::new(0).parse_all(wasm) {
        match payload? {
            Payload::ImportSection(imports) => {
                imported = imports.into_imports().flatten().filter(|it| matches!(it.ty, TypeRef::Func(_))).count();
            }
            Payload::CodeSectionEntry(body) => bodies.push(body.as_bytes()),
            _ => {}
        }
    }
    let mut order: Vec<usize> = (0..bodies.len()).collect();
    order.sort_by_key(|&function| bodies[function]);
    let mut indexes: Vec<usize> = (0..imported + order.len()).collect();
    for (place, function) in order.iter().enumerate() {
        indexes[imported + function] = imported + place;
    }
    let mut module = Module::new();
    Sorting { order, indexes }.parse_core_module(&mut module, Parser::new(0), wasm)?;
    Ok(module.finish())
}

struct Sorting {
    /// The module's own functions, in the order to write them.
    order: Vec<usize>,
    /// The new index of every function, imported ones too.
    indexes: Vec<usize>,
}

impl Reencode for Sorting {
    type Error = Infallible;

    fn function_index(&mut self, function: u32) -> Result<u32, Error> {
        Ok(self.indexes[function as usize] as u32)
    }

    fn parse_function_section(&mut self, out: &mut FunctionSection, types: FunctionSectionReader) -> Result<(), Error> {
        let types = types.into_iter().collect::<Result<Vec<_>, _>>()?;
        self.order.iter().for_each(|&function| _ = out.function(types[function]));
        Ok(())
    }

    fn parse_code_section(&mut self, out: &mut CodeSection, bodies: CodeSectionReader) -> Result<(), Error> {
        let bodies = bodies.into_iter().collect::<Result<Vec<_>, _>>()?;
        self.order.clone().into_iter().try_for_each(|function| self.parse_function_body(out, bodies[function].clone()))
    }
}

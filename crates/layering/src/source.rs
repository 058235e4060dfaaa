//! Reads the names that one source file mentions.

use std::{
    collections::{BTreeMap, BTreeSet},
    fs,
    path::Path,
};

use proc_macro2::{TokenStream, TokenTree};
use quote::ToTokens;
use syn::{ImplItem, Item, ItemImpl, Type, UseTree, Visibility};

/// A type's name in lower case, and a method's name.
type Method = (String, String);

#[derive(Default)]
pub struct Source {
    /// The path behind each name that a `use` brings in.
    pub imports: BTreeMap<String, Vec<String>>,
    /// Every path that it mentions, less those that it only re-exports.
    pub paths: Vec<Vec<String>>,
    /// The methods that it defines.
    pub methods: BTreeSet<Method>,
    pub calls: BTreeSet<Method>,
}

/// The code of each module in a crate's `src` folder.
pub fn read_tree(folder: &Path) -> BTreeMap<String, String> {
    let mut files = BTreeMap::new();
    for entry in fs::read_dir(folder).expect("the folder exists") {
        let path = entry.expect("the folder can be read").path();
        let name = path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
        if path.is_dir() {
            let inside = read_tree(&path).into_iter();
            files.extend(
                inside.map(|(module, code)| (format!("{name}/{module}").trim_end_matches('/').to_owned(), code)),
            );
        } else if path.extension().is_some_and(|ending| ending == "rs") && name != "main" {
            let module = if name == "mod" || name == "lib" { String::new() } else { name };
            files.insert(module, fs::read_to_string(path).expect("source code is text"));
        }
    }
    files
}

impl Source {
    pub fn parse(code: &str) -> Self {
        let mut source = Self::default();
        for item in syn::parse_file(code).expect("the code is Rust").items {
            match item {
                Item::Use(import) => {
                    source.add_import(Vec::new(), &import.tree, matches!(import.vis, Visibility::Inherited))
                }
                Item::Impl(block) => source.add_impl(&block),
                // An inline module is its file's unit tests, or generated.
                Item::Mod(_) => {}
                other => source.scan(other.into_token_stream(), ""),
            }
        }
        source
    }

    fn add_import(&mut self, mut path: Vec<String>, tree: &UseTree, is_private: bool) {
        let name = match tree {
            UseTree::Path(step) => {
                return self.add_import([path, vec![step.ident.to_string()]].concat(), &step.tree, is_private);
            }
            UseTree::Group(group) => {
                return group.items.iter().for_each(|it| self.add_import(path.clone(), it, is_private));
            }
            UseTree::Glob(_) => return self.paths.push(path),
            UseTree::Name(last) => last.ident.to_string(),
            UseTree::Rename(last) => last.ident.to_string(),
        };
        path.push(name.clone());
        self.paths.extend(is_private.then(|| path.clone()));
        self.imports.insert(name, path);
    }

    fn add_impl(&mut self, block: &ItemImpl) {
        let owner = match &*block.self_ty {
            Type::Path(name) => name.path.segments.last().map(|last| last.ident.to_string().to_lowercase()),
            _ => None,
        };
        let owner = owner.unwrap_or_default();
        for item in &block.items {
            if let ImplItem::Fn(method) = item {
                self.methods.insert((owner.clone(), method.sig.ident.to_string()));
            }
        }
        self.scan(block.to_token_stream(), &owner);
    }

    /// Goes by tokens, so that it sees inside macros such as `view!`. `owner` is the type of `self`.
    fn scan(&mut self, tokens: TokenStream, owner: &str) {
        let tokens: Vec<_> = tokens.into_iter().collect();
        let is = |at: usize, mark: char| matches!(tokens.get(at), Some(TokenTree::Punct(it)) if it.as_char() == mark);
        let name =
            |at: usize| if let Some(TokenTree::Ident(it)) = tokens.get(at) { Some(it.to_string()) } else { None };
        for (at, token) in tokens.iter().enumerate() {
            if let TokenTree::Group(group) = token {
                self.scan(group.stream(), owner);
            }
            let Some(first) = name(at) else { continue };
            if let (true, Some(method), Some(TokenTree::Group(_))) = (is(at + 1, '.'), name(at + 2), tokens.get(at + 3))
            {
                self.calls.insert((if first == "self" { owner.to_owned() } else { first }, method));
            } else if is(at + 1, ':') && is(at + 2, ':') && !(at >= 2 && is(at - 1, ':') && is(at - 2, ':')) {
                let rest =
                    (at + 3..).step_by(3).take_while(|next| is(next - 2, ':') && is(next - 1, ':')).map_while(name);
                self.paths.push([first].into_iter().chain(rest).collect());
            }
        }
    }
}

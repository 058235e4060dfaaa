//! Works out which source files of a crate use which, for the test that keeps imports pointing down.
//!
//! It reads syntax only. A file uses another if it names something defined there, through any re-exports, or calls a
//! method defined there on `self` or on a variable that is named after the type, such as `store` or `change`.

mod source;

use std::collections::{BTreeMap, BTreeSet};

use source::Source;
pub use source::read_tree;

/// A module's path below the crate's root, such as `pages/board/card`. The root's is empty.
pub type Module = String;

/// The modules that each module uses.
pub struct Graph(BTreeMap<Module, BTreeSet<Module>>);

impl Graph {
    /// Takes each module's source code.
    pub fn new(files: &BTreeMap<Module, String>) -> Self {
        let sources: BTreeMap<_, _> = files.iter().map(|(name, code)| (name.clone(), Source::parse(code))).collect();
        let methods: BTreeMap<_, _> =
            sources.iter().flat_map(|(name, source)| source.methods.iter().map(move |it| (it, name))).collect();
        let edges = sources.iter().map(|(name, source)| {
            let named = source.paths.iter().filter_map(|path| resolve(&sources, name, path));
            let foreign_calls = source.calls.iter().filter(|call| !source.methods.contains(*call));
            let called = foreign_calls.filter_map(|call| methods.get(call)).map(|module| module.to_string());
            (name.clone(), named.chain(called).filter(|used| used != name).collect())
        });
        Self(edges.collect())
    }

    /// The uses that do not point down. `layers` lists the folders and files in `parent` from the top, and those in one
    /// layer, between spaces, may not use each other. One that is in no layer is reported too.
    pub fn upward(&self, parent: &str, layers: &[&str]) -> Vec<String> {
        let layer_of = |name: &str| layers.iter().position(|layer| layer.split(' ').any(|other| other == name));
        let mut faults = BTreeSet::new();
        for (from, uses) in &self.0 {
            let Some(own) = child_of(parent, from) else { continue };
            let Some(layer) = layer_of(own) else {
                faults.insert(format!("{own} is in no layer"));
                continue;
            };
            let is_up = |to: &&Module| match child_of(parent, to) {
                Some(other) => other != own && layer_of(other) <= Some(layer),
                None => *to == parent,
            };
            faults.extend(uses.iter().filter(is_up).map(|to| format!("{from} uses {to}")));
        }
        faults.into_iter().collect()
    }

    /// One circle of modules that use each other, if there is any.
    pub fn circle(&self) -> Option<String> {
        let mut cleared = BTreeSet::new();
        self.0.keys().find_map(|start| self.circle_from(start, &mut Vec::new(), &mut cleared))
    }

    fn circle_from<'a>(
        &'a self,
        at: &'a str,
        trail: &mut Vec<&'a str>,
        cleared: &mut BTreeSet<&'a str>,
    ) -> Option<String> {
        if let Some(start) = trail.iter().position(|earlier| *earlier == at) {
            return Some(format!("{} -> {at}", trail[start..].join(" -> ")));
        }
        if !cleared.insert(at) {
            return None;
        }
        trail.push(at);
        let found = self.0.get(at)?.iter().find_map(|next| self.circle_from(next, trail, cleared));
        trail.pop();
        found
    }
}

/// The folder or file directly in `parent` that holds `module`.
fn child_of<'a>(parent: &str, module: &'a str) -> Option<&'a str> {
    let below = if parent.is_empty() { module } else { module.strip_prefix(parent)?.strip_prefix('/')? };
    below.split('/').next().filter(|name| !name.is_empty())
}

/// The module that defines what `path` names in `module`, or `None` if that is in another crate.
fn resolve(sources: &BTreeMap<Module, Source>, module: &str, path: &[String]) -> Option<Module> {
    let mut at = module.to_owned();
    for (index, segment) in path.iter().enumerate() {
        let child = if at.is_empty() { segment.clone() } else { format!("{at}/{segment}") };
        match segment.as_str() {
            "crate" => at.clear(),
            "self" => {}
            "super" => at.truncate(at.rfind('/').unwrap_or_default()),
            _ if sources.contains_key(&child) => at = child,
            _ if index == 0 => return None,
            name => match sources.get(&at)?.imports.get(name) {
                Some(imported) => return resolve(sources, &at, imported),
                None => break,
            },
        }
    }
    Some(at)
}

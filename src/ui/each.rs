//! A keyed list. Leptos's `For` puts 6 KB into the WASM for each use, and this has them all share one.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher, Hash};

use leptos::prelude::*;

/// A digest of an item's key, and how to draw the item.
type Item = (u64, Box<dyn FnOnce() -> AnyView + Send>);

/// Draws an item again only when its key changes.
#[component]
pub fn Each<T, I, K, V>(
    each: impl Fn() -> I + Send + 'static,
    key: impl Fn(&T) -> K + Send + 'static,
    children: impl Fn(T) -> V + Clone + Send + 'static,
) -> impl IntoView
where
    T: Send + 'static,
    I: IntoIterator<Item = T>,
    K: Hash,
    V: IntoView + 'static,
{
    list(Box::new(move || {
        let item = |item: T| -> Item {
            let (digest, draw) = (BuildHasherDefault::<DefaultHasher>::new().hash_one(key(&item)), children.clone());
            (digest, Box::new(move || draw(item).into_any()))
        };
        each().into_iter().map(item).collect()
    }))
}

fn list(items: Box<dyn Fn() -> Vec<Item> + Send>) -> AnyView {
    view! { <For each=items key=|item: &Item| item.0 children=|(_, draw): Item| draw() /> }.into_any()
}

//! Loads the scripts of `editor/` when they are first needed.

use std::cell::Cell;

use js_sys::{Promise, Reflect};
use leptos::{prelude::*, task::spawn_local};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;
use web_sys::HtmlElement;

use super::browser;

/// The global that a script sets, and its file.
#[derive(Clone, Copy)]
pub struct Script(&'static str, &'static str);

pub const EDITOR: Script = Script("sidelongEditor", "editor/main.js");
const PROSE: Script = Script("sidelongProse", "editor/prose.js");

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_namespace = sidelongProse)]
    fn finish();
}

impl Script {
    pub fn is_loaded(self) -> bool {
        Reflect::has(&window(), &self.0.into()).unwrap_or_default()
    }

    /// `None` if it could not be fetched.
    pub async fn load(self) -> Option<()> {
        thread_local!(static FAILURES: Cell<u32> = const { Cell::new(0) });
        if self.is_loaded() {
            return Some(());
        }
        let style = browser::find("link[href$='/sidelong.css']")?.get_attribute("href")?;
        let script: HtmlElement = document().create_element("script").ok()?.unchecked_into();
        script.set_attribute("type", "module").ok()?;
        // A browser never fetches again a module that has failed once.
        script.set_attribute("src", &format!("{}?{}", style.replace("sidelong.css", self.1), FAILURES.get())).ok()?;
        let fetched = Promise::new(&mut |loaded, failed| {
            script.set_onload(Some(&loaded));
            script.set_onerror(Some(&failed));
        });
        document().head()?.append_child(&script).ok()?;
        JsFuture::from(fetched).await.inspect_err(|_| FAILURES.set(FAILURES.get() + 1)).ok().map(drop)
    }
}

/// Draws the formulas, diagrams and code in the page's rendered Markdown, if it has any by the next frame.
pub fn finish_prose() {
    request_animation_frame(|| {
        if browser::find(".prose :is([data-math-style], code[class])").is_some() {
            spawn_local(async { _ = PROSE.load().await.map(|()| finish()) });
        }
    });
}

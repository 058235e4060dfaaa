//! Which lines of a long list are near the screen. All its lines are of one height.

use std::ops::Range;

use leptos::prelude::*;
use web_sys::Element;

/// The lines that are drawn above and below those that show.
const MARGIN: usize = 4;
const FIRST: Range<usize> = 0..28;

#[derive(Clone, Copy)]
pub struct Viewport(RwSignal<Range<usize>>);

impl Default for Viewport {
    fn default() -> Self {
        Self(RwSignal::new(FIRST))
    }
}

impl Viewport {
    /// Of a list that has this many lines.
    pub fn lines(self, count: usize) -> Range<usize> {
        let Range { start, end } = self.0.get();
        start.min(count)..end.min(count)
    }

    /// Call it after a scroll, or a change of size. `list` is as high as all its lines, drawn or not.
    pub fn follow(self, list: &Element, count: usize) {
        let bounds = list.get_bounding_client_rect();
        let screen = document().document_element().map_or(0, |root| root.client_height());
        if count > 0 && bounds.height() > 0.0 {
            let lines = |pixels: f64| (pixels * count as f64 / bounds.height()) as usize;
            let first = lines(-bounds.top());
            let near = first.saturating_sub(MARGIN)..lines(f64::from(screen) - bounds.top().max(0.0)) + first + MARGIN;
            if self.0.try_get_untracked().is_some_and(|now| now != near) {
                self.0.set(near);
            }
        }
    }
}

//! What `![[a name]]` shows: a note, a section of one, or a saved view.

use std::collections::HashMap;

use domain::{BoardRef, Clock, Error, Note, NoteId, NoteSummary, Result, SavedView, View, body, limits, text};
use formats::markdown::{self, Embeds, escape};
use futures::{FutureExt, future::BoxFuture};
use store::{Actor, Guest, Page, Store};

/// Whose rights count.
#[derive(Clone, Copy)]
pub enum Reader<'a> {
    Member(&'a Store, &'a Actor, Clock),
    /// With the secret of their link. They see only what that shows anyway.
    Guest(&'a Guest<'a>, &'a str),
}

/// Those of one text, with all that is inside them.
pub struct Embedding<'a> {
    reader: Reader<'a>,
    /// The notes and sections that enclose the present one. None of them can be inside it.
    outer: Vec<(NoteId, Option<String>)>,
    left: usize,
}

impl<'a> Embedding<'a> {
    pub fn new(reader: Reader<'a>, note: NoteId) -> Self {
        Self { reader, outer: vec![(note, None)], left: limits::EMBEDS }
    }

    pub async fn all_in(&mut self, source: NoteId, markdown: &str) -> Result<Embeds> {
        let mut found = Embeds::new();
        for name in body::embeds(markdown).into_iter().take(limits::EMBEDS) {
            if !found.contains_key(&text::name_key(name)) {
                found.extend(self.one(source, name).await?.map(|html| (text::name_key(name), html)));
            }
        }
        Ok(found)
    }

    /// `None` leaves it a link.
    pub fn one<'b>(&'b mut self, source: NoteId, name: &'b str) -> BoxFuture<'b, Result<Option<String>>> {
        async move {
            if self.left == 0 || self.outer.len() > limits::EMBED_DEPTH {
                return Ok(None);
            }
            self.left -= 1;
            let Some(Note { summary, body, .. }) = self.note(source, name).await? else { return self.view(name).await };
            let is_whole = text::name_key(name) == text::name_key(&summary.title);
            let heading = name.rsplit_once('#').filter(|_| !is_whole).map(|(_, heading)| heading);
            let place = (summary.id, heading.map(text::name_key));
            let shown = heading.map_or(Some(&*body), |heading| body::section(&body, heading));
            let Some(shown) = shown.filter(|_| !self.outer.contains(&place)) else { return Ok(None) };
            let shown = text::shorten(shown, limits::EMBEDDED_TEXT);

            self.outer.push(place);
            let inner = self.all_in(summary.id, &shown).await?;
            self.outer.pop();
            let (title, files, targets) = match self.reader {
                Reader::Member(store, actor, _) => {
                    let names: Vec<_> = body::links(&shown).into_iter().map(|range| &shown[range]).collect();
                    (link(&summary), None, store.link_targets(actor, summary.id, &names).await?)
                }
                Reader::Guest(_, secret) => {
                    (escape(&summary.title), Some(format!("/shared/{secret}/{}", summary.id)), HashMap::new())
                }
            };
            store::blocking(move || Some(markdown::embed_html(&title, &shown, files.as_deref(), &targets, inner))).await
        }
        .boxed()
    }

    async fn note(&self, source: NoteId, name: &str) -> Result<Option<Note>> {
        let is_own = name.starts_with('#');
        let note = match self.reader {
            Reader::Member(store, actor, _) => {
                match if is_own { Some(source) } else { store.link_target(actor, source, name).await? } {
                    Some(id) => store.note(actor, id).await,
                    None => Err(Error::NotFound),
                }
            }
            Reader::Guest(guest, _) if is_own => guest.note(source).await,
            Reader::Guest(guest, _) => guest.linked_note(source, name).await,
        };
        match note {
            Err(Error::NotFound) => Ok(None),
            note => note.map(|note| (!note.summary.trashed).then_some(note)),
        }
    }

    async fn view(&self, name: &str) -> Result<Option<String>> {
        let Reader::Member(store, actor, clock) = self.reader else { return Ok(None) };
        let is_named = |view: &SavedView| text::name_key(&view.name) == text::name_key(name);
        let Some(saved) = store.views(actor).await?.into_iter().find(is_named) else { return Ok(None) };
        let (view, catalog) = (View::from_query(&saved.query), store.catalog(actor).await?);
        let filters = if saved.board.is_some() { view.filters.clone() } else { view.filters.for_list() };
        let (mut filter, _) = store.view_filter(actor, clock, &filters).await?;
        if let Some(board) = saved.board.and_then(|board: BoardRef| catalog.board(board)) {
            filter = filter.on_board(board);
        }
        let sort = store.sort_for(actor, &view.order.by).await?;
        let page = Page { sort, descending: view.order.descending, ..Page::latest(limits::EMBEDDED_ROWS) };
        let found = store.list_notes(actor, &filter, page).await?;

        let chosen =
            |name: &String| view.fields.iter().any(|it| catalog.property_of(it).is_some_and(|it| it.name == *name));
        let is_used = |name: &String| found.notes.iter().flat_map(|note| &note.properties).any(|it| it.name == *name);
        let names = catalog.properties.iter().map(|it| &it.name);
        let names: Vec<_> =
            names.filter(|name| if view.fields.is_empty() { is_used(name) } else { chosen(name) }).take(8).collect();
        let line = |cells: Vec<String>| {
            format!("| {} |\n", cells.iter().map(|it| it.replace('|', "\\|")).collect::<Vec<_>>().join(" | "))
        };
        let row = |note: &NoteSummary| {
            let value = |name: &&String| {
                note.properties.iter().find(|it| it.name == **name).map(|it| escape(&it.value.to_string()))
            };
            let place = note.card.as_ref().map(|card| format!(" · {}", escape(&card.column_name))).unwrap_or_default();
            line(
                [link(note) + &place]
                    .into_iter()
                    .chain(names.iter().map(|name| value(name).unwrap_or_default()))
                    .collect(),
            )
        };
        let count = format!("{}/{}", found.notes.len(), found.total);
        let header = line([count].into_iter().chain(names.iter().map(|name| escape(name))).collect());
        let table =
            header + &line(vec!["-".to_owned(); names.len() + 1]) + &found.notes.iter().map(row).collect::<String>();
        Ok(Some(markdown::embed_html(&escape(&saved.name), &table, None, &HashMap::new(), Embeds::new())))
    }
}

fn link(note: &NoteSummary) -> String {
    format!("[{}](note:{})", escape(if note.title.is_empty() { "…" } else { &note.title }), note.id)
}

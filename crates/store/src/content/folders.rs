//! Turns the paths in a text property, such as the `Folder` that imports fill, into the tree.

use std::collections::{BTreeMap, HashMap};

use domain::{Condition, Error, NoteId, Operator, PropertyId, PropertyValue, Result, limits, text};
use sqlx::query;

use crate::{
    change::Change,
    rows::{
        new_notes::{self, NewNote},
        properties, property_values, tree, views,
    },
};

impl Change<'_> {
    /// Puts each note at the top of the tree under the folders of its path, and takes its value away. A note that has a
    /// folder's path stands for that folder. Returns how many notes it moved.
    pub async fn folders_to_tree(&mut self, id: PropertyId) -> Result<usize> {
        self.actor.must_be_person()?;
        let property = properties::find(self, id).await?.ok_or(Error::NotFound)?;
        let notes = query!(
            r#"select id as "id: NoteId", title, parent_id as "parent: NoteId",
                      (select text from property_values where note_id = id and property_id = $2) as path
               from notes where workspace_id = $1 and column_id is null and trashed_at is null order by created_at desc, id"#,
            self.workspace(),
            id.as_str(),
        );
        let (mut folders, mut nested, mut contents) = (HashMap::new(), HashMap::new(), BTreeMap::<_, Vec<_>>::new());
        for note in notes.fetch_all(self.db()).await? {
            if note.parent.is_some() {
                nested.insert((note.parent, text::name_key(&note.title)), note.id);
                continue;
            }
            let path = parts(note.path.as_deref().unwrap_or_default());
            folders.insert(keys(&[&path[..], &[note.title]].concat()), note.id);
            contents.entry(path).or_default().push(note.id);
        }
        contents.remove(&Vec::new());
        for (path, notes) in &contents {
            let mut parent = None;
            for (depth, title) in path.iter().enumerate() {
                let key = keys(&path[..=depth]);
                let folder = match folders.get(&key).or(nested.get(&(parent, text::name_key(title)))) {
                    Some(folder) => *folder,
                    None => {
                        new_notes::create(self, NewNote { title: title.clone(), parent, ..NewNote::default() }).await?
                    }
                };
                folders.insert(key, folder);
                parent = Some(folder);
            }
            tree::set_parent(self, notes, parent).await?;
        }
        let moved: Vec<_> = contents.into_values().flatten().map(|note| (note, None::<PropertyValue>)).collect();
        let count = moved.len();
        self.plan_for(count).await?;
        property_values::put_many(self, id, moved).await?;

        // Cards keep their values, and a view of those keeps its filter.
        let kept = property_values::all(self, id).await?;
        views::follow_rename(self, |view| {
            for condition in &mut view.filters.conditions {
                if let Condition::Property { name, operator: Operator::Is, value } = &*condition
                    && views::same_name(name, &property.name)
                    && kept.iter().all(|(_, path)| !views::same_name(&path.to_string(), value))
                    && let Some(folder) = folders.get(&keys(&parts(value)))
                {
                    *condition = Condition::Under(*folder);
                }
            }
        })
        .await?;
        if kept.is_empty() {
            properties::put(self, id, Some(&property), None).await?;
        }
        Ok(count)
    }
}

fn parts(path: &str) -> Vec<String> {
    path.split('/').map(text::one_line).filter(|part| !part.is_empty()).take(limits::IMPORT_FOLDERS).collect()
}

fn keys(path: &[String]) -> Vec<String> {
    path.iter().map(|part| text::name_key(part)).collect()
}

//! The groups of a table, and the levels of the tree.

use std::collections::BTreeMap;

use domain::{Field, Limited, NoteId, PropertyId, Result, limits, replica::Group, text};
use sqlx::query;

use crate::{
    change::Actor,
    db::Store,
    read::{
        NoteFilter,
        notes::Page,
        summary::{Query, push_visible},
    },
};

impl Store {
    /// The first [`limits::TABLE_ROWS`] notes that pass, in the page's order, and how many pass in all.
    pub async fn table_ids(&self, actor: &Actor, filter: &NoteFilter, order: Page) -> Result<(Vec<NoteId>, usize)> {
        let mut query = Query::new("select n.id, count(*) over () from");
        push_visible(&mut query, actor);
        filter.push(query.push(" where"), actor)?;
        order.push_order(&mut query);
        query.push(format_args!(" limit {}", limits::TABLE_ROWS));
        let rows: Vec<(NoteId, i64)> = query.build_query_as().fetch_all(&self.pool).await?;
        Ok((rows.iter().map(|row| row.0).collect(), rows.first().map_or(0, |row| row.1 as usize)))
    }

    /// Splits notes that the actor may see by their values for a field, keeping their order. Those without one come last.
    pub async fn grouped(&self, actor: &Actor, ids: Vec<NoteId>, by: Option<Field>) -> Result<Vec<Group>> {
        let mut groups = match by {
            Some(field) => self.split(actor, ids, &field).await?,
            None => vec![Group { ids, ..Group::default() }],
        };
        groups.retain(|group| !group.ids.is_empty());
        groups.iter_mut().for_each(|group| group.total = group.ids.len());
        let places = groups.iter().zip(0..).flat_map(|(group, at)| group.ids.iter().map(move |id| (*id, at)));
        let (ids, places): (Vec<_>, Vec<i32>) = places.unzip();
        let sums = query!(
            r#"select place as "place!", property_id as "property: PropertyId",
                      coalesce(sum(number::numeric), sum(checked::int), 0)::text as "sum!"
               from unnest($1::text[], $2::int[]) as wanted (id, place) join property_values on note_id = id collate "C" group by 1, 2"#,
            &ids as _,
            &places,
        );
        for row in sums.fetch_all(&self.pool).await? {
            let sum = row.sum.parse::<f64>().unwrap_or_default().clamp(f64::MIN, f64::MAX);
            groups[row.place as usize].sums.push((row.property, sum));
        }
        groups.iter_mut().for_each(|group| group.sums.sort_by_key(|(property, _)| *property));
        Ok(groups)
    }

    async fn split(&self, actor: &Actor, ids: Vec<NoteId>, field: &Field) -> Result<Vec<Group>> {
        let catalog = self.catalog(actor).await?;
        if !field.can_group(&catalog) {
            return Ok(vec![Group { ids, ..Group::default() }]);
        }
        let property = catalog.property_of(field);
        let keys = query!(
            r#"select id as "id!: NoteId", coalesce(case $2
                   when 'column' then (select array[column_id] from notes n where n.id = wanted.id collate "C" and column_id is not null)
                   when 'tags' then array(
                       select name from note_tags join tags t on t.id = tag_id where note_id = wanted.id collate "C" order by name_key
                   ) collate "C"
                   else (
                       select coalesce(choices, array[coalesce(text, 'true')]) from property_values
                       where note_id = wanted.id collate "C" and property_id = $2 and checked is not false
                   ) collate "C"
               end, '{}') as "key!" from unnest($1::text[]) with ordinality as wanted (id, place) order by place"#,
            &ids as _,
            property.map_or_else(|| field.parameter(), |property| property.id.to_string()),
        );
        let mut groups = BTreeMap::<_, Vec<_>>::new();
        keys.fetch_all(&self.pool).await?.into_iter().for_each(|row| groups.entry(row.key).or_default().push(row.id));

        let columns = catalog.boards.iter().flat_map(|board| &board.columns).map(|column| column.id.to_string());
        let members = catalog.members.iter().map(|member| member.person.id.to_string());
        let known: Vec<_> = property.iter().flat_map(|it| it.options.clone()).chain(members).chain(columns).collect();
        let rank = |item: &String| (known.iter().position(|it| it == item && *field != Field::Tags), text::fold(item));
        let mut groups: Vec<_> = groups.into_iter().map(|(key, ids)| Group { key, ids, ..Group::default() }).collect();
        groups.sort_by_cached_key(|group| (group.key.is_empty(), Vec::from_iter(group.key.iter().map(rank))));
        Ok(groups)
    }

    /// A group for each of these levels, by title, and one without ids for each of their notes that has others under it.
    pub async fn tree_levels(&self, actor: &Actor, levels: &[(Option<NoteId>, bool)]) -> Result<Vec<Group>> {
        Limited::Items.check(levels.len(), limits::TREE_OPEN + 1)?;
        let most = |(_, is_whole): &(_, bool)| if *is_whole { limits::TABLE_ROWS } else { limits::TREE_LEVEL } as i64;
        let rows = query!(
            r#"with listed as (
                   select parent, (array_agg(id order by title_order, id))[:most] as ids, count(*) as total
                   from unnest($4::text[], $5::bigint[]) as levels (parent, most), lateral (
                       select id, coalesce(title_order, folded_title) as title_order from visible_notes($1, $2, $3)
                       where parent is null and parent_id is null and column_id is null and trashed_at is null
                       union all
                       select id, coalesce(title_order, folded_title) from visible_notes($1, $2, $3)
                       where parent_id = parent collate "C" and trashed_at is null
                       offset 0
                   ) children group by parent, most
               )
               select parent, ids as "ids!: Vec<NoteId>", total as "total!" from listed
               union all
               select parent_id, '{}', count(*) from visible_notes($1, $2, $3)
               where parent_id = any(array(select unnest(ids) from listed except select unnest($4))) and trashed_at is null group by 1
               order by 1 nulls first"#,
            actor.workspace.as_str(),
            actor.user.as_str(),
            actor.is_ai(),
            &Vec::from_iter(levels.iter().map(|(parent, _)| *parent)) as _,
            &Vec::from_iter(levels.iter().map(most)),
        );
        let rows = rows.fetch_all(&self.pool).await?.into_iter();
        Ok(rows
            .map(|it| Group { key: Vec::from_iter(it.parent), ids: it.ids, total: it.total as usize, sums: Vec::new() })
            .collect())
    }
}

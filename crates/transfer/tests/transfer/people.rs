use domain::{ImportChoices, PropertyKind, PropertyValue, Remark, Role};
use sqlx::PgPool;
use store::{Actor, Extent, Store, testing::Fixture};

use crate::{
    contents,
    export::{fresh_workspace, vault},
    import_path, import_text,
};

async fn values(store: &Store, actor: &Actor, title: &str) -> Vec<(String, PropertyValue)> {
    let note = store.notes_titled(actor, title).await.unwrap().remove(0);
    note.properties.into_iter().filter(|it| it.name != "Folder").map(|it| (it.name, it.value)).collect()
}

#[sqlx::test(migrations = false)]
async fn a_teams_export_comes_back_with_its_people_or_else_with_their_names(pool: PgPool) {
    let it = Fixture::new(pool).await;
    let (store, night, note) = (&it.store, it.colleague("night", Role::Editor).await, it.id("Fix login bug").await);
    store.assign(&it.actor, &[note], (night.user, true), "Assignee").await.unwrap();
    store.add_comment(&night, note, "On it").await.unwrap();
    let query = format!("assignee={}", night.user);
    let view = domain::SavedView { id: domain::ViewId::random(), name: "Nights".into(), board: None, query };
    store.save_view(&it.actor, view.clone()).await.unwrap();
    let (file, _) = vault(store, &it.actor, Extent::Workspace).await;
    let author = async |actor: &Actor| {
        let note = store.notes_titled(actor, "Fix login bug").await.unwrap()[0].id;
        let comment = store.comments(actor, note).await.unwrap().remove(0);
        (comment.author.map(|it| it.id), comment.text)
    };

    let team = fresh_workspace(store, &it.actor).await;
    let code = store.invite(&team, Role::Editor).await.unwrap();
    store.accept_invitation(&night, &code, &Default::default()).await.unwrap();
    assert_eq!(import_path(store, &team, file.path(), &Default::default()).await.unwrap().remarks, []);
    assert_eq!(values(store, &team, "Fix login bug").await, values(store, &it.actor, "Fix login bug").await);
    assert_eq!(store.views(&team).await.unwrap()[0].query, view.query);
    assert_eq!(author(&team).await, (Some(night.user), "On it".into()));

    let alone = fresh_workspace(store, &it.actor).await;
    let report = import_path(store, &alone, file.path(), &Default::default()).await.unwrap();
    assert_eq!(report.remarks, [Remark::NotAMember { name: "night".into() }]);
    assert_eq!(author(&alone).await, (None, "**night:** On it".into()));
    assert!(!contents(store, &alone).await.to_string().contains("night@"));
    let card = store.notes_titled(&alone, "Fix login bug").await.unwrap()[0].id;
    store.assign(&alone, &[card], (alone.user, true), "Assignee").await.unwrap();
}

#[sqlx::test(migrations = false)]
async fn a_column_of_assignees_is_mapped_and_never_stands_in_the_way_of_assigning(pool: PgPool) {
    let it = Fixture::new(pool).await;
    let (store, csv) = (&it.store, "Title,Assignee\nSand,Day shift\n");
    import_text(store, &it.actor, "jobs.csv", csv, &Default::default()).await.unwrap();
    store.assign(&it.actor, &[it.id("Sand").await], (it.actor.user, true), "Assignee").await.unwrap();
    assert_eq!(values(store, &it.actor, "Sand").await.len(), 2);

    let other = fresh_workspace(store, &it.actor).await;
    let choices =
        ImportChoices { people: vec![("day shift".into(), "owner@example.com".into())], ..Default::default() };
    import_text(store, &other, "jobs.csv", csv, &choices).await.unwrap();
    let kinds: Vec<_> = store
        .properties(&other)
        .await
        .unwrap()
        .into_iter()
        .filter(|it| it.name != "Folder")
        .map(|it| (it.name, it.kind))
        .collect();
    assert_eq!(
        (kinds, values(store, &other, "Sand").await.len()),
        (vec![("Assignee".into(), PropertyKind::Person)], 1)
    );
}

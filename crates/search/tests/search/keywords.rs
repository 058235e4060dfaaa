use std::fs;

use domain::{PropertyKind, PropertyValue, TurnId};
use sidelong_search::{Choice, Search};
use sqlx::PgPool;
use store::{Surface, testing::Fixture};

use crate::find;

#[sqlx::test(migrations = false)]
async fn queries_find_the_right_notes_in_order_and_mark_what_matched(pool: PgPool) {
    let (it, search) = (Fixture::new(pool).await, Search::default());
    let notes = [
        ("Dessert", "Crème brûlée à Łódź"),
        ("Decomposed", "Une fête re\u{301}ussie"),
        ("Train", "Поезд ушёл"),
        ("Chinese", "明天下午讨论预算问题"),
        ("Japanese", "来週の会議は東京です"),
        ("Flags", "Set max_retry_count, pass --dry-run, in C++ at 50%. Nul\0 here 🌱"),
        ("Prose", "A dry run in C. The max retry count is 50. Count the max, retry, count."),
        ("Garden budget", "Seeds"),
        ("Minutes", &"The garden budget is late. ".repeat(5)),
        ("Shed", "A budget for the garden shed, paid with two payments"),
        ("Agenda", "Duas reuniões marcadas"),
        ("rm -rf notes", "Never again"),
        ("Anatomy", "Le cœur. كَتَبَ الوَلَدُ. בְּרֵאשִׁ֖ית"),
        ("Trip", "# Plan\n- [x] Book `two` [hotels](https://example.com)"),
    ];
    for (title, body) in notes {
        it.note(title, body, &[]).await;
    }
    let cases = [
        ("creme lodz", "Dessert", "[Crème] brûlée à [Łódź]"),
        ("bru\u{302}l", "Dessert", "Crème [brûlée] à Łódź"),
        ("réussie", "Decomposed", "Une fête [re\u{301}ussie]"),
        ("поезд", "Train", "[Поезд] ушёл"),
        ("预算", "Chinese", "明天下午讨论[预算]问题"),
        ("会議", "Japanese", "来週の[会議]は東京です"),
        ("max_retry_count", "Flags, Prose", "[max]_[retry]_[count]"),
        ("--dry-run", "Flags, Prose", "--[dry]-[run]"),
        ("C++", "Flags, Prose", "[C]++"),
        ("50%", "Flags, Prose", "[50]%"),
        ("🌱", "Flags", "[🌱]"),
        ("ardi", "", ""),
        ("arden", "Shed, Minutes, Garden budget", "g[arden]"),
        ("\"", "", ""),
        ("*", "", ""),
        ("\0", "", ""),
        ("Garden budget", "Garden budget, Minutes, Shed", ""),
        ("\"garden budget\"", "Garden budget, Minutes", ""),
        ("garden -late -seeds", "Shed", ""),
        ("garden shed", "Shed", "[garden] [shed]"),
        ("gardn sehd", "Shed", "[garden] [shed]"),
        ("payment", "Shed", "[payments]"),
        ("paymnet", "Shed", "[payments]"),
        ("hotel", "Trip", "Plan Book two [hotels]"),
        ("when is the train", "Train", ""),
        ("reuniao", "Agenda", "[reuniões]"),
        ("why was my shed so expensive?", "Shed", "[shed]"),
        ("rm -rf notes", "rm -rf notes", ""),
        ("coeur", "Anatomy", "[cœur]"),
        ("الولد", "Anatomy", "[الوَلَدُ]"),
        ("בראשית", "Anatomy", "[בְּרֵאשִׁ֖ית]"),
        ("xyzzy plugh", "", ""),
    ];
    for (query, titles, marks) in cases {
        let (found, snippet) = find(&search, &it, &it.actor, query).await;
        assert!(found == titles && snippet.contains(marks), "{query}: {found}: {snippet}");
    }
}

#[sqlx::test(migrations = false)]
async fn a_hidden_note_does_not_change_how_a_query_is_read(pool: PgPool) {
    let (it, search) = (Fixture::new(pool).await, Search::default());
    let model = it.actor.through(Surface::Chat(TurnId::random()));
    it.note("Open", "merges", &[]).await;
    let before = find(&search, &it, &model, "merkes").await;
    let secret = it.note("Secret", "merkes", &[]).await;
    it.store.hide_notes(&it.actor, &[secret], true).await.unwrap();
    assert_eq!((before.0.as_str(), &find(&search, &it, &model, "merkes").await), ("Open", &before));
    assert_eq!(find(&search, &it, &it.actor, "merkes").await.0, "Secret");
}

#[sqlx::test(migrations = false)]
async fn each_process_catches_up_with_what_another_saved(pool: PgPool) {
    let (it, processes) = (Fixture::new(pool).await, [Search::default(), Search::default()]);
    let note = it.note("Draft", "apples", &[]).await;
    for word in ["pears", "plums"] {
        it.write(note, "Draft", word).await;
        for search in &processes {
            assert_eq!(find(search, &it, &it.actor, word).await.0, "Draft");
            assert_eq!(find(search, &it, &it.actor, "apples").await.0, "");
        }
    }
}

#[sqlx::test(migrations = false)]
async fn the_text_of_a_file_is_found_while_it_is_attached(pool: PgPool) {
    let (it, search) = (Fixture::new(pool).await, Search::default());
    let note = it.note("Lease", "See the file.", &[]).await;
    assert_eq!(find(&search, &it, &it.actor, "deposit").await.0, "");
    let mut upload = it.store.begin_upload(&it.actor, note, "terms.txt").await.unwrap();
    upload.write(b"The d\xe9p\xf4t, or deposit, is two months.").await.unwrap();
    let file = it.store.finish_upload(&it.actor, note, &mut upload).await.unwrap();
    let (titles, snippet) = find(&search, &it, &it.actor, "depot deposit").await;
    assert!(titles == "Lease" && snippet.contains("terms.txt The [dépôt], or [deposit]"), "{snippet}");
    it.store.remove_attachment(&it.actor, note, file.id).await.unwrap();
    assert_eq!(find(&search, &it, &it.actor, "deposit").await.0, "");
}

#[sqlx::test(migrations = false)]
async fn an_index_on_disk_is_used_again_unless_it_is_lost_damaged_or_of_another_past(pool: PgPool) {
    let (it, folder) = (Fixture::new(pool).await, tempfile::tempdir().unwrap());
    let (start, index) =
        (|| Search::new(Some(folder.path()), Choice::Off), folder.path().join("0").join(it.actor.workspace.as_str()));
    let finds = async |search: &Search, word| find(search, &it, &it.actor, &format!("\"{word}\"")).await.0 == "Fruit";
    let unlogged = async |word: &str| {
        _ = sqlx::query("update notes set body = $1 where title = 'Fruit'").bind(word).execute(&it.pool).await.unwrap()
    };
    let note = it.note("Fruit", "apples", &[]).await;
    assert!(finds(&start(), "apples").await);

    // Only an index that is built anew sees what the log does not have.
    unlogged("pears").await;
    assert!(finds(&start(), "apples").await);
    let postings = fs::read_dir(&index)
        .unwrap()
        .map(|entry| entry.unwrap().path())
        .find(|path| path.extension().is_some_and(|it| it == "idx"));
    let mut bytes = fs::read(postings.as_ref().unwrap()).unwrap();
    bytes[20] ^= 1;
    fs::write(postings.unwrap(), bytes).unwrap();
    let running = start();
    assert!(finds(&running, "pears").await);

    for (word, kept) in [("figs", 0), ("limes", 30)] {
        unlogged(word).await;
        let files = fs::read_dir(&index).unwrap().map(|entry| entry.unwrap().path());
        for path in files.filter(|path| path.extension().is_some_and(|it| it == "idx" || it == "term")) {
            fs::File::options().write(true).open(path).unwrap().set_len(kept).unwrap();
        }
        assert!(finds(&running, word).await);
    }
    drop(running);

    unlogged("plums").await;
    sqlx::query("update changes set made_at = made_at - interval '1 day'").execute(&it.pool).await.unwrap();
    let (first, second) = (start(), start());
    assert!(finds(&first, "plums").await && finds(&second, "plums").await);

    fs::remove_dir_all(folder.path()).unwrap();
    it.write(note, "Fruit", "figs").await;
    assert!(finds(&first, "figs").await);
}

#[sqlx::test(migrations = false)]
async fn an_import_is_indexed_before_anybody_searches(pool: PgPool) {
    let (it, folder) = (Fixture::new(pool).await, tempfile::tempdir().unwrap());
    let notes = vec![domain::ImportedNote::new("a".into(), "Fruit".into(), "apples".into())];
    let imported = domain::Imported { notes, ..Default::default() };
    it.store.import(&it.actor, &imported, &Default::default(), &drop).await.unwrap();
    let search = Search::new(Some(folder.path()), Choice::Off);
    tokio::spawn(search.clone().work(it.store.clone()));
    let meta = folder.path().join("0").join(it.actor.workspace.as_str()).join("meta.json");
    let is_built = async {
        while !fs::read_to_string(&meta).is_ok_and(|meta| meta.contains("payload")) {
            tokio::time::sleep(std::time::Duration::from_millis(50)).await;
        }
    };
    tokio::time::timeout(std::time::Duration::from_secs(120), is_built).await.unwrap();
    assert_eq!(find(&search, &it, &it.actor, "apples").await.0, "Fruit");
}

#[sqlx::test(migrations = false)]
async fn a_note_is_found_by_its_values_and_by_an_alias_as_by_its_title(pool: PgPool) {
    let (it, search) = (Fixture::new(pool).await, Search::default());
    let (invoice, city) = (it.note("Invoice", "Unpaid", &[]).await, it.note("New York", "", &[]).await);
    it.note("Big Apple pie", "A big apple, a big apple, a big apple", &[]).await;
    assert_eq!(find(&search, &it, &it.actor, "northwind").await.0, "");
    let set = async |note, name, kind, options: &[String], value| {
        let property = it.store.create_property(&it.actor, name, kind, options).await.unwrap().value;
        it.store.set_property(&it.actor, note, property, Some(value)).await.map(|_| property).unwrap()
    };
    let client = set(invoice, "Client", PropertyKind::Text, &[], PropertyValue::Text("Northwind Ltd".into())).await;
    let aliases = vec!["NYC".to_owned(), "Big Apple".to_owned()];
    set(city, "aliases", PropertyKind::MultiSelect, &aliases, PropertyValue::Choices(aliases.clone())).await;
    assert_eq!(find(&search, &it, &it.actor, "northwind").await, ("Invoice".into(), "[Northwind] Ltd".into()));
    assert_eq!(find(&search, &it, &it.actor, "big apple").await.0, "New York, Big Apple pie");
    it.store.delete_property(&it.actor, client).await.unwrap();
    assert_eq!(find(&search, &it, &it.actor, "northwind").await.0, "");
}

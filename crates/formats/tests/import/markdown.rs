use domain::Remark;

use crate::{PNG, body, nesting, outline, read, zip};

#[test]
fn a_vault_brings_properties_tags_links_embeds_and_folders() {
    let trip = "---\r\ntags: [travel, \"#2026\"]\r\ncreated: 2026-01-05T09:30\r\nstart: 2026-03-04\r\nnights: 3\r\nwith:\r\n  - Crew\r\n---\r\n\
        See [[Packing#Socks]], [[Old/Packing|the old]] and [this](../Old/Packing.md). #soon `#no` #123\r\n![[map.png|300]] ![[Query.base]]";
    let files: [(&str, &[u8]); 9] = [
        ("Vault/Trips/Kyoto.md", trip.as_bytes()),
        ("Vault/Trips/Packing.md", b"![](../Files/map.png)"),
        ("Vault/Old/Packing.md", b"---\ntitle: Bags\n---\n"),
        ("Vault/Template.md", b"---\nstart: {{date}}\ntitle: Template\n---\nText"),
        ("Vault/Files/map.png", PNG),
        ("Vault/Files/spare.png", PNG),
        ("Vault/Query.base", b"views: []"),
        ("Vault/.obsidian/app.json", b"{}"),
        ("__MACOSX/Vault/._Template.md", b"\0\0\0"),
    ];
    let imported = read("Vault.zip", zip(files)).unwrap();
    let kyoto = "Kyoto #travel #2026 #soon Folder:Text=Trips start:Date=2026-03-04 nights:Number=3 with:MultiSelect=Crew +map.png";
    assert_eq!(outline(&imported), ["Bags Folder:Text=Old", "Template", kyoto, "Packing Folder:Text=Trips +map.png"]);
    assert_eq!(
        body(&imported, "Kyoto"),
        "See [[Packing#Socks]], [[Bags|the old]] and [[Bags|this]]. #soon `#no` #123\n![map.png|300](/files/ID/map.png) ![[Query.base]]"
    );
    assert_eq!(nesting(&imported), ["Old > Bags", "Trips > Kyoto", "Trips > Packing"]);
    assert_eq!(imported.notes[2].created_at, "2026-01-05T09:30:00Z".parse().ok());
    assert_eq!((body(&imported, "Template").as_str(), imported.files.len()), ("---\nstart: {{date}}\n---\nText", 1));
    let unused = |path: &str| Remark::UnusedFile { path: path.into() };
    assert_eq!(
        imported.remarks,
        [Remark::FrontMatterAsText { path: "Template.md".into() }, unused("Files/spare.png"), unused("Query.base")]
    );
}

#[test]
fn names_are_whole_without_the_flag_for_utf8_and_never_lead_upwards() {
    let mut bytes = zip([("../../ReunXXo.md", "Text"), ("C\u{61}fe\u{301}\\b.md", "")]);
    for at in 0..bytes.len() - 2 {
        if bytes[at..].starts_with(b"XX") {
            bytes[at..at + 2].copy_from_slice("ã".as_bytes());
        }
    }
    assert_eq!(outline(&read("a.zip", bytes).unwrap()), ["b Folder:Text=Café", "Reunão"]);
}

#[test]
fn a_page_beside_or_inside_a_folder_of_its_name_stands_for_it() {
    let files = ["Trips.md", "Trips/Kyoto.md", "Trips/Food/Food.md", "Trips/Food/Tea.md"].map(|path| (path, "Text"));
    let imported = read("a.zip", zip(files)).unwrap();
    let mut found = nesting(&imported);
    found.sort();
    assert_eq!(found, ["Food > Tea", "Trips > Food", "Trips > Kyoto"]);
    assert_eq!(imported.notes.len(), 4);
}

#[test]
fn a_kanban_file_is_a_board() {
    let file = "---\n\nkanban-plugin: board\n\n---\n\nAbout it\n\n## Now (2)\n\n- [ ] Sow #garden @{2026-03-04}\n\t- [x] Buy seeds\n\t\tsoon\n- [x] See [[Plan]]\n\n\
        ## Later\n\n## Out\n\n**Complete**\n- [x] Dig\n\n***\n\n## Archive\n\n- [x] Old\n\n%% kanban:settings\n```\n{}\n```\n%%";
    let imported = read("Plot.md", file).unwrap();
    let cards = [
        "Plot",
        "Sow @Now #garden Due:Date=2026-03-04",
        "See Plan @Now Marked complete:Checkbox=true",
        "Dig @Out",
        "Old #archived",
    ];
    assert_eq!(outline(&imported), cards);
    let columns: Vec<_> =
        imported.boards[0].columns.iter().map(|it| (it.name.as_str(), it.wip_limit, it.finished)).collect();
    assert_eq!(columns, [("Now", Some(2), None), ("Later", None, None), ("Out", None, Some(true))]);
    assert_eq!(
        ["Plot", "Sow", "See Plan"].map(|title| body(&imported, title)),
        ["About it", "- [x] Buy seeds\n\tsoon", "See [[Plan]]"]
    );
}

#[test]
fn pictures_come_from_properties_and_html_too_and_a_missing_one_is_reported() {
    let home =
        "---\ncover: \"[[a.png]]\"\n---\n<img width=3 src=\"b.png\"> ![[gone.png]] ![](https://example.com/c.png)";
    let whole = read("a.zip", zip([("Home.md", home.as_bytes()), ("a.png", PNG), ("b.png", PNG)])).unwrap();
    assert_eq!(outline(&whole), ["Home cover:Text=[[a.png]] +b.png +a.png"]);
    assert_eq!(whole.remarks, [Remark::MissingFile { title: "Home".into(), path: "gone.png".into() }]);
    assert_ne!(whole.notes[0].origin, read("Home.md", home).unwrap().notes[0].origin);
}

#[test]
fn a_link_in_a_property_leaves_its_name_there_and_goes_to_the_text() {
    let trip = "---\nloc: \"[[Places/Kyoto|there]]\"\n---\nTemples\n";
    let whole = read("a.zip", zip([("Trip.md", trip.as_bytes()), ("Places/Kyoto.md", b"Old")])).unwrap();
    assert!(outline(&whole).contains(&"Trip loc:Text=Kyoto".to_owned()), "{:?}", outline(&whole));
    assert_eq!(whole.notes.iter().find(|note| note.title == "Trip").unwrap().body, "Temples\n\n[[Kyoto|there]]\n");
}

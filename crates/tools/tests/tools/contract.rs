use serde_json::Value;
use sidelong_tools::{Access, Surfaces, catalogue};

/// Names and arguments are a public interface. Optional ones may be added here; none may go or become required.
const PUBLISHED: [(&str, &str); 32] = [
    (
        "get_board",
        "board? columns? tags? properties? contains? include_finished? limit? ignore_screen_filters? time_zone? \
         assignee?",
    ),
    (
        "list_notes",
        "tags? without_tags? board? columns? without_columns? finished? properties? created? updated? moved? contains? \
         trashed? archived? under? sort? limit? cursor? time_zone? assignee?",
    ),
    ("get_notes", "ids offset?"),
    ("search_notes", "query mode? tags? board? limit?"),
    ("get_workspace", "time_zone?"),
    ("get_screen", ""),
    ("list_boards", "cursor?"),
    ("list_tags", "contains? cursor?"),
    ("list_changes", "note? actor? when? limit? cursor? time_zone?"),
    ("get_note_version", "id version diff? offset?"),
    ("read_attachment", "id offset?"),
    ("create_notes", "notes time_zone?"),
    ("edit_note_text", "id mode text find? expected_version?"),
    (
        "update_notes",
        "ids? where? title? add_tags? remove_tags? set_properties? clear_properties? pinned? archived? parent? repeat? repeat_from? remind? is_template? comment? time_zone?",
    ),
    ("duplicate_note", "id title? include_board?"),
    ("move_cards", "ids? where? column? board? position? before? off_board? time_zone?"),
    ("trash_notes", "ids? where? time_zone?"),
    ("restore_notes", "ids"),
    ("undo_changes", "change_ids"),
    ("create_board", "note columns?"),
    ("delete_board", "board"),
    ("create_column", "name board? finished? wip_limit? before?"),
    ("update_column", "column board? name? finished? wip_limit? before?"),
    ("delete_column", "column board? move_cards_to?"),
    ("update_tag", "tag name? color? merge_into?"),
    ("delete_tag", "tag"),
    ("create_property", "name type options?"),
    ("update_property", "property name? add_options? rename_options? remove_options? type? merge_into? is_due_date?"),
    ("delete_property", "property"),
    ("create_upload", "filename"),
    ("attach_upload", "upload_id note"),
    ("list_workspaces", ""),
];

#[test]
fn the_tools_and_their_arguments_are_the_published_ones() {
    assert_eq!(catalogue().len(), PUBLISHED.len());
    for (index, (tool, (name, arguments))) in catalogue().iter().zip(PUBLISHED).enumerate() {
        let fields = tool.parameters["properties"].as_object().unwrap();
        let required = tool.parameters["required"].as_array().cloned().unwrap_or_default();
        let marked = fields
            .keys()
            .map(|key| if required.contains(&key.as_str().into()) { key.clone() } else { format!("{key}?") });
        assert_eq!(
            (tool.name, marked.collect::<Vec<_>>().join(" ").as_str()),
            (name, format!("{arguments} workspace?").trim())
        );
        assert_eq!(tool.surfaces, if index < 29 { Surfaces::Both } else { Surfaces::McpOnly }, "{name}");
        assert!(tool.core_arguments.iter().all(|essential| fields.contains_key(*essential)), "{name}");
        assert!(required.iter().all(|key| tool.core_arguments.contains(&key.as_str().unwrap())), "{name}");
        let reads = ["get_", "list_", "search_", "read_"].iter().any(|verb| name.starts_with(verb));
        assert_eq!(tool.access == Access::Reads, reads, "{name}");
    }
}

#[test]
fn every_schema_is_one_that_any_client_takes() {
    fn check(schema: &Value) {
        let known = ["type", "description", "properties", "required", "items", "enum"];
        assert!(schema.as_object().unwrap().keys().all(|key| known.contains(&key.as_str())), "{schema}");
        assert!(
            ["object", "array", "string", "integer", "boolean"].contains(&schema["type"].as_str().unwrap()),
            "{schema}"
        );
        schema["properties"]
            .as_object()
            .into_iter()
            .flat_map(|fields| fields.values())
            .chain(schema.get("items"))
            .for_each(check);
    }
    for tool in catalogue() {
        assert!(tool.name.len() <= 40 && tool.name.bytes().all(|c| c.is_ascii_lowercase() || c == b'_'));
        assert!((1..2_000).contains(&tool.description.len()) && tool.parameters["type"] == "object", "{}", tool.name);
        check(&tool.parameters);
        if let Some(zone) = tool.parameters["properties"].get("time_zone") {
            assert!(zone["description"].as_str().unwrap().contains("UTC"), "{}", tool.name);
        }
    }
}

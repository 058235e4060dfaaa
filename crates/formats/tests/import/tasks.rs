//! Dates, repeats and state from task managers.

use domain::{Imported, Remark};

use crate::{body, outline, read};

fn cards(imported: &Imported) -> Vec<String> {
    outline(imported).into_iter().filter(|line| line.contains(" @")).collect()
}

fn rules(imported: &Imported) -> Vec<(&str, bool)> {
    imported
        .notes
        .iter()
        .filter_map(|note| note.schedule.repeat.as_ref())
        .map(|it| (it.rule.as_str(), it.from_completion))
        .collect()
}

#[test]
fn a_kanban_board_is_read_by_its_own_settings_and_the_tasks_plugins_marks() {
    let board = "---\nkanban-plugin: board\n---\n\n## Offen\n\n- [ ] Sand @{03.02.27} ^k3j9x1\n\
        - [ ] Water ⏫ 🔁 every week 🛫 2027-02-01 📅 2027-02-05\n\n## Abgelegt\n\n**Fertiggestellt**\n- [x] Buy\n\n\
        %% kanban:settings\n```\n{\"kanban-plugin\":\"board\",\"date-format\":\"DD.MM.YY\"}\n```\n%%";
    let imported = read("Hall.md", board).unwrap();
    let expected = [
        "Sand @Offen Due:Date=2027-02-03",
        "Water @Offen Due:Date=2027-02-05 Start:Date=2027-02-01 Priority:Select=High",
        "Buy @Abgelegt",
    ];
    assert_eq!(cards(&imported), expected);
    assert_eq!((rules(&imported), imported.boards[0].columns[1].finished), (vec![("FREQ=WEEKLY", false)], Some(true)));
}

#[test]
fn todoist_gives_sections_dates_repeats_priorities_and_subtasks() {
    let csv = "TYPE,CONTENT,DESCRIPTION,PRIORITY,INDENT,AUTHOR,RESPONSIBLE,DATE,DATE_LANG,TIMEZONE\n\
        section,Hall,,,,,,,,\n\
        task,Sand @diy,The floor,1,1,,,2027-02-03,en,UTC\n\
        note,Borrow the machine,,,,,,,,\n\
        task,Sweep,,4,2,,,at the full moon,en,UTC\n\
        task,Water,,4,1,,,every! 3 days,en,UTC\n";
    let imported = read("Home [123].csv", csv).unwrap();
    assert_eq!(cards(&imported)[..2], ["Sand @Hall #diy Due:Date=2027-02-03 Priority:Select=Urgent", "Sweep @Hall"]);
    assert_eq!(
        [body(&imported, "Sand"), body(&imported, "Sweep")],
        ["The floor\n\nBorrow the machine", "Due: at the full moon"]
    );
    assert_eq!((rules(&imported), imported.relations[0].values.len()), (vec![("FREQ=DAILY;INTERVAL=3", true)], 1));
    assert!(
        matches!(imported.remarks[..], [Remark::UnreadableDate { .. }, Remark::DateGuessed { .. }]),
        "{:?}",
        imported.remarks
    );
}

#[test]
fn ticktick_keeps_what_is_completed_and_whole_days_in_their_zone() {
    let csv = "\"Date: 2027-01-01+0000\"\n\
        List Name,Title,Content,Is Check list,Due Date,Repeat,Priority,Status,Timezone,Is All Day\n\
        Home,Sand,\"▫Coarse\n▪Fine\",Y,2027-02-02T15:00:00+0000,FREQ=MONTHLY,5,0,Asia/Tokyo,true\n\
        Home,Buy,,N,2027-02-01T10:30:00+0000,,0,2,UTC,false\n";
    let imported = read("backup.csv", csv).unwrap();
    assert_eq!(
        cards(&imported),
        ["Sand @To Do Due:Date=2027-02-03 Priority:Select=High", "Buy @Done Due:Date=2027-02-01T10:30"]
    );
    assert_eq!(
        (body(&imported, "Sand").as_str(), rules(&imported)),
        ("- [ ] Coarse\n- [x] Fine", vec![("FREQ=MONTHLY", false)])
    );
}

#[test]
fn trello_counts_the_comments_that_its_export_left_out() {
    let board = r#"{"name":"Hall","lists":[{"id":"l","name":"Open"}],"actions":[],
        "cards":[{"id":"c","idList":"l","name":"Sand","badges":{"comments":4}}]}"#;
    assert_eq!(read("a.json", board).unwrap().remarks, [Remark::CommentsMissing { missing: 4, all: 4 }]);
}

#[test]
fn a_kanban_card_keeps_the_words_after_a_tag_a_second_date_and_that_it_was_cancelled() {
    let board = "---\nkanban-plugin: board\n---\n\n## Open\n\n- [ ] 买书 #读书，明天再说。\n- [-] Sand\n- [ ] Oil @{2027-02-03} 📅 2027-02-05\n";
    let imported = read("Hall.md", board).unwrap();
    let expected =
        ["买书 #读书，明天再说。 @Open #读书", "Sand @Open #won't do", "Oil 📅 2027-02-05 @Open Due:Date=2027-02-03"];
    assert_eq!((cards(&imported), imported.remarks.len()), (expected.map(String::from).to_vec(), 1));
}

#[test]
fn a_time_moves_from_its_own_zone_and_what_is_not_read_is_named() {
    let csv = "TYPE,CONTENT,PRIORITY,INDENT,DATE,TIMEZONE,MOOD\ntask,Call,4.0,1.0,2027-02-03 10:00,Asia/Tokyo,calm\n";
    let imported = read("Home.csv", csv).unwrap();
    assert_eq!(cards(&imported), ["Call @To Do Due:Date=2027-02-03T01:00"]);
    assert_eq!(imported.remarks, [Remark::ColumnSkipped { name: "MOOD".into() }]);

    let csv = "List Name,Title,Is Check list,Due Date,Repeat,Status,Timezone,Is All Day\n\
        Home,Sand,N,2027-02-02T15:00:00+0000,FREQ=DAILY;TT_SKIP=WEEKEND,0,Asia/Tokyo,TRUE\n";
    let imported = read("backup.csv", csv).unwrap();
    assert_eq!((cards(&imported), rules(&imported)), (vec!["Sand @To Do Due:Date=2027-02-03".to_owned()], vec![]));
    assert!(matches!(imported.remarks[..], [Remark::RuleAsText { .. }]));
}

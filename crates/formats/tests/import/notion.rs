use crate::{PNG, body, nesting, outline, read, zip};

/// Each `$a` stands for an id.
fn export(files: &[(&str, &str)]) -> Vec<u8> {
    let with_ids = |text: &str| {
        ('a'..='f')
            .fold(text.to_owned(), |text, digit| text.replace(&format!("${digit}"), &digit.to_string().repeat(32)))
    };
    let bytes = |text: &str| if text == "PNG" { PNG.to_vec() } else { with_ids(text).into() };
    zip([("Part-1.zip", zip(files.iter().map(|(path, text)| (format!("Export/{}", with_ids(path)), bytes(text)))))])
}

#[test]
fn a_database_with_a_status_is_a_board_and_each_page_comes_once() {
    let files = [
        ("Home $a.md", "# Home: 2026\n\n[Work](Home%20$a/Work%20$b.csv), [next](https://www.notion.so/Call-$c?pvs=21)"),
        ("Home $a/Work $b.csv", "What,Status\nCall,Done\n"),
        (
            "Home $a/Work $b_all.csv",
            "What,Status,Part of\nCall,Done,\nCall,Not started,Home (../Home%20$a.md)\nNo page,Done,\n",
        ),
        ("Home $a/Work/Call $c.md", "# Call\n\nStatus: Not started\n\nAgain ![](Call/a%20b.png)"),
        ("Home $a/Work/Call $d.md", "# Call\n\nStatus: Done"),
        ("Home $a/Work/Call/a b.png", "PNG"),
        ("index.html", "<ul></ul>"),
    ];
    let imported = read("Notion.zip", export(&files)).unwrap();
    let expected = [
        "Home: 2026",
        "Call @Not started Part of:Text=Home Folder:Text=Home/Work +a b.png",
        "Call @Done Folder:Text=Home/Work",
        "Work Folder:Text=Home",
        "No page @Done Folder:Text=Home/Work",
    ];
    assert_eq!(outline(&imported), expected);
    assert_eq!(
        [body(&imported, "Home: 2026"), body(&imported, "Call")],
        ["[[Work]], [[Call|next]]", "Again ![](/files/ID/a-b.png)"]
    );
    assert_eq!((nesting(&imported), imported.notes.len()), (vec!["Home: 2026 > Work".to_owned()], 5));
    assert_eq!(imported.remarks.len(), 2);
}

#[test]
fn html_pages_become_markdown_with_their_properties() {
    let row = r#"<h1 class="page-title">Call</h1><table class="properties"><tbody>
        <tr class="property-row"><th>Status</th><td><span class="status-value">Doing</span></td></tr>
        <tr class="property-row"><th>Tags</th><td><span class="selected-value">a</span><span class="selected-value">b</span></td></tr>
        <tr class="property-row"><th>Paid</th><td><div class="checkbox checkbox-on"></div></td></tr></tbody></table>
        <div class="page-body"><ul class="to-do-list"><li><div class="checkbox checkbox-on"></div> <span>Ring</span></li></ul><ul
        class="to-do-list"><li><div class="checkbox checkbox-off"></div> <span><del>Write</del></span></li></ul><script>no</script></div>"#;
    let files = [
        ("Work $b.html", r#"<h1 class="page-title">Work</h1><div class="page-body"></div>"#),
        ("Work $b/Call $c.html", row),
    ];
    let imported = read("Notion.zip", export(&files)).unwrap();
    assert_eq!(outline(&imported), ["Work", "Call @Doing #a #b Paid:Checkbox=true Folder:Text=Work"]);
    assert_eq!(body(&imported, "Call"), "- [x] Ring\n- [ ] ~~Write~~");
}

#[test]
fn a_page_with_a_relative_date_in_its_title_finds_its_row() {
    let files = [
        ("Log $a_all.csv", "Day,Miles\n\"@March 3, 2026 \",5\n\"@March 4, 2026 \",7\n"),
        ("Log $a/@Today $b.md", "# @Today\n\nMiles: 7\n\nRain"),
        ("Log $a/@Today $c.md", "# @Today\n\nMiles: 0"),
        ("Log $a/@Yesterday $d.md", "# @Yesterday\n\nMiles: 5"),
    ];
    let imported = read("Notion.zip", export(&files)).unwrap();
    let expected = ["@March 4, 2026 Miles:Number=7", "@Today Miles:Number=0", "@March 3, 2026 Miles:Number=5"];
    assert_eq!(outline(&imported), expected.map(|line| format!("{line} Folder:Text=Log")));
    assert_eq!([body(&imported, "@March 4, 2026"), body(&imported, "@Today")], ["Rain", ""]);
}

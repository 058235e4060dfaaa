use domain::{Ambiguity, ColumnRole, ImportChoices, Tz};

use crate::{body, outline, read, read_with, utf16, zip};

const CLEAN: &str = "Title,Status,Tags,Due,Cost,Paid,Code,Description
Café order,To Do,\"shop, food\",2026-03-21,1234.5,yes,007,\"Two lines
and \"\"quotes\"\"\"
Fix gate,Done,,2026-03-04,0.25,no,012,
Paint,to do,shop,,,,,
";
const EXPECTED: [&str; 4] = [
    "Chores",
    "Café order @To Do #shop #food Due:Date=2026-03-21 Cost:Number=1234.5 Paid:Checkbox=true Code:Text=007",
    "Fix gate @Done Due:Date=2026-03-04 Cost:Number=0.25 Paid:Checkbox=false Code:Text=012",
    "Paint @To Do #shop",
];

#[test]
fn a_table_reads_the_same_however_it_was_saved() {
    let parted = |by: &str| CLEAN.replace(',', by).replace(&format!("shop{by} "), "shop, ");
    let dated = |first, second| CLEAN.replace("2026-03-21", first).replace("2026-03-04", second);
    let variants: Vec<Vec<u8>> = vec![
        CLEAN.into(),
        CLEAN.trim_end().into(),
        format!("\u{feff}{}\u{1a}", CLEAN.replace('\n', "\r\n")).into(),
        CLEAN.replace('\n', "\r").into(),
        utf16(&format!("\u{feff}{}", parted("\t")), u16::to_le_bytes),
        utf16(&format!("\u{feff}{CLEAN}"), u16::to_be_bytes),
        encoding_rs::WINDOWS_1252.encode(CLEAN).0.into(),
        parted(";").into(),
        parted(";").replace("1234.5", "1.234,50").replace("0.25", "0,25").into(),
        format!("sep=|\n{}", parted("|")).into(),
        format!("Tasks,,,,,,,\nMade on:,Monday\n\n,,,,,,,\n{}\n,,,\n", CLEAN.replace("\nFix", "\n\n,,,,,,,\nFix"))
            .into(),
        CLEAN.replace("Title,Status,Tags", " TÂCHE ,colonne,Étiquettes").replace("yes", "Oui").into(),
        CLEAN.replace("Title,Status,Tags", "Nome,Seção,Rótulos").into(),
        dated("21/03/2026", "04/03/2026").into(),
        dated("3/21/26", "3/4/26").into(),
        dated("21 mars 2026", "\"March 4, 2026\"").into(),
    ];
    for (index, variant) in variants.iter().enumerate() {
        let imported = read("Chores.csv", variant).unwrap();
        assert_eq!(outline(&imported), EXPECTED, "variant {index}");
        assert_eq!(
            (body(&imported, "Café order").as_str(), imported.questions.len()),
            ("Two lines\nand \"quotes\"", 0)
        );
    }
}

#[test]
fn what_reads_two_ways_is_asked_about() {
    let file = "Name,Due,Cost\nRent,03/04/2026,\"1,250\"\n";
    let (column, value) = (String::from, String::from);
    let questions = [
        Ambiguity::DayOrMonth { column: column("Due"), value: value("03/04/2026") },
        Ambiguity::DecimalMark { column: column("Cost"), value: value("1,250") },
    ];
    assert_eq!(read("Bills.csv", file).unwrap().questions, questions);
    for (answer, values) in [(true, "2026-04-03 Cost:Number=1.25"), (false, "2026-03-04 Cost:Number=1250")] {
        let choices = ImportChoices { day_first: Some(answer), decimal_comma: Some(answer), ..Default::default() };
        let imported = read_with("Bills.csv", file, &choices, Tz::UTC).unwrap();
        assert_eq!(
            (outline(&imported), imported.questions),
            (vec![format!("Rent Due:Date={values} Folder:Text=Bills")], vec![])
        );
    }
}

#[test]
fn names_with_underscores_are_known_and_a_view_has_the_order_of_the_file() {
    assert_eq!(
        outline(&read("a.csv", "task_id,task_name,list_name\n7,Sow,Now\n").unwrap()),
        ["a", "Sow @Now task_id:Number=7"]
    );
    let imported = read("a.csv", "Name,Size,Labels,Age\nOak,3,tree,90\n").unwrap();
    assert_eq!(
        imported.views[0].view.fields.iter().map(domain::Field::parameter).collect::<Vec<_>>(),
        ["Size", "tags", "Age"]
    );
}

#[test]
fn chosen_roles_count_above_names() {
    let roles = [("Stage", ColumnRole::Status), ("what", ColumnRole::Title), ("Secret", ColumnRole::Skip)];
    let choices =
        ImportChoices { roles: roles.map(|(name, role)| (name.to_owned(), role)).into(), ..Default::default() };
    let imported =
        read_with("Deals.tsv", "Name\tWhat\tStage\tSecret\nMill\tFlour\tWon\t1\n", &choices, Tz::UTC).unwrap();
    assert_eq!(outline(&imported), ["Deals", "Flour @Won Name:Text=Mill"]);
}

#[test]
fn a_lone_column_keeps_its_commas_and_a_cell_without_a_header_stays() {
    let titles = |file| outline(&read("a.csv", file).unwrap()).join("|").replace(" Folder:Text=a", "");
    assert_eq!(titles("Task\nEggs, milk\nEggs, milk\n"), "Eggs, milk|Eggs, milk");
    assert_eq!(titles("No,What\n1,Eggs,extra\n2,Milk\n"), "Eggs No:Number=1 Column 3:Text=extra|Milk No:Number=2");
}

#[test]
fn a_workbook_has_typed_cells() {
    let text = |at: &str, text: &str| format!(r#"<c r="{at}" t="inlineStr"><is><t>{text}</t></is></c>"#);
    let header: String =
        ["Task", "List", "Due", "Cost", "Paid"].iter().zip('A'..).map(|(it, at)| text(&format!("{at}3"), it)).collect();
    let typed = r#"<c r="C900" s="1"><v>46085</v></c><c r="D900"><v>1.125</v></c><c r="E900" t="b"><v>1</v></c>"#;
    let rows = [text("A1", "Spring"), header, text("A900", "Sow") + &text("B900", "Now") + typed].join("</row><row>");
    let link = |target| format!(r#"<Relationships><Relationship Id="a" {target}/></Relationships>"#);
    let kind = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";
    let workbook = zip([
        ("_rels/.rels", link(format!(r#"Type="{kind}/officeDocument" Target="xl/workbook.xml""#))),
        ("xl/_rels/workbook.xml.rels", link(format!(r#"Type="{kind}/worksheet" Target="worksheets/a.xml""#))),
        ("xl/workbook.xml", r#"<workbook><sheets><sheet name="Sheet1" r:id="a"/></sheets></workbook>"#.into()),
        (
            "xl/styles.xml",
            r#"<styleSheet><cellXfs><xf numFmtId="0"/><xf numFmtId="14"/></cellXfs></styleSheet>"#.into(),
        ),
        ("xl/worksheets/a.xml", format!("<worksheet><sheetData><row>{rows}</row></sheetData></worksheet>")),
    ]);
    let expected = ["Plot", "Sow @Now Due:Date=2026-03-04 Cost:Number=1.125 Paid:Checkbox=true"];
    assert_eq!(outline(&read("Plot.xlsx", workbook).unwrap()), expected);
}

#[test]
fn a_first_row_of_values_is_a_note_and_a_verbatim_column_keeps_its_zeros() {
    let choices = ImportChoices { roles: vec![("Column 2".into(), ColumnRole::Verbatim)], ..Default::default() };
    let imported = read_with("a.csv", "App,1.100\nSite,2.0\n", &choices, Tz::UTC).unwrap();
    assert_eq!(outline(&imported), ["App Column 2:Text=1.100 Folder:Text=a", "Site Column 2:Text=2.0 Folder:Text=a"]);
}

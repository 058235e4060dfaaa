use super::*;

#[test]
fn nothing_runs_or_loads() {
    let html = to_html("<script>x</script>\n\n![chart](https://example.com/a.png) [go](javascript:x)", |_| true);
    assert!(html.contains("&lt;script&gt;") && !html.contains("<img") && !html.contains("javascript"), "{html}");
    assert!(html.contains(r#"<a href="https://example.com/a.png" rel="noopener noreferrer">chart</a> go"#), "{html}");
}

#[test]
fn only_known_notes_become_links() {
    let html = to_html("[Real](note:aaaaaaaaaa) [Invented](note:bbbbbbbbbb)", |id| id.as_str() == "aaaaaaaaaa");
    assert_eq!(html, "<p><a href=\"?note=aaaaaaaaaa\" rel=\"noopener noreferrer\">Real</a> Invented</p>\n");
}

#[test]
fn a_guest_gets_the_notes_own_pictures_and_no_way_to_other_notes() {
    let markdown = "![Plan](/files/aaaaaaaaaa/plan.png) ![Far](https://example.com/a.png) [[bbbbbbbbbb|Other]] [Too](note:bbbbbbbbbb)";
    let html = guest_html(markdown.into(), "/shared/secret/note".into(), Embeds::new()).collect::<String>();
    assert!(html.contains(r#"<img src="/shared/secret/note/aaaaaaaaaa" alt="Plan">"#), "{html}");
    assert!(html.matches("<img").count() == 1 && html.contains("Other Too") && !html.contains("bbbb"), "{html}");
}

#[test]
fn a_mention_is_bold_outside_code() {
    let person =
        domain::Person { id: "aaaaaaaaaa".parse().unwrap(), name: "R&D".into(), email: "a@example.com".into() };
    let html = comment_html("Ask @r&d, not `@R&D`", &[Member { person, role: domain::Role::Editor }], &HashMap::new());
    assert_eq!(html, "<p>Ask <strong>@r&amp;d</strong>, not <code>@R&amp;D</code></p>\n");
}

#[test]
fn a_comment_links_to_the_notes_that_exist() {
    let targets = HashMap::from([("trip plan".to_owned(), "aaaaaaaaaa".parse().unwrap())]);
    let html = comment_html("[[Trip plan|See]] [[Gone]] `[[Trip plan]]`", &[], &targets);
    let link = r#"<a href="?note=aaaaaaaaaa" rel="noopener noreferrer">See</a>"#;
    assert_eq!(html, format!("<p>{link} Gone <code>[[Trip plan]]</code></p>\n"));
}

#[test]
fn a_long_text_in_pieces_reads_as_it_would_whole() {
    let lines = |line: fn(usize) -> String| (0..6_000).map(line).collect::<String>();
    let texts = [
        format!("Before\n\n| a | b |\n|---|--:|\n{}\nAfter", lines(|row| format!("| row {row} | *{row}* |\n"))),
        format!("| a | b |\n|-|-|\n{}", lines(|_| "| - | - |\n".into())),
        format!("```\n{}```\nAfter", lines(|line| format!("# no heading {line}\n\n"))),
        format!("{}[home]: http://a.test", lines(|line| format!("Go [home] {line}.\n\n"))),
    ];
    for text in texts {
        let pieces: Vec<_> = guest_html(text.clone(), String::new(), Embeds::new()).collect();
        assert!(pieces.len() > 1 && pieces.concat() == to_html(&text, |_| false), "{}", &text[..20]);
    }
    let line: Vec<_> = guest_html("*word* é".repeat(30_000), String::new(), Embeds::new()).collect();
    assert!(line.len() > 3 && line.concat().matches("<em>word</em>").count() == 30_000);
}

#[test]
fn short_rows_under_a_wide_header_keep_their_words_and_do_not_grow_without_bound() {
    let text = format!("{}\n{}\n{}<last>", "|a".repeat(4_000), "|-".repeat(4_000), "x\n".repeat(50_000));
    let html: String = guest_html(text, String::new(), Embeds::new()).collect();
    assert!(html.len() < 8 << 20 && html.matches('x').count() == 50_000 && html.ends_with("&lt;last></pre>"));
}

#[test]
fn obsidians_additions_are_rendered_and_their_text_stays_text() {
    let cases = [
        ("==Now== for $5 or $6", "<mark>Now</mark> for $5 or $6"),
        ("$a<b$", r#"<span data-math-style="inline">a&lt;b</span>"#),
        ("$$\na\n\nb\n$$", r#"<div data-math-style="display">"#),
        ("```mermaid\nA --> B\n```", r#"<code class="language-mermaid">A --&gt; B"#),
        ("> [!TIP] Go *on*\n> Text", "<div data-callout=\"tip\"><div class=\"callout-title\">\n<p>Go <em>on</em></p>"),
        ("> [!faq]-\n> Text", r#"<details data-callout="faq"><summary class="callout-title">Faq</summary>"#),
        (
            "<details>\n<summary>More <b></summary>\n\nText\n\n</details>",
            "<summary>More &lt;b&gt;</summary>\n<p>Text</p>\n</details>",
        ),
        ("So[^a].\n\n[^a]: Why", r##"So<sup><a href="#fn-a" rel="noopener noreferrer">a</a></sup>."##),
        (&format!("Far[^a].\n\n{}[^a]: Why", "Words.\n\n".repeat(9_000)), r##"<a href="#fn-a""##),
        ("Match [^a-z] here", "Match [^a-z] here"),
        ("[^a]: Its mark is in another piece.", r#"<div class="footnote" id="fn-a"><sup>a</sup>"#),
        ("![Plan|300](/files/aaaaaaaaaa/a.png)", r#"<img src="/shared/s/aaaaaaaaaa" alt="Plan" width="300">"#),
        ("![[Other]] ![[Secret]]", "<div>Shown</div> Secret"),
    ];
    for (markdown, expected) in cases {
        let embeds = Embeds::from([("other".to_owned(), "<div>Shown</div>".to_owned())]);
        let html: String = guest_html(markdown.into(), "/shared/s".into(), embeds).collect();
        assert!(html.contains(expected), "{html}");
    }
}

#[test]
fn an_embed_that_is_repeated_without_end_turns_into_its_name() {
    let embeds = || Embeds::from([("a".to_owned(), "y".repeat(20_000))]);
    let drawn = |times| embed_html("", &"![[A]] ".repeat(times), None, &HashMap::new(), embeds()).matches('y').count();
    assert_eq!([3, 3_000].map(drawn), [3 * 20_000, 14 * 20_000]);
}

#[test]
fn checklists_keep_their_ticks() {
    let html = to_html("- [x] one\n- [ ] two", |_| true);
    assert_eq!((html.matches("<input").count(), html.matches("checked").count()), (2, 1));
}

#[test]
fn absurd_nesting_keeps_its_words() {
    let html = to_html(&format!("{} deep", ">".repeat(5_000)), |_| true);
    assert!(html.contains("deep") && html.matches("<blockquote>").count() <= MAX_DEPTH);
}

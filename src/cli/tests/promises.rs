use std::{collections::BTreeSet, fs};

use serde_json::Value;

use super::{arguments, commands};

/// Begins a line that says what a caller must give. What follows, up to the last word, names the command or object.
const NEEDS: &str = "needs ";

#[test]
fn what_each_release_took_is_still_taken() {
    let now = interface();
    if let Ok(release) = std::env::var("SIDELONG_RELEASE") {
        let lines: String = now.iter().map(|line| format!("{line}\n")).collect();
        fs::write(format!("tests/releases/{release}/interface.txt"), lines).unwrap();
    }
    for release in fs::read_dir("tests/releases").unwrap() {
        let path = release.unwrap().path().join("interface.txt");
        let then = fs::read_to_string(&path).unwrap().lines().map(str::to_owned).collect();
        assert_eq!(breaks(&then, &now), [""; 0], "{}", path.display());
    }
}

#[test]
fn a_removal_or_a_new_demand_is_a_break_and_an_addition_is_not() {
    let lines = |text: &str| text.split(',').map(str::to_owned).collect();
    let then = lines("tool a,tool a x,tool a y,needs tool a x");
    assert_eq!(breaks(&then, &lines("tool a,tool a x,tool a y,tool a z,tool b,tool b x,needs tool b x")), [""; 0]);
    assert_eq!(breaks(&then, &lines("tool a,tool a x,tool a z,needs tool a z")), ["tool a y", "needs tool a z"]);
}

fn breaks(then: &BTreeSet<String>, now: &BTreeSet<String>) -> Vec<String> {
    let gone = then.difference(now).filter(|line| !line.starts_with(NEEDS));
    let is_of_old = |need: &str| need.rsplit_once(' ').is_some_and(|(owner, _)| then.contains(owner));
    gone.chain(now.difference(then).filter(|line| line.strip_prefix(NEEDS).is_some_and(is_of_old))).cloned().collect()
}

/// One line for each thing that a program could rely on.
fn interface() -> BTreeSet<String> {
    let mut lines = BTreeSet::new();
    for (words, command) in commands() {
        for argument in arguments(&command) {
            let value = if argument.get_action().takes_values() { "=" } else { "" };
            let flags =
                argument.get_long_and_visible_aliases().into_iter().flatten().map(|it| format!("--{it}{value}"));
            let names: Vec<_> = flags.chain(argument.get_index().map(|place| format!("#{place}"))).collect();
            let choices = argument.get_possible_values().into_iter().filter(|_| !value.is_empty());
            lines.extend(names.iter().map(|name| format!("{words} {name}")));
            lines.extend(choices.map(|choice| format!("{words} {} {}", names[0], choice.get_name())));
            lines.extend(argument.is_required_set().then(|| format!("{NEEDS}{words} {}", names[0])));
            lines.extend(argument.get_env().map(|name| format!("setting {}", name.display())));
        }
        lines.insert(words);
    }
    tools::catalogue().iter().for_each(|tool| describe(format!("tool {}", tool.name), &tool.parameters, &mut lines));
    lines
}

fn describe(path: String, schema: &Value, lines: &mut BTreeSet<String>) {
    let texts = |key: &str| schema[key].as_array().into_iter().flatten().flat_map(Value::as_str);
    lines.extend(texts("required").map(|name| format!("{NEEDS}{path} {name}")));
    lines.extend(texts("enum").map(|choice| format!("{path} = {choice}")));
    for (name, field) in schema["properties"].as_object().into_iter().flatten() {
        describe(format!("{path} {name}"), field, lines);
    }
    if let Some(item) = schema.get("items") {
        describe(format!("{path}[]"), item, lines);
    }
    lines.insert(format!("{path}: {}", schema["type"].as_str().unwrap()));
    lines.extend(schema.get("properties").map(|_| path));
}

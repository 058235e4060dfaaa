use std::fs;

use clap::Arg;
use serde_json::Value;
use tools::{Access, Surfaces};

use super::{arguments, commands};

const NOTICE: &str = "`scripts/snapshot` writes this page from the code.";

#[test]
fn the_reference_of_commands_and_settings_is_current() {
    let commands = commands();
    let mut page = format!(
        "# Commands and settings\n\n{NOTICE} [Scripts and limits](../settings.md) has the rest.\n\n## Settings\n\n\
         Each is read from the environment, unless its flag is given. The last three serve every command.\n\n\
         | Setting | Flag | Meaning |\n|---|---|---|\n"
    );
    for setting in arguments(&commands[0].1) {
        let (name, flag) = (setting.get_env().unwrap().display(), setting.get_long().unwrap());
        page += &format!("| `{name}` | `--{flag}` | {} |\n", help(setting));
    }
    page += "\n## Commands\n";
    for (words, command) in &commands {
        let own: Vec<_> = arguments(command).filter(|argument| argument.get_env().is_none()).collect();
        let needed: String = own.iter().filter(|it| it.is_required_set()).map(|it| format!(" {it}")).collect();
        page += &format!("\n### `{words}{needed}`\n\n{}.\n", command.get_about().unwrap());
        let lines = own.iter().filter(|it| it.get_help().is_some()).map(|it| format!("- `{it}`: {}\n", help(it)));
        page.extend(Some(format!("\n{}", lines.collect::<String>())).filter(|list| list.len() > 1));
    }
    compare("docs/reference/commands.md", &page);
}

fn help(argument: &Arg) -> String {
    let mut text =
        argument.get_help().unwrap().to_string().replace(" [default: ", ". Default: ").replace(']', "") + ".";
    if argument.get_action().takes_values() {
        let choices: Vec<_> = argument.get_possible_values().iter().map(|it| format!("`{}`", it.get_name())).collect();
        text.extend((!choices.is_empty()).then(|| format!(" One of {}.", choices.join(", "))));
        text.extend(argument.get_default_values().iter().map(|value| format!(" Default: `{}`.", value.display())));
    }
    text
}

#[test]
fn the_reference_of_tools_is_current() {
    let mut page = format!(
        "# Tools and their arguments\n\n{NOTICE} These are the words that a model reads. Each tool also takes \
         `workspace`. [Tools](../tools.md) has the results, and the rules for all.\n"
    );
    for tool in tools::catalogue() {
        let power = match tool.access {
            Access::Reads => "Only reads",
            Access::Adds => "Adds",
            Access::Alters => "Can overwrite or remove",
        };
        let surfaces = if tool.surfaces == Surfaces::McpOnly { "; MCP only" } else { "" };
        page += &format!("\n## `{}`\n\n*{power}{surfaces}.* {}\n", tool.name, tool.description);
        page.extend(Some(format!("\n{}", fields(&tool.parameters, ""))).filter(|list| list.len() > 1));
    }
    compare("docs/reference/tools.md", &page);
}

fn fields(object: &Value, indent: &str) -> String {
    let all = object["properties"].as_object().into_iter().flatten().filter(|(name, _)| *name != "workspace");
    let line = |(name, field): (&String, &Value)| {
        let (one, list) = field.get("items").map_or((field, ""), |item| (item, "list of "));
        let choices =
            one["enum"].as_array().map(|all| all.iter().flat_map(Value::as_str).collect::<Vec<_>>().join(" | "));
        let kind = choices.unwrap_or_else(|| one["type"].as_str().unwrap().to_owned());
        let is_required =
            object["required"].as_array().is_some_and(|required| required.contains(&name.as_str().into()));
        let required = if is_required { ", required" } else { "" };
        let about = field["description"].as_str().map(|text| format!(": {}", domain::text::one_line(text)));
        let inner = fields(one, &format!("{indent}  "));
        format!("{indent}- `{name}` ({list}{kind}{required}){}\n{inner}", about.unwrap_or_default())
    };
    all.map(line).collect()
}

fn compare(path: &str, page: &str) {
    if std::env::var_os("SIDELONG_RECORD").is_some() {
        fs::write(path, page).unwrap();
    }
    assert!(fs::read_to_string(path).unwrap() == page, "{path} is out of date. Run scripts/snapshot.");
}

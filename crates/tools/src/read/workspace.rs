//! What a workspace is made of.

use domain::{Member, Result, text};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};

use crate::{
    Outcome, Power, TASK_DEFINITION, ToolContext,
    registry::Tool,
    results::{fit, list, plain},
    summary,
};

const MOST_MEMBERS: usize = 50;

/// Read the workspace's members, property definitions, standing instructions and date.
#[derive(Deserialize, JsonSchema)]
pub struct GetWorkspace {
    /// IANA zone. Over MCP, dates are UTC without it.
    time_zone: Option<String>,
}

impl Tool for GetWorkspace {
    const NAME: &str = "get_workspace";
    const POWER: Power = Power::Reads;
    const ESSENTIALS: &[&str] = &[];

    async fn run(self, context: &ToolContext) -> Result<Outcome> {
        let ToolContext { store, actor, .. } = context;
        let clock = context.clock_in(self.time_zone.as_deref())?;
        let (members, properties) = (store.members(actor).await?, store.properties(actor).await?);
        let instructions = store.instructions(actor).await?;
        let listed = members
            .iter()
            .take(MOST_MEMBERS)
            .map(|Member { person, role }| json!({ "name": person.name, "email": person.email, "role": role }));
        let fixed = json!({
            "id": actor.workspace,
            "name": store.workspace_name(actor).await?,
            "user": members.iter().find(|member| member.person.id == actor.user).map(|member| &member.person.email),
            "role": actor.role,
            "may_write": actor.may_write,
            "date": clock.today(),
            "weekday": clock.today().format("%A").to_string(),
            "time_zone": clock.zone.name(),
            "task_definition": TASK_DEFINITION,
            "instructions": { "user": instructions.own, "workspace": instructions.workspace },
            "members": listed.collect::<Value>(),
            "members_total": members.len(),
        });
        let (_, result) = fit(properties.len(), |count| {
            let mut result = fixed.clone();
            result["properties"] = properties[..count].iter().map(summary::property).collect();
            if count < properties.len() {
                result["partial"] = format!("{count} of {} properties are listed.", properties.len()).into();
            }
            result
        });
        Ok(plain(result))
    }
}

/// List every board with its columns and their card counts.
#[derive(Deserialize, JsonSchema)]
pub struct ListBoards {
    cursor: Option<String>,
}

impl Tool for ListBoards {
    const NAME: &str = "list_boards";
    const POWER: Power = Power::Reads;
    const ESSENTIALS: &[&str] = &[];

    async fn run(self, context: &ToolContext) -> Result<Outcome> {
        let boards: Vec<_> = context.store.boards(&context.actor).await?.iter().map(summary::outline).collect();
        list("boards", &boards, self.cursor.as_deref())
    }
}

/// List tags with their note counts.
#[derive(Deserialize, JsonSchema)]
pub struct ListTags {
    contains: Option<String>,
    cursor: Option<String>,
}

impl Tool for ListTags {
    const NAME: &str = "list_tags";
    const POWER: Power = Power::Reads;
    const ESSENTIALS: &[&str] = &[];

    async fn run(self, context: &ToolContext) -> Result<Outcome> {
        let part = text::fold(self.contains.as_deref().unwrap_or_default().trim());
        let tags = context.store.tags(&context.actor).await?.into_iter();
        let tags = tags.filter(|(tag, _)| text::fold(&tag.name).contains(&part));
        let tags: Vec<_> =
            tags.map(|(tag, count)| json!({ "name": tag.name, "color": tag.color, "count": count })).collect();
        list("tags", &tags, self.cursor.as_deref())
    }
}

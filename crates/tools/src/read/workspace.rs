//! What a workspace is made of.

use domain::{Member, Result, Role, text};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{
    Access, Outcome, TASK_DEFINITION, ToolContext,
    registry::Tool,
    results::{Continuation, fit, list, plain},
    summary::{BoardOutline, PropertyEntry, TagEntry},
};

const MOST_MEMBERS: usize = 50;

/// Read the workspace's members, property definitions, standing instructions and date.
#[derive(Deserialize, JsonSchema)]
pub struct GetWorkspace {
    /// IANA zone. Over MCP, dates are UTC without it.
    time_zone: Option<String>,
}

#[derive(Clone, Serialize, JsonSchema)]
pub struct WorkspaceFacts {
    id: String,
    name: String,
    /// The user's email address.
    user: Option<String>,
    /// The user's: owner, editor or viewer.
    #[schemars(with = "String")]
    role: Role,
    may_write: bool,
    /// Today in `time_zone`, as YYYY-MM-DD.
    date: String,
    weekday: String,
    time_zone: &'static str,
    task_definition: &'static str,
    instructions: StandingInstructions,
    /// The first 50.
    members: Vec<MemberEntry>,
    members_total: usize,
    properties: Vec<PropertyEntry>,
    /// Present when the properties were cut.
    #[serde(skip_serializing_if = "Option::is_none")]
    partial: Option<String>,
}

/// The workspace's win over the user's.
#[derive(Clone, Serialize, JsonSchema)]
struct StandingInstructions {
    user: String,
    workspace: String,
}

#[derive(Clone, Serialize, JsonSchema)]
struct MemberEntry {
    name: String,
    email: String,
    #[schemars(with = "String")]
    role: Role,
}

impl Tool for GetWorkspace {
    type Output = WorkspaceFacts;
    const NAME: &str = "get_workspace";
    const ACCESS: Access = Access::Reads;
    const CORE_ARGUMENTS: &[&str] = &[];

    async fn run(self, context: &ToolContext) -> Result<Outcome<Self::Output>> {
        let ToolContext { store, actor, .. } = context;
        let clock = context.clock_in(self.time_zone.as_deref())?;
        let (members, properties) = (store.members(actor).await?, store.properties(actor).await?);
        let (name, instructions) = (store.workspace_name(actor).await?, store.instructions(actor).await?);
        let listed = members.iter().take(MOST_MEMBERS).map(|Member { person, role }| MemberEntry {
            name: person.name.clone(),
            email: person.email.clone(),
            role: *role,
        });
        let fixed = WorkspaceFacts {
            id: actor.workspace.to_string(),
            name,
            user: members.iter().find(|member| member.person.id == actor.user).map(|own| own.person.email.clone()),
            role: actor.role,
            may_write: actor.may_write,
            date: clock.today().to_string(),
            weekday: clock.today().format("%A").to_string(),
            time_zone: clock.zone.name(),
            task_definition: TASK_DEFINITION,
            instructions: StandingInstructions { user: instructions.own, workspace: instructions.workspace },
            members: listed.collect(),
            members_total: members.len(),
            properties: Vec::new(),
            partial: None,
        };
        let (_, result) = fit(context.budget, properties.len(), |count| WorkspaceFacts {
            properties: properties[..count].iter().map(PropertyEntry::new).collect(),
            partial: (count < properties.len())
                .then(|| format!("{count} of {} properties are listed.", properties.len())),
            ..fixed.clone()
        });
        Ok(plain(result))
    }
}

/// List every board with its columns and their card counts.
#[derive(Deserialize, JsonSchema)]
pub struct ListBoards {
    cursor: Option<String>,
}

#[derive(Serialize, JsonSchema)]
pub struct BoardList {
    boards: Vec<BoardOutline>,
    total: usize,
    #[serde(flatten)]
    more: Continuation,
}

impl Tool for ListBoards {
    type Output = BoardList;
    const NAME: &str = "list_boards";
    const ACCESS: Access = Access::Reads;
    const CORE_ARGUMENTS: &[&str] = &[];

    async fn run(self, context: &ToolContext) -> Result<Outcome<Self::Output>> {
        let boards: Vec<_> = context.store.boards(&context.actor).await?.iter().map(BoardOutline::new).collect();
        let total = boards.len();
        list(context.budget, &boards, self.cursor.as_deref(), |boards, more| BoardList { boards, total, more })
    }
}

/// List tags with their note counts.
#[derive(Deserialize, JsonSchema)]
pub struct ListTags {
    contains: Option<String>,
    cursor: Option<String>,
}

#[derive(Serialize, JsonSchema)]
pub struct TagList {
    tags: Vec<TagEntry>,
    total: usize,
    #[serde(flatten)]
    more: Continuation,
}

impl Tool for ListTags {
    type Output = TagList;
    const NAME: &str = "list_tags";
    const ACCESS: Access = Access::Reads;
    const CORE_ARGUMENTS: &[&str] = &[];

    async fn run(self, context: &ToolContext) -> Result<Outcome<Self::Output>> {
        let part = text::fold(self.contains.as_deref().unwrap_or_default().trim());
        let tags = context.store.tags(&context.actor).await?.into_iter();
        let tags: Vec<_> = tags.filter(|(tag, _)| text::fold(&tag.name).contains(&part)).map(TagEntry::new).collect();
        let total = tags.len();
        list(context.budget, &tags, self.cursor.as_deref(), |tags, more| TagList { tags, total, more })
    }
}

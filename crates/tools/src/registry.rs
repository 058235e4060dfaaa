//! Every tool, registered once. An input struct supplies its parser, its schema and its description, and an output
//! struct the schema of its result.

use std::sync::LazyLock;

use domain::{Error, NoteSummary, Read, Result, text};
use futures::future::BoxFuture;
use schemars::JsonSchema;
use serde::{Serialize, de::DeserializeOwned};
use serde_json::{Value, json};

use crate::{ToolContext, arguments, client, mistake, names, notes, output_schema, read, results, structure};

pub struct ToolSpec {
    pub name: &'static str,
    pub description: String,
    /// A JSON Schema with an object at its root and nothing but inlined types.
    pub parameters: Value,
    /// A JSON Schema, inlined too, that every successful result satisfies. Chat models are not sent it.
    pub output: Value,
    /// The arguments that matter most, for models too small to read them all.
    pub core_arguments: &'static [&'static str],
    pub access: Access,
    /// Calling it again with the same arguments changes nothing more.
    pub idempotent: bool,
    pub surfaces: Surfaces,
    needs_workspace: bool,
    run: for<'a> fn(&'a ToolContext, Value) -> BoxFuture<'a, Result<Outcome>>,
}

/// The most that a tool can do.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Access {
    Reads,
    Adds,
    /// It can overwrite or remove something.
    Alters,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Surfaces {
    Both,
    McpOnly,
}

/// A tool makes it with its own type of result, and callers get it as JSON.
pub struct Outcome<T = Value> {
    /// For the model.
    pub result: T,
    /// For the receipt.
    pub read: Read,
    /// The notes that the result lists, in its order.
    pub notes: Vec<NoteSummary>,
}

impl<T> Outcome<T> {
    pub(crate) fn map<U>(self, convert: impl FnOnce(T) -> U) -> Outcome<U> {
        Outcome { result: convert(self.result), read: self.read, notes: self.notes }
    }
}

/// The doc comments of an implementor and its fields are what the model reads.
pub(crate) trait Tool: DeserializeOwned + JsonSchema + Send + 'static {
    type Output: Serialize + JsonSchema;
    const NAME: &str;
    const ACCESS: Access;
    const CORE_ARGUMENTS: &[&str];
    const IDEMPOTENT: bool = !matches!(Self::ACCESS, Access::Adds);
    /// False for a tool that is about the connection, whichever workspaces that reaches.
    const NEEDS_WORKSPACE: bool = true;
    /// False for a tool that need not wait for what people are typing.
    const NEEDS_TEXT: bool = Self::NEEDS_WORKSPACE;

    fn run(self, context: &ToolContext) -> impl Future<Output = Result<Outcome<Self::Output>>> + Send;
}

/// In a fixed order, the most used first.
pub fn catalogue() -> &'static [ToolSpec] {
    static CATALOGUE: LazyLock<Vec<ToolSpec>> = LazyLock::new(|| {
        let shared = [
            spec::<read::GetBoard>(),
            spec::<read::ListNotes>(),
            spec::<read::GetNotes>(),
            spec::<read::SearchNotes>(),
            spec::<read::GetWorkspace>(),
            spec::<read::GetScreen>(),
            spec::<read::ListBoards>(),
            spec::<read::ListTags>(),
            spec::<read::ListChanges>(),
            spec::<read::GetNoteVersion>(),
            spec::<read::ReadAttachment>(),
            spec::<notes::CreateNotes>(),
            spec::<notes::EditNoteText>(),
            spec::<notes::UpdateNotes>(),
            spec::<notes::DuplicateNote>(),
            spec::<notes::MoveCards>(),
            spec::<notes::TrashNotes>(),
            spec::<notes::RestoreNotes>(),
            spec::<notes::UndoChanges>(),
            spec::<structure::CreateBoard>(),
            spec::<structure::DeleteBoard>(),
            spec::<structure::CreateColumn>(),
            spec::<structure::UpdateColumn>(),
            spec::<structure::DeleteColumn>(),
            spec::<structure::UpdateTag>(),
            spec::<structure::DeleteTag>(),
            spec::<structure::CreateProperty>(),
            spec::<structure::UpdateProperty>(),
            spec::<structure::DeleteProperty>(),
        ];
        let mcp = [spec::<client::CreateUpload>(), spec::<client::AttachUpload>(), spec::<client::ListWorkspaces>()];
        shared.into_iter().chain(mcp.map(|tool| ToolSpec { surfaces: Surfaces::McpOnly, ..tool })).collect()
    });
    &CATALOGUE
}

/// What one caller is told of. One who may only read is told of no tool that writes.
pub fn offered(over_mcp: bool, may_write: bool) -> impl Iterator<Item = &'static ToolSpec> + Clone {
    (catalogue().iter()).filter(move |tool| {
        (over_mcp || tool.surfaces == Surfaces::Both) && (may_write || tool.access == Access::Reads)
    })
}

pub async fn call(context: &ToolContext, name: &str, arguments: Value) -> Result<Outcome> {
    let tools = offered(context.client.is_some(), true);
    let tool = tools.clone().find(|tool| tool.name == name);
    let tool = tool.ok_or_else(|| names::unknown("tool", name, tools.map(|tool| tool.name)))?;
    let mut arguments = arguments::tidy(arguments, &tool.parameters, name)?;
    let workspace = arguments.as_object_mut().and_then(|arguments| arguments.remove("workspace"));
    let context = match workspace.as_ref().and_then(Value::as_str) {
        None if !tool.needs_workspace => context,
        wanted => &context.in_workspace(wanted).await?,
    };
    if tool.access != Access::Reads && !context.actor.may_write {
        return Err(Error::Forbidden);
    }
    let outcome = (tool.run)(context, arguments).await;
    // A call that is sent again may trip over what it did the first time, before it gets to write.
    if matches!(outcome, Err(Error::Invalid(_) | Error::NotFound | Error::Conflict))
        && context.actor.request_key.is_some()
        && let Some(change) = context.store.change_under_key(&context.actor).await?
    {
        return Ok(results::changed(change, results::Repeated { repeated: true }).map(|result| json!(result)));
    }
    outcome
}

/// False for a name that no tool has.
pub fn writes(name: &str) -> bool {
    catalogue().iter().any(|tool| tool.name == name && tool.access != Access::Reads)
}

fn spec<T: Tool>() -> ToolSpec {
    let (description, parameters) = arguments::schema::<T>();
    ToolSpec {
        name: T::NAME,
        description: text::one_line(&description),
        parameters,
        output: output_schema::of::<T::Output>(),
        core_arguments: T::CORE_ARGUMENTS,
        access: T::ACCESS,
        idempotent: T::IDEMPOTENT,
        surfaces: Surfaces::Both,
        needs_workspace: T::NEEDS_WORKSPACE,
        run: |context, arguments| {
            Box::pin(async move {
                let input: T =
                    serde_json::from_value(arguments).map_err(|error| mistake(format!("Bad arguments: {error}.")))?;
                if T::NEEDS_TEXT {
                    context.store.fold_typing(&context.actor, None).await?;
                }
                Ok(input.run(context).await?.map(|result| json!(result)))
            })
        },
    }
}

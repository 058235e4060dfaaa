//! Every tool, registered once. An input struct supplies its parser, its schema and its description.

use std::sync::LazyLock;

use domain::{Read, Result, text};
use futures::future::BoxFuture;
use schemars::JsonSchema;
use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::{ToolContext, arguments, get_board::GetBoard, get_notes::GetNotes, list_notes::ListNotes, mistake, names};

pub struct ToolSpec {
    pub name: &'static str,
    pub description: String,
    /// The description's first paragraph.
    pub purpose: String,
    /// A JSON Schema with an object at its root and nothing but inlined types.
    pub parameters: Value,
    /// The arguments that matter most, for models too small to read them all.
    pub essentials: &'static [&'static str],
    run: for<'a> fn(&'a ToolContext, Value) -> BoxFuture<'a, Result<Outcome>>,
}

pub struct Outcome {
    /// For the model.
    pub result: Value,
    /// For the receipt.
    pub read: Read,
}

/// The doc comments of an implementor and its fields are what the model reads.
pub(crate) trait Tool: DeserializeOwned + JsonSchema + Send + 'static {
    const NAME: &str;
    const ESSENTIALS: &[&str];

    fn run(self, context: &ToolContext) -> impl Future<Output = Result<Outcome>> + Send;
}

pub fn catalogue() -> &'static [ToolSpec] {
    static CATALOGUE: LazyLock<Vec<ToolSpec>> =
        LazyLock::new(|| vec![spec::<GetBoard>(), spec::<ListNotes>(), spec::<GetNotes>()]);
    &CATALOGUE
}

pub async fn call(context: &ToolContext, name: &str, arguments: Value) -> Result<Outcome> {
    let tool = catalogue().iter().find(|tool| tool.name == name);
    let tool = tool.ok_or_else(|| names::unknown("tool", name, catalogue().iter().map(|tool| tool.name)))?;
    let mut arguments = arguments::tidy(arguments, &tool.parameters, name)?;
    if let Some(Value::String(workspace)) =
        arguments.as_object_mut().and_then(|arguments| arguments.remove("workspace"))
    {
        check_workspace(context, &workspace).await?;
    }
    (tool.run)(context, arguments).await
}

async fn check_workspace(context: &ToolContext, wanted: &str) -> Result<()> {
    let name = context.store.workspace_name(&context.actor).await?;
    if wanted == context.actor.workspace.as_str() || text::name_key(wanted) == text::name_key(&name) {
        return Ok(());
    }
    Err(names::unknown("workspace", wanted, [name.as_str()]))
}

fn spec<T: Tool>() -> ToolSpec {
    let (description, parameters) = arguments::schema::<T>();
    ToolSpec {
        name: T::NAME,
        description: text::one_line(&description),
        purpose: text::one_line(description.split("\n\n").next().unwrap_or_default()),
        parameters,
        essentials: T::ESSENTIALS,
        run: |context, arguments| {
            Box::pin(async move {
                let input: T =
                    serde_json::from_value(arguments).map_err(|error| mistake(format!("Bad arguments: {error}.")))?;
                input.run(context).await
            })
        },
    }
}

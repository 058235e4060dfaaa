//! The tools that only make sense for a program on the user's own machine.

use domain::{Error, Result, Role, limits, text};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use store::UPLOAD_MINUTES;

use crate::{
    Access, Client, Outcome, ToolContext, mistake, names,
    registry::Tool,
    results::{Changed, changed, plain},
};

/// Start attaching a local file to a note. Run the curl line that this returns in a shell, then call attach_upload.
#[derive(Deserialize, JsonSchema)]
pub struct CreateUpload {
    /// The file's path. Its last part becomes the attachment's name.
    filename: String,
}

#[derive(Serialize, JsonSchema)]
pub struct Upload {
    /// For attach_upload.
    upload_id: String,
    /// A shell command that sends the file.
    curl: String,
    /// It takes one PUT, and needs no token.
    url: String,
    expires_in_seconds: i32,
    max_bytes: usize,
}

impl Tool for CreateUpload {
    type Output = Upload;
    const NAME: &str = "create_upload";
    const ACCESS: Access = Access::Adds;
    const CORE_ARGUMENTS: &[&str] = &["filename"];

    async fn run(self, context: &ToolContext) -> Result<Outcome<Self::Output>> {
        let path = self.filename.trim();
        let name = path.rsplit(['/', '\\']).next().filter(|name| !name.is_empty() && path.len() <= 4_096);
        let name = name.ok_or_else(|| mistake("`filename` must end in the name of a file."))?;
        let (id, secret) = context.store.reserve_upload(&context.actor, name).await?;
        let url = format!("{}/uploads/{secret}", client(context)?.site);
        // To curl, these two mean standard input.
        let path = if matches!(path, "-" | ".") { format!("./{path}") } else { text::storable(path) };
        let (file, target) = (shell_word(&path), shell_word(&url));
        Ok(plain(Upload {
            upload_id: id.to_string(),
            curl: format!("curl --fail-with-body --silent --show-error --globoff --upload-file {file} {target}"),
            url,
            expires_in_seconds: UPLOAD_MINUTES * 60,
            max_bytes: limits::FILE_BYTES,
        }))
    }
}

/// Quoted, but for the tilde that means the home folder.
fn shell_word(text: &str) -> String {
    let (home, text) = text.strip_prefix("~/").map_or(("", text), |rest| ("~/", rest));
    format!("{home}'{}'", text.replace('\'', r"'\''"))
}

/// Attach an uploaded file to a note. Returns its Markdown link, which edit_note_text can put in the note's text.
#[derive(Deserialize, JsonSchema)]
pub struct AttachUpload {
    /// From create_upload.
    upload_id: String,
    /// Id or exact title.
    note: String,
}

#[derive(Serialize, JsonSchema)]
pub struct AttachedFile {
    id: String,
    name: String,
    /// In bytes.
    size: i64,
    /// A link to it, for a note's text.
    markdown: String,
}

impl Tool for AttachUpload {
    type Output = Changed<AttachedFile>;
    const NAME: &str = "attach_upload";
    const ACCESS: Access = Access::Adds;
    const CORE_ARGUMENTS: &[&str] = &["upload_id", "note"];

    async fn run(self, context: &ToolContext) -> Result<Outcome<Self::Output>> {
        names::make_daily_notes(context, std::slice::from_ref(&self.note)).await?;
        let note = names::note(context, &self.note).await?;
        let attach = async {
            context.store.attach_upload(&context.writer(false), self.upload_id.trim().parse()?, note.id).await
        };
        let attached = attach.await.map_err(|error| match error {
            Error::NotFound => mistake("No upload is waiting under this id. It failed, expired or is attached already. Call create_upload again."),
            other => other,
        })?;
        let file = attached.value;
        Ok(changed(
            attached.change,
            AttachedFile { id: file.id.to_string(), markdown: file.markdown(), name: file.name, size: file.size },
        ))
    }
}

/// List the workspaces that this connection reaches. With several, every other tool needs `workspace`.
#[derive(Deserialize, JsonSchema)]
pub struct ListWorkspaces {}

#[derive(Serialize, JsonSchema)]
pub struct WorkspaceList {
    workspaces: Vec<WorkspaceEntry>,
    total: usize,
}

#[derive(Serialize, JsonSchema)]
struct WorkspaceEntry {
    id: String,
    name: String,
    /// The user's: owner, editor or viewer.
    #[schemars(with = "String")]
    role: Role,
    may_write: bool,
}

impl Tool for ListWorkspaces {
    type Output = WorkspaceList;
    const NAME: &str = "list_workspaces";
    const ACCESS: Access = Access::Reads;
    const CORE_ARGUMENTS: &[&str] = &[];
    const NEEDS_WORKSPACE: bool = false;

    async fn run(self, context: &ToolContext) -> Result<Outcome<Self::Output>> {
        let reached = &client(context)?.bearer.workspaces;
        let workspaces = reached.iter().map(|reach| WorkspaceEntry {
            id: reach.actor.workspace.to_string(),
            name: reach.name.clone(),
            role: reach.actor.role,
            may_write: reach.actor.may_write,
        });
        Ok(plain(WorkspaceList { workspaces: workspaces.collect(), total: reached.len() }))
    }
}

fn client(context: &ToolContext) -> Result<&Client> {
    context.client.as_ref().ok_or(Error::Forbidden)
}

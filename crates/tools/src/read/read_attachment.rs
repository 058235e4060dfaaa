use domain::{Error, Result, limits::READ_FILE_BYTES};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{
    Access, Outcome, ToolContext, mistake,
    registry::Tool,
    results::{TextPage, plain},
};

/// Read an attached text file or PDF.
#[derive(Deserialize, JsonSchema)]
pub struct ReadAttachment {
    /// From get_notes.
    id: String,
    offset: Option<usize>,
}

#[derive(Clone, Default, Serialize, JsonSchema)]
pub struct FileText {
    id: String,
    name: String,
    /// In bytes.
    size: i64,
    /// Pass it as `offset` for the rest.
    #[serde(skip_serializing_if = "Option::is_none")]
    next_offset: Option<usize>,
    /// In characters. Present when `text` is not all of it.
    #[serde(skip_serializing_if = "Option::is_none")]
    text_length: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    text: Option<String>,
    /// Present when the text was cut.
    #[serde(skip_serializing_if = "Option::is_none")]
    partial: Option<&'static str>,
    /// Why the file could not be read.
    #[serde(skip_serializing_if = "Option::is_none")]
    no_text: Option<String>,
}

impl Tool for ReadAttachment {
    type Output = FileText;
    const NAME: &str = "read_attachment";
    const ACCESS: Access = Access::Reads;
    const CORE_ARGUMENTS: &[&str] = &["id"];

    async fn run(self, context: &ToolContext) -> Result<Outcome<Self::Output>> {
        // A note's text names its files by address.
        let id =
            self.id.split_once("/files/").map_or(self.id.trim(), |(_, rest)| rest.split('/').next().unwrap_or(rest));
        let found = async { context.store.file(&context.actor, id.parse()?).await };
        let (file, download) = found.await.map_err(|error| match error {
            Error::NotFound => {
                mistake("No attachment has this id. get_notes lists a note's attachments with their ids.")
            }
            other => other,
        })?;
        let facts = FileText { id: file.id.to_string(), name: file.name, size: file.size, ..FileText::default() };
        let text = match file.image_type {
            Some(kind) => Err(format!("It is a picture ({kind}).")),
            None if file.size as usize > READ_FILE_BYTES => {
                Err(format!("Files over {READ_FILE_BYTES} bytes are not read."))
            }
            None => search::file_text(download).await?.map_err(str::to_owned),
        };
        Ok(plain(match text {
            Ok(text) => {
                let page = TextPage::beside(context.budget, &facts, &text, self.offset);
                let partial = page.partial();
                FileText { next_offset: page.next_offset, text_length: page.length, text: page.text, partial, ..facts }
            }
            Err(reason) => FileText { no_text: Some(reason), ..facts },
        }))
    }
}

use domain::{Error, Result, limits::READ_FILE_BYTES};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::json;

use crate::{
    Outcome, Power, ToolContext, mistake,
    registry::Tool,
    results::{paged, plain},
};

/// Read an attached text file or PDF.
#[derive(Deserialize, JsonSchema)]
pub struct ReadAttachment {
    /// From get_notes.
    id: String,
    offset: Option<usize>,
}

impl Tool for ReadAttachment {
    const NAME: &str = "read_attachment";
    const POWER: Power = Power::Reads;
    const ESSENTIALS: &[&str] = &["id"];

    async fn run(self, context: &ToolContext) -> Result<Outcome> {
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
        let mut facts = json!({ "id": file.id, "name": file.name, "size": file.size });
        let text = match file.image_type {
            Some(kind) => Err(format!("It is a picture ({kind}).")),
            None if file.size as usize > READ_FILE_BYTES => {
                Err(format!("Files over {READ_FILE_BYTES} bytes are not read."))
            }
            None => search::file_text(download).await?.map_err(str::to_owned),
        };
        Ok(plain(match text {
            Ok(text) => paged(facts, "text", &text, self.offset),
            Err(reason) => {
                facts["no_text"] = reason.into();
                facts
            }
        }))
    }
}

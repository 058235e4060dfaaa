use domain::{Error, Result};
use formats::{encoding, pdf};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::json;
use tokio::sync::Semaphore;

use crate::{
    Outcome, Power, ToolContext, mistake,
    registry::Tool,
    results::{paged, plain},
};

/// A file is read whole, for every page of its text.
const LARGEST_BYTES: i64 = 25 * 1024 * 1024;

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
        static READERS: Semaphore = Semaphore::const_new(2);

        // A note's text names its files by address.
        let id =
            self.id.split_once("/files/").map_or(self.id.trim(), |(_, rest)| rest.split('/').next().unwrap_or(rest));
        let found = async { context.store.file(&context.actor, id.parse()?).await };
        let (file, mut download) = found.await.map_err(|error| match error {
            Error::NotFound => {
                mistake("No attachment has this id. get_notes lists a note's attachments with their ids.")
            }
            other => other,
        })?;
        let mut facts = json!({ "id": file.id, "name": file.name, "size": file.size });
        let text = match file.image_type {
            Some(kind) => Err(format!("It is a picture ({kind}).")),
            None if file.size > LARGEST_BYTES => Err(format!("Files over {LARGEST_BYTES} bytes are not read.")),
            None => {
                let turn = READERS.acquire().await;
                let mut bytes = Vec::new();
                while let Some(chunk) = download.chunk().await? {
                    bytes.extend(chunk);
                }
                let read = tokio::task::spawn_blocking(move || (text_of(&bytes), turn).0);
                read.await.unwrap_or(Err("It is damaged.")).map_err(str::to_owned)
            }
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

fn text_of(bytes: &[u8]) -> Result<String, &'static str> {
    if pdf::is_pdf(bytes) {
        return pdf::text(bytes).ok_or("This PDF is scanned, locked or damaged.");
    }
    let text = encoding::decode(bytes);
    let is_binary = text.chars().take(8_000).any(|c| matches!(c, '\0'..='\u{6}' | '\u{10}'..='\u{19}'));
    if is_binary { Err("It is neither a text file nor a PDF.") } else { Ok(text.into_owned()) }
}

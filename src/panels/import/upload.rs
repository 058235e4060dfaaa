//! Sends the files: once for the preview, and again to store them, so that the server keeps nothing in between.

use domain::{
    Error, ImportChoices, ImportNews, ImportPreview, ImportProblem, ImportReport, Problem, RequestKey, Result, limits,
};
use futures::StreamExt;
use gloo_net::http::{Request, Response};
use js_sys::{Reflect, Uint8Array};
use wasm_bindgen::JsCast;
use wasm_streams::ReadableStream;
use web_sys::{File, FileList, FormData};

use crate::platform::{browser, session};

#[derive(Clone)]
pub struct Upload {
    pub name: String,
    /// Each file with its path.
    files: Vec<(String, File)>,
    /// The idempotency key. Sending the files again tells what became of them.
    key: RequestKey,
}

impl Upload {
    /// A vault's hidden folders may hold its whole history, which is not sent.
    pub fn of(list: FileList) -> Option<Self> {
        let path = |file: &File| {
            Reflect::get(file, &"webkitRelativePath".into()).ok()?.as_string().filter(|it| !it.is_empty())
        };
        let files = (0..list.length()).filter_map(|index| list.get(index));
        let files = files.map(|file| (path(&file).unwrap_or_else(|| file.name()), file));
        let files: Vec<_> = files.filter(|(path, _)| !path.replace("/.sidelong/", "").contains("/.")).collect();
        let name = match (files.first()?.0.split_once('/'), &files[..]) {
            (Some((folder, _)), _) => folder.to_owned(),
            (None, [(name, _)]) => name.clone(),
            (None, _) => text!(import.files, count = files.len()),
        };
        Some(Self { name, files, key: RequestKey::from_random(browser::random) })
    }

    /// Of texts, each after its file's name.
    pub fn of_texts(texts: &[(String, String)]) -> Option<Self> {
        let file = |(name, text): &(String, String)| {
            Some((name.clone(), File::new_with_str_sequence(&js_sys::Array::of1(&text.into()), name).ok()?))
        };
        let files = texts.iter().map(file).collect::<Option<_>>()?;
        Some(Self { name: texts.first()?.0.clone(), files, key: RequestKey::from_random(browser::random) })
    }

    pub async fn preview(&self, choices: &ImportChoices) -> Result<ImportPreview> {
        let json = self.send("preview", choices).await?.binary().await.map_err(|_| Error::Unavailable)?;
        serde_json::from_slice(&json).map_err(|_| Error::Unavailable)
    }

    pub async fn store(&self, choices: &ImportChoices, progress: impl Fn(u8)) -> Result<ImportReport> {
        let body = self.send("progress", choices).await?.body().ok_or(Error::Unavailable)?;
        let (mut pieces, mut unread) = (ReadableStream::from_raw(body.unchecked_into()).into_stream(), Vec::new());
        while let Some(Ok(piece)) = pieces.next().await {
            unread.extend(piece.unchecked_into::<Uint8Array>().to_vec());
            while let Some(end) = unread.iter().position(|byte| *byte == b'\n') {
                let line: Vec<_> = unread.drain(..=end).collect();
                match serde_json::from_slice(&line).map_err(|_| Error::Internal)? {
                    ImportNews::Percent(percent) => progress(percent),
                    ImportNews::Done(report) => return Ok(report),
                    ImportNews::Failed(error) => return Err(error),
                }
            }
        }
        Err(Error::Unavailable)
    }

    async fn send(&self, answer: &str, choices: &ImportChoices) -> Result<Response> {
        if self.files.iter().map(|(_, file)| file.size()).sum::<f64>() > limits::IMPORT_BYTES as f64 {
            return Err(ImportProblem::TooLarge.into());
        }
        let form = FormData::new().map_err(|_| Error::Internal)?;
        self.files.iter().for_each(|(path, file)| _ = form.append_with_blob_and_filename("file", file, path));
        let choices = serde_json::to_string(choices).unwrap_or_default();
        let (zone, key) = (browser::time_zone(), self.key.to_string());
        let query = [("answer", answer), ("choices", &choices), ("time_zone", &zone), ("key", &key)];
        let request = Request::post(&format!("{}/api/import", session::api_prefix())).query(query).body(form);
        // A folder that was dropped looks like a file without an ending, and cannot be read.
        let unsent = match answer == "preview" && self.files.iter().any(|(path, _)| !path.contains('.')) {
            true => Problem::Argument(text!(import.dropped_folder)).into(),
            false => Error::Unavailable,
        };
        let response = request.map_err(|_| Error::Internal)?.send().await.map_err(|_| unsent)?;
        match response.status() {
            200 => Ok(response),
            413 => Err(Problem::Argument(text!(import.proxy_limit)).into()),
            _ => {
                Err(serde_json::from_slice(&response.binary().await.unwrap_or_default()).unwrap_or(Error::Unavailable))
            }
        }
    }
}

//! Downloads a model from Hugging Face. Its folder appears only once it is whole.

use std::{fs, io::Write, path::PathBuf, time::Duration};

use anyhow::{Context, Result, anyhow, ensure};
use reqwest::{Client, StatusCode};

use crate::{
    Hub,
    local::{NEEDED_FILES, OPTIONAL_FILES},
};

const SILENCE: Duration = Duration::from_secs(120);
const LARGEST_FILE: u64 = 4 << 30;
const PARTIAL: &str = ".partial-";

impl Hub {
    /// The name and folder of the first of these that is here already, or else of the first that can be downloaded.
    pub(crate) async fn fetch_any(&self, names: &[&str], progress: &(impl Fn(u8) + Sync)) -> Result<(String, PathBuf)> {
        if let Some(name) = self.held(names) {
            return Ok((name.to_string(), self.folder_of(name)));
        }
        let mut failures = Vec::new();
        for name in names {
            match self.download(name, progress).await {
                Ok(()) => return Ok((name.to_string(), self.folder_of(name))),
                Err(error) => failures.push(anyhow!("cannot download {name}: {}", error.root_cause())),
            }
        }
        Err(failures.remove(0))
    }

    pub(crate) fn held<'a>(&self, names: &[&'a str]) -> Option<&'a str> {
        names.iter().copied().find(|name| self.folder_of(name).is_dir())
    }

    pub(crate) async fn offers_any(&self, names: &[&str]) -> Result<()> {
        for name in names {
            let answer = client()?.get(self.url_of(name, "config.json")).send().await;
            let answer = answer.map_err(|error| anyhow!("cannot reach the hub: {}", anyhow!(error).root_cause()))?;
            if answer.status().is_success() {
                return Ok(());
            }
        }
        Err(anyhow!("the hub does not offer {}", names.join(" or ")))
    }

    fn url_of(&self, name: &str, file: &str) -> String {
        format!("{}/{name}/resolve/main/{file}", self.url.trim_end_matches('/'))
    }

    fn folder_of(&self, name: &str) -> PathBuf {
        self.folder.join(name.replace('/', "--"))
    }

    async fn download(&self, name: &str, progress: &(impl Fn(u8) + Sync)) -> Result<()> {
        self.clear_abandoned()?;
        let partial = tempfile::Builder::new().prefix(PARTIAL).tempdir_in(&self.folder)?;
        let client = client()?;
        progress(0);
        for file in OPTIONAL_FILES.into_iter().chain(NEEDED_FILES) {
            let mut response = client.get(self.url_of(name, file)).send().await?;
            // Mirrors answer 403 for what they lack.
            if OPTIONAL_FILES.contains(&file)
                && matches!(response.status(), StatusCode::NOT_FOUND | StatusCode::FORBIDDEN)
            {
                continue;
            }
            ensure!(response.status().is_success(), "{file} got the answer {}", response.status());
            let path = partial.path().join(file);
            fs::create_dir_all(path.parent().context(file)?)?;
            let (mut copy, size, mut done) = (fs::File::create(path)?, response.content_length(), 0);
            while let Some(chunk) = response.chunk().await? {
                done += chunk.len() as u64;
                ensure!(done <= LARGEST_FILE, "{file} is over {} GB", LARGEST_FILE >> 30);
                copy.write_all(&chunk)?;
                if let Some(size) = size.filter(|_| file.ends_with(".safetensors")) {
                    progress((done * 100 / size.max(1)) as u8);
                }
            }
            tokio::task::spawn_blocking(move || copy.sync_all()).await??;
        }
        // Another process may have finished first.
        match fs::rename(partial.path(), self.folder_of(name)) {
            Err(error) if !self.folder_of(name).is_dir() => Err(error.into()),
            _ => Ok(()),
        }
    }

    /// What a process that was killed left behind.
    fn clear_abandoned(&self) -> Result<()> {
        fs::create_dir_all(&self.folder)?;
        for entry in fs::read_dir(&self.folder)?.flatten() {
            let age = entry.metadata()?.modified()?.elapsed().unwrap_or_default();
            if entry.file_name().to_string_lossy().starts_with(PARTIAL) && age > Duration::from_hours(24) {
                fs::remove_dir_all(entry.path())?;
            }
        }
        Ok(())
    }
}

fn client() -> reqwest::Result<Client> {
    Client::builder().connect_timeout(Duration::from_secs(15)).read_timeout(SILENCE).build()
}

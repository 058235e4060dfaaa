//! The model on this machine, which `scripts/local-model/run` installs and serves for as long as its input is open.

use std::{fs, io, path::PathBuf, process::Stdio, sync::Arc, time::Duration};

use domain::{LocalModelState as State, text};
use tokio::{
    io::{AsyncBufReadExt, BufReader},
    process::Command,
    sync::watch,
};

use super::ServerSettings;
use crate::provider::Model;

pub struct LocalModel {
    runner: PathBuf,
    /// While this file exists, the model starts with the server.
    marker: Option<PathBuf>,
    timeout: Duration,
    /// Its model is there while it is running.
    state: watch::Sender<(State, Option<Arc<Model>>)>,
    /// Counts the times that it was told to stop.
    stops: watch::Sender<u32>,
}

impl LocalModel {
    pub fn new(runner: PathBuf, marker: Option<PathBuf>, timeout: Duration) -> Self {
        Self { runner, marker, timeout, state: Default::default(), stops: Default::default() }
    }

    pub fn was_running(&self) -> bool {
        self.marker.as_ref().is_some_and(|marker| marker.exists())
    }

    pub(super) fn model(&self) -> Option<Arc<Model>> {
        self.state.borrow().1.clone()
    }

    pub(super) fn state(&self) -> State {
        self.state.borrow().0.clone()
    }

    pub(super) async fn can_run(&self) -> bool {
        let check = Command::new(&self.runner).arg("--check").stderr(Stdio::null()).status();
        check.await.is_ok_and(|status| status.success())
    }

    /// Does nothing if it has been started already.
    pub fn start(self: &Arc<Self>) {
        let is_new = self.state.send_if_modified(|(state, _)| {
            let is_off = matches!(state, State::Off | State::Failed(_));
            is_off.then(|| *state = State::Starting).is_some()
        });
        if !is_new {
            return;
        }
        let (local, mut stops) = (self.clone(), self.stops.subscribe());
        tokio::spawn(async move {
            tokio::select! {
                biased;
                _ = stops.changed() => {}
                ending = local.run() => {
                    let reason = ending.unwrap_or_else(|error| format!("{}: {error}", local.runner.display()));
                    local.state.send_replace((State::Failed(text::shorten(&reason, 400)), None));
                }
            }
        });
    }

    /// Also after a restart.
    pub(super) fn keep_running(self: &Arc<Self>) {
        if let Some(Err(error)) = self.marker.as_ref().map(|marker| fs::write(marker, "")) {
            tracing::warn!("the local model will not start with the server: {error}");
        }
        self.start();
    }

    pub(super) fn stop(&self) {
        self.marker.iter().for_each(|marker| _ = fs::remove_file(marker));
        self.stops.send_modify(|count| *count += 1);
        self.state.send_replace((State::Off, None));
    }

    pub(super) async fn settle(&self) {
        _ = self.state.subscribe().wait_for(|(state, _)| !state.is_on_its_way()).await;
    }

    /// Returns why it has ended.
    async fn run(&self) -> io::Result<String> {
        let mut child =
            Command::new(&self.runner).stdin(Stdio::piped()).stdout(Stdio::piped()).process_group(0).spawn()?;
        let mut lines = BufReader::new(child.stdout.take().ok_or(io::ErrorKind::BrokenPipe)?).lines();
        while let Some(line) = lines.next_line().await? {
            let state = match line.split(' ').collect::<Vec<_>>()[..] {
                ["download", percent] => (State::Downloading(percent.parse().unwrap_or(0).min(100)), None),
                ["convert"] => (State::Converting, None),
                ["compile"] => (State::Compiling, None),
                ["start"] => (State::Starting, None),
                ["ready", url, name, mode] => {
                    let [base_url, model, tool_mode] = [url, name, mode].map(|word| Some(word.to_owned()));
                    let settings = ServerSettings {
                        provider: None,
                        base_url,
                        model,
                        api_key: None,
                        tool_mode,
                        timeout: self.timeout,
                    };
                    (State::Running, settings.model().map_err(io::Error::other)?.map(Arc::new))
                }
                ["failed", ref reason @ ..] => return Ok(reason.join(" ")),
                _ => continue,
            };
            self.state.send_replace(state);
        }
        Ok("Its script has stopped.".to_owned())
    }
}

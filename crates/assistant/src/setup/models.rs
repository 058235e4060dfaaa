//! Which model answers: the local one if it runs, the one in the server's settings, or else the one that an admin chose in the browser.

use std::{sync::Arc, time::Duration};

use domain::{
    Error, Failure, Limited, LocalModelState, ModelChoice, ModelDraft, ModelOffers, ModelSetUp, Problem, Provider,
    Result, StoredKey, ToolMode, limits, text,
};
use parking_lot::Mutex;
use reqwest::Url;
use store::{Actor, Store, StoredModel};

use super::{LocalModel, Secret};
use crate::provider::{Model, ModelSettings, Protocol};

/// A list of models comes quickly or not at all.
const LIST_TIMEOUT: Duration = Duration::from_secs(15);
const OLLAMA_TIMEOUT: Duration = Duration::from_secs(1);
const OLLAMA_MODELS_OFFERED: usize = 3;

pub struct Models {
    store: Store,
    fixed: Option<Arc<Model>>,
    secret: Secret,
    timeout: Duration,
    local: Option<Arc<LocalModel>>,
    /// Where to look for a running Ollama.
    ollama_url: Option<String>,
    /// Why the local model that the server was asked to run is not there.
    local_problem: Option<String>,
    /// Kept for its open connections.
    latest: Mutex<Option<(StoredModel, Arc<Model>)>>,
}

impl Models {
    /// `timeout` is how long a chosen model may stay silent.
    pub fn new(store: Store, fixed: Option<Model>, secret: Secret, timeout: Duration) -> Self {
        Self {
            store,
            fixed: fixed.map(Arc::new),
            secret,
            timeout,
            local: None,
            ollama_url: None,
            local_problem: None,
            latest: Mutex::default(),
        }
    }

    pub fn with_local_problem(self, problem: Option<String>) -> Self {
        Self { local_problem: problem.map(|problem| text::shorten(&text::one_line(&problem), 400)), ..self }
    }

    pub fn with_offers(self, local: Option<Arc<LocalModel>>, ollama_url: Option<String>) -> Self {
        Self { local, ollama_url, ..self }
    }

    pub fn local_problem(&self) -> Option<&str> {
        self.local_problem.as_deref()
    }

    pub async fn offers(&self, admin: &Actor) -> Result<ModelOffers> {
        self.store.must_be_admin(admin).await?;
        let local = match self.local.as_ref().map(|local| (local, local.state())) {
            Some((local, LocalModelState::Off)) if self.fixed.is_some() || !local.can_run().await => None,
            other => other.map(|(_, state)| state),
        };
        let is_needed = !local.as_ref().is_some_and(LocalModelState::is_on_its_way) && self.name().await?.is_none();
        let Some(base_url) = self.ollama_url.clone().filter(|_| is_needed) else {
            return Ok(ModelOffers { local, ollama: Vec::new() });
        };
        // What people run on their own machines is mostly small.
        let choice =
            ModelChoice { provider: Provider::Ollama, base_url, name: String::new(), tool_mode: ToolMode::Guided };
        let names = self.build(&choice, None, OLLAMA_TIMEOUT)?;
        let names =
            tokio::time::timeout(OLLAMA_TIMEOUT, names.siblings()).await.ok().and_then(Result::ok).unwrap_or_default();
        let names = names.into_iter().filter(|name| !name.contains("embed")).take(OLLAMA_MODELS_OFFERED);
        Ok(ModelOffers { local, ollama: names.map(|name| ModelChoice { name, ..choice.clone() }).collect() })
    }

    pub async fn switch_local(&self, admin: &Actor, is_on: bool) -> Result<()> {
        self.store.must_be_admin(admin).await?;
        let local = self.local.as_ref().filter(|_| !is_on || self.fixed.is_none()).ok_or(Error::NotFound)?;
        if is_on {
            local.keep_running()
        } else {
            local.stop()
        }
        Ok(())
    }

    /// Waits while the local model is on its way.
    pub(crate) async fn settle(&self) {
        if let Some(local) = &self.local {
            local.settle().await;
        }
    }

    fn on_this_server(&self) -> Option<Arc<Model>> {
        self.local.as_ref().and_then(|local| local.model()).or_else(|| self.fixed.clone())
    }

    /// Only ever this model, or none.
    pub fn only(store: Store, model: Option<Model>) -> Self {
        Self::new(store, model, Secret::Missing, Duration::ZERO)
    }

    /// Anybody may know this much.
    pub async fn name(&self) -> Result<Option<String>> {
        Ok(match self.on_this_server() {
            Some(model) => Some(model.name().to_owned()),
            None => self.store.model().await?.map(|stored| stored.choice.name),
        })
    }

    pub async fn set_up(&self, admin: &Actor) -> Result<ModelSetUp> {
        self.store.must_be_admin(admin).await?;
        if let Some(model) = &self.fixed {
            return Ok(ModelSetUp::Fixed { name: model.name().to_owned(), host: model.host().to_owned() });
        }
        let Some(stored) = self.store.model().await? else { return Ok(ModelSetUp::None) };
        let key = match self.key_of(&stored) {
            Ok(None) => StoredKey::None,
            Ok(Some(_)) => StoredKey::Readable,
            Err(_) => StoredKey::Unreadable,
        };
        Ok(ModelSetUp::Chosen { choice: stored.choice, key })
    }

    pub async fn choose(&self, admin: &Actor, draft: ModelDraft) -> Result<()> {
        let (mut choice, key) = self.complete(admin, draft).await?;
        choice.name = text::checked_name(&choice.name)?;
        self.build(&choice, key.clone(), self.timeout)?;
        let sealed_key = key.map(|key| self.secret.seal(&key, &origin(&choice))).transpose()?;
        self.store.set_model(admin, &StoredModel { choice, sealed_key }).await?;
        self.local.iter().for_each(|local| local.stop());
        Ok(())
    }

    /// The models that the draft's server offers. Its own `name` plays no part.
    pub async fn list(&self, admin: &Actor, draft: ModelDraft) -> Result<Result<Vec<String>, Failure>> {
        let (choice, key) = self.complete(admin, draft).await?;
        Ok(self.build(&choice, key, LIST_TIMEOUT)?.siblings().await)
    }

    /// What the current model's server lists, after that model's name and host. It costs no tokens.
    pub async fn probe(&self) -> Result<Result<(String, String, Vec<String>), Failure>> {
        let model = match self.current().await? {
            Ok(model) => model,
            Err(failure) => return Ok(Err(failure)),
        };
        let listed = tokio::time::timeout(LIST_TIMEOUT, model.siblings()).await.unwrap_or(Err(Failure::TooSlow));
        Ok(listed.map(|listed| (model.name().to_owned(), model.host().to_owned(), listed)))
    }

    /// Read afresh each time, because another process may have changed it.
    pub(crate) async fn current(&self) -> Result<Result<Arc<Model>, Failure>> {
        if let Some(model) = self.on_this_server() {
            return Ok(Ok(model));
        }
        let Some(stored) = self.store.model().await? else { return Ok(Err(Failure::NoModel)) };
        let mut latest = self.latest.lock();
        if let Some((_, model)) = latest.as_ref().filter(|(known, _)| *known == stored) {
            return Ok(Ok(model.clone()));
        }
        let model = match self.key_of(&stored) {
            Ok(key) => Arc::new(self.build(&stored.choice, key, self.timeout)?),
            Err(failure) => return Ok(Err(failure)),
        };
        *latest = Some((stored, model.clone()));
        Ok(Ok(model))
    }

    /// Only the draft's model, or without a draft the current one.
    pub(crate) async fn narrowed(&self, admin: &Actor, draft: Option<ModelDraft>) -> Result<Self> {
        self.store.must_be_admin(admin).await?;
        let fixed = match draft {
            Some(draft) => {
                let (mut choice, key) = self.complete(admin, draft).await?;
                choice.name = text::checked_name(&choice.name)?;
                Some(Arc::new(self.build(&choice, key, self.timeout)?))
            }
            None => self.on_this_server(),
        };
        Ok(Self { fixed, ..Self::new(self.store.clone(), None, self.secret.clone(), self.timeout) })
    }

    /// With its key. The stored key goes only to the server that it was stored for.
    async fn complete(
        &self,
        admin: &Actor,
        ModelDraft { choice, key }: ModelDraft,
    ) -> Result<(ModelChoice, Option<String>)> {
        self.store.must_be_admin(admin).await?;
        if self.fixed.is_some() {
            return Err(Error::Forbidden);
        }
        Limited::Text.check(key.len().max(choice.base_url.len()), limits::MODEL_SETTING)?;
        let url = Url::parse(choice.base_url.trim()).map_err(|_| Problem::BadBaseUrl)?;
        if !url.username().is_empty() || url.password().is_some() || url.query().is_some() {
            return Err(Problem::SecretInBaseUrl.into());
        }
        let choice = ModelChoice { base_url: url.into(), ..choice };
        let key = match key.trim() {
            "" => (self.store.model().await?)
                .filter(|stored| origin(&stored.choice) == origin(&choice))
                .and_then(|stored| self.key_of(&stored).ok()?),
            typed => Some(typed.to_owned()),
        };
        Ok((choice, key))
    }

    fn key_of(&self, StoredModel { choice, sealed_key }: &StoredModel) -> Result<Option<String>, Failure> {
        sealed_key
            .as_ref()
            .map(|sealed| self.secret.open(sealed, &origin(choice)).ok_or(Failure::KeyUnreadable))
            .transpose()
    }

    fn build(&self, choice: &ModelChoice, api_key: Option<String>, timeout: Duration) -> Result<Model> {
        let ModelChoice { provider, base_url, name, tool_mode } = choice.clone();
        Model::new(ModelSettings { protocol: protocol(provider), base_url, model: name, api_key, tool_mode, timeout })
    }
}

pub(super) fn protocol(provider: Provider) -> Protocol {
    match provider {
        Provider::OpenAi => Protocol::Responses,
        Provider::Anthropic => Protocol::Messages,
        _ => Protocol::ChatCompletions,
    }
}

fn origin(choice: &ModelChoice) -> String {
    Url::parse(&choice.base_url).map(|url| url.origin().ascii_serialization()).unwrap_or_default()
}

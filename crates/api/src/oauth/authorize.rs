//! A client's request for access, and the person's answer to it.

use std::collections::HashMap;

use domain::{Error, Permissions, Problem, Result, WorkspaceId};
use store::{Actor, Client, Consent, Store};
use url::{Url, form_urlencoded};

use super::{is_our_resource, register, resource};
use crate::site::is_loopback;

/// The length of a SHA-256 hash in unpadded base 64.
const CHALLENGE_LENGTH: usize = 43;

/// A request that has been checked. A faulty one is explained to the person and never sent back, since anybody can
/// register an address to be sent back to.
pub struct Authorization {
    pub client: Client,
    pub wants_to_write: bool,
    site: String,
    redirect_uri: String,
    back: Url,
    challenge: String,
    state: Option<String>,
}

impl Authorization {
    pub async fn read(store: &Store, site: String, query: &str) -> Result<Self> {
        let mut parameters = HashMap::new();
        for (name, value) in form_urlencoded::parse(query.trim_start_matches('?').as_bytes()) {
            if parameters.insert(name.clone(), value).is_some() {
                return Err(faulty(&name));
            }
        }
        let get = |name: &str| parameters.get(name).map(AsRef::<str>::as_ref).filter(|value| !value.is_empty());
        let check = |name: &str, is_right: &dyn Fn(Option<&str>) -> bool| {
            if is_right(get(name)) { Ok(()) } else { Err(faulty(name)) }
        };

        let client = match store.client(get("client_id").unwrap_or_default()).await {
            Err(Error::NotFound) => return Err(faulty("client_id")),
            other => other?,
        };
        let redirect_uri = match (get("redirect_uri"), &client.redirect_uris[..]) {
            (Some(asked), registered) if registered.iter().any(|uri| register::matches(uri, asked)) => asked.to_owned(),
            (None, [only]) => only.clone(),
            _ => return Err(faulty("redirect_uri")),
        };
        let is_hash = |text: &str| {
            text.len() == CHALLENGE_LENGTH && text.bytes().all(|c| c.is_ascii_alphanumeric() || b"-_".contains(&c))
        };
        check("response_type", &|kind| kind == Some("code"))?;
        check("code_challenge", &|challenge| challenge.is_some_and(is_hash))?;
        check("code_challenge_method", &|method| method == Some("S256"))?;
        check("resource", &|named| named.is_none_or(|named| is_our_resource(&site, named)))?;
        let scopes: Vec<_> = get("scope").unwrap_or_default().split(' ').collect();
        Ok(Self {
            wants_to_write: scopes.contains(&"write") || !scopes.contains(&"read"),
            back: Url::parse(&redirect_uri).map_err(|_| faulty("redirect_uri"))?,
            challenge: get("code_challenge").unwrap_or_default().to_owned(),
            state: get("state").map(str::to_owned),
            client,
            site,
            redirect_uri,
        })
    }

    /// Where the person will be sent, and whether that is a program on their own machine.
    pub fn destination(&self) -> (String, bool) {
        (self.back.authority().to_owned(), is_loopback(&self.back) || !self.back.scheme().starts_with("http"))
    }

    /// Returns the address to send the person to.
    pub async fn allow(
        self,
        store: &Store,
        actor: &Actor,
        access: Permissions,
        workspaces: &[WorkspaceId],
    ) -> Result<String> {
        let consent = Consent {
            client: &self.client,
            access: Permissions { may_write: access.may_write && self.wants_to_write, sees_hidden: false, ..access },
            workspaces,
            resource: &resource(&self.site),
            redirect_uri: &self.redirect_uri,
            challenge: &self.challenge,
        };
        let code = store.consent(actor, consent).await?;
        Ok(self.answer("code", &code))
    }

    /// Returns the address to send the person to.
    pub fn deny(self) -> String {
        self.answer("error", "access_denied")
    }

    fn answer(mut self, name: &str, value: &str) -> String {
        let state = self.state.map(|state| ("state", state));
        self.back.query_pairs_mut().append_pair(name, value).extend_pairs(state).append_pair("iss", &self.site);
        self.back.into()
    }
}

fn faulty(parameter: &str) -> Error {
    Problem::BadAuthorization(domain::text::shorten(parameter, 40)).into()
}

//! Who is calling a tool, when, and in front of what.

use domain::{BoardRef, Clock, Result, ViewFilters, parse_zone, text};
use search::Search;
use serde_json::json;
use store::{Actor, Bearer, Store};

use crate::{mistake, names, results::Budget, screen::Screen};

#[derive(Clone)]
pub struct ToolContext {
    pub store: Store,
    pub search: Search,
    pub actor: Actor,
    pub clock: Clock,
    /// In the chat: the screen that the message was sent from.
    pub screen: Option<Screen>,
    /// Over MCP or the HTTP API.
    pub client: Option<Client>,
    pub budget: Budget,
    pub approval: Approval,
}

#[derive(Clone)]
pub struct Client {
    pub bearer: Bearer,
    /// The server's address as this client reaches it, without a final slash.
    pub site: String,
}

/// Which writes fail with [`domain::Problem::NeedsApproval`] instead of happening.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Approval {
    None,
    Destructive,
    All,
}

impl ToolContext {
    pub fn new(store: Store, search: Search, actor: Actor, clock: Clock) -> Self {
        Self {
            store,
            search,
            actor,
            clock,
            screen: None,
            client: None,
            budget: Budget::Model,
            approval: Approval::None,
        }
    }

    /// Who to write as. A write is destructive if it removes more than a person would shrug at.
    pub(crate) fn writer(&self, destructive: bool) -> Actor {
        let dry_run = self.approval == Approval::All || (destructive && self.approval == Approval::Destructive);
        Actor { dry_run, ..self.actor.clone() }
    }

    /// The board on screen, or else the workspace board.
    pub(crate) fn default_board(&self) -> BoardRef {
        self.screen.as_ref().and_then(|screen| screen.board.as_ref()).map_or(BoardRef::Workspace, |shown| shown.board)
    }

    /// The screen's filters, if it has any and they apply to this board. Those of a view without a board, such as the
    /// list, apply to the default board. Those of the trash apply to none.
    pub fn screen_filters(&self, board: BoardRef) -> Option<&ViewFilters> {
        let screen = self.screen.as_ref().filter(|_| board == self.default_board())?;
        let view = &screen.context;
        let boardless = (view.board.is_none() && view.note.is_none() && !view.trash).then_some(&view.filters);
        let mut candidates = screen.board.iter().map(|shown| &shown.filters).chain(boardless);
        // An archived card is never pending, even while the archive is on screen.
        candidates.find(|filters| **filters != ViewFilters::default()).filter(|filters| !filters.shows_archive())
    }

    /// The same caller in the time zone that an argument names.
    pub(crate) fn in_zone(&self, time_zone: Option<&str>) -> Result<Self> {
        Ok(Self { clock: self.clock_in(time_zone)?, ..self.clone() })
    }

    pub(crate) fn clock_in(&self, time_zone: Option<&str>) -> Result<Clock> {
        let Some(name) = time_zone else { return Ok(self.clock) };
        let zone = parse_zone(name).ok_or_else(|| {
            mistake(format!("{} is not an IANA time zone, such as Europe/Paris.", json!(text::shorten(name, 80))))
        })?;
        Ok(Clock { zone, ..self.clock })
    }

    /// The same caller in the workspace that an argument names, by id or name.
    pub(crate) async fn in_workspace(&self, wanted: Option<&str>) -> Result<Self> {
        let reached: Vec<_> = match (&self.client, wanted) {
            (Some(client), _) => {
                client.bearer.workspaces.iter().map(|reach| (reach.name.clone(), &reach.actor)).collect()
            }
            (None, Some(_)) => vec![(self.store.workspace_name(&self.actor).await?, &self.actor)],
            (None, None) => return Ok(self.clone()),
        };
        let is_wanted = |(name, actor): &&(String, &Actor)| {
            wanted.is_none_or(|wanted| {
                wanted.trim() == actor.workspace.as_str() || text::name_key(wanted) == text::name_key(name)
            })
        };
        match reached.iter().filter(is_wanted).collect::<Vec<_>>()[..] {
            [(_, actor)] => Ok(Self { actor: (*actor).clone(), ..self.clone() }),
            [] => Err(names::unknown(
                "workspace",
                wanted.unwrap_or_default(),
                reached.iter().map(|(name, _)| name.as_str()),
            )),
            ref several => {
                let choices: Vec<_> =
                    several.iter().map(|(name, actor)| json!({ "id": actor.workspace, "name": name })).collect();
                Err(mistake(format!("Say which `workspace`, by id or name: {}.", json!(choices))))
            }
        }
    }
}

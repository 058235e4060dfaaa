//! A running server, with a workspace full of marked words.

use std::{collections::BTreeSet, net::SocketAddr};

use assistant::{Assistant, Models};
use domain::*;
use sqlx::{AssertSqlSafe, PgPool};
use store::{
    Actor, Applicant, NewTurn, Visitor,
    testing::{Fixture, PASSWORD},
};

use crate::{Body, Call};

/// In all that members may read.
const OF_MEMBERS: &str = "zebrawood";
/// In all that only the owner may read.
const OF_OWNER: &str = "quincewood";
/// What a viewer may keep for themselves in a workspace.
const PERSONAL_TABLES: [&str; 6] =
    ["feeds", "screens", "conversations", "connection_workspaces", "collapsed_columns", "usage"];

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Who {
    Nobody,
    Stranger,
    /// The stranger, naming the workspace in the address.
    Intruder,
    Viewer,
}

pub struct Scene {
    pub it: Fixture,
    /// From each route's name to its path.
    pub routes: BTreeSet<String>,
    pub note: NoteId,
    pub column: ColumnId,
    pub file: FileId,
    pub comment: CommentId,
    pub conversation: ConversationId,
    pub turn: TurnId,
    pub connection: ConnectionId,
    pub webhook: WebhookId,
    pub invitation: InvitationId,
    pub client: String,
    share: String,
    stranger: Actor,
    viewer: Actor,
    before: BTreeSet<(String, String)>,
    address: SocketAddr,
    http: reqwest::Client,
}

impl Scene {
    pub async fn new(pool: PgPool) -> Self {
        let it = Fixture::new(pool).await;
        let (store, owner, visitor) = (&it.store, &it.actor, Visitor::default());
        let note = it.note(&format!("Plan {OF_MEMBERS}"), OF_MEMBERS, &[OF_MEMBERS]).await;
        let columns = [format!("Plan {OF_MEMBERS}")];
        store.create_board(owner, note, &columns).await.unwrap();
        store.rename_workspace(owner, OF_MEMBERS).await.unwrap();
        store.set_workspace_instructions(owner, OF_MEMBERS).await.unwrap();
        store.set_own_instructions(owner, OF_OWNER).await.unwrap();
        store.create_token(owner, OF_OWNER, Permissions::default(), None).await.unwrap();
        let mut upload = store.begin_upload(owner, note, "plan.txt").await.unwrap();
        upload.write(OF_MEMBERS.as_bytes()).await.unwrap();
        let file = store.finish_upload(owner, note, &mut upload).await.unwrap().id;
        drop(upload);
        let comment = store.add_comment(owner, note, OF_MEMBERS).await.unwrap().value;
        let (conversation, turn) = (ConversationId::random(), TurnId::random());
        store
            .begin_turn(
                owner,
                NewTurn { id: turn, conversation, opening: OF_OWNER, question: OF_OWNER, replaces: None },
            )
            .await
            .unwrap();
        let applicant = Applicant { name: "", email: "viewer@example.com", password: PASSWORD };
        let viewer = store
            .sign_up(applicant, Some(&store.invite(owner, Role::Viewer).await.unwrap()), &visitor, &Default::default())
            .await
            .unwrap();
        store.invite(owner, Role::Editor).await.unwrap();
        let share = store.share(owner, Shared::Note(it.id("Review PR 42").await)).await.unwrap();
        let client = store.register_client("Editor", &["http://127.0.0.1/back".into()]).await.unwrap().id.to_string();
        let settings = WebhookSettings { url: format!("https://{OF_OWNER}.invalid"), ..webhook_settings() };
        store.add_webhook(owner, &settings, OF_OWNER).await.unwrap();
        // The first search stores the text of the file.
        let search = search::Search::default();
        search.matches(store, owner, search::Query::typed("plan", &Default::default())).await.unwrap();
        let mut before = rows(&it.pool).await;
        before.retain(|(_, row)| !row.contains(viewer.user.as_str()) || row.contains(owner.workspace.as_str()));

        let assistant =
            Assistant::new(store.clone(), store.notifications(), Default::default(), Models::only(store.clone(), None));
        let api = api::Api {
            store: store.clone(),
            notifications: store.notifications(),
            search: Default::default(),
            hosting: api::Hosting { webhooks_allowed: vec!["127.0.0.1/32".parse().unwrap()], ..Default::default() }
                .into(),
        };
        let router = sidelong::server::router(api, assistant, "test").unwrap();
        let routes = routes_of(&router);
        let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
        let address = listener.local_addr().unwrap();
        tokio::spawn(axum::serve(listener, router).into_future());
        Self {
            column: it.column(BoardRef::Note(note), &columns[0]).await,
            connection: store.connections(owner).await.unwrap()[0].id,
            webhook: store.webhooks(owner).await.unwrap()[0].id,
            invitation: store.invitations(owner).await.unwrap()[0].id,
            stranger: it.stranger().await,
            http: reqwest::Client::builder().no_proxy().redirect(reqwest::redirect::Policy::none()).build().unwrap(),
            it,
            routes,
            note,
            file,
            comment,
            conversation,
            turn,
            client,
            share,
            viewer,
            before,
            address,
        }
    }

    pub async fn send(&self, who: Who, call: &Call) -> (u16, String) {
        sqlx::query("delete from attempts").execute(&self.it.pool).await.unwrap();
        let names_workspace = matches!(who, Who::Intruder | Who::Viewer) && call.path.starts_with("/api/");
        let prefix = if names_workspace { format!("/w/{}", self.it.actor.workspace) } else { String::new() };
        let mut request =
            self.http.request(call.method.parse().unwrap(), format!("http://{}{prefix}{}", self.address, call.path));
        if who != Who::Nobody {
            let user = if who == Who::Viewer { self.viewer.user } else { self.stranger.user };
            let token = self.it.store.begin_login(user, &Visitor::default()).await.unwrap();
            request = request
                .header("cookie", format!("sidelong_login={token}; {WORKSPACE_COOKIE}={}", self.it.actor.workspace));
        }
        if ["/api/live", "/api/text"].contains(&&*call.route) {
            let upgrade = [
                ("connection", "upgrade"),
                ("upgrade", "websocket"),
                ("sec-websocket-version", "13"),
                ("sec-websocket-key", "AAAAAAAAAAAAAAAAAAAAAA=="),
            ];
            request = upgrade.into_iter().fold(request, |request, (name, value)| request.header(name, value));
        }
        let response = match &call.body {
            Body::None => request,
            Body::Json(json) => request.json(json),
            Body::Form(form) => request.header("content-type", "application/x-www-form-urlencoded").body(form.clone()),
        };
        let response = response.send().await.unwrap();
        (response.status().as_u16(), response.text().await.unwrap())
    }

    pub fn address(&self) -> String {
        format!("http://{}", self.address)
    }

    /// The address under which the public link would show that file of that note.
    pub fn through_link(&self, note: NoteId, file: FileId) -> String {
        format!("/shared/{}/{note}/{file}", self.share)
    }

    pub fn leak(&self, who: Who, text: &str) -> Option<&str> {
        let of_members = [OF_MEMBERS, "owner@example.com", "Fix login bug"].into_iter().filter(|_| who != Who::Viewer);
        [OF_OWNER, &self.share, self.invitation.as_str(), "$argon2"]
            .into_iter()
            .chain(of_members)
            .find(|secret| text.contains(secret))
    }

    /// A row that has changed or gone, or that is new in the workspace.
    pub async fn damage(&self) -> Option<String> {
        let (now, workspace) = (rows(&self.it.pool).await, self.it.actor.workspace.as_str());
        let mut new = now.difference(&self.before);
        let added = new.find(|(table, row)| row.contains(workspace) && !PERSONAL_TABLES.contains(&table.as_str()));
        self.before.difference(&now).next().or(added).map(|(table, row)| format!("{table} {row}"))
    }
}

/// Nothing is sent to it: the scene's server runs no jobs.
pub fn webhook_settings() -> WebhookSettings {
    WebhookSettings {
        url: "http://127.0.0.1/".into(),
        events: WebhookEvent::ALL.into(),
        board: None,
        sees_hidden: false,
    }
}

/// Of every table but the two that belong to nobody, and the copies of texts that opening a note makes.
async fn rows(pool: &PgPool) -> BTreeSet<(String, String)> {
    let union = "select string_agg(format('select %L, t::text from %I t', tablename, tablename), ' union all ')
                 from pg_tables where schemaname = 'public' and tablename not in ('attempts', 'oauth_clients', 'live_texts')";
    let union: String = sqlx::query_scalar(union).fetch_one(pool).await.unwrap();
    sqlx::query_as(AssertSqlSafe(union)).fetch_all(pool).await.unwrap().into_iter().collect()
}

/// A router tells its paths only in its debug output.
fn routes_of(router: &axum::Router) -> BTreeSet<String> {
    let told = format!("{router:?}");
    let paths = told
        .split("RouteId(")
        .filter_map(|rest| rest.trim_start_matches(char::is_numeric).strip_prefix("): \"")?.split('"').next());
    paths.filter(|path| !path.contains("__private__")).map(str::to_owned).collect()
}

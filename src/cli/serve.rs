use std::{env, net::SocketAddr, os::unix::process::CommandExt, process::Command, time::Duration};

use anyhow::{Context, Result};
use api::Api;
use assistant::Assistant;
use axum::serve::ListenerExt;
use clap::Args;
use nix::sys::resource::{Resource, getrlimit, setrlimit};
use sidelong::server;
use tokio::{
    net::{TcpListener, TcpSocket, lookup_host},
    sync::oneshot,
    time::{sleep, timeout},
};

use super::{
    database, embedding, hosting, logs, model,
    settings::non_empty,
    signals::{HURRY, Signals},
};

const CHECK_DATABASE_EVERY: Duration = Duration::from_secs(5);
/// After a restart every open tab comes back within a second or two.
const BACKLOG: u32 = 4_096;
const OPEN_FILES: u64 = 65_536;

#[derive(Args)]
pub struct Options {
    #[command(flatten)]
    pub hosting: hosting::Options,
    /// An address for Prometheus to read /metrics from. It asks for no login.
    #[arg(long, env = "SIDELONG_METRICS_LISTEN", value_name = "HOST:PORT")]
    metrics_listen: Option<String>,
    #[command(flatten)]
    pub logs: logs::Options,
    #[command(flatten, next_help_heading = "Model")]
    pub model: model::Options,
    #[command(flatten, next_help_heading = "Search by meaning")]
    pub embedding: embedding::Options,
}

pub async fn run(options: Options, database: database::Options) -> Result<()> {
    let data_dir = database.data_dir().ok();
    let (models, embedding) =
        (options.model.check(data_dir.clone(), true)?, options.embedding.check(data_dir.as_deref())?);
    let (listen, hosting) = options.hosting.check(data_dir.clone())?;
    let program = env::current_exe()?;
    // Caught from here on, so that a Ctrl-C during the start still stops PostgreSQL.
    let mut signals = Signals::catch()?;
    let listener = bind(&listen, "SIDELONG_LISTEN").await?;
    let metrics = match non_empty(options.metrics_listen) {
        Some(address) => Some(bind(&address, "SIDELONG_METRICS_LISTEN").await?),
        None => None,
    };
    // Each live tab is an open file, and 1,024 is a common default.
    if let Ok((now, most)) = getrlimit(Resource::RLIMIT_NOFILE) {
        _ = setrlimit(Resource::RLIMIT_NOFILE, most.min(OPEN_FILES).max(now), most);
    }

    let database = database.open().await?;
    let (store, notifications, generation) =
        (database.store.clone(), database.store.notifications(), database.store.first_generation().await?);
    let search = search::Search::new(data_dir.map(|folder| folder.join("index")).as_deref(), embedding);
    let indexing = tokio::spawn(search.clone().work(store.clone()));
    let assistant = Assistant::new(store.clone(), notifications.clone(), search.clone(), models(store.clone()));
    tokio::spawn(assistant.clone().warm_up());
    if let Some(listener) = metrics {
        let assistant = assistant.clone();
        tokio::spawn(
            axum::serve(listener, api::metrics(store.clone(), move || assistant.running_turns())).into_future(),
        );
    }
    let address = hosting::address(hosting.public_url.as_ref(), &listener.local_addr()?.to_string());
    let api = Api { store: store.clone(), notifications, search, hosting: hosting.into() };
    let jobs = tokio::spawn(server::jobs::run(api.clone(), api.pusher().await?, address.clone()));
    let router = server::router(api, assistant.clone(), &server::fingerprint()?)?;
    match store.issue_setup_code().await? {
        Some(code) => println!("Sidelong is ready. Create the first account at {address}/setup?code={code}"),
        None => println!("Sidelong is ready at {address}"),
    }

    let (stop, stopping) = oneshot::channel::<()>();
    let listener = listener.tap_io(|connection| _ = connection.set_nodelay(true));
    let server = axum::serve(listener, router.into_make_service_with_connect_info::<SocketAddr>());
    let server = tokio::spawn(server.with_graceful_shutdown(async { _ = stopping.await }).into_future());
    let (patience, was_restored) = tokio::select! {
        patience = signals.next() => (patience, false),
        () = watch(&database, generation) => (HURRY, true),
    };
    tracing::info!(turns = assistant.running_turns(), "stopping");
    drop(stop);
    indexing.abort();
    jobs.abort();
    tokio::select! {
        _ = timeout(patience, async { tokio::join!(server, assistant.drain()) }) => {}
        () = async { signals.next().await; sleep(HURRY).await } => {}
    }
    _ = timeout(HURRY, store.close()).await;
    if was_restored {
        // All that the process remembers is of the database that has gone.
        tracing::warn!("a backup was restored, so Sidelong starts again");
        return Err(Command::new(program).args(env::args_os().skip(1)).exec()).context("cannot start again");
    }
    Ok(())
}

pub async fn bind(address: &str, setting: &str) -> Result<TcpListener> {
    let listen = |address: SocketAddr| {
        let socket = if address.is_ipv4() { TcpSocket::new_v4() } else { TcpSocket::new_v6() }?;
        socket.set_reuseaddr(true)?;
        socket.bind(address)?;
        socket.listen(BACKLOG)
    };
    let bound = async {
        let mut outcome = Err(std::io::ErrorKind::AddrNotAvailable.into());
        for address in lookup_host(address).await? {
            outcome = outcome.or_else(|_| listen(address));
        }
        outcome
    };
    bound.await.with_context(|| format!("cannot listen on {address} ({setting} sets another address)"))
}

/// Starts the private PostgreSQL again if it dies. Returns once a backup has been restored.
async fn watch(database: &database::Database, generation: i64) {
    while database.store.generation().await.ok().is_none_or(|now| now == generation) {
        sleep(CHECK_DATABASE_EVERY).await;
        if let Some(Err(error)) =
            database.cluster.as_ref().map(|cluster| tokio::task::block_in_place(|| cluster.revive()))
        {
            tracing::error!("{error:#}");
        }
    }
}

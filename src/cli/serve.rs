use std::{env, net::SocketAddr, os::unix::process::CommandExt, process::Command, time::Duration};

use anyhow::{Context, Result};
use api::Api;
use assistant::Assistant;
use axum::serve::ListenerExt;
use clap::Args;
use sidelong::server;
use tokio::{
    net::TcpListener,
    signal::unix::{SignalKind, signal},
    sync::oneshot,
};

use super::{database, embedding, hosting, model};

/// How long requests under way get to finish. Streams and live connections never would.
const GRACE: Duration = Duration::from_secs(2);
const CHECK_DATABASE_EVERY: Duration = Duration::from_secs(5);

#[derive(Args)]
pub struct Options {
    #[command(flatten)]
    hosting: hosting::Options,
    #[command(flatten, next_help_heading = "Model")]
    model: model::Options,
    #[command(flatten, next_help_heading = "Search by meaning")]
    embedding: embedding::Options,
}

pub async fn run(options: Options, database: database::Options) -> Result<()> {
    let data_dir = database.data_dir().ok();
    let (models, embedding) = (options.model.check(data_dir.clone())?, options.embedding.check(data_dir.as_deref())?);
    let (listen, hosting) = options.hosting.check(data_dir.clone())?;
    let program = env::current_exe()?;
    // Caught from here on, so that a Ctrl-C during the start still stops PostgreSQL.
    let [interrupt, terminate, hangup] =
        [SignalKind::interrupt(), SignalKind::terminate(), SignalKind::hangup()].map(signal);
    let (mut interrupt, mut terminate, mut hangup) = (interrupt?, terminate?, hangup?);
    let listener = TcpListener::bind(&listen)
        .await
        .with_context(|| format!("cannot listen on {listen} (SIDELONG_LISTEN sets another address)"))?;

    let database = database.open().await?;
    let (store, feed, generation) = (database.store.clone(), database.store.feed(), database.store.generation().await?);
    let search = search::Search::new(data_dir.map(|folder| folder.join("index")).as_deref(), embedding);
    let indexing = tokio::spawn(search.clone().work(store.clone()));
    let assistant = Assistant::new(store.clone(), feed.clone(), search.clone(), models(store.clone()));
    tokio::spawn(assistant.clone().warm_up());
    let address = hosting::address(hosting.public_url.as_ref(), &listener.local_addr()?.to_string());
    let api = Api { store: store.clone(), feed, search, hosting: hosting.into() };
    let router =
        server::router(api, assistant, &server::fingerprint()?)?.into_make_service_with_connect_info::<SocketAddr>();
    match store.issue_setup_code().await? {
        Some(code) => println!("Sidelong is ready. Create the first account at {address}/setup?code={code}"),
        None => println!("Sidelong is ready at {address}"),
    }

    let (stop, stopping) = oneshot::channel::<()>();
    let listener = listener.tap_io(|connection| _ = connection.set_nodelay(true));
    let server =
        tokio::spawn(axum::serve(listener, router).with_graceful_shutdown(async { _ = stopping.await }).into_future());
    let was_restored = tokio::select! {
        _ = interrupt.recv() => false,
        _ = terminate.recv() => false,
        _ = hangup.recv() => false,
        () = watch(&database, generation) => true,
    };
    drop(stop);
    indexing.abort();
    _ = tokio::time::timeout(GRACE, server).await;
    _ = tokio::time::timeout(GRACE, store.close()).await;
    if was_restored {
        // All that the process remembers is of the database that has gone.
        eprintln!("A backup was restored, so Sidelong starts again");
        return Err(Command::new(program).args(env::args_os().skip(1)).exec()).context("cannot start again");
    }
    Ok(())
}

/// Starts the private PostgreSQL again if it dies. Returns once a backup has been restored.
async fn watch(database: &database::Database, generation: i64) {
    while database.store.generation().await.ok().is_none_or(|now| now == generation) {
        tokio::time::sleep(CHECK_DATABASE_EVERY).await;
        if let Some(Err(error)) =
            database.cluster.as_ref().map(|cluster| tokio::task::block_in_place(|| cluster.revive()))
        {
            tracing::error!("{error:#}");
        }
    }
}

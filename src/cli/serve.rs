use std::{net::SocketAddr, time::Duration};

use anyhow::{Context, Result};
use api::Api;
use assistant::Assistant;
use axum::serve::ListenerExt;
use clap::Args;
use cluster::Cluster;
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
    let (listen, hosting) = options.hosting.check()?;
    // Caught from here on, so that a Ctrl-C during the start still stops PostgreSQL.
    let [interrupt, terminate, hangup] =
        [SignalKind::interrupt(), SignalKind::terminate(), SignalKind::hangup()].map(signal);
    let (mut interrupt, mut terminate, mut hangup) = (interrupt?, terminate?, hangup?);
    let listener = TcpListener::bind(&listen)
        .await
        .with_context(|| format!("cannot listen on {listen} (SIDELONG_LISTEN sets another address)"))?;

    let database = database.open().await?;
    let (store, feed) = (database.store.clone(), database.store.feed());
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
    tokio::select! {
        _ = interrupt.recv() => {}
        _ = terminate.recv() => {}
        _ = hangup.recv() => {}
        () = keep_running(database.cluster.as_ref()) => {}
    }
    drop(stop);
    indexing.abort();
    _ = tokio::time::timeout(GRACE, server).await;
    _ = tokio::time::timeout(GRACE, store.close()).await;
    Ok(())
}

/// Starts the private PostgreSQL again if it dies. Never returns.
async fn keep_running(cluster: Option<&Cluster>) {
    loop {
        tokio::time::sleep(CHECK_DATABASE_EVERY).await;
        if let Some(Err(error)) = cluster.map(|cluster| tokio::task::block_in_place(|| cluster.revive())) {
            tracing::error!("{error:#}");
        }
    }
}

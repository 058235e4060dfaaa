//! This process's figures, for Prometheus.

use std::{sync::LazyLock, time::Duration};

use axum::{Router, http::header, routing::get};
use prometheus_client::{
    encoding::text::encode,
    metrics::{counter::Counter, family::Family, gauge::ConstGauge, histogram::Histogram},
    registry::Registry,
};
use store::Store;

use crate::{admission, live};

const BUCKETS: [f64; 11] = [0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 1.0, 5.0, 30.0];
const FORMAT: &str = "application/openmetrics-text; version=1.0.0; charset=utf-8";

type Labels = Vec<(&'static str, String)>;

static REQUESTS: LazyLock<Family<Labels, Counter>> = LazyLock::new(Family::default);
static SECONDS: LazyLock<Family<Labels, Histogram>> =
    LazyLock::new(|| Family::new_with_constructor(|| Histogram::new(BUCKETS)));

pub(crate) fn count(route: String, status: u16, taken: Duration) {
    let mut labels = vec![("route", route)];
    SECONDS.get_or_create(&labels).observe(taken.as_secs_f64());
    labels.push(("status", status.to_string()));
    REQUESTS.get_or_create(&labels).inc();
}

/// It asks nobody to sign in, so it belongs on an address of its own.
pub fn metrics(store: Store, running_turns: impl Fn() -> usize + Clone + Send + Sync + 'static) -> Router {
    let page = move || async move { ([(header::CONTENT_TYPE, FORMAT)], report(&store, running_turns()).await) };
    Router::new().route("/metrics", get(page))
}

async fn report(store: &Store, turns: usize) -> String {
    let (open, idle) = store.connections_held();
    let gauges = [
        ("requests_running", "Requests that are being answered", admission::running()),
        ("live_tabs", "Tabs that are listening for changes", live::tabs()),
        ("turns_running", "Turns of the assistant in this process", turns),
        ("database_connections", "Open connections to PostgreSQL", open),
        ("database_connections_idle", "Those of them that are not in use", idle),
        ("database_up", "Whether PostgreSQL answers", store.is_reachable().await.into()),
    ];
    let memory = resident_bytes().map(|bytes| ("resident_memory_bytes", "The memory of this process", bytes));

    let mut registry = Registry::with_prefix("sidelong");
    registry.register("requests", "Requests answered", REQUESTS.clone());
    registry.register("request_seconds", "The time until an answer began", SECONDS.clone());
    for (name, help, value) in gauges.into_iter().chain(memory) {
        registry.register(name, help, ConstGauge::new(value as i64));
    }
    let mut text = String::new();
    _ = encode(&mut text, &registry);
    text
}

/// Only on Linux.
fn resident_bytes() -> Option<usize> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    Some(status.split_once("VmRSS:")?.1.split_whitespace().next()?.parse::<usize>().ok()? * 1024)
}

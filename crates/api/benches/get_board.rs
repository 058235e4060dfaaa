//! What MCP adds to reading a board: a whole call over loopback, beside the store call that it makes.

use std::time::{Duration, Instant};

use axum::{Router, serve::ListenerExt};
use domain::{BoardRef, Permissions};
use serde_json::{Value, json};
use sidelong_api::Api;
use store::{CardLimits, NewNote, NoteFilter, testing::Fixture};

const ROUNDS: usize = 1_000;
const WARM_UP: usize = 50;

#[tokio::main]
async fn main() {
    let url = std::env::var("DATABASE_URL").expect("scripts/bench provides an empty database");
    let it = Fixture::new(sqlx::PgPool::connect(&url).await.unwrap()).await;
    let api = Api {
        store: it.store.clone(),
        notifications: it.store.notifications(),
        search: Default::default(),
        hosting: Default::default(),
    };
    let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
    let endpoint = format!("http://{}/mcp", listener.local_addr().unwrap());
    tokio::spawn(
        axum::serve(
            listener.tap_io(|socket| _ = socket.set_nodelay(true)),
            api.serve(Router::new(), |_| Default::default()),
        )
        .into_future(),
    );
    let http = reqwest::Client::builder().no_proxy().build().unwrap();

    println!("| Cards on the board | Store call | Over MCP | Added |\n|--:|--:|--:|--:|");
    let mut present = 4;
    for cards in [4, 30, 100, 1_000] {
        for number in present..cards {
            let column = it.column(BoardRef::Workspace, ["To Do", "In Progress", "Done"][number % 3]).await;
            it.create(NewNote {
                tags: vec!["work".into()],
                ..NewNote::card(&format!("Follow up on item {number}"), column)
            })
            .await;
        }
        present = cards;
        sqlx::query("analyze").execute(&it.pool).await.unwrap();
        // A new token each time stays within the rate limit.
        let token = it.store.create_token(&it.actor, "Benchmark", Permissions::default(), None).await.unwrap();
        let actor = it.store.bearer(&token, &endpoint).await.unwrap().workspaces.remove(0).actor;
        let (mut direct, mut over_mcp) = (Vec::new(), Vec::new());
        for _ in 0..WARM_UP + ROUNDS {
            let start = Instant::now();
            let limits = CardLimits { per_column: 100, latest_finished: Some(5) };
            let board = it.store.board(&actor, BoardRef::Workspace, &NoteFilter::default(), limits).await.unwrap();
            direct.push(start.elapsed());

            let call = json!({ "jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": { "name": "get_board" } });
            let request =
                http.post(&endpoint).bearer_auth(&token).header("accept", "application/json, text/event-stream");
            let request = request.header("mcp-protocol-version", "2025-11-25").json(&call);
            let start = Instant::now();
            let bytes = request.send().await.unwrap().bytes().await.unwrap();
            over_mcp.push(start.elapsed());
            let answer: Value = serde_json::from_slice(&bytes).unwrap();
            assert_eq!(answer["result"]["structuredContent"]["pending_total"], board.pending_total());
        }
        let (direct, over_mcp) = (median_millis(direct), median_millis(over_mcp));
        println!("| {cards} | {direct:.2} ms | {over_mcp:.2} ms | {:.2} ms |", over_mcp - direct);
    }
}

fn median_millis(mut times: Vec<Duration>) -> f64 {
    times.drain(..WARM_UP);
    times.sort();
    times[times.len() / 2].as_secs_f64() * 1e3
}

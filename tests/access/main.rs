//! Calls every route and server function as nobody, as a stranger and as a viewer. None may learn what is not theirs,
//! and none may change the workspace. A route that has no row in the tables fails the test.

mod functions;
mod routes;
mod scene;

use std::{collections::BTreeSet, env, fs};

use scene::{Scene, Who};
use serde_json::Value;
use sqlx::PgPool;

pub struct Call {
    /// As the router has it.
    route: String,
    method: &'static str,
    path: String,
    body: Body,
    /// For nobody, for a stranger in their own workspace, and for a viewer.
    statuses: [u16; 3],
}

enum Body {
    None,
    Json(Value),
    Form(String),
}

#[sqlx::test(migrations = false)]
async fn every_route_keeps_strangers_out_and_viewers_from_writing(pool: PgPool) {
    let scene = Scene::new(pool).await;
    let calls: Vec<_> = functions::calls(&scene).into_iter().chain(routes::calls(&scene)).collect();
    let covered: BTreeSet<_> = calls.iter().map(|call| call.route.as_str()).collect();
    assert_eq!(scene.routes.iter().map(String::as_str).collect::<BTreeSet<_>>(), covered, "each route needs a row");
    keep_released_routes(&routes::calls(&scene));

    let mut faults = Vec::new();
    for call in &calls {
        let [nobody, stranger, viewer] = call.statuses;
        let mut attempts = vec![(Who::Nobody, nobody), (Who::Stranger, stranger), (Who::Viewer, viewer)];
        attempts.extend((call.route.starts_with("/api/") && nobody == 401).then_some((Who::Intruder, 404)));
        for (who, expected) in attempts {
            let (status, text) = scene.send(who, call).await;
            let problem = match (scene.leak(who, &text), scene.damage().await) {
                (Some(secret), _) => format!("revealed {secret}"),
                (_, Some(row)) => panic!("{} as {who:?} changed {row}", call.path),
                _ if status != expected => format!("got {status}, not {expected}: {text:.100}"),
                _ => continue,
            };
            let sent = if let Body::Json(json) = &call.body { json.to_string() } else { String::new() };
            faults.push(format!("{} {sent:.60} as {who:?} {problem}", call.route));
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

/// The addresses of server functions are private, and every other is promised.
fn keep_released_routes(calls: &[Call]) {
    let now: BTreeSet<_> = calls.iter().map(|call| format!("{} {}\n", call.method, call.route)).collect();
    if let Ok(release) = env::var("SIDELONG_RELEASE") {
        fs::write(format!("tests/releases/{release}/routes.txt"), String::from_iter(now.clone())).unwrap();
    }
    for release in fs::read_dir("tests/releases").unwrap() {
        for route in fs::read_to_string(release.unwrap().path().join("routes.txt")).unwrap().split_inclusive('\n') {
            assert!(now.contains(route), "a release had {route}");
        }
    }
}

/// Without this, a scene in which nothing could be read would pass the test above.
#[sqlx::test(migrations = false)]
async fn a_viewer_does_read_what_a_stranger_must_not(pool: PgPool) {
    let scene = Scene::new(pool).await;
    for call in functions::calls(&scene)
        .iter()
        .filter(|call| ["/api/load_note", "/api/load_patch", "/api/load_texts"].contains(&&*call.route))
    {
        assert!(scene.leak(Who::Stranger, &scene.send(Who::Viewer, call).await.1).is_some());
    }
    assert_eq!(scene.damage().await, None);
    scene.it.write(scene.note, "Changed", "").await;
    assert!(scene.damage().await.is_some());
}

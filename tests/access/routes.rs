//! The pages, and the rest that is no server function.

use serde_json::json;

use crate::{Body, Call, scene::Scene};

const SIGNED_IN: [u16; 3] = [303, 200, 200];

/// The query of a request for consent.
pub fn authorization(scene: &Scene) -> String {
    let (client, challenge) = (&scene.client, "a".repeat(43));
    format!("response_type=code&client_id={client}&code_challenge={challenge}&code_challenge_method=S256")
}

pub fn calls(scene: &Scene) -> Vec<Call> {
    let Scene { note, file, .. } = *scene;
    let get = |route: &str, path: &str, statuses| Call {
        route: route.into(),
        method: "GET",
        path: path.into(),
        body: Body::None,
        statuses,
    };
    let plain = |route: &str, statuses| get(route, route, statuses);
    let send = |method, call: Call| Call {
        method,
        body: Body::Json(json!({ "name": "A board", "lists": [{ "id": "a", "name": "A" }], "cards": [] })),
        ..call
    };
    let pages = [
        "/board",
        "/today",
        "/notes",
        "/trash",
        "/activity",
        "/organise",
        "/settings",
        "/inbox",
        "/workspace",
        "/admin",
    ];
    let pages =
        pages.map(|page| get(page, &format!("{page}?note={note}&workspace={}", scene.it.actor.workspace), SIGNED_IN));
    let entrances = ["/login", "/setup", "/signup", "/forgotten"].map(|page| plain(page, [200, 303, 303]));
    let links = ["/join", "/reset", "/shared"]
        .map(|page| get(&format!("{page}/{{code}}"), &format!("{page}/guess?card={note}"), [200; 3]));
    let others = [
        plain("/", [303; 3]),
        get("/board/{id}", &format!("/board/{note}"), SIGNED_IN),
        get("/oauth/authorize", &format!("/oauth/authorize?{}", authorization(scene)), SIGNED_IN),
        get("/files/{id}/{name}", &format!("/files/{file}/plan.txt"), [401, 404, 200]),
        get("/shared/{secret}/{note}/{file}", &scene.through_link(note, file), [404; 3]),
        plain("/api/live", [401, 101, 101]),
        get("/api/text", &format!("/api/text?note={note}"), [401, 101, 101]),
        send("POST", get("/api/files", &format!("/api/files?note={note}&name=a.txt"), [401, 404, 403])),
        send("POST", get("/api/import", "/api/import?name=a.json&time_zone=UTC", [401, 200, 403])),
        get("/api/export", "/api/export", [401, 200, 200]),
        get("/api/export", "/api/export?format=csv", [401, 200, 200]),
        get("/api/export", &format!("/api/export?of={note}"), [401, 404, 200]),
        get("/api/export", &format!("/api/export?of={note}&format=csv"), [401, 404, 200]),
        send("POST", get("/api/import", "/api/import?name=a.json&answer=preview", [401, 200, 403])),
        // Only calls are taken under a workspace's prefix. The viewer's and the intruder's all go that way.
        get("/w/{workspace}", &format!("/w/{}", scene.it.actor.workspace), [404; 3]),
        get("/w/{workspace}/", &format!("/w/{}/board", scene.it.actor.workspace), [404; 3]),
        plain("/sso/start", [303; 3]),
        plain("/sso/callback", [303; 3]),
        plain("/sso/failed", [200; 3]),
        plain("/healthz", [200; 3]),
        get("/feeds/{secret}", "/feeds/unknown.ics", [404; 3]),
        plain("/shell", SIGNED_IN),
        plain("/manifest.webmanifest", [200; 3]),
        plain("/service-worker.js", [200; 3]),
        get("/assets/{fingerprint}/{*name}", "/assets/any/..%2F..%2FCargo.toml", [404; 3]),
        // A login is no token.
        send("POST", plain("/mcp", [401; 3])),
        send("POST", plain("/mcp/", [401; 3])),
        send("POST", get("/v1/tools/{name}", "/v1/tools/get_board", [401; 3])),
        plain("/v1/openapi.json", [200; 3]),
        get("/v1/{*other}", "/v1/other", [404; 3]),
        send("PUT", get("/uploads/{secret}", "/uploads/guess", [404; 3])),
        send("POST", plain("/oauth/register", [400; 3])),
        send("POST", plain("/oauth/token", [400; 3])),
        send("POST", plain("/oauth/revoke", [400; 3])),
        plain("/.well-known/oauth-protected-resource", [200; 3]),
        plain("/.well-known/oauth-protected-resource/mcp", [200; 3]),
        plain("/.well-known/oauth-authorization-server", [200; 3]),
        get("/.well-known/{*other}", "/.well-known/other", [404; 3]),
    ];
    pages.into_iter().chain(entrances).chain(links).chain(others).collect()
}

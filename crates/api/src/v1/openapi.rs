//! The registry of tools, as an OpenAPI 3.1 document.

use serde_json::{Map, Value, json};
use tools::{Access, ToolSpec};

use super::problem::{self, Problem};

const FAILURES: [(&str, &str); 10] = [
    ("400", "The body is not a JSON object."),
    ("401", "The token is missing, unknown, expired or revoked."),
    ("403", "The token or its person may not do that."),
    ("404", "Something that the call names does not exist."),
    ("409", "Something changed in the meantime."),
    ("413", "The body is too large."),
    ("422", "An argument is wrong. `detail` says which."),
    ("429", "Too many calls. Wait as long as Retry-After says."),
    ("500", "A fault of the server."),
    ("503", "The server is busy or has no database. Try again."),
];

pub fn document(site: &str) -> Value {
    let paths =
        tools::catalogue().iter().map(|tool| (format!("/v1/tools/{}", tool.name), json!({ "post": operation(tool) })));
    let content = json!({ problem::MEDIA_TYPE: { "schema": { "$ref": "#/components/schemas/Problem" } } });
    let failures =
        FAILURES.map(|(status, meaning)| (status.to_owned(), json!({ "description": meaning, "content": content })));
    json!({
        "openapi": "3.1.0",
        "info": { "title": "Sidelong", "version": env!("CARGO_PKG_VERSION"), "description": tools::TASK_DEFINITION },
        "servers": [{ "url": site }],
        "security": [{ "token": [] }],
        "paths": Map::from_iter(paths),
        "components": {
            "securitySchemes": { "token": { "type": "http", "scheme": "bearer" } },
            "schemas": { "Problem": Problem::schema() },
            "responses": Map::from_iter(failures),
        },
    })
}

fn operation(tool: &ToolSpec) -> Value {
    let mut arguments = tool.parameters.clone();
    // Models are only referred to list_notes for these.
    if let Some(filters) = arguments["properties"].get_mut("where") {
        filters["properties"] = tools::where_schema()["properties"].clone();
    }
    let mut responses = json!({ "200": { "description": "The result.", "content": { "application/json": { "schema": tool.output } } } });
    for (status, _) in FAILURES {
        responses[status] = json!({ "$ref": format!("#/components/responses/{status}") });
    }
    let key = json!({
        "name": "Idempotency-Key",
        "in": "header",
        "description": "The same call with the same key is made only once.",
        "schema": { "type": "string" },
    });
    json!({
        "operationId": tool.name,
        "description": tool.description,
        "parameters": Vec::from_iter((tool.access != Access::Reads).then_some(key)),
        "requestBody": { "required": arguments.get("required").is_some(), "content": { "application/json": { "schema": arguments } } },
        "responses": responses,
    })
}

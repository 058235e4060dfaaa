use std::{fs, path::Path};

use axum::{
    Router,
    http::{StatusCode, Uri},
};
use sidelong_embedder::{DEFAULT_MODEL, Embedder, Hub, Role, Source};

/// The values are those of Sentence Transformers 5.3. The text is longer than a local layer's reach.
#[tokio::test]
async fn real_models_give_the_vectors_of_their_reference_runtime() {
    let hub =
        Hub { url: "https://huggingface.co".into(), folder: Path::new(env!("CARGO_TARGET_TMPDIR")).join("models") };
    let text = format!(
        "Crème brûlée, reuniões, 会議 and max_retry_count. {}",
        "The ferry left the harbour without us. ".repeat(20)
    );
    let cases = [
        (DEFAULT_MODEL, [-0.0382, -0.0022, 0.0188, 0.0017, 0.0188, -0.0218]),
        ("intfloat/e5-small-v2", [-0.0827, -0.0143, -0.0027, 0.0226, -0.0312, 0.0114]),
        ("ibm-granite/granite-embedding-107m-multilingual", [0.0296, 0.0237, 0.0514, 0.0692, 0.0311, 0.0374]),
    ];
    for (name, expected) in cases {
        let embedder = Embedder::open(&Source::Hub(name.into()), &hub, |_| {}).await.unwrap();
        let vector = embedder.embed(vec![text.trim().to_owned()], Role::Passage).await.unwrap().concat();
        assert!(vector.iter().zip(expected).all(|(a, b)| (a - b).abs() < 0.002), "{name}: {:?}", &vector[..6]);
    }
}

#[tokio::test]
async fn the_default_falls_back_and_a_bad_model_says_what_is_wrong() {
    let files = async |uri: Uri| match uri.path() {
        path if path.contains("granite") => (StatusCode::FORBIDDEN, ""),
        path if path.ends_with("main/config.json") => (StatusCode::OK, r#"{"model_type": "t5"}"#),
        path if path.ends_with("tokenizer.json") || path.ends_with("safetensors") => {
            (StatusCode::OK, "<html>Not a model</html>")
        }
        _ => (StatusCode::NOT_FOUND, ""),
    };
    let (listener, folder) =
        (tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap(), tempfile::tempdir().unwrap());
    let hub = Hub { url: format!("http://{}", listener.local_addr().unwrap()), folder: folder.path().into() };
    tokio::spawn(axum::serve(listener, Router::new().fallback(files)).into_future());
    let failure = async |source| format!("{:#}", Embedder::open(&source, &hub, |_| {}).await.err().unwrap());

    assert!(failure(Source::Hub(DEFAULT_MODEL.into())).await.ends_with("config.json got the answer 403 Forbidden"));
    assert_eq!(failure(Source::Default).await, "model.safetensors: it is not a safetensors file");
    let [fetched] =
        fs::read_dir(folder.path()).unwrap().map(|entry| entry.unwrap().path()).collect::<Vec<_>>().try_into().unwrap();
    assert!(fetched.ends_with("sentence-transformers--paraphrase-multilingual-MiniLM-L12-v2"));

    fs::write(fetched.join("model.safetensors"), b"\x02\0\0\0\0\0\0\0{}").unwrap();
    assert!(failure(Source::Folder(fetched.clone())).await.starts_with("its type is t5"));
    fs::remove_file(fetched.join("tokenizer.json")).unwrap();
    assert_eq!(failure(Source::Folder(fetched)).await, "the model's folder has no tokenizer.json");
}

//! Checks what `serve` would need. It upgrades no database, downloads no model, and spends no tokens.

mod finding;
mod mail;
mod models;
mod site;
mod storage;

use anyhow::{Result, ensure};

use self::finding::Finding;
use super::{database, serve};

pub async fn run(options: serve::Options, database: database::Options) -> Result<()> {
    let mut wrong = 0;
    let mut tell = |subject: &str, finding: Result<Finding>| {
        let bad_setting = |error| Finding::Wrong(format!("{error:#}"), "Correct that, and run this again.".into());
        let finding = finding.unwrap_or_else(bad_setting);
        wrong += usize::from(matches!(finding, Finding::Wrong(..)));
        match finding {
            Finding::Fine(found) => println!("ok       {subject}: {found}"),
            Finding::Doubtful(found, fix) => println!("warning  {subject}: {found}\n         {fix}"),
            Finding::Wrong(found, fix) => println!("problem  {subject}: {found}\n         {fix}"),
        }
    };
    let data_dir = database.data_dir().ok();
    let (finding, opened) = storage::database(database).await;
    let store = opened.as_ref().map(|(store, _)| store);
    tell("Database", Ok(finding));
    tell("Disk", storage::disk(data_dir.as_deref()));
    let mail = options.hosting.mail.clone();
    tell("Public URL", site::check(options.hosting).await);
    tell("Mail", mail::check(mail).await);
    tell("Model", models::chat(options.model, data_dir.clone(), store).await);
    tell("Embeddings", models::embeddings(options.embedding, data_dir.as_deref(), store).await);
    if let Some(store) = store {
        store.close().await;
    }
    ensure!(wrong == 0, "{wrong} of 6 checks found a problem");
    Ok(())
}

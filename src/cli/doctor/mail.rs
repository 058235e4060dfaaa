use anyhow::Result;

use super::finding::Finding::{self, *};
use crate::cli::hosting::Mail;

pub async fn check(options: Mail) -> Result<Finding> {
    let Some(mailer) = options.check()? else {
        return Ok(Fine("none, so notices go only to the inbox and to push".into()));
    };
    Ok(match mailer.check().await {
        Ok(()) => Fine("the mail server answers".into()),
        Err(error) => Wrong(format!("{error:#}"), "Check the host, port and password in SIDELONG_SMTP_URL.".into()),
    })
}

use anyhow::{Context, Result, ensure};
use domain::text;
use lettre::{
    AsyncSmtpTransport, AsyncTransport, Tokio1Executor,
    message::{Mailbox, header::ContentType},
};
use tokio::time::timeout;
use url::Url;

use crate::{Message, PATIENCE};

#[derive(Clone)]
pub struct Mailer {
    transport: AsyncSmtpTransport<Tokio1Executor>,
    from: Mailbox,
}

impl Mailer {
    /// Over `smtp://`, a password is sent only after STARTTLS, unless the address has a `tls` parameter of its own.
    pub fn new(url: &str, from: &str) -> Result<Self> {
        let wrong = "SIDELONG_SMTP_URL must be smtp://host:port or smtps://host:port";
        let mut url = Url::parse(url).ok().context(wrong)?;
        if url.scheme() == "smtp" && url.query().is_none() && url.password().is_some() {
            url.set_query(Some("tls=required"));
        }
        let transport = AsyncSmtpTransport::<Tokio1Executor>::from_url(url.as_str()).ok().context(wrong)?.build();
        Ok(Self { transport, from: from.parse().context("SIDELONG_MAIL_FROM must be an email address")? })
    }

    /// `site` is the server's address, without a final slash.
    pub async fn send(&self, to: &str, site: &str, Message { subject, text, path }: &Message) -> Result<()> {
        let subject = text::one_line(&subject.replace(char::is_control, " "));
        let body = format!("{subject}\n\n{text}\n\n{site}{path}\n").replace("\n\n\n\n", "\n\n");
        let mail = lettre::Message::builder().from(self.from.clone()).to(Mailbox::new(None, to.parse()?));
        let mail = mail.subject(subject).message_id(None).header(ContentType::TEXT_PLAIN).body(body)?;
        timeout(PATIENCE, self.transport.send(mail)).await.context("the mail server did not answer")??;
        Ok(())
    }

    /// Connects and signs in, and sends nothing.
    pub async fn check(&self) -> Result<()> {
        let is_up =
            timeout(PATIENCE, self.transport.test_connection()).await.context("the mail server did not answer")??;
        ensure!(is_up, "the mail server closed the connection");
        Ok(())
    }
}

/// The addresses in a list as people type or paste it, or else the first entry that is none.
pub fn addresses(list: &str) -> Result<Vec<&str>, &str> {
    let entries = list.split([',', ';']).flat_map(|entry| match entry.rsplit_once('<') {
        Some((_name, address)) => vec![address.trim().trim_end_matches('>')],
        None => entry.split_whitespace().collect(),
    });
    entries.map(|entry| entry.parse::<lettre::Address>().map(|_| entry).or(Err(entry))).collect()
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_list_may_have_names_and_its_first_bad_entry_is_named() {
        let read = super::addresses("Night shift <a@example.com>; b@example.com c@example.com,");
        assert_eq!(read, Ok(vec!["a@example.com", "b@example.com", "c@example.com"]));
        assert_eq!(super::addresses("a@example.com, x..y@example.com"), Err("x..y@example.com"));
    }
}

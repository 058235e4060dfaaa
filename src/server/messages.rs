//! The words of mail and push messages.

use delivery::Message;
use domain::{Notification, Result, limits};
use store::{Delivery, Store};

use crate::platform::{
    language::speaking,
    names::{notice_words, role_name},
};

/// With the address that it is for. `None` if there is nothing to say any more.
pub async fn compose(store: &Store, delivery: &Delivery) -> Result<Option<(String, Message)>> {
    let (language, mut to) = (&delivery.language, delivery.email.clone());
    let message = match &delivery.notification {
        Notification::Notice { kind, note, author, text, is_late } => speaking(language, || Message {
            subject: notice_words(*kind, author.as_deref(), &note.title),
            text: if *is_late { text!(remind.late) } else { text.clone().unwrap_or_default() },
            path: format!("/inbox?note={}", note.id),
        }),
        Notification::Digest { overdue, today } => speaking(language, || digest(overdue, today)),
        Notification::Test => speaking(language, || Message {
            subject: text!(notify.test_subject),
            text: String::new(),
            path: "/settings".to_owned(),
        }),
        Notification::Invitation(id) => {
            let Some((address, code, offer)) = store.invitation_to_mail(*id).await? else { return Ok(None) };
            to = address;
            speaking(language, || Message {
                subject: text!(entry.join_named, name = &offer.workspace),
                text: text!(entry.invited, name = &offer.from, role = role_name(offer.role)),
                path: format!("/join/{code}"),
            })
        }
        Notification::PasswordReset => {
            let path = format!("/reset/{}", store.issue_reset_for_mail(delivery.user).await?);
            speaking(language, || Message {
                subject: text!(entry.reset),
                text: text!(entry.reset_mail, hours = limits::RESET_HOURS),
                path,
            })
        }
    };
    Ok(Some((to, message)))
}

fn digest(overdue: &(Vec<String>, usize), today: &(Vec<String>, usize)) -> Message {
    let list = |(heading, (titles, total)): (String, &(Vec<String>, usize))| {
        let lines = titles.iter().map(|title| format!("\n- {title}")).collect::<String>();
        (*total > 0).then(|| format!("{heading} ({total}){lines}"))
    };
    let lists = [(text!(today.due), today), (text!(today.overdue), overdue)].into_iter().filter_map(list);
    let subject = text!(notify.digest_subject, count = overdue.1 + today.1);
    Message { subject, text: lists.collect::<Vec<_>>().join("\n\n"), path: "/today".to_owned() }
}

//! Holds the model's commands against the message. A small model skips a clause, takes a remark or a detail for a
//! command, or picks the wrong verb, and in each case the words mostly show it.

use super::{
    changes,
    clause::{self, evident, is_bare, naming},
    intent::{Command, Verb, locate},
    mentions::{self, Named},
    scene::Scene,
    verbs::with_right_verb,
};
use crate::language::{Span, Words, cues, mood};

/// `steps` are as the model wrote them, with no clauses yet.
pub fn commands(message: &Words, steps: Vec<Command>, scene: &Scene) -> Vec<Command> {
    let whole = message.part(0..message.len());
    let has_checklist = matches!(&scene.on_screen[..], [note] if note.checklist.total > 0);
    if has_checklist
        && message.has(cues::INTO_CARDS)
        && !whole.ends_with('?')
        && !steps.iter().any(|step| step.verb.writes())
        && !mood::forbids(message)
    {
        return vec![Command { confirmed: true, ..Command::new(Verb::Checklist, &whole) }];
    }
    if mood::is_question(message) || message.is_empty() {
        return vec![Command::new(steps.first().map_or(Verb::Ask, |step| step.verb), &whole)];
    }
    let clauses = message.clauses();
    let mut commands = divide(message, &clauses, heads(message, &clauses, steps, scene));
    if commands.is_empty() {
        commands.push(Command::new(Verb::Ask, &whole));
    }
    join_details(&mut commands, scene);
    share_values(&mut commands, scene);
    join_remarks(&mut commands, scene);
    commands.into_iter().map(|command| without_remarks(with_right_verb(command, scene), scene)).collect()
}

/// For each clause, the command that begins in it.
fn heads(message: &Words, clauses: &[Span], steps: Vec<Command>, scene: &Scene) -> Vec<Option<Command>> {
    let texts = message.parts();
    let (mut heads, mut is_free) = (vec![None; clauses.len()], vec![true; clauses.len()]);
    let clause_of = |word: usize| clauses.iter().position(|span| span.contains(&word)).unwrap_or_default();
    let mut from = 0;
    for step in steps {
        let find = |phrase| locate(&message.only(from..message.len()), phrase).or_else(|| locate(message, phrase));
        let places: Vec<_> = [&step.subject, &step.value].into_iter().filter_map(|phrase| find(phrase)).collect();
        let is_first = heads.iter().all(Option::is_none);
        let suits =
            |at: &usize| if step.verb.writes() { mood::is_order(&texts[*at]) } else { mood::has_question(&texts[*at]) };
        let unplaced = (0..clauses.len()).filter(|at| is_free[*at] && step.subject.is_empty()).find(suits);
        let first = places.iter().map(|span| clause_of(span.start)).min().or(unplaced).or(is_first.then_some(0));
        let Some(first) = first.filter(|at| is_free[*at]) else { continue };
        let end = places.iter().map(|span| span.end).max();
        let last = end.map_or(first, |end| clause_of(end - 1));
        is_free[first..=last].fill(false);
        from = end.unwrap_or(from);
        heads[first] = Some(step);
    }
    let (mut is_complete, mut is_text) = (false, false);
    for (at, text) in texts.iter().enumerate() {
        let own = evident(text, scene);
        // "It" after a bare name only finishes the thought.
        let stands_alone =
            own.as_ref().is_some_and(|own| is_complete || !own.subject.is_empty() || heads.iter().all(Option::is_none));
        is_complete = own.is_some();
        match &heads[at] {
            Some(head) => is_text = matches!(head.verb, Verb::Write | Verb::Other | Verb::Checklist),
            None if is_free[at] && stands_alone && !is_text => heads[at] = own,
            None => {}
        }
    }
    heads
}

/// A clause with no command goes with the one before it, unless it opens the sentence of the next.
fn divide(message: &Words, clauses: &[Span], heads: Vec<Option<Command>>) -> Vec<Command> {
    let found: Vec<_> = heads.into_iter().enumerate().filter_map(|(at, head)| Some((at, head?))).collect();
    let opens_sentence = |at: &usize| message.gap(clauses[*at].start).contains(['.', ';', '?', '!', '\n']);
    let later = found.windows(2).map(|pair| (pair[0].0 + 1..=pair[1].0).rfind(opens_sentence).unwrap_or(pair[1].0));
    let edges: Vec<_> = [0].into_iter().chain(later.map(|at| clauses[at].start)).chain([message.len()]).collect();
    let with_clause =
        |((_, command), edges): (_, &[usize])| Command { clause: message.part(edges[0]..edges[1]), ..command };
    found.into_iter().zip(edges.windows(2)).map(with_clause).collect()
}

/// "Add X, tag it ops and give it to Kit" is one command.
fn join_details(commands: &mut Vec<Command>, scene: &Scene) {
    commands.dedup_by(|next, previous| {
        let words = Words::new(&next.clause);
        let follows_change = (previous.verb, next.verb) == (Verb::Change, Verb::Change) && !mood::is_order(&words);
        let cards = |clause: &str| naming(&Words::new(clause), scene).map(|named| named.notes);
        let is_repeat = (previous.verb, next.verb) == (Verb::Done, Verb::Done)
            && cards(&next.clause).is_some_and(|own| own.len() == 1 && Some(own) == cards(&previous.clause));
        let is_detail = is_repeat
            || (previous.verb == Verb::Add || follows_change)
                && next.verb.phrases() > 0
                && is_bare(&words, scene)
                && !words.has(cues::EVERY_CARD);
        if is_detail {
            previous.clause = format!("{} {}", previous.clause, next.clause);
        }
        is_detail
    });
}

/// In "add eggs and flour for Friday" and "move A and B to Done", what stands around the list speaks for each item.
fn share_values(commands: &mut [Command], scene: &Scene) {
    let around = |command: &Command| {
        let words = Words::new(&command.clause);
        let span = locate(&words, &command.subject)?;
        let (head, tail) = (words.only(0..span.start), words.only(span.end..words.len()));
        let is_item = head.content().is_empty() && !mood::is_order(&head) && !mood::is_report(&head);
        let is_open = tail.content().is_empty() && mentions::find(&head, scene, &scene.board).is_empty();
        Some((words.part(0..span.start), words.part(span.end..words.len()), is_item, is_open))
    };
    for at in (1..commands.len()).rev() {
        if commands[at - 1].verb == commands[at].verb
            && let (Some((.., true)), Some((_, tail, true, _))) = (around(&commands[at - 1]), around(&commands[at]))
            && !mood::is_report(&Words::new(&commands[at - 1].subject))
        {
            commands[at - 1].clause = format!("{} {tail}", commands[at - 1].clause.trim_end_matches([',', '.']));
        }
    }
    for at in 1..commands.len() {
        if commands[at - 1].verb == commands[at].verb
            && let (Some((lead, ..)), Some((_, _, true, _))) = (around(&commands[at - 1]), around(&commands[at]))
        {
            let words = Words::new(&commands[at].clause);
            let item = words.part(words.at(0, "and, e, et").map_or(0, |join| join.end)..words.len());
            commands[at].clause = format!("{lead} {item}");
        }
    }
}

/// A command that its own clause gives no ground for is a remark on its neighbour.
fn join_remarks(commands: &mut Vec<Command>, scene: &Scene) {
    while commands.len() > 1
        && let Some(at) = (0..commands.len()).find(|at| is_remark(&commands[*at], commands.get(at + 1), scene))
    {
        let remark = commands.remove(at).clause;
        match commands.get_mut(at) {
            Some(next) => next.clause = format!("{remark} {}", next.clause),
            None => commands[at - 1].clause += &format!(" {remark}"),
        }
    }
}

fn is_remark(command: &Command, next: Option<&Command>, scene: &Scene) -> bool {
    let words = Words::new(&command.clause);
    let is_said_again = next.filter(|next| !matches!(next.verb, Verb::Add | Verb::Done)).is_some_and(|next| {
        let (own, other) = (naming(&words, scene), Words::new(&next.clause));
        naming(&other, scene).map_or(is_bare(&other, scene), |other| own.is_some_and(|own| own.notes == other.notes))
    });
    match command.verb {
        _ if mood::is_order(&words) || evident(&words, scene).is_some() => false,
        Verb::Add => !words.has(cues::ADD) && (next.is_some() || !changes::names_a_value(&words, scene)),
        Verb::Done => !words.has(cues::FINISH) && (!mood::is_report(&words) || is_said_again),
        Verb::Start => !words.has(cues::START),
        Verb::Delete => !words.has(cues::DELETE),
        Verb::Change => {
            let has_card = naming(&words, scene).is_some() || words.has(cues::EVERY) || words.has(cues::THOSE);
            let has_value = !changes::take(&mut words.clone(), scene, None, false).is_empty();
            !(changes::names_a_value(&words, scene) || has_card && (has_value || words.has(cues::FINISH)))
        }
        verb => !verb.writes() && !mood::has_question(&words),
    }
}

/// "Kit is away tonight, so give her cards to Bo" says nothing of tonight.
fn without_remarks(mut command: Command, scene: &Scene) -> Command {
    let parts = Words::new(&command.clause).parts();
    let acts = |part: &Words| {
        mood::is_order(part) || changes::names_a_value(part, scene) || part.has(cues::FINISH) || part.has(cues::START)
    };
    let is_edit =
        matches!(command.verb, Verb::Done | Verb::Start | Verb::Change | Verb::Delete | Verb::Tag | Verb::Untag);
    if !is_edit || parts.len() < 2 || !parts.iter().any(acts) {
        return command;
    }
    let own_subject = parts.iter().filter(|part| acts(part)).find_map(|part| {
        let described = part.find(cues::EVERY_CARD).map(|every| every.start..part.len());
        Some((part, described.or_else(|| Some(naming(part, scene)?.span))?))
    });
    let has_value =
        parts.iter().any(|part| acts(part) && !changes::take(&mut part.clone(), scene, None, false).is_empty());
    let Some((main, span)) = own_subject else {
        // "The wind tore everything off the shed, put the card back in To do": the remark only names the card.
        let (orders, remarks): (Vec<_>, Vec<_>) = parts.iter().partition(|part| acts(part));
        let names: Vec<_> = remarks.iter().filter_map(|part| Some((part, naming(part, scene)?))).collect();
        if let ([order], [(remark, name)]) = (&orders[..], &names[..])
            && has_value
            && name.is_exact
            && order.has("the card, the task, o cartao, a tarefa, la carte, la tache")
        {
            command.subject = remark.written(name.span.clone()).to_owned();
            command.clause = format!("{}, {}", command.subject, order.part(0..order.len()));
        }
        return command;
    };
    // A subject in the model's own words may reach into the remark.
    let reach = |words: &Words| locate(words, &command.subject).map(|span| span.len());
    let in_whole = reach(&Words::new(&command.clause));
    if !parts.iter().any(|part| acts(part) && in_whole.is_some() && reach(part) == in_whole) {
        // A title may have an "and" in it, and a description may come first.
        let subject = Words::new(&command.subject);
        let points_back = is_bare(main, scene) && !main.has(cues::SOMEBODY);
        if naming(&subject, scene).is_some_and(|named| points_back || (subject.clauses().len() > 1 && named.is_exact)) {
            return command;
        }
        command.subject = main.written(span).to_owned();
    }
    let own_cards = naming(main, scene).map(|named| named.notes);
    let kept = parts.iter().map(|part| {
        let found = mentions::find(part, scene, &scene.board);
        let goes_on = part.at(0, "and, e, et, but, mas, mais").is_some() && clause::naming(part, scene).is_some();
        // What is said of another card is no value for this one.
        let is_of_another = naming(part, scene)
            .zip(own_cards.as_ref())
            .is_some_and(|(named, own)| named.is_exact && named.notes.iter().all(|id| !own.contains(id)));
        let is_needed = command.verb == Verb::Change && !has_value && !is_of_another;
        if acts(part)
            || is_bare(part, scene)
            || goes_on
            || is_needed
            || part.has(cues::EXCEPT)
            || part.has(cues::EVERY_CARD)
        {
            return part.part(0..part.len());
        }
        let people =
            found.iter().filter(|mention| matches!(mention.what, Named::People(_)) && main.has(cues::SOMEBODY));
        people.map(|mention| format!("{},", part.written(mention.span.clone()))).collect()
    });
    command.clause = kept.collect::<Vec<_>>().join(" ").trim().to_owned();
    command
}

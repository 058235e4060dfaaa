//! Whether words ask, order, report or only intend. A question never changes anything.

use super::{Cue, Words, cues, forms};

/// What may come before a sentence proper.
const OPENERS: Cue = "ok, okay, so, and, but, also, oh, hey, hi, hello, please, pls, well, um, ugh, wait, btw, actually, now, then, just, e, mas, entao, oi, ola, \
ah, ei, por favor, agora, et, mais, alors, bon, salut, dis, du coup, au fait, stp, ja, yeah, right, sorry, oops, bah, ben";
const QUESTION: Cue = "what*, which, when*, where*, who*, why, how*, is, are, was, were, do i, do we, do you, does, did i, did we, did you, did the, have i, have we, have you, has, am i, \
should i, shall i, any, anything, show, list the, list my, list all, list out, read me, read my, read out, read back, pull up, bring up every*, bring up all, bring up my, look up, look for, search for, find me, display, let me see, tell me, give me a list, remind me what, remind me when, remind me where, remind me which, remind me how, remind me who, \
o que, o q, oq, qual, quais, quando, onde, quem, quant*, por que, cade, sera que, tem algum*, tem algo, mostr*, me mostr*, me diz, me fala, me le, lista as, lista os, lista tudo, le pra mim, le para mim, \
qu est, quel*, quand, ou est, ou sont, ou en, qui, combien, pourquoi, comment, est ce, c est quoi, c quoi, y a, ai je, montre*, affiche, liste les, liste moi, sors moi, lis moi, dis moi, que";
/// These ask after a remark too.
const ASIDE_QUESTION: Cue = "what*, which, where*, who*, when s, whens, when is, when are, how*, do i, do we, is there, are there, anything, show, list, o que, oq, onde, quem, cade, \
mostra, me mostra, tem algo, qu est, ou est, ou sont, est ce, y a, montre*";
/// These ask wherever they stand.
const ASKS: Cue = "how many, how much, quantos, quantas, qual, quais, combien, quoi, lequel, laquelle, lesquel*, quel, quelle, quels, quelles, cb, cmb, qnto*, qnta*, qto*, qta*";
/// An order that is worded as a fact about the cards.
const BECOMES: Cue = "needs to be, need to be, should be, must be, should all be, should go, need to go, needs to go, can go, goes to, go to, vira, viram, vai pra, vai para, vao pra, vao para, \
doit passer, doivent passer, passent en";
/// An order that is worded as a question.
const POLITE: Cue = "can you, could you, would you, will you, can u, could u, can we, could we, can i get, would it be possible, mind, how about, why don t you, why not, please, pls, lets, let s, \
pode, podes, poderia, consegue, da pra, da para, tem como, por favor, vamos, tu peux, peux tu, pourrais tu, tu pourrais, pouvez vous, vous pouvez, on peut, merci de, stp, svp, tu veux bien";
const IMPERATIVE: Cue = "add, move, mark, set, put, make, create, delete, remove, rename, tag, untag, assign, reassign, give, push, postpone, change, close, finish, complete, \
reopen, bump, remind me to, remind me about, turn, undo, pin, adicion*, move, mova, marca, marque, coloca, coloque, poe, bota, cria, crie, apaga, apague, exclui, renomeia, atribui, passa, \
adia, muda, joga, tira, me lembr*, ajoute*, deplace*, mets, cree, supprime*, renomme*, attribue*, assigne*, donne, remets, transforme*, fais moi des, fais moi penser, fais une, coche, termine, transforma, fecha, anota, tick, clear, cancel, schedule, drop, hand, restore, duplicate, replace, passe, decale*, repousse*, enleve*, rappelle moi de, stick, pop, chuck, throw, slap, flag, shift, send, bin, trash, scrap, get rid, label, reschedule, delay, extend, switch, update, cross, bring, pull, jot, append, write, note that, note down, \
file, refile, colle, balance, vire, efface, retire, bascule, rajoute, reporte, avance, confie, ferme, tague, taca, mete, empurra, manda, deleta, remove, transfere, repassa, antecipa, conclui, finaliza, acrescenta, tu crees, tu me crees, tu ajoutes, tu rajoutes, tu mets, tu notes, tu passes, take the, take off, tu lui crees";
const INTENT: Cue = "need*, have to, has to, must, should, will, ll, going to, gonna, gotta, want to, plan to, about to, almost, nearly, half*, partly, maybe, might, once, if, soon, tomorrow, \
preciso, precisa*, tenho que, tenho de, vou, vamos, quase, talvez, amanha, je dois, on doit, faut, vais, presque, peut etre, bientot, demain";
const PAST: Cue = "just, already, finally, ve, ive, has, have, been, ja, acabei de, finalmente, foi, foram, chegou, saiu, j ai, on a, nous avons, je viens de, deja, enfin, a ete, est, sont, jai";
const LIGHT_VERBS: Cue = "took, made, went, came, arrived, turned, showed, happened, sent, received, delivered, handled, went, bit, business, situation, \
saiu, chegou, chegaram, rolou, mandei, recebi, deu, parti*, arrive*, recu*, envoye*, passe*, histoire, affaire, dossier";

/// Whether every sentence asks or tells to show something.
pub fn is_question(words: &Words) -> bool {
    let starts: Vec<_> =
        (0..words.len()).filter(|at| *at == 0 || words.gap(*at).contains(['.', '?', '!', ';', '\n'])).collect();
    let ends = starts.iter().skip(1).copied().chain([words.len()]);
    let sentences: Vec<_> = starts.iter().copied().zip(ends).collect();
    let asks = |&(start, end): &(usize, usize)| {
        let sentence = words.only(start..end);
        let last = clauses(&sentence, start)
            .filter(|at| *at < end)
            .last()
            .filter(|at| sentence.at(*at, ASIDE_QUESTION).is_some());
        (sentence.at(after_openers(words, start), QUESTION).is_some()
            || words.gap(end).contains('?')
            || last.is_some()
            || sentence.has(ASKS))
            && !orders(&sentence, start)
    };
    sentences.last().is_some_and(asks) && !sentences.iter().any(|&(start, end)| orders(&words.only(start..end), start))
}

/// Whether it tells the assistant to change something.
pub fn is_order(words: &Words) -> bool {
    orders(words, 0)
}

/// Where its first imperative stands.
pub fn order_at(words: &Words) -> Option<usize> {
    clauses(words, 0).find(|at| is_imperative(words, *at))
}

/// Whether any of its clauses asks or tells to show something.
pub fn has_question(words: &Words) -> bool {
    clauses(words, 0).any(|at| words.at(at, QUESTION).is_some())
        || words.has(ASKS)
        || words.gap(words.len()).contains('?')
}

/// "Don't delete it", but not "don't forget it".
pub fn forbids(words: &Words) -> bool {
    let is_change = |at: usize| words.at(at, IMPERATIVE).or_else(|| words.at(at, cues::DELETE)).is_some();
    (0..words.len()).any(|at| {
        is_change(at)
            && words.before(at, "don t, dont, do not, never, no need to, nao, ne, n").is_some()
            && !words.gap(at).contains(',')
    })
}

/// Whether a verb says only that something was seen to, and not what.
pub fn is_light_verb(word: &str) -> bool {
    Words::new(word).has(LIGHT_VERBS)
}

/// Whether it says that something has happened.
pub fn is_report(words: &Words) -> bool {
    let is_past = |word: &str| {
        let endings =
            ["ed", "ei", "ou", "amos", "aram", "iu", "ado", "ada", "ados", "adas", "ido", "ida", "idos", "idas"];
        forms::is_irregular_past(word)
            || endings.iter().any(|ending| word.len() > ending.len() + 2 && word.ends_with(ending))
    };
    let is_french_past =
        |at: usize| ["é", "ée", "és", "ées"].iter().any(|ending| words.written(at..at + 1).ends_with(ending));
    words.has(PAST) || words.left().any(|(at, word)| is_past(word) || is_french_past(at))
}

/// Whether it speaks of what has yet to happen.
pub fn is_intent(words: &Words) -> bool {
    words.has(INTENT)
}

pub fn is_denial(words: &Words) -> bool {
    words.has(cues::NEGATION)
}

fn orders(words: &Words, start: usize) -> bool {
    let is_told = clauses(words, start).any(|at| is_imperative(words, at));
    let is_asked = clauses(words, start).find_map(|at| words.at(at, POLITE)).or_else(|| words.find("can you, could you, please, pls, por favor, tu peux")).is_some_and(|polite| {
        let reads = "tell, show, list, give me, check, see, find, look, pull up, read, summar*, explain, remind me what, me dizer, me mostrar, dizer, mostrar, listar, ver, resum*, \
                     explic*, me dire, me montrer, montrer, lister, me donner, me resumer, m expliquer, expliquer, trouver";
        let next = after_openers(words, polite.end);
        words.at(after_openers(words, start), QUESTION).is_none_or(|question| words.at(question.start, "est ce, sera que, how about, why").is_some())
            && next < words.len()
            && !words.get(next).is_empty()
            && words.at(next, reads).is_none()
    });
    let asks = words
        .at(after_openers(words, start), QUESTION)
        .is_some_and(|cue| words.at(cue.start, "any, anything, whatever").is_none());
    let is_decreed = (words.has(BECOMES) && (words.has(cues::EVERY) || words.has(cues::THOSE))
        || words.has("tu la mets, tu le mets, tu les mets, tu la passes, tu le passes, tu les passes"))
        && !asks
        && !words.gap(words.len()).contains('?');
    is_told || is_asked || is_decreed
}

/// Where each begins.
fn clauses(words: &Words, start: usize) -> impl Iterator<Item = usize> {
    let begins = move |at: &usize| {
        *at == start
            || words.gap(*at).contains([',', '.', ';', ':', '?', '!', '+'])
            || words.gap(*at).contains(" - ")
            || words.before(*at, "and, then, so, e, et, puis").is_some()
    };
    (start..words.len()).filter(begins).map(|at| after_openers(words, at))
}

fn is_imperative(words: &Words, at: usize) -> bool {
    words.at(at, IMPERATIVE).is_some()
        && words.at(at, QUESTION).is_none()
        && words.at(at, "give me, send me, make a suggestion, make a summary, make a plan, make me a list, write a summary, write me, donne moi, passa a lista, manda a lista, manda ai, update me, bring up, file the, file my").is_none()
}

fn after_openers(words: &Words, mut at: usize) -> usize {
    while let Some(opener) = words.at(at, OPENERS) {
        at = opener.end;
    }
    at
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_order_may_end_in_a_question_mark_and_a_question_need_not() {
        let questions = [
            "did I pay the rent",
            "ok. what now?",
            "is the sofa done?",
            "já paguei a luz?",
            "c'est quoi le code",
            "can you show the late ones?",
            "pull up everything tagged writing",
            "affiche les cartes en retard",
        ];
        let others = [
            "can you move the sofa to Done?",
            "I paid the rent",
            "what's late? move those to friday",
            "tu peux supprimer le devis ?",
            "add eggs. Can you do that?",
        ];
        questions.iter().for_each(|text| assert!(is_question(&Words::new(text)), "{text}"));
        others.iter().for_each(|text| assert!(!is_question(&Words::new(text)), "{text}"));
    }
}

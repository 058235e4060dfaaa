//! The phrases that give a message its grounds. They also tell what a column, property or option is for, by its name.

use super::Cue;

// What is to be done.
pub const ADD: Cue = "add, new, create, make, put, include, jot, schedule, book, set, remind*, remember, forget, need to, have to, \
must, gotta, got to, should, todo, to do, card, task, note, log, adicion*, acrescent*, nova, novo, cri*, inclu*, anot*, coloc*, poe, \
bota*, agend*, marca*, lembr*, esquec*, preciso, precisamos, tenho que, tenho de, temos que, tarefa, cartao, ajout*, rajout*, nouve*, cree*, \
noter, mets, rappel*, pense*, oubli*, faut, faudra*, dois, doit, tache, carte, prevo*, planifi*";
/// These leave no doubt that something new is wanted.
pub const ADD_OUTRIGHT: Cue = "add, new, create, remind*, remember, forget, another, adicion*, acrescent*, nova, novo, cri*, lembr*, esquec*, \
ajout*, rajout*, nouve*, cree*, rappelle moi, penser a, oubli*";
pub const NEW_CARD: Cue = "a card, a task, a ticket, a todo, a reminder, new card, new task, new ticket, new todo, remind me to, mark my calendar, mark the calendar, save the date, um cartao, um card, uma tarefa, um chamado, \
um lembrete, novo cartao, novo card, nova tarefa, me lembra de, une carte, une tache, un ticket, un rappel, nouvelle carte, nouvelle tache, rappelle moi de";
/// What follows is still to be done.
pub const MUST: Cue = "need to, have to, got to, gotta, i must, we must, i should, we should, remind me to, remember to, forget to, preciso, precisamos, tenho que, tenho de, \
temos que, tem que, lembra de, lembre de, lembrar de, esquecer de, faut que je, faut que j, faut qu on, faut, faudra, faudrait, je dois, on doit, penser a, oublier de, oublier d, rappelle moi de, rappelle moi d, faut que";
pub const FINISH: Cue = "done, finish*, complet*, close, closed, tick, ticked, check off, checked off, cross off, crossed off, cross out, cross it, sorted, resolved, handled, \
taken care, took care, dealt with, wrapped up, wrap up, fixed, shipped, ready, over with, feit*, conclu*, finaliz*, termin*, pronto, pronta, prontos, prontas, fecha, fechar, feche, fechei, fechou, fechad*, \
resolvid*, resolvi, acab*, encerr*, baixa em, baixa n*, dar baixa, da baixa, risca, riscar, fait, faite, faits, faites, fini*, coche, cocher, cochee, clos, clotur*, \
ferme la, ferme le, ferme les, fermer, fermee, regle, reglee, reglees, regles, boucle*, c est bon, ca y est";
pub const START: Cue = "start*, began, begun, begin*, working on, work on, picked up, picking up, kicked off, under way, underway, \
in progress, on it, comec*, inici*, trabalhando, fazendo, andamento, mexendo, commenc*, demarr*, attaqu*, entam*, debut*, travaille sur, bosse sur, en cours, made a start, getting on with, im on, i m on, peguei, to fazendo, je suis sur, me mets a, me suis mis*";
pub const STARTED: Cue = "started, starting, began, begun, working on, kicked off, comecei, comecamos, comecou, iniciei, trabalhando, commence*, attaque*, entame*, demarre*, made a start, attaquer, commencer";
pub const REOPEN: Cue =
    "reopen*, re open*, undone, untick*, uncheck*, unfinish*, reabr*, desmarc*, rouvr*, reouvr*, decoch*";
pub const DELETE: Cue = "delet*, remov*, trash*, bin, scrap*, cancel*, drop, discard*, erase*, rid of, ditch*, kill, wipe*, clear*, \
throw, chuck, toss, apag*, exclu*, lixeira, lixo, tira*, descart*, joga fora, limp*, supprim*, effac*, enlev*, retir*, corbeille, \
poubelle, annul*, vire*, jett*, jeter, vide*";
pub const RESTORE: Cue = "restor*, undelete, recover*, bring back, trash, restaur*, recuper*, lixeira, corbeille";
pub const UNDO: Cue =
    "undo, revert*, take that back, take it back, roll back, desfa*, revert*, annul*, defai*, defaire";
pub const RENAME: Cue = "renam*, retitl*, title, name, call it, call the, call this, call that, called, reword*, should say, should read, to say, \
renome*, titulo, nome, chama*, renomm*, titre, nom, intitul*, rebaptis*, appelle";
pub const TAG: Cue = "tag*, untag*, label*, unlabel*, etiquet*, rotul*, marcador, libell*, mot cle";
pub const WRITE: Cue = "add, append, write, put, jot, note, include, adicion*, acrescent*, anot*, escrev*, coloc*, inclu*, poe, bota*, \
ajout*, rajout*, ecri*, noter, mets";
pub const END_OF_NOTE: Cue =
    "on the end, at the end, to the end, at the bottom, no fim, no final, a la fin, a la suite";
pub const COMMENT: Cue = "comment, comments, coment*, commentaire*, commente*";
pub const CHECKLIST: Cue = "checklist*, check list, checkbox*, unchecked, unticked, bullet*, subtask*, items, each, into cards, into tasks, \
as cards, as tasks, to cards, cards from, cards for, cards out, tasks from, tasks for, em cartoes, em tarefas, cada, itens, cartoes, tarefas, \
en cartes, en taches, des cartes, des taches, chaque, points, cases";
pub const CARDS_FROM: Cue = "checklist*, check list, into cards, into tasks, as cards, as tasks, cards from, cards out, tasks from, cards for each, card for each, task for each, em cartoes, em tarefas, \
pra cada, para cada, en cartes, en taches, des cartes, des taches, pour chaque, par point, par case, card each, card per, task each, task per, one each, um pra cada, une par, carte par, cartao por, card por";
/// Of those, the ones that cannot be part of a question.
pub const INTO_CARDS: Cue = "into cards, into tasks, card each, card per, task each, task per, a card for each, vira card*, viram card*, virar card*, vira tarefa*, vira cartao, viram cartoes, \
viram tarefas, em cards, em cartoes, em tarefas, en cartes, en taches, carte par";
pub const PIN: Cue = "pin, pinned, unpin, fixa*, fixe, desafix*, epingl*, desepingl*";
pub const UNPIN: Cue = "unpin, desafix*, desepingl*";
/// Changes to something other than notes, and the rarer ones to notes.
pub const STRUCTURE: Cue = "column*, board, propert*, field, duplicat*, copy, clone, replace, merge, colour, color, the tag, coluna*, quadro, \
propriedade*, campo, duplic*, copi*, substitu*, troc*, mescl*, cor, a tag, a etiqueta, colonne*, tableau, propriete*, champ, dupliqu*, remplac*, fusionn*, couleur, le tag";
pub const EARLIER: Cue = "earlier, sooner, forward, bring, pull, antecip*, adiant*, antes, mais cedo, avanc*, plus tot";
pub const POSTPONE: Cue = "postpon*, push*, delay*, defer*, resched*, snooze*, bump*, extend*, adi*, prorrog*, empurr*, remarc*, \
report*, repouss*, decal*";
pub const ASSIGN: Cue = "assign*, reassign*, unassign*, give, hand*, owner, owns, take, takes, taking, atribu*, reatribu*, responsa*, passa*, \
deleg*, fica com, assum*, attribu*, reattribu*, confi*, donne*, affect*, occupe*, charge*";
pub const TAKE_ON: Cue = "i ll take, i will take, ill take, i m taking, i ll handle, i ll do, assign me, give me, eu pego, eu assumo, assumo, eu faco, je prends, je m occupe, je m en occupe, je me charge, je m en charge, \
attribue moi, assigne moi, donne moi, me atribui";
pub const MOVE: Cue = "move*, drag, shift, column, mova, coluna, deplac*, bouge*, colonne";
pub const DATE: Cue = "date, due, deadline, prazo, data, vencimento, echeance, delai";
/// The words of an order, which name no card.
pub const COMMANDING: Cue = "move, moved, moving, mark, marked, set, put, make, change, changed, update, switch, shift, send, sent back, push, pushed, bump, \
bumped, postpon*, delay, resched*, assign, assigned, assignee, reassign*, unassign*, hand, delete, remove, trash, scrap, cancel, drop, clear, close, tick, \
rename, tag, tags, tagged, untag, label, labelled, labeled, add, create, turn, pin, unpin, reopen, due, date, deadline, prio, priority, status, instead, later, \
earlier, stick, pop, chuck, throw, slap, flag, bring, pull, \
mova, mover, marca, marcar, marque, coloca, colocar, coloque, poe, bota, botar, muda, mudar, mude, passa, passar, joga, jogar, manda, deixa, adia, adiar, \
adie, atribu*, apaga, apagar, apague, exclui, excluir, tira, tirar, renome*, fecha, cria, criar, adiciona*, etiqueta, prazo, data, prioridade, volta, voltar, taca, \
mete, empurra, vira, transfere, repassa, delega, \
deplace, deplacer, mets, met, mettre, remets, passe, passer, repasse, marquer, decale, decaler, repousse, repousser, reporte, reporter, attribu*, assigne, \
donne, donner, supprim*, enleve, enlever, retire, retirer, renomm*, ajoute, ajouter, rajoute, cree, crees, fais, bascul*, echeance, priorite, etiquette, tague, \
file le, file la, file les, file lui, refile, colle, balance, fous, vire, confie, take, falls, tombe, tombent, vence, vencem";
/// Takes a value away.
pub const CLEAR: Cue = "remov*, clear*, delet*, drop, unset, no, none, without, off, unassign*, untag*, nobody, no one, no longer, not, isn t, tira*, \
tire, apag*, limp*, sem, ninguem, nao, desatribu*, enlev*, retir*, supprim*, effac*, sans, personne, plus de, n est plus, desassign*, vire*";

// Which cards.
pub const EVERY: Cue = "all, every, everything, each, any, anything, whatever, both, cards, tasks, items, tickets, ones, things, stuff, jobs, tudo, tod*, cada, \
cartoes, tarefas, itens, ambos, ambas, os dois, as duas, o que, os que, as que, tout, tous, toutes, chaque, cartes, taches, les deux, ce qui, ceux, celles";
/// Of those, the ones that never speak of a single card.
pub const EVERY_CARD: Cue = "all the, all of, all my, all our, all his, all her, all their, all cards, all tasks, every, everything, anything, whatever, any of, cards, tasks, tickets, \
tudo, todos, todas, cartoes, tarefas, tout ce, tous, toutes, cartes, taches";
pub const ONE: Cue = "one, card, task, item, ticket, cartao, tarefa, carte, tache, celui, celle";
pub const CARD: Cue = "card, task, todo, reminder, event, item, ticket, cartao, tarefa, lembrete, carte, tache, rappel";
pub const EXCEPT: Cue = "except, but not, apart from, other than, besides, excluding, all but, exceto, menos, tirando, sauf, a part, excepte, hormis";
pub const THIS: Cue =
    "this, here, este, esta, isto, aqui, deste, desta, neste, nesta, ceci, cette, ce, cet, ici, celle ci, celui ci, ci";
pub const IT: Cue = "it, that, its, ele, ela, esse, essa, isso, nele, nela, nesse, nessa, desse, dessa, dele, dela, lo, ca, cela, le, la, l, celle, celui";
pub const THOSE: Cue = "those, these, them, they, both, the two, all three, the lot, selected, selection, the rest, eles, elas, esses, essas, estes, estas, nesses, nessas, neles, nelas, desses, dessas, \
deles, delas, ambos, ambas, os dois, as duas, selecionad*, los, ces, ceux ci, ceux la, celles ci, celles la, les deux, selectionne*, lesquel*, parmi, leur, em all, these two, those two, esses dois, essas duas, estes dois, ces deux";
pub const THE_ONES: Cue = "the ones, os que, as que, ceux, celles";
pub const AMONG_THOSE: Cue =
    "of those, of these, among those, desses, dessas, destes, destas, parmi ceux, parmi celles";
pub const SOMEBODY: Cue =
    "he, she, him, her, his, hers, they, them, their, ele, ela, dele, dela, seus, suas, il, elle, lui, ses, son, sa";
/// Narrows the last answer.
pub const ONLY: Cue = "just, only, so, somente, apenas, juste, seulement, que les, que celles";
pub const PLACES: [Cue; 5] = [
    "first, 1st, top, primeir*, premier*, 1er, 1ere",
    "second, 2nd, segundo, a segunda, deuxieme, seconde",
    "third, 3rd, terceir*, troisieme",
    "fourth, 4th, quarto, quatrieme",
    "fifth, 5th, quinto, cinquieme",
];
pub const LAST: Cue = "last one, the last, bottom one, o ultimo, a ultima, le dernier, la derniere";
pub const LATE: Cue = "overdue, over due, late, past due, past their due, past its due, past the due, past their deadline*, past its deadline, past deadline, missed, \
behind, slipped, slipping, expired, atras*, vencid*, venceu, venceram, estourad*, estourou, fora do prazo, passou do prazo, passaram do prazo, \
perdi, retard*, depass*, echu*, expire*, hors delai*, a la bourre, loupe*, rate, passar o prazo, passei do prazo, should have been done, deadline has passed, deadline passed";
pub const DUE: Cue = "due, deadline*, scheduled, set for, calendar, reminder*, event*, appointment*, happening, coming, date, dates, dated, \
prazo*, venc*, marcad*, agendad*, previst*, entreg*, data, echeance*, prevu*, date limite, delai*, a rendre, tombe*, planifie*";
pub const UPCOMING: Cue =
    "upcoming, coming up, due soon, soon, em breve, vem ai, vem por ai, por vir, a venir, bientot, prochainement";
pub const UNDATED: Cue = "undated, unscheduled, no due date*, no date*, no deadline*, without a date, without a due date, without a deadline, without date*, without due*, \
without deadline*, have a due date, have a date, have a deadline, missing a date, missing a due date, sem prazo, sem data, nao tem prazo, nao tem data, \
sans date, sans echeance, pas de date, pas d echeance";
pub const FINISHED: Cue = "done, finish*, complet*, closed, ticked, accomplish*, achieved, wrapped, feitos, feitas, feito, feita, fiz, fizemos, conclu*, finaliz*, termin*, \
pront*, fechad*, acabei, fini*, ai fait, a fait, avons fait, deja fait*, ete fait*, est fait, faites, boucle*, clotur*, accompli*";
pub const PENDING: Cue = "pending, open, unfinished, incomplete, outstanding, remaining, left, undone, not done, not finished, not complete*, not yet done, \
not yet finished, t done, t finished, t been done, t complete*, get done, be done, to finish, to complete, pendente*, pendencia*, abert*, falta*, resta*, sobr*, por conclu*, por termin*, por acabar, por finaliz*, por fechar, a concluir, pra concluir, para concluir, pra terminar, para terminar, nao feit*, nao conclu*, nao termin*, nao finaliz*, nao fiz, \
nao foi feit*, nao foram feit*, reste*, ouvert*, pas fait*, pas fini*, pas termin*, pas encore fait*, pas encore fini*, pas encore termin*, non termin*, a finir, a terminer, a boucler, havent done, havent finished, havent complet*, isnt done, arent done, needs doing, need doing";
pub const NOT_STARTED: Cue = "not started, not yet started, not been started, t started, t been started, t yet started, t begun, t touched, havent started, hasnt started, unstarted, \
nao comec*, nao inici*, nao foram inici*, nao foi inici*, pas commenc*, pas encore commenc*, non commenc*, pas demarr*";
pub const UNDER_WAY: Cue = "in progress, underway, under way, ongoing, working on, started, wip, in flight, em andamento, em curso, em progresso, trabalhando, fazendo, en cours, commence*";
pub const WAITING: Cue = "wait*, block*, stuck, on hold, held up, stalled, aguard*, esper*, bloque*, travad*, parad*, impedid*, attente, attend*, coince*, en pause, parked, paused, pausad*, suspend*, standby, stand by";
pub const URGENT: Cue = "urgent*, critical, important*, top priority, critic*, prioritari*, prioritaire*, critique*";
pub const PRIORITY: Cue = "prio*, pri, urgency, urgencia, urgence, importance";
pub const MINE: Cue = "assigned to me, mine, to me, for me, myself, my name, on me, i own, para mim, pra mim, a mim, comigo, meu nome, minha responsabilidade, \
a moi, pour moi, mon nom, m est attribu*, m est assign*, me sont attribu*, me sont assign*, m ont ete attribu*, m a attribu*, me revient, miennes, miens";
pub const MY: Cue = "my, i, meu*, minha*, eu, tenho, mes, mon, ma, j, je";
pub const NOBODY: Cue = "unassigned, not assigned, t assigned, no assignee, no owner, nobody, no one, without an assignee, without an owner, sem responsavel, sem dono, ninguem, \
nao atribu*, non attribu*, non assign*, pas attribu*, pas assign*, sans responsable, personne";
pub const ABOUT: Cue = "about, related, relating, regarding, concerning, mention*, involv*, to do with, sobre, relacionad*, a respeito, ligad*, envolv*, \
concern*, a propos, au sujet, parl*, en rapport, lie, lies, liee, liees, touche*, sur, falando, falam, fale";
pub const NEGATION: Cue = "not, t, never, havent, hasnt, didnt, dont, isnt, cant, wont, nao, nunca, nem, pas, jamais";

// In which order.
pub const MOST_URGENT: Cue = "most urgent, most important, most pressing, most critical, highest prio*, top prio*, biggest prio*, do first, tackle first, start with, \
work on first, mais urgente*, mais important*, maior prioridade, mais prioritari*, fazer primeiro, plus urgent*, plus important*, plus prioritaire*, plus press*, en premier, faire en priorite, fais en priorite, quoi en priorite, traiter en priorite";
pub const EARLIEST: Cue = "earliest, soonest, nearest, closest, due first, due next, due the soonest, next deadline, next due, first deadline, comes first, most overdue, \
furthest past, longest overdue, overdue the longest, most late, most behind, next event, next appointment, next reminder, vence primeiro, vence antes, mais proxim*, \
proximo prazo, proximo vencimento, proxima entrega, mais atrasad*, mais cedo, plus proche, plus tot, prochaine echeance, premiere echeance, plus en retard, arrive en premier, tombe en premier, oldest deadline, oldest due, plus de retard, plus urgente en date, prazo mais antigo, prazo mais curto";
pub const LATEST: Cue = "due last, latest deadline, latest due, furthest out, furthest away, last deadline, vence por ultimo, mais distante, plus lointaine, plus tard possible, derniere echeance";
pub const OLDEST: Cue = "oldest, mais antig*, mais velh*, plus ancien*, plus vieille, plus vieux";
pub const NEWEST: Cue = "newest, most recent*, latest, mais recente*, mais nov*, plus recent*";

// Which notes.
pub const CREATED: Cue = "creat*, added, wrote, write, written, made, criei, criad*, criamos, adicion*, escrevi, escrit*, cree*, ajoute*, ecrit*";
pub const CHANGED: Cue = "chang*, edit*, updat*, modif*, touch*, worked on, alter*, mexi*, mud*, atualiz*, mis a jour, mises a jour, retouch*";
pub const TRASH: Cue = "trash*, bin, deleted, lixeira, apaguei, corbeille, supprime*";
pub const NOTES: Cue = "note, notes, nota, notas, anotac*";

// What kind of answer.
pub const PROSE: Cue = "summar*, sum up, sum it up, tldr, tl dr, gist, recap, explain*, overview, rephras*, rewrite, shorten, fewer words, translat*, \
undecided, open questions, main points, key points, resum*, explic*, expliqu*, sinte*, synthe*, reformul*, traduz*, tradui*, menos palavras, moins de mots, \
em aberto, en suspens, en gros, in short, in a nutshell, em suma";
pub const READ_OUT: Cue = "say, says, said, read, about, what s in, whats in, what is in, diz, dizem, fala*, trata*, leia, dit, disent, parle*, contien*, lis";
pub const TASKS: Cue = "cards, tasks, todos, to dos, to do, items, tickets, list, left, pending, anything, stuff, overdue, cartoes, tarefas, pendente*, pendencia*, falta*, fazer, lista, algo, alguma coisa, \
cartes, taches, reste*, a faire, liste, trucs, quelque chose, card, task, ticket, jobs, cartao, tarefa, chamados, carte, tache";
pub const GREETING: Cue = "hi, hello, hey, yo, morning, good morning, good evening, good afternoon, how are you, help, what can you do, who are you, oi, ola, opa, e ai, bom dia*, boa tarde, boa noite, tudo bem, ajuda, \
o que voce faz, bonjour, bonsoir, salut, coucou, ca va, aide, tu sais faire";
pub const STATUS: Cue = "when*, due, deadline, date, day, status, state, column, who*, assign*, owner, prio*, done, finish*, did, have i, has, quando, prazo, venc*, data, dia, \
situacao, coluna, quem, responsavel, ja, quand, echeance, jour, statut, ou en, colonne, qui, deja, termin*";
pub const THANKS: Cue = "thank*, thx, ty, cheers, great, perfect, awesome, nice, bye, goodbye, obrigad*, brigad*, valeu, vlw, otimo, perfeito, tchau, merci, parfait, super, top, au revoir, lifesaver, brilliant, lovely, cool, nickel, impec*, genial, show de bola, beleza, blz";
pub const TODAYS_DATE: Cue = "what day is it, what day is today, what s the date, whats the date, what is the date, today s date, todays date, what date is it, \
que dia e hoje, data de hoje, hoje e que dia, quel jour, la date d aujourd, date du jour, on est le combien";
pub const YES: Cue = "yes, yeah, yep, yup, sure, ok, okay, go ahead, do it, please do, correct, right, sim, isso, pode, claro, oui, ouais, d accord, vas y, exact*";
pub const TAKE_BACK: Cue =
    "never mind, nevermind, forget it, leave it, esquece, deixa pra la, laisse tomber, oublie ca";
pub const NO: Cue = "no, nope, nah, none, neither, never mind, nevermind, forget it, leave it, cancel, nao, nenhum*, deixa, esquece, non, aucun*, laisse*";

/// The words with which people ask for their tasks, which name no subject.
pub const TASK_TALK: Cue = "work on, working on, work to do, to do, on my plate, plate, agenda, schedule*, plan, planned, plans, focus*, tackle, tackling, lined up, going on, \
happening, look like, looking like, rundown, run down, overview, read, display, view, give, list*, count, number, total, day, current, whole, entire, full, waiting for me, \
attention, ahead, store, deck, docket, set, due, date, dates, deadline*, assigned, assignee, tagged, tag, label*, marked, sitting, falls, fall, find, check, remind me, \
morning, afternoon, evening, single, thing, workload, backlog, progress, status, available, exist*, far, belong*, prio*, pri, fazer, faco, afazeres, pendencias, trabalhar, focar, dia, \
programad*, prazo*, venc*, data, atribuid*, etiqueta*, marcad*, agendad*, listar, liste, quant*, existe*, rolando, fala, passa, manda, resumo, situacao, momento, faire, fais, programme, \
boulot, bosser, travailler, journee, prevu*, echeance*, attribu*, assign*, donne*, tague*, etiquete*, nombre, point, moment, planche, pain, occuper, traiter, rendre, arrive*, tombe*, charge, sur les bras, sur le feu, run me, walk me, thru, sitting on, lying around";

// What a name says of a column, property or option.
pub const TO_DO_COLUMN: Cue = "to do, todo, backlog, inbox, idea*, not started, ready, planned, next, upcoming, someday, new, a fazer, por fazer, pendente*, ideia*, a faire, idee*, nouveau*";
pub const DOING_COLUMN: Cue = "doing, progress, wip, active, started, current, ongoing, building, working, running, fazendo, andamento, execucao, progresso, curso, en cours, underway, under way, on the go, commence*, demarre*, production, producao, desenvolv*, develop*, iniciad*";
pub const DUE_PROPERTY: Cue = "due, deadline, prazo, vencimento, entrega, limite, echeance, delai";
pub const NOT_A_DEADLINE: Cue =
    "start*, begin*, creat*, updat*, since, complet*, inicio*, comeco*, cria*, desde, debut*, cree*, depuis";
pub const ASSIGNEE_PROPERTY: Cue =
    "assign*, owner*, responsib*, member*, who, person, responsa*, atribu*, dono, membro*, attribu*, membre*";
/// From the most urgent down.
pub const LEVELS: [Cue; 4] = [
    "urgent*, critical, highest, blocker, p0, critic*, critique, maxim*",
    "high, p1, alta, alto, haut*, eleve*, forte, important*",
    "medium, normal*, mid, med, p2, media, medio, moyen*",
    "low*, minor, p3, p4, baixa, baixo, bas, basse, faible",
];

/// An answer that says that it has changed something.
pub const CLAIM: Cue = "i ve moved, i have moved, i moved, i ve added, i have added, i added, i ve created, i have created, i created, i ve set, i have set, i set, i ve marked, i marked, \
i ve updated, i updated, i ve deleted, i deleted, i ve renamed, i renamed, i ve tagged, i tagged, i ve assigned, i assigned, i ve changed, i changed, i ve removed, i removed, \
has been moved, has been added, has been created, has been updated, has been deleted, has been marked, has been renamed, have been moved, is now, are now, \
movi, adicionei, criei, marquei, atualizei, apaguei, exclui, renomeei, alterei, defini, foi movid*, foi criad*, foi adicionad*, agora esta, \
j ai deplace, j ai ajoute, j ai cree, j ai mis, j ai marque, j ai supprime, j ai renomme, j ai modifie, a ete deplace*, a ete ajoute*, a ete cree*, est maintenant, c est fait";

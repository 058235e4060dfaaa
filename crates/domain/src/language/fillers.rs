//! Words that say nothing of which card or subject is meant, folded.

use std::{collections::HashSet, sync::LazyLock};

use super::Words;

const ENGLISH: &str = "a about actually again ago all almost already also am an and another any anymore anyone anything are \
aren around as at away back be because been being both but by can cannot could couldn currently d did didn do does doesn \
doing don dont each either else even ever every everything finally for from further get gets getting give go going gonna got \
gotta guess had has hasn have haven havent having he hello her here hey hi him his how hows i if im in into is isn it \
its ive just kindly know last let lets like ll look looks lot lots m many may maybe me might mine moment more most much must my need needs next no \
not now of off oh ok okay on once one ones only onto or other our ours out over please pls plz quick quickly re really \
right s say see shall she should show so some something soon still stuff such sure t tell than thanks that thats the their them then \
there theres these they thing things think this those though through to too u ugh um up us ve very via want wants was wasn way we \
well were what whatever whats when whens where wheres whether which while who whos whose why will with without won would yeah yep yes yet you your atm btw fyi hmm lol oops sorry tho tbh ur wait whoops yo isnt til";
const PORTUGUESE: &str = "acho afinal agora ai ainda algo alguem algum alguma algumas alguns ali ambas ambos ao aos aquela aquelas \
aquele aqueles aqui aquilo as assim ate cada coisa coisas com como consegue da das de dela delas dele deles dessa dessas desse desses \
desta deste devo disso diz dizer do dos e ela elas ele eles em entao era essa essas esse esses esta estamos estao estas estava este \
estes estou eu favor fica ficam ficou finalmente foi foram gente ha isso isto ja la lhe mais mas mesmo meu meus mim minha minhas mostra \
mostrar mostre msm muito na nada nao nas ne nela nele nem nessa nessas nesse nesses nesta neste nisso no nos nossa nossas nosso nossos num numa o oi ola \
onde os ou para pela pelas pelo pelos pf pfv pode podem poderia podes pois por porque posso pra pras precisa precisamos preciso pro pros q quais qual qualquer quando quantas \
quanto quantos que quem quer queria quero sabe sao se sem ser sera seu seus sim so sobre sua suas ta tambem tao tb tbm te tem temos tenho ter tinha \
to toda todas todo todos tudo um uma umas uns vai vamos vc ver voce vou cmg errei hein kk kkk kkkk opa ops oq pq qnd qq rs tava tipo ue vcs frente";
const FRENCH: &str = "affiche ai aimerais alors apres as au aucun aucune aussi aux avais avait avec avez avoir avons bah bien bon c ca ce ceci cela celle \
celles celui ces cet cette ceux chaque chez chose choses ci combien comme comment d dans de deja des dire dis dit dois doit donc dont du elle \
elles en encore enfin es est et etaient etait ete etre euh faudrait faut ici il ils j je juste l la laquelle le lequel les lesquelles lesquels leur leurs \
lui ma maintenant mais merci mes moi mon montre montrer montrez n ne nos notre nous on ont ou oui par pas peu peut peux plait plus plutot pour pourrais pourriez \
pouvez qu quand que quel quelle quelles quelque quelques quels qui quoi rien sa sais salut se ses si son sont stp suis sur svp tes toi ton toujours tous tout toute \
toutes tres truc trucs tu un une va vais veux voir voudrais vous y ben chui hein jsuis mdr ouf oups pardon pcq qqch qqpart trompe voila cb jai";

/// What people call a card, whatever it is about.
const CARD_NOUNS: &str = "card cards task tasks item items ticket tickets todo todos dos job jobs entry entries reminder reminders event \
events note notes board list lists calendar column cartao cartoes tarefa tarefas itens lembrete lembretes evento eventos \
quadro lista coluna negocio carte cartes tache taches element elements rappel rappels evenement evenements tableau liste colonne chamado chamados";

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Language {
    English,
    Portuguese,
    French,
}

pub fn is_filler(word: &str) -> bool {
    static ALL: LazyLock<HashSet<&str>> =
        LazyLock::new(|| [ENGLISH, PORTUGUESE, FRENCH, CARD_NOUNS].iter().flat_map(|words| words.split(' ')).collect());
    ALL.contains(word)
}

impl Language {
    /// By its small words. English if they say nothing.
    pub fn of(words: &Words) -> Self {
        let count = |small: &str| words.left().filter(|(_, word)| small.split(' ').any(|known| known == *word)).count();
        let counts =
            [(Self::French, count(FRENCH)), (Self::Portuguese, count(PORTUGUESE)), (Self::English, count(ENGLISH))];
        counts.into_iter().max_by_key(|(_, count)| *count).map_or(Self::English, |(language, _)| language)
    }

    /// The one of three words that is in this language.
    pub fn pick(self, [english, portuguese, french]: [&'static str; 3]) -> &'static str {
        match self {
            Self::English => english,
            Self::Portuguese => portuguese,
            Self::French => french,
        }
    }
}

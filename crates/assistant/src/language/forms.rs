//! Whether two folded words are forms of one word: "paid" and "pay", "liguei" and "ligar", or a slip of the finger.

use search::Stems;

/// Past forms that no stemmer takes back, each with its verb.
const IRREGULAR: &str = "paid:pay bought:buy sent:send wrote:write written:write took:take taken:take made:make got:get \
did:do done:do went:go gone:go met:meet ran:run sold:sell spoke:speak told:tell found:find built:build brought:bring \
gave:give given:give fed:feed hung:hang swept:sweep threw:throw thrown:throw chose:choose chosen:choose drew:draw \
drawn:draw dug:dig rang:ring rung:ring saw:see seen:see taught:teach lent:lend won:win held:hold came:come froze:freeze \
fiz:fazer fez:fazer feito:fazer feita:fazer pago:pagar paga:pagar pus:por repus:repor fui:ir trouxe:trazer vi:ver dei:dar \
entregue:entregar entregues:entregar escrito:escrever aberto:abrir fait:faire pris:prendre prise:prendre mis:mettre mise:mettre remis:remettre ecrit:ecrire \
recu:recevoir recue:recevoir vu:voir lu:lire peint:peindre repeint:repeindre ouvert:ouvrir rendu:rendre vendu:vendre tondu:tondre";

/// Portuguese past endings, each with its infinitive's. The stemmer leaves short verbs alone.
const ENDINGS: [(&str, &str); 12] = [
    ("guei", "gar"),
    ("quei", "car"),
    ("cei", "car"),
    ("ei", "ar"),
    ("ou", "ar"),
    ("amos", "ar"),
    ("aram", "ar"),
    ("ado", "ar"),
    ("ada", "ar"),
    ("iu", "ir"),
    ("i", "ir"),
    ("i", "er"),
];
/// A shorter word with one letter wrong is usually another word, unless two have changed places.
const SHORTEST_MISTYPED: usize = 6;

#[derive(Default)]
pub struct Forms(Stems);

impl Forms {
    /// `said` is the message's word.
    pub fn same(&mut self, said: &str, written: &str) -> bool {
        if said == written || infinitives(said).any(|verb| verb == written) {
            return true;
        }
        let is_numbered = |word: &str| word.contains(|c: char| c.is_ascii_digit());
        if said.chars().next() != written.chars().next() || is_numbered(said) || is_numbered(written) {
            return false;
        }
        let stems = self.0.of(said);
        self.0.of(written).iter().any(|stem| stems.contains(stem))
            || (said.len() >= 4 && written.strip_suffix('r') == Some(said))
            || (strsim::osa_distance(said, written) == 1
                && (said.len().min(written.len()) >= SHORTEST_MISTYPED
                    || (said.len() == 5 && strsim::levenshtein(said, written) == 2)))
    }
}

pub(super) fn is_irregular_past(word: &str) -> bool {
    IRREGULAR.split(' ').any(|pair| pair.split_once(':').is_some_and(|(past, _)| past == word))
}

fn infinitives(word: &str) -> impl Iterator<Item = String> {
    let irregular = IRREGULAR.split(' ').filter_map(move |pair| pair.strip_prefix(word)?.strip_prefix(':'));
    let regular =
        ENDINGS.iter().filter_map(move |(past, infinitive)| Some(format!("{}{infinitive}", word.strip_suffix(past)?)));
    irregular.map(str::to_owned).chain(regular)
}

#[cfg(test)]
mod tests {
    #[test]
    fn forms_and_slips_are_one_word_and_neighbours_are_not() {
        let mut forms = super::Forms::default();
        for (said, written) in
            [("paid", "pay"), ("liguei", "ligar"), ("paye", "payer"), ("invoices", "invoice"), ("pasport", "passport")]
        {
            assert!(forms.same(said, written), "{said}");
        }
        for (said, written) in [("card", "car"), ("bill", "ball"), ("order1041", "order1042"), ("planet", "plan")] {
            assert!(!forms.same(said, written), "{said}");
        }
    }
}

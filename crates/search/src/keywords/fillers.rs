//! Words that say nothing of a note's subject. Among few notes they are not common enough for BM25 to discount them.

const ENGLISH: &str = "a an and are as at be by did do does for from how i in is it my of on or that the to was were what \
when where which who why with";
const PORTUGUESE: &str =
    "ao com como da das de dos e em é meu minha na nas no nos o onde os para por qual quando que um uma";
const FRENCH: &str =
    "à au aux avec ce d dans des du en est et je l la le les ma mes mon où pour quand quel qui sur un une";

/// As it was typed, since "thé" is none.
pub fn is_filler(word: &str) -> bool {
    let word = word.to_lowercase();
    [ENGLISH, PORTUGUESE, FRENCH].iter().any(|words| words.split(' ').any(|filler| filler == word))
}

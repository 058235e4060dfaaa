//! Whether a column's name says that its cards are no longer pending.

use std::{collections::HashSet, sync::LazyLock};

use crate::text::words;

/// A name is finished when it has a finished word and nothing that could qualify it. Listing the harmless companions,
/// instead of the negations, makes "Not done", "Almost done" and "Definition of done" pending in every language.
pub fn name_means_finished(name: &str) -> bool {
    static FINISHED: LazyLock<HashSet<String>> = LazyLock::new(finished_words);
    static NEUTRAL: LazyLock<HashSet<String>> = LazyLock::new(|| words(NEUTRAL_WORDS).into_iter().collect());

    if names_a_part(name) {
        return false;
    }
    let words = words(name);
    if words.is_empty() {
        return name.contains(['✅', '✔', '✓', '☑', '🏁']);
    }
    if PHRASES.contains(&words.join(" ").as_str()) {
        return true;
    }
    let neutral = |word: &String| NEUTRAL.contains(word) || word.chars().any(char::is_numeric);
    words.iter().any(|word| FINISHED.contains(word))
        && words.iter().all(|word| FINISHED.contains(word) || neutral(word))
}

/// "50% Complete", "1/2 done" and "½ done". A date, as in "Done 3/4", comes after its word.
fn names_a_part(name: &str) -> bool {
    let is_under_100 = |(at, _)| {
        let digits = name[..at].trim_end().chars().rev().take_while(char::is_ascii_digit).count();
        matches!(digits, 1 | 2)
    };
    let first = name.split_whitespace().next().unwrap_or_default().as_bytes();
    name.match_indices(['%', '％']).any(is_under_100)
        || matches!(first, [done @ b'0'..=b'9', b'/', all @ b'0'..=b'9'] if done < all)
        || name.contains(|c| matches!(c, '¼'..='¾' | '⅐'..='⅞'))
}

fn finished_words() -> HashSet<String> {
    let inflected = STEMS.iter().flat_map(|(stems, endings)| {
        words(stems).into_iter().flat_map(|stem| endings.iter().map(move |ending| format!("{stem}{ending}")))
    });
    words(WORDS).into_iter().chain(inflected).collect()
}

/// Stems with the endings of their genders and numbers, folded.
const STEMS: &[(&str, &[&str])] = &[
    // Portuguese and Spanish
    (
        "concluíd finalizad arquivad archivad feit hech terminad completad complet realizad encerrad fechad cerrad \
         resolvid resuelt entregad publicad lançad cancelad pront acabad",
        &["o", "a", "os", "as"],
    ),
    ("entregue", &["", "s"]),
    // French
    (
        "terminé bouclé archivé achevé fini fait livré clôturé fermé résolu réalisé complété finalisé publié annulé traité",
        &["", "e", "s", "es"],
    ),
    // Italian
    ("fatt completat finit conclus archiviat chius terminat risolt", &["o", "a", "i", "e"]),
    // German and Dutch
    ("erledigt fertig abgeschlossen archiviert geschlossen beendet voltooid afgerond gearchiveerd", &["", "e", "es"]),
    // Polish
    ("zrobion ukończon zakończon gotow zarchiwizowan wykonan", &["e", "y", "a", "o"]),
    // Russian and Ukrainian
    ("готов сделан выполнен завершен закрыт зроблен виконан", &["", "о", "а", "ы", "і", "ое", "ые", "ное", "ные"]),
];

const WORDS: &str = "done complete completed finished archive archived shipped closed resolved released delivered \
    deployed published launched accomplished cancelled canceled wontfix \
    arquivo archivo archivio archiv archief archiwum arkiv архив архів listo listos clos \
    klaar gedaan klar klart färdig färdigt avslutad ferdig fullført færdig udført valmis valmiit tehty \
    hotovo dokončeno kész befejezett befejezve gata finalizat terminat \
    tamamlandı tamamlanan tamamlananlar bitti bitenler yapıldı arşiv ολοκληρώθηκε ολοκληρωμένα έγινε \
    selesai xong เสร็จ เสร็จแล้ว เสร็จสิ้น पूर्ण पूरा समाप्त সম্পন্ন تم منجز مكتمل مكتملة منتهي בוצע הושלם \
    完了 完了済み 済 済み 対応済み 終了 アーカイブ 完成 已完成 完成了 已归档 已歸檔 归档 已结束 已关闭 완료 완료됨 끝 보관됨";

/// Whole names, folded, whose words mean something else apart.
const PHRASES: &[&str] =
    &["won t do", "wont do", "won t fix", "hoan thanh", "da hoan thanh", "da xong", "हो गया", "انجام شده", "تم الانجاز"];

const NEUTRAL_WORDS: &str = "and or in this last all already recently recent today yesterday week month year quarter \
    sprint task tasks card cards item items work things stuff stories tickets issues projects \
    january february march april may june july august september october november december \
    jan feb mar apr jun jul aug sep sept oct nov dec \
    e ou em já esta este nesta neste hoje ontem semana mês ano tarefa tarefas itens cartões projetos recentemente \
    y o en ya hoy tarea tareas et déjà ce cette aujourd hui semaine mois tâche tâches cartes projets récemment \
    und diese heute woche aufgabe aufgaben attività taken zadania задачи タスク 任务";

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn finished_names_in_any_language_gender_and_number() {
        let names = "Done|DONE!|Done 🎉|✅|Done (3)|Completed|Archived|Shipped|Done this week|Done - Q3 2026|Won't do|\
            Recently completed|100% Complete|Done 3/4|3/3 Done|Done / Archived|Concluído|Concluídas|concluido|Tarefas concluídas|Finalizado|Arquivado|\
            Feito|Terminé|Terminées|Fait|Hecho|Fatto|Erledigt|Fertig|完了|已完成|완료|Готово|Выполненные задачи|Zrobione|\
            Tamamlandı|مكتمل|पूर्ण|Hoàn thành|เสร็จแล้ว";
        for name in names.split('|') {
            assert!(name_means_finished(name), "{name}");
        }
    }

    #[test]
    fn names_that_only_mention_finishing_are_pending() {
        let names = "To Do|Doing|Not done|Ready to ship|Definition of done|Almost done|To be completed|Undone|Dev done|\
            50% Complete|Concluído 75 %|99.5% done|1/2 done|½ done|Incomplete|Não concluído|A fazer|Pronto para revisão|Pas terminé|À terminer|Nicht erledigt|未完了|未完成|\
            Не готово|This week|2026|🔥|";
        for name in names.split('|') {
            assert!(!name_means_finished(name), "{name}");
        }
    }
}

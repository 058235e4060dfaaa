//! The store against a model of a board, over seeded runs of moves, trashings and restores.

use std::collections::HashSet;

use domain::{NoteId, Slot};
use rand::{
    RngExt, SeedableRng,
    rngs::StdRng,
    seq::{IndexedRandom, SliceRandom},
};
use sidelong_store::testing::Fixture;
use sqlx::PgPool;

const CARDS: usize = 12;
const STEPS: usize = 120;

/// A card in the trash keeps its place in its column, unseen.
struct Model {
    columns: Vec<Vec<NoteId>>,
    trashed: HashSet<NoteId>,
}

impl Model {
    fn place(&mut self, ids: &[NoteId], to: Option<(usize, Option<NoteId>)>) {
        for id in ids {
            self.columns.iter_mut().for_each(|column| column.retain(|other| other != id));
            if let Some((column, before)) = to {
                let column = &mut self.columns[column];
                column.insert(column.iter().position(|other| Some(*other) == before).unwrap_or(column.len()), *id);
            }
        }
    }

    fn visible(&self) -> Vec<Vec<NoteId>> {
        self.columns
            .iter()
            .map(|column| column.iter().copied().filter(|id| !self.trashed.contains(id)).collect())
            .collect()
    }
}

#[sqlx::test(migrations = false)]
async fn any_run_of_moves_trashings_and_restores_keeps_each_card_in_its_one_place(pool: PgPool) {
    let it = Fixture::new(pool).await;
    for seed in 0..4 {
        let mut random = StdRng::seed_from_u64(seed);
        let (_, board) = it.project(&format!("Seed {seed}")).await;
        let columns: Vec<_> = it.board(board).await.columns.iter().map(|column| column.id).collect();
        let mut cards = Vec::new();
        for number in 0..CARDS {
            cards.push(it.card(board, "To Do", &number.to_string()).await);
        }
        let mut model = Model { columns: vec![cards.clone(), Vec::new(), Vec::new()], trashed: HashSet::new() };

        for step in 0..STEPS {
            cards.shuffle(&mut random);
            let (some, others) = cards.split_at(random.random_range(1..=3));
            match random.random_range(0..10) {
                0..2 => {
                    it.store.trash_notes(&it.actor, some).await.unwrap();
                    model.trashed.extend(some);
                }
                2..5 => {
                    it.store.restore_notes(&it.actor, some).await.unwrap();
                    model.trashed.retain(|id| !some.contains(id));
                }
                _ => {
                    // The card to go above may be in the trash, in another column or on no board, as after a stale view.
                    let to = random
                        .random_bool(0.9)
                        .then(|| (random.random_range(0..3), others.choose(&mut random).copied()));
                    let slot = to.map(|(column, before)| Slot { column: columns[column], before });
                    let refusal = it.store.move_cards(&it.actor, some, slot).await.err();
                    let moved = some.iter().all(|id| !model.trashed.contains(id));
                    assert_eq!(refusal, (!moved).then(|| domain::Problem::InTrash.into()), "seed {seed}, step {step}");
                    model.place(if moved { some } else { &[] }, to);
                }
            }
            let stored = it
                .board(board)
                .await
                .columns
                .into_iter()
                .map(|column| column.cards.iter().map(|card| card.id).collect());
            assert_eq!(stored.collect::<Vec<Vec<_>>>(), model.visible(), "seed {seed}, step {step}");
        }
    }
}

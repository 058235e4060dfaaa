//! Asks a model every case, on a workspace seeded afresh each time, and grades what happens. `docs/evals.md` has the
//! method.

mod case;
mod grade;
mod report;
mod rows;
mod run;
mod seed;
#[cfg(test)]
mod tests;

use std::{env, time::Duration};

use clap::{Parser, ValueEnum};
use sidelong_assistant::{Piece, ServerSettings};
use store::testing::Fixture;

use crate::{
    case::{Case, Kind, Set},
    run::Bench,
};

const PIECES: [Piece; 3] = [Piece::Screen, Piece::TaskDefinition, Piece::GetBoard];

/// Grades the model that the SIDELONG_LLM_ settings name.
#[derive(Parser)]
#[command(name = "scripts/eval [--local-model]")]
struct Options {
    /// Which runs to make [default: all]
    #[arg(value_enum)]
    runs: Vec<Run>,
    /// Only the cases whose line in the output has one of these.
    #[arg(long, value_name = "TEXT")]
    only: Vec<String>,
    /// Print the calls and the answer of the cases that pass, too.
    #[arg(long)]
    verbose: bool,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Run {
    Tuned,
    Untuned,
    /// The untuned task cases, without each of the three pieces.
    Ablations,
}

#[tokio::main]
async fn main() -> Result<(), String> {
    let options = Options::parse();
    let setting = |name: &str| env::var(format!("SIDELONG_LLM_{name}")).ok().filter(|value| !value.is_empty());
    let settings = ServerSettings {
        provider: setting("PROVIDER"),
        base_url: setting("BASE_URL"),
        model: setting("MODEL"),
        api_key: setting("API_KEY"),
        tool_mode: setting("TOOL_MODE"),
        timeout: Duration::from_secs(setting("TIMEOUT").and_then(|seconds| seconds.parse().ok()).unwrap_or(600)),
    };
    let model = settings.model()?.ok_or("name a model with the SIDELONG_LLM_ settings, or pass --local-model")?;
    let url = env::var("DATABASE_URL").map_err(|_| "scripts/eval provides an empty database")?;
    let pool = sqlx::PgPool::connect(&url).await.map_err(|error| error.to_string())?;
    let bench = Bench::new(Fixture::new(pool).await, model);

    let plain = [(Run::Tuned, Set::Tuned, None), (Run::Untuned, Set::Untuned, None)];
    let ablations = PIECES.map(|piece| (Run::Ablations, Set::Untuned, Some(piece)));
    let mut sections = Vec::new();
    for (run, set, without) in plain.into_iter().chain(ablations) {
        let is_wanted = |case: &Case| {
            (options.runs.is_empty() || options.runs.contains(&run))
                && (without.is_none() || case.kind == Kind::Tasks)
                && (options.only.is_empty() || options.only.iter().any(|text| case.label().contains(text)))
        };
        let cases: Vec<_> = set.cases().into_iter().filter(is_wanted).collect();
        if cases.is_empty() {
            continue;
        }
        let mut section = report::Section::begin(set, without);
        bench.warm_up(without).await;
        for case in cases {
            let outcome = bench.run(&case, without).await;
            section.add(case, &outcome, options.verbose);
        }
        sections.push(section);
    }
    report::tables(&sections);
    Ok(())
}

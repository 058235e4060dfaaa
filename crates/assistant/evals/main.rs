//! Asks a model every case, on a seeded workspace, and grades what happens. `docs/evals.md` has the
//! method.

mod case;
mod grade;
mod report;
mod rows;
mod run;
mod seed;
#[cfg(test)]
mod tests;
mod workbench;

use std::{env, time::Duration};

use clap::{Parser, ValueEnum};
use embedder::{Hub, Source};
use search::{Choice, Search};
use sidelong_assistant::{Piece, ServerSettings};
use store::testing::Fixture;

use crate::{
    case::{Case, Kind, Set},
    run::Bench,
};

const PIECES: [Piece; 2] = [Piece::Screen, Piece::TaskDefinition];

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
    Workbench,
    /// The untuned task cases, without the screen sentences and without the task definition.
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
    let hub = Hub {
        url: env::var("HF_ENDPOINT").unwrap_or_else(|_| "https://huggingface.co".to_owned()),
        folder: concat!(env!("CARGO_MANIFEST_DIR"), "/../../target/tmp/models").into(),
    };
    let mut bench = Bench::new(Fixture::new(pool).await, model, Search::new(None, Choice::Fixed(Source::Default, hub)));
    if case::sample("").is_none() {
        println!("SIDELONG_SAMPLES is not set, so WorkBench and the cases with SLURP's words are skipped.");
    }

    let plain =
        [(Run::Tuned, Set::Tuned, None), (Run::Untuned, Set::Untuned, None), (Run::Workbench, Set::WorkBench, None)];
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
    report::table(&sections);
    Ok(())
}

//! Imports damaged copies of sample files until the time is up, and keeps any that panics or takes too long.
//!
//! `cargo run -p sidelong-formats --example fuzz -- SECONDS FILE...`

use std::{
    env, fs,
    io::{Cursor, Read, Write},
    panic,
    path::Path,
    time::{Duration, Instant},
};

use domain::{ImportChoices, Tz};
use rand::{RngExt, SeedableRng, rngs::StdRng, seq::IndexedRandom};
use sidelong_formats::{
    import::{self, Source},
    spool::Spool,
};
use zip::{CompressionMethod, ZipArchive, ZipWriter, write::SimpleFileOptions};

const PATIENCE: Duration = Duration::from_secs(5);
/// What the parsers give a meaning to, and what cuts badly.
const PIECES: &str = "[[ ]] ![[ ]( ) ( [ ] | \\| # ## - [x] --- \n \n\n \r \t \" ' , ; : {{ &a *a ``` ` <div> </ > % %2 ../ / . \0 \
    é 会 🌱 \u{a0} \u{feff} 03/04/2026 1,250 99999999999 -1 e+ T12: @{ sep= ***  .md null {} []";

fn main() {
    let mut arguments = env::args().skip(1);
    let seconds = arguments.next().and_then(|it| it.parse().ok()).expect("the first argument is a number of seconds");
    let samples: Vec<_> = arguments
        .map(|path| (Path::new(&path).file_name().unwrap().display().to_string(), fs::read(path).unwrap()))
        .collect();
    let (start, mut random, mut counts) = (Instant::now(), StdRng::seed_from_u64(seconds), [0; 3]);
    while start.elapsed().as_secs() < seconds {
        let (name, bytes) = samples.choose(&mut random).expect("sample files follow");
        let (bytes, began) = (damaged(bytes, &mut random), Instant::now());
        let outcome = panic::catch_unwind(|| {
            let mut spool = Spool::new(None).unwrap();
            spool.write_all(&bytes).unwrap();
            import::read(Source::Uploads(vec![(name.clone(), spool.cut())]), &ImportChoices::default(), Tz::UTC, None)
                .is_ok()
        });
        match outcome {
            Ok(is_read) if began.elapsed() < PATIENCE => counts[usize::from(is_read)] += 1,
            _ => {
                counts[2] += 1;
                fs::write(format!("fault-{}-{name}", counts[2]), bytes).unwrap();
            }
        }
    }
    println!("Refused: {}. Read: {}. Faults: {}.", counts[0], counts[1], counts[2]);
    std::process::exit(i32::from(counts[2] > 0));
}

/// Mostly inside an archive, since damage to the archive itself fails its checksums first.
fn damaged(bytes: &[u8], random: &mut StdRng) -> Vec<u8> {
    if let Some(mut archive) = ZipArchive::new(Cursor::new(bytes)).ok().filter(|_| random.random_bool(0.9)) {
        let (mut copy, count) = (ZipWriter::new(Cursor::new(Vec::new())), archive.len() as u32);
        for index in 0..archive.len() {
            let (mut file, mut content) = (archive.by_index(index).unwrap(), Vec::new());
            file.read_to_end(&mut content).unwrap();
            copy.start_file(
                file.name().unwrap(),
                SimpleFileOptions::default().compression_method(CompressionMethod::Stored),
            )
            .unwrap();
            copy.write_all(&if random.random_ratio(1 + count / 4, count) {
                damaged(&content, random)
            } else {
                content
            })
            .unwrap();
        }
        return copy.finish().unwrap().into_inner();
    }
    let (mut bytes, pieces) = (bytes.to_vec(), PIECES.split(' ').collect::<Vec<_>>());
    for _ in 0..random.random_range(1..8) {
        let at = random.random_range(0..=bytes.len());
        let end = (at + random.random_range(0..40)).min(bytes.len());
        match random.random_range(0..10) {
            0 => _ = bytes.drain(at..end),
            1 => _ = bytes.splice(at..at, bytes[at..end].repeat(random.random_range(1..200))),
            2 => _ = bytes.splice(at..end.min(at + 1), [random.random::<u8>()]),
            3 if random.random_bool(0.2) => bytes.truncate(at),
            _ => _ = bytes.splice(at..at, pieces.choose(random).unwrap().bytes()),
        }
    }
    bytes
}

//! Prints the tokens of a file, one on a line: to compare with `clang -E`, and to profile.
//!
//! `preprocess [--host] [--no-cache] [--quiet] [--places] [--compiler PATH] FILE [FLAGS...]`

use std::io::{BufWriter, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::Instant;

use usn_base::{Loc, Side};
use usn_pp::{Options, Preprocessed, preprocess};
use usn_toolchain::{Request, cache_directory, configure};

fn main() -> Result<ExitCode, Box<dyn std::error::Error>> {
    let mut words: Vec<String> = std::env::args().skip(1).collect();
    let compiler = words.iter().position(|word| word == "--compiler");
    let compiler = compiler
        .and_then(|at| words.drain(at..at + 2).next_back())
        .map(PathBuf::from);
    let has = |option: &str| words.iter().any(|word| word == option);
    let file = Path::new(words.iter().find(|word| !word.starts_with("--")).ok_or("no file")?);
    let (cache, start) = (cache_directory(), Instant::now());
    let side = if has("--host") { Side::Host } else { Side::Device };
    let is_own = |word: &&String| ["--host", "--no-cache", "--quiet", "--places"].contains(&word.as_str());
    let flags: Vec<String> = words.iter().filter(|word| !is_own(word)).cloned().collect();
    let request = Request {
        file,
        flags: &flags,
        side,
        architecture: None,
        compiler: compiler.as_deref(),
        directory: None,
        cache: cache.as_deref(),
    };
    let configuration = configure(&request).map_err(|error| error.message)?;
    match preprocess(
        &configuration,
        &Options {
            cache: request.cache.filter(|_| !has("--no-cache")),
            ..Options::default()
        },
    ) {
        Ok(unit) if has("--quiet") => println!("{} tokens in {:?}", unit.tokens.spellings.len(), start.elapsed()),
        Ok(unit) => print(&unit, has("--places"))?,
        Err(failure) => {
            let place = failure.diagnostic.loc.map(|loc| failure.sources.place(loc));
            let place = place.map(|place| format!("{}:{}: ", failure.sources.path(place.file).display(), place.line));
            eprintln!("{}{}", place.unwrap_or_default(), failure.diagnostic.message);
            return Ok(ExitCode::from(2));
        }
    }
    Ok(ExitCode::SUCCESS)
}

fn print(Preprocessed { tokens, sources, .. }: &Preprocessed, with_places: bool) -> std::io::Result<()> {
    let mut output = BufWriter::new(std::io::stdout().lock());
    for (&symbol, at) in tokens.spellings.iter().zip(0..) {
        output.write_all(tokens.symbols.bytes(symbol))?;
        if with_places {
            let history = sources.macro_history(Loc(at)).into_iter().map(|step| step.place);
            for place in [sources.place(Loc(at))].into_iter().chain(history) {
                write!(
                    output,
                    " {}:{}:{}",
                    sources.path(place.file).display(),
                    place.line,
                    place.column
                )?;
            }
        }
        writeln!(output)?;
    }
    output.flush()
}

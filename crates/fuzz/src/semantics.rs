//! The parser, the semantic layer and all that reads their results. The input's first two bytes choose the language
//! and the question, and the rest is the source. No answer may be an internal error.

use std::io;

use usn::{Options, Scheme, Side, Unit};
use usn_base::Code;
use usn_differential::Profile;

use crate::cases;

const FILE: &str = "input.cpp";
const LANGUAGES: [&[&str]; 4] = [
    &[],
    &["-fsycl"],
    &["-x", "cuda", "-nogpuinc"],
    &["-x", "hip", "-nogpuinc"],
];
const STANDARDS: [&str; 2] = ["-std=c++20", "-std=c++17"];
const SCHEMES: [Scheme; 3] = [Scheme::Stable, Scheme::Clang, Scheme::Location];
const QUESTIONS: [fn(&Options) -> Unit; 6] = [
    |options| usn::eval(FILE, options),
    |options| usn::names(FILE, options),
    |options| usn::check(FILE, options),
    |options| usn::graph(FILE, options),
    |options| usn::explain("input.cpp:12", FILE, options),
    |options| usn::header(FILE, options).unit,
];

pub fn run(input: &[u8]) {
    for diagnostic in answer(input).into_iter().flat_map(|unit| unit.diagnostics) {
        assert_ne!(diagnostic.code, Code::Internal.as_str(), "{diagnostic}");
    }
}

pub fn seeds() -> io::Result<Vec<Vec<u8>>> {
    let suites = [
        ("lambdas", Profile::Stable, 0),
        ("types", Profile::Clang, 0),
        ("lambdas", Profile::Clang, 1),
        ("cuda", Profile::Cuda, 2),
    ];
    let mut seeds = Vec::new();
    for (suite, profile, language) in suites {
        for (index, source) in cases::sources(suite, profile)?.iter().enumerate() {
            let question = if language == 0 { 0 } else { 1 + index % 5 } + QUESTIONS.len() * (index % SCHEMES.len());
            seeds.push([&[language, question as u8], &source[..]].concat());
        }
    }
    Ok(seeds)
}

pub(crate) fn answer(input: &[u8]) -> Option<Unit> {
    let (&[dialect, question], source) = input.split_first_chunk()?;
    let (mut dialect, mut question) = (usize::from(dialect), usize::from(question));
    // Real headers would take nearly all the time. Some cases have a small one of their own.
    let mut flags = vec!["-nostdinc".to_owned()];
    flags.extend(["cuda", "types"].map(|suite| format!("-I{}", cases::folder(suite).display())));
    flags.extend(pick(&mut dialect, LANGUAGES).iter().map(ToString::to_string));
    flags.push(pick(&mut dialect, STANDARDS).to_owned());
    let ask = pick(&mut question, QUESTIONS);
    let mut options = Options::default().with_file(FILE, source);
    options.flags = flags;
    options.scheme = Some(pick(&mut question, SCHEMES));
    options.side = pick(&mut dialect, [None, Some(Side::Host)]);
    options.exhaustive = pick(&mut dialect, [false, true]);
    (options.params, options.no_cache) = (true, true);
    Some(ask(&options))
}

/// Takes the lowest digit of a number in the base that the choices give.
fn pick<T: Copy, const N: usize>(number: &mut usize, choices: [T; N]) -> T {
    let chosen = choices[*number % N];
    *number /= N;
    chosen
}

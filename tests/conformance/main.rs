//! Runs `usn` on the cases under `tests/cases` and compares with the reference compilers' recorded answers.
//!
//! A trial is named `MODE/SUITE/FILE[/SCHEME][/SIDE]`. One that `tests/known-gaps.txt` lists may be refused, with exit
//! code 2 and a reason. No trial may ever be wrong.

mod case;
mod judge;
#[path = "../support/mod.rs"]
mod support;

use std::collections::{BTreeMap, BTreeSet};
use std::process::ExitCode;
use std::sync::Mutex;

use libtest_mimic::{Arguments, Trial};

use case::Case;
use judge::{Miss, Verdict};

const KNOWN_GAPS: &str = include_str!("../known-gaps.txt");

/// The suites that are also read with no compiler. The others are about a library or about flags.
const WITHIN_EMBEDDED: &[&str] = &["sycl", "cuda-sdk"];

/// Their cases built on reductions, an extension, Thrust or CUB, which the embedded headers do not promise.
const BEYOND_EMBEDDED: &[&str] = &[
    "reductions.cpp",
    "device_global_scopes.cpp",
    "cub_block_and_device.cu",
    "thrust_for_each_transform.cu",
    "thrust_sort.cu",
];

/// How each finished trial ended, by name.
static ENDINGS: Mutex<BTreeMap<String, Ending>> = Mutex::new(BTreeMap::new());

#[derive(Clone, Copy, PartialEq, Eq)]
enum Ending {
    Right,
    Refused,
    Wrong,
}

/// One thing to ask about a case.
struct Question {
    mode: &'static str,
    case: Case,
    judge: fn(&Case) -> Verdict,
}

/// DPC++ names their kernels, and then cannot compile its own header for them.
const MISSPELLED_BY_DPCPP: [&str; 5] = [
    "anonymous_and_global_name.cpp",
    "auto_value_parameter_name.cpp",
    "constrained_name_template.cpp",
    "free_function_enum_argument.cpp",
    "function_pointer_in_name.cpp",
];

fn main() -> ExitCode {
    let arguments = Arguments::from_args();
    let questions: BTreeMap<_, _> = case::all()
        .iter()
        .flat_map(questions)
        .map(|one| (one.name(), one))
        .collect();
    if let Some(unknown) = known_gaps().find(|gap| !questions.contains_key(*gap)) {
        eprintln!("tests/known-gaps.txt lists {unknown}, which is no trial");
        return ExitCode::FAILURE;
    }
    let mut skipped = BTreeMap::<_, usize>::new();
    let trials = questions.into_iter().map(|(name, question)| {
        let obstacle = question.obstacle();
        obstacle
            .iter()
            .for_each(|obstacle| *skipped.entry(obstacle.clone()).or_default() += 1);
        Trial::test(name.clone(), move || question.ask(name).map_err(Into::into)).with_ignored_flag(obstacle.is_some())
    });
    let conclusion = libtest_mimic::run(&arguments, trials.collect());
    if !arguments.list {
        print_scores();
        skipped
            .iter()
            .for_each(|(obstacle, count)| eprintln!("skipped {count} trials that need {obstacle}"));
    }
    conclusion.exit_code()
}

fn questions(case: &Case) -> Vec<Question> {
    let mut questions = Vec::new();
    let mut ask = |mode, case, judge| questions.push(Question { mode, case, judge });
    if case.uses_dpcpp() {
        // The host sees no kernel in a free function.
        if !case
            .expect
            .kernels
            .iter()
            .flatten()
            .any(|(name, _)| name.contains("__sycl_kernel_"))
        {
            ask(
                "sides",
                case.with_command(&["names", "--scheme", "stable"]),
                judge::sides as fn(&Case) -> Verdict,
            );
        }
        ask(
            "exhaustive",
            case.with_command(&["names", "--scheme", "clang"]),
            judge::exhaustive,
        );
    } else if case.compiler.is_none() && !case.has("check") {
        ask("exhaustive", case.clone(), judge::exhaustive);
    }
    ask(
        if case.has("check") { "check" } else { "names" },
        case.clone(),
        judge::answer,
    );
    if case.expect.kernels.is_none() {
        return questions;
    }
    // Every sound program is also a case of "no false alarm".
    if MISSPELLED_BY_DPCPP.contains(&case.file.as_str()) {
        let mut broken = case.with_command(&["check"]);
        broken.expect.exit = 1;
        ask("misspelled", broken, judge::answer);
    } else if !case.has("host") && !case.file.contains("divergent") {
        ask("sound", case.with_command(&["check"]), judge::answer);
    }
    if case.uses_dpcpp() {
        let command = [case.command.clone(), vec!["--params".into()]].concat();
        ask(
            "params",
            Case {
                command,
                ..case.clone()
            },
            judge::answer,
        );
    }
    if case.compiler.is_some()
        && WITHIN_EMBEDDED.contains(&case.suite.as_str())
        && !BEYOND_EMBEDDED.contains(&case.file.as_str())
    {
        ask("embedded", without_library(case), judge::answer);
    }
    if case.runs {
        ask("run", case.clone(), judge::program);
    }
    questions
}

/// The case with no compiler and no SDK, expecting the same names less DPC++'s own wrappers, fills and copies.
fn without_library(case: &Case) -> Case {
    let mut case = Case {
        compiler: None,
        ..case.clone()
    };
    case.flags
        .retain(|flag| !flag.starts_with("--cuda-path") && !flag.starts_with("--rocm-path"));
    let is_librarys = |name: &str| {
        let unscoped = name.trim_start_matches("_ZTS").trim_start_matches(['Z', 'N', 'K']);
        unscoped.starts_with("4sycl3_V1") || name.contains("__usm")
    };
    case.expect
        .kernels
        .iter_mut()
        .for_each(|kernels| kernels.retain(|name, _| !is_librarys(name)));
    case
}

impl Question {
    fn name(&self) -> String {
        let values = self
            .case
            .command
            .iter()
            .skip(1)
            .filter(|word| !word.starts_with('-'))
            .map(String::as_str);
        [self.mode, &self.case.suite, &self.case.file]
            .into_iter()
            .chain(values)
            .collect::<Vec<_>>()
            .join("/")
    }

    /// What is lacking to ask this.
    fn obstacle(&self) -> Option<String> {
        let missing = self.case.needs().into_iter().find(|peer| peer.is_missing());
        let is_unwanted = self.mode == "run" && std::env::var_os("USN_RUN_PROGRAMS").is_none();
        let unwanted = is_unwanted.then(|| "USN_RUN_PROGRAMS=1, since each builds a program with DPC++".into());
        let is_for_intel = self.mode == "run" && self.case.flags.iter().any(|flag| flag.starts_with("-xCORE"));
        let is_intel = || std::fs::read_to_string("/proc/cpuinfo").is_ok_and(|text| text.contains("GenuineIntel"));
        let processor = (is_for_intel && !is_intel()).then(|| "an Intel processor".into());
        missing
            .map(|peer| format!("{peer:?}, which .ci/install-peers installs"))
            .or(unwanted)
            .or(processor)
    }

    fn ask(&self, name: String) -> Result<(), String> {
        let (ending, result) = match (self.judge)(&self.case) {
            Ok(()) => (Ending::Right, Ok(())),
            Err(Miss::Refused(_)) if known_gaps().any(|gap| gap == name) => (Ending::Refused, Ok(())),
            Err(Miss::Refused(why)) => (Ending::Refused, Err(format!("refused {name}: {why}"))),
            Err(Miss::Wrong(why)) => (Ending::Wrong, Err(format!("wrong {name}: {why}"))),
        };
        ENDINGS.lock().unwrap().insert(name, ending);
        result
    }
}

fn known_gaps() -> impl Iterator<Item = &'static str> {
    KNOWN_GAPS
        .lines()
        .map(str::trim)
        .filter(|line| !line.is_empty() && !line.starts_with('#'))
}

/// A refusal passes only as a known gap, so the harness's count of passes is no score. This is.
fn print_scores() {
    let endings = ENDINGS.lock().unwrap();
    let group = |name: &str| name.split('/').take(2).collect::<Vec<_>>().join("/");
    for key in endings.keys().map(|name| group(name)).collect::<BTreeSet<_>>() {
        let count = |ending| {
            endings
                .iter()
                .filter(|(name, own)| **own == ending && group(name) == key)
                .count()
        };
        let [right, refused, wrong] = [Ending::Right, Ending::Refused, Ending::Wrong].map(count);
        eprintln!(
            "{key}: {right}/{} right, {refused} refused, {wrong} wrong",
            right + refused + wrong
        );
    }
    for gap in known_gaps().filter(|gap| endings.get(*gap) == Some(&Ending::Right)) {
        eprintln!("{gap} is right now: take it out of tests/known-gaps.txt");
    }
}

//! Compares what `usn` says with what a case expects.

use std::collections::BTreeSet;
use std::fmt::Debug;
use std::path::Path;

use serde_json::Value;

use crate::case::{Case, Layout};
use crate::support::{self, Done, items, kernel_names};

pub type Verdict<T = ()> = Result<T, Miss>;

pub enum Miss {
    /// `usn` said that it could not answer.
    Refused(String),
    /// It answered otherwise than the reference, or crashed.
    Wrong(String),
}

/// The recorded answer. With `--params` in the command, sizes and parameters count too.
pub fn answer(case: &Case) -> Verdict {
    let units = units(case, &[])?;
    let (unit, expect) = (&units[0], &case.expect);
    if let Some(expected) = &expect.evaluations {
        // A compiler shows only the evaluations that it emits.
        let lines: BTreeSet<_> = expected.iter().map(|(line, _)| *line).collect();
        let found = items(&unit["evaluations"])
            .iter()
            .filter(|found| lines.contains(&line(found)));
        same(
            "evaluations",
            expected,
            &found.map(|found| (line(found), text(&found["value"]))).collect(),
        )?;
    }
    if let Some(expected) = &expect.kernels {
        same(
            "kernels",
            &expected.keys().cloned().collect(),
            &kernel_names(unit).into_iter().collect(),
        )?;
        for kernel in items(&unit["kernels"]).iter().filter(|_| case.has("--params")) {
            let name = text(&kernel["name"]);
            equal(&name, &expected[&name], &layout(kernel))?;
        }
    }
    if let Some(expected) = &expect.lines {
        same(
            "kernel lines",
            expected,
            &items(&unit["kernels"]).iter().map(line).collect(),
        )?;
    }
    match &expect.error_lines {
        Some(expected) => same("error lines", expected, &errors(unit).map(line).collect()),
        None if expect.exit == 1 => findings(case, &units),
        None => Ok(()),
    }
}

/// Pruning changes no kernel and no evaluation.
pub fn exhaustive(case: &Case) -> Verdict {
    let results = |options: &[&str]| -> Verdict<BTreeSet<String>> {
        let units = units(case, options)?;
        let lists = units.iter().flat_map(|unit| [&unit["kernels"], &unit["evaluations"]]);
        Ok(lists.flat_map(items).map(Value::to_string).collect())
    };
    same(
        "results with --exhaustive",
        &results(&[])?,
        &results(&["--exhaustive"])?,
    )
}

/// Each kernel has one name on both sides.
pub fn sides(case: &Case) -> Verdict {
    let places = |side: &str| -> Verdict<BTreeSet<(String, u64)>> {
        let units = units(case, &["--side", side])?;
        let kernels = units.iter().flat_map(|unit| items(&unit["kernels"]));
        Ok(kernels.map(|kernel| (text(&kernel["name"]), line(kernel))).collect())
    };
    same("the host's kernels", &places("device")?, &places("host")?)
}

/// Built by DPC++ with `usn`'s header and footer in place of its own, the program gives the right result.
pub fn program(case: &Case) -> Verdict {
    let folder = tempfile::tempdir().unwrap();
    let path = |name: &str| folder.path().join(name).display().to_string();
    let mut header = case.with_command(&["header", "-o", &path("header.h"), "--footer", &path("footer.h")]);
    header
        .flags
        .extend(["-Xclang".into(), "-fsycl-unique-prefix=usn".into()]);
    exited(header.call(&[]), 0)?;

    let on_host = |name: &str| format!("#ifndef __SYCL_DEVICE_ONLY__\n#include \"{name}\"\n#endif\n");
    let source = format!("#include \"{}\"\n", case.root().join(&case.file).display());
    std::fs::write(path("whole.cpp"), on_host("header.h") + &source + &on_host("footer.h")).unwrap();
    let mut build = support::dpcpp_command(support::icpx(), folder.path());
    build.args(&header.flags).args(["-w", "whole.cpp", "-o", "whole"]);
    build.args([
        "-Xclang",
        "-fsycl-int-header=unused.h",
        "-Xclang",
        "-fsycl-int-footer=unused_footer.h",
    ]);
    for mut step in [build, support::dpcpp_command(path("whole"), folder.path())] {
        let done = support::run(&mut step);
        if done.code != Some(0) {
            return Err(Miss::Wrong(format!(
                "{:?} ended with {:?}: {}",
                step.get_program(),
                done.code,
                done.stderr
            )));
        }
    }
    Ok(())
}

/// A fault is reported in the user's own files, and points at each marked line.
fn findings(case: &Case, units: &[Value]) -> Verdict {
    let is_own = |label: &&Value| {
        let file = text(&label["location"]["file"]);
        case.others
            .iter()
            .chain([&case.file])
            .any(|own| Path::new(own).file_name() == Path::new(&file).file_name())
    };
    let errors: Vec<_> = units.iter().flat_map(errors).collect();
    equal(
        "whether an error lies in the user's file",
        &true,
        &errors.iter().any(is_own),
    )?;
    let labels = errors
        .iter()
        .flat_map(|&error| items(&error["related"]).iter().chain([error]));
    let culprits = &case.expect.culprits;
    same(
        "lines pointed at",
        culprits,
        &(culprits & &labels.filter(is_own).map(line).collect()),
    )
}

fn units(case: &Case, options: &[&str]) -> Verdict<Vec<Value>> {
    let done = exited(case.call(&[options, &["--format", "json"]].concat()), case.expect.exit)?;
    Ok(items(&done.json()["units"]).to_vec())
}

/// An internal error also exits 2, but is a crash and no refusal.
fn exited(done: Done, expected: i32) -> Verdict<Done> {
    let document = serde_json::from_str(&done.stdout).unwrap_or(Value::Null);
    let messages = items(&document["units"]).iter().flat_map(errors).map(|error| {
        format!(
            "{}:{}: {}\n",
            text(&error["location"]["file"]),
            line(error),
            text(&error["message"])
        )
    });
    let said = messages.collect::<String>() + &done.stderr;
    match done.code {
        Some(code) if code == expected => Ok(done),
        Some(2) if !said.contains("panicked") => Err(Miss::Refused(said)),
        code => Err(Miss::Wrong(format!("exit {code:?}, not {expected}: {said}"))),
    }
}

fn same<T: Ord + Debug>(what: &str, expected: &BTreeSet<T>, found: &BTreeSet<T>) -> Verdict {
    let (missing, extra) = (expected.difference(found), found.difference(expected));
    let (missing, extra): (Vec<_>, Vec<_>) = (missing.collect(), extra.collect());
    if expected == found {
        Ok(())
    } else {
        Err(Miss::Wrong(format!("{what}: missing {missing:?}, extra {extra:?}")))
    }
}

fn equal<T: PartialEq + Debug>(what: &str, expected: &T, found: &T) -> Verdict {
    if expected == found {
        Ok(())
    } else {
        Err(Miss::Wrong(format!("{what}: expected {expected:?}, got {found:?}")))
    }
}

fn errors(unit: &Value) -> impl Iterator<Item = &Value> {
    items(&unit["diagnostics"])
        .iter()
        .filter(|diagnostic| diagnostic["severity"] == "error")
}

fn layout(kernel: &Value) -> Layout {
    let param = |param: &Value| {
        (
            text(&param["kind"]),
            param["info"].as_i64().unwrap(),
            param["offset"].as_u64().unwrap(),
        )
    };
    Layout {
        size: kernel["size"].as_u64(),
        params: items(&kernel["params"]).iter().map(param).collect(),
    }
}

fn line(located: &Value) -> u64 {
    located["location"]["line"].as_u64().unwrap_or(0)
}

fn text(value: &Value) -> String {
    value.as_str().unwrap_or_default().to_owned()
}

//! Shrinks a program while something stays true of it.
//!
//! Generated programs are indented by structure, so a construct is a line, the deeper lines after it and the lines
//! that close it. Each construct is dropped or, failing that, replaced by what it holds, until none can be.

use anyhow::Result;

/// The smallest program found for which `holds` is still true.
pub fn reduce(program: &str, mut holds: impl FnMut(&str) -> Result<bool>) -> Result<String> {
    let mut lines: Vec<&str> = program.lines().collect();
    loop {
        let before = lines.len();
        // Later constructs use earlier ones, so going backward frees the earlier ones within one pass. Outer
        // constructs go first, since dropping one saves trying everything in it.
        for depth in (0..=lines.iter().map(|line| indent(line)).max().unwrap_or(0)).step_by(2) {
            for start in (0..lines.len()).rev() {
                if lines
                    .get(start)
                    .is_some_and(|line| indent(line) == depth && !closes(line))
                {
                    shrink_at(&mut lines, start, &mut holds)?;
                }
            }
        }
        if lines.len() == before {
            return Ok(text(&lines));
        }
    }
}

fn shrink_at(lines: &mut Vec<&str>, start: usize, holds: &mut impl FnMut(&str) -> Result<bool>) -> Result<()> {
    let depth = indent(lines[start]);
    let belongs = |line: &&&str| indent(line) > depth || (indent(line) == depth && closes(line));
    let end = start + 1 + lines[start + 1..].iter().take_while(belongs).count();
    let inner: Vec<_> = lines[start..end]
        .iter()
        .filter(|line| indent(line) > depth)
        .map(|line| &line[2..])
        .collect();
    for replacement in [&[][..]].into_iter().chain((!inner.is_empty()).then_some(&inner[..])) {
        let candidate = [&lines[..start], replacement, &lines[end..]].concat();
        if holds(&text(&candidate))? {
            *lines = candidate;
            break;
        }
    }
    Ok(())
}

fn indent(line: &str) -> usize {
    line.len() - line.trim_start().len()
}

fn closes(line: &str) -> bool {
    ["}", "#else", "#endif"]
        .iter()
        .any(|start| line.trim_start().starts_with(start))
}

fn text(lines: &[&str]) -> String {
    lines.iter().flat_map(|line| [line, "\n"]).collect()
}

#[cfg(test)]
mod tests {
    #[test]
    fn keeps_only_what_the_fault_needs() {
        let program = "int a;\nvoid f() {\n  if (a) {\n    fault();\n  } else {\n    other();\n  }\n}\nint b;\n";
        let reduced = super::reduce(program, |text| Ok(text.contains("fault") && text.contains("void f"))).unwrap();
        assert_eq!(reduced, "void f() {\n  fault();\n}\n");
    }
}

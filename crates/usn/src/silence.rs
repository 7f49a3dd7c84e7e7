//! Findings that the user has silenced: by code, or with `// usn: ignore[U0104]` on their line or the line above.

use rustc_hash::FxHashMap;
use usn_base::Code;

use crate::text::Text;
use crate::{Options, Severity, Unit};

const MARK: &str = "usn:";

/// Removes what is silenced. The reason for having no answer never is.
pub(crate) fn silence(unit: &mut Unit, options: &Options) {
    let mut texts = FxHashMap::<String, Option<Text>>::default();
    let mut is_silenced = |code: &str, place: Option<(&str, u32)>| {
        options.ignore.iter().any(|ignored| ignored == code)
            || place.is_some_and(|(file, line)| {
                let text = texts
                    .entry(file.to_owned())
                    .or_insert_with(|| Text::read(file, options));
                let mut lines = [line, line.saturating_sub(1)]
                    .into_iter()
                    .filter_map(|line| text.as_ref()?.line(line));
                lines.any(|line| has_comment(&String::from_utf8_lossy(line), code))
            })
    };
    let is_answered = unit.answered;
    unit.diagnostics.retain(|found| {
        let place = found.location.as_ref().map(|at| (at.file.as_str(), at.line));
        !is_answered && found.severity == Severity::Error || !is_silenced(found.code, place)
    });
    let across = Code::DuplicateName.as_str();
    for claim in &mut unit.claims {
        claim.is_silenced = is_silenced(across, Some((&claim.site.file, claim.site.line)));
    }
}

/// Whether a comment on a line starts with `usn: ignore[…]`, and lists the code.
fn has_comment(line: &str, code: &str) -> bool {
    line.match_indices(MARK).any(|(at, _)| {
        let (before, after) = (line[..at].trim_end(), line[at + MARK.len()..].trim_start());
        let is_in_string = before.matches('"').count() % 2 == 1;
        let starts_comment = (before.ends_with("//") || before.ends_with("/*")) && !is_in_string;
        let list = after.strip_prefix("ignore[").and_then(|rest| rest.split_once(']'));
        starts_comment && list.is_some_and(|(codes, _)| codes.split(',').any(|listed| listed.trim() == code))
    })
}

#[cfg(test)]
mod tests {
    use super::has_comment;

    #[test]
    fn only_a_comment_that_lists_the_code_counts() {
        for line in [
            "f(); // usn: ignore[U0104]",
            "/*usn:ignore[U0102, U0104] why*/",
            "f(\"a\"); // usn: ignore[U0104]\r\n",
        ] {
            assert!(has_comment(line, "U0104"), "{line}");
        }
        for line in [
            "// usn: ignore[U0102]",
            "// usn: ignore",
            "// usn: ignore[U0104",
            "f(\"// usn: ignore[U0104]\");",
        ] {
            assert!(!has_comment(line, "U0104"), "{line}");
        }
    }
}

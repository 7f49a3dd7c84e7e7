//! Says why a kernel has another name, from what two tables hold.

use usn_printed::normalized;

use super::Table;
use crate::Kernel;

pub(super) fn reason((old_table, old): (&Table, &Kernel), (new_table, new): (&Table, &Kernel)) -> String {
    if old_table.scheme != new_table.scheme {
        return format!("the scheme changed from {} to {}", old_table.scheme, new_table.scheme);
    }
    if normalized(&old.name) == normalized(&new.name) {
        return "nvcc's id for the file changed, which holds the file's first external definition".into();
    }
    if old.wraps != new.wraps {
        return "the kernel that it wraps was renamed".into();
    }
    if old.description != new.description {
        return format!("it was `{}`, and its name holds that declaration", old.description);
    }
    if !differ_only_in_numbers(&old.name, &new.name) {
        return "its signature, its explicit name or a type in its name changed".into();
    }
    if old_table.side != new_table.side {
        return format!(
            "the {} counts other lambdas than the {}",
            new_table.side, old_table.side
        );
    }
    let cause = new_table.scheme.numbering().cause_of_renumbering();
    format!("{cause}, or likewise for a lambda in its name")
}

/// Whether two names are the same but for the numbers that end a closure type or an unnamed type.
fn differ_only_in_numbers(old: &str, new: &str) -> bool {
    skeleton(old) == skeleton(new)
}

/// A name with its identifiers whole and no other digits. A number that `_` follows counts no identifier's length.
fn skeleton(name: &str) -> String {
    let (mut kept, mut rest) = (String::new(), name);
    while let Some(start) = rest.find(|c: char| c.is_ascii_digit()) {
        kept.push_str(&rest[..start]);
        let after = rest[start..].trim_start_matches(|c: char| c.is_ascii_digit());
        let length = rest[start..rest.len() - after.len()].parse().unwrap_or(0);
        let is_number = kept.ends_with('_') || after.starts_with(['_', '$']);
        let identifier = after.get(..length).filter(|_| !is_number).unwrap_or("");
        kept.push_str(identifier);
        rest = &after[identifier.len()..];
    }
    kept + rest
}

#[cfg(test)]
mod tests {
    use super::differ_only_in_numbers;

    #[test]
    fn closure_numbers_are_told_from_digits_in_identifiers() {
        assert!(differ_only_in_numbers("_ZTSZ4mainEUlvE_", "_ZTSZ4mainEUlvE0_"));
        assert!(differ_only_in_numbers("_ZTSZ4mainEUlvE10000_", "_ZTSZ4mainEUlvE10001_"));
        assert!(differ_only_in_numbers("_ZTSZ4mainEUlvE6_25", "_ZTSZ4mainEUlvE17_3"));
        assert!(!differ_only_in_numbers("_ZTSZ4mainE5Pass1", "_ZTSZ4mainE5Pass2"));
        assert!(!differ_only_in_numbers("_ZTSZ4mainEUlvE_", "_ZTSZ4mainEUliE_"));
    }
}

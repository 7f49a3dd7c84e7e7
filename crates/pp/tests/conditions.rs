//! The values of literals in `#if`.

use usn_base::Dialect;

fn holds(condition: &str) -> Option<bool> {
    let unit = usn_pp::preprocess_text(&format!("#if {condition}\nyes\n#endif\n"), Dialect::default()).ok()?;
    Some(!unit.tokens.spellings.is_empty())
}

#[test]
fn a_character_has_the_value_that_it_has_in_the_program() {
    for condition in [
        r"'\xff' == -1",
        r"'\x{41}' == 65 && '\o{101}' == 65 && '\x000000041' == 65",
        r"'\n' == 10 && '\e' == 27 && '\'' == 39",
        r"'ab' == 0x6162",
        r"L'\xffffffff' < 0 && U'\xffffffff' > 0",
        r"u'é' == 0xe9 && u'\u00e9' == 0xe9",
    ] {
        assert_eq!(holds(condition), Some(true), "{condition}");
    }
}

#[test]
fn a_malformed_character_is_an_error() {
    for condition in [r"'\x100'", r"'\x'", "u'ab'", "'a'_suffix"] {
        assert_eq!(holds(condition), None, "{condition}");
    }
}

//! The id that nvcc gives a source file, and puts in the names of what only that file has.
//!
//! In `_d3810298_4_a_cu__Z3fooPi` stand a checksum of the file's real path, its base name after that name's length, and
//! the symbol of its first external definition. With no such definition, nvcc ends the id in its process id. `usn`
//! writes `*` for that, and for each length that counts its digits.

use std::borrow::Cow;
use std::path::Path;
use std::sync::LazyLock;

use regex_lite::Regex;

/// What a name has for the text that changes with every build.
pub const WILDCARD: char = '*';

/// A longer symbol is replaced by its checksum.
const LONGEST_SYMBOL: usize = 8;

#[derive(Clone, PartialEq, Eq, Debug)]
pub struct FileId(String);

impl FileId {
    /// `path` is absolute, with links resolved. `base_name` is the file's name in the command.
    pub fn new(path: &Path, base_name: &[u8], first_symbol: Option<&str>) -> Self {
        let checksum = |bytes: &[u8]| format!("{:08x}", crc32fast::hash(bytes));
        let plain = |&byte: &u8| char::from(if byte.is_ascii_alphanumeric() { byte } else { b'_' });
        let name: String = base_name.iter().map(plain).collect();
        let end = match first_symbol {
            Some(symbol) if symbol.len() > LONGEST_SYMBOL => checksum(symbol.as_bytes()),
            Some(symbol) => symbol.to_owned(),
            None => WILDCARD.to_string(),
        };
        let path = checksum(path.as_os_str().as_encoded_bytes());
        Self(format!("_{path}_{}_{name}_{end}", name.len()))
    }

    /// The `<source-name>` of `start` and the id.
    pub(crate) fn source_name(&self, start: &str) -> String {
        format!("{}{start}{}", self.length_after(start), self.0)
    }

    /// What precedes the name of an internal kernel in relocatable device code.
    pub(crate) fn static_prefix(&self) -> String {
        format!("__nv_static_{}_{}_", self.length_after(""), self.0)
    }

    fn length_after(&self, start: &str) -> String {
        if self.0.ends_with(WILDCARD) {
            WILDCARD.to_string()
        } else {
            (start.len() + self.0.len()).to_string()
        }
    }
}

/// A name with `?` for each digit that tells where its source lay. It is the same in every checkout.
pub fn without_path(name: &str) -> Cow<'_, str> {
    static PATH: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"(_GLOBAL__N__|_INTERNAL_|__nv_static_[0-9*]+__)[0-9a-f]{8}(_[0-9]+_)").expect("it is well formed")
    });
    PATH.replace_all(name, "${1}????????${2}")
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The ids are nvcc's.
    #[test]
    fn an_id_has_the_path_the_name_and_the_first_symbol() {
        let id = |path: &str, symbol| FileId::new(path.as_ref(), &path.as_bytes()[3..], Some(symbol)).0;
        assert_eq!(id("/x/t.cu", "_Z4abcdv"), "_b8484084_4_t_cu__Z4abcdv");
        assert_eq!(id("/x/t.cu", "_Z5abcdev"), "_b8484084_4_t_cu_92a477da");
        assert_eq!(id("/x/a b+c.d-e.cu", "z"), "_9d3d38b8_12_a_b_c_d_e_cu_z");
        assert_eq!(id("/x/é.cu", "z"), "_aeb39485_5____cu_z");
    }
}

//! Mangled names, without what depends on where and how the program was built.

use std::borrow::Cow;
use std::sync::LazyLock;

use cpp_demangle::{DemangleOptions, ParseOptions, Symbol};
use regex_lite::{Captures, Regex};

/// The names of Thrust and CUTLASS nest deeper than the demangler allows by default.
const DEEPEST: u32 = 1024;

/// A few bytes of substitutions can stand for more text than anyone can read.
const LONGEST_DEMANGLED: usize = 1 << 20;

/// The start of nvcc's file id, up to the length of the file's name. A stored table has `?` for the path, and `usn`
/// writes `*` for a length that counts a process id.
const ID_START: &str = r"(\*|\d+)(_GLOBAL__N_|_INTERNAL)_[0-9a-f?]{8}_(\d+)_";

/// A lambda's template head, of types and of values of built-in types. The demangler does not know it, and no
/// substitution refers to it.
const LAMBDA_HEAD: &str = r"Ul((Tp)?(Ty|TnDa|Tn[a-z]))+";

/// The portable form of the symbol within a word, or else the word. It is the same in every build.
pub fn normalized(word: &str) -> String {
    kernel_symbol(word).map_or_else(|| word.to_owned(), portable)
}

/// The kernel's own symbol within a word: after the prefix of nvcc's relocatable code, or of its stub for the host.
pub fn kernel_symbol(word: &str) -> Option<&str> {
    static PREFIX: LazyLock<Regex> = LazyLock::new(|| regex(r"^__nv_static_(\*|\d+)_"));
    if word.starts_with("__nv_static_") {
        let found = PREFIX.captures(word)?;
        let rest = &word[found[0].len()..];
        let id_length = found[1].parse().ok().or_else(|| Some(rest.find('*')? + 1))?;
        return rest.get(id_length..)?.strip_prefix('_');
    }
    let symbol = word.strip_prefix("__device_stub_").unwrap_or(word);
    symbol.starts_with("_Z").then_some(symbol)
}

/// The symbol with only the file's name left of each file id, which is the same in every build. It still demangles.
pub fn portable(symbol: &str) -> String {
    static ID: LazyLock<Regex> = LazyLock::new(|| regex(ID_START));
    let (mut result, mut rest) = (String::new(), symbol);
    let may_have_id = symbol.contains("_GLOBAL__N_") || symbol.contains("_INTERNAL");
    while may_have_id && let Some(found) = ID.captures(rest) {
        let (start, kind) = (found.get(0).map_or(0..0, |it| it.range()), &found[2]);
        let file = found[3]
            .parse()
            .ok()
            .and_then(|length: usize| rest[start.end..].get(..length));
        let Some((file, id)) = file.and_then(|file| Some((file, extent(rest, start.start, &found[1], file.len())?)))
        else {
            break;
        };
        result.extend([&rest[..id.start], &(kind.len() + file.len()).to_string(), kind, file]);
        rest = &rest[id.end..];
    }
    result + rest
}

/// The bytes of a `<source-name>` whose length ends these digits. Those before it end the identifier before, as the `2`
/// does in `2v237_GLOBAL__N_…`. With its kind, an id has 20 to 48 bytes more than the file's name.
fn extent(symbol: &str, start: usize, digits: &str, file_length: usize) -> Option<std::ops::Range<usize>> {
    let text = start + digits.len();
    if digits == "*" {
        return Some(start..text + symbol[text..].find('*')? + 1);
    }
    let fits = |length: &usize| (file_length + 20..file_length + 48).contains(length);
    let (skipped, length) = (0..digits.len()).find_map(|at| Some((at, digits[at..].parse().ok().filter(fits)?)))?;
    symbol.get(text..text + length).map(|_| start + skipped..text + length)
}

pub fn demangled(symbol: &str) -> Option<String> {
    static HEAD: LazyLock<Regex> = LazyLock::new(|| regex(LAMBDA_HEAD));
    static DEFAULT_ARGUMENT: LazyLock<Regex> = LazyLock::new(|| regex(r"Ed\d*_Ul"));
    static UNNAMED_TYPE: LazyLock<Regex> = LazyLock::new(|| regex(r"Ut(\d{1,9})_"));
    // The demangler loses a lambda in a default argument.
    let mut symbol = Cow::Borrowed(symbol);
    if symbol.contains("_Ul") {
        symbol = DEFAULT_ARGUMENT.replace_all(&symbol, "EUl").into_owned().into();
    }
    let text = as_demangled(&symbol).or_else(|| as_demangled(&HEAD.replace_all(&symbol, "Ul")))?;
    if !text.contains("{unnamed type#") {
        return Some(text);
    }
    // It calls the second unnamed type, `Ut0_`, the first.
    let next = |found: &Captures| format!("Ut{}_", found[1].parse().map_or(0, |number: u64| number + 1));
    as_demangled(&UNNAMED_TYPE.replace_all(&symbol, next)).or(Some(text))
}

fn as_demangled(symbol: &str) -> Option<String> {
    let parsed = Symbol::new_with_options(symbol, &ParseOptions::default().recursion_limit(DEEPEST)).ok()?;
    let mut text = Bounded(String::new());
    let options = DemangleOptions::default().recursion_limit(DEEPEST);
    parsed.structured_demangle(&mut text, &options).ok()?;
    Some(text.0)
}

struct Bounded(String);

impl std::fmt::Write for Bounded {
    fn write_str(&mut self, text: &str) -> std::fmt::Result {
        self.0.push_str(text);
        (self.0.len() <= LONGEST_DEMANGLED).then_some(()).ok_or(std::fmt::Error)
    }
}

fn regex(pattern: &str) -> Regex {
    Regex::new(pattern).expect("it is well formed")
}

//! Reads a demangled name, in any demangler's spelling.
//!
//! | | `c++filt` | LLVM | NVIDIA |
//! |---|---|---|---|
//! | The second lambda | `{lambda(int)#2}` | `'lambda0'(int)` | `[lambda(int) (instance 2)]` |
//! | A template around it | `f<int>(int)::` | `void f<int>(int)::` | `void f<int>(T1)::` |
//! | Constants | `4u`, `true` | `4u`, `true` | `(unsigned int)4`, `(bool)1` |
//! | Qualifiers | `float const*` | `float const*` | `const float *` |

use std::ops::Range;

use crate::lexer::Tokens;
use crate::tree::{Id, Item, Name, Part, Term};

/// What compilers put before a kernel's name to call the host's stub for it.
const STUB_PREFIXES: [&str; 2] = ["__wrapper__device_stub_", "__device_stub__"];

/// The local class that stands for an extended lambda in the names that `usn` writes for nvcc's host code.
const TAG_PREFIX: &str = "__nv_tag_";

/// The scope of a lambda in a default argument, which not every demangler prints.
const DEFAULT_ARGUMENT: &str = "{default argument}";

/// The qualified name that starts at a token, and the token after it.
pub fn name(tokens: &Tokens, start: usize) -> Option<(Name, usize)> {
    let (mut parts, mut at) = (Vec::new(), start);
    loop {
        let (part, end) = part(tokens, at)?;
        parts.extend(unwrapped(part));
        at = past_qualifiers(tokens, end);
        let goes_on = tokens.text(at) == "::" && starts_part(tokens, at + 1);
        if !goes_on {
            return Some((Name(parts), end));
        }
        at += 1;
    }
}

/// Skips the qualifiers of a member function.
fn past_qualifiers(tokens: &Tokens, mut at: usize) -> usize {
    let is_function = matches!(tokens.text(at - 1), ")" | "operator()");
    while is_function && matches!(tokens.text(at), "const" | "volatile" | "&") {
        at += 1;
    }
    at
}

fn starts_part(tokens: &Tokens, at: usize) -> bool {
    let is_bracketed = matches!(tokens.text(at), "{" | "[") && tokens.partner(at).is_some();
    tokens.is_word(at) || is_bracketed && matches!(tokens.text(at + 1), "lambda" | "unnamed" | "default")
}

fn part(tokens: &Tokens, start: usize) -> Option<(Part, usize)> {
    if !starts_part(tokens, start) {
        return None;
    }
    if !tokens.is_word(start) {
        return bracketed_part(tokens, start);
    }
    let (mut part, mut at) = (Part::plain(id(tokens.text(start))), start + 1);
    while tokens.text(at).starts_with("[abi:") {
        at += 1;
    }
    if let Some(close) = tokens.partner(at).filter(|_| tokens.text(at) == "<") {
        part.arguments = Some(terms(tokens, at + 1..close));
        at = close + 1;
    }
    match tokens.partner(at).filter(|_| tokens.text(at) == "(") {
        Some(close) if tokens.is_joined(at) => {
            part.parameters = Some(terms(tokens, at + 1..close));
            at = close + 1;
        }
        // Only NVIDIA's tools number the local classes of one name.
        Some(close) if tokens.text(at + 1) == "instance" => at = close + 1,
        _ => {}
    }
    Some((part, at))
}

/// `{lambda(int)#2}`, `[lambda(int) (instance 2)]`, and the like for an unnamed type and a default argument.
fn bracketed_part(tokens: &Tokens, open: usize) -> Option<(Part, usize)> {
    let close = tokens.partner(open)?;
    if tokens.text(open + 1) == "default" {
        return Some((Part::plain(Id::Word(DEFAULT_ARGUMENT.to_owned())), close + 1));
    }
    let number = (close - 2..close).find_map(|at| tokens.text(at).parse().ok())?;
    if tokens.text(open + 1) == "unnamed" {
        return Some((Part::plain(Id::UnnamedType(number)), close + 1));
    }
    let list = match tokens.text(open + 2) {
        "<" => tokens.partner(open + 2)? + 1,
        _ => open + 2,
    };
    let lambda = Part {
        parameters: Some(terms(tokens, list + 1..tokens.partner(list)?)),
        ..Part::plain(Id::Lambda(number))
    };
    Some((lambda, close + 1))
}

fn id(word: &str) -> Id {
    // LLVM shows the number as it is mangled: none for the first, and 0 for the second.
    let quoted = |start: &str| {
        let digits = word.strip_prefix(start)?.strip_suffix('\'')?;
        Some(digits.parse().map_or(1, |number: u64| number.saturating_add(2)))
    };
    let tag = || word.strip_prefix(TAG_PREFIX)?.parse().ok();
    let numbered = (quoted("'lambda").map(Id::Lambda))
        .or_else(|| quoted("'unnamed").map(Id::UnnamedType))
        .or_else(|| tag().map(Id::Tag));
    numbered.unwrap_or_else(|| Id::Word(plain_word(word).replace(' ', "")))
}

fn plain_word(word: &str) -> &str {
    match word {
        "true" => "1",
        "false" => "0",
        _ if word.starts_with("auto:") => "auto",
        _ if word.starts_with(|it: char| it.is_ascii_digit()) => word.trim_end_matches(['u', 'l']),
        _ => {
            let stub = STUB_PREFIXES.iter().find_map(|prefix| word.strip_prefix(prefix));
            stub.unwrap_or(word)
        }
    }
}

/// The parts that stand for one: none for a default argument or a namespace that only says which file it is in, and for
/// nvcc's wrapper of an extended lambda those of its tag.
fn unwrapped(part: Part) -> Vec<Part> {
    match part.word() {
        Some("(anonymousnamespace)" | "<unnamed>" | DEFAULT_ARGUMENT) => Vec::new(),
        Some(word) if word.starts_with("_GLOBAL__N_") || word.starts_with("_INTERNAL") => Vec::new(),
        Some("__nv_dl_wrapper_t" | "__nv_hdl_wrapper_t") => {
            let mut arguments = part.arguments.iter().flatten();
            let tag = arguments.find_map(|argument| tag_parts(argument.first()?.name()?.0.first()?));
            tag.unwrap_or_else(|| vec![part])
        }
        _ => vec![part],
    }
}

/// Reads `__nv_dl_tag<void (*)(int *), &step, 2>` as `step(int *)` and the tag 2.
fn tag_parts(tag: &Part) -> Option<Vec<Part>> {
    tag.word().filter(|word| word.starts_with("__nv_dl_"))?;
    let [pointer, address, .., number] = tag.arguments.as_deref()? else {
        return None;
    };
    let mut parts = address.last()?.name()?.0.clone();
    parts.last_mut()?.parameters = pointer.iter().rev().find_map(|item| match item {
        Item::Group(parameters) => Some(parameters.clone()),
        _ => None,
    });
    parts.push(Part::plain(Id::Tag(number.last()?.word()?.parse().ok()?)));
    Some(parts)
}

/// A list. An empty pack leaves no term.
fn terms(tokens: &Tokens, range: Range<usize>) -> Vec<Term> {
    let (mut terms, mut items, mut at) = (Vec::new(), Vec::new(), range.start);
    while at < range.end {
        if let Some((name, end)) = name(tokens, at).filter(|&(_, end)| end <= range.end) {
            items.push(Item::Name(name));
            at = end;
        } else if let Some(close) = tokens.partner(at) {
            items.push(Item::Group(self::terms(tokens, at + 1..close)));
            at = close + 1;
        } else {
            match tokens.text(at) {
                "," => terms.push(std::mem::take(&mut items)),
                symbol => items.extend(symbol.chars().map(Item::Symbol)),
            }
            at += 1;
        }
    }
    terms.push(items);
    terms.retain(|term| !term.is_empty());
    terms.into_iter().map(usual_form).collect()
}

fn usual_form(mut term: Term) -> Term {
    match &mut term[..] {
        [Item::Symbol('&'), Item::Group(inner)] if inner.len() == 1 => return address(inner.remove(0)),
        [Item::Symbol('&'), ..] => return address(term),
        [Item::Group(_), .., number] if number.word().is_some_and(is_number) => return term.split_off(1),
        _ => {}
    }
    let is_in_template = |item: &Item| {
        item.name()
            .is_some_and(|it| it.0.iter().any(Part::is_function_template))
    };
    // What stands before a function template's name is its result.
    if let Some(start) = term.iter().rposition(is_in_template) {
        term.drain(..start);
    }
    let is_qualifier = |item: &Item| matches!(item.word(), Some("const" | "volatile"));
    let words = term.iter().take_while(|item| item.name().is_some()).count();
    term[..words].sort_by_key(is_qualifier);
    term
}

/// `&function`, without the result and the parameters that some tools add.
fn address(term: Term) -> Term {
    let names = term.iter().filter_map(Item::name);
    let function = names.clone().rfind(|name| name.0.iter().any(Part::is_function));
    let Some(mut name) = function.or_else(|| names.clone().next_back()).cloned() else {
        return term;
    };
    name.0.iter_mut().for_each(|part| part.parameters = None);
    vec![Item::Symbol('&'), Item::Name(name)]
}

fn is_number(word: &str) -> bool {
    word.starts_with(|it: char| it.is_ascii_digit())
}

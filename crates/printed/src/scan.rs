//! Finds what may be the names of kernels in a line of text.

use std::ops::Range;

use crate::lexer::Tokens;
use crate::tree::{Name, Part};
use crate::{mangled, parser};

/// What a demangler says before the type in a `_ZTS` symbol, which is what names a SYCL kernel.
const TYPE_NAME_INTRODUCTION: [&str; 3] = ["typeinfo", "name", "for"];

/// How many words and symbols a function's result may have, as `unsigned long const *&` has five.
const LONGEST_RESULT: usize = 6;

/// A name as it stands in a text.
#[derive(Debug)]
pub struct Printed<'t> {
    /// The bytes of the line, with a function's result and parameters.
    pub range: Range<usize>,
    pub text: &'t str,
    pub(crate) form: Form,
}

#[derive(Debug)]
pub(crate) enum Form {
    /// A mangled name, made portable, or any other lone word.
    Symbol(String),
    Function(Name),
    /// It follows `typeinfo name for`.
    TypeName(Name),
    /// A qualified name or a template-id, which may be a type or a function without its parameters.
    Other(Name),
}

impl<'t> Printed<'t> {
    /// The name that is all of a text, if it is one.
    pub fn read(text: &'t str) -> Option<Self> {
        let text = text.trim();
        // These stand for what varies between builds, in the names that usn itself prints.
        if text.contains(['*', '?']) && !text.contains(['(', '<', ' ']) {
            return Some(Self::of_word(text, 0..text.len()));
        }
        // What stands before the name of a function template, or of a type within one, is that function's result.
        let last = names_in(text).pop().filter(|last| last.range.end == text.len())?;
        (last.range.start == 0 || last.text.contains(">(")).then_some(last)
    }

    fn of_word(text: &'t str, range: Range<usize>) -> Self {
        Self {
            range,
            text,
            form: Form::Symbol(mangled::normalized(text)),
        }
    }

    /// The words in it, for a name that is not itself known: a symbol may stand in `launch(_Z4fillPf)`.
    pub fn inner_words(&self) -> Vec<Self> {
        let tokens = Tokens::new(self.text);
        let is_inner = |&at: &usize| tokens.is_word(at) && tokens.count() > 1;
        let word = |at| {
            let bytes = tokens.bytes(at..at + 1);
            Self::of_word(
                tokens.text(at),
                self.range.start + bytes.start..self.range.start + bytes.end,
            )
        };
        (0..tokens.count()).filter(is_inner).map(word).collect()
    }
}

/// Every word and every demangled name of a line, in order. None overlap.
pub fn names_in(line: &str) -> Vec<Printed<'_>> {
    let (tokens, mut names, mut at) = (Tokens::new(line), Vec::new(), 0);
    while at < tokens.count() {
        let Some((form, end)) = demangled_at(&tokens, at) else {
            if tokens.is_word(at) {
                names.push(Printed::of_word(tokens.text(at), tokens.bytes(at..at + 1)));
            }
            at += 1;
            continue;
        };
        let range = tokens.bytes(at..end);
        let text = &line[range.clone()];
        names.push(Printed { range, text, form });
        at = end;
    }
    names
}

fn demangled_at(tokens: &Tokens, start: usize) -> Option<(Form, usize)> {
    if (start..)
        .zip(TYPE_NAME_INTRODUCTION)
        .all(|(at, word)| tokens.text(at).eq_ignore_ascii_case(word))
    {
        let (name, end) = local_type(tokens, start + TYPE_NAME_INTRODUCTION.len())?;
        return Some((Form::TypeName(name), end));
    }
    if let Some(symbol) = mangled::kernel_symbol(tokens.text(start)) {
        // nvcc calls a stub after the kernel's symbol, and a demangler adds the stub's parameters.
        let is_stub = tokens.text(start).starts_with("__device_stub_") && tokens.text(start + 1) == "(";
        let close = tokens
            .partner(start + 1)
            .filter(|_| is_stub && tokens.is_joined(start + 1))?;
        return Some((Form::Symbol(mangled::portable(symbol)), close + 1));
    }
    let (name, end) = past_result(tokens, start)?;
    match name.0.last()? {
        last if last.is_function() => Some((Form::Function(name), end)),
        _ if end == start + 1 => None,
        _ => Some((Form::Other(name), end)),
    }
}

/// The type that starts at a token. If it lies in a function template, some tools put that function's result first.
fn local_type(tokens: &Tokens, start: usize) -> Option<(Name, usize)> {
    let first = parser::name(tokens, start)?;
    let mut at = start;
    for _ in 0..LONGEST_RESULT {
        match parser::name(tokens, at) {
            Some((name, end)) if name.0.iter().any(Part::is_function_template) => return Some((name, end)),
            Some((name, end)) if !name.0.iter().any(Part::is_function) => at = end,
            None if matches!(tokens.text(at), "*" | "&") => at += 1,
            _ => break,
        }
    }
    Some(first)
}

/// The name at a token, or the one after it if the first is a function template's result. A kernel's result is `void`,
/// or a member of a class template such as `enable_if`.
fn past_result(tokens: &Tokens, start: usize) -> Option<(Name, usize)> {
    let (first, end) = parser::name(tokens, start)?;
    let is_member_type = matches!(&first.0[..], [.., class, _] if class.arguments.is_some());
    let may_be_result = first.word() == Some("void") || is_member_type && !first.0.iter().any(Part::is_function);
    let is_template = |(name, _): &(Name, usize)| name.0.iter().any(|part| part.arguments.is_some());
    let second = may_be_result.then(|| parser::name(tokens, end)).flatten();
    Some(second.filter(is_template).unwrap_or((first, end)))
}

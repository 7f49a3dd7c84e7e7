//! The text by which two spellings of a name are compared.

use std::fmt::Write;

use crate::tree::{Id, Item, Name, Part, Term};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Detail {
    /// What every tool prints alike. That leaves out the parameters of a function template, which NVIDIA's tools print
    /// as `T1`, and those of the function in a tag.
    Common,
    /// All parameters. They tell overloads apart, where the tool agrees with our demangler.
    Full,
}

pub fn key(name: &Name, detail: Detail) -> String {
    let mut key = Key {
        text: String::new(),
        detail,
        is_in_lambda: false,
    };
    key.name(name);
    key.text
}

struct Key {
    text: String,
    detail: Detail,
    is_in_lambda: bool,
}

impl Key {
    fn name(&mut self, name: &Name) {
        for (index, part) in name.0.iter().enumerate() {
            let is_in_tag = name.0.get(index + 1).is_some_and(|next| matches!(next.id, Id::Tag(_)));
            self.text.push_str(if index > 0 { "::" } else { "" });
            self.part(part, is_in_tag);
        }
    }

    fn part(&mut self, part: &Part, is_in_tag: bool) {
        let _ = match &part.id {
            Id::Word(word) if self.is_in_lambda && is_template_parameter(word) => write!(self.text, "auto"),
            Id::Word(word) => write!(self.text, "{word}"),
            Id::Lambda(number) => write!(self.text, "lambda#{number}"),
            Id::UnnamedType(number) => write!(self.text, "unnamed#{number}"),
            Id::Tag(number) => write!(self.text, "tag#{number}"),
        };
        let is_lambda = matches!(part.id, Id::Lambda(_));
        if let Some(arguments) = part.arguments.as_ref().filter(|_| !is_lambda) {
            self.list('<', arguments, '>');
        }
        let is_common = !part.is_function_template() && !is_in_tag;
        if let Some(parameters) = part
            .parameters
            .as_ref()
            .filter(|_| is_common || self.detail == Detail::Full)
        {
            let outer = std::mem::replace(&mut self.is_in_lambda, is_lambda);
            self.list('(', parameters, ')');
            self.is_in_lambda = outer;
        }
    }

    fn list(&mut self, open: char, terms: &[Term], close: char) {
        self.text.push(open);
        for term in terms {
            term.iter().for_each(|item| self.item(item));
            self.text.push(',');
        }
        self.text.push(close);
    }

    fn item(&mut self, item: &Item) {
        match item {
            Item::Name(name) if is_null_pointer_type(name) => self.text.push_str("nullptr"),
            Item::Name(name) => self.name(name),
            // A generic lambda's pack is printed with its dots or without.
            Item::Symbol('.') if self.is_in_lambda => return,
            Item::Symbol(symbol) => self.text.push(*symbol),
            Item::Group(terms) if self.is_in_lambda && terms.len() == 1 => {
                return terms[0].iter().for_each(|item| self.item(item));
            }
            Item::Group(terms) => self.list('(', terms, ')'),
        }
        self.text.push(' ');
    }
}

/// `T1` from NVIDIA's tools, or `$T0` from LLVM's.
fn is_template_parameter(word: &str) -> bool {
    let digits = word
        .strip_prefix("$T")
        .or(word.strip_prefix('T').filter(|it| !it.is_empty()));
    digits.is_some_and(|digits| digits.bytes().all(|byte| byte.is_ascii_digit()))
}

/// `std::nullptr_t` or `decltype(nullptr)`.
fn is_null_pointer_type(name: &Name) -> bool {
    match &name.0[..] {
        [scope, last] => scope.word() == Some("std") && last.word() == Some("nullptr_t"),
        [only] => only.word() == Some("decltype") && only.parameters == Some(vec![vec![null_pointer()]]),
        _ => false,
    }
}

fn null_pointer() -> Item {
    Item::Name(Name::of_word("nullptr"))
}

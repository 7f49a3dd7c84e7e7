//! The text by which two spellings of a name are compared.

use std::fmt::Write;

use crate::tree::{Id, Item, Name, Part, Term};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Detail {
    /// No lambda's parameters either.
    Outline,
    /// What every tool prints alike. That leaves out the parameters of a function template, which NVIDIA's tools print
    /// as `T1`, those of the function in a tag, and those of a lambda's call operator, which our demangler misplaces.
    Common,
    /// All parameters. They tell overloads apart, where the tool agrees with our demangler.
    Full,
}

pub fn key(name: &Name, detail: Detail) -> String {
    Key::of(name, detail).text
}

/// Whether a printed name with a known one's outline differs only in the parameters of that one's generic lambdas.
/// LLVM's demangler may print an argument of a function template there, since `auto` is mangled as a template parameter.
pub fn differs_only_in_generic_lambdas(known: &Name, printed: &Name) -> bool {
    let (known, printed) = (Key::of(known, Detail::Outline), Key::of(printed, Detail::Outline));
    let is_generic = |signature: &str| signature.split([' ', '(', '<', ',']).any(|word| word == "auto");
    let mut pairs = known.signatures.iter().zip(&printed.signatures);
    known.has_function_template && pairs.all(|(own, other)| own == other || is_generic(own))
}

struct Key {
    text: String,
    detail: Detail,
    is_in_lambda: bool,
    has_function_template: bool,
    /// The lambdas' parameters that an outline leaves out.
    signatures: Vec<String>,
}

impl Key {
    fn new(detail: Detail) -> Self {
        Self {
            text: String::new(),
            detail,
            is_in_lambda: false,
            has_function_template: false,
            signatures: Vec::new(),
        }
    }

    fn of(name: &Name, detail: Detail) -> Self {
        let mut key = Self::new(detail);
        key.name(name);
        key
    }

    fn name(&mut self, name: &Name) {
        for (index, part) in name.0.iter().enumerate() {
            let is_in_tag = name.0.get(index + 1).is_some_and(|next| matches!(next.id, Id::Tag(_)));
            let is_of_lambda = index > 0 && matches!(name.0[index - 1].id, Id::Lambda(_));
            let is_call_operator = is_of_lambda && part.word() == Some("operator()");
            self.text.push_str(if index > 0 { "::" } else { "" });
            self.part(part, !is_in_tag && !is_call_operator && !part.is_function_template());
        }
    }

    fn part(&mut self, part: &Part, has_common_parameters: bool) {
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
        self.has_function_template |= part.is_function_template();
        let Some(parameters) = &part.parameters else {
            return;
        };
        if is_lambda && self.detail == Detail::Outline {
            let mut signature = Self {
                is_in_lambda: true,
                ..Self::new(Detail::Common)
            };
            signature.list('(', parameters, ')');
            self.signatures.push(signature.text);
        } else if has_common_parameters || self.detail == Detail::Full {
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

/// `T1` from NVIDIA's tools, or `$T0` and `$N0` from the others.
fn is_template_parameter(word: &str) -> bool {
    let declared = word.strip_prefix("$T").or(word.strip_prefix("$N"));
    let digits = declared.or(word.strip_prefix('T').filter(|it| !it.is_empty()));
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

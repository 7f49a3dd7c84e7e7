//! Short labels for long names, from the names alone.
//!
//! A label has the kernel's own name, what a user would recognize among its template arguments, and a hash of all that
//! it leaves out: `static_kernel<lambda 2 in flip> #3fa2c1`.

use std::collections::HashMap;

use twox_hash::XxHash3_64;

use crate::directory::demangled_name;
use crate::mangled;
use crate::scan::{Form, Printed};
use crate::tree::{Id, Item, Name, Part, Term};

/// A demangled name of this length is readable as it is.
const SHORT_ENOUGH: usize = 60;

const MOST_LANDMARKS: usize = 3;

/// The hash has more digits only where these would not tell two names apart.
const HASH_DIGITS: usize = 6;

/// Remembers its labels, so that no two names get one.
#[derive(Default)]
pub struct Shortener {
    hashes: HashMap<String, u64>,
}

impl Shortener {
    /// None for a name that is readable already, and for what cannot be a kernel's name.
    pub fn label(&mut self, printed: &Printed) -> Option<String> {
        match &printed.form {
            Form::Symbol(symbol) => {
                let (name, hash) = (demangled_name(symbol)?, XxHash3_64::oneshot(symbol.as_bytes()));
                let text = mangled::demangled(symbol)?;
                let whole = text
                    .trim_start_matches("void ")
                    .trim_start_matches("typeinfo name for ");
                let is_kept = whole.len() <= SHORT_ENOUGH && self.claim(whole, hash);
                Some(if is_kept {
                    whole.to_owned()
                } else {
                    self.hashed(&name, hash)
                })
            }
            Form::Function(name) | Form::TypeName(name) if printed.text.len() > SHORT_ENOUGH && is_generated(name) => {
                Some(self.hashed(name, XxHash3_64::oneshot(printed.text.as_bytes())))
            }
            _ => None,
        }
    }

    fn hashed(&mut self, name: &Name, hash: u64) -> String {
        let long = format!("{} #{hash:016x}", summary(name));
        let short = &long[..long.len() - (16 - HASH_DIGITS)];
        if self.claim(short, hash) {
            short.to_owned()
        } else {
            long
        }
    }

    /// Whether the label is free, or stands for this name already.
    fn claim(&mut self, label: &str, hash: u64) -> bool {
        *self.hashes.entry(label.to_owned()).or_insert(hash) == hash
    }
}

/// Prose may look like a call, but has no scope and no template arguments.
fn is_generated(name: &Name) -> bool {
    name.0.len() > 1 || name.0.iter().any(|part| part.arguments.is_some())
}

fn summary(name: &Name) -> String {
    let Some(last) = name.0.last() else {
        return String::new();
    };
    let own = local_description(name).unwrap_or_else(|| own_name(last));
    let mut found = Landmarks::default();
    for arguments in name.0.iter().filter_map(|part| part.arguments.as_ref()) {
        found.search(arguments);
    }
    let landmarks = if found.local.is_empty() {
        found.global
    } else {
        found.local
    };
    if !landmarks.is_empty() {
        return format!("{own}<{}>", landmarks[..landmarks.len().min(MOST_LANDMARKS)].join(", "));
    }
    if last.arguments.is_none() {
        return own;
    }
    let outlines = (0..4).rev().map(|depth| outline(last, depth));
    let mut fitting = outlines.filter(|outline| outline.len() <= SHORT_ENOUGH);
    fitting.next().unwrap_or(own)
}

/// The user's types among a library's: those of a function, or else the classes that are in no namespace.
#[derive(Default)]
struct Landmarks {
    local: Vec<String>,
    global: Vec<String>,
}

impl Landmarks {
    fn search(&mut self, terms: &[Term]) {
        for item in terms.iter().flatten() {
            match item {
                Item::Name(name) => self.visit(name),
                Item::Group(inner) => self.search(inner),
                Item::Symbol(_) => {}
            }
        }
    }

    fn visit(&mut self, name: &Name) {
        // The innermost comes first: a library's lambda has the user's among its function's arguments.
        for arguments in name.0.iter().filter_map(|part| part.arguments.as_ref()) {
            self.search(arguments);
        }
        let (list, landmark) = match (local_description(name), &name.0[..]) {
            (Some(description), _) => (&mut self.local, description),
            (None, [only]) if only.word().is_some_and(is_class_name) => (&mut self.global, own_name(only)),
            _ => return,
        };
        if !list.contains(&landmark) && list.len() < MOST_LANDMARKS {
            list.push(landmark);
        }
    }
}

fn is_class_name(word: &str) -> bool {
    const KEYWORDS: [&str; 12] = [
        "void", "bool", "char", "short", "int", "long", "signed", "unsigned", "float", "double", "const", "volatile",
    ];
    !word.starts_with(|it: char| it.is_ascii_digit()) && !KEYWORDS.contains(&word)
}

/// Such as `lambda 2 in step`, for a type that is declared in a function.
fn local_description(name: &Name) -> Option<String> {
    let (last, scopes) = name.0.split_last()?;
    let is_local = last.word().is_none() || scopes.iter().any(Part::is_function);
    let function = scopes
        .iter()
        .rev()
        .find_map(|part| part.word().filter(|&it| it != "operator()"));
    is_local.then(|| match function {
        Some(function) => format!("{} in {function}", own_name(last)),
        None => own_name(last),
    })
}

fn own_name(part: &Part) -> String {
    match &part.id {
        Id::Word(word) => word.clone(),
        Id::Lambda(1) => "lambda".to_owned(),
        Id::Lambda(number) => format!("lambda {number}"),
        Id::Tag(number) => format!("extended lambda {number}"),
        Id::UnnamedType(number) => format!("unnamed type {number}"),
    }
}

/// A template-id without scopes, down to a depth.
fn outline(part: &Part, depth: usize) -> String {
    let item = |item: &Item| match item {
        Item::Name(name) => name.0.last().map(|last| outline(last, depth - 1)).unwrap_or_default(),
        Item::Symbol(symbol) => symbol.to_string(),
        Item::Group(_) => "(...)".to_owned(),
    };
    let term = |term: &Term| term.iter().map(item).collect::<Vec<_>>().join(" ");
    match &part.arguments {
        Some(arguments) if depth > 0 => {
            let shown: Vec<_> = arguments.iter().map(term).collect();
            format!("{}<{}>", own_name(part), shown.join(", "))
        }
        _ => own_name(part),
    }
}

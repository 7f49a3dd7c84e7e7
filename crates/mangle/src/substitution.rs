//! Back references to earlier parts of a name, and the abbreviations for `std`.

use rustc_hash::FxHashMap;
use usn_base::{Symbol, sym};
use usn_model::{Arg, Builtin, Decl, DeclKind, TemplateName, Type, TypeKind};

use crate::{Writer, Written};

/// A part of a name that can be referred to again.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Part<'a> {
    /// Also an unqualified class or enumeration type.
    Decl(Decl<'a>),
    Type(Type<'a>),
    /// A dependent template name.
    Template(TemplateName<'a>),
    /// A template that the compiler declares.
    BuiltinTemplate(Symbol),
    /// `Q::name` as a qualifier, where Clang keeps that apart from the type.
    Qualifier(Type<'a>),
    /// nvcc's namespace around what has internal linkage.
    InternalNamespace,
    /// A dependent part, by the number of its written form, as nvcc tells them apart.
    Form(usize),
}

#[derive(Default)]
pub(crate) struct Substitutions<'a> {
    /// A gap is a number that nothing can refer to.
    parts: Vec<Option<Part<'a>>>,
    numbers: FxHashMap<Part<'a>, usize>,
}

impl<'a> From<Type<'a>> for Part<'a> {
    fn from(ty: Type<'a>) -> Self {
        match ty.kind {
            TypeKind::Class(decl) | TypeKind::Enum(decl) if ty.quals.is_empty() => Self::Decl(decl),
            _ => Self::Type(ty),
        }
    }
}

impl<'a> Substitutions<'a> {
    pub fn len(&self) -> usize {
        self.parts.len()
    }

    pub fn add(&mut self, part: Part<'a>) {
        self.numbers.insert(part, self.parts.len());
        self.parts.push(Some(part));
    }

    pub fn skip(&mut self) {
        self.parts.push(None);
    }

    pub fn truncate(&mut self, len: usize) {
        for part in self.parts.drain(len..).flatten() {
            self.numbers.remove(&part);
        }
    }
}

impl<'a> Writer<'_, 'a> {
    /// Writes a reference to the part, or else the part itself, which later ones can then refer to.
    pub(crate) fn substitutable(
        &mut self,
        part: Part<'a>,
        write: impl FnOnce(&mut Self) -> Written<'a>,
    ) -> Written<'a> {
        if self.forms.is_open {
            let Part::Decl(decl) = part else {
                return self.nested(write);
            };
            self.show(format_args!("#{};", decl.id));
            return Ok(());
        }
        let part = match part {
            Part::Type(ty) if self.is_nvcc() => self.nvcc_part(part, |this| this.ty(ty))?,
            Part::Template(name) if self.is_nvcc() => self.nvcc_part(part, |this| this.any_template_prefix(name))?,
            _ => part,
        };
        if !self.substitute(part) {
            self.nested(write)?;
            self.substitutions.add(part);
        }
        Ok(())
    }

    /// Writes a reference to the part, if there can be one.
    pub(crate) fn substitute(&mut self, part: Part<'a>) -> bool {
        if let Part::Decl(decl) = part
            && let Some(abbreviation) = self.abbreviation(decl)
        {
            self.put(abbreviation);
        } else if let Some(&number) = self.substitutions.numbers.get(&part) {
            self.put("S");
            number
                .checked_sub(1)
                .into_iter()
                .for_each(|number| self.base_36(number));
            self.put("_");
        } else {
            return false;
        }
        true
    }

    fn base_36(&mut self, number: usize) {
        if number >= 36 {
            self.base_36(number / 36);
        }
        self.out
            .push(char::from(b"0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ"[number % 36]));
    }

    fn abbreviation(&self, decl: Decl<'a>) -> Option<&'static str> {
        if is_std(decl) {
            return Some("St");
        }
        let is_traits = |arg| self.is_std_of_char(arg, "char_traits");
        match (
            decl.kind,
            self.name_in_std(decl)?,
            decl.specializes.map(|(_, args)| args),
        ) {
            (DeclKind::ClassTemplate, "allocator", _) => Some("Sa"),
            (DeclKind::ClassTemplate, "basic_string", _) => Some("Sb"),
            (DeclKind::Class, "basic_string", Some(&[element, traits, allocator])) => {
                (is_char(element) && is_traits(traits) && self.is_std_of_char(allocator, "allocator")).then_some("Ss")
            }
            (DeclKind::Class, name, Some(&[element, traits])) if is_char(element) && is_traits(traits) => match name {
                "basic_istream" => Some("Si"),
                "basic_ostream" => Some("So"),
                "basic_iostream" => Some("Sd"),
                _ => None,
            },
            _ => None,
        }
    }

    fn name_in_std(&self, decl: Decl<'a>) -> Option<&'a str> {
        decl.identifier()
            .filter(|_| decl.parent.is_some_and(is_std))
            .map(|name| self.text(name))
    }

    /// Whether the argument is `std::name<char>`.
    fn is_std_of_char(&self, arg: Arg<'a>, name: &str) -> bool {
        arg.ty()
            .filter(|ty| ty.quals.is_empty())
            .and_then(Type::class)
            .is_some_and(|class| {
                self.name_in_std(class) == Some(name)
                    && matches!(class.specializes, Some((_, &[only])) if is_char(only))
            })
    }
}

/// `::std` itself, and no inline namespace of it.
pub(crate) fn is_std(decl: Decl<'_>) -> bool {
    decl.kind == DeclKind::Namespace
        && decl.identifier() == Some(sym::STD)
        && decl.parent.is_some_and(|parent| parent.parent.is_none())
}

fn is_char(arg: Arg<'_>) -> bool {
    arg.ty().is_some_and(|ty| ty.is(Builtin::Char) && ty.quals.is_empty())
}

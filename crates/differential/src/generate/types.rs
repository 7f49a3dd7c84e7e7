//! Types, and expressions whose types the language's conversions decide.

use std::fmt;

use super::{Generator, Scope};

pub const ARITHMETIC: &[&str] = &[
    "int",
    "unsigned",
    "char",
    "signed char",
    "unsigned char",
    "short",
    "long",
    "unsigned long",
    "long long",
    "bool",
    "float",
    "double",
    "wchar_t",
    "char16_t",
];

const LITERALS: &[&str] = &[
    "1",
    "2u",
    "3L",
    "4ull",
    "'c'",
    "1.5f",
    "2.5",
    "true",
    "0x80000000",
    "u'x'",
];

/// A type as the text before and after the name that it declares.
pub struct Type {
    before: String,
    after: String,
}

impl Type {
    fn named(name: impl Into<String>) -> Self {
        Self {
            before: name.into() + " ",
            after: String::new(),
        }
    }

    /// Applies `*`, `&` or `Class::*`.
    fn behind(self, operator: &str) -> Self {
        let (open, close) = if self.after.starts_with(['[', '(']) {
            ("(", ")")
        } else {
            ("", "")
        };
        Self {
            before: format!("{}{open}{operator}", self.before),
            after: format!("{close}{}", self.after),
        }
    }

    fn followed_by(self, suffix: &str) -> Self {
        Self {
            after: format!("{suffix}{}", self.after),
            ..self
        }
    }

    fn qualified(self, qualifier: &str) -> Self {
        Self {
            before: format!("{}{qualifier} ", self.before),
            ..self
        }
    }

    pub fn declaring(&self, name: &str) -> String {
        format!("{}{name}{}", self.before, self.after).trim_end().to_owned()
    }
}

impl fmt::Display for Type {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&self.declaring(""))
    }
}

impl Generator {
    /// A type that can be passed, returned and copied.
    pub(super) fn value_type(&mut self, scope: &Scope) -> Type {
        match self.rng.u32(..20) {
            0..=5 if !scope.types.is_empty() => Type::named(self.pick_from(&scope.types).unwrap_or_default()),
            6..=8 if !self.types.is_empty() => Type::named(self.types[self.rng.usize(..self.types.len())].clone()),
            9 | 10 => self.any_type(scope).behind("*"),
            11 => Type::named(format!("Box<{}>", self.any_type(scope))),
            12 => Type::named(format!("List<{}>", self.type_list(scope))),
            13 if self.one_in(2) => Type::named(format!("Int<{}>", self.constant(scope))),
            13 => Type::named(format!(
                "Value<{}>",
                self.pick(&["1", "-2L", "'a'", "true", "nullptr", "&Record::field"])
            )),
            14 if self.one_in(3) => self.value_type(scope).behind("Record::*"),
            14 => Type::named(format!("typename Box<{}>::type", self.value_type(scope))),
            _ => Type::named(self.pick(ARITHMETIC)),
        }
    }

    /// A type that can be pointed to.
    pub(super) fn any_type(&mut self, scope: &Scope) -> Type {
        let inner = self.value_type(scope);
        match self.rng.u32(..10) {
            0 | 1 => inner.qualified(self.pick(&["const", "const", "volatile"])),
            2 => inner.followed_by(&format!("[{}]", self.rng.u32(1..5))),
            3 => {
                let suffix = format!("({}){}", self.type_list(scope), self.pick(&["", "", " noexcept"]));
                inner.followed_by(&suffix)
            }
            _ => inner,
        }
    }

    pub(super) fn parameter_type(&mut self, scope: &Scope) -> Type {
        match self.rng.u32(..8) {
            0 => self.any_type(scope).behind("&"),
            1 => self.value_type(scope).qualified("const").behind("&"),
            2 => self.value_type(scope).behind("&&"),
            _ => self.value_type(scope),
        }
    }

    fn type_list(&mut self, scope: &Scope) -> String {
        let mut types: Vec<_> = (0..self.rng.u32(..3))
            .map(|_| self.value_type(scope).to_string())
            .collect();
        if let Some(pack) = scope.pack.as_ref().filter(|_| self.one_in(2)) {
            types.push(format!("{pack}{}...", self.pick(&["", " *"])));
        }
        types.join(", ")
    }

    /// A small constant expression that converts to `int` and is not negative.
    pub(super) fn constant(&mut self, scope: &Scope) -> String {
        match (self.rng.u32(..8), self.pick_from(&scope.constants), &scope.pack) {
            (0..=2, Some(constant), _) => constant,
            (3, _, Some(pack)) => format!("sizeof...({pack})"),
            (4, ..) => format!("{}({})", self.pick(&["sizeof", "alignof"]), self.value_type(scope)),
            (5, ..) => {
                format!(
                    "({} {} {})",
                    self.constant(scope),
                    self.pick(&["+", "*", "|", "<", "=="]),
                    self.constant(scope)
                )
            }
            _ => self.rng.u32(..12).to_string(),
        }
    }

    /// An expression of arithmetic type.
    pub(super) fn number(&mut self, scope: &Scope) -> String {
        match (self.rng.u32(..10), self.pick_from(&scope.numbers)) {
            (0..=4, Some(variable)) => variable,
            (5 | 6, _) => {
                format!(
                    "({} {} {})",
                    self.number(scope),
                    self.pick(&["+", "-", "*", "<", "&&"]),
                    self.number(scope)
                )
            }
            (7, _) if self.one_in(2) => {
                format!(
                    "({} ? {} : {})",
                    self.number(scope),
                    self.number(scope),
                    self.number(scope)
                )
            }
            (7, _) => format!(
                "{}({})",
                self.pick(&["-", "+", "!", "short", "static_cast<float>"]),
                self.number(scope)
            ),
            (8, _) => self.constant(scope),
            _ => self.pick(LITERALS).to_owned(),
        }
    }

    /// An expression of a type that can be copied.
    pub(super) fn value(&mut self, scope: &Scope) -> String {
        match (self.rng.u32(..8), self.pick_from(&scope.objects)) {
            (0..=2, Some(object)) => object,
            (3 | 4, _) => self.short_lambda(scope),
            (5, _) => format!("make<{}>()", self.value_type(scope)),
            _ => self.number(scope),
        }
    }
}

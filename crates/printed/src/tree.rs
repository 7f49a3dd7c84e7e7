//! A demangled name, free of what demanglers spell in different ways.

/// A qualified name, outermost part first. Unnamed namespaces are left out.
#[derive(Clone, PartialEq, Eq, Debug, Default)]
pub struct Name(pub Vec<Part>);

#[derive(Clone, PartialEq, Eq, Debug)]
pub struct Part {
    pub id: Id,
    pub arguments: Option<Vec<Term>>,
    /// A function's or a lambda's.
    pub parameters: Option<Vec<Term>>,
}

/// Each number counts from 1.
#[derive(Clone, PartialEq, Eq, Debug)]
pub enum Id {
    Word(String),
    Lambda(u64),
    UnnamedType(u64),
    /// An extended lambda as nvcc's host code knows it: by its place among those of the function before it.
    Tag(u64),
}

/// One template argument or parameter.
pub type Term = Vec<Item>;

#[derive(Clone, PartialEq, Eq, Debug)]
pub enum Item {
    /// Also a keyword or a number.
    Name(Name),
    Symbol(char),
    /// In parentheses, square brackets or braces.
    Group(Vec<Term>),
}

impl Part {
    pub fn plain(id: Id) -> Self {
        Self {
            id,
            arguments: None,
            parameters: None,
        }
    }

    pub fn word(&self) -> Option<&str> {
        if let Id::Word(word) = &self.id {
            Some(word)
        } else {
            None
        }
    }

    pub fn is_function(&self) -> bool {
        self.word().is_some() && self.parameters.is_some()
    }

    pub fn is_function_template(&self) -> bool {
        self.is_function() && self.arguments.is_some()
    }
}

impl Name {
    pub fn of_word(word: &str) -> Self {
        Self(vec![Part::plain(Id::Word(word.to_owned()))])
    }

    /// Its text, if it is one word and no more.
    pub fn word(&self) -> Option<&str> {
        match &self.0[..] {
            [only] if only.arguments.is_none() && only.parameters.is_none() => only.word(),
            _ => None,
        }
    }
}

impl Item {
    pub fn name(&self) -> Option<&Name> {
        if let Self::Name(name) = self { Some(name) } else { None }
    }

    pub fn word(&self) -> Option<&str> {
        self.name()?.word()
    }
}

//! Changes to the source that remove a finding. Each is offered only where the program keeps its meaning.

mod by_value;
mod captures;
mod reading;
mod uncounted;

pub use self::by_value::{capture_by_value, capture_object};
pub(crate) use self::captures::list_captures;
pub use self::captures::{CaptureList, joint_captures};
pub(crate) use self::uncounted::{LambdaText, count_apart};
use crate::Site;

/// Edits that are made together.
#[derive(Clone, PartialEq, Eq, Debug)]
pub struct Fix {
    pub title: String,
    pub edits: Vec<Edit>,
}

/// Replaces the text from `start` up to `end`. No edit adds a line, so none needs to know the file's line endings.
#[derive(Clone, PartialEq, Eq, Debug)]
pub struct Edit {
    pub start: Site,
    pub end: Site,
    pub text: String,
}

/// Where a token is written, outside system headers and the definitions of macros.
#[derive(Clone, PartialEq, Eq, Debug)]
pub struct Written {
    pub start: Site,
    pub end: Site,
    /// The macro may then use it more than once.
    pub is_macro_argument: bool,
}

impl Fix {
    pub fn new(title: impl Into<String>, edits: Vec<Edit>) -> Self {
        Self {
            title: title.into(),
            edits,
        }
    }
}

impl Written {
    pub fn replace(&self, text: impl Into<String>) -> Edit {
        Edit {
            start: self.start.clone(),
            end: self.end.clone(),
            text: text.into(),
        }
    }

    pub fn insert_before(&self, text: impl Into<String>) -> Edit {
        Edit {
            end: self.start.clone(),
            ..self.replace(text)
        }
    }

    pub fn insert_after(&self, text: impl Into<String>) -> Edit {
        Edit {
            start: self.end.clone(),
            ..self.replace(text)
        }
    }
}

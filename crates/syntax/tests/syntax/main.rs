//! Tests of the index and the parser. Trees are compared as text, in the workspace's `snapshots/`.

mod index;
mod limits;
mod parser;

use std::cell::RefCell;

use usn_base::{Dialect, Pos, Symbol, Tokens};
use usn_syntax::ast::{Expr, Qualifier};
use usn_syntax::{NameKind, Names, Parsed, spelled};

fn tokens(source: &str) -> Tokens {
    usn_pp::preprocess_text(
        source,
        Dialect {
            standard: 2020,
            has_char8: true,
            ..Dialect::default()
        },
    )
    .expect("the text lexes")
    .tokens
}

/// Snapshots each line of `cases` with what `show` makes of it.
fn snapshot(name: &str, cases: &str, show: impl Fn(&Tokens) -> String) {
    let lines = cases.lines().map(str::trim).filter(|line| !line.is_empty());
    let shown: Vec<_> = lines
        .map(|line| format!("{line}\n    {}\n", show(&tokens(line)).replace('\n', "\n    ")))
        .collect();
    insta::with_settings!({ snapshot_path => "../../../../snapshots", prepend_module_to_snapshot => false, omit_expression => true }, {
        insta::assert_snapshot!(format!("syntax_{name}"), shown.concat());
    });
}

/// Tells a name's kind by its spelling, and notes each question.
struct BySpelling<'a> {
    tokens: &'a Tokens,
    asked: RefCell<Vec<&'a str>>,
}

impl<'a> BySpelling<'a> {
    fn new(tokens: &'a Tokens) -> Self {
        Self {
            tokens,
            asked: RefCell::default(),
        }
    }
}

impl<'a> Names<'a> for BySpelling<'a> {
    fn classify(&self, qualifier: Option<&'a Qualifier<'a>>, name: Symbol, _: Pos) -> Parsed<NameKind> {
        let name = self.tokens.text(name);
        self.asked.borrow_mut().push(name);
        Ok(match name {
            _ if qualifier.is_some_and(|qualifier| spelled(self.tokens, qualifier.span) == "Dep ::") => {
                NameKind::Dependent
            }
            "Box" => NameKind::TypeTemplate,
            "make" => NameKind::ValueTemplate,
            "Small" => NameKind::Concept,
            _ if name.starts_with(char::is_uppercase) => NameKind::Type,
            _ => NameKind::Value,
        })
    }

    fn is_member_template(&self, _: &'a Expr<'a>, _: bool, name: Symbol) -> Parsed<bool> {
        self.asked.borrow_mut().push(self.tokens.text(name));
        Ok(self.tokens.text(name) == "make")
    }
}

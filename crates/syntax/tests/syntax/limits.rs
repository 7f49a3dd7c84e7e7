//! Long flat text parses on an ordinary stack, and text nested past the limit is refused.

use bumpalo::Bump;
use usn_syntax::ast::{ExprKind, StmtKind};
use usn_syntax::{Parser, SyntaxError};

use crate::{BySpelling, tokens};

/// The number of operands on the left edge of an expression, or of the elements of a list.
fn breadth(source: &str) -> Result<usize, SyntaxError> {
    let (tokens, arena) = (tokens(source), Bump::new());
    let expr = Parser::new(&tokens, &arena).expression(tokens.whole(), &BySpelling::new(&tokens))?;
    let left = |kind: &_| {
        if let &ExprKind::Binary(_, left, _) = kind {
            Some(left.kind)
        } else {
            None
        }
    };
    Ok(match expr.kind {
        ExprKind::Braced(elements) => elements.len(),
        kind => std::iter::successors(Some(kind), left).count(),
    })
}

#[test]
fn fifty_thousand_terms() {
    assert_eq!(breadth(&["x"; 50_000].join(" + ")), Ok(50_000));
    assert_eq!(breadth(&["p.x < (y)"; 50_000].join(" && ")), Ok(50_001));
}

#[test]
fn a_million_numbers() {
    assert_eq!(breadth(&format!("{{{}}}", "1,".repeat(1_000_000))), Ok(1_000_000));
}

#[test]
fn five_thousand_branches() {
    let (tokens, arena) = (tokens(&("if (x) f(); else ".repeat(5_000) + ";")), Bump::new());
    let block = Parser::new(&tokens, &arena).block(tokens.whole()).unwrap();
    let otherwise = |kind: &_| {
        if let &StmtKind::If(selection) = kind {
            Some(selection.otherwise?.kind)
        } else {
            None
        }
    };
    assert_eq!(std::iter::successors(Some(block[0].kind), otherwise).count(), 5_001);
}

#[test]
fn retries_do_not_multiply() {
    let nested = |inner: &str| "make<T(decltype(".repeat(60) + inner + &")(1))>".repeat(60);
    assert_eq!(breadth(&nested("x")), Ok(1));
    assert!(breadth(&nested("x y")).is_err());
}

#[test]
fn nesting_past_the_limit_is_refused() {
    let source = "Box<".repeat(3_000) + "T" + &"> ".repeat(3_000) + "{}";
    let Err(SyntaxError::TooDeep { limit, .. }) = breadth(&source) else {
        panic!("it is refused")
    };
    assert!(limit.contains("2,048"), "{limit}");
}

#[test]
fn a_broken_name_never_ends_an_entry_inside_brackets() {
    for source in ["~{ ; } int x;", "~( , y; ) int x;", r#"int operator ""( ; ) int x;"#] {
        let (tokens, arena) = (tokens(source), Bump::new());
        for entry in usn_syntax::index::class(&tokens, &arena, tokens.whole(), None) {
            assert!(
                entry.span.positions().all(|at| tokens.skip(at) <= entry.span.end),
                "{source}"
            );
        }
    }
}

//! \[intro.execution\] All that one definition evaluates, piece by piece, for the checks of the later crates. A piece
//! that fails does not hide the others.
//!
//! ```cpp
//! struct Owner { Resource held; ~Owner() { flush(); } };  // the call, and then the implied destruction of `held`
//! ```

use usn_base::Span;
use usn_model::{Action, Answer, Decl, DeclKind};

use super::implied;
use crate::body::{self, Piece, Reader, Subterm};
use crate::context::{Scope, Sema};
use crate::{functions, variables};

struct Recorder<'s, 'a> {
    sema: &'s Sema<'a>,
    actions: Vec<Action<'a>>,
}

impl<'a> Reader<'a> for Recorder<'_, 'a> {
    fn wants(&mut self, _: Span, _: Scope<'a>) -> Answer<'a, bool> {
        Ok(true)
    }

    fn read(&mut self, piece: Piece<'a>) -> Answer<'a, ()> {
        if piece.is_discarded {
            return Ok(());
        }
        let sema = self.sema;
        let traversed = body::traverse(sema, piece, &mut |subterm, scope| match subterm {
            Subterm::Statements(body) => body::walk_block(sema, body, scope, self),
            _ => Ok(()),
        });
        let parts = traversed.and_then(|()| body::type_piece(sema, piece));
        let parts = parts.map(|(variables, exprs)| (variables.to_vec(), exprs.to_vec()));
        self.actions.push(Action {
            at: piece.span.start,
            is_implied: false,
            parts,
        });
        Ok(())
    }
}

pub(crate) fn actions<'a>(sema: &Sema<'a>, decl: Decl<'a>) -> Vec<Action<'a>> {
    let at = decl.at;
    let action = |is_implied, parts| Action { at, is_implied, parts };
    if decl.kind != DeclKind::Function {
        let declared = Vec::from_iter((decl.kind == DeclKind::Variable).then_some(decl));
        let parts = variables::initializer(sema, decl).map(|value| (declared, Vec::from_iter(value)));
        return vec![action(false, parts)];
    }
    let actions = Vec::new();
    let mut recorder = Recorder { sema, actions };
    let walked = sema.instantiating(decl, || match functions::definition(sema, decl)? {
        Some(definition) => body::walk_definition(sema, definition, &mut recorder),
        None => Ok(()),
    });
    let mut actions = recorder.actions;
    actions.extend(walked.err().map(|failure| action(false, Err(failure))));
    let implied = implied::operations(sema, decl).map(|exprs| (Vec::new(), exprs.to_vec()));
    actions.push(action(true, implied));
    actions
}

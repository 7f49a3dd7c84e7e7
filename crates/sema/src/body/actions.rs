//! All that one definition evaluates, piece by piece.

use super::traversal::Subterm;
use super::{Piece, Reader};
use crate::prelude::*;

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
        let traversed = sema.traverse(piece, &mut |subterm, scope| match subterm {
            Subterm::Statements(body) => sema.walk_block(body, scope, self),
            _ => Ok(()),
        });
        let parts = traversed.and_then(|()| sema.type_piece(piece));
        let parts = parts.map(|(variables, exprs)| (variables.to_vec(), exprs.to_vec()));
        self.actions.push(Action {
            at: piece.span.start,
            is_implied: false,
            parts,
        });
        Ok(())
    }
}

impl<'a> Sema<'a> {
    pub(crate) fn actions(&self, decl: Decl<'a>) -> Vec<Action<'a>> {
        let action = |is_implied, parts| Action {
            at: decl.at,
            is_implied,
            parts,
        };
        if decl.kind != DeclKind::Function {
            let declared = Vec::from_iter((decl.kind == DeclKind::Variable).then_some(decl));
            return vec![action(
                false,
                self.initializer(decl).map(|value| (declared, Vec::from_iter(value))),
            )];
        }
        let mut recorder = Recorder {
            sema: self,
            actions: Vec::new(),
        };
        let walked = self.instantiating(decl, || {
            self.definition(decl)?
                .map_or(Ok(()), |definition| self.walk_definition(definition, &mut recorder))
        });
        recorder
            .actions
            .extend(walked.err().map(|failure| action(false, Err(failure))));
        recorder.actions.push(action(
            true,
            self.implied_operations(decl).map(|exprs| (Vec::new(), exprs.to_vec())),
        ));
        recorder.actions
    }
}

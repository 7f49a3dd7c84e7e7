//! \[Clang\] The numbers of local types. Clang counts declarations, and not types.
//!
//! `struct A;` takes a number, and so does the definition. So does `struct A a;`, which gives it to the latest of
//! those. The type has the number of its definition, or else that of its first declaration.
//!
//! ```cpp
//! inline void f() { struct A; struct A {}; }  // `A` is mangled as the second of its name
//! ```

use rustc_hash::{FxHashMap, FxHashSet};
use usn_base::{Pos, Symbol, Tokens, sym};
use usn_model::{Answer, Decl, DeclKind};
use usn_syntax::ast;

use crate::classes;
use crate::context::Sema;

/// The siblings that are counted so far. A placeholder holds each number that no type keeps.
#[derive(Default)]
pub(super) struct Numbered<'a> {
    pub siblings: Vec<Decl<'a>>,
    pub names: FxHashSet<Symbol>,
    indices: FxHashMap<Decl<'a>, usize>,
    /// The types whose latest declaration is not the one that names them.
    redeclared: FxHashSet<Decl<'a>>,
}

impl<'a> Numbered<'a> {
    pub fn count(&mut self, sema: &Sema<'a>, decl: Decl<'a>, tag: &'a ast::Tag<'a>) -> Answer<'a, ()> {
        let (scope, name_at) = (sema.info(decl).scope, tag.name.map_or(tag.at, |name| name.at));
        if tag.body.is_some() {
            self.redeclared.remove(&decl);
        } else if name_at != decl.at && sema.tokens.at(name_at + 1) == sym::SEMI {
            self.redeclared.insert(decl);
        }
        self.names.extend(decl.identifier());
        let placeholder = || classes::declare_tag(sema, tag, decl.name, name_at, scope);
        if self.redeclared.contains(&decl) {
            self.siblings.push(placeholder());
            return Ok(());
        }
        if let Some(earlier) = self.indices.insert(decl, self.siblings.len()) {
            if decl.kind == DeclKind::Enum && tag.body.is_some() && scope.is_templated {
                return sema.gap(tag.at, "`{}` is declared ahead of its definition in a template", decl);
            }
            self.siblings[earlier] = placeholder();
        }
        self.siblings.push(decl);
        Ok(())
    }
}

/// Whether a token is a class key that may start a declaration, as that of `launch<class K>` does not.
pub(super) fn may_take_number(tokens: &Tokens, at: Pos) -> bool {
    matches!(tokens.at(at), sym::CLASS | sym::STRUCT | sym::UNION | sym::ENUM) && {
        let next = tokens.at(at + 1 + Pos::from(tokens.at(at + 1).is_identifier()));
        !matches!(
            next,
            sym::GT | sym::GT_JOINED | sym::COMMA | sym::R_PAREN | sym::LT | sym::SCOPE | sym::ASSIGN
        )
    }
}

/// The type that a declaration names by its key, and does not define. An alias-declaration takes no number.
pub(super) fn elaborated<'a>(tokens: &Tokens, specifiers: &ast::Specifiers<'a>) -> Option<&'a ast::Tag<'a>> {
    match specifiers.ty {
        ast::TypeSpecifier::Tag(tag) if tag.body.is_none() && tokens.before(specifiers.span.start) != sym::ASSIGN => {
            Some(tag)
        }
        _ => None,
    }
}

/// The last place in the unit at which a type of this name may take a number.
pub(super) fn last_numbered<'a>(sema: &Sema<'a>, name: Symbol) -> Answer<'a, Option<Pos>> {
    sema.lambdas.last_numbered.get_reentrant(name, || {
        let mentions = sema.occurrences().of(name);
        Ok(mentions
            .filter(|&at| at > 0 && may_take_number(sema.tokens, at - 1))
            .max())
    })
}

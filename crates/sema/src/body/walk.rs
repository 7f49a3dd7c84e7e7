//! \[basic.scope.block\] The scopes of a function's body, and a walk that reads only the parts that are wanted.
//!
//! The walk cuts a body into [`Piece`]s, each a declaration or a full-expression with its scope. A
//! [traversal](super::traversal) then goes through the names and lambdas of one piece. Neither types anything, except
//! the conditions that decide which statements count.
//!
//! ```cpp
//! void f() { for (int i = 0; int left = 9 - i; ++i) use(left); }  // four pieces, in two scopes
//! ```

use usn_base::{Pos, Span, sym};
use usn_model::{Answer, StmtId};
use usn_syntax::ast::{self, StmtKind};
use usn_syntax::index::lambda_introducers;

use super::{reach, statement};
use crate::context::{Declared, Few, Scope, Sema, Source};
use crate::functions::Definition;
use crate::{dependence, init, lookup, parse, value};

/// A declaration or a full-expression of a body.
#[derive(Clone, Copy)]
pub(crate) struct Piece<'a> {
    pub kind: PieceKind<'a>,
    pub span: Span,
    pub scope: Scope<'a>,
    /// It lies in the branch of an `if constexpr` that is not taken, outside any template.
    pub is_discarded: bool,
}

#[derive(Clone, Copy)]
pub(crate) enum PieceKind<'a> {
    /// A declaration or an expression.
    Simple,
    /// The same, tested by a selection or a loop.
    Condition,
    Expression,
    /// An expression whose value is read.
    Value,
    /// A template argument, a bound or another constant expression within a piece.
    Constant(&'a ast::Expr<'a>),
    /// The span is empty if nothing is returned.
    Return,
    CoReturn,
    /// The range of this range-based `for`.
    Range(StmtId),
    Initializer(&'a ast::MemberInitializer<'a>),
}

/// What a walk serves: it picks the pieces, and receives them.
pub(crate) trait Reader<'a> {
    /// Whether the text, which stands in this scope or within it, is to be read.
    fn wants(&mut self, span: Span, scope: Scope<'a>) -> Answer<'a, bool>;
    fn read(&mut self, piece: Piece<'a>) -> Answer<'a, ()>;
    /// Reads the declaration of a handler or a range-based `for`, which has no initializer in the text.
    fn read_variable(&mut self, _declaration: Span, _scope: Scope<'a>) -> Answer<'a, ()> {
        Ok(())
    }
    /// Whether a branch that a template or its instantiation discards is read too.
    fn reads_uninstantiated(&self, _branch: Span, _scope: Scope<'a>) -> bool {
        false
    }
    /// Whether the statements that a compiler makes no code for are left out.
    fn skips_dead_code(&self) -> bool {
        false
    }
}

/// The state of one walk.
struct Walk<'w, 'a> {
    sema: &'w Sema<'a>,
    reader: &'w mut dyn Reader<'a>,
    is_discarded: bool,
}

impl<'w, 'a> Walk<'w, 'a> {
    fn new(sema: &'w Sema<'a>, reader: &'w mut dyn Reader<'a>) -> Self {
        Self {
            sema,
            reader,
            is_discarded: false,
        }
    }
    fn piece(&mut self, kind: PieceKind<'a>, span: Option<Span>, scope: Scope<'a>) -> Answer<'a, ()> {
        match span {
            Some(span) if self.reader.wants(span, scope)? => self.read(kind, span, scope, span.start),
            _ => Ok(()),
        }
    }

    /// The piece sees the locals that are declared up to `at`.
    fn read(&mut self, kind: PieceKind<'a>, span: Span, scope: Scope<'a>, at: Pos) -> Answer<'a, ()> {
        lookup::declare_through(self.sema, scope, at);
        self.reader.read(Piece {
            kind,
            span,
            scope,
            is_discarded: self.is_discarded,
        })
    }

    fn block(&mut self, span: Span, outer: Scope<'a>) -> Answer<'a, ()> {
        if !self.reader.wants(span, outer)? {
            return Ok(());
        }
        let scope = braced_scope(self.sema, span, outer)?;
        self.statements(parse::block(self.sema, span)?, scope)
    }

    fn statements(&mut self, statements: &'a [ast::Stmt<'a>], scope: Scope<'a>) -> Answer<'a, ()> {
        let (mut passed, mut is_reached) = (0, true);
        for (index, statement) in statements.iter().enumerate() {
            let is_cut_off = |sema: &Sema<'a>| {
                is_reached = reach::is_reached_after(sema, &statements[passed..index], is_reached, scope)?;
                passed = index;
                Ok(!is_reached)
            };
            if !self.is_dead(statement, scope, is_cut_off)? {
                self.statement(statement, scope)?;
            }
        }
        Ok(())
    }

    /// Whether a statement is left out since control cannot come to it.
    fn is_dead(
        &mut self,
        statement: &ast::Stmt<'a>,
        scope: Scope<'a>,
        is_cut_off: impl FnOnce(&Sema<'a>) -> Answer<'a, bool>,
    ) -> Answer<'a, bool> {
        Ok(self.reader.skips_dead_code()
            && self.reader.wants(statement.span, scope)?
            && is_cut_off(self.sema)?
            && !reach::holds_label(self.sema, statement)?)
    }

    fn handlers(&mut self, handlers: &'a [ast::Handler], outer: Scope<'a>) -> Answer<'a, ()> {
        for handler in handlers {
            let start = handler.declaration.unwrap_or(handler.body).start;
            if self.reader.wants(Span::new(start, handler.body.end), outer)? {
                let scope = declaring_scope(self.sema, handler.declaration, outer, Source::Local)?;
                if let Some(declaration) = handler.declaration {
                    self.reader.read_variable(declaration, scope)?;
                }
                self.block(handler.body, scope)?;
            }
        }
        Ok(())
    }

    /// \[GNU\] Each `"constraint"(operand)` of an `asm` statement. Outputs and memory operands are not read.
    fn assembly_operands(&mut self, statement: Span, scope: Scope<'a>) -> Answer<'a, ()> {
        let tokens = self.sema.tokens;
        let mut at = statement.start;
        while at < statement.end {
            if tokens.at(at) != sym::L_PAREN || tokens.before(at).class() != usn_base::SymbolClass::String {
                at += 1;
                continue;
            }
            let kind = match tokens.text(tokens.before(at)).contains(['=', '+', 'm']) {
                true => PieceKind::Expression,
                false => PieceKind::Value,
            };
            self.piece(kind, Some(tokens.inside(at)), scope)?;
            at = tokens.skip(at);
        }
        Ok(())
    }

    /// \[dcl.attr.assume\] The operand of `[[assume(test)]];` is potentially evaluated, though it gets no code.
    fn assumption(&mut self, statement: Span, scope: Scope<'a>) -> Answer<'a, ()> {
        let tokens = self.sema.tokens;
        if let Some(at) = lambda_introducers(tokens, statement).next() {
            return self.sema.gap(at, "a lambda in an assumption is not supported", ());
        }
        let assumes =
            |&at: &Pos| tokens.text(tokens.at(at)).trim_matches('_') == "assume" && tokens.at(at + 1) == sym::L_PAREN;
        match statement.positions().find(assumes) {
            Some(at) if !self.reader.skips_dead_code() => {
                self.piece(PieceKind::Value, Some(tokens.inside(at + 1)), scope)
            }
            _ => Ok(()),
        }
    }

    fn substatement(&mut self, statement: &'a ast::Stmt<'a>, outer: Scope<'a>) -> Answer<'a, ()> {
        self.statement(statement, substatement_scope(self.sema, statement, outer)?)
    }

    #[usn_base::recursive]
    fn statement(&mut self, statement: &'a ast::Stmt<'a>, outer: Scope<'a>) -> Answer<'a, ()> {
        let (sema, start) = (self.sema, statement.span.start);
        match statement.kind {
            StmtKind::Simple(span) => return self.piece(PieceKind::Simple, Some(span), outer),
            StmtKind::Compound(span) => return self.block(span, outer),
            _ if !self.reader.wants(statement.span, outer)? => return Ok(()),
            _ => {}
        }
        let scope = head_scope(sema, statement, outer)?;
        if let Some(head) = statement.head() {
            self.piece(PieceKind::Simple, head.init, scope)?;
            self.piece(PieceKind::Condition, head.condition, scope)?;
        }
        match statement.kind {
            StmtKind::If(selection) => {
                let (head, mut taken) = (selection.head, None);
                for (branch, when) in [(Some(selection.then), true), (selection.otherwise, false)] {
                    let Some(branch) = branch else { continue };
                    if selection.is_constexpr && self.reader.wants(branch.span, scope)? {
                        taken = taken_branch(sema, head, scope)?;
                    } else if self.is_dead(branch, scope, |sema| {
                        let value = reach::folded_condition(sema, head, scope, false)?;
                        Ok(value.is_some_and(|value| (value != 0) != when))
                    })? {
                        continue;
                    }
                    let (was_discarded, is_discarded) = (self.is_discarded, taken == Some(!when));
                    if !is_discarded || !scope.is_templated || self.reader.reads_uninstantiated(branch.span, scope) {
                        self.is_discarded |= is_discarded;
                        self.substatement(branch, scope)?;
                        self.is_discarded = was_discarded;
                    }
                }
                Ok(())
            }
            StmtKind::Switch { head, body }
                if self.reader.skips_dead_code()
                    && let StmtKind::Compound(cases) = body.kind
                    && let Some(value) = reach::folded_condition(sema, head, scope, true)? =>
            {
                let inner = braced_scope(sema, cases, scope)?;
                let chosen = reach::chosen_cases(sema, parse::block(sema, cases)?, value, inner)?;
                self.statements(chosen, inner)
            }
            StmtKind::Switch { body, .. } => self.substatement(body, scope),
            StmtKind::Loop { step, body, .. } => self
                .piece(PieceKind::Expression, step, scope)
                .and_then(|()| self.substatement(body, scope)),
            StmtKind::Do { body, condition } => self
                .substatement(body, scope)
                .and_then(|()| self.piece(PieceKind::Condition, Some(condition), scope)),
            StmtKind::RangeFor(syntax) => {
                let (declaration, range) = (syntax.declaration, syntax.range);
                let id = statement::statement_id(sema, statement, outer)?;
                self.piece(PieceKind::Simple, syntax.init, scope)?;
                self.piece(PieceKind::Range(id), Some(range), scope)?;
                let source = |declared| Source::RangeElement(declared, id);
                let inner = declaring_scope(sema, Some(declaration), scope, source)?;
                if self.reader.wants(Span::new(declaration.start, range.end), scope)? {
                    self.reader.read_variable(declaration, inner)?;
                }
                self.substatement(syntax.body, inner)
            }
            StmtKind::Empty if sema.tokens.at(start) != sym::ASM => self.assumption(statement.span, scope),
            StmtKind::Empty => self.assembly_operands(statement.span, scope),
            StmtKind::Case { .. } if self.reader.skips_dead_code() => Ok(()),
            StmtKind::Case { value, .. } => self.piece(PieceKind::Value, Some(value), scope),
            StmtKind::Return(value) => self.read(PieceKind::Return, value.unwrap_or_default(), scope, start),
            StmtKind::CoReturn(value) => {
                let span = value.unwrap_or(Span::new(start, start));
                self.read(PieceKind::CoReturn, span, scope, start)
            }
            StmtKind::Labelled(statements) => statements.iter().try_for_each(|it| self.statement(it, scope)),
            StmtKind::Try { body, handlers } => self.block(body, scope).and_then(|()| self.handlers(handlers, scope)),
            _ => Ok(()),
        }
    }
}

/// Walks the mem-initializers, the body and the handlers of a function.
pub(crate) fn walk_definition<'a>(
    sema: &Sema<'a>,
    definition: &Definition<'a>,
    reader: &mut dyn Reader<'a>,
) -> Answer<'a, ()> {
    let mut walk = Walk::new(sema, reader);
    if let Some(span) = definition.initializers
        && walk.reader.wants(span, definition.prototype)?
    {
        for (initializer, scope) in init::written_initializers(sema, definition)? {
            walk.piece(PieceKind::Initializer(initializer), Some(initializer.span), scope)?;
        }
    }
    if let Some(body) = definition.body {
        walk.block(body, definition.prototype)?;
    }
    walk.handlers(definition.handlers, definition.prototype)
}

pub(crate) fn walk_block<'a>(
    sema: &Sema<'a>,
    span: Span,
    outer: Scope<'a>,
    reader: &mut dyn Reader<'a>,
) -> Answer<'a, ()> {
    Walk::new(sema, reader).block(span, outer)
}

/// The block scope that starts at a position. There is only ever one, so that each local is declared once.
pub(crate) fn inner_scope<'a>(
    sema: &Sema<'a>,
    outer: Scope<'a>,
    at: Pos,
    statements: impl FnOnce() -> Answer<'a, &'a [ast::Stmt<'a>]>,
) -> Answer<'a, Scope<'a>> {
    let open = || Ok(lookup::block_scope(sema, outer, statements()?));
    sema.body.scopes.get_reentrant((outer, at), open)
}

pub(super) fn braced_scope<'a>(sema: &Sema<'a>, inside: Span, outer: Scope<'a>) -> Answer<'a, Scope<'a>> {
    inner_scope(sema, outer, inside.end, || parse::block(sema, inside))
}

/// The scope of what a selection or a loop declares in its parentheses.
pub(super) fn head_scope<'a>(sema: &Sema<'a>, statement: &ast::Stmt<'a>, outer: Scope<'a>) -> Answer<'a, Scope<'a>> {
    let parts = match statement.kind {
        StmtKind::RangeFor(syntax) => [syntax.init, None],
        _ if let Some(head) = statement.head() => [head.init, head.condition],
        _ => return Ok(outer),
    };
    let simple = |span| ast::Stmt {
        kind: StmtKind::Simple(span),
        span,
    };
    inner_scope(sema, outer, statement.span.start + 1, || {
        Ok(sema.slice(&parts.into_iter().flatten().map(simple).collect::<Few<_>>()))
    })
}

/// A substatement without braces is a block too, \[stmt.pre\].
pub(super) fn substatement_scope<'a>(
    sema: &Sema<'a>,
    statement: &'a ast::Stmt<'a>,
    outer: Scope<'a>,
) -> Answer<'a, Scope<'a>> {
    match statement.kind {
        StmtKind::Simple(_) | StmtKind::Return(_) | StmtKind::Labelled(_) => {
            inner_scope(sema, outer, statement.span.start, || {
                Ok(std::slice::from_ref(statement))
            })
        }
        _ => Ok(outer),
    }
}

/// The scope of the one declaration of a handler or a range-based `for`.
pub(super) fn declaring_scope<'a>(
    sema: &Sema<'a>,
    declaration: Option<Span>,
    outer: Scope<'a>,
    source: impl Fn(Declared<'a>) -> Source<'a>,
) -> Answer<'a, Scope<'a>> {
    let Some(span) = declaration else { return Ok(outer) };
    let scope = inner_scope(sema, outer, span.start, || Ok(&[]))?;
    lookup::declare_in_head(sema, span, scope, outer, source)?;
    Ok(scope)
}

/// The condition of `if constexpr`; none while it depends on a template parameter.
pub(super) fn taken_branch<'a>(sema: &Sema<'a>, head: ast::Head, scope: Scope<'a>) -> Answer<'a, Option<bool>> {
    sema.body.branches.get_reentrant(scope, || match head.condition {
        Some(span) if !dependence::is_dependent_text(sema, span, scope)? => {
            let test = statement::test(sema, span, scope, false)?.test;
            Ok(Some(value::integer_value(sema, test)? != 0))
        }
        _ => Ok(None),
    })
}

/// The first `return` that is not discarded, with its operand and scope, \[dcl.spec.auto\].
pub(crate) fn first_return<'a>(
    sema: &Sema<'a>,
    definition: &Definition<'a>,
) -> Answer<'a, Option<(Option<Span>, Scope<'a>)>> {
    let tokens = sema.tokens;
    let mut finder = ReturnFinder { tokens, found: None };
    walk_definition(sema, definition, &mut finder)?;
    let operand = |piece: Piece| Some(piece.span).filter(|span| !span.is_empty());
    Ok(finder.found.map(|piece| (operand(piece), piece.scope)))
}

/// Looks for the first `return` of a body.
struct ReturnFinder<'a> {
    tokens: &'a usn_base::Tokens,
    found: Option<Piece<'a>>,
}

impl<'a> Reader<'a> for ReturnFinder<'a> {
    fn wants(&mut self, span: Span, _: Scope<'a>) -> Answer<'a, bool> {
        Ok(self.found.is_none() && self.tokens.slice(span).contains(&sym::RETURN))
    }

    fn read(&mut self, piece: Piece<'a>) -> Answer<'a, ()> {
        self.found = Some(piece).filter(|piece| matches!(piece.kind, PieceKind::Return) && !piece.is_discarded);
        Ok(())
    }
}

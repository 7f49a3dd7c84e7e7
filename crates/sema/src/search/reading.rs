//! \[basic.def.odr\] What one definition uses. Its pieces are typed only where they are relevant or mention a carrier.
//!
//! ```cpp
//! template <class T> struct Task { virtual void run() { launch<T>(); } };
//! void use() { Task<int> task; }  // the constructor uses the virtual table, and that uses `run`
//! ```

use usn_base::{Side, Span, Symbol, sym};
use usn_model::{Answer, Bound, Decl, DeclFlags, DeclKind, Name};
use usn_syntax::ast;
use usn_syntax::index::{EntryKind, Key};

use super::goals::Goal;
use super::uses::UseContext;
use super::walk::{Searcher, Use};
use super::{carrier, emission, explicit, implied};
use crate::body::{self, Piece, PieceKind, Reader, Subterm};
use crate::context::{Few, Scope, Site, Source};
use crate::{attributes, classes, decls, expr, functions, lambdas, lookup, parse, special, types, variables};

/// The reading of one definition, with the lambdas and the local classes in it.
pub(super) struct Reading<'r, 's, 'a> {
    pub searcher: &'r mut Searcher<'s, 'a>,
    pub uses: Vec<Use<'a>>,
    /// A carrier may be visible, so names have to be looked up.
    pub has_carrier: bool,
    /// What the innermost function returns is converted to a carrier.
    returns_carrier: bool,
    context: UseContext,
}

impl<'r, 's, 'a> Reading<'r, 's, 'a> {
    pub fn new(searcher: &'r mut Searcher<'s, 'a>, has_carrier: bool) -> Self {
        Self {
            searcher,
            uses: Vec::new(),
            has_carrier,
            returns_carrier: false,
            context: UseContext::Used,
        }
    }

    pub fn declaration(&mut self, decl: Decl<'a>) -> Answer<'a, ()> {
        match decl.kind {
            DeclKind::Function => self.function(decl),
            DeclKind::Class => self.class(decl),
            _ => self.initializer(decl),
        }
    }

    fn function(&mut self, function: Decl<'a>) -> Answer<'a, ()> {
        let sema = self.searcher.sema;
        if self.searcher.goal == Goal::Instantiated {
            self.used_head(function)?;
        }
        if let Some(definition) = functions::definition(sema, function)?.filter(|definition| definition.body.is_some())
        {
            self.returns_carrier = self.searcher.converts_to_carrier(function)?;
            body::walk_definition(sema, definition, self)?;
        }
        if self.has_carrier {
            self.implied_uses(function)?;
        }
        Ok(())
    }

    fn implied_uses(&mut self, function: Decl<'a>) -> Answer<'a, ()> {
        let sema = self.searcher.sema;
        for operation in implied::operations(sema, function)? {
            self.uses_of(operation)?;
        }
        for comparison in implied::comparisons(sema, function)? {
            self.uses_of(comparison)?;
        }
        if function.name == Name::Destructor
            && let Some(deallocation) = implied::deallocation(sema, function)?
        {
            self.uses_of(deallocation)?;
        }
        let Some(class) = function.class() else { return Ok(()) };
        // Defining a constructor or a destructor needs the virtual table, even where no object is made.
        let sets_table = match function.name {
            Name::Constructor | Name::Destructor if function.has(DeclFlags::DEFAULTED) => {
                !special::is_trivial(sema, function)?
            }
            Name::Constructor | Name::Destructor => functions::definition(sema, function)?.is_some(),
            _ => false,
        };
        if sets_table && !explicit::has_table_elsewhere(sema, class)? {
            self.virtual_table(class)?;
        }
        // So does defining its key function, which is host code.
        let is_cuda_device = sema.is_cuda() && sema.dialect.side == Side::Device;
        if !sema.info(function).scope.is_templated
            && !is_cuda_device
            && classes::is_virtual(sema, function)?
            && emission::defines_key_function(sema, class)?
        {
            self.virtual_table(class)?;
        }
        Ok(())
    }

    /// An object of a class needs its destructor.
    fn class(&mut self, class: Decl<'a>) -> Answer<'a, ()> {
        let sema = self.searcher.sema;
        if self.has_carrier && classes::is_complete(sema, class)? {
            self.uses.push((special::destructor(sema, class)?, class.at));
        }
        Ok(())
    }

    /// It holds the final overriders, so also what the class inherits.
    pub fn virtual_table(&mut self, class: Decl<'a>) -> Answer<'a, ()> {
        let sema = self.searcher.sema;
        if !classes::is_polymorphic(sema, class)? {
            return Ok(());
        }
        let destructor = special::destructor(sema, class)?;
        let adds_destructor = destructor.has(DeclFlags::IMPLICIT) && classes::is_virtual(sema, destructor)?;
        let mut functions = classes::virtual_functions(sema, class)?;
        functions.extend(adds_destructor.then_some(destructor));
        functions.extend(emission::inherited_virtuals(sema, class)?);
        let defined = functions.into_iter().filter(|function| !function.has(DeclFlags::PURE));
        self.uses.extend(defined.map(|function| (function, class.at)));
        Ok(())
    }

    /// A default argument or member initializer uses what it names only where it is used itself.
    pub fn unused_default(&mut self, decl: Decl<'a>) -> Answer<'a, ()> {
        self.under(UseContext::Formal, |reading| reading.initializer(decl))
    }

    /// That of a variable, a field or a parameter.
    pub fn initializer(&mut self, decl: Decl<'a>) -> Answer<'a, ()> {
        let sema = self.searcher.sema;
        let mut subterms = Vec::new();
        let mut is_needed = decl.kind == DeclKind::Variable && self.searcher.carries(types::of_decl(sema, decl)?)?;
        let syntax = variables::initial_syntax(sema, decl)?;
        is_needed |= syntax.is_some() && self.searcher.converts_to_carrier(decl)?;
        if let Some((initializer, scope)) = syntax
            && self.wants(initializer.span(), scope)?
        {
            body::traverse_initializer(sema, initializer, scope, &mut keep_bodies(&mut subterms))?;
            is_needed |= self.is_wanted_outside(&subterms, initializer.span(), scope)?;
        }
        self.enter(&subterms)?;
        if is_needed && let Some(value) = variables::initializer(sema, decl)? {
            let is_kept = decl.kind == DeclKind::Variable
                && types::of_decl(sema, decl)?.is_class()
                && attributes::has_own_attribute(sema, decl, "no_destroy")?;
            if is_kept && self.context == UseContext::Used {
                self.uses_without_destruction(value)?
            } else {
                self.evaluate(value, self.context)?
            }
        }
        Ok(())
    }

    /// The body of a lambda that is not generic is read where it stands, so it is no reason to type what is around it.
    fn is_wanted_outside(
        &mut self,
        subterms: &[(Subterm<'a>, Scope<'a>)],
        span: Span,
        scope: Scope<'a>,
    ) -> Answer<'a, bool> {
        let sema = self.searcher.sema;
        let mut bodies: Few<Span> = Few::new();
        for &(subterm, _) in subterms {
            if let Subterm::Closure(closure) = subterm
                && !self.searcher.class_carries(closure)?
            {
                bodies.extend(lambdas::lambda(sema, closure).map(|lambda| lambda.body));
            }
        }
        bodies.sort_by_key(|body| body.start);
        let mut start = span.start;
        for body in bodies.into_iter().chain([Span::new(span.end, span.end)]) {
            if start < body.start && self.wants(Span::new(start, body.start), scope)? {
                return Ok(true);
            }
            start = start.max(body.end);
        }
        Ok(false)
    }

    /// Reads the bodies that stand within a piece.
    pub fn enter(&mut self, subterms: &[(Subterm<'a>, Scope<'a>)]) -> Answer<'a, ()> {
        let sema = self.searcher.sema;
        for &(subterm, scope) in subterms {
            match subterm {
                // Such a body is read when it is called, which takes following the object.
                Subterm::Closure(_) | Subterm::Tag(_) if self.searcher.goal == Goal::Emitted => self.has_carrier = true,
                Subterm::Closure(closure) => self.lambda(closure)?,
                Subterm::Tag(tag)
                    if !matches!(tag.key, ast::TagKey::Enum | ast::TagKey::ScopedEnum)
                        && let Some(text) = carrier::bases_and_body(tag)
                        && self.wants(text, scope)? =>
                {
                    // Its default arguments are used wherever its members are called.
                    self.has_carrier = true;
                    self.local_class(classes::tag_decl(sema, tag, scope)?)?
                }
                Subterm::Tag(tag @ ast::Tag { body: Some(body), .. }) if self.wants(*body, scope)? => {
                    self.enumeration(classes::tag_decl(sema, tag, scope)?)?
                }
                Subterm::Bound(bound)
                    if self.wants(bound.span, scope)? && types::bound(sema, bound, scope)? == Bound::Variable =>
                {
                    self.evaluate(expr::check(sema, bound, scope)?, self.context)?
                }
                Subterm::Statements(body) => body::walk_block(sema, body, scope, self)?,
                _ => {}
            }
        }
        Ok(())
    }

    /// The body of a lambda is instantiated with the code around it, unless the lambda is generic.
    fn lambda(&mut self, closure: Decl<'a>) -> Answer<'a, ()> {
        let sema = self.searcher.sema;
        let operator = lambdas::call_operator(sema, closure)?;
        if operator.kind == DeclKind::FunctionTemplate {
            let carries = self.searcher.class_carries(closure)?;
            return if carries { self.pattern(operator) } else { Ok(()) };
        }
        let Some(definition) = functions::definition(sema, operator)? else {
            return Ok(());
        };
        let carries = self.searcher.class_carries(closure)?;
        if carries {
            self.value_head(operator)?;
        }
        let read_body = |reading: &mut Self| {
            reading.returns_carrier = carries && reading.searcher.converts_to_carrier(operator)?;
            body::walk_definition(sema, definition, reading)
        };
        // A lambda's body is not discarded with the statement around it, but a local class's members are.
        self.under(UseContext::Used, |reading| reading.nested(operator, read_body))
    }

    pub fn under(&mut self, context: UseContext, work: impl FnOnce(&mut Self) -> Answer<'a, ()>) -> Answer<'a, ()> {
        let outer = std::mem::replace(&mut self.context, context);
        let outcome = work(self);
        self.context = outer;
        outcome
    }

    /// Reads a function that stands within another.
    fn nested(&mut self, function: Decl<'a>, work: impl FnOnce(&mut Self) -> Answer<'a, ()>) -> Answer<'a, ()> {
        let outer = (self.has_carrier, self.returns_carrier);
        let parameters = decls::suffix(self.searcher.sema, function)?.map_or(&[][..], |it| it.parameters);
        self.has_carrier |= parameters.iter().any(|it| self.searcher.relevance.is_in(it.ty.span));
        let outcome = work(self);
        (self.has_carrier, self.returns_carrier) = outer;
        outcome
    }

    /// The members of a local class are instantiated with the function around it.
    fn local_class(&mut self, class: Decl<'a>) -> Answer<'a, ()> {
        let sema = self.searcher.sema;
        let Some(body) = classes::class_body(sema, class)? else {
            return Ok(());
        };
        self.class_head(class)?;
        for (index, entry) in body.index.entries.iter().enumerate() {
            self.member_head(body, index)?;
            let is_special = matches!(entry.key, Key::Constructor | Key::Destructor);
            if !matches!(entry.kind, EntryKind::Value | EntryKind::Class)
                || !is_special && !self.wants(entry.span, body.outer)?
            {
                continue;
            }
            match classes::member_decl(sema, body, index)? {
                member if member.kind == DeclKind::Class => self.local_class(member)?,
                member if member.kind == DeclKind::Function => {
                    self.nested(member, |reading| reading.function(member))?
                }
                member if member.kind == DeclKind::Field => self.initializer(member)?,
                _ => {}
            }
        }
        Ok(())
    }

    fn piece(&mut self, piece: Piece<'a>) -> Answer<'a, ()> {
        let (sema, mut subterms) = (self.searcher.sema, Vec::new());
        body::traverse(sema, piece, &mut keep_bodies(&mut subterms))?;
        let context = self.context.of(piece);
        self.under(context, |reading| reading.enter(&subterms))?;
        let is_converted = self.returns_carrier && matches!(piece.kind, PieceKind::Return)
            || matches!(piece.kind, PieceKind::CoReturn);
        if !is_converted && !self.is_wanted_outside(&subterms, piece.span, piece.scope)? {
            return Ok(());
        }

        if let Some(declaration) = body::piece_declaration(sema, piece)? {
            if !self.skips_dead_code() {
                self.constant_parts(declaration, piece.scope)?;
            }
            // A local alias or function may stand for a carrier.
            let decls = lookup::local_decls(sema, piece.span, piece.scope)?;
            self.has_carrier |= decls.iter().any(|decl| decl.kind != DeclKind::Variable);
        }
        let (variables, mut exprs) = body::type_piece(sema, piece)?;
        for variable in variables {
            self.has_carrier |= self.searcher.carries(types::of_decl(sema, variable)?)?;
            if matches!(sema.info(variable).source, Source::Decomposed(_)) {
                exprs.extend(implied::bound_values(sema, piece.span, piece.scope)?);
            }
        }
        exprs.into_iter().try_for_each(|expr| self.evaluate(expr, context))
    }
}

impl<'a> Reader<'a> for Reading<'_, '_, 'a> {
    fn wants(&mut self, span: Span, scope: Scope<'a>) -> Answer<'a, bool> {
        let text = self.searcher.sema.tokens.slice(span);
        let uses_promise = |word: &Symbol| matches!(*word, sym::CO_AWAIT | sym::CO_RETURN | sym::CO_YIELD);
        Ok(self.searcher.relevance.is_in(span)
            || self.returns_carrier && text.contains(&sym::RETURN)
            || (self.returns_carrier || self.has_carrier) && text.iter().any(uses_promise)
            || self.has_carrier && self.searcher.mentions_carrier(span, scope)?)
    }

    fn read_variable(&mut self, declaration: Span, scope: Scope<'a>) -> Answer<'a, ()> {
        let sema = self.searcher.sema;

        let variables = body::local_variables(sema, declaration, scope)?;
        if variables.is_empty()
            && sema.tokens.before(declaration.start - 1) == sym::CATCH
            && sema.tokens.at(declaration.start) != sym::ELLIPSIS
        {
            let ty = types::of_syntax(sema, parse::type_id(sema, declaration, scope)?, scope)?;
            if self.searcher.carries(ty)?
                && let Some(value) = implied::caught_value(sema, ty, Site::new(scope, declaration.start))?
            {
                self.has_carrier = true;
                self.evaluate(value, self.context)?;
            }
        }
        for variable in variables {
            // The `get` of a structured binding may be relevant by its name alone.
            if self.searcher.carries(types::of_decl(sema, variable)?)? || self.searcher.relevance.is_in(declaration) {
                self.has_carrier = true;
                let value = implied::initial_value(sema, variable)?;
                for value in value
                    .into_iter()
                    .chain(implied::bound_values(sema, declaration, scope)?)
                {
                    self.evaluate(value, self.context)?;
                }
            }
        }
        Ok(())
    }

    fn skips_dead_code(&self) -> bool {
        self.searcher.goal == Goal::Emitted
    }

    fn read(&mut self, piece: Piece<'a>) -> Answer<'a, ()> {
        let outcome = self.piece(piece);
        self.searcher.report(outcome)
    }
}

/// Collects what a traversal meets that is no part of the typed piece.
pub(super) fn keep_bodies<'a>(
    subterms: &mut Vec<(Subterm<'a>, Scope<'a>)>,
) -> impl FnMut(Subterm<'a>, Scope<'a>) -> Answer<'a, ()> {
    |subterm, scope| {
        use Subterm::{Bound, Closure, Statements, Tag};
        if matches!(subterm, Closure(_) | Tag(_) | Bound(_) | Statements(_)) {
            subterms.push((subterm, scope));
        }
        Ok(())
    }
}

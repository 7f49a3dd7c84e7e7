//! \[temp.res\] What a template instantiates by being defined, even if nothing instantiates it.
//!
//! An expression that depends on no parameter is resolved there. That declares an entry, deduces a result, and
//! instantiates classes, default arguments and `constexpr` functions, though it defines nothing else:
//!
//! ```cpp
//! template <class T> auto plan() { launch<T>(); }
//! template <class T> void unused() { plan<int>(); }
//! ```

use usn_base::{Operator, Span};
use usn_model::{Answer, Decl, DeclKind, Name, any_dependent};
use usn_search::{Mentions, Pattern};
use usn_syntax::ast;
use usn_syntax::ast::visit::{self, Visitor};
use usn_syntax::index::{Entry, EntryFlags, EntryKind, Summary};

use super::reading::Reading;
use super::uses::UseContext;
use super::walk::Searcher;
use super::{entity, explicit, pattern_scope};
use crate::body::{self, Piece, PieceKind, Reader, has_lambda};
use crate::context::{Scope, ScopeKind, Sema, Site, enclosing};
use crate::dependence::{self, Outline};
use crate::expr::{self, without_parentheses};
use crate::lookup::{self, LookupContext};
use crate::templates::{self, Formal, PackPattern};
use crate::value::Operand;
use crate::{classes, constraints, decls, functions, lambdas, parse, types};

/// Finds the parts of a template's text that depend on no parameter.
struct PatternVisitor<'p, 'r, 's, 'a> {
    reading: &'p mut Reading<'r, 's, 'a>,
    scope: Scope<'a>,
    context: UseContext,
    is_evaluated: bool,
    /// It is a generic lambda in an instantiation, which has dropped the branches that it discards.
    is_substituted: bool,
    /// The function whose declaration is read.
    function: Option<(Decl<'a>, &'a ast::FunctionSuffix<'a>)>,
    /// It is a declaration of a namespace or a class, so the members of a class that it defines are visited on their
    /// own.
    is_member: bool,
    /// The statements that are worth reading.
    mentions: Mentions,
    outcome: Answer<'a, ()>,
}

impl<'p, 'r, 's, 'a> PatternVisitor<'p, 'r, 's, 'a> {
    fn new(reading: &'p mut Reading<'r, 's, 'a>, scope: Scope<'a>, context: UseContext) -> Self {
        let is_substituted = |scope: Scope<'a>| match scope.kind {
            ScopeKind::Template { args, .. } => !args.is_empty() && !any_dependent(args),
            _ => false,
        };
        Self {
            reading,
            scope,
            context,
            is_evaluated: true,
            is_substituted: enclosing(scope).any(is_substituted),
            function: None,
            is_member: false,
            mentions: Mentions::Throughout,
            outcome: Ok(()),
        }
    }

    fn sema(&self) -> &'s Sema<'a> {
        self.reading.searcher.sema
    }

    fn run(&mut self, work: impl FnOnce(&mut Self) -> Answer<'a, ()>) {
        if self.outcome.is_ok() {
            let outcome = work(self);
            self.outcome = self.outcome.and(outcome);
        }
    }

    fn unevaluated(&mut self, work: impl FnOnce(&mut Self)) {
        let was_evaluated = std::mem::replace(&mut self.is_evaluated, false);
        work(self);
        self.is_evaluated = was_evaluated;
    }

    fn under(&mut self, scope: Scope<'a>, work: impl FnOnce(&mut Self)) {
        let outer = std::mem::replace(&mut self.scope, scope);
        work(self);
        self.scope = outer;
    }

    /// Whether text depends on no parameter. In a template, each lambda has a dependent type.
    fn is_independent(&self, span: Span) -> Answer<'a, bool> {
        Ok(!dependence::is_dependent_text(self.sema(), span, self.scope)? && !has_lambda(self.sema(), span))
    }

    /// Reads a pattern once for each element of its packs, or once if it is no expansion.
    fn each_element(&mut self, is_expansion: bool, element: PackPattern<'a>, read: impl Fn(&mut Self)) {
        self.run(|pattern| {
            for scope in templates::element_scopes(pattern.sema(), is_expansion, element, pattern.scope)? {
                pattern.under(scope, &read);
            }
            Ok(())
        });
    }

    fn initializer(&mut self, initializer: ast::Initializer) {
        self.run(|pattern| {
            let exprs = parse::initializer(pattern.sema(), initializer, pattern.scope)?;
            exprs.iter().for_each(|expr| pattern.expr(expr));
            Ok(())
        });
    }

    fn declaration(&mut self, declaration: &'a ast::Declaration<'a>) {
        match *declaration {
            ast::Declaration::Simple(simple) => {
                self.specifiers(simple.specifiers);
                for init in simple.declarators {
                    self.declarator(&init.declarator);
                    self.run(|pattern| pattern.construction(simple.specifiers, init));
                    init.initializer.into_iter().for_each(|it| self.initializer(it));
                }
            }
            ast::Declaration::Bindings(bindings) => {
                bindings.initializer.into_iter().for_each(|it| self.initializer(it))
            }
            ast::Declaration::StaticAssert(span) => self.initializer(ast::Initializer::Parentheses(span)),
            ast::Declaration::Concept { definition, .. } => {
                self.unevaluated(|pattern| pattern.initializer(ast::Initializer::Equals(definition)))
            }
            _ => {}
        }
    }

    /// A variable whose initializer depends on a parameter for its value alone has its constructor chosen here.
    fn construction(
        &mut self,
        specifiers: &'a ast::Specifiers<'a>,
        init: &'a ast::InitDeclarator<'a>,
    ) -> Answer<'a, ()> {
        let (sema, site) = (self.sema(), Site::new(self.scope, init.end));
        let is_object = init.declarator.derivations.is_empty() && matches!(specifiers.ty, ast::TypeSpecifier::Named(_));
        let Some(initializer) = init.initializer.filter(|it| is_object && !has_lambda(sema, it.span())) else {
            return Ok(());
        };
        if !self.is_independent(specifiers.span)? {
            return Ok(());
        }
        let ty = types::specified_type(sema, specifiers, self.scope)?;
        let arguments = parse::initializer(sema, initializer, self.scope)?;
        self.outlined(dependence::outline_construction(sema, ty, arguments, false, site)?)
    }

    fn outlined(&mut self, outline: Outline<'a>) -> Answer<'a, ()> {
        match outline {
            Outline::Typed(Operand::Expr(value)) if self.is_evaluated => self.reading.evaluate(value, self.context),
            _ => Ok(()),
        }
    }

    fn specifiers(&mut self, specifiers: &'a ast::Specifiers<'a>) {
        match specifiers.ty {
            ast::TypeSpecifier::Tag(tag @ ast::Tag { body: Some(_), .. }) => self.run(|pattern| pattern.tag(tag)),
            ast::TypeSpecifier::Decltype(_) | ast::TypeSpecifier::Typeof(_) => {
                self.unevaluated(|pattern| visit::walk_specifiers(pattern, specifiers))
            }
            _ => visit::walk_specifiers(self, specifiers),
        }
    }

    fn tag(&mut self, tag: &'a ast::Tag<'a>) -> Answer<'a, ()> {
        let sema = self.sema();
        if matches!(tag.key, ast::TagKey::Enum | ast::TagKey::ScopedEnum) {
            return Ok(());
        }
        let bases = tag.bases.map(|bases| parse::bases(sema, bases, self.scope));
        for base in bases.transpose()?.unwrap_or_default() {
            let ty = base.ty;
            if !base.is_expansion && self.is_independent(ty.span)? {
                types::require_complete(sema, types::of_syntax(sema, ty, self.scope)?, ty.span.start)?;
            } else {
                self.each_element(base.is_expansion, PackPattern::Type(ty), |it| it.type_id(ty));
            }
        }
        if !self.is_member {
            let is_definition = |entry: &Entry| entry.kind == EntryKind::Value && entry.body.is_some();
            let class = classes::tag_decl(sema, tag, self.scope)?;
            self.member_heads(class)?;
            let first_use = self.reading.uses.len();
            for function in classes::members(sema, class, is_definition)? {
                self.reading
                    .pattern_under(function, self.context, Mentions::Throughout)?;
            }
            if self.is_substituted {
                self.refuse_virtual_tables(first_use)?;
            }
        }
        Ok(())
    }

    fn member_heads(&mut self, class: Decl<'a>) -> Answer<'a, ()> {
        let Some(body) = classes::class_body(self.sema(), class)? else {
            return Ok(());
        };
        for entry in body
            .index
            .entries
            .iter()
            .filter(|it| matches!(it.kind, EntryKind::Value | EntryKind::Alias))
        {
            if self.reading.searcher.relevance.is_in(decls::head_of(entry)) {
                self.reading.head_pattern(entry, body.scope())?;
            }
        }
        Ok(())
    }

    /// Clang defines no virtual function for a table that a local class of a generic lambda is the first to use.
    fn refuse_virtual_tables(&mut self, first_use: usize) -> Answer<'a, ()> {
        let sema = self.sema();
        for &(used, at) in &self.reading.uses[first_use..] {
            if let Some(class) = used.class().filter(|_| used.name == Name::Constructor)
                && explicit::is_instantiated(class)
                && classes::is_polymorphic(sema, class)?
                && self.reading.searcher.class_carries(class)?
            {
                return sema.gap(
                    at,
                    "whether the virtual functions of `{}` are instantiated depends on which use comes first",
                    class,
                );
            }
        }
        Ok(())
    }

    fn declarator(&mut self, declarator: &'a ast::Declarator<'a>) {
        for derivation in declarator.derivations {
            match *derivation {
                ast::Derivation::Array(Some(bound)) => self.expr(bound),
                ast::Derivation::Function(suffix) => self.function(suffix),
                _ => {}
            }
        }
    }

    fn prototype(&self, suffix: &'a ast::FunctionSuffix<'a>) -> Scope<'a> {
        let own = self.function.filter(|(_, own)| std::ptr::eq(*own, suffix));
        let function = own.map(|(function, _)| function);
        self.sema().scope(self.scope, ScopeKind::Prototype { suffix, function })
    }

    fn function(&mut self, suffix: &'a ast::FunctionSuffix<'a>) {
        let prototype = self.prototype(suffix);
        self.under(prototype, |pattern| {
            for &ast::Parameter { ty, .. } in suffix.parameters {
                pattern.run(|pattern| {
                    let is_pack = types::is_parameter_pack(pattern.sema(), ty, prototype)?;
                    pattern.each_element(is_pack, PackPattern::Type(ty), |it| it.type_id(ty));
                    Ok(())
                });
            }
            suffix.trailing_return.into_iter().for_each(|ty| pattern.type_id(ty));
        });
    }

    /// The default arguments and the exception specification, which see the whole class.
    fn late_parts(&mut self, suffix: &'a ast::FunctionSuffix<'a>) {
        let prototype = self.prototype(suffix);
        self.under(lookup::block_scope(self.sema(), prototype, &[]), |pattern| {
            body::late_parts(suffix).for_each(|span| pattern.initializer(ast::Initializer::Equals(span)));
        });
    }

    fn resolve(&mut self, expr: &'a ast::Expr<'a>) -> Answer<'a, ()> {
        match expr::operand(self.sema(), expr, self.scope)? {
            Operand::Expr(value) if self.is_evaluated => self.reading.evaluate(value, self.context),
            _ => Ok(()),
        }
    }

    #[usn_base::recursive]
    fn operands(&mut self, expr: &'a ast::Expr<'a>) -> Answer<'a, ()> {
        use ast::ExprKind as K;
        match expr.kind {
            K::Lambda(lambda) => {
                let initializers = lambda.captures.iter().filter_map(|capture| capture.initializer);
                initializers.for_each(|it| self.initializer(it));
                let operator = lambdas::call_operator(self.sema(), lambdas::closure(self.sema(), lambda, self.scope)?)?;
                self.reading.pattern(operator)?;
            }
            K::Statements(body) => body::walk_block(self.sema(), body, self.scope, self)?,
            K::Sizeof(_) | K::Alignof(_) | K::Noexcept(_) | K::Typeid(_) => {
                self.unevaluated(|it| visit::walk_expr(it, expr))
            }
            K::Requires(&ast::Requires { parameters, .. }) => {
                let scope = constraints::requirement_scope(self.sema(), parameters, self.scope).1;
                self.under(scope, |pattern| pattern.unevaluated(|it| visit::walk_expr(it, expr)));
            }
            K::Offsetof { ty, .. } => self.type_id(ty),
            K::Expansion(element) => self.each_element(true, PackPattern::Expr(element), |it| it.expr(element)),
            K::Fold(fold) => {
                let fold = expr::fold_parts(self.sema(), fold, self.scope)?;
                fold.initial.into_iter().for_each(|initial| self.expr(initial));
                fold.scopes
                    .into_iter()
                    .for_each(|scope| self.under(scope, |it| it.expr(fold.pattern)));
            }
            // The name of a function that is called waits for its arguments.
            K::Call { callee, arguments } | K::Launch(&ast::Launch { callee, arguments, .. }) => {
                match without_parentheses(callee).kind {
                    K::Name(name) => self.name(name),
                    K::Member { object, .. } => self.expr(object),
                    _ => self.expr(callee),
                }
                arguments.iter().for_each(|argument| self.expr(argument));
            }
            K::Member { object, .. } => self.expr(object),
            _ => visit::walk_expr(self, expr),
        }
        Ok(())
    }
}

impl<'a> Visitor<'a> for PatternVisitor<'_, '_, '_, 'a> {
    fn expr(&mut self, expr: &'a ast::Expr<'a>) {
        use ast::ExprKind as K;
        self.run(|pattern| match expr.kind {
            K::Literal(_) | K::Strings | K::This => Ok(()),
            K::Name(name) if name.qualifier.is_none() && name.arguments.is_none() => Ok(()),
            K::Braced(_) | K::Designated(..) | K::Indexed { .. } | K::Expansion(_) | K::Fold { .. } => {
                pattern.operands(expr)
            }
            K::Yield(_) | K::Prefix(Operator::CoAwait, _) => pattern.operands(expr),
            _ if pattern.is_independent(expr.span)? => pattern.resolve(expr),
            K::Call { .. } | K::Construct { .. } | K::Binary(..) if !has_lambda(pattern.sema(), expr.span) => {
                pattern.outlined(dependence::outline_through_members(
                    pattern.sema(),
                    expr,
                    pattern.scope,
                )?)?;
                pattern.operands(expr)
            }
            _ => pattern.operands(expr),
        });
    }

    fn type_id(&mut self, ty: &'a ast::TypeId<'a>) {
        self.specifiers(ty.specifiers);
        self.declarator(&ty.declarator);
    }

    fn qualifier(&mut self, qualifier: &'a ast::Qualifier<'a>) {
        self.run(|pattern| {
            if !pattern.is_independent(qualifier.span)? {
                pattern.unevaluated(|pattern| visit::walk_qualifier(pattern, qualifier));
            } else if let LookupContext::Type(ty) = lookup::context_of(pattern.sema(), qualifier, pattern.scope)?
                && let Some(class) = ty.class()
            {
                classes::is_complete(pattern.sema(), class)?;
            }
            Ok(())
        });
    }

    /// A value is a constant expression, wherever the argument stands.
    fn template_argument(&mut self, argument: &'a ast::TemplateArgument<'a>) {
        let was_evaluated = std::mem::replace(&mut self.is_evaluated, true);
        if let Some(length) = templates::integer_pack_length(self.sema(), argument) {
            self.expr(length);
        } else {
            self.each_element(argument.is_expansion, argument.value.into(), |it| {
                visit::walk_template_argument(it, argument)
            });
        }
        self.is_evaluated = was_evaluated;
    }
}

impl<'a> Reader<'a> for PatternVisitor<'_, '_, '_, 'a> {
    fn wants(&mut self, span: Span, _: Scope<'a>) -> Answer<'a, bool> {
        Ok(self.mentions.any_in(span))
    }

    fn read_variable(&mut self, _: Span, _: Scope<'a>) -> Answer<'a, ()> {
        self.mentions = Mentions::Throughout;
        Ok(())
    }

    fn reads_uninstantiated(&self, _: Span, _: Scope<'a>) -> bool {
        !self.is_substituted
    }

    fn read(&mut self, piece: Piece<'a>) -> Answer<'a, ()> {
        let (sema, context) = (self.sema(), self.context.of(piece));
        let declaration = body::piece_declaration(sema, piece)?;
        // What it declares may be a carrier.
        if declaration.is_some() {
            self.mentions = Mentions::Throughout;
        }
        let mut within = PatternVisitor::new(self.reading, piece.scope, context);
        match (piece.kind, declaration) {
            _ if piece.span.is_empty() => {}
            (_, Some(declaration)) if within.is_independent(piece.span)? && !declares_type(declaration) => {
                let values = body::type_piece(sema, piece)?.1;
                within.outcome = values
                    .into_iter()
                    .try_for_each(|it| within.reading.evaluate(it, context));
            }
            (_, Some(declaration)) => within.declaration(declaration),
            (PieceKind::Initializer(member), _) => within.initializer(member.initializer),
            _ => within.initializer(ast::Initializer::Equals(piece.span)),
        }
        let outcome = within.outcome;
        self.reading.searcher.report(outcome)
    }
}

/// Whether it declares no variable, or also a class, whose members are patterns.
fn declares_type(declaration: &ast::Declaration<'_>) -> bool {
    match declaration {
        ast::Declaration::Simple(simple) => {
            matches!(simple.specifiers.ty, ast::TypeSpecifier::Tag(_))
                || simple.specifiers.keywords.contains(ast::Keywords::TYPEDEF)
        }
        _ => !matches!(declaration, ast::Declaration::Bindings { .. }),
    }
}

impl<'a> Reading<'_, '_, 'a> {
    /// The body of a template, or of a function in one.
    pub fn pattern(&mut self, function: Decl<'a>) -> Answer<'a, ()> {
        self.pattern_under(function, UseContext::Formal, Mentions::Throughout)
    }

    fn pattern_under(&mut self, function: Decl<'a>, context: UseContext, mentions: Mentions) -> Answer<'a, ()> {
        let sema = self.searcher.sema;
        let Some(definition) = functions::own_definition(sema, function)? else {
            return Ok(());
        };
        let mut visitor = PatternVisitor::new(self, definition.prototype, context);
        visitor.mentions = mentions;
        body::walk_definition(sema, definition, &mut visitor)
    }

    /// The declaration of a template or of a member of one, up to its body. `outer` lacks its own parameters.
    pub fn head_pattern(&mut self, entry: &'a Entry<'a>, outer: Scope<'a>) -> Answer<'a, ()> {
        let (sema, mut scope) = (self.searcher.sema, outer);
        for head in entry.heads.iter().filter(|head| !head.parameters.is_empty()) {
            let formals = templates::formals(sema, head.parameters, scope)?;
            scope = templates::identity_scope(sema, scope, formals);
            let mut pattern = PatternVisitor::new(self, scope, UseContext::Formal);
            for default in formals.iter().filter_map(Formal::default) {
                pattern.template_argument(parse::template_argument(sema, default, scope)?);
            }
            pattern.outcome?;
        }
        let declaration = parse::declaration(sema, entry.declaration(), scope)?;
        let suffix = match entry.kind {
            EntryKind::Value => decls::entry_declarator(sema, entry, scope)?.suffix(),
            _ => None,
        };
        if entry.flags.contains(EntryFlags::AUTO_PARAMETER) {
            scope = templates::identity_scope(sema, scope, templates::with_invented(sema, &[], suffix));
        }
        // A default member initializer sees the whole class.
        let is_field = entry.kind == EntryKind::Value && suffix.is_none() && scope.owner.kind == DeclKind::Class;
        if is_field {
            scope = lookup::block_scope(sema, scope, &[]);
        }
        let mut pattern = PatternVisitor::new(self, scope, UseContext::Formal);
        pattern.is_member = true;
        if let Some(suffix) = suffix {
            pattern.function = Some((decls::declare_entry(sema, entry, outer, outer.owner)?, suffix));
        }
        pattern.declaration(declaration);
        // An instantiation of the class leaves these for a use.
        if let (Some(suffix), false) = (suffix, pattern.is_substituted) {
            pattern.late_parts(suffix);
        }
        pattern.outcome
    }

    fn leaf_pattern(&mut self, Pattern { leaf, mut mentions }: Pattern<'a>) -> Answer<'a, ()> {
        let sema = self.searcher.sema;
        match leaf.entry().kind {
            EntryKind::Unknown => return entity::unknown_declaration(sema, leaf.entry()),
            EntryKind::Using | EntryKind::UsingEnum | EntryKind::Enumerator => return Ok(()),
            _ if leaf.entry().flags.contains(EntryFlags::FRIEND) && leaf.entry().body.is_none() => return Ok(()),
            _ => {}
        }
        let (entry, scope) = pattern_scope::of_leaf(sema, &leaf)?;
        let definition = Summary::of(sema.tokens, leaf.entry()).definition();
        if mentions.any_in(Span::new(
            entry.span.start,
            definition.map_or(entry.span.end, |it| it.start),
        )) {
            self.head_pattern(entry, scope)?;
            mentions = Mentions::Throughout;
        }
        // For Windows before C++20, Clang parses a function template's body only when it is instantiated.
        let is_delayed = sema.dialect.target.is_windows && !sema.is_cxx20();
        if entry.kind == EntryKind::Value && entry.body.is_some() && !is_delayed {
            let function = decls::declare_entry(sema, entry, scope, scope.owner)?;
            self.pattern_under(function, UseContext::Formal, mentions)?;
        }
        Ok(())
    }
}

impl<'a> Searcher<'_, 'a> {
    pub fn visit_patterns(&mut self) -> Answer<'a, ()> {
        for pattern in std::mem::take(&mut self.relevance.patterns) {
            let outcome = self.read(true, |reading| reading.leaf_pattern(pattern));
            self.report(outcome)?;
        }
        self.perform_pending()
    }
}

//! Variables, fields and structured bindings: their types, initializers and constant values.

use crate::decl::Declared;
use crate::lookup::Item;
use crate::prelude::*;

#[derive(Default)]
pub(crate) struct Tables<'a> {
    /// What the statement at a position declares.
    pub locals: Table<'a, (Scope<'a>, Pos), &'a [Decl<'a>]>,
    pub attributes: Table<'a, Decl<'a>, &'a [Attribute<'a>]>,
    syntax: Table<'a, Decl<'a>, Option<(ast::Initializer, Scope<'a>)>>,
    operands: Table<'a, Decl<'a>, &'a [Operand<'a>]>,
    initializers: Table<'a, Decl<'a>, Option<&'a Expr<'a>>>,
    values: Table<'a, Decl<'a>, Option<Value<'a>>>,
    bindings: Table<'a, Decl<'a>, (&'a Expr<'a>, Type<'a>)>,
}

pub(crate) fn style_of(initializer: ast::Initializer) -> Style {
    if matches!(initializer, ast::Initializer::Equals(_)) { Style::Copy } else { Style::Direct }
}

impl<'a> Sema<'a> {
    /// The initializer or default argument as written, in whichever declaration, with the scope to read it in.
    pub(crate) fn initial_syntax(&self, decl: Decl<'a>) -> Answer<'a, Option<(ast::Initializer, Scope<'a>)>> {
        let info = self.info(decl);
        match info.source {
            Source::Local(declared) | Source::Decomposed(declared) if info.scope.owner.kind != DeclKind::Namespace => {
                Ok(declared.init.initializer.map(|initializer| (initializer, info.scope)))
            }
            Source::InitCapture(capture) => Ok(capture.initializer.map(|initializer| (initializer, info.scope))),
            Source::Parameter { syntax, index } => self.variables.syntax.get_reentrant(decl, || {
                let context =
                    ScopeKind::Context(Context::DefaultArgument { function: info.scope.owner, index: index.into() });
                Ok(syntax.default.map(|span| (ast::Initializer::Equals(span), self.scope(info.scope, context))))
            }),
            Source::Entry(_) | Source::Decomposed(..) => self.variables.syntax.get_reentrant(decl, || {
                let mut found = self.declarator(decl)?.init.initializer.map(|initializer| (initializer, info.scope));
                if decl.kind == DeclKind::Variable && found.is_none() && decl.specializes.is_none() {
                    for other in self.namesakes(decl)?.iter().filter(|other| {
                        other.entry.kind == EntryKind::Value
                            && other.entry.heads.is_empty()
                            && !other.is_instantiation()
                    }) {
                        let initializer = self.entry_declarator(other.entry, other.scope)?.init.initializer;
                        found = initializer
                            .filter(|_| found.is_none() || other.is_member_specialization)
                            .map(|initializer| (initializer, other.scope))
                            .or(found);
                    }
                }
                Ok(found.map(|(initializer, scope)| {
                    (initializer, self.scope(scope, ScopeKind::Context(Context::Initializer(decl))))
                }))
            }),
            _ => Ok(None),
        }
    }

    fn initial_operands(
        &self,
        decl: Decl<'a>,
        initializer: ast::Initializer,
        scope: Scope<'a>,
    ) -> Answer<'a, &'a [Operand<'a>]> {
        self.variables
            .operands
            .get_reentrant(decl, || Ok(self.slice(&self.operands(self.parse_initializer(initializer, scope)?, scope)?)))
    }

    pub(crate) fn variable_type(&self, decl: Decl<'a>) -> Answer<'a, Type<'a>> {
        let info = self.info(decl);
        let site = Site { scope: info.scope, at: decl.at };
        let (declared, is_constexpr) = match info.source {
            Source::Binding { .. } => return Ok(self.binding(decl)?.1),
            Source::InitCapture(capture) => {
                let auto = self.store.ty(TypeKind::Auto { is_decltype: false, constraint: None });
                (if capture.by_reference { self.store.lvalue_reference(auto) } else { auto }, false)
            }
            _ => {
                let declared = self.declarator(decl)?;
                (
                    self.declared_type(declared.specifiers, &declared.init.declarator, info.scope)?,
                    declared.specifiers.keywords.contains(ast::Keywords::CONSTEXPR),
                )
            }
        };
        let is_open =
            self.placeholder(declared).is_some() || matches!(declared.kind, TypeKind::Array(_, Bound::Unknown));
        let ty = match (info.source, if is_open { self.initial_syntax(decl)? } else { None }) {
            _ if !is_open => declared,
            (Source::RangeElement(_, range), _) => {
                self.deduce_from_typed(declared, self.range_element(range)?, site)?
            }
            (_, None) => self.deduce_placeholder(declared, &[], Style::Direct, site)?,
            (_, Some((initializer, scope))) if matches!(declared.kind, TypeKind::Auto { is_decltype: true, .. }) => {
                match self.parse_initializer(initializer, scope)? {
                    [only] => self.decltype(only, scope)?,
                    _ => return self.ill(decl.at, "`decltype(auto)` needs one expression", ()),
                }
            }
            (source, Some((initializer, scope))) => match self.initial_operands(decl, initializer, scope)? {
                &[operand] if declared.is_array() => {
                    self.initialize(declared, operand, Style::Copy, Site { scope, ..site })?.ty
                }
                [Operand::Expr(array)]
                    if matches!(source, Source::Decomposed(..)) && array.ty.is_array() && !declared.is_reference() =>
                {
                    self.store.qualified(array.ty, declared.quals)
                }
                operands => {
                    self.deduce_placeholder(declared, operands, style_of(initializer), Site { scope, ..site })?
                }
            },
        };
        Ok(self.store.qualified(ty, if is_constexpr { Quals::CONST } else { Quals::empty() } | declared.cv()))
    }

    pub(crate) fn deduce_from_expression(
        &self,
        declared: Type<'a>,
        expr: &'a ast::Expr<'a>,
        scope: Scope<'a>,
    ) -> Answer<'a, Type<'a>> {
        match declared.kind {
            TypeKind::Auto { is_decltype: true, .. } => self.decltype(expr, scope),
            _ => self.deduce_placeholder(
                declared,
                &[self.operand(expr, scope)?],
                Style::Copy,
                Site { scope, at: expr.span.start },
            ),
        }
    }

    fn deduce_from_typed(&self, declared: Type<'a>, expr: &'a Expr<'a>, site: Site<'a>) -> Answer<'a, Type<'a>> {
        match declared.kind {
            TypeKind::Auto { is_decltype: true, .. } => Ok(self.type_with_category(expr)),
            _ => self.deduce_placeholder(declared, &[Operand::Expr(expr)], Style::Copy, site),
        }
    }

    pub(crate) fn initializer(&self, decl: Decl<'a>) -> Answer<'a, Option<&'a Expr<'a>>> {
        let info = self.info(decl);
        let site = Site { scope: info.scope, at: decl.at };
        let compute = || {
            let ty = self.type_of(decl)?;
            Ok(match (info.source, self.initial_syntax(decl)?) {
                (Source::Hidden(value), _) => Some(value),
                (Source::RangeElement(_, range), _) => {
                    Some(self.initialize(ty, Operand::Expr(self.range_element(range)?), Style::Copy, site)?)
                }
                (source, Some((initializer, scope))) => {
                    Some(match self.initial_operands(decl, initializer, scope)? {
                        [Operand::Expr(array)] if matches!(source, Source::Decomposed(..)) && ty.is_array() => {
                            self.convert(Conversion::Load, array, ty)
                        }
                        operands => self.initialize_from(ty, operands, initializer, Site { scope, ..site })?,
                    })
                }
                _ if decl.kind != DeclKind::Variable || ty.is_reference() || !self.is_defined_here(decl)? => None,
                (Source::Entry(_), _) => {
                    let scope = self.scope(info.scope, ScopeKind::Context(Context::Initializer(decl)));
                    Some(self.default_initialize(ty, Site { scope, ..site })?)
                }
                _ => Some(self.default_initialize(ty, site)?),
            })
        };
        self.variables.initializers.get(decl, || self.cycle(decl), || self.instantiating(decl, compute))
    }

    /// Whether a variable with no initializer has a definition in the unit.
    fn is_defined_here(&self, variable: Decl<'a>) -> Answer<'a, bool> {
        if !variable.has(DeclFlags::EXTERN) && (variable.class().is_none() || variable.has(DeclFlags::INLINE)) {
            return Ok(true);
        }
        let is_definition = |other: &crate::lookup::Redeclaration| {
            other.entry.kind == EntryKind::Value
                && !other.entry.flags.contains(EntryFlags::EXTERN)
                && (variable.class().is_none() || other.is_out_of_line())
        };
        Ok(self.namesakes(variable)?.iter().any(is_definition))
    }

    pub(crate) fn constant_value(&self, variable: Decl<'a>) -> Answer<'a, Option<Value<'a>>> {
        if variable.kind == DeclKind::Enumerator {
            return Ok(Some(Value::Integer(self.enumerator_value(variable)?.0)));
        }
        let compute = || {
            if !self.is_potentially_constant(variable)? {
                return Ok(None);
            }
            let Some(initializer) = self.initializer(variable)? else { return Ok(None) };
            let value = self.in_frame(variable, variable.at, false, || {
                usn_constant::evaluate_variable(self.program(), variable, initializer)
            });
            if variable.has(DeclFlags::CONSTEXPR) { value.map(Some).map_err(Failure::hardened) } else { attempt(value) }
        };
        self.variables.values.get(variable, || Ok(None), compute)
    }

    /// \[expr.const\].
    pub(crate) fn is_potentially_constant(&self, variable: Decl<'a>) -> Answer<'a, bool> {
        if variable.kind != DeclKind::Variable || matches!(self.info(variable).source, Source::RangeElement(..)) {
            return Ok(false);
        }
        let ty = self.type_of(variable)?;
        Ok(variable.has(DeclFlags::CONSTEXPR)
            || ty.is_reference()
            || ty.quals & Quals::CV == Quals::CONST && (ty.is_integer() || ty.is_enum()))
    }

    /// A variable that the language declares, bound to or initialized by an expression.
    pub(crate) fn hidden_variable(
        &self,
        ty: Type<'a>,
        value: Operand<'a>,
        site: Site<'a>,
    ) -> Answer<'a, (Decl<'a>, &'a Expr<'a>)> {
        let value = self.initialize(ty, value, Style::Copy, site)?;
        let variable = self.declare(
            DeclKind::Variable,
            Name::Unnamed,
            site.at,
            DeclFlags::AUTOMATIC | DeclFlags::IMPLICIT,
            site.scope,
            Source::Hidden(value),
        );
        self.info(variable).ty.set(ty);
        Ok((variable, self.typed(ExprKind::Variable(variable), self.store.lvalue_reference(ty), site.at)))
    }

    /// The hidden object, then its bindings.
    pub(crate) fn declare_bindings(
        &self,
        declaration: &'a ast::Declaration<'a>,
        scope: Scope<'a>,
        source: impl Fn(Declared<'a>) -> Source<'a>,
    ) -> &'a [Decl<'a>] {
        let &ast::Declaration::Bindings { specifiers, declarator, names, initializer } = declaration else {
            return &[];
        };
        let at = names.first().map_or(specifiers.span.end, |&(_, at)| at);
        let init = self.alloc(ast::InitDeclarator {
            declarator,
            keywords: ast::Keywords::empty(),
            requires: None,
            bit_width: None,
            initializer,
            body: None,
            end: at,
        });
        let declared = Declared { specifiers, init };
        let source = match source(declared) {
            Source::Local(_) => Source::Decomposed(declared),
            other => other,
        };
        let mut flags = declared.flags();
        flags.set(DeclFlags::AUTOMATIC, scope.owner.kind != DeclKind::Namespace && !flags.contains(DeclFlags::STATIC));
        let object = self.declare(DeclKind::Variable, Name::Unnamed, at, flags, scope, source);
        let bindings = (0..).zip(names).map(|(index, &(name, at))| {
            self.declare(DeclKind::Binding, Name::Identifier(name), at, flags, scope, Source::Binding { object, index })
        });
        self.slice(&std::iter::once(object).chain(bindings).collect::<Few<_>>())
    }

    pub(crate) fn declare_namespace_binding(&self, item: &Item<'a>) -> Answer<'a, Option<Decl<'a>>> {
        let entry = item.entry;
        let is_listed = matches!(self.tokens.before(entry.at), sym::L_BRACKET | sym::COMMA)
            && matches!(self.tokens.at(entry.at + 1), sym::R_BRACKET | sym::COMMA);
        if entry.kind != EntryKind::Value || !is_listed {
            return Ok(None);
        }
        let decls = self.variables.locals.get_reentrant((item.scope, entry.start), || {
            Ok(self.declare_bindings(
                self.parse_declaration(entry.declaration(), item.scope)?,
                item.scope,
                Source::Local,
            ))
        })?;
        Ok(decls.iter().copied().find(|decl| decl.kind == DeclKind::Binding && decl.at == entry.at))
    }

    /// What a structured binding stands for, and its referenced type, \[dcl.struct.bind\].
    pub(crate) fn binding(&self, binding: Decl<'a>) -> Answer<'a, (&'a Expr<'a>, Type<'a>)> {
        let Source::Binding { object, index } = self.info(binding).source else {
            return self.gap(binding.at, "`{}` is no binding", binding);
        };
        self.variables.bindings.get_reentrant(binding, || {
            let (declared, site) = (self.type_of(object)?, Site { scope: self.info(binding).scope, at: binding.at });
            let whole = self.typed(ExprKind::Variable(object), self.store.lvalue_reference(declared), site.at);
            let position = self.integer(self.size_type(), index.into(), site.at);
            let Some(mut class) = whole.ty.class() else {
                let element = self.binary(Operator::Index, Operand::Expr(whole), Operand::Expr(position), site)?;
                return Ok((element, element.ty));
            };
            let written = [Written::Operand(Operand::Expr(position)), Written::Arg(Arg::Type(whole.ty))];
            let std_member = |template: &str, written: &[Written<'a>], member: Symbol| {
                let Some(template) = self.lookup_std(template)? else { return Ok(None) };
                let home = Home::Type(self.specialized_type(TemplateName::Decl(template), written, site)?);
                Ok(attempt(self.lookup_in(home, Key::Identifier(member), site.at, Wanted::Any))?
                    .filter(|found| !found.is_nothing()))
            };
            if std_member("tuple_size", &written[1..], sym::VALUE)?.is_some()
                && let Some(Found::Decl(alias)) = std_member("tuple_element", &written, sym::TYPE)?
            {
                let whole =
                    if declared.is_lvalue_reference() { whole } else { self.with_category(whole, Category::Xvalue) };
                let has_member = self
                    .lookup_member(class, Key::Identifier(sym::GET), Wanted::Any, site.at)?
                    .functions()
                    .iter()
                    .any(|get| get.kind == DeclKind::FunctionTemplate);
                let value = self.call_by_name(sym::GET, Some(self.slice(&written[..1])), whole, has_member, site)?;
                let ty = self.type_of(alias)?;
                let reference =
                    if value.is_lvalue() { self.store.lvalue_reference(ty) } else { self.store.rvalue_reference(ty) };
                return Ok((self.hidden_variable(reference, Operand::Expr(value), site)?.1, ty));
            }
            for base in self.all_bases(class)? {
                if self.fields(class)?.is_empty() {
                    class = base.class;
                }
            }
            let Some(&field) = self.fields(class)?.get(index as usize) else {
                return self.ill(site.at, "`{}` has too few members", whole.ty);
            };
            let member = self.field_access(whole, field, site)?;
            Ok((member, if self.type_of(field)?.is_reference() { self.type_of(field)? } else { member.ty }))
        })
    }
}

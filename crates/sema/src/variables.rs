//! Variables and fields: their types, initializers and constant values.

use crate::decl::Declared;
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
    pub bindings: Table<'a, Decl<'a>, (&'a Expr<'a>, Type<'a>)>,
}

pub(crate) fn style_of(initializer: ast::Initializer) -> Style {
    if matches!(initializer, ast::Initializer::Equals(_)) {
        Style::Copy
    } else {
        Style::Direct
    }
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
                let context = ScopeKind::Context(Context::DefaultArgument {
                    function: info.scope.owner,
                    index: index.into(),
                });
                Ok(syntax
                    .default
                    .map(|span| (ast::Initializer::Equals(span), self.scope(info.scope, context))))
            }),
            Source::Entry(_) | Source::Decomposed(..) => self.variables.syntax.get_reentrant(decl, || {
                let mut found = self
                    .declarator(decl)?
                    .init
                    .initializer
                    .map(|initializer| (initializer, info.scope));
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
                    (
                        initializer,
                        self.scope(scope, ScopeKind::Context(Context::Initializer(decl))),
                    )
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
        self.variables.operands.get_reentrant(decl, || {
            Ok(self.slice(&self.operands(self.parse_initializer(initializer, scope)?, scope)?))
        })
    }

    pub(crate) fn variable_type(&self, decl: Decl<'a>) -> Answer<'a, Type<'a>> {
        let info = self.info(decl);
        let site = Site {
            scope: info.scope,
            at: decl.at,
        };
        let (declared, is_constexpr) = match info.source {
            Source::Binding { .. } => return Ok(self.binding(decl)?.1),
            Source::InitCapture(capture) => {
                let auto = self.store.auto();
                (
                    if capture.by_reference {
                        self.store.lvalue_reference(auto)
                    } else {
                        auto
                    },
                    false,
                )
            }
            _ => {
                let declared = self.declarator(decl)?;
                let ty = self.declared_type(declared.specifiers, &declared.init.declarator, info.scope)?;
                let is_caught = self.tokens.before(declared.specifiers.span.start.saturating_sub(1)) == sym::CATCH;
                (
                    if is_caught && (ty.is_array() || ty.is_function()) {
                        self.store.decayed(ty)
                    } else {
                        ty
                    },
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
                    self.initialize(declared, operand, Style::Copy, Site { scope, ..site })?
                        .ty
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
        Ok(self.store.qualified(
            ty,
            if is_constexpr { Quals::CONST } else { Quals::empty() } | declared.cv(),
        ))
    }

    /// An array that is first declared without a bound has one only after the declaration that gives it, \[dcl.array\].
    pub(crate) fn type_at(&self, variable: Decl<'a>, site: Site<'a>) -> Answer<'a, Type<'a>> {
        let (ty, info) = (self.type_of(variable)?, self.info(variable));
        if !ty.is_array() || variable.kind != DeclKind::Variable || !matches!(info.source, Source::Entry(_)) {
            return Ok(ty);
        }
        let written =
            |declared: Declared<'a>, scope| self.declared_type(declared.specifiers, &declared.init.declarator, scope);
        let own = self.declarator(variable)?;
        if own.init.initializer.is_some() || variable.specializes.is_some() {
            return Ok(ty);
        }
        let mut known = written(own, info.scope)?;
        for other in self
            .namesakes(variable)?
            .iter()
            .filter(|other| other.entry.kind == EntryKind::Value && !other.is_specialization())
        {
            if matches!(known.kind, TypeKind::Array(_, Bound::Unknown))
                && (other.entry.at < site.at || site.scope.is_templated)
            {
                let declared = self.entry_declarator(other.entry, other.scope)?;
                known = if declared.init.initializer.is_some() {
                    ty
                } else {
                    written(declared, other.scope)?
                };
            }
        }
        Ok(known)
    }

    pub(crate) fn initializer(&self, decl: Decl<'a>) -> Answer<'a, Option<&'a Expr<'a>>> {
        let info = self.info(decl);
        let site = Site {
            scope: info.scope,
            at: decl.at,
        };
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
        self.variables
            .initializers
            .get(decl, || self.cycle(decl), || self.instantiating(decl, compute))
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
            let Some(initializer) = self.initializer(variable)? else {
                return Ok(None);
            };
            self.mark_instantiated(variable);
            let value = self.in_frame(variable, variable.at, false, || {
                usn_constant::evaluate_variable(self.program(), variable, initializer)
            });
            if variable.has(DeclFlags::CONSTEXPR) {
                value.map(Some).map_err(Failure::hardened)
            } else {
                attempt(value)
            }
        };
        self.variables.values.get(variable, || Ok(None), compute)
    }

    pub(crate) fn has_deduced_type(&self, variable: Decl<'a>) -> Answer<'a, bool> {
        Ok(matches!(
            self.declarator(variable)?.specifiers.ty,
            ast::TypeSpecifier::Auto { .. }
        ))
    }

    /// \[expr.const\].
    pub(crate) fn is_potentially_constant(&self, variable: Decl<'a>) -> Answer<'a, bool> {
        if variable.kind != DeclKind::Variable || matches!(self.info(variable).source, Source::RangeElement(..)) {
            return Ok(false);
        }
        let ty = self.type_of(variable)?;
        Ok(variable.has(DeclFlags::CONSTEXPR)
            || ty.is_reference()
            || ty.quals & Quals::CV == Quals::CONST && (ty.is_integer() || ty.is_enum())
            || ty.quals.contains(Quals::CONST) && self.is_constexpr_elsewhere(variable)?)
    }

    /// Whether only its definition says `constexpr`, as that of `std::strong_ordering::less` does.
    fn is_constexpr_elsewhere(&self, variable: Decl<'a>) -> Answer<'a, bool> {
        if variable.specializes.is_none() && variable.has(DeclFlags::STATIC | DeclFlags::EXTERN) {
            for other in self.namesakes(variable)? {
                if other.entry.kind == EntryKind::Value
                    && other.entry.heads.is_empty()
                    && !other.is_instantiation()
                    && self
                        .entry_declarator(other.entry, other.scope)?
                        .flags()
                        .contains(DeclFlags::CONSTEXPR)
                {
                    return Ok(true);
                }
            }
        }
        Ok(false)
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
        Ok((
            variable,
            self.typed(ExprKind::Variable(variable), self.store.lvalue_reference(ty), site.at),
        ))
    }
}

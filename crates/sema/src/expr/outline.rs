//! The type of an expression whose value depends on a template parameter, \[temp.dep.expr\].
//!
//! In `f(N + 1)`, the argument is an `int` whatever `N` is, so the call is resolved where the template is defined.

use crate::prelude::*;

#[derive(Clone, Copy)]
pub(crate) enum Outline<'a> {
    /// With stand-ins for the values that are not known.
    Typed(Operand<'a>),
    TypeDependent,
    /// It may have a type, which is not worked out.
    Unknown,
}

impl<'a> Sema<'a> {
    pub(crate) fn outline(&self, expr: &'a ast::Expr<'a>, scope: Scope<'a>) -> Answer<'a, Outline<'a>> {
        use ast::ExprKind as K;
        let site = Site {
            scope,
            at: expr.span.start,
        };
        match expr.kind {
            K::Parenthesized(inner) => self.outline(inner, scope),
            K::Prefix(operator, operand) if operator != Operator::Amp => {
                self.outline_with(&[operand], scope, |parts| {
                    self.unary(operator, parts[0], false, site).map(typed)
                })
            }
            K::Binary(operator, left, right) => self.outline_with(&[left, right], scope, |parts| {
                self.binary(operator, parts[0], parts[1], site).map(typed)
            }),
            K::Expansion(_) | K::Designated(..) if !self.is_dependent_text(expr.span, scope)? => Ok(Outline::Unknown),
            _ if !self.is_dependent_text(expr.span, scope)? => self.operand(expr, scope).map(Outline::Typed),
            K::Name(name) => self.outline_name(name, scope),
            K::Sizeof(_) | K::Alignof(_) | K::SizeofPack(..) | K::Offsetof { .. } => {
                Ok(self.outline_of(self.size_type(), site.at))
            }
            K::Noexcept(_) | K::Requires { .. } => Ok(self.outline_of(self.builtin(Builtin::Bool), site.at)),
            K::Builtin { name, .. } if ["__is_", "__has_"].iter().any(|stem| self.text(name).starts_with(stem)) => {
                Ok(self.outline_of(self.builtin(Builtin::Bool), site.at))
            }
            K::Construct {
                ty,
                arguments,
                is_braced,
            } if !self.is_dependent_text(ty.span, scope)? => {
                let ty = self.read_type(ty, scope)?;
                match self.outline_construction(ty, arguments, is_braced, site)? {
                    made @ Outline::Typed(_) => Ok(made),
                    _ => Ok(self.outline_of(ty, site.at)),
                }
            }
            K::Cast { ty, .. } | K::Construct { ty, .. } => Ok(self.outline_of(self.read_type(ty, scope)?, site.at)),
            K::Conditional {
                condition,
                then: Some(then),
                otherwise,
            } => self.outline_with(&[condition, then, otherwise], scope, |parts| {
                Ok(match *parts {
                    [_, Operand::Expr(a), Operand::Expr(b)] if a.ty.bare() == b.ty.bare() => {
                        self.outline_of(a.ty.bare(), site.at)
                    }
                    [_, a @ Operand::Expr(x), b @ Operand::Expr(y)] if x.ty.is_arithmetic() && y.ty.is_arithmetic() => {
                        typed(self.binary(Operator::Plus, a, b, site)?)
                    }
                    _ => Outline::Unknown,
                })
            }),
            K::Call { callee, arguments } => self.outline_with(arguments, scope, |operands| {
                if self.is_dependent_text(callee.span, scope)? {
                    return self.outline_with(&[callee], scope, |_| Ok(Outline::Unknown));
                }
                self.call_with(callee, || Ok(Few::from_slice(operands)), site)
                    .map(typed)
            }),
            K::Member { object, name, .. } if name.arguments.is_none() => {
                self.outline_with(&[object], scope, |_| Ok(Outline::Unknown))
            }
            K::Braced(elements) => self.outline_with(elements, scope, |_| Ok(Outline::Unknown)),
            _ => Ok(Outline::TypeDependent),
        }
    }

    /// An object of a type that depends on nothing, made from these arguments.
    pub(crate) fn outline_construction(
        &self,
        ty: Type<'a>,
        arguments: &[&'a ast::Expr<'a>],
        is_braced: bool,
        site: Site<'a>,
    ) -> Answer<'a, Outline<'a>> {
        let (arguments, is_braced) = match *arguments {
            [
                &ast::Expr {
                    kind: ast::ExprKind::Braced(elements),
                    ..
                },
            ] if !is_braced => (elements, true),
            _ => (arguments, is_braced),
        };
        self.outline_with(arguments, site.scope, |operands| {
            let list = [Operand::List(self.alloc(List {
                elements: self.slice(operands),
                designators: &[],
                at: site.at,
            }))];
            self.functional_cast(ty, if is_braced { &list } else { operands }, is_braced, site)
                .map(typed)
        })
    }

    fn outline_with(
        &self,
        parts: &[&'a ast::Expr<'a>],
        scope: Scope<'a>,
        whole: impl FnOnce(&[Operand<'a>]) -> Answer<'a, Outline<'a>>,
    ) -> Answer<'a, Outline<'a>> {
        let mut operands = Few::new();
        for part in parts {
            match self.outline(part, scope)? {
                Outline::Typed(operand) => operands.push(operand),
                Outline::TypeDependent => return Ok(Outline::TypeDependent),
                Outline::Unknown => {}
            }
        }
        if operands.len() == parts.len() {
            whole(&operands)
        } else {
            Ok(Outline::Unknown)
        }
    }

    fn outline_of(&self, ty: Type<'a>, at: Pos) -> Outline<'a> {
        let is_open = ty.is_dependent || self.placeholder(ty).is_some();
        if is_open {
            Outline::TypeDependent
        } else {
            typed(self.stand_in(ty, at))
        }
    }

    fn outline_name(&self, name: &'a ast::Name<'a>, scope: Scope<'a>) -> Answer<'a, Outline<'a>> {
        if name
            .qualifier
            .map_or(Ok(false), |qualifier| self.is_dependent_text(qualifier.span, scope))?
        {
            return Ok(Outline::TypeDependent);
        }
        Ok(match self.lookup_name(name, scope, Wanted::Any)? {
            Found::Argument(formal, _) if let Some(ast::TemplateParameterKind::Value(declared)) = formal.kind() => {
                self.outline_of(self.read_type(declared, scope)?, name.at)
            }
            Found::Decl(constant) if self.has_stated_type(constant)? => self.outline_of(
                self.store.lvalue_reference(self.type_of(constant)?.without_reference()),
                name.at,
            ),
            Found::Decl(concept) if concept.kind == DeclKind::Concept => {
                self.outline_of(self.builtin(Builtin::Bool), name.at)
            }
            _ => Outline::TypeDependent,
        })
    }

    /// A local whose type is spelled out, though its value may depend on a parameter.
    fn has_stated_type(&self, variable: Decl<'a>) -> Answer<'a, bool> {
        let info = self.info(variable);
        let (DeclKind::Variable, Source::Local(declared)) = (variable.kind, info.source) else {
            return Ok(false);
        };
        let ty = self.declared_type(declared.specifiers, &declared.init.declarator, info.scope)?;
        Ok(!ty.is_dependent && !ty.is_array() && self.placeholder(ty).is_none())
    }
}

fn typed<'a>(expr: &'a Expr<'a>) -> Outline<'a> {
    Outline::Typed(Operand::Expr(expr))
}

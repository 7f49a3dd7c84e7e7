//! \[GNU\] The alignment that a typedef gives a type.
//!
//! After `typedef int I __attribute__((aligned(2)))`, `I` is `int` in every name, but not in a layout. Types here are
//! canonical, so the typedef is found again in the syntax: through other typedefs, `decltype`, `auto` and captures.
//! An argument of a class or function template has lost it, as it has in Clang.

use crate::prelude::*;

/// A type, and the alignment that a typedef gave it. What is declared with the typedef may only point to that type.
#[derive(Clone, Copy)]
pub(crate) struct Realigned<'a> {
    ty: Type<'a>,
    bytes: u64,
}

type Traced<'a> = Answer<'a, Option<Realigned<'a>>>;

impl<'a> Sema<'a> {
    pub(crate) fn typedef_alignment(&self, decl: Decl<'a>) -> Answer<'a, Option<u64>> {
        Ok(self.alignment_for(self.realigned_decl(decl)?, self.type_of(decl)?))
    }

    /// The alignment, if this is the typedef's type, an array of it or a reference to either.
    pub(crate) fn alignment_for(&self, realigned: Option<Realigned<'a>>, ty: Type<'a>) -> Option<u64> {
        let Realigned { ty: named, bytes } = realigned?;
        let mut levels = std::iter::successors(Some(ty.without_reference()), |ty| ty.element());
        levels
            .any(|level| self.store.unqualified(level) == self.store.unqualified(named))
            .then_some(bytes)
    }

    pub(crate) fn realigned_specifiers(&self, specifiers: &'a ast::Specifiers<'a>, scope: Scope<'a>) -> Traced<'a> {
        match specifiers.ty {
            ast::TypeSpecifier::Named(name) => match (self.lookup_name(name, scope, Wanted::Types)?, name.arguments) {
                (Found::Decl(alias), None) if alias.kind == DeclKind::Alias => self.realigned_decl(alias),
                (Found::Decl(alias), Some(arguments)) if alias.kind == DeclKind::AliasTemplate => {
                    self.realigned_alias(alias, arguments, Site { scope, at: name.at })
                }
                _ => Ok(None),
            },
            ast::TypeSpecifier::Typeof(ast::TypeOrExpr::Type(ty)) => self.realigned_specifiers(ty.specifiers, scope),
            ast::TypeSpecifier::Decltype(operand) | ast::TypeSpecifier::Typeof(ast::TypeOrExpr::Expr(operand)) => {
                // A field may be named with no object here.
                if let ast::ExprKind::Name(name) = operand.kind {
                    let found = self.lookup_name(name, scope, Wanted::Any)?;
                    return if let Found::Decl(decl) = found {
                        self.realigned_decl(decl)
                    } else {
                        Ok(None)
                    };
                }
                self.realigned_operand(operand, scope)
            }
            _ => Ok(None),
        }
    }

    /// Only the syntax of a cast has its typedef.
    pub(crate) fn realigned_operand(&self, operand: &'a ast::Expr<'a>, scope: Scope<'a>) -> Traced<'a> {
        match self.realigned_cast(operand, scope)? {
            None => self.realigned_expr(self.unevaluated_expr(operand, scope)?),
            cast => Ok(cast),
        }
    }

    fn realigned_cast(&self, operand: &'a ast::Expr<'a>, scope: Scope<'a>) -> Traced<'a> {
        use ast::ExprKind as K;
        match operand.kind {
            K::Cast { ty, .. } | K::Construct { ty, .. } | K::New(&ast::New { ty, .. }) => {
                self.realigned_specifiers(ty.specifiers, scope)
            }
            K::Parenthesized(inner) | K::Prefix(Operator::Star, inner) | K::Binary(Operator::Index, inner, _) => {
                self.realigned_cast(inner, scope)
            }
            _ => Ok(None),
        }
    }

    fn realigned_expr(&self, mut expr: &'a Expr<'a>) -> Traced<'a> {
        loop {
            expr = match expr.kind {
                ExprKind::Variable(decl) | ExprKind::Field(_, decl) => return self.realigned_decl(decl),
                ExprKind::Call { function, .. } => return self.realigned_decl(function),
                ExprKind::Convert(Conversion::Load | Conversion::Adjust | Conversion::ArrayToPointer, inner)
                | ExprKind::Dereference(inner)
                | ExprKind::AddressOf(inner)
                | ExprKind::Materialize(inner) => inner,
                ExprKind::Binary(Operator::Plus | Operator::Minus, pointer, _) if pointer.ty.is_pointer() => pointer,
                _ => return Ok(None),
            };
        }
    }

    fn realigned_decl(&self, decl: Decl<'a>) -> Traced<'a> {
        use DeclKind::{Alias, Field, Function, Parameter, Variable};
        self.step(decl.at)?;
        let info = self.info(decl);
        if decl.kind == Alias
            && let Some(bytes) = self.requested_alignment(decl)?
        {
            return Ok(Some(Realigned {
                ty: self.type_of(decl)?,
                bytes,
            }));
        }
        let initial = || {
            if let Some((initializer, scope)) = self.initial_syntax(decl)?
                && let [only] = self.parse_initializer(initializer, scope)?
                && let cast @ Some(_) = self.realigned_cast(only, scope)?
            {
                return Ok(cast);
            }
            self.initializer(decl)?
                .map_or(Ok(None), |value| self.realigned_expr(value))
        };
        let specifiers = match (decl.kind, info.source) {
            (Field, Source::Implicit) if let Some(closure) = decl.class().filter(|it| it.has(DeclFlags::CLOSURE)) => {
                let capture = self.captures(closure)?.iter().find(|capture| capture.field == decl);
                return capture
                    .and_then(|capture| capture.variable)
                    .map_or(Ok(None), |it| self.realigned_decl(it));
            }
            (Variable, Source::InitCapture(_)) => return initial(),
            (Parameter, Source::Parameter { syntax, .. }) if !syntax.ty.declarator.is_pack => syntax.ty.specifiers,
            (Alias | Field | Function | Variable, Source::Entry(_) | Source::Local(_) | Source::RangeElement(..)) => {
                self.declarator(decl)?.specifiers
            }
            _ => return Ok(None),
        };
        match specifiers.ty {
            ast::TypeSpecifier::Auto { .. } if decl.kind == Variable => initial(),
            _ => self.realigned_specifiers(specifiers, info.scope),
        }
    }

    /// An alias template keeps the typedef that its pattern names, or that an argument does.
    fn realigned_alias(
        &self,
        alias: Decl<'a>,
        arguments: &'a [ast::TemplateArgument<'a>],
        site: Site<'a>,
    ) -> Traced<'a> {
        let pattern = self.declarator(alias)?.specifiers;
        let template = self.template(alias)?;
        let Some(args) = self.all_arguments(template, &self.written_arguments(arguments, site.scope)?, site)? else {
            return Ok(None);
        };
        let scope = self.bind(template.outer, template.formals, args);
        let ast::TypeSpecifier::Named(name) = pattern.ty else {
            return self.realigned_specifiers(pattern, scope);
        };
        let Found::Argument(_, Arg::Type(meant)) = self.lookup_name(name, scope, Wanted::Types)? else {
            return self.realigned_specifiers(pattern, scope);
        };
        for argument in arguments.iter().take_while(|argument| !argument.is_expansion) {
            if let ast::TypeOrExpr::Type(ty) = argument.value
                && self.read_type(ty, site.scope)? == meant
            {
                return self.realigned_specifiers(ty.specifiers, site.scope);
            }
        }
        Ok(None)
    }
}

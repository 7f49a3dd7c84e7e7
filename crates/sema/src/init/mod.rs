//! Initialization, \[dcl.init\], and the conversions that it is made of.
//!
//! Overload resolution only asks for a [`Sequence`], which builds nothing. The winner's arguments are then initialized.

mod aggregate;
mod list;
mod sequence;
mod standard;

pub(crate) use standard::holds_all_values;
mod user;

pub(crate) use sequence::{Form, Sequence};
pub(crate) use standard::{includes, is_null_constant, is_number, is_unscoped_enum};
pub(crate) use user::{ConversionKey, Purpose};

use crate::overload::{Call, Choice, Resolution};
use crate::prelude::*;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Style {
    Copy,
    Direct,
}

/// Whether two functions, or pointers to them, are called in different ways.
fn differ_in_convention<'a>(first: Type<'a>, second: Type<'a>) -> bool {
    let convention = |ty: Type<'a>| Some(ty.pointee().unwrap_or(ty).function()?.convention);
    convention(first)
        .zip(convention(second))
        .is_some_and(|(first, second)| first != second)
}

impl<'a> Sema<'a> {
    /// What initializes an object or a reference of this type: a prvalue or a glvalue.
    pub(crate) fn initialize(
        &self,
        ty: Type<'a>,
        operand: Operand<'a>,
        style: Style,
        site: Site<'a>,
    ) -> Answer<'a, &'a Expr<'a>> {
        let expr = match operand {
            Operand::Expr(expr) => expr,
            Operand::List(list) => return self.list_initialize(ty, list, style, site),
            Operand::Overloads(overloads) => match self.select_overload(overloads, ty)? {
                Some(expr) => expr,
                None if ty.is_class() && style == Style::Direct => return self.construct(ty, &[operand], style, site),
                None => match self
                    .constructor_sequence(ty, operand, site)?
                    .map(|sequence| sequence.form)
                {
                    Some(Form::User(constructor)) => {
                        self.apply_user(ty.without_reference(), constructor, operand, site)?
                    }
                    _ => return self.ill(site.at, "none of these functions converts to `{}`", ty),
                },
            },
        };
        match ty.kind {
            TypeKind::LvalueReference(_) | TypeKind::RvalueReference(_) => self.bind_reference(ty, expr, style, site),
            TypeKind::Class(_) => self.construct(ty, &[Operand::Expr(expr)], style, site),
            TypeKind::Array(..) => self
                .string_initialize(ty, expr)
                .map_or_else(|| self.inconvertible(ty, site), Ok),
            TypeKind::Builtin(Builtin::Bool) if style == Style::Direct && expr.ty.is(Builtin::Nullptr) => {
                Ok(self.convert(Conversion::ToBool, self.prvalue(expr), ty.bare()))
            }
            _ if expr.ty.is_class() => self.initialize(
                ty,
                Operand::Expr(self.user_convert(ty, expr, style, site)?),
                Style::Copy,
                site,
            ),
            _ => match self.standard_conversion(ty, expr)?.filter(|_| ty.is_object()) {
                Some(sequence) => self.apply_standard(ty, sequence.step, expr, site),
                None if differ_in_convention(ty, expr.ty) => self.reject(
                    Code::CallingConvention,
                    site.at,
                    "this function has another calling convention than `{}`",
                    ty,
                ),
                None => self.inconvertible(ty, site),
            },
        }
    }

    fn inconvertible<T>(&self, ty: Type<'a>, site: Site<'a>) -> Answer<'a, T> {
        self.ill(site.at, "this does not convert to `{}`", ty)
    }

    fn user_convert(&self, ty: Type<'a>, expr: &'a Expr<'a>, style: Style, site: Site<'a>) -> Answer<'a, &'a Expr<'a>> {
        let purpose = if style == Style::Direct {
            Purpose::DirectValue
        } else {
            Purpose::Value
        };
        match self
            .user_sequence(ty, expr, purpose, site)?
            .map(|sequence| sequence.form)
        {
            Some(Form::User(function)) => self.apply_user(ty, function, Operand::Expr(expr), site),
            _ => self.inconvertible(ty, site),
        }
    }

    pub(crate) fn initialize_from(
        &self,
        ty: Type<'a>,
        operands: &[Operand<'a>],
        initializer: ast::Initializer,
        site: Site<'a>,
    ) -> Answer<'a, &'a Expr<'a>> {
        match (initializer, operands) {
            (ast::Initializer::Equals(_) | ast::Initializer::Braces(_), &[only]) => {
                self.initialize(ty, only, crate::variables::style_of(initializer), site)
            }
            _ => self.construct(ty, operands, Style::Direct, site),
        }
    }

    /// \[dcl.init.ref\].
    fn bind_reference(
        &self,
        reference: Type<'a>,
        expr: &'a Expr<'a>,
        style: Style,
        site: Site<'a>,
    ) -> Answer<'a, &'a Expr<'a>> {
        let referent = reference.without_reference();
        if self.binds_directly(reference, expr)? && self.designated_width(expr)?.is_none() {
            let object = self.glvalue(expr);
            if let Some((derived, base)) = expr
                .ty
                .class()
                .zip(referent.class())
                .filter(|(derived, base)| derived != base)
            {
                self.check_base_access(derived, base, site.at, site.scope)?;
            }
            return referent
                .class()
                .map_or(Ok(object), |class| self.as_base(object, class, site));
        }
        let is_related = self.is_related(referent, expr.ty)?;
        let purpose = if style == Style::Direct {
            Purpose::DirectBinding
        } else {
            Purpose::Binding
        };
        if !is_related
            && expr.ty.is_class()
            && let Some(Form::User(function)) = self
                .user_sequence(reference, expr, purpose, site)?
                .map(|sequence| sequence.form)
        {
            return self.bind_reference(
                reference,
                self.apply_user(referent, function, Operand::Expr(expr), site)?,
                Style::Copy,
                site,
            );
        }
        let is_unfit = is_related
            && (expr.is_lvalue() && !reference.is_lvalue_reference() || !includes(referent.cv(), expr.ty.cv()));
        if is_unfit || !sequence::takes_rvalues(reference) || referent.is_array() || referent.is_function() {
            return self.ill(site.at, "`{}` cannot bind to this", reference);
        }
        Ok(self.glvalue(self.initialize(referent, Operand::Expr(expr), Style::Copy, site)?))
    }

    /// An array of characters from a string literal, \[dcl.init.string\].
    fn string_initialize(&self, ty: Type<'a>, expr: &'a Expr<'a>) -> Option<&'a Expr<'a>> {
        let (ExprKind::String(units), TypeKind::Array(element, bound)) = (expr.kind, ty.kind) else {
            return None;
        };
        let is_narrow = |ty: Type<'a>| {
            matches!(
                ty.builtin(),
                Some(Builtin::Char | Builtin::SignedChar | Builtin::UnsignedChar | Builtin::Char8)
            )
        };
        let unit = expr.ty.innermost_element();
        let ty = if bound == Bound::Unknown {
            self.store.array(element, units.len() as u64)
        } else {
            ty
        };
        (element.bare() == unit.bare() || is_narrow(element) && is_narrow(unit)).then(|| {
            self.alloc(Expr {
                ty,
                category: Category::Prvalue,
                ..*expr
            })
        })
    }

    /// Initialization from a parenthesized list, or of a class from one expression.
    pub(crate) fn construct(
        &self,
        ty: Type<'a>,
        operands: &[Operand<'a>],
        style: Style,
        site: Site<'a>,
    ) -> Answer<'a, &'a Expr<'a>> {
        let Some(class) = ty.class() else {
            return match operands {
                [] => self.value_initialize(ty, site),
                [
                    Operand::Expr(Expr {
                        kind: ExprKind::String(_),
                        ..
                    })
                    | Operand::List(_),
                ] => self.initialize(ty, operands[0], style, site),
                _ if ty.is_array() && self.is_cxx20() => self.aggregate_from_parentheses(ty, operands, site),
                &[only] => self.initialize(ty, only, style, site),
                _ => self.ill(site.at, "`{}` takes one initializer", ty),
            };
        };
        if let &[Operand::Expr(only)] = operands {
            if !only.is_glvalue() && only.ty.bare() == ty.bare() {
                return Ok(only);
            }
            if style == Style::Copy && !self.is_derived(ty, only.ty)? {
                let converted = self.user_convert(ty, only, style, site)?;
                return self.construct(ty, &[Operand::Expr(converted)], Style::Direct, site);
            }
        }
        self.require_complete(ty, site.at)?;
        let mut resolution = Resolution::new(self, site);
        resolution.add_constructors(
            class,
            Call {
                arguments: operands,
                allows_explicit: style == Style::Direct,
                ..Call::default()
            },
            |_| Ok(true),
        )?;
        match (resolution.choose()?, operands) {
            (Choice::Best(best), _) => self.call_chosen_constructor(ty, best.function, operands, style, site),
            (Choice::Nothing, [_, ..]) if self.is_cxx20() && style == Style::Direct && self.is_aggregate(ty)? => {
                self.aggregate_from_parentheses(ty, operands, site)
            }
            (choice, _) => self.unresolved_call(&choice, site.at, class),
        }
    }

    /// The one argument of a copy or move constructor, if it is of an unrelated class. In direct-initialization it may
    /// go through an explicit conversion function, \[over.match.copy\].
    pub(crate) fn copied_by_conversion(
        &self,
        constructor: Decl<'a>,
        operands: &[Operand<'a>],
    ) -> Answer<'a, Option<&'a Expr<'a>>> {
        let &[Operand::Expr(source)] = operands else {
            return Ok(None);
        };
        if constructor.name != Name::Constructor || constructor.specializes.is_some() || !source.ty.is_class() {
            return Ok(None);
        }
        Ok(
            match self
                .signature(constructor)?
                .parameters
                .first()
                .and_then(|first| first.referent())
            {
                Some(own) if own.class() == constructor.class() && !self.is_related(own, source.ty)? => Some(source),
                _ => None,
            },
        )
    }

    fn call_chosen_constructor(
        &self,
        ty: Type<'a>,
        constructor: Decl<'a>,
        operands: &[Operand<'a>],
        style: Style,
        site: Site<'a>,
    ) -> Answer<'a, &'a Expr<'a>> {
        let Some(source) = self.copied_by_conversion(constructor, operands)? else {
            return self.call_constructor(ty, constructor, operands, site);
        };
        let bound = self.bind_reference(self.signature(constructor)?.parameters[0], source, style, site)?;
        self.call_constructor(ty, constructor, &[Operand::Expr(bound)], site)
    }

    pub(crate) fn call_constructor(
        &self,
        ty: Type<'a>,
        constructor: Decl<'a>,
        operands: &[Operand<'a>],
        site: Site<'a>,
    ) -> Answer<'a, &'a Expr<'a>> {
        let Some(class) = ty.class() else {
            return self.inconvertible(ty, site);
        };
        self.check_usable(constructor, Some(class), site)?;
        let arguments = self.call_arguments(constructor, operands, site)?;
        let zeroes_first = operands.is_empty() && constructor.has(DeclFlags::DEFAULTED);
        let own = self.own_constructor(class, constructor)?;
        if own != constructor {
            self.check_usable(own, Some(class), site)?;
        }
        Ok(self.typed(
            ExprKind::Construct {
                constructor: own,
                arguments,
                zeroes_first,
            },
            ty,
            site.at,
        ))
    }

    pub(crate) fn value_initialize(&self, ty: Type<'a>, site: Site<'a>) -> Answer<'a, &'a Expr<'a>> {
        match ty.kind {
            TypeKind::Class(_) => self.construct(ty, &[], Style::Direct, site),
            TypeKind::Array(element, _) if ty.innermost_element().is_class() => {
                Ok(self.filled(ty, self.value_initialize(element, site)?))
            }
            _ if ty.is_reference() || ty.is_function() => self.ill(site.at, "`{}` needs an initializer", ty),
            _ => Ok(self.typed(ExprKind::Zero, ty, site.at)),
        }
    }

    pub(crate) fn default_initialize(&self, ty: Type<'a>, site: Site<'a>) -> Answer<'a, &'a Expr<'a>> {
        match ty.kind {
            TypeKind::Class(_) => self
                .construct(ty, &[], Style::Direct, site)
                .map(|value| match value.kind {
                    ExprKind::Construct {
                        constructor, arguments, ..
                    } => self.typed(
                        ExprKind::Construct {
                            constructor,
                            arguments,
                            zeroes_first: false,
                        },
                        ty,
                        site.at,
                    ),
                    _ => value,
                }),
            TypeKind::Array(element, _) if ty.innermost_element().is_class() => {
                Ok(self.filled(ty, self.default_initialize(element, site)?))
            }
            _ => Ok(self.typed(ExprKind::Uninitialized, ty, site.at)),
        }
    }

    fn filled(&self, array: Type<'a>, filler: &'a Expr<'a>) -> &'a Expr<'a> {
        self.typed(
            ExprKind::Aggregate {
                elements: &[],
                filler: Some(filler),
            },
            array,
            filler.at,
        )
    }

    /// The operand of `if`, `!`, `&&` and the like.
    pub(crate) fn condition(&self, operand: Operand<'a>, site: Site<'a>) -> Answer<'a, &'a Expr<'a>> {
        self.initialize(self.builtin(Builtin::Bool), operand, Style::Direct, site)
    }
}

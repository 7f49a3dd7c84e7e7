//! Making typed expressions, changing their value category, \[basic.lval\], and evaluating them.

use crate::prelude::*;

impl<'a> Sema<'a> {
    /// A reference type gives a glvalue of what it refers to.
    pub(crate) fn typed(&self, kind: ExprKind<'a>, ty: Type<'a>, at: Pos) -> &'a Expr<'a> {
        let (ty, category) = match ty.kind {
            TypeKind::RvalueReference(referent) if !referent.is_function() => (referent, Category::Xvalue),
            TypeKind::LvalueReference(referent) | TypeKind::RvalueReference(referent) => (referent, Category::Lvalue),
            TypeKind::Function(_) => (ty, Category::Lvalue),
            TypeKind::Class(_) | TypeKind::Array(..) => (ty, Category::Prvalue),
            _ => (ty.bare(), Category::Prvalue),
        };
        self.alloc(Expr { kind, ty, category, at })
    }

    /// What a call of a function with this result would be. It is never constant.
    pub(crate) fn stand_in(&self, ty: Type<'a>, at: Pos) -> &'a Expr<'a> {
        self.runtime(sym::DECLTYPE, &[], ty, at)
    }

    pub(super) fn runtime(&self, keyword: Symbol, operands: &[&'a Expr<'a>], ty: Type<'a>, at: Pos) -> &'a Expr<'a> {
        self.typed(ExprKind::Runtime(keyword, self.slice(operands)), ty, at)
    }

    pub(crate) fn convert(&self, conversion: Conversion<'a>, operand: &'a Expr<'a>, ty: Type<'a>) -> &'a Expr<'a> {
        self.typed(ExprKind::Convert(conversion, operand), ty, operand.at)
    }

    pub(crate) fn with_category(&self, glvalue: &'a Expr<'a>, category: Category) -> &'a Expr<'a> {
        self.alloc(Expr {
            kind: ExprKind::Convert(Conversion::Adjust, glvalue),
            category,
            ..*glvalue
        })
    }

    /// The second expression, after the first is evaluated.
    pub(crate) fn after(&self, first: &'a Expr<'a>, second: &'a Expr<'a>) -> &'a Expr<'a> {
        self.alloc(Expr {
            kind: ExprKind::Binary(Operator::Comma, first, second),
            ..*second
        })
    }

    /// The lvalue-to-rvalue, array-to-pointer and function-to-pointer conversions. A class stays as it is.
    pub(crate) fn prvalue(&self, expr: &'a Expr<'a>) -> &'a Expr<'a> {
        match expr.ty.kind {
            TypeKind::Array(element, _) => self.convert(
                Conversion::ArrayToPointer,
                self.glvalue(expr),
                self.store.pointer(element),
            ),
            TypeKind::Function(_) => self.convert(Conversion::FunctionToPointer, expr, self.store.pointer(expr.ty)),
            TypeKind::Class(_) => expr,
            TypeKind::Atomic(value) => self.convert(Conversion::Load, expr, value),
            _ if expr.is_glvalue() => self.convert(Conversion::Load, expr, expr.ty),
            _ => expr,
        }
    }

    /// \[conv.rval\].
    pub(crate) fn glvalue(&self, expr: &'a Expr<'a>) -> &'a Expr<'a> {
        if expr.is_glvalue() {
            expr
        } else {
            self.alloc(Expr {
                kind: ExprKind::Materialize(expr),
                category: Category::Xvalue,
                ..*expr
            })
        }
    }

    pub(crate) fn integer(&self, ty: Type<'a>, value: i128, at: Pos) -> &'a Expr<'a> {
        self.typed(ExprKind::Constant(self.alloc(Value::Integer(value))), ty, at)
    }

    pub(crate) fn boolean(&self, value: bool, at: Pos) -> &'a Expr<'a> {
        self.integer(self.builtin(Builtin::Bool), value.into(), at)
    }

    /// A template argument as an expression. One of class type is an object, \[temp.param\].
    pub(crate) fn constant_expr(&self, constant: &'a Constant<'a>, at: Pos) -> &'a Expr<'a> {
        if !constant.ty.is_class() {
            return self.typed(ExprKind::Constant(&constant.value), constant.ty, at);
        }
        let address = self.alloc(Address {
            base: AddressBase::Object(constant),
            path: &[],
            is_past_end: false,
        });
        self.typed(
            ExprKind::Constant(self.alloc(Value::Address(address))),
            self.store
                .lvalue_reference(self.store.qualified(constant.ty, Quals::CONST)),
            at,
        )
    }

    pub(crate) fn evaluate(&self, expr: &'a Expr<'a>) -> Answer<'a, Value<'a>> {
        self.mark_constant_evaluated(expr);
        usn_constant::evaluate(self.program(), expr)
    }

    /// A prvalue of an integer or an enumeration.
    pub(crate) fn integer_operand(&self, expr: &'a Expr<'a>, scope: Scope<'a>) -> Answer<'a, &'a Expr<'a>> {
        let is_integral = |ty: Type<'a>| ty.is_integer() || ty.is_enum();
        let value = self.contextually_convert(expr, is_integral, Site { scope, at: expr.at })?;
        if is_integral(value.ty) {
            Ok(value)
        } else {
            self.ill(expr.at, "`{}` is not an integer", expr.ty)
        }
    }

    pub(crate) fn integer_constant(&self, syntax: &'a ast::Expr<'a>, scope: Scope<'a>) -> Answer<'a, i128> {
        self.integer_value(self.integer_operand(self.expr(syntax, scope)?, scope)?)
    }

    pub(crate) fn integer_value(&self, expr: &'a Expr<'a>) -> Answer<'a, i128> {
        self.evaluate(expr)?.integer().map_or_else(
            || self.reject(Code::NotConstant, expr.at, "this is not a constant integer", ()),
            Ok,
        )
    }

    pub(crate) fn bool_constant(&self, syntax: &'a ast::Expr<'a>, scope: Scope<'a>) -> Answer<'a, bool> {
        Ok(self.integer_value(self.condition(
            self.operand(syntax, scope)?,
            Site {
                scope,
                at: syntax.span.start,
            },
        )?)? != 0)
    }
}

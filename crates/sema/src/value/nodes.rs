//! \[basic.lval\] and \[expr.const\]: making typed expressions, changing their value category, and evaluating them.
//!
//! No expression has a reference type. The reference becomes its category:
//!
//! ```cpp
//! int &&f(); void (&&g())();
//! using A = decltype((f())); using B = decltype((g()));  // an xvalue, but a function is always an lvalue
//! ```

use usn_base::{Code, Operator, Pos, Symbol, sym};
use usn_model::{
    Address, AddressBase, Answer, Category, Constant, Conversion, Expr, ExprKind, Quals, Type, TypeKind, Value,
};
use usn_syntax::ast;

use crate::context::{ExprResult, Scope, Sema, Site};
use crate::{conversion, expr, init, pending};

/// An expression of a declared type. A reference type gives a glvalue of what it refers to, \[expr.type\].
pub(crate) fn typed<'a>(sema: &Sema<'a>, kind: ExprKind<'a>, ty: Type<'a>, at: Pos) -> &'a Expr<'a> {
    let (ty, category) = match ty.kind {
        TypeKind::RvalueReference(referent) if !referent.is_function() => (referent, Category::Xvalue),
        TypeKind::LvalueReference(referent) | TypeKind::RvalueReference(referent) => (referent, Category::Lvalue),
        TypeKind::Function(_) => (ty, Category::Lvalue),
        TypeKind::Class(_) | TypeKind::Array(..) => (ty, Category::Prvalue),
        _ => (ty.bare(), Category::Prvalue),
    };
    sema.alloc(Expr { kind, ty, category, at })
}

pub(crate) fn lvalue<'a>(sema: &Sema<'a>, kind: ExprKind<'a>, ty: Type<'a>, at: Pos) -> &'a Expr<'a> {
    typed(sema, kind, sema.store.lvalue_reference(ty), at)
}

pub(crate) fn constant<'a>(sema: &Sema<'a>, value: Value<'a>, ty: Type<'a>, at: Pos) -> &'a Expr<'a> {
    typed(sema, ExprKind::Constant(sema.alloc(value)), ty, at)
}

/// What a call of a function with this result would be. It is never constant.
pub(crate) fn opaque<'a>(sema: &Sema<'a>, ty: Type<'a>, at: Pos) -> &'a Expr<'a> {
    runtime(sema, sym::DECLTYPE, &[], ty, at)
}

/// Like `std::declval<T &>()`.
pub(crate) fn opaque_lvalue<'a>(sema: &Sema<'a>, ty: Type<'a>, at: Pos) -> &'a Expr<'a> {
    opaque(sema, sema.store.lvalue_reference(ty), at)
}

/// An operation that is never constant, known by its keyword: `new`, `throw`, `typeid` and the like.
pub(crate) fn runtime<'a>(
    sema: &Sema<'a>,
    keyword: Symbol,
    operands: &[&'a Expr<'a>],
    ty: Type<'a>,
    at: Pos,
) -> &'a Expr<'a> {
    typed(sema, ExprKind::Runtime(keyword, sema.slice(operands)), ty, at)
}

pub(crate) fn convert<'a>(
    sema: &Sema<'a>,
    conversion: Conversion<'a>,
    operand: &'a Expr<'a>,
    ty: Type<'a>,
) -> &'a Expr<'a> {
    typed(sema, ExprKind::Convert(conversion, operand), ty, operand.at)
}

pub(crate) fn with_category<'a>(sema: &Sema<'a>, glvalue: &'a Expr<'a>, category: Category) -> &'a Expr<'a> {
    let (kind, ty, at) = (ExprKind::Convert(Conversion::Adjust, glvalue), glvalue.ty, glvalue.at);
    sema.alloc(Expr { kind, ty, category, at })
}

/// Another expression with the type, the category and the position of `like`.
pub(crate) fn with_kind<'a>(sema: &Sema<'a>, like: &Expr<'a>, kind: ExprKind<'a>) -> &'a Expr<'a> {
    sema.alloc(Expr { kind, ..*like })
}

/// The second expression, after the first is evaluated.
pub(crate) fn after<'a>(sema: &Sema<'a>, first: &'a Expr<'a>, second: &'a Expr<'a>) -> &'a Expr<'a> {
    with_kind(sema, second, ExprKind::Binary(Operator::Comma, first, second))
}

/// \[conv.lval\], \[conv.array\] and \[conv.func\]. A class stays as it is, since a constructor copies it.
pub(crate) fn prvalue<'a>(sema: &Sema<'a>, expr: &'a Expr<'a>) -> &'a Expr<'a> {
    match expr.ty.kind {
        TypeKind::Array(element, _) => {
            let array = glvalue(sema, expr);
            convert(sema, Conversion::ArrayToPointer, array, sema.store.pointer(element))
        }
        TypeKind::Function(_) => convert(sema, Conversion::FunctionToPointer, expr, sema.store.pointer(expr.ty)),
        TypeKind::Class(_) => expr,
        TypeKind::Atomic(value) => convert(sema, Conversion::Load, expr, value),
        _ if expr.is_glvalue() => convert(sema, Conversion::Load, expr, expr.ty),
        _ => expr,
    }
}

/// \[conv.rval\] Materializes a temporary for a prvalue.
pub(crate) fn glvalue<'a>(sema: &Sema<'a>, expr: &'a Expr<'a>) -> &'a Expr<'a> {
    if expr.is_glvalue() {
        return expr;
    }
    let (kind, category) = (ExprKind::Materialize(expr), Category::Xvalue);
    sema.alloc(Expr {
        kind,
        category,
        ..*expr
    })
}

pub(crate) fn integer<'a>(sema: &Sema<'a>, ty: Type<'a>, value: i128, at: Pos) -> &'a Expr<'a> {
    constant(sema, Value::Integer(value), ty, at)
}

/// A constant of type `std::size_t`.
pub(crate) fn size<'a>(sema: &Sema<'a>, value: i128, at: Pos) -> &'a Expr<'a> {
    integer(sema, sema.size_type(), value, at)
}

pub(crate) fn boolean<'a>(sema: &Sema<'a>, value: bool, at: Pos) -> &'a Expr<'a> {
    integer(sema, sema.bool(), value.into(), at)
}

/// A template argument as an expression. One of class type is an object, \[temp.param\].
pub(crate) fn constant_expr<'a>(sema: &Sema<'a>, constant: &'a Constant<'a>, at: Pos) -> &'a Expr<'a> {
    if !constant.ty.is_class() {
        return typed(sema, ExprKind::Constant(&constant.value), constant.ty, at);
    }
    let address = sema.alloc(Address {
        base: AddressBase::Object(constant),
        path: &[],
        is_past_end: false,
    });
    let ty = sema.store.qualified(constant.ty, Quals::CONST);
    lvalue(sema, ExprKind::Constant(sema.alloc(Value::Address(address))), ty, at)
}

pub(crate) fn evaluate<'a>(sema: &Sema<'a>, expr: &'a Expr<'a>) -> Answer<'a, Value<'a>> {
    pending::mark_constant_evaluated(sema, expr);
    usn_constant::evaluate(sema.program(), expr)
}

/// The operand as a prvalue of an integer or an enumeration.
pub(crate) fn integer_operand<'a>(sema: &Sema<'a>, expr: &'a Expr<'a>, scope: Scope<'a>) -> ExprResult<'a> {
    let is_integral = |ty: Type<'a>| ty.is_integer() || ty.is_enum();
    let value = conversion::contextually_convert(sema, expr, is_integral, Site::new(scope, expr.at))?;
    if !is_integral(value.ty) {
        return sema.ill(expr.at, "`{}` is not an integer", expr.ty);
    }
    Ok(value)
}

pub(crate) fn integer_constant<'a>(sema: &Sema<'a>, syntax: &'a ast::Expr<'a>, scope: Scope<'a>) -> Answer<'a, i128> {
    integer_value(sema, integer_operand(sema, expr::check(sema, syntax, scope)?, scope)?)
}

pub(crate) fn integer_value<'a>(sema: &Sema<'a>, expr: &'a Expr<'a>) -> Answer<'a, i128> {
    match evaluate(sema, expr)?.integer() {
        Some(value) => Ok(value),
        None => sema.reject(Code::NotConstant, expr.at, "this is not a constant integer", ()),
    }
}

pub(crate) fn bool_constant<'a>(sema: &Sema<'a>, syntax: &'a ast::Expr<'a>, scope: Scope<'a>) -> Answer<'a, bool> {
    let operand = expr::operand(sema, syntax, scope)?;
    let test = init::condition(sema, operand, Site::new(scope, syntax.span.start))?;
    Ok(integer_value(sema, test)? != 0)
}

//! \[expr.prim.lambda.closure\] Closure types: their call operators, init-captures and conversions to pointers.
//!
//! ```cpp
//! auto twice = [](auto x) { return x + x; };
//! int (*pointer)(int) = twice;  // the target deduces `operator()<int>`
//! ```

use usn_base::{Operator, Symbol};
use usn_model::{
    Answer, Builtin, Decl, DeclFlags, DeclKind, Expr, ExprKind, FunctionType, Name, Quals, Throwing, Type,
};
use usn_syntax::ast;
use usn_syntax::index::Key;

use crate::context::{ExprResult, Few, Scope, ScopeKind, Sema, Site, Source, enclosing};
use crate::lookup::Found;
use crate::templates::{self, PackPattern};
use crate::{deduction, expr, functions, special, types, value};

/// The closure type that a lambda has under a scope.
pub(crate) fn closure<'a>(sema: &Sema<'a>, lambda: &'a ast::Lambda<'a>, scope: Scope<'a>) -> Answer<'a, Decl<'a>> {
    sema.lambdas.closures.get_reentrant((scope, lambda.at), || {
        let declare =
            |kind, name, flags, scope| sema.declare(kind, name, lambda.at, flags, scope, Source::Lambda(lambda));
        let closure = declare(DeclKind::Class, Name::Unnamed, DeclFlags::CLOSURE, scope);
        let is_generic = !templates::with_invented(sema, lambda.template_parameters, Some(lambda.function)).is_empty();
        let mut flags = DeclFlags::INLINE | DeclFlags::CONSTEXPR;
        flags.set(DeclFlags::STATIC, lambda.keywords.contains(ast::Keywords::STATIC));
        flags.set(DeclFlags::EXPLICIT_OBJECT, lambda.function.has_explicit_object);
        let kind = match is_generic {
            true => DeclKind::FunctionTemplate,
            false => DeclKind::Function,
        };
        let members = sema.owned_scope(scope, ScopeKind::Closure(closure), closure);
        let operator = declare(kind, Name::Operator(Operator::Call), flags, members);
        sema.lambdas.operators.borrow_mut().insert(closure, operator);
        Ok(closure)
    })
}

/// The syntax of a closure or of its call operator.
pub(crate) fn lambda<'a>(sema: &Sema<'a>, decl: Decl<'a>) -> Option<&'a ast::Lambda<'a>> {
    match sema.info(decl).source {
        Source::Lambda(lambda) => Some(lambda),
        _ => None,
    }
}

/// Innermost first.
pub(crate) fn enclosing_lambdas<'a>(sema: &Sema<'a>, scope: Scope<'a>) -> impl Iterator<Item = &'a ast::Lambda<'a>> {
    let local = enclosing(scope).take_while(|scope| !matches!(scope.kind, ScopeKind::Class(_) | ScopeKind::Namespace));
    local.filter_map(|scope| match scope.kind {
        ScopeKind::Closure(closure) => lambda(sema, closure),
        _ => None,
    })
}

pub(crate) fn call_operator<'a>(sema: &Sema<'a>, closure: Decl<'a>) -> Answer<'a, Decl<'a>> {
    let operator = sema.lambdas.operators.borrow().get(&closure).copied();
    operator.map_or_else(|| sema.gap(closure.at, "`{}` is not a closure", closure), Ok)
}

pub(crate) fn is_captureless<'a>(sema: &Sema<'a>, closure: Decl<'a>) -> bool {
    lambda(sema, closure)
        .is_some_and(|lambda| lambda.default == ast::CaptureDefault::None && lambda.captures.is_empty())
}

pub(crate) fn lookup_in_closure<'a>(sema: &Sema<'a>, closure: Decl<'a>, key: Key) -> Answer<'a, Found<'a>> {
    let operator = call_operator(sema, closure)?;
    let function = match key {
        Key::Operator(Operator::Call) => operator,
        Key::Operator(Operator::Assign) => return special::implicit_assignments(sema, closure).map(Found::Functions),
        Key::Conversion if has_pointer_conversion(sema, closure) && operator.kind == DeclKind::Function => {
            pointer_conversion(sema, operator)?
        }
        _ => return Ok(Found::Nothing),
    };
    Ok(Found::Functions(sema.slice(&[function])))
}

/// The conversion to a pointer to a function that calls this operator.
fn pointer_conversion<'a>(sema: &Sema<'a>, operator: Decl<'a>) -> Answer<'a, Decl<'a>> {
    sema.lambdas.conversions.get_reentrant(operator, || {
        let own = match types::of_decl(sema, operator)?.function() {
            Some(own) => *own,
            None => *functions::signature(sema, operator)?,
        };
        let quals = Quals::empty();
        let result = sema.store.pointer(sema.store.function(FunctionType { quals, ..own }));
        let signature = FunctionType {
            result,
            parameters: &[],
            is_variadic: false,
            quals: Quals::CONST,
            throwing: Throwing::Never,
            ..own
        };
        let flags = DeclFlags::IMPLICIT | DeclFlags::CONSTEXPR;
        let (at, scope) = (operator.at, sema.info(operator).scope);
        let conversion = sema.declare(DeclKind::Function, Name::Conversion, at, flags, scope, Source::Implicit);
        sema.info(conversion).signature.set(sema.alloc(signature));
        sema.lambdas.converted.borrow_mut().insert(conversion, operator);
        Ok(conversion)
    })
}

/// The conversion by which a closure could become this type. Asking for one deduces the lambda's result.
pub(crate) fn closure_conversion<'a>(
    sema: &Sema<'a>,
    closure: Decl<'a>,
    target: Type<'a>,
    site: Site<'a>,
) -> Answer<'a, Option<Decl<'a>>> {
    let (operator, target) = (call_operator(sema, closure)?, target.without_reference());
    let operator = match target.pointee().and_then(Type::function) {
        _ if !has_pointer_conversion(sema, closure) || !(target.is_pointer() || target.is(Builtin::Bool)) => None,
        _ if operator.kind == DeclKind::Function => Some(operator),
        Some(wanted) => deduction::from_type(sema, operator, None, Some(wanted), site)?,
        None => None,
    };
    operator.map(|operator| pointer_conversion(sema, operator)).transpose()
}

/// The result of such a conversion. The call operator stands for the static function that would call it.
pub(crate) fn closure_pointer<'a>(
    sema: &Sema<'a>,
    closure: &'a Expr<'a>,
    conversion: Decl<'a>,
    site: Site<'a>,
) -> ExprResult<'a> {
    let operator = sema.lambdas.converted.borrow().get(&conversion).copied();
    let pointer = functions::signature(sema, conversion)?.result;
    let (Some(operator), Some(function)) = (operator, pointer.pointee()) else {
        return sema.gap(site.at, "this conversion is not understood", ());
    };
    let designator = value::typed(sema, ExprKind::Function(operator), function, site.at);
    Ok(expr::after_object(sema, closure, value::prvalue(sema, designator)))
}

pub(crate) fn lookup_init_capture<'a>(sema: &Sema<'a>, closure: Decl<'a>, name: Symbol) -> Answer<'a, Found<'a>> {
    let captures = lambda(sema, closure).map_or(&[][..], |lambda| lambda.captures);
    let Some(capture) = captures.iter().find(|it| it.name == name && it.initializer.is_some()) else {
        return Ok(Found::Nothing);
    };
    let variables = init_captures(sema, closure, capture)?;
    Ok(match capture.is_pack {
        true => Found::Variables(variables),
        false => Found::Decl(variables[0]),
    })
}

/// The variable of an init-capture, or one for each element of a pack.
pub(crate) fn init_captures<'a>(
    sema: &Sema<'a>,
    closure: Decl<'a>,
    capture: &'a ast::Capture,
) -> Answer<'a, &'a [Decl<'a>]> {
    sema.lambdas.init_captures.get_reentrant((closure, capture.at), || {
        let outer = sema.info(closure).scope;
        let span = capture.initializer.map(ast::Initializer::span).unwrap_or_default();
        let scopes = templates::element_scopes(sema, capture.is_pack, PackPattern::Unparsed(span), outer)?;
        let flags = DeclFlags::INIT_CAPTURE | DeclFlags::AUTOMATIC;
        let (name, source) = (Name::Identifier(capture.name), Source::InitCapture(capture));
        let declare = |scope| sema.declare(DeclKind::Variable, name, capture.at, flags, scope, source);
        Ok(sema.slice(&scopes.into_iter().map(declare).collect::<Few<_>>()))
    })
}

fn has_pointer_conversion<'a>(sema: &Sema<'a>, closure: Decl<'a>) -> bool {
    is_captureless(sema, closure) && lambda(sema, closure).is_some_and(|it| !it.function.has_explicit_object)
}

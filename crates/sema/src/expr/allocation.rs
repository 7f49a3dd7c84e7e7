//! \[expr.new\] and \[expr.delete\]: the functions that `new` and `delete` use, and the initialization between them.
//!
//! ```cpp
//! struct S { S(); static void operator delete(void *); };
//! S *s = new S;  // uses `operator delete` too, in case the constructor throws
//! ```

use usn_base::{Operator, Pos, sym};
use usn_model::{Answer, Bound, Decl, DeclKind, Expr, ExprKind, Type, TypeKind};
use usn_syntax::ast;
use usn_syntax::index::Key;

use super::{call, typing};
use crate::context::{Few, Sema, Site};
use crate::init::{self, Style};
use crate::lookup::{self, LookupKind};
use crate::value::{self, List, Operand, Overloads};
use crate::{classes, conversion, deduction, functions, properties, special, types};

/// The operands are the call of a declared allocation function, if there is one, and the initialization.
pub(super) fn new_expression<'a>(sema: &Sema<'a>, new: &'a ast::New<'a>, site: Site<'a>) -> Answer<'a, &'a Expr<'a>> {
    let scope = site.scope;
    let (declared, length) = match new.ty.declarator.derivations {
        [derivations @ .., ast::Derivation::Array(length)] => {
            let declarator = ast::Declarator {
                derivations,
                ..new.ty.declarator
            };
            let element = types::declared_type(sema, new.ty.specifiers, &declarator, scope)?;
            let length = length.map(|length| value::integer_operand(sema, typing::check(sema, length, scope)?, scope));
            let array = sema.store.ty(TypeKind::Array(element, Bound::Variable));
            (array, length.transpose()?)
        }
        _ => (types::of_syntax(sema, new.ty, scope)?, None),
    };
    let operands = match new.arguments {
        Some(elements) if new.is_braced => Few::from_slice(&[typing::list(sema, elements, site)?]),
        arguments => typing::operands(sema, arguments.unwrap_or_default(), scope)?,
    };
    let ty = deduction::deduce_placeholder(sema, declared, &operands, Style::Direct, site)?;
    let object = ty.element().unwrap_or(ty);
    if !object.is_object() || sema.is_probing.get() && classes::is_abstract(sema, object)? {
        return sema.ill(site.at, "`{}` cannot be made with `new`", ty);
    }
    types::require_complete(sema, object, site.at)?;
    let value = match (new.arguments, &operands[..]) {
        (None, _) if sema.is_probing.get() && properties::needs_initializer(sema, ty)? => {
            return sema.ill(site.at, "`{}` needs an initializer", ty);
        }
        (None, _) => init::default_initialize(sema, ty, site)?,
        (_, &[list @ Operand::List(List { elements, .. })]) if new.is_braced => {
            let array = ty.is_array().then(|| sema.store.array(object, elements.len() as u64));
            init::direct(sema, array.unwrap_or(ty), list, site)?
        }
        _ => init::construct(sema, ty, &operands, Style::Direct, site)?,
    };
    let mut parts = Few::from_iter(allocation(sema, new, ty, site)?);
    parts.extend(length.map(|length| value::prvalue(sema, length)));
    parts.push(value);
    let pointer = value::runtime(sema, sym::NEW, &parts, sema.store.pointer(object), site.at);
    // The memory is given back if the initialization throws.
    if let Some(class) = ty.innermost_element().class()
        && !new.is_global
        && new.placement.is_empty()
        && let Some(cleanup) = deallocation(sema, class, ty.is_array(), site)?
    {
        return Ok(value::after(sema, cleanup, pointer));
    }
    Ok(pointer)
}

/// The call of `operator new`; none for the global one that every unit has without declaring it.
fn allocation<'a>(
    sema: &Sema<'a>,
    new: &'a ast::New<'a>,
    ty: Type<'a>,
    site: Site<'a>,
) -> Answer<'a, Option<&'a Expr<'a>>> {
    use Operator::{New, NewArray};
    let key = Key::Operator(if ty.is_array() { NewArray } else { New });
    let mut functions = match ty.innermost_element().class().filter(|_| !new.is_global) {
        Some(class) => lookup::in_class(sema, class, key, LookupKind::Any, site.at)?.functions(),
        None => &[],
    };
    if functions.is_empty() {
        if new.placement.is_empty() {
            return Ok(None);
        }
        let limit = if site.scope.is_templated { Pos::MAX } else { site.at };
        functions = lookup::in_namespace(sema, sema.global.owner, key, limit, LookupKind::Any)?.functions();
    }
    let mut operands = typing::operands(sema, new.placement, site.scope)?;
    operands.insert(0, Operand::Expr(value::opaque(sema, sema.size_type(), site.at)));
    call::call_overloads(sema, &Overloads::new(functions, key, site), &operands, false).map(Some)
}

pub(super) fn delete_expression<'a>(
    sema: &Sema<'a>,
    operand: &'a Expr<'a>,
    is_array: bool,
    is_global: bool,
    site: Site<'a>,
) -> Answer<'a, &'a Expr<'a>> {
    let pointer = conversion::contextually_convert(sema, operand, Type::is_pointer, site)?;
    let is_deletable = |pointee: &Type| pointee.is_object() || !sema.is_probing.get();
    let Some(pointee) = pointer.ty.pointee().filter(is_deletable) else {
        return sema.ill(site.at, "`{}` cannot be deleted", operand.ty);
    };
    let mut parts = Few::from_slice(&[pointer]);
    if let Some(class) = pointee.innermost_element().class()
        && classes::is_complete(sema, class)?
    {
        parts.push(special::destruction(sema, class, site)?);
        if !is_global {
            parts.extend(deallocation(sema, class, is_array, site)?);
        }
    }
    Ok(value::runtime(sema, sym::DELETE, &parts, sema.void(), site.at))
}

/// A use of the class's own deallocation function. The one without a size is preferred, \[expr.delete\].
pub(crate) fn deallocation<'a>(
    sema: &Sema<'a>,
    class: Decl<'a>,
    is_array: bool,
    site: Site<'a>,
) -> Answer<'a, Option<&'a Expr<'a>>> {
    use Operator::{Delete, DeleteArray};
    let key = Key::Operator(if is_array { DeleteArray } else { Delete });
    let own = lookup::in_class(sema, class, key, LookupKind::Any, site.at)?.functions();
    let usual = own.iter().filter(|function| function.kind == DeclKind::Function);
    let counted = usual.map(|&function| Ok((functions::signature(sema, function)?.parameters.len(), function)));
    let counted: Few<_> = counted.collect::<Answer<_>>()?;
    let Some(&(_, function)) = counted.iter().min_by_key(|(count, _)| *count) else {
        return Ok(None);
    };
    functions::check_usable(sema, function, Some(class), site)?;
    Ok(Some(value::typed(sema, ExprKind::Uses(function), sema.void(), site.at)))
}

//! \[expr.new\] and \[expr.delete\]: the type that `new` makes, its initialization, and what `delete` destroys.
//!
//! ```cpp
//! auto *p = new auto(1); auto *q = new long[n]{1, 2};  // the length is no part of the type
//! ```

use usn_base::sym;
use usn_model::{Bound, Type, TypeKind};
use usn_syntax::ast;

use super::{allocator, typing};
use crate::context::{ExprResult, Few, Sema, Site};
use crate::init::{self, Style};
use crate::value::{self, List, Operand};
use crate::{classes, conversion, deduction, properties, special, types};

/// The operands are the call of a declared allocation function, if there is one, and the initialization.
pub(super) fn new_expression<'a>(sema: &Sema<'a>, new: &'a ast::New<'a>, site: Site<'a>) -> ExprResult<'a> {
    let scope = site.scope;
    let (declared, length) = match new.ty.declarator.derivations {
        [derivations @ .., ast::Derivation::Array(length)] => {
            let mut declarator = new.ty.declarator;
            declarator.derivations = derivations;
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
    let (call, extra) = allocator::allocation(sema, new, ty, site)?;
    let mut parts = Few::from_iter(call);
    parts.extend(length.map(|length| value::prvalue(sema, length)));
    parts.push(value);
    let pointer = value::runtime(sema, sym::NEW, &parts, sema.store.pointer(object), site.at);
    let cleanup = allocator::cleanup(sema, new, ty, extra, site)?;
    Ok(cleanup.map_or(pointer, |cleanup| value::after(sema, cleanup, pointer)))
}

pub(super) fn delete_expression<'a>(sema: &Sema<'a>, delete: &ast::Delete<'a>, site: Site<'a>) -> ExprResult<'a> {
    let operand = typing::check(sema, delete.operand, site.scope)?;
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
        if !delete.is_global {
            parts.extend(allocator::deallocation(sema, class, delete.is_array, site)?);
        }
    }
    Ok(value::runtime(sema, sym::DELETE, &parts, sema.void(), site.at))
}

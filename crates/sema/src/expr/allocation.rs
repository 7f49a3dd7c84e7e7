//! `new` and `delete`, \[expr.new\] and \[expr.delete\].

use usn_base::{Operator, Pos, sym};
use usn_model::{Answer, Bound, Builtin, Decl, DeclKind, Expr, ExprKind, Type, TypeKind};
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
            let element = types::declared_type(
                sema,
                new.ty.specifiers,
                &ast::Declarator {
                    derivations,
                    ..new.ty.declarator
                },
                scope,
            )?;
            (
                sema.store.ty(TypeKind::Array(element, Bound::Variable)),
                length
                    .map(|length| value::integer_operand(sema, typing::check(sema, length, scope)?, scope))
                    .transpose()?,
            )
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
        (_, &[list @ Operand::List(List { elements, .. })]) if new.is_braced => init::initialize(
            sema,
            if ty.is_array() {
                sema.store.array(object, elements.len() as u64)
            } else {
                ty
            },
            list,
            Style::Direct,
            site,
        )?,
        _ => init::construct(sema, ty, &operands, Style::Direct, site)?,
    };
    let parts = [
        allocation(sema, new, ty, site)?,
        length.map(|length| value::prvalue(sema, length)),
        Some(value),
    ];
    let made = value::runtime(
        sema,
        sym::NEW,
        &parts.into_iter().flatten().collect::<Few<_>>(),
        sema.store.pointer(object),
        site.at,
    );
    // The memory is given back if the initialization throws.
    let class = ty
        .innermost_element()
        .class()
        .filter(|_| !new.is_global && new.placement.is_empty());
    let cleanup = class.map_or(Ok(None), |class| deallocation(sema, class, ty.is_array(), site))?;
    Ok(cleanup.map_or(made, |cleanup| value::after(sema, cleanup, made)))
}

/// None for the function that every unit has without declaring it.
fn allocation<'a>(
    sema: &Sema<'a>,
    new: &'a ast::New<'a>,
    ty: Type<'a>,
    site: Site<'a>,
) -> Answer<'a, Option<&'a Expr<'a>>> {
    let key = Key::Operator(if ty.is_array() {
        Operator::NewArray
    } else {
        Operator::New
    });
    let mut functions = match ty.innermost_element().class().filter(|_| !new.is_global) {
        Some(class) => lookup::in_class(sema, class, key, LookupKind::Any, site.at)?.functions(),
        None => &[],
    };
    if functions.is_empty() {
        if new.placement.is_empty() {
            return Ok(None);
        }
        functions = lookup::in_namespace(
            sema,
            sema.global.owner,
            key,
            if site.scope.is_templated { Pos::MAX } else { site.at },
            LookupKind::Any,
        )?
        .functions();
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
    let Some(pointee) = pointer
        .ty
        .pointee()
        .filter(|pointee| pointee.is_object() || !sema.is_probing.get())
    else {
        return sema.ill(site.at, "`{}` cannot be deleted", operand.ty);
    };
    let mut parts = Few::from_slice(&[pointer]);
    if let Some(class) = pointee.innermost_element().class()
        && classes::is_complete(sema, class)?
    {
        parts.push(special::destruction(sema, class, site)?);
        parts.extend(if is_global {
            None
        } else {
            deallocation(sema, class, is_array, site)?
        });
    }
    Ok(value::runtime(
        sema,
        sym::DELETE,
        &parts,
        sema.builtin(Builtin::Void),
        site.at,
    ))
}

/// A use of the class's own deallocation function. The one without a size is preferred, \[expr.delete\].
pub(crate) fn deallocation<'a>(
    sema: &Sema<'a>,
    class: Decl<'a>,
    is_array: bool,
    site: Site<'a>,
) -> Answer<'a, Option<&'a Expr<'a>>> {
    let key = Key::Operator(if is_array {
        Operator::DeleteArray
    } else {
        Operator::Delete
    });
    let own = lookup::in_class(sema, class, key, LookupKind::Any, site.at)?.functions();
    let usual = own.iter().filter(|function| function.kind == DeclKind::Function);
    let counted = usual.map(|&function| Ok((functions::signature(sema, function)?.parameters.len(), function)));
    let Some((_, function)) = counted
        .collect::<Answer<Few<_>>>()?
        .into_iter()
        .min_by_key(|(count, _)| *count)
    else {
        return Ok(None);
    };
    functions::check_usable(sema, function, Some(class), site)?;
    Ok(Some(value::typed(
        sema,
        ExprKind::Uses(function),
        sema.builtin(Builtin::Void),
        site.at,
    )))
}

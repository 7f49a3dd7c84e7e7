//! \[SYCL\] and \[CUDA\]: entries, the functions whose instantiation makes a kernel.
//!
//! They are known by their attributes. In SYCL, a function with the property `nd_range_kernel` or `single_task_kernel`
//! is a kernel itself, as a `__global__` one is in CUDA.
//!
//! ```cpp
//! template <class Name, class F> [[clang::sycl_kernel]] void entry(const F &f) { f(); }
//! void use() { entry<class K>([] {}); }  // a kernel that is named by `K`, and whose object is the closure
//! ```

use usn_base::{Pos, Symbol, sym};
use usn_model::{AddressBase, Answer, Decl, DeclKind, Expr, Frame, KernelUse, Type, Value};
use usn_syntax::ast;

use crate::context::{Few, Sema};
use crate::decls::{head_of, key_of};
use crate::{attributes, expr, functions, lookup, parse, types, value};

const SYCL_KERNEL: &str = "sycl_kernel";
const SYCL_ENTRY_POINT: &str = "sycl_kernel_entry_point";
/// Its arguments are the names of properties, and then their values.
const SYCL_PROPERTIES: &str = "add_ir_attributes_function";
const KERNEL_PROPERTIES: [&str; 2] = ["sycl-nd-range-kernel", "sycl-single-task-kernel"];

/// The attributes that may make a function an entry.
pub(crate) fn entry_attributes(sema: &Sema) -> &'static [&'static str] {
    if sema.is_cuda() {
        &["global"]
    } else {
        &[SYCL_KERNEL, SYCL_ENTRY_POINT, SYCL_PROPERTIES]
    }
}

pub(crate) fn is_entry<'a>(sema: &Sema<'a>, function: Decl<'a>) -> Answer<'a, bool> {
    if sema.is_cuda() {
        return attributes::has_own_attribute(sema, function, "global");
    }
    Ok(launches_object(sema, function)? || kernel_dimensions(sema, function)?.is_some())
}

/// Whether it is one of the SYCL library's entries, which take the kernel as an object.
pub(crate) fn launches_object<'a>(sema: &Sema<'a>, function: Decl<'a>) -> Answer<'a, bool> {
    let is_entry =
        |it: &&ast::Attribute| matches!(attributes::attribute_name(sema, it), SYCL_KERNEL | SYCL_ENTRY_POINT);
    Ok(!sema.is_cuda() && attributes::own_attributes(sema, function)?.iter().any(is_entry))
}

/// The dimensions of a free function kernel, or 0 for a single task. None for any other function.
pub(crate) fn kernel_dimensions<'a>(sema: &Sema<'a>, function: Decl<'a>) -> Answer<'a, Option<u8>> {
    if sema.is_cuda() || function.kind != DeclKind::Function || function.is_method() || launches_object(sema, function)?
    {
        return Ok(None);
    }
    for attribute in attributes::own_attributes(sema, function)? {
        let (Some(span), SYCL_PROPERTIES) = (attribute.arguments, attributes::attribute_name(sema, attribute)) else {
            continue;
        };
        let scope = sema.info(function).scope;
        let operands = expr::operands(sema, parse::arguments(sema, span, scope)?, scope)?;
        // A braced list at the start only filters the properties that reach the device code.
        let values: Few<_> = operands.iter().filter_map(|it| it.expr()).collect();
        let (names, values) = values.split_at(values.len() / 2);
        for (name, value) in names.iter().zip(values) {
            if is_kernel_property(sema, name)? {
                return Ok(Some(match value::evaluate(sema, value::prvalue(sema, value))? {
                    Value::Integer(dimensions @ 1..=3) => dimensions as u8,
                    _ => 0,
                }));
            }
        }
    }
    Ok(None)
}

fn is_kernel_property<'a>(sema: &Sema<'a>, name: &'a Expr<'a>) -> Answer<'a, bool> {
    if let Value::Address(address) = value::evaluate(sema, value::prvalue(sema, name))?
        && let AddressBase::String([units @ .., _]) = address.base
    {
        let is_named = |property: &&str| property.bytes().map(u32::from).eq(units.iter().copied());
        return Ok(KERNEL_PROPERTIES.iter().any(is_named));
    }
    sema.gap(name.at, "the name of this property is no string literal", ())
}

/// Whether the attribute at a position writes out the name of each of its properties, and none makes a kernel.
pub(crate) fn lists_other_properties(sema: &Sema, attribute: Pos) -> bool {
    let tokens = sema.tokens;
    if sema.text(tokens.at(attribute)).trim_matches('_') != SYCL_PROPERTIES || tokens.at(attribute + 1) != sym::L_PAREN
    {
        return false;
    }
    let arguments = tokens.slice(tokens.inside(attribute + 1));
    let most = arguments.iter().filter(|&&token| token == sym::COMMA).count() + 1;
    let is_other = |pair: &[Symbol]| match tokens.symbols.bytes(pair[0]) {
        [b'"', name @ .., b'"'] => {
            pair.get(1) == Some(&sym::COMMA)
                && !name.contains(&b'\\')
                && KERNEL_PROPERTIES.iter().all(|it| it.as_bytes() != name)
        }
        _ => false,
    };
    !arguments.contains(&sym::ELLIPSIS) && arguments.chunks(2).take(most / 2).all(is_other)
}

/// \[GNU\] `asm("name")` after a declarator takes the place of the mangled name.
fn label<'a>(sema: &Sema<'a>, kernel: Decl<'a>) -> Answer<'a, Option<&'a str>> {
    let (tokens, primary) = (sema.tokens, kernel.primary());
    let has_any = || {
        let mut items = lookup::items(sema, key_of(primary));
        Ok(items.any(|item| tokens.slice(head_of(item.entry)).contains(&sym::ASM)))
    };
    if primary.class().is_none() && !sema.entries.has_label.get_reentrant(key_of(primary), has_any)? {
        return Ok(None);
    }
    for other in lookup::same_named(sema, primary)?.all() {
        let Some(at) = head_of(other.entry).positions().find(|&at| tokens.at(at) == sym::ASM) else {
            continue;
        };
        if other.is_primary_value() && !functions::is_same_function(sema, primary, lookup::redeclared(sema, other)?)? {
            continue;
        }
        let plain_text = |&token: &Symbol| sema.text(token).strip_prefix('"')?.strip_suffix('"');
        let label: Option<String> = tokens.slice(tokens.inside(at + 1)).iter().map(plain_text).collect();
        let is_name = |label: &String| label.bytes().all(|it| it.is_ascii_alphanumeric() || it == b'_');
        let stands_alone = lookup::items_at(sema, at).count() == 1;
        return match label.filter(is_name) {
            Some(label) if stands_alone && kernel == primary => Ok(Some(sema.arena.alloc_str(&label))),
            _ => sema.gap(at, "this `asm` label of the kernel `{}` is not supported", kernel),
        };
    }
    Ok(None)
}

/// The kernel that an entry makes. For SYCL, that has the type that names it and the type of its object.
pub(crate) fn kernel_use<'a>(
    sema: &Sema<'a>,
    entry: Decl<'a>,
    trace: Option<&'a Frame<'a>>,
) -> Answer<'a, KernelUse<'a>> {
    let (sycl, label) = match launches_object(sema, entry)? {
        true => (Some(name_and_object(sema, entry)?), None),
        false => (None, label(sema, entry)?),
    };
    Ok(KernelUse {
        entry,
        sycl,
        label,
        trace,
    })
}

fn name_and_object<'a>(sema: &Sema<'a>, entry: Decl<'a>) -> Answer<'a, (Type<'a>, Type<'a>)> {
    let point = attributes::own_attributes(sema, entry)?
        .into_iter()
        .find(|attribute| attributes::attribute_name(sema, attribute) == SYCL_ENTRY_POINT);
    let scope = sema.info(entry).scope;
    let name = match point.and_then(|attribute| attribute.arguments) {
        Some(span) => Some(types::of_syntax(sema, parse::type_id(sema, span, scope)?, scope)?),
        None => entry.specializes.and_then(|(_, args)| args.first()?.ty()),
    };
    let Some(name) = name else {
        return sema.gap(entry.at, "the entry `{}` has no type that names its kernel", entry);
    };
    let object = functions::signature(sema, entry)?.parameters.first();
    Ok((name, object.map_or(name, |it| it.without_reference()).bare()))
}

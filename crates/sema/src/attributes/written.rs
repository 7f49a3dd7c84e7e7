//! Attributes, \[dcl.attr\]: those that a declaration has, gathered from its redeclarations, and those that change a
//! type.
//!
//! ```cpp
//! struct [[gnu::abi_tag("v2")]] A;
//! struct A {};  // has the tag, from a declaration that is never parsed
//! ```

use usn_base::{Pos, Span, sym};
use usn_model::{Answer, Attribute, Bound, Builtin, Convention, Decl, DeclKind, Quals, Type};
use usn_syntax::ast;
use usn_syntax::index::EntryKind;

use super::alignment;
use crate::context::{Few, Scope, Sema, Source};
use crate::{classes, decls, dependence, enums, functions, lookup, parse, types, value};

/// An attribute's name without the underscores of `__packed__`.
pub(crate) fn attribute_name<'a>(sema: &Sema<'a>, attribute: &ast::Attribute) -> &'a str {
    sema.text(attribute.name).trim_matches('_')
}

pub(super) fn model_attribute<'a>(sema: &Sema<'a>, attribute: &ast::Attribute) -> Attribute<'a> {
    Attribute {
        name: attribute_name(sema, attribute),
        arguments: attribute.arguments,
        at: attribute.at,
    }
}

/// \[GNU\] The type after an attribute that changes it: an address space, a machine mode or a vector size.
pub(crate) fn attributed_type<'a>(
    sema: &Sema<'a>,
    ty: Type<'a>,
    attribute: &ast::Attribute,
    scope: Scope<'a>,
) -> Answer<'a, Type<'a>> {
    let argument = || parse::expression(sema, attribute.arguments.unwrap_or_default(), scope);
    let space = match attribute_name(sema, attribute) {
        "opencl_global" => Quals::GLOBAL,
        "opencl_local" => Quals::LOCAL,
        "opencl_private" => Quals::PRIVATE,
        "opencl_constant" => Quals::CONSTANT,
        "opencl_global_device" => Quals::GLOBAL_DEVICE,
        "opencl_global_host" => Quals::GLOBAL_HOST,
        "address_space" => match Quals::of_numbered_space(value::integer_constant(sema, argument()?, scope)?) {
            Some(space) => space,
            None => return sema.gap(attribute.at, "an address space with this number is not supported", ()),
        },
        name if makes_unsupported_type(sema, name) => {
            return sema.gap(attribute.at, "the attribute `{}` is not supported", attribute.name);
        }
        "mode" => return mode_type(sema, ty, attribute),
        name @ ("vector_size" | "ext_vector_type") => {
            let is_extended = name == "ext_vector_type";
            let length = match types::bound(sema, argument()?, scope)? {
                // How many lanes the bytes make is not known yet.
                Bound::Fixed(_) if !is_extended && ty.is_dependent => {
                    Bound::Dependent(dependence::symbolic(sema, argument()?, scope)?)
                }
                Bound::Fixed(bytes) if !is_extended => {
                    Bound::Fixed(bytes / alignment::size_of(sema, ty, attribute.at)?.max(1))
                }
                length => length,
            };
            if !ty.is_dependent && !ty.is_arithmetic() {
                return sema.ill(attribute.at, "there is no vector of `{}`", ty);
            }
            return Ok(sema.store.vector(ty, length, is_extended));
        }
        _ => return Ok(ty),
    };
    Ok(sema.store.qualified(ty, space))
}

/// Vectors of one processor, and what sets a function's type or name apart only on some targets.
fn makes_unsupported_type(sema: &Sema, attribute: &str) -> bool {
    match attribute {
        "matrix_type" | "neon_vector_type" | "neon_polyvector_type" | "arm_sve_vector_bits" => true,
        "regcall" | "preserve_most" | "preserve_all" | "preserve_none" | "swiftcall" | "swiftasynccall" => true,
        "intel_ocl_bicc" | "pcs" | "aarch64_vector_pcs" | "aarch64_sve_pcs" | "regparm" => true,
        "no_caller_saved_registers" | "cfi_unchecked_callee" => true,
        "ms_abi" => !sema.dialect.target.is_windows,
        "sysv_abi" => sema.dialect.target.is_windows,
        _ => false,
    }
}

/// \[GNU\] The type of the size that `mode(SI)` and its like ask for.
pub(crate) fn mode_type<'a>(sema: &Sema<'a>, ty: Type<'a>, attribute: &ast::Attribute) -> Answer<'a, Type<'a>> {
    let mode = sema.tokens.at(attribute.arguments.unwrap_or_default().start);
    let signed = match sema.text(mode).trim_matches('_') {
        "SF" if ty.is_floating() => return Ok(sema.store.qualified(sema.builtin(Builtin::Float), ty.quals)),
        "DF" if ty.is_floating() => return Ok(sema.store.qualified(sema.builtin(Builtin::Double), ty.quals)),
        _ if !ty.is_integer() => return sema.gap(attribute.at, "a machine mode for `{}` is not supported", ty),
        "QI" | "byte" => Builtin::SignedChar,
        "HI" => Builtin::Short,
        "SI" => Builtin::Int,
        "DI" if sema.dialect.target.long_size == 8 => Builtin::Long,
        "DI" => Builtin::LongLong,
        "word" | "pointer" => Builtin::sized(&sema.dialect.target, true),
        "TI" => Builtin::Int128,
        _ => return sema.gap(attribute.at, "the machine mode `{}` is not supported", mode),
    };
    let is_signed = ty.builtin().is_some_and(|it| it.is_signed(&sema.dialect.target));
    let sized = if is_signed { signed } else { signed.to_unsigned() };
    Ok(sema.store.qualified(sema.builtin(sized), ty.quals))
}

/// The calling convention that the attributes select on this target.
pub(crate) fn convention<'s>(sema: &Sema, mut attributes: impl Iterator<Item = &'s ast::Attribute>) -> Convention {
    let is_32_bit = sema.dialect.target.pointer_size == 4;
    let convention = attributes.find_map(|attribute| match attribute_name(sema, attribute) {
        "stdcall" if is_32_bit => Some(Convention::Stdcall),
        "fastcall" if is_32_bit => Some(Convention::Fastcall),
        "vectorcall" => Some(Convention::Vectorcall),
        _ => None,
    });
    convention.unwrap_or_default()
}

/// Whether one is `__attribute__((noreturn))`, which unlike `[[noreturn]]` is part of a function's type.
pub(crate) fn has_gnu_noreturn<'s>(sema: &Sema, mut attributes: impl Iterator<Item = &'s ast::Attribute>) -> bool {
    let is_in_parentheses = |at: Pos| {
        let mut level = std::iter::successors(Some(at), |&at| Some(sema.tokens.skip(at))).map(|at| sema.tokens.at(at));
        level.find(|token| matches!(*token, sym::R_PAREN | sym::R_BRACKET | sym::EOF)) == Some(sym::R_PAREN)
    };
    attributes.any(|it| attribute_name(sema, it) == "noreturn" && (it.namespace.is_some() || is_in_parentheses(it.at)))
}

/// \[Clang\] Refuses a function type with a `noescape` parameter, which makes it a distinct type.
pub(crate) fn refuse_noescape<'a>(sema: &Sema<'a>, suffix: &'a ast::FunctionSuffix<'a>) -> Answer<'a, ()> {
    match parameter_attributes(suffix).find(|attribute| attribute_name(sema, attribute) == "noescape") {
        Some(attribute) => sema.gap(attribute.at, "the attribute `{}` is not supported", attribute.name),
        None => Ok(()),
    }
}

fn parameter_attributes<'a>(suffix: &'a ast::FunctionSuffix<'a>) -> impl Iterator<Item = &'a ast::Attribute> {
    let types = suffix.parameters.iter().map(|parameter| parameter.ty);
    types.flat_map(|ty| ty.specifiers.attributes.iter().chain(ty.declarator.attributes))
}

/// The attributes that are written on this one declaration.
pub(crate) fn own_attributes<'a>(sema: &Sema<'a>, decl: Decl<'a>) -> Answer<'a, Few<&'a ast::Attribute>> {
    Ok(match (decl.kind, sema.info(decl).source) {
        (DeclKind::Namespace, Source::Entry(_)) => Few::new(),
        (DeclKind::Function | DeclKind::FunctionTemplate, Source::Lambda(lambda)) => lambda.attributes.iter().collect(),
        (DeclKind::Class, _) if !decl.is_closure() => classes::class_body(sema, decl)?
            .iter()
            .flat_map(|body| body.tag.attributes)
            .collect(),
        (DeclKind::Enum, _) => enums::definition(sema, decl)?.0.attributes.iter().collect(),
        (DeclKind::ClassTemplate | DeclKind::Concept, _) => Few::new(),
        (_, Source::Entry(_) | Source::Local(_)) => {
            let declared = decls::declarator(sema, decl)?;
            let declarator = declared.init.declarator;
            let after_pointers = declarator.derivations.iter().flat_map(|derivation| match derivation {
                ast::Derivation::Pointer { attributes, .. } => *attributes,
                _ => &[],
            });
            let outermost = declared.specifiers.attributes.iter().chain(declarator.attributes);
            outermost.chain(after_pointers).collect()
        }
        _ => Few::new(),
    })
}

pub(crate) fn has_own_attribute<'a>(sema: &Sema<'a>, decl: Decl<'a>, name: &str) -> Answer<'a, bool> {
    let attributes = own_attributes(sema, decl)?;
    Ok(attributes.iter().any(|it| attribute_name(sema, it) == name))
}

/// The attributes of all of an entity's declarations, and of its template.
pub(crate) fn of<'a>(sema: &Sema<'a>, decl: Decl<'a>) -> Answer<'a, &'a [Attribute<'a>]> {
    sema.attributes.attributes.get_reentrant(decl, || {
        let mut written = own_attributes(sema, decl)?;
        let mut scanned = Vec::new();
        let primary = decl.primary();
        match decl.kind {
            DeclKind::Function | DeclKind::FunctionTemplate => {
                if let Some(definition) = functions::definition(sema, decl)?
                    && definition.declaration != primary
                {
                    written.extend(own_attributes(sema, definition.declaration)?);
                }
                written.extend(mangled_parameter_attributes(sema, decl)?);
            }
            DeclKind::Class | DeclKind::ClassTemplate if sema.entry(primary).is_some() => {
                for other in lookup::same_named(sema, primary)?.primary.iter().filter(|other| {
                    other.entry.kind == EntryKind::Class
                        && (other.entry.body.is_none() || decl.kind == DeclKind::ClassTemplate)
                        && !other.is_specialization()
                }) {
                    scanned.extend(scan_attributes(sema, Span::new(other.entry.start, other.entry.at)));
                }
            }
            DeclKind::Namespace if let Some(entry) = sema.entry(decl) => {
                let end = entry.body.map_or(entry.at, |body| body.start - 1);
                scanned.extend(scan_attributes(sema, Span::new(entry.span.start, end)));
            }
            _ => {}
        }
        let all = written.into_iter().copied().chain(scanned);
        let all: Few<_> = all.map(|attribute| model_attribute(sema, &attribute)).collect();
        Ok(sema.slice(&all))
    })
}

/// \[Clang\] The attributes of parameters that are part of the function's mangled name.
fn mangled_parameter_attributes<'a>(sema: &Sema<'a>, function: Decl<'a>) -> Answer<'a, Few<&'a ast::Attribute>> {
    let (Source::Entry(_) | Source::Local(_)) = sema.info(function).source else {
        return Ok(Few::new());
    };
    let mangled = ["pass_object_size", "pass_dynamic_object_size", "noescape"];
    let suffix = decls::declarator(sema, function)?.suffix();
    let attributes = suffix.into_iter().flat_map(parameter_attributes);
    let is_mangled = |it: &&ast::Attribute| mangled.contains(&attribute_name(sema, it));
    Ok(attributes.filter(is_mangled).collect())
}

/// The attributes in a head that is not parsed: a namespace's, or a forward declaration's.
fn scan_attributes(sema: &Sema, head: Span) -> Vec<ast::Attribute> {
    let tokens = sema.tokens;
    let mut attributes = Vec::new();
    let is_double_bracket = |&at: &Pos| tokens.at(at).is_opening_bracket() && tokens.at(at) == tokens.before(at);
    for open in head.positions().filter(is_double_bracket) {
        let mut at = open + 1;
        while at < tokens.partner(open) {
            if tokens.at(at).is_identifier() && tokens.at(at + 1) != sym::SCOPE {
                attributes.push(ast::Attribute {
                    namespace: None,
                    name: tokens.at(at),
                    arguments: (tokens.at(at + 1) == sym::L_PAREN).then(|| tokens.inside(at + 1)),
                    at,
                });
            }
            at = tokens.skip(at);
        }
    }
    attributes
}

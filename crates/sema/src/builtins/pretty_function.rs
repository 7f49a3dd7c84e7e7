//! \[GNU\] The text of `__PRETTY_FUNCTION__`, as Clang spells it: `auto n::f() [T = std::vector<int>]`.
//!
//! Libraries cut the names of types out of it in constant expressions. Each method gives `None` for a form whose spelling
//! is not certain, and the text then has no value.

use std::fmt::Write;

use usn_base::{Pos, Span, sym};
use usn_model::{
    Answer, Arg, Args, Bound, Builtin, Constant, Decl, DeclFlags, DeclKind, Quals, Reference, Symbolic, TemplateName,
    Type, TypeKind, Value,
};
use usn_syntax::ast;

use crate::context::{Few, Sema, Site, Source};
use crate::decls::{self, key_of};
use crate::lookup::{self, Item, is_part_of};
use crate::templates::{self, Formal};
use crate::{attributes, classes, enums, functions, types};

/// Types share their parts, so the full text of one can be exponentially long.
const LONGEST: usize = 1 << 16;

type Spelled<'a> = Answer<'a, Option<String>>;

/// Unwraps a part that was spelled, or gives up on the whole.
macro_rules! spelled {
    ($part:expr) => {
        match $part {
            Some(part) => part,
            None => return Ok(None),
        }
    };
}

pub(super) fn pretty_function<'a>(sema: &Sema<'a>, function: Decl<'a>) -> Spelled<'a> {
    let (Source::Entry(_), Some(_), DeclKind::Function) =
        (sema.info(function).source, function.identifier(), function.kind)
    else {
        return Ok(None);
    };
    let declaration = spelled!(functions::definition(sema, function)?).declaration;
    let declared = decls::declarator(sema, declaration)?;
    let (&ast::Derivation::Function(suffix), outer) = spelled!(declared.init.declarator.derivations.split_last())
    else {
        return Ok(None);
    };
    if classes::is_virtual(sema, function)? || function.ancestors().skip(1).any(Decl::is_function) || suffix.is_variadic
    {
        return Ok(None);
    }
    let mut text = String::from(if function.class().is_some() && !function.is_method() {
        "static "
    } else {
        ""
    });
    text += &spelled!(match suffix.trailing_return {
        Some(result) => as_spelled(sema, result.specifiers, result.declarator.derivations),
        None => as_spelled(sema, declared.specifiers, outer),
    });
    text += if text.ends_with(['*', '&']) { "" } else { " " };
    text += &spelled!(pretty_scope(sema, function)?);
    text += sema.text(spelled!(function.identifier()));
    let written = suffix.parameters.iter().map(|it| it.ty);
    let parameters: Option<Vec<_>> = written
        .map(|ty| as_spelled(sema, ty.specifiers, ty.declarator.derivations).filter(|_| !ty.declarator.is_pack))
        .collect();
    let parameters = spelled!(parameters).join(", ");
    text += &format!("({})", if parameters == "void" { "" } else { &parameters });
    let signature = functions::signature(sema, function)?;
    text += if signature.quals.contains(Quals::CONST) {
        " const"
    } else {
        ""
    };
    text += match signature.reference {
        Reference::None => "",
        Reference::Lvalue => " &",
        Reference::Rvalue => " &&",
    };

    let mut bindings = Vec::new();
    for decl in function.ancestors().collect::<Few<_>>().into_iter().rev() {
        let Some((template, args)) = decl.specializes else {
            continue;
        };
        if decl.kind == DeclKind::Class && spelled!(classes::class_body(sema, decl)?).binding != Some(args) {
            return Ok(None);
        }
        for (formal, &arg) in templates::template(sema, template)?.formals.iter().zip(args) {
            let value = spelled!(pretty_argument(sema, arg, has_deduced_value(formal))?);
            let value = if formal.is_pack { format!("<{value}>") } else { value };
            bindings.push(format!("{} = {value}", sema.text(spelled!(formal.name))));
        }
    }
    Ok(Some(if bindings.is_empty() {
        text
    } else {
        format!("{text} [{}]", bindings.join(", "))
    }))
}

/// A result or a parameter, which is spelled as the template has it.
fn as_spelled<'a>(
    sema: &Sema<'a>,
    specifiers: &ast::Specifiers<'a>,
    derivations: &[ast::Derivation<'a>],
) -> Option<String> {
    let mut text = String::from(if specifiers.keywords.contains(ast::Keywords::CONST) {
        "const "
    } else {
        ""
    });
    match specifiers.ty {
        _ if specifiers
            .keywords
            .intersects(ast::Keywords::VOLATILE | ast::Keywords::RESTRICT) =>
        {
            return None;
        }
        ast::TypeSpecifier::Auto {
            is_decltype: false,
            constraint: None,
            ..
        } => text += "auto",
        ast::TypeSpecifier::Builtin(keywords) => text += types::keyword_type(sema, keywords).builtin()?.spelling(),
        ast::TypeSpecifier::Named(name @ ast::Name { arguments: None, .. }) => {
            let words = sema.tokens.slice(Span::new(
                name.qualifier.map_or(name.at, |it| it.span.start),
                name.at + 1,
            ));
            let is_keyed = sema.tokens.before(name.at + 1 - words.len() as Pos) == sym::TYPENAME;
            (!is_keyed && !words.contains(&sym::LT)).then(|| text.extend(words.iter().map(|&word| sema.text(word))))?;
        }
        _ => return None,
    }
    for derivation in derivations {
        text += if text.ends_with('*') { "" } else { " " };
        text += match derivation {
            ast::Derivation::Pointer { qualifiers, .. } if qualifiers.is_empty() => "*",
            ast::Derivation::LvalueReference => "&",
            ast::Derivation::RvalueReference => "&&",
            _ => return None,
        };
    }
    Some(text)
}

fn has_deduced_value<'a>(formal: &Formal<'a>) -> bool {
    matches!(formal.kind(), Some(ast::TemplateParameterKind::Value(ty)) if matches!(ty.specifiers.ty, ast::TypeSpecifier::Auto { .. }))
}

/// With the last `::`. What lies in a function has none, and an inline namespace is left out.
fn pretty_scope<'a>(sema: &Sema<'a>, decl: Decl<'a>) -> Spelled<'a> {
    let Some(parent) = decl
        .parent
        .filter(|parent| parent.parent.is_some() && !parent.is_function())
    else {
        return Ok(Some(String::new()));
    };
    let own = match (parent.kind, parent.identifier()) {
        (DeclKind::Namespace, Some(_)) if parent.has(DeclFlags::INLINE) => {
            // It is spelled where the name would be ambiguous without it.
            let is_elsewhere = |item: &Item<'a>| {
                item.scope.owner != parent
                    && !item.is_detached()
                    && parent.parent.is_some_and(|outer| is_part_of(item.scope.owner, outer))
            };
            return if lookup::items(sema, key_of(decl)).any(is_elsewhere) && decl.kind != DeclKind::Namespace {
                Ok(None)
            } else {
                pretty_scope(sema, parent)
            };
        }
        (DeclKind::Namespace, None) => spelled!(pretty_scope(sema, parent)?) + "(anonymous namespace)",
        (DeclKind::Enum, _) if !parent.has(DeclFlags::SCOPED) => return pretty_scope(sema, parent),
        _ => spelled!(pretty_name(sema, parent)?),
    };
    Ok(Some(own + "::"))
}

fn pretty_name<'a>(sema: &Sema<'a>, decl: Decl<'a>) -> Spelled<'a> {
    let mut text = spelled!(pretty_scope(sema, decl)?);
    if decl.has(DeclFlags::CLOSURE) {
        let place = spelled!(sema.namer.place(decl.at));
        return Ok(Some(format!(
            "{text}(lambda at {}:{}:{})",
            place.file, place.line, place.column
        )));
    }
    text += sema.text(spelled!(decl.identifier()));
    let Some((template, args)) = decl.specializes else {
        return Ok(Some(text));
    };
    if attributes::of(sema, template)?
        .iter()
        .any(|attribute| attribute.name == "preferred_name")
    {
        return Ok(None);
    }
    let (head, mut parts) = (templates::template(sema, template)?, Vec::new());
    for (formal, &arg) in head
        .formals
        .iter()
        .zip(spelled!(without_defaults(sema, template, args)?))
    {
        if !matches!(arg, Arg::Pack([])) {
            parts.push(spelled!(pretty_argument(sema, arg, has_deduced_value(formal))?));
        }
    }
    Ok(Some(format!("{text}<{}>", parts.join(", "))).filter(|text| text.len() < LONGEST))
}

/// An argument that equals a default with an expression or a dependent name in it is left out only if its first
/// mention did so.
fn without_defaults<'a>(sema: &Sema<'a>, template: Decl<'a>, mut args: Args<'a>) -> Answer<'a, Option<Args<'a>>> {
    let head = templates::template(sema, template)?;
    let site = Site {
        scope: head.outer,
        at: template.at,
    };
    while let Some((&last, before)) = args.split_last()
        && let Some((formals, _)) = templates::default_argument(sema, head, before.len())?
        && sema.probe(|| templates::missing_argument(sema, head, before, site))? == Some(last)
    {
        let pattern = templates::missing_argument(
            sema,
            head,
            &templates::identity_arguments(sema, formals, head.outer.depth, 0)[..before.len()],
            site,
        )?;
        if !is_structural(pattern) {
            return Ok(None);
        }
        args = before;
    }
    Ok(Some(args))
}

fn pretty_argument<'a>(sema: &Sema<'a>, arg: Arg<'a>, shows_type: bool) -> Spelled<'a> {
    match arg {
        Arg::Type(ty) => pretty_type(sema, ty, String::new()),
        Arg::Template(&TemplateName::Decl(template)) => pretty_name(sema, template),
        Arg::Pack(elements) => {
            let parts = elements
                .iter()
                .map(|&element| pretty_argument(sema, element, shows_type))
                .collect::<Answer<Option<Vec<_>>>>()?;
            Ok(parts.map(|parts| parts.join(", ")))
        }
        Arg::Value(&Constant {
            ty,
            value: Value::Integer(value),
        }) => pretty_integer(sema, ty, value, shows_type),
        _ => Ok(None),
    }
}

fn pretty_integer<'a>(sema: &Sema<'a>, ty: Type<'a>, value: i128, shows_type: bool) -> Spelled<'a> {
    use Builtin::*;
    if let Some(enumeration) = ty.enumeration() {
        for &enumerator in enums::enumerators(sema, enumeration)? {
            if enums::enumerator_value(sema, enumerator)?.0 == value {
                return pretty_name(sema, enumerator);
            }
        }
        return Ok((!shows_type).then(|| value.to_string()));
    }
    let suffixes = [
        (Int, ""),
        (UnsignedInt, "U"),
        (Long, "L"),
        (UnsignedLong, "UL"),
        (LongLong, "LL"),
        (UnsignedLongLong, "ULL"),
    ];
    Ok(match ty.builtin() {
        Some(Bool) => Some((value != 0).to_string()),
        Some(Short | UnsignedShort) if !shows_type => Some(value.to_string()),
        builtin => suffixes
            .iter()
            .find(|(own, _)| Some(*own) == builtin)
            .map(|(_, suffix)| format!("{value}{}", if shows_type { suffix } else { "" })),
    })
}

/// `inner` is the declarator that the type stands around.
fn pretty_type<'a>(sema: &Sema<'a>, ty: Type<'a>, mut inner: String) -> Spelled<'a> {
    let quals = match ty.quals {
        none if none.is_empty() => "",
        Quals::CONST => "const",
        _ => return Ok(None),
    };
    let mut around = |mark: &str, target: Type<'a>| {
        let space = if quals.is_empty() || inner.is_empty() { "" } else { " " };
        let declarator = format!("{mark}{quals}{space}{}", std::mem::take(&mut inner));
        pretty_type(
            sema,
            target,
            if target.is_array() || target.is_function() {
                format!("({declarator})")
            } else {
                declarator
            },
        )
    };
    let base = match ty.kind {
        TypeKind::Pointer(pointee) => return around("*", pointee),
        TypeKind::LvalueReference(referent) => return around("&", referent),
        TypeKind::RvalueReference(referent) => return around("&&", referent),
        TypeKind::Array(element, Bound::Fixed(length)) => {
            write!(inner, "[{length}]").expect("a string accepts all text");
            return pretty_type(sema, element, inner);
        }
        TypeKind::Builtin(builtin) => builtin.spelling().to_owned(),
        TypeKind::Class(decl) | TypeKind::Enum(decl) => spelled!(pretty_name(sema, decl)?),
        _ => return Ok(None),
    };
    let space = |is_needed: bool| if is_needed { " " } else { "" };
    Ok(Some(format!(
        "{quals}{}{base}{}{inner}",
        space(!quals.is_empty()),
        space(!inner.is_empty() && !inner.starts_with('['))
    )))
}

/// Whether a default is made of parameters, class templates, pointers and references alone.
fn is_structural(pattern: Arg<'_>) -> bool {
    match pattern {
        _ if !pattern.is_dependent() => true,
        Arg::Symbolic(symbolic) => matches!(symbolic, Symbolic::Param(_)),
        Arg::Pack(elements) => elements.iter().copied().all(is_structural),
        Arg::Template(name) => matches!(name, TemplateName::Param(_)),
        _ => pattern.ty().is_some_and(|ty| match ty.kind {
            TypeKind::Specialization(_, args) => is_structural(Arg::Pack(args)),
            _ => {
                matches!(ty.kind, TypeKind::Param(_))
                    || ty
                        .pointee()
                        .or(ty.referent())
                        .is_some_and(|it| is_structural(Arg::Type(it)))
            }
        }),
    }
}

//! \[GNU\] The text of `__PRETTY_FUNCTION__`, as Clang spells it.
//!
//! Libraries cut the names of types out of it in constant expressions. Each function gives `None` for a form whose
//! spelling is not certain, and the text then has no value.
//!
//! ```cpp
//! template <class T> constexpr auto f() { return __PRETTY_FUNCTION__; }
//! auto text = f<std::vector<int>>();  // "auto f() [T = std::vector<int>]", without the default allocator
//! ```

use std::fmt::Write;

use usn_base::{Span, sym};
use usn_model::{
    Answer, Arg, Bound, Builtin, Decl, DeclFlags, DeclKind, Quals, Reference, TemplateName, Type, TypeKind, Value,
};
use usn_syntax::ast;

use super::printed_defaults;
use crate::context::{Few, Sema, Source, SpelledPlace};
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

pub(super) fn text<'a>(sema: &Sema<'a>, function: Decl<'a>) -> Spelled<'a> {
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
    if classes::is_virtual(sema, function)?
        || function.ancestors().skip(1).any(Decl::is_function)
        || suffix.is_variadic
        || suffix.has_explicit_object
    {
        return Ok(None);
    }
    let is_static = function.class().is_some() && !function.is_method();
    let mut text = String::from(if is_static { "static " } else { "" });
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
    if signature.quals.contains(Quals::CONST) {
        text += " const";
    }
    text += match signature.reference {
        Reference::None => "",
        Reference::Lvalue => " &",
        Reference::Rvalue => " &&",
    };

    let bindings = spelled!(pretty_bindings(sema, function)?);
    if !bindings.is_empty() {
        text += &format!(" [{bindings}]");
    }
    Ok(Some(text))
}

/// `T = int, N = 3`, for the function and each class around it.
fn pretty_bindings<'a>(sema: &Sema<'a>, function: Decl<'a>) -> Spelled<'a> {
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
    Ok(Some(bindings.join(", ")))
}

/// A result or a parameter, which is spelled as the template has it.
fn as_spelled<'a>(
    sema: &Sema<'a>,
    specifiers: &ast::Specifiers<'a>,
    derivations: &[ast::Derivation<'a>],
) -> Option<String> {
    use ast::Keywords as K;
    if specifiers.keywords.intersects(K::VOLATILE | K::RESTRICT) {
        return None;
    }
    let is_const = specifiers.keywords.contains(K::CONST);
    let mut text = String::from(if is_const { "const " } else { "" });
    match specifiers.ty {
        ast::TypeSpecifier::Auto(auto) if !auto.is_decltype && auto.constraint.is_none() => text += "auto",
        ast::TypeSpecifier::Builtin(keywords) => text += types::keyword_type(sema, keywords).builtin()?.spelling(),
        ast::TypeSpecifier::Named(name @ ast::Name { arguments: None, .. }) => {
            let start = name.qualifier.map_or(name.at, |it| it.span.start);
            let words = sema.tokens.slice(Span::new(start, name.at + 1));
            let is_keyed = sema.tokens.before(start) == sym::TYPENAME;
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
    let is_spelled = |parent: &Decl| parent.parent.is_some() && !parent.is_function();
    let Some(parent) = decl.parent.filter(is_spelled) else {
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
            if decl.kind != DeclKind::Namespace && lookup::items(sema, key_of(decl)).any(is_elsewhere) {
                return Ok(None);
            }
            return pretty_scope(sema, parent);
        }
        (DeclKind::Namespace, None) => spelled!(pretty_scope(sema, parent)?) + "(anonymous namespace)",
        (DeclKind::Enum, _) if !parent.has(DeclFlags::SCOPED) => return pretty_scope(sema, parent),
        _ => spelled!(pretty_name(sema, parent)?),
    };
    Ok(Some(own + "::"))
}

fn pretty_name<'a>(sema: &Sema<'a>, decl: Decl<'a>) -> Spelled<'a> {
    let mut text = spelled!(pretty_scope(sema, decl)?);
    if decl.is_closure() {
        let SpelledPlace { file, line, column, .. } = spelled!(sema.namer.place(decl.at));
        return Ok(Some(format!("{text}(lambda at {file}:{line}:{column})")));
    }
    text += sema.text(spelled!(decl.identifier()));
    let Some(template) = decl.template() else {
        return Ok(Some(text));
    };
    let attributes = attributes::of(sema, template)?;
    if attributes.iter().any(|attribute| attribute.name == "preferred_name") {
        return Ok(None);
    }
    let (head, mut parts) = (templates::template(sema, template)?, Vec::new());
    let args = spelled!(printed_defaults::printed_arguments(sema, decl)?);
    for (formal, &arg) in head.formals.iter().zip(args) {
        if !matches!(arg, Arg::Pack([])) {
            parts.push(spelled!(pretty_argument(sema, arg, has_deduced_value(formal))?));
        }
    }
    Ok(Some(format!("{text}<{}>", parts.join(", "))).filter(|text| text.len() < LONGEST))
}

fn pretty_argument<'a>(sema: &Sema<'a>, arg: Arg<'a>, shows_type: bool) -> Spelled<'a> {
    match arg {
        Arg::Type(ty) => pretty_type(sema, ty, String::new()),
        Arg::Template(&TemplateName::Decl(template)) => pretty_name(sema, template),
        Arg::Pack(elements) => {
            let parts = elements.iter().map(|&it| pretty_argument(sema, it, shows_type));
            let parts: Option<Vec<_>> = parts.collect::<Answer<_>>()?;
            Ok(parts.map(|parts| parts.join(", ")))
        }
        Arg::Value(constant) if let Value::Integer(value) = constant.value => {
            pretty_integer(sema, constant.ty, value, shows_type)
        }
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
    let suffix = match spelled!(ty.builtin()) {
        Bool => return Ok(Some((value != 0).to_string())),
        Short | UnsignedShort if !shows_type => "",
        Int => "",
        UnsignedInt => "U",
        Long => "L",
        UnsignedLong => "UL",
        LongLong => "LL",
        UnsignedLongLong => "ULL",
        _ => return Ok(None),
    };
    Ok(Some(format!("{value}{}", if shows_type { suffix } else { "" })))
}

/// `inner` is the declarator that the type stands around.
#[usn_base::recursive]
fn pretty_type<'a>(sema: &Sema<'a>, ty: Type<'a>, mut inner: String) -> Spelled<'a> {
    let quals = match ty.quals {
        none if none.is_empty() => "",
        Quals::CONST => "const",
        _ => return Ok(None),
    };
    let mut around = |mark: &str, target: Type<'a>| {
        let space = if quals.is_empty() || inner.is_empty() { "" } else { " " };
        let declarator = format!("{mark}{quals}{space}{}", std::mem::take(&mut inner));
        match target.is_array() || target.is_function() {
            true => pretty_type(sema, target, format!("({declarator})")),
            false => pretty_type(sema, target, declarator),
        }
    };
    let base = match ty.kind {
        TypeKind::Pointer(pointee) => return around("*", pointee),
        TypeKind::LvalueReference(referent) => return around("&", referent),
        TypeKind::RvalueReference(referent) => return around("&&", referent),
        TypeKind::Array(element, Bound::Fixed(length)) => {
            write!(inner, "[{length}]").expect("a string accepts all text");
            return pretty_type(sema, element, inner);
        }
        TypeKind::Array(element, Bound::Unknown) => return pretty_type(sema, element, inner + "[]"),
        TypeKind::Builtin(builtin) => builtin.spelling().to_owned(),
        TypeKind::Class(decl) | TypeKind::Enum(decl) => spelled!(pretty_name(sema, decl)?),
        _ => return Ok(None),
    };
    let before = if quals.is_empty() { "" } else { " " };
    let is_joined = inner.is_empty() || inner.starts_with('[');
    let after = if is_joined { "" } else { " " };
    Ok(Some(format!("{quals}{before}{base}{after}{inner}")))
}

//! Structured bindings, \[dcl.struct.bind\]. The declaration makes one hidden object, and each name stands for an
//! element of an array, a call of `get` on a tuple-like class, or a field.
//!
//! ```cpp
//! struct P { int a; long &b; }; P make();
//! const auto [x, y] = make();  // `decltype(x)` is `const int`, and `decltype(y)` is `long &`
//! ```

use usn_base::{Operator, Symbol, sym};
use usn_model::{Answer, Arg, Category, Decl, DeclFlags, DeclKind, Expr, ExprKind, Name, TemplateName, Type, attempt};
use usn_syntax::ast;
use usn_syntax::index::{EntryKind, Key};

use super::variable;
use crate::context::{Declared, Few, Scope, Sema, Site, Source};
use crate::lookup::{self, Found, Item, LookupContext, Query};
use crate::templates::{self, Written};
use crate::value::{self, Operand};
use crate::{classes, expr, parse, types};

/// Declares the hidden object and then its bindings.
pub(crate) fn declare_bindings<'a>(
    sema: &Sema<'a>,
    bindings: &ast::Bindings<'a>,
    scope: Scope<'a>,
    source: impl Fn(Declared<'a>) -> Source<'a>,
) -> &'a [Decl<'a>] {
    let (specifiers, names) = (bindings.specifiers, bindings.names);
    let at = names.first().map_or(specifiers.span.end, |&(_, at)| at);
    let init = sema.alloc(ast::InitDeclarator {
        declarator: bindings.declarator,
        initializer: bindings.initializer,
        end: at,
        ..Default::default()
    });
    let declared = Declared { specifiers, init };
    let source = match source(declared) {
        Source::Local(_) => Source::Decomposed(declared),
        other => other,
    };
    let mut flags = declared.flags();
    let is_automatic = scope.owner.kind != DeclKind::Namespace && !flags.contains(DeclFlags::STATIC);
    flags.set(DeclFlags::AUTOMATIC, is_automatic);
    let object = sema.declare(DeclKind::Variable, Name::Unnamed, at, flags, scope, source);
    let bindings = (0..).zip(names).map(|(index, &(name, at))| {
        let source = Source::Binding { object, index };
        sema.declare(DeclKind::Binding, Name::Identifier(name), at, flags, scope, source)
    });
    sema.slice(&std::iter::once(object).chain(bindings).collect::<Few<_>>())
}

/// The binding that an item of a namespace declares, if it is one.
pub(crate) fn declare_namespace_binding<'a>(sema: &Sema<'a>, item: &Item<'a>) -> Answer<'a, Option<Decl<'a>>> {
    let entry = item.entry;
    let is_listed = matches!(sema.tokens.before(entry.at), sym::L_BRACKET | sym::COMMA)
        && matches!(sema.tokens.at(entry.at + 1), sym::R_BRACKET | sym::COMMA);
    if entry.kind != EntryKind::Value || !is_listed {
        return Ok(None);
    }
    let declare = || match parse::declaration(sema, entry.declaration(), item.scope)? {
        ast::Declaration::Bindings(bindings) => Ok(declare_bindings(sema, bindings, item.scope, Source::Local)),
        _ => Ok(&[][..]),
    };
    let key = (item.scope, entry.start);
    let decls = sema.variables.namespace_bindings.get_reentrant(key, declare)?;
    let is_meant = |decl: &Decl<'a>| decl.kind == DeclKind::Binding && decl.at == entry.at;
    Ok(decls.iter().copied().find(is_meant))
}

/// What a structured binding stands for, and its referenced type, \[dcl.struct.bind\].
pub(crate) fn binding<'a>(sema: &Sema<'a>, binding: Decl<'a>) -> Answer<'a, (&'a Expr<'a>, Type<'a>)> {
    let Source::Binding { object, index } = sema.info(binding).source else {
        return sema.gap(binding.at, "`{}` is no binding", binding);
    };
    sema.variables.bindings.get_reentrant(binding, || {
        let (declared, site) = (types::of_decl(sema, object)?, sema.site_of(binding));
        let whole = value::lvalue(sema, ExprKind::Variable(object), declared, site.at);
        let position = Operand::Expr(value::size(sema, index.into(), site.at));
        let Some(class) = whole.ty.class() else {
            let element = expr::binary(sema, Operator::Index, Operand::Expr(whole), position, site)?;
            return Ok((element, element.ty));
        };
        let written = [Written::Operand(position), Written::Arg(Arg::Type(whole.ty))];
        if std_member(sema, "tuple_size", &written[1..], sym::VALUE, site)?.is_some()
            && let Some(Found::Decl(alias)) = std_member(sema, "tuple_element", &written, sym::TYPE, site)?
        {
            let whole = if declared.is_lvalue_reference() {
                whole
            } else {
                value::with_category(sema, whole, Category::Xvalue)
            };
            let members = lookup::in_class(sema, class, Query::any(sym::GET, site.at))?;
            let has_member = members.has_function_template();
            let value = expr::call_by_name(sema, sym::GET, Some(sema.slice(&written[..1])), whole, has_member, site)?;
            let ty = types::of_decl(sema, alias)?;
            let reference = sema.store.reference(ty, value.is_lvalue());
            let (_, name) = variable::hidden_variable(sema, reference, Operand::Expr(value), site)?;
            return Ok((name, ty));
        }
        let Some(field) = nth_field(sema, class, index)? else {
            return sema.ill(site.at, "`{}` has too few members", whole.ty);
        };
        let member = expr::field_access(sema, whole, field, site)?;
        let ty = types::of_decl(sema, field)?;
        Ok((member, if ty.is_reference() { ty } else { member.ty }))
    })
}

/// What `std::template<written>::member` finds, if that class is complete and has it.
fn std_member<'a>(
    sema: &Sema<'a>,
    template: &str,
    written: &[Written<'a>],
    member: Symbol,
    site: Site<'a>,
) -> Answer<'a, Option<Found<'a>>> {
    let Some(template) = lookup::in_std(sema, template)? else {
        return Ok(None);
    };
    let class = templates::specialized_type(sema, TemplateName::Decl(template), written, site)?;
    let (context, key) = (LookupContext::Type(class), Key::Identifier(member));
    let found = attempt(lookup::qualified(sema, context, Query::any(key, site.at)))?;
    Ok(found.filter(|found| !found.is_nothing()))
}

/// A named field of the class, or of the one base that has the fields.
fn nth_field<'a>(sema: &Sema<'a>, mut class: Decl<'a>, index: u32) -> Answer<'a, Option<Decl<'a>>> {
    for base in classes::all_bases(sema, class)? {
        if classes::fields(sema, class)?.is_empty() {
            class = base.class;
        }
    }
    let fields = classes::fields(sema, class)?.iter().copied();
    Ok(fields.filter(|field| field.name != Name::Unnamed).nth(index as usize))
}

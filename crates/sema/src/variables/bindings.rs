//! Structured bindings, \[dcl.struct.bind\].

use usn_base::{Operator, Symbol, sym};
use usn_model::{Answer, Arg, Category, Decl, DeclFlags, DeclKind, Expr, ExprKind, Name, TemplateName, Type, attempt};
use usn_syntax::ast;
use usn_syntax::index::{EntryKind, Key};

use super::variable;
use crate::context::{Declared, Few, Scope, Sema, Site, Source};
use crate::lookup::{self, Found, Item, LookupContext, LookupKind};
use crate::templates::{self, Written};
use crate::value::{self, Operand};
use crate::{classes, expr, parse, types};

/// The hidden object, then its bindings.
pub(crate) fn declare_bindings<'a>(
    sema: &Sema<'a>,
    declaration: &'a ast::Declaration<'a>,
    scope: Scope<'a>,
    source: impl Fn(Declared<'a>) -> Source<'a>,
) -> &'a [Decl<'a>] {
    let &ast::Declaration::Bindings {
        specifiers,
        declarator,
        names,
        initializer,
    } = declaration
    else {
        return &[];
    };
    let at = names.first().map_or(specifiers.span.end, |&(_, at)| at);
    let init = sema.alloc(ast::InitDeclarator {
        declarator,
        keywords: ast::Keywords::empty(),
        requires: None,
        bit_width: None,
        initializer,
        body: None,
        end: at,
    });
    let declared = Declared { specifiers, init };
    let source = match source(declared) {
        Source::Local(_) => Source::Decomposed(declared),
        other => other,
    };
    let mut flags = declared.flags();
    flags.set(
        DeclFlags::AUTOMATIC,
        scope.owner.kind != DeclKind::Namespace && !flags.contains(DeclFlags::STATIC),
    );
    let object = sema.declare(DeclKind::Variable, Name::Unnamed, at, flags, scope, source);
    let bindings = (0..).zip(names).map(|(index, &(name, at))| {
        sema.declare(
            DeclKind::Binding,
            Name::Identifier(name),
            at,
            flags,
            scope,
            Source::Binding { object, index },
        )
    });
    sema.slice(&std::iter::once(object).chain(bindings).collect::<Few<_>>())
}

pub(crate) fn declare_namespace_binding<'a>(sema: &Sema<'a>, item: &Item<'a>) -> Answer<'a, Option<Decl<'a>>> {
    let entry = item.entry;
    let is_listed = matches!(sema.tokens.before(entry.at), sym::L_BRACKET | sym::COMMA)
        && matches!(sema.tokens.at(entry.at + 1), sym::R_BRACKET | sym::COMMA);
    if entry.kind != EntryKind::Value || !is_listed {
        return Ok(None);
    }
    let decls = sema
        .variables
        .namespace_bindings
        .get_reentrant((item.scope, entry.start), || {
            Ok(declare_bindings(
                sema,
                parse::declaration(sema, entry.declaration(), item.scope)?,
                item.scope,
                Source::Local,
            ))
        })?;
    Ok(decls
        .iter()
        .copied()
        .find(|decl| decl.kind == DeclKind::Binding && decl.at == entry.at))
}

/// What a structured binding stands for, and its referenced type, \[dcl.struct.bind\].
pub(crate) fn binding<'a>(sema: &Sema<'a>, binding: Decl<'a>) -> Answer<'a, (&'a Expr<'a>, Type<'a>)> {
    let Source::Binding { object, index } = sema.info(binding).source else {
        return sema.gap(binding.at, "`{}` is no binding", binding);
    };
    sema.variables.bindings.get_reentrant(binding, || {
        let (declared, site) = (
            types::of_decl(sema, object)?,
            Site {
                scope: sema.info(binding).scope,
                at: binding.at,
            },
        );
        let whole = value::typed(
            sema,
            ExprKind::Variable(object),
            sema.store.lvalue_reference(declared),
            site.at,
        );
        let position = value::integer(sema, sema.size_type(), index.into(), site.at);
        let Some(mut class) = whole.ty.class() else {
            let element = expr::binary(
                sema,
                Operator::Index,
                Operand::Expr(whole),
                Operand::Expr(position),
                site,
            )?;
            return Ok((element, element.ty));
        };
        let written = [
            Written::Operand(Operand::Expr(position)),
            Written::Arg(Arg::Type(whole.ty)),
        ];
        let std_member = |template: &str, written: &[Written<'a>], member: Symbol| {
            let Some(template) = lookup::in_std(sema, template)? else {
                return Ok(None);
            };
            let home = LookupContext::Type(templates::specialized_type(
                sema,
                TemplateName::Decl(template),
                written,
                site,
            )?);
            Ok(attempt(lookup::qualified(
                sema,
                home,
                Key::Identifier(member),
                site.at,
                LookupKind::Any,
            ))?
            .filter(|found| !found.is_nothing()))
        };
        if std_member("tuple_size", &written[1..], sym::VALUE)?.is_some()
            && let Some(Found::Decl(alias)) = std_member("tuple_element", &written, sym::TYPE)?
        {
            let whole = if declared.is_lvalue_reference() {
                whole
            } else {
                value::with_category(sema, whole, Category::Xvalue)
            };
            let has_member = lookup::in_class(sema, class, Key::Identifier(sym::GET), LookupKind::Any, site.at)?
                .functions()
                .iter()
                .any(|get| get.kind == DeclKind::FunctionTemplate);
            let value = expr::call_by_name(sema, sym::GET, Some(sema.slice(&written[..1])), whole, has_member, site)?;
            let ty = types::of_decl(sema, alias)?;
            let reference = if value.is_lvalue() {
                sema.store.lvalue_reference(ty)
            } else {
                sema.store.rvalue_reference(ty)
            };
            return Ok((
                variable::hidden_variable(sema, reference, Operand::Expr(value), site)?.1,
                ty,
            ));
        }
        for base in classes::all_bases(sema, class)? {
            if classes::fields(sema, class)?.is_empty() {
                class = base.class;
            }
        }
        let Some(&field) = classes::fields(sema, class)?
            .iter()
            .filter(|field| field.name != Name::Unnamed)
            .nth(index as usize)
        else {
            return sema.ill(site.at, "`{}` has too few members", whole.ty);
        };
        let member = expr::field_access(sema, whole, field, site)?;
        Ok((
            member,
            if types::of_decl(sema, field)?.is_reference() {
                types::of_decl(sema, field)?
            } else {
                member.ty
            },
        ))
    })
}

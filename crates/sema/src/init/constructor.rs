//! What a constructor does before its body, \[class.base.init\].

use usn_base::Pos;
use usn_model::{Answer, Conversion, Decl, DeclFlags, DeclKind, Expr, ExprKind, MemberInit};
use usn_syntax::ast;
use usn_syntax::ast::visit::Visitor as _;
use usn_syntax::index::Key;

use super::initialization::{self, Style};
use crate::context::{Few, Scope, Sema, Site, Source};
use crate::functions::{self, Definition};
use crate::lookup::{self, Found, LookupKind};
use crate::special::{self, Special};
use crate::value::{self, Operand};
use crate::{body, classes, expr, parse, templates, types, variables};

/// What a mem-initializer names.
#[derive(Clone, Copy, PartialEq)]
enum Subobject<'a> {
    Field(Decl<'a>),
    Class(Decl<'a>),
}

/// Each mem-initializer, with the scope of each element if it is an expansion.
pub(crate) fn written_initializers<'a>(
    sema: &Sema<'a>,
    definition: &Definition<'a>,
) -> Answer<'a, Few<(&'a ast::MemberInitializer<'a>, Scope<'a>)>> {
    let mut all = Few::new();
    let Some(span) = definition.initializers else {
        return Ok(all);
    };
    let outer = body::inner_scope(sema, definition.prototype, span.start, || Ok(&[]))?;
    for initializer in parse::member_initializers(sema, span, outer)? {
        let scopes = templates::element_scopes(
            sema,
            initializer.is_expansion,
            |packs| packs.type_id(initializer.target),
            initializer.span,
            outer,
        )?;
        all.extend(scopes.into_iter().map(|scope| (initializer, scope)));
    }
    Ok(all)
}

fn subobject<'a>(
    sema: &Sema<'a>,
    class: Decl<'a>,
    target: &'a ast::TypeId<'a>,
    scope: Scope<'a>,
) -> Answer<'a, Subobject<'a>> {
    if let (
        ast::TypeSpecifier::Named(&ast::Name {
            qualifier: None,
            arguments: None,
            id: ast::Id::Identifier(name),
            ..
        }),
        Some(body),
    ) = (target.specifiers.ty, classes::class_body(sema, class)?)
        && let Found::Decl(field) = lookup::own_members(sema, body, Key::Identifier(name), Pos::MAX, LookupKind::Any)?
        && field.kind == DeclKind::Field
    {
        return Ok(Subobject::Field(field));
    }
    let ty = match target.specifiers.ty {
        ast::TypeSpecifier::Named(name) => match lookup::name_in(sema, name, scope, LookupKind::Types)? {
            (Found::Decl(template), _) if template.kind == DeclKind::ClassTemplate && name.arguments.is_none() => {
                let base = classes::bases(sema, class)?
                    .iter()
                    .find(|base| base.class.template() == Some(template));
                types::class_type(sema, base.map_or(class, |base| base.class))
            }
            (found, home) => types::found_type(sema, found, home, name, scope)?,
        },
        _ => types::of_syntax(sema, target, scope)?,
    };
    ty.class().map_or_else(
        || sema.ill(target.span.start, "`{}` is not a base", ty),
        |base| Ok(Subobject::Class(base)),
    )
}

/// The initialization that one mem-initializer gives.
pub(crate) fn written_initialization<'a>(
    sema: &Sema<'a>,
    class: Decl<'a>,
    initializer: &'a ast::MemberInitializer<'a>,
    scope: Scope<'a>,
) -> Answer<'a, &'a Expr<'a>> {
    let ty = match subobject(sema, class, initializer.target, scope)? {
        Subobject::Field(field) => types::of_decl(sema, field)?,
        Subobject::Class(base) => types::class_type(sema, base),
    };
    let operands = expr::operands(sema, parse::initializer(sema, initializer.initializer, scope)?, scope)?;
    initialization::initialize_from(
        sema,
        ty,
        &operands,
        initializer.initializer,
        Site::new(scope, initializer.span.start),
    )
}

pub(crate) fn member_initializers<'a>(sema: &Sema<'a>, constructor: Decl<'a>) -> Answer<'a, &'a [MemberInit<'a>]> {
    let Some(class) = constructor.class() else {
        return Ok(&[]);
    };
    let collect = || {
        let site = Site::new(special::member_scope(sema, class)?, constructor.at);
        let definition = functions::definition(sema, constructor)?;
        let mut given: Few<(Subobject<'a>, &'a Expr<'a>)> = Few::new();
        for (initializer, scope) in
            definition.map_or(Ok(Few::new()), |definition| written_initializers(sema, definition))?
        {
            given.push((
                subobject(sema, class, initializer.target, scope)?,
                written_initialization(sema, class, initializer, scope)?,
            ));
        }
        let forwarded = |parameter: Decl<'a>| {
            Ok(value::typed(
                sema,
                ExprKind::Variable(parameter),
                sema.store.rvalue_reference(types::of_decl(sema, parameter)?),
                site.at,
            ))
        };
        if let Source::Inherited(base) = sema.info(constructor).source
            && let Some(origin) = base.class()
        {
            let parameters = functions::parameters(sema, constructor)?
                .iter()
                .zip(functions::signature(sema, base)?.parameters);
            let arguments = parameters
                .map(|(&parameter, &ty)| {
                    initialization::initialize(sema, ty, Operand::Expr(forwarded(parameter)?), Style::Direct, site)
                })
                .collect::<Answer<Few<_>>>()?;
            let kind = ExprKind::Construct {
                constructor: base,
                arguments: sema.slice(&arguments),
                zeroes_first: false,
            };
            given.push((
                Subobject::Class(origin),
                value::typed(sema, kind, types::class_type(sema, origin), site.at),
            ));
        }
        let is_copy = definition.is_none_or(|definition| definition.body.is_none())
            && matches!(
                special::special(sema, constructor)?,
                Some(Special::CopyConstructor | Special::MoveConstructor)
            );
        let source = if is_copy {
            Some(forwarded(functions::parameters(sema, constructor)?[0])?)
        } else {
            None
        };
        match (given.first(), source) {
            (Some(&(Subobject::Class(own), value)), _) if own == class => {
                return Ok(sema.slice(&[MemberInit::Delegate(value)]));
            }
            (_, Some(source)) if class.has(DeclFlags::UNION) => {
                return Ok(sema.slice(&[MemberInit::Delegate(value::convert(
                    sema,
                    Conversion::Load,
                    source,
                    source.ty.bare(),
                ))]));
            }
            _ => {}
        }
        let mut all = Vec::new();
        for base in special::handled_bases(sema, class, Special::DefaultConstructor)? {
            let ty = types::class_type(sema, base);
            let value = match (
                given.iter().find(|(target, _)| *target == Subobject::Class(base)),
                source,
            ) {
                (Some(&(_, value)), _) => value,
                (None, Some(source)) => initialization::construct(
                    sema,
                    ty,
                    &[Operand::Expr(expr::as_base(sema, source, base, site)?)],
                    Style::Direct,
                    site,
                )?,
                (None, None) => initialization::default_initialize(sema, ty, site)?,
            };
            all.push(MemberInit::Base(base, value));
        }
        field_initializers(sema, class, &[], &given, source, site, &mut all)?;
        Ok(sema.slice(&all))
    };
    sema.init
        .initializers
        .get_reentrant(constructor, || sema.instantiating(constructor, collect))
}

fn field_initializers<'a>(
    sema: &Sema<'a>,
    class: Decl<'a>,
    path: &[Decl<'a>],
    given: &[(Subobject<'a>, &'a Expr<'a>)],
    source: Option<&'a Expr<'a>>,
    site: Site<'a>,
    all: &mut Vec<MemberInit<'a>>,
) -> Answer<'a, ()> {
    let is_union = class.has(DeclFlags::UNION);
    let is_chosen = given
        .iter()
        .any(|(target, _)| matches!(target, Subobject::Field(field) if field.ancestors().any(|outer| outer == class)));
    for &field in classes::fields(sema, class)? {
        let (ty, path) = (types::of_decl(sema, field)?, sema.slice(&[path, &[field]].concat()));
        let value = match (
            given.iter().find(|(target, _)| *target == Subobject::Field(field)),
            source,
            ty.class(),
        ) {
            (Some(&(_, value)), ..) => value,
            (None, Some(source), _) => match expr::field_of(sema, source, field)? {
                member if ty.is_array() => value::convert(sema, Conversion::Load, member, ty),
                member if ty.is_reference() => member,
                member => initialization::initialize(sema, ty, Operand::Expr(member), Style::Direct, site)?,
            },
            (None, None, Some(anonymous)) if field.has(DeclFlags::ANONYMOUS) => {
                field_initializers(sema, anonymous, path, given, None, site, all)?;
                continue;
            }
            _ if variables::initial_syntax(sema, field)?.is_some() && !(is_union && is_chosen) => {
                value::typed(sema, ExprKind::Default(field), ty, site.at)
            }
            _ if is_union => continue,
            _ => initialization::default_initialize(sema, ty, site)?,
        };
        all.push(MemberInit::Field(path, value));
    }
    Ok(())
}

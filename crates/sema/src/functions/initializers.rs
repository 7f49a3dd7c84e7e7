//! What a constructor does before its body, \[class.base.init\].

use usn_syntax::ast::visit::Visitor as _;

use super::Definition;
use crate::classes::Special;
use crate::prelude::*;

/// What a mem-initializer names.
#[derive(Clone, Copy, PartialEq)]
enum Subobject<'a> {
    Field(Decl<'a>),
    Class(Decl<'a>),
}

impl<'a> Sema<'a> {
    /// Each mem-initializer, with the scope of each element if it is an expansion.
    pub(crate) fn written_initializers(
        &self,
        definition: &Definition<'a>,
    ) -> Answer<'a, Few<(&'a ast::MemberInitializer<'a>, Scope<'a>)>> {
        let mut all = Few::new();
        let Some(span) = definition.initializers else {
            return Ok(all);
        };
        let outer = self.inner_scope(definition.prototype, span.start, || Ok(&[]))?;
        for initializer in self.parse_member_initializers(span, outer)? {
            let scopes = self.element_scopes(
                initializer.is_expansion,
                |packs| packs.type_id(initializer.target),
                initializer.span,
                outer,
            )?;
            all.extend(scopes.into_iter().map(|scope| (initializer, scope)));
        }
        Ok(all)
    }

    fn subobject(&self, class: Decl<'a>, target: &'a ast::TypeId<'a>, scope: Scope<'a>) -> Answer<'a, Subobject<'a>> {
        if let (
            ast::TypeSpecifier::Named(&ast::Name {
                qualifier: None,
                arguments: None,
                id: ast::Id::Identifier(name),
                ..
            }),
            Some(body),
        ) = (target.specifiers.ty, self.class_body(class)?)
            && let Found::Decl(field) = self.lookup_declared(body, Key::Identifier(name), Pos::MAX, Wanted::Any)?
            && field.kind == DeclKind::Field
        {
            return Ok(Subobject::Field(field));
        }
        let ty = match target.specifiers.ty {
            ast::TypeSpecifier::Named(name) => match self.lookup_name_in(name, scope, Wanted::Types)? {
                (Found::Decl(template), _) if template.kind == DeclKind::ClassTemplate && name.arguments.is_none() => {
                    let base = self
                        .bases(class)?
                        .iter()
                        .find(|base| base.class.template() == Some(template));
                    self.class_type(base.map_or(class, |base| base.class))
                }
                (found, home) => self.found_type(found, home, name, scope)?,
            },
            _ => self.read_type(target, scope)?,
        };
        ty.class().map_or_else(
            || self.ill(target.span.start, "`{}` is not a base", ty),
            |base| Ok(Subobject::Class(base)),
        )
    }

    /// The initialization that one mem-initializer gives.
    pub(crate) fn written_initialization(
        &self,
        class: Decl<'a>,
        initializer: &'a ast::MemberInitializer<'a>,
        scope: Scope<'a>,
    ) -> Answer<'a, &'a Expr<'a>> {
        let ty = match self.subobject(class, initializer.target, scope)? {
            Subobject::Field(field) => self.type_of(field)?,
            Subobject::Class(base) => self.class_type(base),
        };
        let operands = self.operands(self.parse_initializer(initializer.initializer, scope)?, scope)?;
        self.initialize_from(
            ty,
            &operands,
            initializer.initializer,
            Site {
                scope,
                at: initializer.span.start,
            },
        )
    }

    pub(crate) fn member_initializers(&self, constructor: Decl<'a>) -> Answer<'a, &'a [MemberInit<'a>]> {
        let Some(class) = constructor.class() else {
            return Ok(&[]);
        };
        let collect = || {
            let site = Site {
                scope: self.member_scope(class)?,
                at: constructor.at,
            };
            let definition = self.definition(constructor)?;
            let mut given: Few<(Subobject<'a>, &'a Expr<'a>)> = Few::new();
            for (initializer, scope) in
                definition.map_or(Ok(Few::new()), |definition| self.written_initializers(definition))?
            {
                given.push((
                    self.subobject(class, initializer.target, scope)?,
                    self.written_initialization(class, initializer, scope)?,
                ));
            }
            let forwarded = |parameter: Decl<'a>| {
                Ok(self.typed(
                    ExprKind::Variable(parameter),
                    self.store.rvalue_reference(self.type_of(parameter)?),
                    site.at,
                ))
            };
            if let Source::Inherited(base) = self.info(constructor).source
                && let Some(origin) = base.class()
            {
                let parameters = self
                    .parameters(constructor)?
                    .iter()
                    .zip(self.signature(base)?.parameters);
                let arguments = parameters
                    .map(|(&parameter, &ty)| {
                        self.initialize(ty, Operand::Expr(forwarded(parameter)?), Style::Direct, site)
                    })
                    .collect::<Answer<Few<_>>>()?;
                let kind = ExprKind::Construct {
                    constructor: base,
                    arguments: self.slice(&arguments),
                    zeroes_first: false,
                };
                given.push((
                    Subobject::Class(origin),
                    self.typed(kind, self.class_type(origin), site.at),
                ));
            }
            let is_copy = definition.is_none_or(|definition| definition.body.is_none())
                && matches!(
                    self.special(constructor)?,
                    Some(Special::CopyConstructor | Special::MoveConstructor)
                );
            let source = if is_copy {
                Some(forwarded(self.parameters(constructor)?[0])?)
            } else {
                None
            };
            match (given.first(), source) {
                (Some(&(Subobject::Class(own), value)), _) if own == class => {
                    return Ok(self.slice(&[MemberInit::Delegate(value)]));
                }
                (_, Some(source)) if class.has(DeclFlags::UNION) => {
                    return Ok(self.slice(&[MemberInit::Delegate(self.convert(
                        Conversion::Load,
                        source,
                        source.ty.bare(),
                    ))]));
                }
                _ => {}
            }
            let mut all = Vec::new();
            for base in self.handled_bases(class, Special::DefaultConstructor)? {
                let ty = self.class_type(base);
                let value = match (
                    given.iter().find(|(target, _)| *target == Subobject::Class(base)),
                    source,
                ) {
                    (Some(&(_, value)), _) => value,
                    (None, Some(source)) => self.construct(
                        ty,
                        &[Operand::Expr(self.as_base(source, base, site)?)],
                        Style::Direct,
                        site,
                    )?,
                    (None, None) => self.default_initialize(ty, site)?,
                };
                all.push(MemberInit::Base(base, value));
            }
            self.field_initializers(class, &[], &given, source, site, &mut all)?;
            Ok(self.slice(&all))
        };
        self.functions
            .initializers
            .get_reentrant(constructor, || self.instantiating(constructor, collect))
    }

    fn field_initializers(
        &self,
        class: Decl<'a>,
        path: &[Decl<'a>],
        given: &[(Subobject<'a>, &'a Expr<'a>)],
        source: Option<&'a Expr<'a>>,
        site: Site<'a>,
        all: &mut Vec<MemberInit<'a>>,
    ) -> Answer<'a, ()> {
        let is_union = class.has(DeclFlags::UNION);
        let is_chosen = given.iter().any(
            |(target, _)| matches!(target, Subobject::Field(field) if field.ancestors().any(|outer| outer == class)),
        );
        for &field in self.fields(class)? {
            let (ty, path) = (self.type_of(field)?, self.slice(&[path, &[field]].concat()));
            let value = match (
                given.iter().find(|(target, _)| *target == Subobject::Field(field)),
                source,
                ty.class(),
            ) {
                (Some(&(_, value)), ..) => value,
                (None, Some(source), _) => match self.field_of(source, field)? {
                    member if ty.is_array() => self.convert(Conversion::Load, member, ty),
                    member if ty.is_reference() => member,
                    member => self.initialize(ty, Operand::Expr(member), Style::Direct, site)?,
                },
                (None, None, Some(anonymous)) if field.has(DeclFlags::ANONYMOUS) => {
                    self.field_initializers(anonymous, path, given, None, site, all)?;
                    continue;
                }
                _ if self.initial_syntax(field)?.is_some() && !(is_union && is_chosen) => {
                    self.typed(ExprKind::Default(field), ty, site.at)
                }
                _ if is_union => continue,
                _ => self.default_initialize(ty, site)?,
            };
            all.push(MemberInit::Field(path, value));
        }
        Ok(())
    }
}

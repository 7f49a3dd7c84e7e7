//! Class template argument deduction, \[over.match.class.deduct\].
//!
//! The guides that constructors imply are read from a *shadow*: the primary template's body, first under its own
//! parameters, to deduce, and then under the deduced arguments, to substitute.

use super::{Deducer, Pattern};
use crate::overload::{Call, Guide, GuideRank, Resolution};
use crate::prelude::*;

impl<'a> Sema<'a> {
    pub(super) fn deduce_class(
        &self,
        name: TemplateName<'a>,
        operands: &[Operand<'a>],
        style: Style,
        site: Site<'a>,
    ) -> Answer<'a, Type<'a>> {
        let template = match name {
            TemplateName::Decl(template) if template.kind == DeclKind::ClassTemplate => template,
            TemplateName::Decl(alias) => return self.deduce_through_alias(alias, operands, style, site),
            _ => return self.gap(site.at, "this template depends on a template parameter", ()),
        };
        let (mut arguments, mut allows_explicit) = (operands, style == Style::Direct);
        if let [Operand::List(list)] = operands {
            (arguments, allows_explicit) = (list.elements, true);
            let is_copy = match list.elements {
                [Operand::Expr(only)] if let Some(class) = only.ty.class() => {
                    class.template() == Some(template)
                        || self
                            .all_bases(class)?
                            .iter()
                            .any(|base| base.class.template() == Some(template))
                }
                elements => elements.is_empty(),
            };
            if !is_copy
                && let Some(ty) = self.best_guide(
                    template,
                    Call {
                        arguments: operands,
                        allows_explicit,
                        ..Call::default()
                    },
                    true,
                    site,
                )?
            {
                return Ok(ty);
            }
        }
        match self.best_guide(
            template,
            Call {
                arguments,
                allows_explicit,
                ..Call::default()
            },
            false,
            site,
        )? {
            Some(ty) => Ok(ty),
            None => self.deduce_aggregate(template, arguments, site)?.map_or_else(
                || {
                    self.reject(
                        Code::NoMatchingFunction,
                        site.at,
                        "the arguments of `{}` cannot be deduced",
                        template,
                    )
                },
                Ok,
            ),
        }
    }

    /// The guides of an alias are those of its class with some arguments fixed. They choose alike if the class's own
    /// give a type that the alias can name.
    fn deduce_through_alias(
        &self,
        alias: Decl<'a>,
        operands: &[Operand<'a>],
        style: Style,
        site: Site<'a>,
    ) -> Answer<'a, Type<'a>> {
        let head = self.template(alias)?;
        let (pattern, mut deducer) = (self.aliased_type(alias, head.identity)?, Deducer::new(self, head));
        if let TypeKind::Specialization(class, _) = pattern.kind
            && let Some(ty) = attempt(self.deduce_class(class, operands, style, site))?
            && deducer.ty(pattern, ty, super::Leeway::empty())?
        {
            return Ok(ty);
        }
        self.gap(
            site.at,
            "deducing the arguments of the alias `{}` from these is not supported",
            alias,
        )
    }

    pub(crate) fn shadow(&self, template: Decl<'a>, args: Args<'a>) -> Answer<'a, Decl<'a>> {
        self.templates.shadows.get_reentrant((template, args), || {
            Ok(self.new_specialization(
                template,
                DeclKind::Class,
                args,
                self.info(template).scope,
                Source::Shadow,
            ))
        })
    }

    fn best_guide(
        &self,
        template: Decl<'a>,
        call: Call<'_, 'a>,
        only_lists: bool,
        site: Site<'a>,
    ) -> Answer<'a, Option<Type<'a>>> {
        let head = self.template(template)?;
        let is_wanted = |types: &[Type<'a>]| {
            !only_lists
                || types
                    .first()
                    .is_some_and(|first| self.initializer_list_element(first.without_reference()).is_some())
        };
        let mut resolution = Resolution::new(self, site);
        let (Some(parent), Some(name)) = (template.parent, template.identifier()) else {
            return Ok(None);
        };
        for declaration in self.declarations(parent, Key::Guide(name))? {
            let guide = self.redeclared(declaration)?;
            if is_wanted(self.signature(guide)?.parameters)
                && let Some(candidate) = resolution.add(guide, call)?
            {
                candidate.guide = Some(Guide {
                    result: self.signature(candidate.function)?.result,
                    rank: GuideRank::Written,
                    pattern: None,
                });
            }
        }
        let generic = self.class_body(self.shadow(template, head.args)?)?;
        let constructors: Few<usize> = generic
            .iter()
            .flat_map(|body| body.index.named(Key::Constructor))
            .filter(|(_, entry)| entry.kind == EntryKind::Value && crate::lookup::declares_member(entry))
            .map(|(index, _)| index)
            .collect();
        for (body, &index) in generic
            .iter()
            .flat_map(|&body| constructors.iter().map(move |index| (body, index)))
        {
            let constructor = self.member_decl(body, index)?;
            if !self.accepts_count(constructor, call.arguments.len())? {
                continue;
            }
            let own = if constructor.kind == DeclKind::FunctionTemplate {
                self.template(constructor)?.formals
            } else {
                &[]
            };
            // One list of parameters: the class's and then the constructor's.
            let scope = self.bind(
                body.scope(),
                own,
                self.identity_arguments(own, head.outer.depth, head.formals.len()),
            );
            let (suffix, prototype) = self.new_prototype(constructor, scope)?;
            let pattern = Pattern {
                types: self.parameter_types(suffix, prototype)?.0,
                depth: head.outer.depth,
                formals: self.slice(&[head.formals, own].concat()),
            };
            let mut deducer = Deducer::with_formals(self, pattern.depth, pattern.formals);
            if !is_wanted(pattern.types) || !deducer.call(pattern.types, call.arguments, head.formals.len())? {
                continue;
            }
            let (class_slots, own_slots) = deducer.slots.split_at(head.formals.len());
            let substituted = self.substituting(template, site.at, || {
                let args = self.complete_deduction(head, class_slots, site.at)?;
                let Some(body) = self.class_body(self.shadow(template, args)?)? else {
                    return self.ill(site.at, "`{}` is incomplete", template);
                };
                if !self.is_satisfied(head, args)? {
                    return self.ill(site.at, "the constraints of `{}` are not satisfied", template);
                }
                let mut function = self.member_decl(body, index)?;
                let own_args = if own.is_empty() {
                    &[]
                } else {
                    self.complete_function_deduction(function, own_slots, site.at)?
                };
                deducer.check_integer_types(&[args, own_args].concat(), site.at)?;
                if !own.is_empty() {
                    function = self.function_specialization(function, own_args, site.at)?;
                }
                self.signature(function)?;
                Ok((function, self.class_specialization(template, args)?))
            });
            if let Some((function, result)) = attempt(substituted)?
                && let Some(candidate) = resolution.add(function, call)?
            {
                let rank = if own.is_empty() {
                    GuideRank::Constructor
                } else {
                    GuideRank::ConstructorTemplate
                };
                candidate.guide = Some(Guide {
                    result,
                    rank,
                    pattern: Some(pattern),
                });
            }
        }
        let itself = [self.class_specialization(template, head.args)?];
        let parameters = if call.arguments.is_empty() && constructors.is_empty() {
            &[][..]
        } else {
            &itself
        };
        if !only_lists
            && call.arguments.len() == parameters.len()
            && let Some(result) = self.deduce_implied(template, parameters, call.arguments, site)?
        {
            let function = self.implicit_function(
                Name::Unnamed,
                head.outer,
                result,
                &[result][..parameters.len()],
                DeclFlags::STATIC,
            );
            if let Some(candidate) = resolution.add(function, call)? {
                candidate.guide = Some(Guide {
                    result,
                    rank: GuideRank::Copy,
                    pattern: Some(self.pattern(template, parameters)?),
                });
            }
        }
        Ok(resolution.best()?.and_then(|best| best.guide).map(|guide| guide.result))
    }

    /// The specialization that a guide with these parameters gives.
    fn deduce_implied(
        &self,
        template: Decl<'a>,
        parameters: &[Type<'a>],
        operands: &[Operand<'a>],
        site: Site<'a>,
    ) -> Answer<'a, Option<Type<'a>>> {
        let head = self.template(template)?;
        let mut deducer = Deducer::new(self, head);
        if !deducer.call(parameters, operands, head.formals.len())? {
            return Ok(None);
        }
        self.probe(|| {
            let args = self.complete_deduction(head, &deducer.slots, site.at)?;
            deducer.check_integer_types(args, site.at)?;
            self.class_specialization(template, args)
        })
    }

    fn deduce_aggregate(
        &self,
        template: Decl<'a>,
        operands: &[Operand<'a>],
        site: Site<'a>,
    ) -> Answer<'a, Option<Type<'a>>> {
        let shadow = self.shadow(template, self.template(template)?.args)?;
        let Some(body) = self
            .class_body(shadow)?
            .filter(|body| self.is_cxx20() && body.index.named(Key::Constructor).next().is_none())
        else {
            return Ok(None);
        };
        let mut elements: Few<_> = self
            .base_types(body, |_| Ok(true))?
            .into_iter()
            .map(|(ty, _)| ty)
            .collect();
        for &field in self.fields(shadow)? {
            let ty = self.type_of(field)?;
            elements.push(if ty.is_array() {
                self.store.lvalue_reference(self.store.qualified(ty, Quals::CONST))
            } else {
                ty
            });
        }
        let deduced = self.deduce_implied(template, &elements, operands, site)?;
        let may_be_elided = |(element, operand): (&Type<'a>, &Operand<'a>)| {
            let element = element.without_reference();
            (element.is_array() || element.is_class())
                && matches!(operand, Operand::Expr(value) if !value.ty.is_array())
        };
        if deduced.is_none() && elements.iter().zip(operands).any(may_be_elided) {
            return self.gap(
                site.at,
                "deducing the arguments of `{}` with elided braces is not supported",
                template,
            );
        }
        Ok(deduced)
    }
}

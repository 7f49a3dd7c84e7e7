//! List-initialization, \[dcl.init.list\], and its conversion sequences, \[over.ics.list\].

use super::sequence::{Form, Sequence, takes_rvalues};
use super::user::conversion_of;
use crate::overload::{Call, Choice, Resolution};
use crate::prelude::*;

impl<'a> Sema<'a> {
    /// The list's one element, if that is of the type itself and so stands for the whole list.
    fn sole_related(&self, ty: Type<'a>, list: &List<'a>) -> Answer<'a, Option<Operand<'a>>> {
        let (&[only @ Operand::Expr(expr)], []) = (list.elements, list.designators) else {
            return Ok(None);
        };
        let is_related = match ty.referent() {
            Some(referent) => self.is_related(referent, expr.ty)?,
            None if ty.is_array() => self.string_initialize(ty, expr).is_some(),
            None if ty.is_class() => self.is_derived(ty, expr.ty)? && self.is_aggregate(ty)?,
            None => ty.is_vector() && expr.ty.is_vector(),
        };
        Ok(is_related.then_some(only))
    }

    pub(super) fn list_initialize(
        &self,
        ty: Type<'a>,
        list: &'a List<'a>,
        style: Style,
        site: Site<'a>,
    ) -> Answer<'a, &'a Expr<'a>> {
        if let Some(only) = self.sole_related(ty, list)? {
            return self.initialize(ty, only, style, site);
        }
        if let Some(referent) = ty.referent() {
            return self.initialize(
                ty,
                Operand::Expr(self.list_initialize(referent, list, style, site)?),
                Style::Copy,
                site,
            );
        }
        if let Some(element) = self.initializer_list_element(ty) {
            let array = self
                .store
                .array(self.store.qualified(element, Quals::CONST), list.elements.len() as u64);
            return Ok(self.typed(
                ExprKind::InitializerList(self.glvalue(self.aggregate_from_list(array, list, site)?)),
                ty,
                list.at,
            ));
        }
        if self.is_aggregate(ty)? || matches!(ty.kind, TypeKind::Complex(_)) && list.elements.len() == 2 {
            return self.aggregate_from_list(ty, list, site);
        }
        let value = match (ty.class(), list.elements) {
            _ if !list.designators.is_empty() => return self.ill(list.at, "`{}` is not an aggregate", ty),
            (Some(class), _) => {
                self.require_complete(ty, site.at)?;
                match self.list_constructor(class, list, true, site)? {
                    (Choice::Best(best), _) if style == Style::Copy && self.is_explicit(best.function)? => {
                        return self.ill(site.at, "`{}` is explicit", best.function);
                    }
                    (Choice::Best(_), &[Operand::Expr(only)]) if !only.is_glvalue() && only.ty.bare() == ty.bare() => {
                        only
                    }
                    (Choice::Best(best), operands) => {
                        self.call_chosen_constructor(ty, best.function, operands, style, site)?
                    }
                    (choice, _) => return self.unresolved_call(&choice, site.at, class),
                }
            }
            (None, []) => self.value_initialize(ty, site)?,
            (None, &[only]) => self.scalar_from_element(ty, only, style, site)?,
            _ => return self.ill(list.at, "`{}` takes one initializer", ty),
        };
        match value.kind {
            ExprKind::Construct { arguments, .. } => arguments
                .iter()
                .try_for_each(|argument| self.check_narrowing(argument))?,
            _ if !ty.is_enum() => self.check_narrowing(value)?,
            _ => {}
        }
        Ok(value)
    }

    /// An enumeration with a fixed type takes an integer in direct braces.
    fn scalar_from_element(
        &self,
        ty: Type<'a>,
        only: Operand<'a>,
        style: Style,
        site: Site<'a>,
    ) -> Answer<'a, &'a Expr<'a>> {
        match (ty.enumeration(), only) {
            (Some(enumeration), Operand::Expr(expr))
                if style == Style::Direct
                    && enumeration.has(DeclFlags::FIXED)
                    && expr.ty.bare() != ty.bare()
                    && !expr.ty.is_class() =>
            {
                let value = self.initialize(self.underlying_type(enumeration)?, only, Style::Copy, site)?;
                self.check_narrowing(value)?;
                Ok(self.convert(Conversion::Arithmetic, value, ty.bare()))
            }
            (_, Operand::List(_)) if self.is_probing.get() => {
                self.ill(site.at, "there are too many braces for `{}`", ty)
            }
            _ => self.initialize(ty, only, style, site),
        }
    }

    /// \[over.match.list\]: the constructor, and whether it takes the list or its elements.
    /// Clang leaves explicit constructors out where it only asks whether a list converts.
    fn list_constructor(
        &self,
        class: Decl<'a>,
        list: &'a List<'a>,
        allows_explicit: bool,
        site: Site<'a>,
    ) -> Answer<'a, (Choice<'a>, &'a [Operand<'a>])> {
        let resolve = |arguments: &'a [Operand<'a>], only_lists: bool| {
            let mut resolution = Resolution::new(self, site);
            let call = Call {
                arguments,
                allows_explicit,
                is_nested_list: !only_lists && matches!(arguments, [Operand::List(_)]),
                ..Call::default()
            };
            resolution.add_constructors(class, call, |constructor| {
                if only_lists {
                    self.takes_initializer_list(constructor)
                } else {
                    Ok(true)
                }
            })?;
            Ok((resolution.choose()?, arguments))
        };
        let whole = self.slice(&[Operand::List(list)]);
        let first = if list.elements.is_empty() {
            resolve(&[], false)?
        } else {
            resolve(whole, true)?
        };
        match first.0 {
            Choice::Nothing if list.elements.is_empty() => resolve(whole, true),
            Choice::Nothing => resolve(list.elements, false),
            _ => Ok(first),
        }
    }

    fn takes_initializer_list(&self, constructor: Decl<'a>) -> Answer<'a, bool> {
        if constructor.has(DeclFlags::IMPLICIT) || !self.accepts_count(constructor, 1)? {
            return Ok(false);
        }
        let parameters = match constructor.kind {
            DeclKind::FunctionTemplate => {
                attempt(self.parameter_patterns(constructor, self.template(constructor)?.args))?
                    .map_or(&[][..], |patterns| patterns.0)
            }
            _ => self.signature(constructor)?.parameters,
        };
        Ok(parameters
            .first()
            .is_some_and(|first| self.initializer_list_element(first.without_reference()).is_some()))
    }

    pub(super) fn list_sequence(
        &self,
        target: Type<'a>,
        list: &'a List<'a>,
        allows_user: bool,
        site: Site<'a>,
    ) -> Answer<'a, Option<Sequence<'a>>> {
        let identity = Sequence::identity(target.bare(), target.bare());
        if let Some(only) = self.sole_related(target, list)? {
            return if target.is_array() {
                Ok(Some(identity))
            } else {
                self.sequence(target, only, allows_user, site)
            };
        }
        if let Some(referent) = target.referent() {
            let sequence = if takes_rvalues(target) {
                self.list_sequence(referent, list, allows_user, site)?
            } else {
                None
            };
            return Ok(sequence.map(|sequence| Sequence {
                reference: Some(target),
                binds_rvalue: true,
                ..sequence
            }));
        }
        if let Some(element) = self.initializer_list_element(target).or(target.element()) {
            return self.worst_element(target, element, list, site);
        }
        match (target.class(), list.elements) {
            (Some(class), _) if !allows_user || !self.is_complete(class)? => Ok(None),
            _ if self.is_aggregate(target)? => {
                let was_probing = self.is_probing.replace(false);
                let initialized = attempt(self.aggregate_from_list(target, list, site));
                self.is_probing.set(was_probing);
                Ok(initialized?.map(|_| identity.with_form(Form::User(None))))
            }
            _ if !list.designators.is_empty() => Ok(None),
            (Some(class), _) => Ok(
                match (self.list_constructor(class, list, false, site)?, list.elements) {
                    ((Choice::Best(_), [Operand::Expr(_)]), [Operand::Expr(only)])
                        if self.is_derived(target, only.ty)? =>
                    {
                        Some(Sequence::related(only.ty, target))
                    }
                    ((choice, _), _) => conversion_of(choice, target),
                },
            ),
            (None, []) => Ok(Some(identity)),
            (None, &[only]) if !matches!(only, Operand::List(_)) => self.sequence(target, only, allows_user, site),
            _ => Ok(None),
        }
    }

    fn worst_element(
        &self,
        target: Type<'a>,
        element: Type<'a>,
        list: &'a List<'a>,
        site: Site<'a>,
    ) -> Answer<'a, Option<Sequence<'a>>> {
        let length = if let TypeKind::Array(_, Bound::Fixed(length)) = target.kind {
            length as usize
        } else {
            list.elements.len()
        };
        if length < list.elements.len() || !list.designators.is_empty() {
            return Ok(None);
        }
        let filler = (length > list.elements.len()).then(|| Operand::List(self.alloc(List { elements: &[], ..*list })));
        let mut worst: Option<Sequence<'a>> = None;
        for operand in list.elements.iter().copied().chain(filler) {
            let Some(sequence) = self.sequence(element, operand, true, site)? else {
                return Ok(None);
            };
            if worst
                .as_ref()
                .map_or(Ok(true), |worst| Ok(self.compare_sequences(&sequence, worst)?.is_lt()))?
            {
                worst = Some(sequence);
            }
        }
        Ok(Some(Sequence {
            list: Some(target.bare()),
            ..worst.unwrap_or(Sequence::identity(target.bare(), target.bare()))
        }))
    }

    /// The `T` of `std::initializer_list<T>`.
    pub(crate) fn initializer_list_element(&self, ty: Type<'a>) -> Option<Type<'a>> {
        let (template, args) = match ty.kind {
            TypeKind::Class(class) => class.specializes?,
            TypeKind::Specialization(TemplateName::Decl(template), args) => (template, args),
            _ => return None,
        };
        let is_in_std = || {
            template
                .ancestors()
                .skip(1)
                .find(|outer| !outer.has(DeclFlags::INLINE))
                .is_some_and(|outer| outer.identifier() == Some(sym::STD))
        };
        args.first()
            .filter(|_| template.identifier() == Some(sym::INITIALIZER_LIST) && is_in_std())?
            .ty()
    }
}

//! Class template argument deduction, \[over.match.class.deduct\].
//!
//! The guides that constructors imply are read from a *shadow*: the primary template's body, first under its own
//! parameters, to deduce, and then under the deduced arguments, to substitute.
//!
//! ```cpp
//! template <class T> struct A { A(T); }; template <> struct A<int> { A(long); };
//! A a(1);  // the primary template's constructor deduces `A<int>`, which then uses its own
//! ```

use usn_base::Code;
use usn_model::{Answer, Args, Decl, DeclFlags, DeclKind, FunctionType, Name, TemplateName, Type, TypeKind, attempt};
use usn_syntax::index::Key;

use super::matching::{Deducer, DeductionFlags};
use super::ordering::{self, ComparedTypes};
use super::{call, completion};
use crate::classes::{self, ClassBody};
use crate::context::{Few, Sema, Site, Source};
use crate::init::{self, Style};
use crate::overload::{Call, Guide, GuideRank, Resolution};
use crate::templates::{self, Template};
use crate::value::Operand;
use crate::{constraints, functions, lookup, special, types};

/// The specialization that a template's name stands for, given its initializer.
pub(super) fn class_arguments<'a>(
    sema: &Sema<'a>,
    name: TemplateName<'a>,
    operands: &[Operand<'a>],
    style: Style,
    site: Site<'a>,
) -> Answer<'a, Type<'a>> {
    let template = match name {
        TemplateName::Decl(template) if template.kind == DeclKind::ClassTemplate => template,
        TemplateName::Decl(alias) => return deduce_through_alias(sema, alias, operands, style, site),
        _ => return sema.gap(site.at, "this template depends on a template parameter", ()),
    };
    let head = templates::template(sema, template)?;
    let guides = Guides {
        sema,
        template,
        head,
        site,
    };
    let (mut arguments, mut allows_explicit) = (operands, style == Style::Direct);
    let best = |arguments, allows_explicit, only_lists| guides.best(Call::new(arguments, allows_explicit), only_lists);
    // Braces try the guides that take an `initializer_list` first, unless they copy, [over.match.list].
    if let [Operand::List(list)] = operands {
        (arguments, allows_explicit) = (list.elements, true);
        let is_copy = match list.elements {
            [Operand::Expr(only)] if let Some(class) = only.ty.class() => {
                let is_own = |class: Decl<'a>| class.template() == Some(template);
                is_own(class) || classes::all_bases(sema, class)?.iter().any(|base| is_own(base.class))
            }
            elements => elements.is_empty(),
        };
        if !is_copy && let Some(ty) = best(operands, allows_explicit, true)? {
            return Ok(ty);
        }
    }
    if let Some(ty) = best(arguments, allows_explicit, false)? {
        return Ok(ty);
    }
    let message = "the arguments of `{}` cannot be deduced";
    let deduced = guides.aggregate(arguments)?;
    deduced.map_or_else(|| sema.reject(Code::NoMatchingFunction, site.at, message, template), Ok)
}

/// The guides of an alias are those of its class with some arguments fixed. They choose alike if the class's own
/// give a type that the alias can name.
fn deduce_through_alias<'a>(
    sema: &Sema<'a>,
    alias: Decl<'a>,
    operands: &[Operand<'a>],
    style: Style,
    site: Site<'a>,
) -> Answer<'a, Type<'a>> {
    let head = templates::template(sema, alias)?;
    let pattern = types::aliased_type(sema, alias, head.identity)?;
    if let TypeKind::Specialization(class, _) = pattern.kind
        && let Some(ty) = attempt(class_arguments(sema, class, operands, style, site))?
        && Deducer::new(sema, head).ty(pattern, ty, DeductionFlags::empty())?
    {
        return Ok(ty);
    }
    let message = "deducing the arguments of the alias `{}` from these is not supported";
    sema.gap(site.at, message, alias)
}

/// The guides of one class template, at one use.
struct Guides<'s, 'a> {
    sema: &'s Sema<'a>,
    template: Decl<'a>,
    head: &'a Template<'a>,
    site: Site<'a>,
}

impl<'a> Guides<'_, 'a> {
    fn shadow(&self, args: Args<'a>) -> Answer<'a, Option<&'a ClassBody<'a>>> {
        let (sema, template, scope) = (self.sema, self.template, self.head.outer);
        let declare = || {
            Ok(templates::new_specialization(
                sema,
                template,
                DeclKind::Class,
                args,
                scope,
                Source::Shadow,
            ))
        };
        classes::class_body(sema, sema.deduction.shadows.get_reentrant((template, args), declare)?)
    }

    /// Overload resolution among the written guides, those of the constructors, and the copy deduction candidate.
    fn best(&self, call: Call<'_, 'a>, only_lists: bool) -> Answer<'a, Option<Type<'a>>> {
        let Self {
            sema,
            template,
            head,
            site,
        } = *self;
        let is_list = |first: &Type<'a>| init::initializer_list_element(first.without_reference()).is_some();
        let is_wanted = |types: &[Type<'a>]| !only_lists || types.first().is_some_and(is_list);
        let mut resolution = Resolution::new(sema, site);
        let (Some(parent), Some(name)) = (template.parent, template.identifier()) else {
            return Ok(None);
        };
        for declaration in lookup::declarations(sema, parent, Key::Guide(name))? {
            let guide = lookup::redeclared(sema, declaration)?;
            if is_wanted(functions::signature(sema, guide)?.parameters)
                && let Some(candidate) = resolution.add(guide, call)?
            {
                let result = functions::signature(sema, candidate.function)?.result;
                let (rank, pattern) = (GuideRank::Written, None);
                candidate.guide = Some(Guide { result, rank, pattern });
            }
        }
        let mut has_constructor = false;
        if let Some(body) = self.shadow(head.args)? {
            for index in body.index.functions(Key::Constructor) {
                has_constructor = true;
                if let Some((function, guide)) = self.of_constructor(body, index, call.arguments, is_wanted)?
                    && let Some(candidate) = resolution.add(function, call)?
                {
                    candidate.guide = Some(guide);
                }
            }
        }
        // The copy deduction candidate, or `C()` for a class with no constructors.
        let own_type = [templates::class_specialization(sema, template, head.args)?];
        let parameters = &own_type[..usize::from(has_constructor || !call.arguments.is_empty())];
        if !only_lists
            && call.arguments.len() == parameters.len()
            && let Some(result) = self.deduce(parameters, call.arguments)?
        {
            let signature = FunctionType::new(result, sema.slice(&[result][..parameters.len()]));
            let function = special::implicit_function(sema, Name::Unnamed, head.outer, signature, DeclFlags::STATIC);
            if let Some(candidate) = resolution.add(function, call)? {
                let (rank, pattern) = (
                    GuideRank::Copy,
                    Some(ordering::compared_types(sema, template, parameters)?),
                );
                candidate.guide = Some(Guide { result, rank, pattern });
            }
        }
        Ok(resolution.best()?.and_then(|best| best.guide).map(|guide| guide.result))
    }

    /// The guide of the constructor at `index` in the shadow's body, if it deduces, and that constructor substituted.
    fn of_constructor(
        &self,
        body: &'a ClassBody<'a>,
        index: usize,
        arguments: &[Operand<'a>],
        is_wanted: impl Fn(&[Type<'a>]) -> bool,
    ) -> Answer<'a, Option<(Decl<'a>, Guide<'a>)>> {
        let Self {
            sema,
            template,
            head,
            site,
        } = *self;
        let constructor = classes::member_decl(sema, body, index)?;
        if !functions::accepts_count(sema, constructor, arguments.len())? {
            return Ok(None);
        }
        let own = match constructor.kind {
            DeclKind::FunctionTemplate => templates::template(sema, constructor)?.formals,
            _ => &[],
        };
        // One list of parameters: the class's and then the constructor's.
        let identity = templates::identity_arguments(sema, own, head.outer.depth, head.formals.len());
        let (suffix, prototype) = functions::new_prototype(sema, constructor, sema.bind(body.scope(), own, identity))?;
        let pattern = ComparedTypes {
            types: types::parameter_types(sema, suffix, prototype)?.0,
            depth: head.outer.depth,
            formals: sema.slice(&[head.formals, own].concat()),
        };
        let mut deducer = Deducer::with_formals(sema, pattern.depth, pattern.formals);
        deducer.first_forwarding = head.formals.len();
        if !is_wanted(pattern.types) || !deducer.call(pattern.types, arguments)? {
            return Ok(None);
        }
        let (class_slots, own_slots) = deducer.slots.split_at(head.formals.len());
        attempt(sema.substituting(template, site.at, || {
            let args = completion::complete_deduction(sema, head, class_slots, site.at)?;
            let Some(body) = self.shadow(args)? else {
                return sema.ill(site.at, "`{}` is incomplete", template);
            };
            if !constraints::is_satisfied(sema, head, args)? {
                return sema.ill(site.at, "the constraints of `{}` are not satisfied", template);
            }
            let (mut function, mut rank) = (classes::member_decl(sema, body, index)?, GuideRank::Constructor);
            if own.is_empty() {
                deducer.check_integer_types(args, site.at)?;
            } else {
                let own_args = call::complete_function_deduction(sema, function, own_slots, site.at)?;
                deducer.check_integer_types(&[args, own_args].concat(), site.at)?;
                function = call::function_specialization(sema, function, own_args, site.at)?;
                rank = GuideRank::ConstructorTemplate;
            }
            functions::signature(sema, function)?;
            let (result, pattern) = (templates::class_specialization(sema, template, args)?, Some(pattern));
            Ok((function, Guide { result, rank, pattern }))
        }))
    }

    /// The specialization that a guide with these parameters gives.
    fn deduce(&self, parameters: &[Type<'a>], operands: &[Operand<'a>]) -> Answer<'a, Option<Type<'a>>> {
        let (sema, head, at) = (self.sema, self.head, self.site.at);
        let mut deducer = Deducer::new(sema, head);
        deducer.first_forwarding = head.formals.len();
        if !deducer.call(parameters, operands)? {
            return Ok(None);
        }
        sema.probe(|| {
            let args = completion::complete_deduction(sema, head, &deducer.slots, at)?;
            deducer.check_integer_types(args, at)?;
            templates::class_specialization(sema, self.template, args)
        })
    }

    /// What the aggregate deduction candidate of C++20 gives, whose parameters are the bases and fields.
    fn aggregate(&self, operands: &[Operand<'a>]) -> Answer<'a, Option<Type<'a>>> {
        let sema = self.sema;
        let is_aggregate = |body: &&ClassBody| sema.is_cxx20() && body.index.named(Key::Constructor).next().is_none();
        let Some(body) = self.shadow(self.head.args)?.filter(is_aggregate) else {
            return Ok(None);
        };
        let bases = classes::base_types(sema, body, |_| Ok(true))?;
        let mut elements: Few<_> = bases.into_iter().map(|(ty, _)| ty).collect();
        for &field in classes::fields(sema, body.class)? {
            let ty = types::of_decl(sema, field)?;
            elements.push(if ty.is_array() { sema.const_reference(ty) } else { ty });
        }
        let deduced = self.deduce(&elements, operands)?;
        let may_be_elided = |(element, operand): (&Type<'a>, &Operand<'a>)| {
            let element = element.without_reference();
            (element.is_array() || element.is_class())
                && matches!(operand, Operand::Expr(value) if !value.ty.is_array())
        };
        if deduced.is_none() && elements.iter().zip(operands).any(may_be_elided) {
            let message = "deducing the arguments of `{}` with elided braces is not supported";
            return sema.gap(self.site.at, message, self.template);
        }
        Ok(deduced)
    }
}

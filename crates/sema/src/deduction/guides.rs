//! Class template argument deduction, \[over.match.class.deduct\].
//!
//! The guides that constructors imply are read from a *shadow*: the primary template's body, first under its own
//! parameters, to deduce, and then under the deduced arguments, to substitute. For an alias template, the shadow has
//! the arguments that the alias gives its class, and it is the alias's parameters that are deduced.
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
use super::{aggregate, call, completion};
use crate::classes::{self, ClassBody};
use crate::context::{Few, Sema, Site, Source};
use crate::init::{self, Style};
use crate::overload::{Call, Guide, GuideRank, Resolution};
use crate::templates::{self, Template};
use crate::value::{List, Operand};
use crate::{constraints, functions, lookup, special, types};

/// The specialization that a template's name stands for, given its initializer.
pub(super) fn class_arguments<'a>(
    sema: &Sema<'a>,
    name: TemplateName<'a>,
    operands: &[Operand<'a>],
    style: Style,
    site: Site<'a>,
) -> Answer<'a, Type<'a>> {
    let TemplateName::Decl(named) = name else {
        return sema.gap(site.at, "this template depends on a template parameter", ());
    };
    let guides = Guides::new(sema, named, site)?;
    let template = guides.template;
    let (mut arguments, mut allows_explicit) = (operands, style == Style::Direct);
    let best = |arguments, allows_explicit, only_lists| guides.best(Call::new(arguments, allows_explicit), only_lists);
    // Braces try the guides that take an `initializer_list` first, unless they copy, [over.match.list].
    if let [Operand::List(list)] = operands {
        if !list.designators.is_empty() {
            return guides.aggregate(**list, true);
        }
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
    let is_braced = matches!(operands, [Operand::List(_)]);
    guides.aggregate(List::new(sema.slice(arguments), site.at), is_braced)
}

/// The guides of one class template or of an alias of one, at one use.
struct Guides<'s, 'a> {
    sema: &'s Sema<'a>,
    template: Decl<'a>,
    alias: Option<Decl<'a>>,
    /// The parameters that are deduced: the alias's, or else the class's.
    head: &'a Template<'a>,
    /// The class's arguments in terms of those.
    args: Args<'a>,
    site: Site<'a>,
}

impl<'s, 'a> Guides<'s, 'a> {
    fn new(sema: &'s Sema<'a>, named: Decl<'a>, site: Site<'a>) -> Answer<'a, Self> {
        let head = templates::template(sema, named)?;
        let alias = Some(named).filter(|named| named.kind != DeclKind::ClassTemplate);
        let aliased = alias.map(|alias| types::aliased_type(sema, alias, head.identity));
        let (template, args) = match aliased.transpose()?.map(|ty| (ty.kind, ty.quals.is_empty())) {
            None => (named, head.args),
            Some((TypeKind::Specialization(TemplateName::Decl(class), args), true))
                if class.kind == DeclKind::ClassTemplate
                    && args.len() == templates::template(sema, class)?.formals.len()
                    && !args.iter().any(|arg| arg.is_expansion()) =>
            {
                (class, args)
            }
            Some(_) => return refuse_alias(sema, named, site),
        };
        Ok(Self {
            sema,
            template,
            alias,
            head,
            args,
            site,
        })
    }

    /// The class's arguments for what was deduced, if they meet the constraints.
    fn class_args(&self, deduced: Args<'a>) -> Answer<'a, Args<'a>> {
        let (sema, head) = (self.sema, self.head);
        if !constraints::is_satisfied(sema, head, deduced)? {
            return sema.ill(self.site.at, "the constraints of `{}` are not satisfied", self.template);
        }
        let Some(alias) = self.alias else { return Ok(deduced) };
        let class = types::aliased_type(sema, alias, head.bind(sema, deduced))?.class();
        class
            .and_then(|it| it.specializes)
            .map_or_else(|| refuse_alias(sema, alias, self.site), |(_, args)| Ok(args))
    }

    /// Whether the alias, if there is one, can name a guide's result.
    fn can_name(&self, result: Type<'a>) -> Answer<'a, bool> {
        if self.alias.is_none() {
            return Ok(true);
        }
        let (sema, mut deducer) = (self.sema, Deducer::new(self.sema, self.head));
        let pattern = templates::class_specialization(sema, self.template, self.args)?;
        Ok(deducer.ty(pattern, result, DeductionFlags::empty())? && self.specialization(&deducer)? == Some(result))
    }

    /// The specialization for what was deduced.
    fn specialization(&self, deducer: &Deducer<'_, 'a>) -> Answer<'a, Option<Type<'a>>> {
        let (sema, at) = (self.sema, self.site.at);
        sema.probe(|| {
            let args = completion::complete_deduction(sema, self.head, &deducer.slots, at)?;
            deducer.check_integer_types(args, at)?;
            templates::class_specialization(sema, self.template, self.class_args(args)?)
        })
    }

    /// A written guide as an alias has it: what the alias fixes of its result is not deduced.
    fn of_written(&self, guide: Decl<'a>, arguments: &[Operand<'a>]) -> Answer<'a, Option<Decl<'a>>> {
        let Self { sema, site, .. } = *self;
        let Some(alias) = self.alias.filter(|_| guide.kind == DeclKind::FunctionTemplate) else {
            return Ok(Some(guide));
        };
        if !functions::accepts_count(sema, guide, arguments.len())? {
            return Ok(None);
        }
        let own = templates::template(sema, guide)?;
        let (mut given, mut deducer) = (Deducer::new(sema, own), Deducer::new(sema, own));
        let aliased = templates::class_specialization(sema, self.template, self.args)?;
        given.ty(
            functions::signature(sema, guide)?.result,
            aliased,
            DeductionFlags::empty(),
        )?;
        let is_plain = |arg| {
            self.head
                .args
                .iter()
                .zip(self.head.formals)
                .any(|(&own, it)| own == arg && it.default().is_none())
        };
        let mut args: Few<_> = own.args.into();
        for (index, &slot) in given.slots.iter().enumerate() {
            match slot {
                Some(arg) if !arg.is_dependent() => (args[index], deducer.slots[index]) = (arg, slot),
                Some(arg) if !is_plain(arg) => return refuse_alias(sema, alias, site),
                _ => {}
            }
        }
        let specialized = attempt(sema.substituting(guide, site.at, || {
            if !deducer.call(call::parameter_patterns(sema, guide, sema.slice(&args))?.0, arguments)? {
                return Ok(None);
            }
            let args = call::complete_function_deduction(sema, guide, &deducer.slots, site.at)?;
            call::function_specialization(sema, guide, args, site.at).map(Some)
        }));
        Ok(specialized?.flatten())
    }

    fn written(&self) -> Answer<'a, &'a [lookup::Redeclaration<'a>]> {
        match (self.template.parent, self.template.identifier()) {
            (Some(parent), Some(name)) => Ok(lookup::declarations(self.sema, parent, Key::Guide(name))?.primary),
            _ => Ok(&[]),
        }
    }
    fn shadow(&self, args: Args<'a>) -> Answer<'a, Option<&'a ClassBody<'a>>> {
        let (sema, template) = (self.sema, self.template);
        let declare = || {
            let scope = templates::template(sema, template)?.outer;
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
            ..
        } = *self;
        let is_list = |first: &Type<'a>| init::initializer_list_element(first.without_reference()).is_some();
        let is_wanted = |types: &[Type<'a>]| !only_lists || types.first().is_some_and(is_list);
        let mut resolution = Resolution::new(sema, site);
        for declaration in self.written()? {
            let guide = lookup::redeclared(sema, declaration)?;
            if is_wanted(functions::signature(sema, guide)?.parameters)
                && let Some(guide) = self.of_written(guide, call.arguments)?
                && self.can_name(functions::signature(sema, guide)?.result)?
                && let Some(candidate) = resolution.add(guide, call)?
            {
                let result = functions::signature(sema, candidate.function)?.result;
                let (rank, pattern) = (GuideRank::Written, None);
                candidate.guide = Some(Guide { result, rank, pattern });
            }
        }
        let mut has_constructor = false;
        if let Some(body) = self.shadow(self.args)? {
            for index in body.index.functions(Key::Constructor) {
                has_constructor = true;
                if let Some((function, guide)) = self.of_constructor(body, index, call.arguments, is_wanted)?
                    && self.can_name(guide.result)?
                    && let Some(candidate) = resolution.add(function, call)?
                {
                    candidate.guide = Some(guide);
                }
            }
        }
        // The copy deduction candidate, or `C()` for a class with no constructors.
        let own_type = [templates::class_specialization(sema, template, self.args)?];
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
                    Some(ordering::compared_types(
                        sema,
                        self.alias.unwrap_or(template),
                        parameters,
                    )?),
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
            ..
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
            let class_args = self.class_args(args)?;
            let Some(body) = self.shadow(class_args)? else {
                return sema.ill(site.at, "`{}` is incomplete", template);
            };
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
            let (result, pattern) = (
                templates::class_specialization(sema, template, class_args)?,
                Some(pattern),
            );
            Ok((function, Guide { result, rank, pattern }))
        }))
    }

    /// The specialization that a guide with these parameters gives.
    fn deduce(&self, parameters: &[Type<'a>], operands: &[Operand<'a>]) -> Answer<'a, Option<Type<'a>>> {
        let mut deducer = Deducer::new(self.sema, self.head);
        deducer.first_forwarding = self.head.formals.len();
        if !deducer.call(parameters, operands)? {
            return Ok(None);
        }
        self.specialization(&deducer)
    }

    /// What the aggregate deduction candidate of C++20 gives. It is the last resort.
    fn aggregate(&self, list: List<'a>, is_braced: bool) -> Answer<'a, Type<'a>> {
        let Self { sema, site, .. } = *self;
        let has_candidate = sema.is_cxx20() && !list.elements.is_empty() && self.written()?.is_empty();
        if has_candidate
            && let Some(body) = self.shadow(self.args)?
            && body.index.named(Key::Constructor).next().is_none()
            && let Some(parameters) = aggregate::parameters(sema, body, list, is_braced, site)?
            && !(parameters.has_elided && self.alias.is_some())
            && let Some(ty) = self.deduce(&parameters.types, list.elements)?
        {
            return Ok(ty);
        }
        match self.alias {
            Some(alias) => refuse_alias(sema, alias, site),
            None => sema.reject(
                Code::NoMatchingFunction,
                site.at,
                "the arguments of `{}` cannot be deduced",
                self.template,
            ),
        }
    }
}

fn refuse_alias<'a, T>(sema: &Sema<'a>, alias: Decl<'a>, site: Site<'a>) -> Answer<'a, T> {
    let message = "deducing the arguments of the alias `{}` from these is not supported";
    sema.gap(site.at, message, alias)
}

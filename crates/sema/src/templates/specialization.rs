//! Specializations of class, alias and variable templates, and the choice of their definition: an explicit
//! specialization, \[temp.expl.spec\], the best partial one, \[temp.spec.partial.match\], or the primary template.
//!
//! ```cpp
//! template <class T, class = void> struct A; template <class T> struct A<T *, decltype(void(T()))> {};
//! A<int *> a;  // `T` is deduced, and then substituted to check the second argument
//! ```

use usn_model::{Answer, Arg, Args, Decl, DeclKind, TemplateName, Type, TypeKind, any_dependent, attempt, flattened};
use usn_syntax::ast;
use usn_syntax::index::{Entry, EntryFlags, EntryKind};

use super::arguments::{self, Written};
use super::checking;
use super::parameters::{self, Template};
use crate::context::{Few, Memo, Scope, ScopeKind, Sema, Site, Source, decl_node, enclosing};
use crate::deduction::{self, Deducer, integer_type, is_same};
use crate::lookup::{self, Redeclaration};
use crate::{builtins, classes, constraints, decls, dependence, types};

/// A partial or an explicit specialization.
pub(crate) struct DeclaredSpecialization<'a> {
    pub template: Decl<'a>,
    pub declaration: &'a Redeclaration<'a>,
    /// Its head, which is empty for an explicit one, and its arguments in terms of that.
    pattern: Memo<'a, (&'a Template<'a>, Args<'a>)>,
}

/// Those of one template: the explicit ones, and the partial ones.
pub(super) type DeclaredSpecializations<'a> = (&'a [DeclaredSpecialization<'a>], &'a [DeclaredSpecialization<'a>]);

/// A partial specialization that matches, with the arguments for its own parameters.
pub(crate) type PartialMatch<'a> = (&'a DeclaredSpecialization<'a>, Args<'a>);

/// The declaration from which a specialization is made.
#[derive(Clone, Copy)]
pub(crate) struct Selected<'a> {
    pub entry: &'a Entry<'a>,
    pub scope: Scope<'a>,
    /// The arguments for the declaration's own head; none for an explicit specialization.
    pub binding: Option<Args<'a>>,
}

impl<'a> Selected<'a> {
    fn new(entry: &'a Entry<'a>, scope: Scope<'a>, binding: Option<Args<'a>>) -> Self {
        Self { entry, scope, binding }
    }
}

/// The type that a template-id names, \[temp.names\]. An alias is substituted at once, \[temp.alias\].
pub(crate) fn specialized_type<'a>(
    sema: &Sema<'a>,
    name: TemplateName<'a>,
    written: &[Written<'a>],
    site: Site<'a>,
) -> Answer<'a, Type<'a>> {
    let as_written = || arguments::unconverted(sema, written, site.scope);
    let decl = match name {
        TemplateName::Decl(decl) => decl,
        TemplateName::Param(_) => {
            let args = parameter_arguments(sema, name, written, site)?;
            return Ok(sema.store.ty(TypeKind::Specialization(name, args)));
        }
        TemplateName::Member(qualifier, name) => {
            return Ok(types::dependent_member(sema, qualifier, name, Some(as_written()?)));
        }
    };
    let template = parameters::template(sema, decl)?;
    let Some(args) = checking::all_arguments(sema, template, written, site)? else {
        return Ok(sema.store.ty(TypeKind::Specialization(name, as_written()?)));
    };
    let ty = sema.templates.types.get_reentrant((decl, args), || {
        if !any_dependent(args) && !constraints::is_satisfied(sema, template, args)? {
            return sema.ill(site.at, "the constraints of `{}` are not satisfied", decl);
        }
        match decl.kind {
            DeclKind::AliasTemplate => sema.substituting(decl, site.at, || {
                types::aliased_type(sema, decl, template.bind(sema, args))
            }),
            _ => class_specialization(sema, decl, args),
        }
    })?;
    let has_defaults = decl.kind == DeclKind::ClassTemplate && written.len() < args.len();
    if has_defaults && let Some(class) = ty.class() {
        builtins::note_defaults(sema, class, written.len());
    }
    Ok(ty)
}

/// The arguments of a template template parameter, with each constant converted to its parameter's type: the `1` of
/// `template <template <long> class X> void f(X<1>);` is a `long`.
fn parameter_arguments<'a>(
    sema: &Sema<'a>,
    name: TemplateName<'a>,
    written: &[Written<'a>],
    site: Site<'a>,
) -> Answer<'a, Args<'a>> {
    let own_parameters = |scope: Scope<'a>| {
        let ScopeKind::Template { formals, args } = scope.kind else {
            return None;
        };
        let is_named = |arg: &Arg<'a>| matches!(arg, Arg::Template(bound) if **bound == name);
        Some((formals.get(args.iter().position(is_named)?)?.own_parameters(), scope))
    };
    let (own, scope) = enclosing(site.scope)
        .find_map(own_parameters)
        .unwrap_or((&[], site.scope));
    sema.try_slice(written.iter().enumerate().map(|(index, &argument)| {
        let parameter = own.get(index).or(own.last().filter(|last| last.is_pack));
        if let (Written::Operand(operand), Some(ast::TemplateParameterKind::Value(ty))) =
            (argument, parameter.map(|it| it.kind))
        {
            let is_mentioned = |name| sema.tokens.slice(ty.span).contains(&name);
            let own_name = parameter.and_then(|it| it.name);
            let mut others = own.iter().filter(|other| other.name != own_name);
            let is_dependent = others.any(|other| other.name.is_some_and(is_mentioned))
                || dependence::is_dependent_text(sema, ty.specifiers.span, scope)?;
            if is_dependent {
                let message = "a constant for a parameter of dependent type is not supported here";
                return sema.gap(site.at, message, ());
            }
            return checking::value_argument(sema, types::of_syntax(sema, ty, scope)?, operand, site);
        }
        arguments::unconverted_argument(sema, argument, site.scope)
    }))
}

/// The class with these arguments. Naming it instantiates nothing.
pub(crate) fn class_specialization<'a>(sema: &Sema<'a>, template: Decl<'a>, args: Args<'a>) -> Answer<'a, Type<'a>> {
    if any_dependent(args) {
        let name = TemplateName::Decl(template);
        return Ok(sema.store.ty(TypeKind::Specialization(name, args)));
    }
    let info = sema.info(template);
    let declare = || new_specialization(sema, template, DeclKind::Class, args, info.scope, info.source);
    let class = sema.templates.decls.get_reentrant((template, args), || Ok(declare()))?;
    Ok(sema.store.ty(TypeKind::Class(class)))
}

pub(crate) fn new_specialization<'a>(
    sema: &Sema<'a>,
    template: Decl<'a>,
    kind: DeclKind,
    args: Args<'a>,
    scope: Scope<'a>,
    source: Source<'a>,
) -> Decl<'a> {
    let mut node = decl_node(kind, template.name, template.parent, template.at, template.flags.get());
    node.specializes = Some((template, args));
    sema.register(node, scope, source)
}

pub(crate) fn variable_specialization<'a>(
    sema: &Sema<'a>,
    decl: Decl<'a>,
    written: &[Written<'a>],
    site: Site<'a>,
) -> Answer<'a, Decl<'a>> {
    let template = parameters::template(sema, decl)?;
    let Some(args) = checking::all_arguments(sema, template, written, site)?.filter(|args| !any_dependent(args)) else {
        return sema.gap(site.at, "the arguments of `{}` are not known", decl);
    };
    sema.templates.decls.get_reentrant((decl, args), || {
        if !constraints::is_satisfied(sema, template, args)? {
            return sema.ill(site.at, "the constraints of `{}` are not satisfied", decl);
        }
        let Some(selected) = sema.instantiating(decl, || select(sema, decl, args))? else {
            return sema.gap(site.at, "`{}` is not defined", decl);
        };
        let source = Source::Entry(selected.entry);
        let variable = new_specialization(sema, decl, DeclKind::Variable, args, selected.scope, source);
        decls::declarator(sema, variable)?;
        Ok(variable)
    })
}

/// The declaration from which a specialization is instantiated. None if that class is only declared.
pub(crate) fn select<'a>(sema: &Sema<'a>, template: Decl<'a>, args: Args<'a>) -> Answer<'a, Option<Selected<'a>>> {
    let is_definition = |entry: &Entry| entry.kind != EntryKind::Class || entry.body.is_some();
    let (explicit, partial) = declared_specializations(sema, template)?;
    let find = |wants_definition| {
        let list = ((template, wants_definition), explicit);
        sema.templates
            .explicit_specializations
            .find(list, args, |specialization| {
                if wants_definition && !is_definition(specialization.declaration.entry)
                    || specialization.pattern.is_busy()
                {
                    return Ok(None);
                }
                Ok(Some(specialization_pattern(sema, specialization)?.1))
            })
    };
    if find(false)?.is_some() {
        let definition = find(true)?.map(|it| it.declaration);
        return Ok(definition.map(|it| Selected::new(it.entry, it.scope, None)));
    }
    let (mut matches, mut strict_pack_matches) = (Few::<PartialMatch<'a>>::new(), Few::new());
    for specialization in partial {
        let Some(deduced) = match_partial(sema, specialization, args)? else {
            continue;
        };
        let (head, _) = specialization_pattern(sema, specialization)?;
        let is_strict = template.kind == DeclKind::ClassTemplate
            && checking::has_strict_pack_match(sema, head.formals, deduced, 0)?;
        match is_strict {
            true => strict_pack_matches.push((specialization, deduced)),
            false => matches.push((specialization, deduced)),
        }
    }
    // Clang counts a strict pack match only if the arguments are one for the primary template too.
    if matches.is_empty()
        && !strict_pack_matches.is_empty()
        && checking::has_strict_pack_match(sema, parameters::template(sema, template)?.formals, args, 0)?
    {
        matches = strict_pack_matches;
    }
    let Some((specialization, deduced)) = deduction::most_specialized_partial(sema, &matches)? else {
        return primary_definition(sema, template, args);
    };
    let (head, _) = specialization_pattern(sema, specialization)?;
    let entry = specialization.declaration.entry;
    Ok(is_definition(entry).then(|| Selected::new(entry, head.bind(sema, deduced), Some(deduced))))
}

/// The definition of the primary template, under these arguments.
pub(crate) fn primary_definition<'a>(
    sema: &Sema<'a>,
    template: Decl<'a>,
    args: Args<'a>,
) -> Answer<'a, Option<Selected<'a>>> {
    let own = sema.entry(template).map(|entry| (entry, sema.info(template).scope));
    let others = lookup::same_named(sema, template)?
        .primary
        .iter()
        .filter(|other| !other.entry.heads.is_empty())
        .map(|other| (other.entry, other.scope));
    let is_definition = |(entry, _): &(&Entry, Scope)| {
        template.kind != DeclKind::ClassTemplate || entry.kind == EntryKind::Class && entry.body.is_some()
    };
    let Some((entry, outer)) = own.into_iter().chain(others).rfind(is_definition) else {
        return Ok(None);
    };
    let head = entry.heads.last().map(|head| head.parameters);
    let formals = parameters::formals(sema, head.unwrap_or_default(), outer)?;
    Ok(Some(Selected::new(entry, sema.bind(outer, formals, args), Some(args))))
}

fn declared_specializations<'a>(sema: &Sema<'a>, template: Decl<'a>) -> Answer<'a, DeclaredSpecializations<'a>> {
    sema.templates.declared_specializations.get_reentrant(template, || {
        let others = lookup::same_named(sema, template)?;
        let has_arguments = |other: &Redeclaration| other.entry.flags.contains(EntryFlags::HAS_ARGUMENTS);
        // After `template <> template <class U> struct A<int>::B`, the partial specializations of `A<T>::B` do not
        // apply to it, [temp.spec.partial.member].
        let is_replaced = others
            .all()
            .any(|other| other.is_member_specialization && !has_arguments(other));
        let declarations = others.specializing.iter().filter(|other| {
            has_arguments(other) && !other.is_instantiation() && (other.is_member_specialization || !is_replaced)
        });
        let declare = |declaration| DeclaredSpecialization {
            template,
            declaration,
            pattern: Memo::default(),
        };
        let is_explicit = |it: &DeclaredSpecialization| {
            decls::template_head(it.declaration.entry).is_none_or(|head| head.parameters.is_empty())
        };
        let (explicit, partial): (Vec<_>, Vec<_>) = declarations.map(declare).partition(is_explicit);
        let store = |list: Vec<_>| &*sema.arena.alloc_slice_fill_iter(list);
        Ok((store(explicit), store(partial)))
    })
}

/// A specialization's own head, and its arguments in terms of that head.
pub(crate) fn specialization_pattern<'a>(
    sema: &Sema<'a>,
    specialization: &'a DeclaredSpecialization<'a>,
) -> Answer<'a, (&'a Template<'a>, Args<'a>)> {
    let Redeclaration { entry, scope, .. } = *specialization.declaration;
    let read = || {
        let head = decls::template_head(entry);
        let formals = head.map_or(Ok(&[][..]), |head| parameters::formals(sema, head.parameters, scope))?;
        let head = parameters::new_template(sema, None, formals, head.and_then(|head| head.requires), scope);
        // The arguments of an enclosing template can make it ill-formed, and then it matches nothing.
        let args = sema.probe(|| specialization_arguments(sema, specialization.template, entry, head.identity))?;
        Ok((head, args.unwrap_or_default()))
    };
    // Its own arguments need a specialization of this template, which it therefore does not match.
    let on_cycle = || Ok((parameters::new_template(sema, None, &[], None, scope), &[][..]));
    specialization.pattern.get(on_cycle, read)
}

/// The arguments after the declared name.
pub(crate) fn specialization_arguments<'a>(
    sema: &Sema<'a>,
    template: Decl<'a>,
    entry: &'a Entry<'a>,
    scope: Scope<'a>,
) -> Answer<'a, Args<'a>> {
    let name = match entry.kind {
        EntryKind::Class => classes::entry_tag(sema, entry, scope)?.name,
        _ => decls::entry_declarator(sema, entry, scope)?.init.declarator.name,
    };
    let written = arguments::written_arguments(sema, name.and_then(|name| name.arguments).unwrap_or_default(), scope)?;
    let head = parameters::template(sema, template)?;
    checking::all_arguments(sema, head, &written, Site::new(scope, entry.at))?
        .map_or_else(|| arguments::unconverted(sema, &written, scope), Ok)
}

/// The arguments for a partial specialization's own parameters, if it matches.
pub(crate) fn match_partial<'a>(
    sema: &Sema<'a>,
    specialization: &'a DeclaredSpecialization<'a>,
    args: Args<'a>,
) -> Answer<'a, Option<Args<'a>>> {
    let (head, pattern) = specialization_pattern(sema, specialization)?;
    let (template, entry) = (specialization.template, specialization.declaration.entry);
    let mut deducer = Deducer::new(sema, head);
    if pattern.is_empty() || !deducer.arguments(pattern, args)? || !deducer.types_of_integers(head)? {
        return Ok(None);
    }
    let matched = sema.substituting(template, entry.at, || {
        let deduced = deduction::complete_deduction(sema, head, &deducer.slots, entry.at)?;
        let substituted = specialization_arguments(sema, template, entry, head.bind(sema, deduced))?;
        // Clang matches an integer of a partial specialization by its value alone.
        let is_alike = |(own, given)| own == given || integer_type(own).is_some() && is_same(own, given);
        let is_match = flattened(substituted).count() == flattened(args).count()
            && flattened(substituted).zip(flattened(args)).all(is_alike);
        Ok((is_match && (any_dependent(args) || constraints::is_satisfied(sema, head, deduced)?)).then_some(deduced))
    });
    Ok(attempt(matched)?.flatten())
}

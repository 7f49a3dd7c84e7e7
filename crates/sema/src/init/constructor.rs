//! \[class.base.init\] What a constructor does before its body: it initializes each base and field, as written or by
//! default.
//!
//! ```cpp
//! template <class... Bases> struct All : Bases... { union { int i = 0; float f; };
//!   All() : Bases()..., f(1) {} };  // naming `f` turns the default of `i` off
//! ```

use usn_base::Pos;
use usn_model::{Answer, Conversion, Decl, DeclFlags, DeclKind, Expr, ExprKind, MemberInit};
use usn_syntax::ast;

use super::initialization;
use crate::context::{ExprResult, Few, Scope, Sema, Site, Source};
use crate::functions::{self, Definition};
use crate::lookup::{self, Found, LookupKind, Query};
use crate::special::{self, Special};
use crate::templates::{self, PackPattern};
use crate::{body, classes, expr, parse, types, value, variables};

/// The field or the class that a mem-initializer names, and what initializes that.
type Given<'a> = (Decl<'a>, &'a Expr<'a>);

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
        let pattern = PackPattern::Type(initializer.target);
        let scopes = templates::element_scopes(sema, initializer.is_expansion, pattern, outer)?;
        all.extend(scopes.into_iter().map(|scope| (initializer, scope)));
    }
    Ok(all)
}

/// The field or the class that a mem-initializer names.
fn subobject<'a>(
    sema: &Sema<'a>,
    class: Decl<'a>,
    target: &'a ast::TypeId<'a>,
    scope: Scope<'a>,
) -> Answer<'a, Decl<'a>> {
    if let Some(body) = classes::class_body(sema, class)?
        && let ast::TypeSpecifier::Named(written) = target.specifiers.ty
        && let (None, ast::Id::Identifier(name), None) = (written.qualifier, written.id, written.arguments)
        && let Found::Decl(field) = lookup::own_members(sema, body, Query::any(name, Pos::MAX))?
        && field.kind == DeclKind::Field
    {
        return Ok(field);
    }
    let ty = match target.specifiers.ty {
        ast::TypeSpecifier::Named(name) => match lookup::name_in(sema, name, scope, LookupKind::Types)? {
            (Found::Decl(template), _) if template.kind == DeclKind::ClassTemplate && name.arguments.is_none() => {
                // The injected name of a base: `Base()` for `Base<T>`.
                let bases = classes::bases(sema, class)?;
                let base = bases.iter().find(|base| base.class.template() == Some(template));
                types::class_type(sema, base.map_or(class, |base| base.class))
            }
            (found, context) => types::found_type(sema, found, context, name, scope)?,
        },
        _ => types::of_syntax(sema, target, scope)?,
    };
    match ty.class() {
        Some(base) => Ok(base),
        None => sema.ill(target.span.start, "`{}` is not a base", ty),
    }
}

/// The initialization that one mem-initializer gives.
pub(crate) fn written_initialization<'a>(
    sema: &Sema<'a>,
    class: Decl<'a>,
    initializer: &'a ast::MemberInitializer<'a>,
    scope: Scope<'a>,
) -> ExprResult<'a> {
    let ty = types::of_decl(sema, subobject(sema, class, initializer.target, scope)?)?;
    let operands = expr::operands(sema, parse::initializer(sema, initializer.initializer, scope)?, scope)?;
    let site = Site::new(scope, initializer.span.start);
    initialization::initialize_from(sema, ty, &operands, initializer.initializer, site)
}

/// The initialization of every base and field, in the order in which they run.
pub(crate) fn member_initializers<'a>(sema: &Sema<'a>, constructor: Decl<'a>) -> Answer<'a, &'a [MemberInit<'a>]> {
    let Some(class) = constructor.class() else {
        return Ok(&[]);
    };
    let collect = || sema.instantiating(constructor, || collect_initializers(sema, class, constructor));
    sema.init.initializers.get_reentrant(constructor, collect)
}

fn collect_initializers<'a>(
    sema: &Sema<'a>,
    class: Decl<'a>,
    constructor: Decl<'a>,
) -> Answer<'a, &'a [MemberInit<'a>]> {
    let site = Site::new(special::member_scope(sema, class)?, constructor.at);
    let definition = functions::definition(sema, constructor)?;
    let mut given = Few::new();
    if let Some(definition) = definition {
        for (initializer, scope) in written_initializers(sema, definition)? {
            let target = subobject(sema, class, initializer.target, scope)?;
            given.push((target, written_initialization(sema, class, initializer, scope)?));
        }
    }
    given.extend(inherited_initializer(sema, constructor, site)?);
    // An implicit or defaulted copy or move takes each subobject from its parameter, [class.copy.ctor].
    let mut source = None;
    if definition.is_none_or(|definition| definition.body.is_none())
        && let Some(Special::CopyConstructor | Special::MoveConstructor) = special::kind_of(sema, constructor)?
    {
        source = Some(forwarded(sema, functions::parameters(sema, constructor)?[0], site.at)?);
    }
    let whole = match given.first() {
        Some(&(own, value)) if own == class => Some(value),
        _ => source
            .filter(|_| class.has(DeclFlags::UNION))
            .map(|union| value::convert(sema, Conversion::Load, union, union.ty.bare())),
    };
    if let Some(whole) = whole {
        return Ok(sema.slice(&[MemberInit::Delegate(whole)]));
    }
    let mut all = Vec::new();
    for base in special::subobject_bases(sema, class, Special::DefaultConstructor)? {
        let ty = types::class_type(sema, base);
        let written = given.iter().find(|(target, _)| *target == base);
        let value = match (written, source) {
            (Some(&(_, value)), _) => value,
            (None, Some(source)) => initialization::direct(sema, ty, expr::as_base(sema, source, base, site)?, site)?,
            (None, None) => initialization::default_initialize(sema, ty, site)?,
        };
        all.push(MemberInit::Base(base, value));
    }
    field_initializers(sema, class, &[], &given, source, site, &mut all)?;
    Ok(sema.slice(&all))
}

/// Like `std::forward<T>(parameter)`.
fn forwarded<'a>(sema: &Sema<'a>, parameter: Decl<'a>, at: Pos) -> ExprResult<'a> {
    let ty = sema.store.rvalue_reference(types::of_decl(sema, parameter)?);
    Ok(value::typed(sema, ExprKind::Variable(parameter), ty, at))
}

/// An inheriting constructor passes its parameters to the base's, \[class.inhctor.init\].
fn inherited_initializer<'a>(sema: &Sema<'a>, own: Decl<'a>, site: Site<'a>) -> Answer<'a, Option<Given<'a>>> {
    let Source::Inherited(constructor) = sema.info(own).source else {
        return Ok(None);
    };
    let Some(base) = constructor.class() else {
        return Ok(None);
    };
    let (parameters, mut arguments) = (functions::parameters(sema, own)?, Few::new());
    let types = functions::signature(sema, constructor)?.parameters;
    for (&parameter, &ty) in parameters.iter().zip(types) {
        let argument = forwarded(sema, parameter, site.at)?;
        arguments.push(initialization::direct(sema, ty, argument, site)?);
    }
    let kind = ExprKind::Construct {
        constructor,
        arguments: sema.slice(&arguments),
        zeroes_first: false,
    };
    let value = value::typed(sema, kind, types::class_type(sema, base), site.at);
    Ok(Some((base, value)))
}

/// `path` leads through the anonymous members to `class`.
fn field_initializers<'a>(
    sema: &Sema<'a>,
    class: Decl<'a>,
    path: &[Decl<'a>],
    given: &[Given<'a>],
    source: Option<&'a Expr<'a>>,
    site: Site<'a>,
    all: &mut Vec<MemberInit<'a>>,
) -> Answer<'a, ()> {
    let is_union = class.has(DeclFlags::UNION);
    let lies_within = |field: &Decl<'a>| field.ancestors().any(|outer| outer == class);
    let is_chosen = given
        .iter()
        .any(|(target, _)| lies_within(target) && target.kind == DeclKind::Field);
    for &field in classes::fields(sema, class)? {
        let (ty, path) = (types::of_decl(sema, field)?, sema.slice(&[path, &[field]].concat()));
        let written = given.iter().find(|(target, _)| *target == field);
        let value = match (written, source, ty.class()) {
            (Some(&(_, value)), ..) => value,
            (None, Some(source), _) => match expr::field_of(sema, source, field)? {
                member if ty.is_array() => value::convert(sema, Conversion::Load, member, ty),
                member if ty.is_reference() => member,
                member => initialization::direct(sema, ty, member, site)?,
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

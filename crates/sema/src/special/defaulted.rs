//! What a defaulted special member does to each subobject, and so whether it is deleted or trivial,
//! \[class.default.ctor\], \[class.copy.ctor\], \[class.copy.assign\] and \[class.dtor\].
//!
//! ```cpp
//! struct A { A(); };
//! union U { A a; }; union V { A a; int n = 0; };  // the default constructor of `U` is deleted, and that of `V` is not
//! ```

use usn_base::Operator;
use usn_model::{Answer, Decl, DeclFlags, Expr, ExprKind, Exprs, Quals, Type, TypeKind, attempt};

use super::comparisons;
use super::copies;
use super::implicit::{self, Special};
use crate::context::{Few, Sema, Site, Source, all};
use crate::init::{self, Style};
use crate::value::{self, Operand};
use crate::{classes, decls, expr, functions, properties, types, variables};

/// What a defaulted special member does to each subobject; ill-formed if it is therefore deleted.
/// For a destructor that is not defaulted, it is what follows the body.
pub(crate) fn subobject_operations<'a>(sema: &Sema<'a>, function: Decl<'a>) -> Answer<'a, Exprs<'a>> {
    let function = copies::with_exact_source(sema, function)?;
    // An inherited constructor does what a default one would, to all but the base that it comes from.
    let (special, inherited_from) = match sema.info(function).source {
        Source::Inherited(base) => (Some(Special::DefaultConstructor), base.class()),
        _ => (implicit::kind_of(sema, function)?, None),
    };
    let (Some(class), Some(special)) = (function.class(), special) else {
        return Ok(&[]);
    };
    let collect = || {
        let site = Site::new(implicit::member_scope(sema, class)?, function.at);

        let is_default = special == Special::DefaultConstructor;
        let source = implicit::source_parameter(sema, function)?.filter(|_| !is_default);
        let mut operations = Few::new();
        for base in subobject_bases(sema, class, special)? {
            if Some(base) != inherited_from {
                let ty = types::class_type(sema, base);
                operations.extend(subobject_operation(sema, special, ty, source, site)?);
            }
        }
        let fields = classes::fields(sema, class)?;
        let mut has_default = false;
        for &field in fields.iter().filter(|_| is_default) {
            has_default |= variables::initial_syntax(sema, field)?.is_some();
        }
        for &field in fields {
            let ty = types::of_decl(sema, field)?;
            let source = source.map(|source| source_of(sema, field, source));
            if is_default && variables::initial_syntax(sema, field)?.is_some() {
                operations.push(value::typed(sema, ExprKind::Default(field), ty, site.at));
            } else if !(has_default && class.has(DeclFlags::UNION))
                && let Some(operation) = subobject_operation(sema, special, ty.innermost_element(), source, site)?
            {
                if class.has(DeclFlags::UNION)
                    && function.has(DeclFlags::DEFAULTED)
                    && !functions::is_trivial_expr(sema, operation)?
                {
                    return sema.ill(field.at, "the variant member `{}` is not trivial", field);
                }
                operations.push(operation);
            }
        }
        Ok(sema.slice(&operations))
    };
    let compute = || sema.substituting(function, function.at, collect);
    sema.special.operations.get(function, || Ok(&[]), compute)
}

/// The bases that a special member acts on: the direct ones, and for a constructor or a destructor the virtual ones
/// too, unless the class is abstract, \[special\].
pub(crate) fn subobject_bases<'a>(sema: &Sema<'a>, class: Decl<'a>, special: Special) -> Answer<'a, Few<Decl<'a>>> {
    let mut bases = Few::from_slice(classes::bases(sema, class)?);
    if !matches!(special, Special::CopyAssignment | Special::MoveAssignment) {
        for base in classes::all_bases(sema, class)? {
            let inner = classes::bases(sema, base.class)?;
            bases.extend(inner.iter().copied().filter(|it| it.is_virtual));
        }
        if bases.iter().any(|base| base.is_virtual) && classes::is_abstract(sema, types::class_type(sema, class))? {
            bases.retain(|base| !base.is_virtual);
        }
    }
    Ok(bases.iter().map(|base| base.class).collect())
}

/// A mutable field is not constant in a constant source.
fn source_of<'a>(sema: &Sema<'a>, field: Decl<'a>, source: Type<'a>) -> Type<'a> {
    match source.kind {
        TypeKind::LvalueReference(object) if field.has(DeclFlags::MUTABLE) => {
            sema.store.lvalue_reference(object.bare())
        }
        _ => source,
    }
}

fn subobject_operation<'a>(
    sema: &Sema<'a>,
    special: Special,
    ty: Type<'a>,
    source: Option<Type<'a>>,
    site: Site<'a>,
) -> Answer<'a, Option<&'a Expr<'a>>> {
    let is_deleted = match special {
        Special::DefaultConstructor => properties::needs_initializer(sema, ty)?,
        Special::CopyConstructor => matches!(ty.kind, TypeKind::RvalueReference(_)),
        Special::CopyAssignment | Special::MoveAssignment => {
            ty.is_reference() || ty.quals.contains(Quals::CONST) && !ty.is_class()
        }
        _ => false,
    };
    if is_deleted {
        return sema.ill(site.at, "a member of type `{}` deletes this function", ty);
    }
    let Some(class) = ty.class() else { return Ok(None) };
    // An anonymous union's members are variant members of its class, which only a defaulted function minds.
    if special == Special::Destructor
        && class.has(DeclFlags::ANONYMOUS)
        && !implicit::destructor(sema, site.scope.owner)?.has(DeclFlags::DEFAULTED)
    {
        return Ok(None);
    }
    let from = source.map(|source| {
        let member = sema.store.qualified(ty, source.without_reference().quals);
        let reference = sema.store.reference(member, source.is_lvalue_reference());
        Operand::Expr(value::opaque(sema, reference, site.at))
    });
    Ok(Some(match (special, from) {
        (Special::Destructor, _) => implicit::destruction(sema, class, site)?,
        (Special::CopyAssignment | Special::MoveAssignment, Some(from)) => {
            let target = value::opaque_lvalue(sema, ty, site.at);
            expr::binary(sema, Operator::Assign, target.into(), from, site)?
        }
        _ => init::construct(sema, ty, from.as_slice(), Style::Direct, site)?,
    }))
}

/// Whether the function is defaulted, or is an inherited constructor.
pub(crate) fn is_defined_by_language<'a>(sema: &Sema<'a>, function: Decl<'a>) -> bool {
    function.has(DeclFlags::DEFAULTED) || matches!(sema.info(function).source, Source::Inherited(_))
}

pub(crate) fn is_deleted<'a>(sema: &Sema<'a>, function: Decl<'a>) -> Answer<'a, bool> {
    decls::suffix(sema, function)?;
    Ok(function.has(DeclFlags::DELETED)
        || sema.is_probing.get() && comparisons::is_deleted_equality(sema, function)?
        || is_defined_by_language(sema, function) && attempt(subobject_operations(sema, function))?.is_none())
}

/// Whether the function is a trivial special member. A deleted one counts as trivial.
pub(crate) fn is_trivial<'a>(sema: &Sema<'a>, function: Decl<'a>) -> Answer<'a, bool> {
    sema.special.trivial.get_reentrant(function, || {
        let (Some(class), Some(special)) = (function.class(), implicit::kind_of(sema, function)?) else {
            return Ok(false);
        };
        decls::suffix(sema, function)?;
        if !function.has(DeclFlags::DEFAULTED) || function.has(DeclFlags::DELETED) {
            return Ok(function.has(DeclFlags::DELETED));
        }
        let is_dynamic = match special {
            Special::Destructor => classes::is_virtual(sema, function)?,
            _ => {
                classes::is_polymorphic(sema, class)?
                    || classes::all_bases(sema, class)?.iter().any(|base| base.is_virtual)
            }
        };
        if is_dynamic {
            return Ok(false);
        }
        let Some(operations) = attempt(subobject_operations(sema, function))? else {
            return Ok(!class.has(DeclFlags::UNION));
        };
        all(operations, |operation| functions::is_trivial_expr(sema, operation))
    })
}

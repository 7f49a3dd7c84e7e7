//! \[over.best.ics\] Implicit conversion sequences: whether and how well an argument converts. No expression is built.
//!
//! ```cpp
//! void f(long &); void f(const long &);
//! void use(int n) { f(n); }  // only the second binds, to a temporary
//! ```

use usn_model::{Answer, Decl, Expr, FunctionType, Quals, Reference, Type};

use super::standard::{self, Kind, includes};
use super::user::{self, Purpose};
use crate::context::{Sema, Site};
use crate::value::Operand;
use crate::{classes, init, overload, types};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Rank {
    Exact,
    Promotion,
    Conversion,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Form<'a> {
    Standard,
    /// Through this constructor or conversion function; none if that is ambiguous, or an aggregate is initialized.
    User(Option<Decl<'a>>),
    Ellipsis,
}

/// For a user-defined conversion, all but the form is about the standard conversion that follows it.
#[derive(Clone, Copy)]
pub(crate) struct Sequence<'a> {
    pub form: Form<'a>,
    pub rank: Rank,
    pub kind: Kind,
    pub from: Type<'a>,
    pub to: Type<'a>,
    /// The reference that is bound.
    pub reference: Option<Type<'a>>,
    pub binds_rvalue: bool,
    /// It is for the object of a function with no ref-qualifier.
    pub lacks_ref_qualifier: bool,
    /// The array or `std::initializer_list` that a braced list initializes, and how many elements that has.
    pub list: Option<(Type<'a>, u32)>,
}

impl<'a> Sequence<'a> {
    pub fn identity(from: Type<'a>, to: Type<'a>) -> Self {
        Self {
            form: Form::Standard,
            rank: Rank::Exact,
            kind: Kind::Identity,
            from,
            to,
            reference: None,
            binds_rvalue: false,
            lacks_ref_qualifier: false,
            list: None,
        }
    }

    pub fn with_form(self, form: Form<'a>) -> Self {
        Self { form, ..self }
    }

    /// Between a class and itself or a base.
    pub fn related(from: Type<'a>, to: Type<'a>) -> Self {
        let identity = Self::identity(from.bare(), to.bare());
        if !from.is_class() || from.bare() == to.bare() {
            return identity;
        }
        Self {
            rank: Rank::Conversion,
            kind: Kind::ToBase,
            ..identity
        }
    }

    pub fn binding(mut self, reference: Type<'a>, binds_rvalue: bool) -> Self {
        (self.reference, self.binds_rvalue) = (Some(reference), binds_rvalue);
        self
    }
}

/// Whether a reference may bind to an rvalue.
pub(crate) fn takes_rvalues(reference: Type<'_>) -> bool {
    !reference.is_lvalue_reference() || reference.without_reference().cv() & Quals::CV == Quals::CONST
}

/// The sequence from an operand to a parameter; none if it does not convert.
#[usn_base::recursive]
pub(crate) fn sequence<'a>(
    sema: &Sema<'a>,
    target: Type<'a>,
    operand: Operand<'a>,
    allows_user: bool,
    site: Site<'a>,
) -> Answer<'a, Option<Sequence<'a>>> {
    let expr = match operand {
        Operand::Expr(expr) => expr,
        Operand::List(list) => return init::list_sequence(sema, target, list, allows_user, site),
        Operand::Overloads(overloads) => match overload::select_overload(sema, overloads, target)? {
            Some(expr) => expr,
            None if target.without_reference().is_class() && allows_user => {
                return user::constructor_sequence(sema, target, operand, site);
            }
            None => return Ok(None),
        },
    };
    if target.is_reference() {
        return reference_sequence(sema, target, expr, allows_user, site);
    }
    if !target.is_class() && !expr.ty.is_class() {
        return standard::standard_sequence(sema, target, expr);
    }
    if classes::is_derived(sema, target, expr.ty)? {
        return Ok(Some(Sequence::related(expr.ty, target)));
    }
    if !allows_user {
        return Ok(None);
    }
    user::user_sequence(sema, target, expr, Purpose::Value, site)
}

/// Whether the types are reference-related, \[dcl.init.ref\].
pub(crate) fn is_related<'a>(sema: &Sema<'a>, referent: Type<'a>, ty: Type<'a>) -> Answer<'a, bool> {
    Ok(standard::is_similar(sema, referent, ty)
        || referent.is_function() && standard::is_compatible(sema, referent, ty)
        || classes::is_derived(sema, referent, ty)?)
}

/// Whether a reference binds to an expression with no temporary and no user-defined conversion.
pub(crate) fn binds_directly<'a>(sema: &Sema<'a>, reference: Type<'a>, expr: &Expr<'a>) -> Answer<'a, bool> {
    let referent = reference.without_reference();
    let has_category = if expr.is_lvalue() {
        reference.is_lvalue_reference() || referent.is_function()
    } else {
        takes_rvalues(reference)
    };
    Ok(has_category
        && (standard::is_compatible(sema, referent, expr.ty)
            || includes(referent.quals, expr.ty.quals) && classes::is_derived(sema, referent, expr.ty)?))
}

/// Whether a reference that does not bind directly may bind to a temporary made from the expression.
pub(crate) fn binds_temporary(reference: Type<'_>, expr: &Expr<'_>, is_related: bool) -> bool {
    let is_wrong_category = expr.is_lvalue() && !reference.is_lvalue_reference();
    let drops_qualifiers = || !includes(reference.without_reference().cv(), expr.ty.cv());
    takes_rvalues(reference) && !(is_related && (is_wrong_category || drops_qualifiers()))
}

/// \[over.ics.ref\]
fn reference_sequence<'a>(
    sema: &Sema<'a>,
    reference: Type<'a>,
    expr: &'a Expr<'a>,
    allows_user: bool,
    site: Site<'a>,
) -> Answer<'a, Option<Sequence<'a>>> {
    let referent = reference.without_reference();
    if binds_directly(sema, reference, expr)? {
        let sequence = Sequence::related(expr.ty, referent);
        return Ok(Some(sequence.binding(reference, !expr.is_lvalue())));
    }
    let is_related = is_related(sema, referent, expr.ty)?;
    if allows_user
        && !is_related
        && expr.ty.is_class()
        && let Some(sequence) = user::user_sequence(sema, reference, expr, Purpose::Binding, site)?
    {
        return Ok(Some(sequence));
    }
    if !binds_temporary(reference, expr, is_related) {
        return Ok(None);
    }
    let sequence = sequence(sema, referent, expr.into(), allows_user, site)?;
    Ok(sequence.map(|sequence| sequence.binding(reference, true)))
}

/// The type of the implicit object parameter, \[over.match.funcs\].
pub(crate) fn object_parameter<'a>(sema: &Sema<'a>, class: Decl<'a>, quals: Quals, reference: Reference) -> Type<'a> {
    let object = sema.store.qualified(types::class_type(sema, class), quals);
    sema.store.reference(object, reference != Reference::Rvalue)
}

/// For the implicit object parameter, \[over.match.funcs\]. `class` is the one that the function counts as a member of.
pub(crate) fn object_sequence<'a>(
    sema: &Sema<'a>,
    signature: &FunctionType<'a>,
    class: Decl<'a>,
    object: &Expr<'a>,
) -> Option<Sequence<'a>> {
    let reference = object_parameter(sema, class, signature.quals & Quals::CV, signature.reference);
    let referent = reference.without_reference();
    let has_category = match signature.reference {
        Reference::None => true,
        Reference::Lvalue => object.is_lvalue() || takes_rvalues(reference),
        Reference::Rvalue => !object.is_lvalue(),
    };
    let sequence = Sequence {
        lacks_ref_qualifier: signature.reference == Reference::None,
        ..Sequence::related(object.ty, referent).binding(reference, !object.is_lvalue())
    };
    (has_category && referent.quals.contains(object.ty.quals & Quals::CV)).then_some(sequence)
}

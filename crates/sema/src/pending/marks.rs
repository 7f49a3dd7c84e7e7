//! \[temp.inst\] What typing instantiates in passing, in unevaluated operands too.
//!
//! ```cpp
//! template <class T> auto plan() { launch<T>(); }
//! using Result = decltype(plan<int>());  // nothing calls it, and its body is instantiated
//! ```

use std::cell::RefCell;

use usn_base::Pos;
use usn_model::{Answer, Arg, Decl, DeclFlags, DeclKind, Expr, ExprKind, Type};
use usn_syntax::index::{EntryKind, Key, enclosing_type};

use crate::classes::ClassBody;
use crate::context::{Sema, Site, Source};
use crate::{dependence, entries, lookup, types, variables};

/// The search reads these in their turn.
#[derive(Default)]
pub(crate) struct Pending<'a> {
    /// Specializations of templates that may be entries.
    pub entries: RefCell<Vec<(Decl<'a>, Pos)>>,
    /// What was instantiated for a result's type, for a constant expression or by being a template argument.
    pub instantiated: RefCell<Vec<Decl<'a>>>,
    /// The variables whose initializers were instantiated only to give them a type.
    pub deduced: RefCell<Vec<Decl<'a>>>,
    /// The classes that were instantiated.
    pub classes: RefCell<Vec<Decl<'a>>>,
    /// Each use of the naming builtin, with its operand's type.
    pub evaluations: RefCell<Vec<(Pos, Type<'a>)>>,
    /// Instantiated objects of class type with static storage.
    pub objects: RefCell<Vec<Decl<'a>>>,
}

/// An entry's specialization is declared as soon as overload resolution considers it.
pub(crate) fn mark_declared<'a>(sema: &Sema<'a>, function: Decl<'a>, at: Pos) -> Answer<'a, ()> {
    if !sema.info(function).scope.is_dependent && entries::launches_object(sema, function)? {
        sema.pending.entries.borrow_mut().push((function, at));
    }
    Ok(())
}

pub(crate) fn mark_instantiated<'a>(sema: &Sema<'a>, decl: Decl<'a>) {
    if is_defined_elsewhere(&decl) && sema.info(decl).scope.is_templated {
        sema.pending.instantiated.borrow_mut().push(decl);
    }
}

/// A function or a variable that is a template argument is used, \[temp.arg.nontype\]. `site` is at the template's name.
pub(crate) fn mark_argument<'a>(sema: &Sema<'a>, named: Decl<'a>, site: Site<'a>) -> Answer<'a, ()> {
    let name = sema.tokens.at(site.at);
    let is_type = name.is_identifier()
        && lookup::items(sema, Key::Identifier(name))
            .any(|item| matches!(item.entry.kind, EntryKind::Class | EntryKind::Alias));
    let ty = enclosing_type(sema.tokens, site.at + 2).filter(|_| is_type);
    if !site.scope.is_dependent && !ty.map_or(Ok(false), |ty| dependence::is_reused_type(sema, ty, site.scope))? {
        mark_instantiated(sema, named);
    }
    Ok(())
}

/// Converts a template argument that is no use of what it names.
pub(crate) fn without_argument_use<'a>(
    sema: &Sema<'a>,
    convert: impl FnOnce() -> Answer<'a, Arg<'a>>,
) -> Answer<'a, Arg<'a>> {
    let marked = sema.pending.instantiated.borrow().len();
    let argument = convert()?;
    let mut instantiated = sema.pending.instantiated.borrow_mut();
    if let Arg::Value(constant) = argument
        && instantiated.len() > marked
    {
        instantiated.pop_if(|last| Some(*last) == constant.value.decl());
    }
    Ok(argument)
}

/// A constant expression instantiates each `constexpr` function that it names, reached or not, \[expr.const\].
pub(crate) fn mark_constant_evaluated<'a>(sema: &Sema<'a>, expr: &'a Expr<'a>) {
    use ExprKind::{Call, Construct};
    if let Call { function, .. }
    | Construct {
        constructor: function, ..
    } = expr.kind
        && function.has(DeclFlags::CONSTEXPR)
    {
        mark_instantiated(sema, function);
    }
    expr.for_each_operand(|operand| mark_constant_evaluated(sema, operand));
}

/// A variable that is named where it is not used. Its initializer is instantiated if that gives it its type.
pub(crate) fn mark_type_needed<'a>(sema: &Sema<'a>, variable: Decl<'a>) -> Answer<'a, ()> {
    let info = sema.info(variable);
    if matches!(info.source, Source::Entry(_))
        && info.scope.is_templated
        && !info.scope.is_dependent
        && variables::has_deduced_type(sema, variable)?
    {
        sema.pending.deduced.borrow_mut().push(variable);
    }
    Ok(())
}

/// A class is instantiated. A local one is read where it stands instead.
pub(crate) fn mark_class<'a>(sema: &Sema<'a>, body: &ClassBody<'a>) {
    let is_instantiated = body.outer.is_templated && !body.outer.is_dependent;
    if is_instantiated && !types::is_shadow(sema, body.class) && !body.class.ancestors().any(Decl::is_function) {
        sema.pending.classes.borrow_mut().push(body.class);
    }
}

pub(crate) fn mark_variable<'a>(sema: &Sema<'a>, variable: Decl<'a>, ty: Type<'a>) {
    let scope = sema.info(variable).scope;
    if ty.is_class() && !variable.has(DeclFlags::AUTOMATIC) && scope.is_templated && !scope.is_dependent {
        sema.pending.objects.borrow_mut().push(variable);
    }
}

pub(crate) fn mark_evaluation<'a>(sema: &Sema<'a>, ty: Type<'a>, site: Site<'a>) {
    if !sema.tokens.is_system(site.at) && !site.scope.is_dependent {
        sema.pending.evaluations.borrow_mut().push((site.at, ty));
    }
}

/// Whether a use has a definition to follow. A field has none, and a local is read where it stands.
pub(crate) fn is_defined_elsewhere(decl: &Decl<'_>) -> bool {
    decl.kind != DeclKind::Field
        && !decl.has(DeclFlags::AUTOMATIC)
        && (decl.is_function() || !decl.parent.is_some_and(Decl::is_function))
}

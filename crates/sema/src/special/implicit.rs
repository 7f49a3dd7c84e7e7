//! Special member functions, \[special\]: which they are, and those that the language declares.
//!
//! ```cpp
//! struct A { A(A &&); };  // its copies are deleted, and it has no move assignment or default constructor
//! ```

use usn_base::Operator;
use usn_model::{Answer, Decl, DeclFlags, DeclKind, FunctionType, Name, Type, TypeKind};
use usn_syntax::index::{EntryKind, Key};

use crate::context::{ExprResult, Few, Scope, Sema, Site, Source};
use crate::lookup::{self, LookupContext};
use crate::templates::{self, PackPattern};
use crate::{classes, constraints, decls, functions, lambdas, types};

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub(crate) enum Special {
    DefaultConstructor,
    CopyConstructor,
    MoveConstructor,
    CopyAssignment,
    MoveAssignment,
    Destructor,
}

pub(super) const IMPLICIT: DeclFlags = DeclFlags::IMPLICIT
    .union(DeclFlags::DEFAULTED)
    .union(DeclFlags::INLINE)
    .union(DeclFlags::CONSTEXPR);

/// A member of the scope's owner that has no syntax.
pub(crate) fn implicit_function<'a>(
    sema: &Sema<'a>,
    name: Name<'a>,
    scope: Scope<'a>,
    signature: FunctionType<'a>,
    flags: DeclFlags,
) -> Decl<'a> {
    let function = sema.declare(DeclKind::Function, name, scope.owner.at, flags, scope, Source::Implicit);

    sema.info(function).signature.set(sema.alloc(signature));
    function
}

/// A global function that the compiler declares.
pub(crate) fn builtin_function<'a>(sema: &Sema<'a>, name: Name<'a>, signature: FunctionType<'a>) -> Decl<'a> {
    implicit_function(sema, name, sema.global, signature, DeclFlags::IMPLICIT)
}

/// The scope of a class's members.
pub(crate) fn member_scope<'a>(sema: &Sema<'a>, class: Decl<'a>) -> Answer<'a, Scope<'a>> {
    match classes::class_body(sema, class)? {
        Some(body) => Ok(body.scope()),
        None if class.is_closure() => Ok(sema.info(lambdas::call_operator(sema, class)?).scope),
        None => sema.ill(class.at, "`{}` is incomplete", class),
    }
}

/// Which special member a function is, if any.
pub(crate) fn kind_of<'a>(sema: &Sema<'a>, function: Decl<'a>) -> Answer<'a, Option<Special>> {
    sema.step(function.at)?;
    let is_constructor = match function.name {
        _ if function.kind != DeclKind::Function || function.specializes.is_some() => return Ok(None),
        Name::Destructor => return Ok(Some(Special::Destructor)),
        Name::Constructor if functions::accepts_count(sema, function, 0)? => {
            return Ok(Some(Special::DefaultConstructor));
        }
        Name::Constructor if functions::accepts_count(sema, function, 1)? => true,
        Name::Operator(Operator::Assign) => false,
        _ => return Ok(None),
    };
    let first = source_parameter(sema, function)?;
    let Some(first) = first.filter(|first| first.without_reference().class() == function.class()) else {
        return Ok(None);
    };
    let is_move = matches!(first.kind, TypeKind::RvalueReference(_));
    Ok(Some(match (is_constructor, is_move) {
        (true, false) => Special::CopyConstructor,
        (true, true) => Special::MoveConstructor,
        (false, false) => Special::CopyAssignment,
        (false, true) => Special::MoveAssignment,
    }))
}

/// The first parameter after any object parameter: what a copy or a move takes its value from.
pub(super) fn source_parameter<'a>(sema: &Sema<'a>, function: Decl<'a>) -> Answer<'a, Option<Type<'a>>> {
    let objects = usize::from(function.has(DeclFlags::EXPLICIT_OBJECT));
    Ok(functions::signature(sema, function)?.parameters.get(objects).copied())
}

/// The implicit copy and move constructors, or assignments, \[class.copy.ctor\] and \[class.copy.assign\].
fn implicit_copies<'a>(sema: &Sema<'a>, class: Decl<'a>, is_constructor: bool) -> Answer<'a, Few<Decl<'a>>> {
    let mut declared: Few<Special> = Few::new();
    for key in [Key::Constructor, Key::Operator(Operator::Assign), Key::Destructor] {
        for function in classes::own_functions(sema, class, key)? {
            declared.extend(kind_of(sema, function)?.filter(|&special| special != Special::DefaultConstructor));
        }
    }
    let (ty, scope) = (types::class_type(sema, class), member_scope(sema, class)?);
    let (name, copy) = match is_constructor {
        true => (Name::Constructor, Special::CopyConstructor),
        false => (Name::Operator(Operator::Assign), Special::CopyAssignment),
    };
    let result = if is_constructor {
        sema.void()
    } else {
        sema.store.lvalue_reference(ty)
    };
    let is_unassignable =
        !is_constructor && class.is_closure() && !(sema.is_cxx20() && lambdas::is_captureless(sema, class));
    let signature = |parameter| FunctionType::new(result, sema.slice(&[parameter]));
    let declare = |parameter, flags| implicit_function(sema, name, scope, signature(parameter), flags);
    let mut functions = Few::new();
    if !declared.contains(&copy) {
        let has_move = declared.contains(&Special::MoveConstructor) || declared.contains(&Special::MoveAssignment);
        let mut flags = IMPLICIT;
        flags.set(DeclFlags::DELETED, is_unassignable || has_move);
        functions.push(declare(sema.const_reference(ty), flags));
    }
    if declared.is_empty() && !is_unassignable {
        functions.push(declare(sema.store.rvalue_reference(ty), IMPLICIT));
    }
    Ok(functions)
}

pub(crate) fn implicit_assignments<'a>(sema: &Sema<'a>, class: Decl<'a>) -> Answer<'a, &'a [Decl<'a>]> {
    let declare = || Ok(sema.slice(&implicit_copies(sema, class, false)?));
    sema.special.assignments.get_reentrant(class, declare)
}

/// A class's declared, implicit and inherited constructors. An inherited one is still its base's; see
/// [`own_constructor`].
pub(crate) fn constructors<'a>(sema: &Sema<'a>, class: Decl<'a>) -> Answer<'a, &'a [Decl<'a>]> {
    sema.special.constructors.get_reentrant(class, || {
        let scope = member_scope(sema, class)?;
        let mut functions: Vec<_> = classes::own_functions(sema, class, Key::Constructor)?.to_vec();
        let needs_default =
            functions.is_empty() && (!class.is_closure() || sema.is_cxx20() && lambdas::is_captureless(sema, class));
        functions.extend(implicit_copies(sema, class, true)?);
        let mut inherited = Vec::new();
        for base in inherited_from(sema, class)? {
            let of_base = constructors(sema, base)?;
            inherited.extend(of_base.iter().filter(|it| !it.has(DeclFlags::IMPLICIT)));
        }
        if needs_default {
            let signature = FunctionType::new(sema.void(), &[]);
            functions.push(implicit_function(sema, Name::Constructor, scope, signature, IMPLICIT));
        }
        functions.append(&mut inherited);
        Ok(sema.slice(&functions))
    })
}

/// The bases that `using Base::Base` names.
pub(crate) fn inherited_from<'a>(sema: &Sema<'a>, class: Decl<'a>) -> Answer<'a, Few<Decl<'a>>> {
    let mut bases = Few::new();
    let Some(body) = classes::class_body(sema, class)?.filter(|body| body.tag.bases.is_some()) else {
        return Ok(bases);
    };
    for entry in body.index.entries.iter().filter(|entry| entry.kind == EntryKind::Using) {
        // `using Alias::Base` names the constructors too, which only lookup can tell.
        let direct = classes::bases(sema, class)?;
        let may_be_base = |name| direct.iter().any(|base| base.class.identifier() == Some(name));
        if !(entry.key == Key::Constructor || matches!(entry.key, Key::Identifier(name) if may_be_base(name))) {
            continue;
        }
        let using = lookup::using_declarator(sema, entry, body.scope())?;
        let Some(qualifier) = using.name.qualifier else {
            continue;
        };
        let pattern = PackPattern::Name(using.name);
        for scope in templates::element_scopes(sema, using.is_expansion, pattern, body.scope())? {
            if let LookupContext::Type(ty) = lookup::context_of(sema, qualifier, scope)? {
                bases.extend(ty.class());
            }
        }
    }
    Ok(bases)
}

/// The constructor of `class` that stands for one that it may have inherited, \[class.inhctor.init\].
pub(crate) fn own_constructor<'a>(sema: &Sema<'a>, class: Decl<'a>, constructor: Decl<'a>) -> Answer<'a, Decl<'a>> {
    let Some(origin) = constructor.class().filter(|&origin| origin != class) else {
        return Ok(constructor);
    };
    sema.special.inherited.get_reentrant((class, constructor), || {
        let direct = classes::base_path(sema, class, origin, class.at)?[0];
        let flags = DeclFlags::IMPLICIT | DeclFlags::INLINE | (constructor.flags.get() & DeclFlags::CONSTEXPR);
        let scope = member_scope(sema, class)?;
        let source = Source::Inherited(own_constructor(sema, direct, constructor)?);
        let own = sema.declare(DeclKind::Function, Name::Constructor, class.at, flags, scope, source);
        sema.info(own).signature.set(functions::signature(sema, constructor)?);
        Ok(own)
    })
}

/// The selected destructor, \[class.dtor\], or else an implicit one.
pub(crate) fn destructor<'a>(sema: &Sema<'a>, class: Decl<'a>) -> Answer<'a, Decl<'a>> {
    sema.special.destructors.get_reentrant(class, || {
        let mut chosen = None;
        for destructor in classes::own_functions(sema, class, Key::Destructor)? {
            let is_constrained = constraints::trailing_requires(sema, destructor)?.is_some();
            if (chosen.is_none() || is_constrained) && constraints::is_eligible(sema, destructor)? {
                decls::declarator(sema, destructor)?;
                chosen = Some(destructor);
            }
        }
        if let Some(destructor) = chosen {
            return Ok(destructor);
        }
        let (scope, signature) = (member_scope(sema, class)?, FunctionType::new(sema.void(), &[]));
        Ok(implicit_function(sema, Name::Destructor, scope, signature, IMPLICIT))
    })
}

/// A use of a class's destructor.
pub(crate) fn destruction<'a>(sema: &Sema<'a>, class: Decl<'a>, site: Site<'a>) -> ExprResult<'a> {
    functions::use_of(sema, destructor(sema, class)?, None, site)
}

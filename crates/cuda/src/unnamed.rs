//! Unnamed types that no other file can name. Compilers call them `$_N`, in the order in which they mangle them.
//! For the device's names the host mangles only kernels, while the device also mangles its other functions.

use rustc_hash::FxHashSet;
use usn_base::Code;
use usn_model::{Answer, Decl, DeclKind, Name, Program};
use usn_sides::{Finding, UnitContext, mentions};

use crate::emitted::Emitted;
use crate::short_name;

/// The kernels whose names hold a number that other device code could take first.
pub(crate) fn findings<'a>(
    context: &dyn UnitContext<'a>,
    kernels: &[Decl<'a>],
    emitted: &Emitted<'a>,
) -> Answer<'a, Vec<Finding>> {
    let program = context.program();
    let mut exposed = Vec::new();
    for &kernel in kernels {
        exposed.extend(counted_in(program, kernel)?.into_iter().map(|ty| (kernel, ty)));
    }
    let kernels: FxHashSet<_> = kernels.iter().collect();
    let in_kernels: FxHashSet<_> = exposed.iter().copied().collect();
    let mut findings = Vec::new();
    for &function in emitted
        .order
        .iter()
        .filter(|decl| !exposed.is_empty() && !kernels.contains(decl))
    {
        let root = emitted.chain(function).last().map(|(root, _)| root);
        // A kernel is mangled before what it calls.
        let is_new = |&rival: &Decl<'a>| root.is_none_or(|root| !in_kernels.contains(&(root, rival)));
        for rival in counted_in(program, function)?.into_iter().filter(is_new) {
            let shares_count =
                |ty: Decl<'a>| ty.parent.is_some_and(|it| !it.is_function()) || ty.parent == rival.parent;
            for &(kernel, ty) in exposed.iter().filter(|&&(_, ty)| ty != rival && shares_count(ty)) {
                let message = format!(
                    "host and device may number this unnamed type differently in the name of `{}`",
                    short_name(program, kernel)
                );
                let note = format!(
                    "only the device counts this one, for `{}`",
                    short_name(program, function)
                );
                let finding = Finding::error(Code::UnnamedType, &context.site(ty.at), message);
                let finding = emitted.traced(context, function, finding.at(&context.site(rival.at), note));
                findings.push(finding.with_help("give this type a name"));
            }
        }
    }
    Ok(findings)
}

/// Those in a declaration's mangled name.
fn counted_in<'a>(program: &dyn Program<'a>, decl: Decl<'a>) -> Answer<'a, Vec<Decl<'a>>> {
    let mut counted = Vec::new();
    for ty in mentions::of_decl(program, decl)? {
        let is_unnamed =
            matches!(ty.kind, DeclKind::Class | DeclKind::Enum) && ty.name == Name::Unnamed && !ty.is_closure();
        let is_private = |outer: Decl<'a>| {
            outer.kind == DeclKind::Namespace
                || outer.is_function() && mentions::linkage(&[outer]) != mentions::Linkage::Shared
        };
        if is_unnamed && ty.parent.is_some_and(is_private) && program.linkage_name(ty)?.is_none() {
            counted.push(ty);
        }
    }
    Ok(counted)
}

//! Traces a kernel that a library makes to the user's own code.

use std::cmp::Reverse;

use usn_base::{Pos, Symbol, sym};
use usn_model::{Answer, Decl, DeclKind, Frame, KernelUse, attempt};

use crate::{UnitContext, definition_span, mentions};

/// Whose a file is, from the most surely the user's to the least.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Debug)]
pub enum Owner {
    /// The compiled file, and the headers that are found beside it.
    Source,
    /// A header of its project, found on the include path.
    Project,
    /// Any other header that is no system header.
    Library,
    System,
}

/// Where a kernel's user would look for it.
#[derive(Clone, Copy, Debug)]
pub enum Origin<'a> {
    /// The user defines it.
    Own,
    /// The user's lambda or functor within its name, and where that is defined.
    Callable(Decl<'a>, Pos),
    /// The user's line that led to it.
    Use(&'a Frame<'a>),
    /// A library uses it unasked.
    Unprompted,
}

impl Owner {
    pub fn is_user(self) -> bool {
        self <= Self::Project
    }

    /// Whose the definition at `at` is. What a library launches is generic, so what is not is the user's in any header
    /// but a system header.
    pub fn of_definition<'a>(context: &dyn UnitContext<'a>, decl: Decl<'a>, at: Pos) -> Self {
        let is_generic = || {
            decl.ancestors().any(|outer| outer.specializes.is_some())
                || !decl.is_closure() && definition(context, at).contains(&sym::TEMPLATE)
        };
        match context.owner(at) {
            Self::Library if !is_generic() => Self::Project,
            owner => owner,
        }
    }
}

impl<'a> Origin<'a> {
    pub fn of(context: &dyn UnitContext<'a>, kernel: &KernelUse<'a>) -> Answer<'a, Self> {
        let own = kernel_definition(kernel);
        let owner = Owner::of_definition(context, own, context.program().defined_at(own)?);
        if owner == Owner::Source {
            return Ok(Self::Own);
        }
        let line = frames(kernel).min_by_key(|frame| context.owner(frame.at));
        Ok(match callable(context, kernel)? {
            Some((nearer, class, at)) if nearer < owner => Self::Callable(class, at),
            _ if owner.is_user() => Self::Own,
            _ => line
                .filter(|frame| context.owner(frame.at).is_user())
                .map_or(Self::Unprompted, Self::Use),
        })
    }

    /// The lines outside system headers that lead to the kernel, from the user's launch outward.
    pub fn launches(self, context: &dyn UnitContext<'a>, kernel: &KernelUse<'a>) -> Vec<&'a Frame<'a>> {
        let owner = |frame: &&Frame<'a>| context.owner(frame.at);
        let nearest = frames(kernel).map(|frame| owner(&frame)).min().unwrap_or(Owner::System);
        let launcher = match self {
            Self::Own | Self::Unprompted => Owner::Library,
            Self::Callable(_, at) => nearest.max(context.owner(at).min(Owner::Project)),
            Self::Use(_) => nearest,
        };
        let outside = frames(kernel).filter(|frame| owner(frame) != Owner::System);
        outside.skip_while(|frame| owner(frame) > launcher).collect()
    }
}

/// Its closure, its functor or its function.
pub fn kernel_definition<'a>(kernel: &KernelUse<'a>) -> Decl<'a> {
    kernel
        .sycl
        .and_then(|(_, object)| object.class())
        .unwrap_or(kernel.entry)
}

pub fn is_call_operator(words: &[Symbol]) -> bool {
    words == [sym::OPERATOR, sym::L_PAREN]
}

fn frames<'a>(kernel: &KernelUse<'a>) -> impl Iterator<Item = &'a Frame<'a>> + use<'a> {
    kernel.trace.into_iter().flat_map(Frame::outwards)
}

fn definition<'a>(context: &dyn UnitContext<'a>, at: Pos) -> &'a [Symbol] {
    context.program().tokens().slice(definition_span(context.program(), at))
}

/// Of the user's lambdas and functors within a kernel's name, one that is within no other's. Of several it is the last
/// to be written, since a combiner or an iterator's function comes ahead of the body.
fn callable<'a>(context: &dyn UnitContext<'a>, kernel: &KernelUse<'a>) -> Answer<'a, Option<(Owner, Decl<'a>, Pos)>> {
    let program = context.program();
    let mut found = Vec::new();
    for class in mentions::of_decl(program, kernel.entry)? {
        if class.kind == DeclKind::Class
            && Owner::of_definition(context, class, class.at).is_user()
            // A name may mention a specialization that could not be instantiated.
            && let Some(at) = attempt(program.defined_at(class))?
            && (class.is_closure() || definition(context, at).windows(2).any(is_call_operator))
        {
            found.push((Owner::of_definition(context, class, at), class, at));
        }
    }
    let nearest = found.iter().map(|(owner, ..)| *owner).min();
    found.retain(|(owner, ..)| Some(*owner) == nearest && owner.is_user());
    let mut inner = Vec::new();
    for &(_, class, _) in &found {
        inner.extend(
            mentions::of_decl(program, class)?
                .into_iter()
                .filter(|&mention| mention != class),
        );
    }
    Ok(found
        .into_iter()
        .min_by_key(|(_, class, at)| (inner.contains(class), Reverse(*at))))
}

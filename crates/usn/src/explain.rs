//! From a kernel's name or place to its source, the way to it, and the reasons for its numbers.

use std::path::Path;

use serde::Serialize;
use usn_cuda::nvcc::ExtendedLambdas;
use usn_graph::{Node, Number};
use usn_model::{Answer, Decl, Frame};

use crate::analysis::{Analysis, NamedKernel, Request};
use crate::{Location, Options, Scheme, Side, Site, Unit, architectures};

/// What a kernel is, how the program comes to it, and why its names have their numbers.
#[derive(Clone, PartialEq, Eq, Debug, Serialize)]
#[non_exhaustive]
pub struct Explanation {
    /// Its lambda, functor or `__global__` function.
    pub kernel: Site,
    /// For a kernel that a library makes, the user's lambda or functor within its name, or else the user's line that
    /// led to it.
    pub origin: Option<Site>,
    /// The compilation that it was found in.
    pub side: Side,
    /// Its name in each scheme.
    pub names: Vec<SchemeName>,
    /// For a library's wrapper, the user's kernel inside it.
    pub wraps: Option<Site>,
    /// The library's kernels around this one.
    pub wrappers: Vec<Site>,
    /// The uses that lead to it, from a function that is no template down to the entry.
    pub uses: Vec<Site>,
    /// Each lambda or local type in its name, the kernel's own first.
    pub parts: Vec<NumberedPart>,
}

/// A kernel's name in one scheme.
#[derive(Clone, PartialEq, Eq, Debug, Serialize)]
#[non_exhaustive]
pub struct SchemeName {
    /// The scheme.
    pub scheme: Scheme,
    /// The mangled name.
    pub name: String,
}

/// A lambda or a local type that a name tells from its neighbours by a number.
#[derive(Clone, PartialEq, Eq, Debug, Serialize)]
#[non_exhaustive]
pub struct NumberedPart {
    /// The lambda or the type.
    pub site: Site,
    /// One for each scheme.
    pub reasons: Vec<Reason>,
}

/// Why a part of a name has its number in one scheme.
#[derive(Clone, PartialEq, Eq, Debug, Serialize)]
#[non_exhaustive]
pub struct Reason {
    /// The scheme.
    pub scheme: Scheme,
    /// The rule in words, with the number that it gives.
    pub rule: String,
    /// The places of the lambdas or types that are counted before it.
    pub after: Vec<Location>,
}

/// Explains each kernel that `target` stands for: the `FILE:LINE` of its definition or its origin, or a name in any
/// scheme as a tool prints it. That may be mangled or demangled, the host's symbol, or from a build at another path.
///
/// With no side in `options`, the host is read too if the device has no such kernel. The result is in
/// [`Unit::explanations`].
pub fn explain(target: &str, file: impl AsRef<Path>, options: &Options) -> Unit {
    let request = Request::new(file.as_ref(), options, Scheme::Clang).marking();
    let is_for_nvcc = [options.scheme, Some(options.compilers_scheme())].contains(&Some(Scheme::Nvcc));
    let asked = if is_for_nvcc { Scheme::Nvcc } else { Scheme::Stable };
    let study = |request: Request| {
        request.study(|analysis, unit| {
            unit.explanations = analysis.explanations(target, asked, request.side)?;
            Ok(())
        })
    };
    let on = |side| match architectures::each(request.on(side), study) {
        Ok(mut compilations) => {
            let explaining = compilations.iter().position(|it| !it.unit.explanations.is_empty());
            compilations.swap_remove(explaining.unwrap_or(0)).unit
        }
        Err(unanswered) => *unanswered,
    };
    let unit = on(request.side);
    let tries_host = options.side.is_none() && unit.answered && unit.explanations.is_empty();
    if tries_host { on(Side::Host) } else { unit }
}

impl<'a> Analysis<'_, 'a> {
    fn explanations(&self, target: &str, asked: Scheme, side: Side) -> Answer<'a, Vec<Explanation>> {
        let mut namings = self.namings(asked, true)?;
        let named = namings.kernels_called(target);
        // With another compiler, nvcc's names are shown only to one who asks by such a name.
        if asked != Scheme::Nvcc && namings.kernels_called_by_clang(target) == named {
            namings.by_scheme.retain(|&(scheme, _)| scheme != Scheme::Nvcc);
        }
        let schemes: Vec<_> = namings.by_scheme.iter().map(|&(scheme, _)| scheme).collect();
        let kernels = &namings.by_scheme[0].1;
        let wrapped = self.wrapped_kernels(kernels);
        let mut explanations = Vec::new();
        for (index, kernel) in kernels.iter().enumerate() {
            let (site, origin) = (self.kernel_site(kernel), self.origin(kernel));
            let is_there = origin.iter().chain([&site]).any(|site| is_at(target, &site.location));
            if is_there || named.contains(&index) {
                let names = namings.by_scheme.iter().map(|(scheme, all)| SchemeName {
                    scheme: *scheme,
                    name: all[index].name.clone(),
                });
                let wrappers = kernels.iter().zip(&wrapped).filter(|(_, inner)| **inner == Some(index));
                explanations.push(Explanation {
                    kernel: site,
                    origin,
                    side,
                    names: names.collect(),
                    wraps: wrapped[index].map(|inner| self.kernel_site(&kernels[inner])),
                    wrappers: wrappers.map(|(wrapper, _)| self.kernel_site(wrapper)).collect(),
                    uses: self.uses(kernel.kernel.trace),
                    parts: self.numbered_parts(kernel, &schemes)?,
                });
            }
        }
        // The user's own kernel comes before the library's around it.
        explanations.sort_by_key(|explanation| explanation.origin.is_some());
        Ok(explanations)
    }

    fn uses(&self, trace: Option<&'a Frame<'a>>) -> Vec<Site> {
        let frames = trace.into_iter().flat_map(Frame::outwards);
        let mut uses: Vec<_> = frames
            .map(|frame| self.site(frame.at, self.describe(frame.decl)))
            .collect();
        uses.reverse();
        uses
    }

    fn numbered_parts(&self, kernel: &NamedKernel<'a>, schemes: &[Scheme]) -> Answer<'a, Vec<NumberedPart>> {
        let root = kernel
            .kernel
            .sycl
            .map_or(Node::Decl(kernel.kernel.entry), |(name, _)| Node::Type(name));
        let spelled = self
            .graph
            .spelled_by([root])
            .into_iter()
            .filter(|&decl| self.graph.is_numbered(decl));
        let part = |decl: Decl<'a>| {
            let reasons = schemes
                .iter()
                .copied()
                .map(|scheme| self.reason(decl, scheme))
                .collect::<Answer<_>>()?;
            Ok(NumberedPart {
                site: self.site(decl.at, self.describe(decl)),
                reasons,
            })
        };
        spelled.map(part).collect()
    }

    fn reason(&self, decl: Decl<'a>, scheme: Scheme) -> Answer<'a, Reason> {
        let (is_closure, what) = match decl.identifier() {
            _ if decl.is_closure() => (true, "lambdas with its parameters"),
            Some(_) => (false, "types of its name"),
            None => (false, "unnamed types"),
        };
        let rule = match self.graph.number(decl, scheme.numbering())? {
            Some(Number::Rank(rank)) => format!("{} of the kernels' {what} in its scope", nth(rank)),
            Some(Number::Ordinal(index)) => format!("{} of all {what} in its context", nth(index)),
            Some(Number::Place) => "its line and column, then those in each macro".to_owned(),
            Some(Number::FirstUse) | None => format!("counted among the {what} as kernels first use them"),
        };
        let rule = if is_closure {
            format!("{}: {rule}", self.mangler(scheme).closure_number(decl)?)
        } else {
            rule
        };
        let rule = match ExtendedLambdas::new(self.program).standing(decl) {
            Ok(Some(standing)) if scheme == Scheme::Nvcc => {
                format!("{rule} (the host's tag is {})", standing.index + 1)
            }
            _ => rule,
        };
        let (peers, index) = self.graph.counted_with(decl, scheme.numbering());
        Ok(Reason {
            scheme,
            rule,
            after: peers[..index]
                .iter()
                .map(|other| self.source.location(other.at))
                .collect(),
        })
    }
}

/// Whether `target` is `FILE:LINE` or `FILE:LINE:COLUMN` for this place. Leading folders may be left out.
fn is_at(target: &str, place: &Location) -> bool {
    let suffixes = [format!(":{}", place.line), format!(":{}:{}", place.line, place.column)];
    let mut files = suffixes.iter().filter_map(|suffix| target.strip_suffix(suffix));
    files.any(|file| !file.is_empty() && path_clean::clean(&place.file).ends_with(path_clean::clean(file)))
}

/// "1st" for 0.
fn nth(index: u32) -> String {
    let number = index + 1;
    let suffix = match (number % 100, number % 10) {
        (11..=13, _) => "th",
        (_, 1) => "st",
        (_, 2) => "nd",
        (_, 3) => "rd",
        _ => "th",
    };
    format!("{number}{suffix}")
}

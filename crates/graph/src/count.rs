//! The compiler's own count of closures, local types and unnamed types.
//!
//! Each list of siblings is read once, and only as far as the last declaration that is asked about.

use rustc_hash::FxHashMap;
use usn_base::Symbol;
use usn_model::{Answer, Decl, DeclFlags, DeclKind, ParameterKind, Program, Symbolic, TemplateParameter, Type};

/// What declarations must share to be counted together.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Likeness<'a> {
    /// Neither the result nor `mutable` counts.
    Closure {
        head: &'a [TemplateParameter<'a>],
        parameters: &'a [Type<'a>],
        is_variadic: bool,
    },
    Type(Option<Symbol>),
}

/// A place in one of [`Counter::lists`].
#[derive(Clone, Copy)]
pub(crate) struct Ordinal {
    pub list: usize,
    pub index: u32,
    /// Among those with the same constraints too, as Clang counts since its release 18.
    pub constrained_index: u32,
}

/// A lambda's template head as written, and its requires-clauses.
type Constraints<'a> = (&'a [TemplateParameter<'a>], [Option<&'a Symbolic<'a>>; 2]);

#[derive(Default)]
pub(crate) struct Counter<'a> {
    is_nvcc: bool,
    pub lists: Vec<Vec<Decl<'a>>>,
    /// By the first of the siblings.
    list_of: FxHashMap<(Decl<'a>, Likeness<'a>), usize>,
    /// By the first of the siblings, how many of them have been counted.
    progress: FxHashMap<Decl<'a>, usize>,
    ordinals: FxHashMap<Decl<'a>, Ordinal>,
    /// By list, how many have these constraints.
    constrained: FxHashMap<(usize, Constraints<'a>), u32>,
}

impl<'a> Counter<'a> {
    /// Counts as nvcc does, and not as Clang.
    pub fn of_nvcc() -> Self {
        Self {
            is_nvcc: true,
            ..Self::default()
        }
    }

    /// None for what the compiler does not count, which is named as if it came first.
    pub fn ordinal(&mut self, program: &dyn Program<'a>, decl: Decl<'a>) -> Answer<'a, Option<Ordinal>> {
        if !is_counted(program, decl)? {
            return Ok(None);
        }
        if !self.ordinals.contains_key(&decl) {
            self.count_up_to(program, decl)?;
        }
        let lost = || program.unsupported(decl.at, "cannot find the place of {} among its siblings", decl);
        match self.ordinals.get(&decl) {
            // `class K` in a template argument takes no number.
            None if decl.has(DeclFlags::ELABORATED) => Ok(None),
            Some(ordinal) if self.is_nvcc && ordinal.index > 0 && is_named_by_typedef(program, decl)? => Err(program
                .unsupported(
                    decl.at,
                    "cannot tell how nvcc numbers a second typedef of this name",
                    (),
                )),
            ordinal => ordinal.copied().map(Some).ok_or_else(lost),
        }
    }

    fn count_up_to(&mut self, program: &dyn Program<'a>, decl: Decl<'a>) -> Answer<'a, ()> {
        let siblings = program.siblings(decl)?;
        let Some(&first) = siblings.first() else { return Ok(()) };
        let done = self.progress.get(&first).copied().unwrap_or(0);
        for (position, &sibling) in siblings.iter().enumerate().skip(done) {
            if is_counted(program, sibling)? {
                let likeness = if self.is_nvcc {
                    nvcc_likeness(program, sibling)?
                } else {
                    likeness(program, sibling)?
                };
                let list = *self.list_of.entry((first, likeness)).or_insert_with(|| {
                    self.lists.push(Vec::new());
                    self.lists.len() - 1
                });
                let (index, alike) = (
                    self.lists[list].len() as u32,
                    self.constrained
                        .entry((list, constraints(program, sibling)?))
                        .or_default(),
                );
                let constrained_index = std::mem::replace(alike, *alike + 1);
                self.ordinals.insert(
                    sibling,
                    Ordinal {
                        list,
                        index,
                        constrained_index,
                    },
                );
                self.lists[list].push(sibling);
            }
            self.progress.insert(first, position + 1);
            if sibling == decl {
                break;
            }
        }
        Ok(())
    }
}

pub(crate) fn likeness<'a>(program: &dyn Program<'a>, decl: Decl<'a>) -> Answer<'a, Likeness<'a>> {
    if !decl.is_closure() {
        return Ok(Likeness::Type(decl.identifier()));
    }
    let operator = program.call_operator(decl)?;
    let signature = program.signature(operator)?;
    let unconstrained = |&parameter: &TemplateParameter<'a>| match parameter.kind {
        ParameterKind::Type(_) => TemplateParameter {
            kind: ParameterKind::Type(None),
            ..parameter
        },
        _ => parameter,
    };
    let head = program.store().slice(
        &written_head(program, operator)?
            .iter()
            .map(unconstrained)
            .collect::<Vec<_>>(),
    );
    Ok(Likeness::Closure {
        head,
        parameters: signature.parameters,
        is_variadic: signature.is_variadic,
    })
}

fn nvcc_likeness<'a>(program: &dyn Program<'a>, decl: Decl<'a>) -> Answer<'a, Likeness<'a>> {
    if !decl.is_closure() {
        return Ok(Likeness::Type(decl.identifier().or(program.linkage_name(decl)?)));
    }
    let signature = program.signature(program.call_operator(decl)?)?;
    Ok(Likeness::Closure {
        head: &[],
        parameters: signature.parameters,
        is_variadic: signature.is_variadic,
    })
}

fn is_named_by_typedef<'a>(program: &dyn Program<'a>, decl: Decl<'a>) -> Answer<'a, bool> {
    Ok(decl.identifier().is_none() && !decl.is_closure() && program.linkage_name(decl)?.is_some())
}

fn written_head<'a>(program: &dyn Program<'a>, operator: Decl<'a>) -> Answer<'a, &'a [TemplateParameter<'a>]> {
    let head = if operator.kind == DeclKind::FunctionTemplate {
        program.template_parameters(operator)?
    } else {
        &[]
    };
    Ok(&head[..head.iter().take_while(|parameter| !parameter.is_invented).count()])
}

fn constraints<'a>(program: &dyn Program<'a>, decl: Decl<'a>) -> Answer<'a, Constraints<'a>> {
    if !decl.is_closure() || program.dialect().abi_version <= 17 {
        return Ok(Constraints::default());
    }
    let operator = program.call_operator(decl)?;
    Ok((written_head(program, operator)?, program.requires_clauses(operator)?))
}

/// Clang does not count a member type that a typedef names.
fn is_counted<'a>(program: &dyn Program<'a>, decl: Decl<'a>) -> Answer<'a, bool> {
    Ok(decl.is_closure() || decl.class().is_none() || program.linkage_name(decl)?.is_none())
}

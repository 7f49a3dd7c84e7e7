//! Reads one side's kernels into plain data.

use std::sync::Arc;

use usn_model::{Answer, Frame, KernelUse};
use usn_sides::{Closure, Closures, Guard, Origin, Shape, Shapes, Site, UnitContext, mentions};

use crate::{nvcc, short_name};

/// One side's view of a kernel.
#[derive(Debug)]
pub struct Kernel {
    /// Mangled.
    pub(crate) name: String,
    /// Its name and its parameters in plain C++.
    pub(crate) text: String,
    pub(crate) definition: Site,
    /// The user's line that first leads to it, or else its definition.
    pub(crate) site: Site,
    pub(crate) guard: Option<Guard>,
    /// The user's lines that lead to that one.
    pub(crate) trace: Vec<(Site, String)>,
    pub(crate) closures: Vec<Closure>,
    /// Where each closure and each local or unnamed class in its name is declared.
    pub(crate) landmarks: Vec<Site>,
    /// By name. There is no shape for a library's type that is not understood.
    pub(crate) parameters: Vec<(String, Option<Arc<Shape>>)>,
    /// If nvcc matches the sides. Its `name` is then written in tags.
    pub(crate) nvcc: Option<nvcc::Facts>,
}

/// Surveys the kernels of one side, each given with its mangled name.
pub fn survey<'a>(context: &dyn UnitContext<'a>, kernels: &[(KernelUse<'a>, &str)]) -> Answer<'a, Vec<Kernel>> {
    let (mut shapes, mut closures) = (Shapes::new(context), Closures::default());
    kernels
        .iter()
        .map(|(kernel, name)| survey_kernel(context, &mut shapes, &mut closures, kernel, name))
        .collect()
}

fn survey_kernel<'a>(
    context: &dyn UnitContext<'a>,
    shapes: &mut Shapes<'a, '_>,
    closures: &mut Closures<'a>,
    kernel: &KernelUse<'a>,
    name: &str,
) -> Answer<'a, Kernel> {
    let (program, tokens) = (context.program(), context.program().tokens());
    let (definition, in_name) = (
        program.defined_at(kernel.entry)?,
        mentions::of_decl(program, kernel.entry)?,
    );
    let launches = Origin::of(context, kernel)?.launches(context, kernel);
    let mut frames = launches.into_iter().filter(|frame| frame.at != frame.decl.at);
    let at = frames.next().map_or(definition, |frame| frame.at);
    let mut parameters = Vec::new();
    for (&parameter, number) in program.parameters(kernel.entry)?.iter().zip(1..) {
        let shape = match shapes.of(program.type_of(parameter)?, parameter.at) {
            Err(failure) if tokens.is_system(failure.fault().at) => None,
            shape => Some(shape?),
        };
        let name = parameter
            .identifier()
            .map_or_else(|| format!("#{number}"), |name| tokens.text(name).to_owned());
        parameters.push((name, shape));
    }
    let note = |frame: &Frame<'a>| format!("`{}` is instantiated here", short_name(program, frame.decl));
    let landmarks = in_name.iter().filter(|decl| mentions::is_local_or_unnamed(**decl));
    Ok(Kernel {
        name: name.to_owned(),
        text: program.show_decl(kernel.entry),
        definition: context.site(definition),
        site: context.site(at),
        guard: if tokens.is_system(at) { None } else { context.guard(at) },
        trace: frames.map(|frame| (context.site(frame.at), note(frame))).collect(),
        closures: closures.among(context, &in_name),
        landmarks: landmarks.map(|decl| context.site(decl.at)).collect(),
        parameters,
        nvcc: None,
    })
}

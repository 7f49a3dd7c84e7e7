//! Free function kernels: functions that an attribute makes kernels, and whose arguments the host sets one by one.
//!
//! The host finds one by its address, so the header must declare it. The attribute is the device's alone, so on the
//! host such a kernel is only a function, which the library accepts because the header vouches for it. The host is
//! therefore read behind that part of the header.

use usn_base::Code;
use usn_model::{Answer, DeclFlags, KernelUse, Type, TypeKind};
use usn_sides::{Definition, Finding, Form, Shape, Shapes, Site, UnitContext, mentions, mentions::Linkage};

use super::{Spelling, Survey};
use crate::header::function_preamble;
use crate::params::{Param, function_params, parameter_names};

#[derive(Debug)]
pub(crate) struct Function {
    /// Mangled, as a kernel.
    pub name: String,
    /// In plain C++.
    pub text: String,
    pub identifier: String,
    /// Its name in its first declaration, or in its template's.
    pub site: Site,
    /// Those of its range, or 0 for a single task.
    pub dimensions: u8,
    pub params: Vec<Param>,
    /// Each as the only member of a class, since each is copied on its own.
    pub arguments: Vec<Shape>,
    /// The same on the host, once [`survey_host_functions`] has found them. One is absent if it is
    /// dependent, or the host does not define its class.
    pub host_arguments: Vec<Option<Shape>>,
    /// Of its address.
    pub spelling: Spelling,
    /// The line among the spelling's declarations that declares it.
    pub declaration: String,
    pub linkage: Linkage,
    pub definition: Definition,
    /// The compiler rejects these.
    pub faults: Vec<Finding>,
}

pub(super) fn survey<'a>(context: &dyn UnitContext<'a>, kernel: &KernelUse<'a>, mangled: &str) -> Answer<'a, Function> {
    let (program, function) = (context.program(), kernel.entry);
    let Some(dimensions) = program.kernel_dimensions(function)? else {
        return Err(program.unsupported(function.at, "`{}` is a kernel of no known kind", function));
    };
    let site = context.site(function.template().unwrap_or(function).at);
    let (mut shapes, mut arguments, mut faults) = (Shapes::new(context), Vec::new(), Vec::new());
    for (&ty, name) in program
        .signature(function)?
        .parameters
        .iter()
        .zip(parameter_names(program, function)?)
    {
        let shape = shapes.of(ty, function.at)?;
        if let Some(fault) = fault(ty, &shape) {
            let help = "pass each value, pointer or accessor as an argument of its own";
            faults.push(Finding::error(Code::BadArgument, &site, format!("`{name}` {fault}")).with_help(help));
        }
        arguments.push(Shape::alone(name, shape, &site));
    }
    let (spelling, declaration) = Spelling::of_function(context, function)?;
    Ok(Function {
        name: mangled.to_owned(),
        text: program.show_name(function),
        identifier: function
            .identifier()
            .map_or("", |symbol| program.tokens().text(symbol))
            .to_owned(),
        dimensions,
        params: function_params(context, function)?,
        arguments,
        host_arguments: Vec::new(),
        spelling,
        declaration,
        linkage: mentions::linkage(&mentions::of_decl(program, function)?),
        definition: Definition::at(context, program.defined_at(function)?),
        faults,
        site,
    })
}

fn fault(ty: Type<'_>, shape: &Shape) -> Option<&'static str> {
    if ty.is_reference() {
        Some("is a reference, which the device cannot follow")
    } else if ty.class().is_some_and(|class| class.has(DeclFlags::UNION)) {
        Some("is a union, which a free function kernel cannot take")
    } else {
        (shape.holds_special && !matches!(shape.form, Form::Special(..)))
            .then_some("holds an accessor or the like, which the runtime cannot set up within an argument")
    }
}

/// Adds to the device's survey what the host has for the arguments of its free function kernels. The host was read
/// behind [`function_preamble`], in the file `preamble_file`.
pub fn survey_host_functions<'a>(
    host: &dyn UnitContext<'a>,
    preamble_file: &str,
    device: &mut Survey,
) -> Answer<'a, ()> {
    let (program, mut shapes) = (host.program(), Shapes::new(host));
    let preamble = function_preamble(device).unwrap_or_default();
    for function in &mut device.functions {
        function.host_arguments.clear();
        let Some(symbol) = program.tokens().symbols.find(function.identifier.as_bytes()) else {
            continue;
        };
        let line = preamble
            .lines()
            .position(|line| line == function.declaration)
            .map(|index| index as u32 + 1);
        let namesakes: Vec<_> = program
            .functions_named(symbol)?
            .into_iter()
            .map(|own| (host.site(own.at), own))
            .collect();
        // One that is first declared at the device's place has other parameters than the preamble's.
        let twin = namesakes.iter().find(|(site, _)| *site == function.site);
        let is_declared = |(site, _): &&(Site, _)| site.file == preamble_file && Some(site.line) == line;
        let Some(&(_, twin)) = twin.or_else(|| namesakes.iter().find(is_declared)) else {
            continue;
        };
        let parameters = program.signature(twin)?.parameters.iter();
        // Nothing tells which of the arguments a pack's successors are.
        let parameters = parameters.take_while(|ty| !matches!(ty.kind, TypeKind::Expansion(_)));
        for (&ty, own) in parameters.zip(&function.arguments) {
            let is_known = !ty.is_dependent && ty.class().map_or(Ok(true), |class| program.is_complete(class))?;
            let shape = is_known.then(|| shapes.of(ty, twin.at)).transpose()?;
            let name = own
                .members()
                .first()
                .map(|member| member.name.clone())
                .unwrap_or_default();
            function
                .host_arguments
                .push(shape.map(|shape| Shape::alone(name, shape, &function.site)));
        }
    }
    Ok(())
}

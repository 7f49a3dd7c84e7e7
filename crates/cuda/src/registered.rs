//! Device variables that the host refers to. It registers each under the name and the size that it takes the device to
//! have given it.
//!
//! ```cpp
//! template <int N> __constant__ float weights[N];
//! upload(weights<WARP_SIZE>);  // the host may mean `weights<32>`, and the device `weights<64>`
//! ```

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};
use usn_base::{Code, Pos};
use usn_model::{Answer, Decl, DeclFlags, DeclKind, Program, Space};
use usn_sides::{Finding, Guard, Shape, Shapes, Site, UnitContext, distinct, innermost_difference};

/// One side's use or definition of a device variable.
#[derive(Debug)]
pub struct Variable {
    /// In plain C++.
    name: String,
    site: Site,
    guard: Option<Guard>,
    definition: Site,
    definition_guard: Option<Guard>,
    is_templated: bool,
    /// None for a library's type that is not understood.
    shape: Option<Arc<Shape>>,
}

/// Whether the host registers a declaration that it uses. One that is `extern` is another file's to register.
pub(crate) fn is_registered<'a>(program: &dyn Program<'a>, decl: Decl<'a>) -> Answer<'a, bool> {
    Ok(decl.kind == DeclKind::Variable
        && !decl.has(DeclFlags::CONSTEXPR | DeclFlags::EXTERN)
        && !decl.parent.is_some_and(Decl::is_function)
        && !program.tokens().is_system(decl.at)
        && program.space(decl)? == Space::Device
        && program.attribute(decl, "shared")?.is_none())
}

/// Each variable is given with a place that uses or defines it.
pub(crate) fn survey<'a>(context: &dyn UnitContext<'a>, uses: &[(Decl<'a>, Pos)]) -> Answer<'a, Vec<Variable>> {
    let (program, mut shapes) = (context.program(), Shapes::new(context));
    let describe = |&(variable, at): &(Decl<'a>, Pos)| {
        let shape = match shapes.of(program.type_of(variable)?, variable.at) {
            Err(failure) if program.tokens().is_system(failure.fault().at) => None,
            shape => Some(shape?),
        };
        Ok(Variable {
            name: program.show_name(variable),
            site: context.site(at),
            guard: context.guard(at),
            definition: context.site(variable.at),
            definition_guard: context.guard(variable.at),
            is_templated: variable.ancestors().any(|outer| outer.specializes.is_some()),
            shape,
        })
    };
    uses.iter().map(describe).collect()
}

/// Holds the variables that the host's emitted code uses against all that the device has.
pub fn check_variables(device: &[Variable], host: &[Variable]) -> Vec<Finding> {
    let by_name: FxHashMap<_, _> = device.iter().map(|variable| (&variable.name, variable)).collect();
    let on_host: FxHashSet<_> = host.iter().map(|variable| &variable.name).collect();
    let lone = device.iter().filter(|variable| !on_host.contains(&variable.name));
    let by_place: FxHashMap<_, _> = lone.map(|it| ((&it.site, &it.definition), it)).collect();
    let (mut findings, mut seen) = (Vec::new(), FxHashSet::default());
    for variable in host.iter().filter(|variable| seen.insert(&variable.name)) {
        findings.extend(
            match (
                by_name.get(&variable.name),
                by_place.get(&(&variable.site, &variable.definition)),
            ) {
                (Some(twin), _) => relaid(twin, variable),
                (None, Some(twin)) => Some(renamed(twin, variable)),
                // The device also instantiates what the host's code uses, unless a condition hides the use.
                (None, None) if variable.is_templated && variable.guard.is_none() => None,
                (None, None) => Some(host_only(variable)),
            },
        );
    }
    distinct(findings)
}

fn relaid(device: &Variable, host: &Variable) -> Option<Finding> {
    let alone = |it: &Variable| Some(Shape::alone(it.name.clone(), it.shape.clone()?, &it.definition));
    let (own, other) = (alone(device)?, alone(host)?);
    let (difference, own, other) = innermost_difference(&own, &other, "")?;
    let outlook = format!(
        "\nthe host uses the device variable `{}` with its own layout",
        host.name
    );
    Some(difference.finding(&host.site, own, other, &outlook))
}

fn renamed(device: &Variable, host: &Variable) -> Finding {
    let message = "host and device name this variable differently, so the host would not find it";
    Finding::error(Code::NameDiffers, &host.site, message)
        .at(&host.site, format!("the host means `{}`", host.name))
        .at(&device.site, format!("the device means `{}`", device.name))
        .with_help("keep a device variable's template arguments free of what differs by side")
}

fn host_only(host: &Variable) -> Finding {
    let message = format!(
        "only the host has the device variable `{}`, so it would not find it",
        host.name
    );
    let guard = host
        .definition_guard
        .as_ref()
        .filter(|_| !host.is_templated)
        .or(host.guard.as_ref());
    Finding::error(Code::HostOnlyKernel, &host.site, message)
        .at(&host.definition, "declared here")
        .guarded_by(guard)
        .with_help("let both compilations see the variable and a use of it")
}

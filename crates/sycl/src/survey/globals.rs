//! The variables that the runtime knows by name: specialization constants, device globals and host pipes.

use usn_model::{Answer, DeclFlags, DeclKind, Quals};
use usn_sides::{Site, UnitContext, sycl_type};

use super::{Linkage, Spelling, Survey, mentions};

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub(crate) enum GlobalKind {
    SpecializationConstant,
    DeviceGlobal,
    HostPipe,
}

#[derive(Debug)]
pub(crate) struct Global {
    pub kind: GlobalKind,
    pub site: Site,
    pub symbol: String,
    /// Each file has its own, so its name takes the file's unique prefix.
    pub is_internal: bool,
    pub spelling: Spelling,
}

/// Adds to a survey the variables that the runtime knows by name.
pub fn survey_globals<'a>(context: &dyn UnitContext<'a>, survey: &mut Survey) -> Answer<'a, ()> {
    let program = context.program();
    let mut found = Vec::new();
    for variable in program.marked_variables(&["sycl_type", "device_global"])? {
        let ty = program.type_of(variable)?;
        let Some(class) = ty.class() else { continue };
        let kind = match sycl_type(program, class)? {
            Some("specialization_id") => GlobalKind::SpecializationConstant,
            Some("host_pipe") => GlobalKind::HostPipe,
            _ if program.attribute(class, "device_global")?.is_some() => GlobalKind::DeviceGlobal,
            _ => continue,
        };
        let is_files_constant = ty.quals.contains(Quals::CONST)
            && !variable.has(DeclFlags::INLINE | DeclFlags::EXTERN)
            && variable.specializes.is_none()
            && variable.parent.is_some_and(|parent| parent.kind == DeclKind::Namespace);
        let global = Global {
            kind,
            site: context.site(variable.at),
            symbol: context.variable_name(variable)?,
            is_internal: is_files_constant
                || mentions::linkage(&mentions::of_decl(program, variable)?) != Linkage::Shared,
            spelling: Spelling::behind(context, variable)?,
        };
        found.push((variable.at, global));
    }
    found.sort_by(|(at, global), (other_at, other)| (at, &global.symbol).cmp(&(other_at, &other.symbol)));
    survey.globals.extend(found.into_iter().map(|(_, global)| global));
    Ok(())
}

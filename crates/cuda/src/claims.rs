//! The kernels that other files can have too. The linker keeps one host stub for each name.

use usn_base::sym;
use usn_model::{Answer, Decl, DeclKind, attempt};
use usn_sides::mentions::{self, Linkage};
use usn_sides::{Claim, Definition, Site, UnitContext, defines_main, definition_span, parameter_bytes};

use crate::short_name;

/// Each kernel is given with its mangled name, and with where its user would look for it.
pub fn claims<'a>(context: &dyn UnitContext<'a>, kernels: &[(Decl<'a>, &str, &Site)]) -> Answer<'a, Vec<Claim>> {
    let (program, mut claims) = (context.program(), Vec::new());
    let is_beside_main = defines_main(program)?;
    for &(kernel, name, site) in kernels {
        let in_name = mentions::of_decl(program, kernel)?;
        let linkage = mentions::linkage(&in_name);
        if linkage == Linkage::Internal {
            continue;
        }
        let mut definitions = vec![Definition::at(context, program.defined_at(kernel)?)];
        for class in in_name {
            definitions.extend(users_definition(context, class)?);
        }
        claims.push(Claim {
            name: name.to_owned(),
            name_text: short_name(program, kernel),
            object_text: short_name(program, kernel),
            site: site.clone(),
            definitions,
            launches: Vec::new(),
            linkage,
            size: parameter_bytes(context, kernel)?,
            is_global_function: true,
            is_beside_main,
            is_silenced: false,
        });
    }
    Ok(claims)
}

/// None for a library's class, and for one that this file only declares.
fn users_definition<'a>(context: &dyn UnitContext<'a>, class: Decl<'a>) -> Answer<'a, Option<Definition>> {
    let (program, tokens) = (context.program(), context.program().tokens());
    if class.kind != DeclKind::Class || tokens.is_system(class.at) {
        return Ok(None);
    }
    let Some(start) = attempt(program.defined_at(class))? else {
        return Ok(None);
    };
    let has_body = tokens.before(definition_span(program, start).end) == sym::R_BRACE;
    let is_defined = has_body && attempt(program.is_complete(class))? == Some(true);
    Ok(is_defined.then(|| Definition {
        class: program.show_name(class),
        ..Definition::at(context, start)
    }))
}

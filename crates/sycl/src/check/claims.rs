//! The names that a file's kernels take in the runtime's one table for the program.

use usn_sides::{Claim, mentions::Linkage};

use crate::Survey;

/// The names that a device compilation claims.
pub fn claims(survey: &Survey) -> Vec<Claim> {
    let kernels = survey.kernels.iter().map(|kernel| Claim {
        name: kernel.name.clone(),
        name_text: kernel.name_text.clone(),
        object_text: kernel.object_text.clone(),
        site: kernel.site.clone(),
        definitions: vec![kernel.definition.clone()],
        launches: kernel.launches.clone(),
        linkage: kernel.linkage,
        size: Some(kernel.object.shape.size),
        is_global_function: false,
        is_beside_main: survey.defines_main,
        is_silenced: false,
    });
    // A function that other files can name is one function, wherever it is only declared.
    let internal = survey
        .functions
        .iter()
        .filter(|function| function.linkage == Linkage::Internal);
    let functions = internal.map(|function| Claim {
        name: function.name.clone(),
        name_text: function.text.clone(),
        object_text: function.text.clone(),
        site: function.site.clone(),
        definitions: vec![function.definition.clone()],
        launches: Vec::new(),
        linkage: function.linkage,
        size: None,
        is_global_function: false,
        is_beside_main: survey.defines_main,
        is_silenced: false,
    });
    kernels.chain(functions).collect()
}

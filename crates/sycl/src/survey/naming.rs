//! The fix that gives an unnamed kernel a name, which no other lambda can shift.

use std::path::Path;

use usn_base::{Pos, sym};
use usn_model::Decl;
use usn_sides::{Fix, UnitContext};

/// The functions whose first template argument names a kernel, by the SYCL specification. No attribute marks them.
const LAUNCHERS: [&str; 3] = ["single_task", "parallel_for", "parallel_for_work_group"];

/// `launch` is the user's call of the library's `callee`, and `closure` is the user's lambda. In a template, or in a macro
/// that is used twice, one name would be that of several kernels.
pub(super) fn name_kernel<'a>(
    context: &dyn UnitContext<'a>,
    closure: Decl<'a>,
    callee: Decl<'a>,
    launch: Pos,
) -> Option<Fix> {
    let tokens = context.program().tokens();
    let name = callee
        .identifier()
        .filter(|&name| LAUNCHERS.contains(&tokens.text(name)))?;
    let at = [launch, launch + 1, launch.checked_sub(1)?]
        .into_iter()
        .find(|&at| tokens.at(at) == name)?;
    let is_plain = tokens.is_system(callee.at)
        && tokens.at(at + 1) == sym::L_PAREN
        && tokens.inside(at + 1).contains(closure.at)
        && closure.parent.is_some_and(Decl::is_function)
        && closure.ancestors().all(|outer| outer.specializes.is_none());
    let written = context
        .written(at)
        .filter(|written| is_plain && !written.is_macro_argument)?;
    let stem = Path::new(&written.start.file).file_stem()?.to_string_lossy();
    let words = stem
        .split(|c: char| !c.is_ascii_alphanumeric())
        .filter(|word| !word.is_empty());
    let (line, column) = (written.start.line.to_string(), written.start.column.to_string());
    let class = ["Kernel"]
        .into_iter()
        .chain(words)
        .chain([&*line, &*column])
        .collect::<Vec<_>>()
        .join("_");
    let is_taken = tokens
        .symbols
        .find(class.as_bytes())
        .is_some_and(|word| tokens.spellings.contains(&word));
    (!is_taken).then(|| {
        Fix::new(
            "Name the kernel",
            vec![written.insert_after(format!("<class {class}>"))],
        )
    })
}

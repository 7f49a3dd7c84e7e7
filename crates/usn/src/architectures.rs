//! The device compilations of one command: each is read, and their answers are joined into one unit.
//!
//! One analysis serves all the architectures that would give it the same tokens, which the preprocessor finds out.

use rustc_hash::{FxHashMap, FxHashSet};
use usn_sides::Finding;
use usn_toolchain::Shared;

use crate::analysis::{Request, Source};
use crate::{Diagnostic, Kernel, Side, Unit};

/// One analysis, which holds for each of its unit's architectures.
pub(crate) struct Compilation<T> {
    pub unit: Unit,
    pub found: T,
}

/// Studies each compilation on the request's side: the host's, or one for each set of architectures that the code does
/// not tell apart. There is at least one. Fails with the unit of the first that has no answer.
pub(crate) fn each<T>(
    request: Request,
    study: impl Fn(Request) -> Result<(Unit, T), Box<Unit>>,
) -> Result<Vec<Compilation<T>>, Box<Unit>> {
    let own = Shared::default();
    let request = Request {
        shared: request.shared.or(Some(&own)),
        ..request
    };
    let all = match request.side {
        Side::Device => names(request)?,
        Side::Host => Vec::new(),
    };
    if all.len() <= 1 {
        let (unit, found) = study(request)?;
        return Ok(vec![Compilation { unit, found }]);
    }
    let (mut unread, mut compilations) = (all, Vec::new());
    while !unread.is_empty() {
        let request = Request {
            architectures: &unread,
            ..request
        };
        let (unit, found) = study(request).map_err(|unit| blamed(*unit, &unread[0]))?;
        unread.retain(|name| !unit.architectures.contains(name));
        compilations.push(Compilation { unit, found });
    }
    Ok(compilations)
}

/// Studies the command's last device compilation alone.
pub(crate) fn last<T>(
    request: Request,
    study: impl Fn(Request) -> Result<(Unit, T), Box<Unit>>,
) -> Result<Compilation<T>, Box<Unit>> {
    let all = names(request)?;
    let (unit, found) = study(Request {
        architectures: &all[all.len().saturating_sub(1)..],
        ..request.on(Side::Device)
    })?;
    Ok(Compilation { unit, found })
}

pub(crate) fn names(request: Request) -> Result<Vec<String>, Box<Unit>> {
    match Source::configure_side(request, Side::Device) {
        Ok(configuration) => Ok(configuration.architectures),
        Err(diagnostics) => Err(Box::new(Unit::unanswered(request.file, diagnostics))),
    }
}

/// Says which compilation a unit's reasons for having no answer are about.
fn blamed(mut unit: Unit, architecture: &str) -> Box<Unit> {
    for diagnostic in unit.diagnostics.iter_mut().filter(|it| it.location.is_some()) {
        diagnostic.architectures = vec![architecture.to_owned()];
    }
    Box::new(unit)
}

/// One unit with the kernels and diagnostics of all the compilations, and with the `findings` about each. If there are
/// several architectures, each kernel and each diagnostic that has a place says which it holds for.
pub(crate) fn union<T>(compilations: &[Compilation<T>], findings: impl Fn(&Compilation<T>) -> Vec<Finding>) -> Unit {
    let reported = |compilation: &Compilation<T>| {
        let mut unit = compilation.unit.clone();
        unit.report(findings(compilation));
        unit
    };
    let mut units = compilations.iter().map(reported);
    let mut whole = units.next().unwrap_or_default();
    if compilations.len() > 1 || whole.architectures.len() > 1 {
        label(&mut whole);
    }
    for mut unit in units {
        label(&mut unit);
        whole.architectures.append(&mut unit.architectures);
        whole.add_dependencies(unit.dependencies);
        let claimed: FxHashSet<_> = whole.claims.iter().map(|claim| claim.name.clone()).collect();
        whole
            .claims
            .extend(unit.claims.into_iter().filter(|claim| !claimed.contains(&claim.name)));
        merge(&mut whole.kernels, unit.kernels, identity, |kernel| {
            &mut kernel.architectures
        });
        let plain = |diagnostic: &Diagnostic| Diagnostic {
            architectures: Vec::new(),
            ..diagnostic.clone()
        };
        merge(&mut whole.diagnostics, unit.diagnostics, plain, |it| {
            &mut it.architectures
        });
    }
    whole.architectures.sort();
    whole
}

fn label(unit: &mut Unit) {
    unit.architectures.sort();
    for kernel in &mut unit.kernels {
        kernel.architectures.clone_from(&unit.architectures);
    }
    for diagnostic in unit
        .diagnostics
        .iter_mut()
        .filter(|it| it.location.is_some() && it.architectures.is_empty())
    {
        diagnostic.architectures.clone_from(&unit.architectures);
    }
}

/// A kernel whose body differs between architectures is still one kernel. One whose parameters differ is listed twice.
fn identity(kernel: &Kernel) -> impl std::hash::Hash + Eq + use<> {
    (
        kernel.name.clone(),
        kernel.location.clone(),
        kernel.size,
        kernel.params.clone(),
    )
}

/// Appends the items that are new, and gives the architectures of each other one to its twin.
fn merge<T, K: std::hash::Hash + Eq>(
    list: &mut Vec<T>,
    more: Vec<T>,
    key: impl Fn(&T) -> K,
    architectures: impl Fn(&mut T) -> &mut Vec<String>,
) {
    let mut twins = FxHashMap::<K, Vec<usize>>::default();
    for (index, item) in list.iter().enumerate().rev() {
        twins.entry(key(item)).or_default().push(index);
    }
    for mut item in more {
        match twins.get_mut(&key(&item)).and_then(Vec::pop) {
            Some(index) => {
                let names = architectures(&mut list[index]);
                names.append(architectures(&mut item));
                names.sort();
            }
            None => list.push(item),
        }
    }
}

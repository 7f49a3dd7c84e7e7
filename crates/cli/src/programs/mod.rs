//! Which entries of a compilation database are linked together.
//!
//! A database does not say, but the build system beside it does: each link step makes one file from objects and from
//! libraries. A program is what no other step takes, with all that goes into it. Where no step is known, the folders of
//! the objects still tell the targets apart.

mod file_api;
mod make;
mod ninja;

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::path::{Path, PathBuf};

use anyhow::{bail, ensure};
use usn::Program;

use crate::jobs::Job;
use crate::paths::nearby;

/// The extensions that a C++, CUDA or HIP source leaves in the name of its object.
const SOURCE_EXTENSIONS: [&str; 7] = ["cpp", "cc", "cxx", "c++", "C", "cu", "hip"];

/// One link step. Its paths are absolute and clean.
struct Link {
    outputs: Vec<PathBuf>,
    /// Objects, folders of objects, and libraries. The first is the target's own.
    inputs: Vec<PathBuf>,
}

/// The link steps of a build directory.
pub struct Build {
    links: Vec<Link>,
    by_output: HashMap<PathBuf, usize>,
}

impl Build {
    /// Reads what CMake's file API has answered, or else the files of Ninja or of CMake's Makefiles.
    pub fn read(directory: &Path, jobs: &[Job]) -> Self {
        let folders: BTreeSet<_> = jobs
            .iter()
            .flat_map(|job| &job.objects)
            .filter_map(|it| target_folder(it))
            .collect();
        let links = file_api::links(directory).or_else(|| ninja::links(directory));
        let links = links.unwrap_or_else(|| make::links(directory, &folders));
        let outputs = links
            .iter()
            .enumerate()
            .flat_map(|(index, link)| link.outputs.iter().map(move |it| (it.clone(), index)));
        Self {
            by_output: outputs.collect(),
            links,
        }
    }

    /// The programs, as indices into the jobs. Those that no step is known to link are presumed to be one program, but
    /// for the targets that have a `main` of their own.
    pub fn programs(&self, jobs: &[Job], defines_main: impl Fn(usize) -> bool) -> Vec<Program> {
        let taken: HashSet<_> = self.links.iter().flat_map(|link| self.libraries(link)).collect();
        let by_input = jobs_by_input(jobs);
        let (mut programs, mut linked) = (Vec::new(), HashSet::new());
        for root in (0..self.links.len()).filter(|index| !taken.contains(index)) {
            let units: BTreeSet<usize> = self
                .inputs(root)
                .filter_map(|input| by_input.get(input))
                .flatten()
                .copied()
                .collect();
            linked.extend(units.iter().copied());
            programs.push(Program::linked(units));
        }
        let mut targets = BTreeMap::<Option<&Path>, Vec<usize>>::new();
        for (index, job) in jobs.iter().enumerate().filter(|(index, _)| !linked.contains(index)) {
            let folders: BTreeSet<_> = job.objects.iter().map(|object| target_folder(object)).collect();
            let folders = if folders.is_empty() { [None].into() } else { folders };
            folders
                .into_iter()
                .for_each(|folder| targets.entry(folder).or_default().push(index));
        }
        let is_executable = |(folder, units): &(Option<&Path>, Vec<usize>)| {
            folder.is_some() && units.iter().any(|&unit| defines_main(unit))
        };
        let (executables, libraries): (Vec<_>, Vec<_>) = targets.into_iter().partition(is_executable);
        let shared: BTreeSet<_> = libraries.into_iter().flat_map(|(_, units)| units).collect();
        let with_shared = |(_, units): (_, Vec<usize>)| Program::presumed(&shared | &units.into_iter().collect());
        programs.extend(executables.into_iter().map(with_shared));
        programs.push(Program::presumed(shared));
        programs
    }

    /// The indices of the jobs that go into a target of CMake or Meson. Fails if one of its sources has no job.
    pub fn jobs_of(&self, target: &str, jobs: &[Job]) -> anyhow::Result<BTreeSet<usize>> {
        let is_own = |path: &Path| {
            target_folder(path)
                .and_then(Path::file_stem)
                .is_some_and(|name| name == target)
        };
        let all = 0..self.links.len();
        let makes_it = |link: &Link| link.inputs.first().is_some_and(|it| is_own(it));
        let roots: Vec<_> = all.filter(|&index| makes_it(&self.links[index])).collect();
        let has_own_object = |index: &usize| jobs[*index].objects.iter().any(|object| is_own(object));
        let mut found: BTreeSet<_> = (0..jobs.len()).filter(has_own_object).collect();
        ensure!(
            !roots.is_empty() || !found.is_empty(),
            "the build has no target `{target}`"
        );
        let by_input = jobs_by_input(jobs);
        for input in roots.into_iter().flat_map(|root| self.inputs(root)) {
            match by_input.get(input) {
                Some(indices) => found.extend(indices),
                None if is_object_of_source(input) => bail!(
                    "`{target}` links {}, which has no entry in the database (CMake writes all with -DCMAKE_EXPORT_COMPILE_COMMANDS=ON)",
                    nearby(&input.display())
                ),
                None => {}
            }
        }
        Ok(found)
    }

    fn libraries<'b>(&'b self, link: &'b Link) -> impl Iterator<Item = usize> + 'b {
        let inputs = link.inputs.iter().filter(|input| !link.outputs.contains(input));
        inputs.filter_map(|input| self.by_output.get(input).copied())
    }

    /// The inputs of a step, and of those that make its libraries.
    fn inputs(&self, root: usize) -> impl Iterator<Item = &Path> {
        let (mut steps, mut pending) = (BTreeSet::from([root]), vec![root]);
        while let Some(step) = pending.pop() {
            pending.extend(
                self.libraries(&self.links[step])
                    .filter(|&library| steps.insert(library)),
            );
        }
        steps
            .into_iter()
            .flat_map(|step| &self.links[step].inputs)
            .map(PathBuf::as_path)
    }
}

/// The jobs by their objects, and by their targets' folders.
fn jobs_by_input(jobs: &[Job]) -> HashMap<&Path, Vec<usize>> {
    let mut by_input = HashMap::<_, Vec<_>>::new();
    for (index, job) in jobs.iter().enumerate() {
        for object in &job.objects {
            for input in [object.as_path()].into_iter().chain(target_folder(object)) {
                by_input.entry(input).or_default().push(index);
            }
        }
    }
    by_input
}

/// The folder of a target's objects: `CMakeFiles/NAME.dir` for CMake, and `NAME.p` for Meson.
fn target_folder(object: &Path) -> Option<&Path> {
    let has_extension = |folder: &Path, wanted: &str| folder.extension().is_some_and(|extension| extension == wanted);
    let is_cmakes =
        |folder: &&Path| has_extension(folder, "dir") && folder.parent().is_some_and(|it| it.ends_with("CMakeFiles"));
    object
        .ancestors()
        .find(is_cmakes)
        .or_else(|| object.parent().filter(|folder| has_extension(folder, "p")))
}

fn is_object_of_source(path: &Path) -> bool {
    let source = path.file_stem().map(Path::new).and_then(Path::extension);
    target_folder(path).is_some()
        && path
            .extension()
            .is_some_and(|extension| extension == "o" || extension == "obj")
        && source.is_some_and(|extension| SOURCE_EXTENSIONS.iter().any(|known| extension == *known))
}

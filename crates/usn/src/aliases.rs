//! All the names under which a kernel may be met.

use std::path::Path;

use rustc_hash::FxHashSet;
use usn_base::Language;
use usn_model::Answer;
use usn_printed::Directory;

use crate::analysis::{Analysis, NamedKernel, Request};
use crate::{Kernel, Options, Scheme, Side, Unit, architectures};

/// The kernels of one analysis in several schemes. Each list has them in the same order.
pub(crate) struct Namings<'a> {
    /// The scheme that was asked for comes first.
    pub by_scheme: Vec<(Scheme, Vec<NamedKernel<'a>>)>,
    /// What nvcc's host code knows them by, if they have names in its scheme.
    pub in_tags: Vec<String>,
}

/// Lists a file's kernels as [`names`](crate::names) does, each with its [`Kernel::aliases`].
///
/// With no scheme in `options`, the names are the compiler's and the aliases are those of every other scheme. With no
/// side, the names that only the host has are among them too.
pub fn aliases(file: impl AsRef<Path>, options: &Options) -> Unit {
    let request = Request::new(file.as_ref(), options, Scheme::Clang);
    let on = |side| {
        let list = |marking: Request| {
            marking.study(|analysis, unit| {
                let namings = analysis.namings(request.scheme, options.scheme.is_none())?;
                unit.kernels = analysis.describe_kernels(&namings.by_scheme[0].1);
                for (index, kernel) in unit.kernels.iter_mut().enumerate() {
                    kernel.aliases = namings.names_of(index).skip(1).map(str::to_owned).collect();
                }
                Ok(())
            })
        };
        match architectures::each(request.marking().on(side), list) {
            Ok(compilations) => architectures::union(&compilations, |_| Vec::new()),
            Err(unanswered) => *unanswered,
        }
    };
    // nvcc's host code has no names but those in tags.
    if options.side.is_some() || request.scheme == Scheme::Nvcc {
        return on(request.side);
    }
    let (mut unit, host) = usn_base::at_once(|| on(Side::Device), || on(Side::Host));
    if unit.answered {
        add_hosts_own(&mut unit.kernels, host.kernels);
    }
    unit
}

/// A name that the device has stands for the device's kernel, since that is the one that runs.
fn add_hosts_own(kernels: &mut Vec<Kernel>, hosts: Vec<Kernel>) {
    let names = kernels
        .iter()
        .flat_map(|kernel| kernel.aliases.iter().chain([&kernel.name]));
    let known: FxHashSet<String> = names.cloned().collect();
    for mut host in hosts.into_iter().filter(|host| !known.contains(&host.name)) {
        host.aliases.retain(|alias| !known.contains(alias));
        let is_twin = |it: &&mut Kernel| it.origin() == host.origin() && it.description == host.description;
        match kernels.iter_mut().find(is_twin) {
            Some(twin) => twin.aliases.extend(host.aliases.into_iter().chain([host.name])),
            None => kernels.push(host),
        }
    }
}

impl<'a> Analysis<'_, 'a> {
    /// Clang's schemes and nvcc's may each refuse a name that the other gives. Those that are not of the family of the
    /// scheme that is asked for are then left out.
    pub(crate) fn namings(&self, asked: Scheme, has_others: bool) -> Answer<'a, Namings<'a>> {
        let is_cuda = self.program.dialect().language == Language::Cuda;
        let is_other = |scheme: &Scheme| has_others && *scheme != asked && (is_cuda || *scheme != Scheme::Nvcc);
        let (mut by_scheme, mut in_tags) = (Vec::new(), Vec::new());
        for scheme in [asked].into_iter().chain(Scheme::ALL.iter().copied().filter(is_other)) {
            let named = self.kernels(scheme).and_then(|kernels| {
                if scheme == Scheme::Nvcc {
                    in_tags = self.names_in_tags(&kernels)?;
                }
                Ok(kernels)
            });
            match named {
                Ok(kernels) => by_scheme.push((scheme, kernels)),
                Err(failure) if (scheme == Scheme::Nvcc) == (asked == Scheme::Nvcc) => return Err(failure),
                Err(_) => {}
            }
        }
        Ok(Namings { by_scheme, in_tags })
    }
}

impl Namings<'_> {
    /// Every name of one kernel, first that in the scheme that was asked for.
    pub fn names_of(&self, index: usize) -> impl Iterator<Item = &str> {
        let names = self.by_scheme.iter().map(move |(_, kernels)| &kernels[index].name);
        names.chain(self.in_tags.get(index)).map(String::as_str)
    }

    /// The indices of the kernels that a user means by a name.
    pub fn kernels_called(&self, name: &str) -> Vec<usize> {
        self.search(name, |index| self.names_of(index).collect())
    }

    /// The same, leaving nvcc's names aside.
    pub fn kernels_called_by_clang(&self, name: &str) -> Vec<usize> {
        let lists = || self.by_scheme.iter().filter(|(scheme, _)| *scheme != Scheme::Nvcc);
        self.search(name, |index| lists().map(|(_, all)| all[index].name.as_str()).collect())
    }

    fn search<'s>(&'s self, name: &str, names_of: impl Fn(usize) -> Vec<&'s str>) -> Vec<usize> {
        let mut directory = Directory::default();
        for index in 0..self.by_scheme[0].1.len() {
            directory.insert(names_of(index), index);
        }
        directory.search(name).into_iter().copied().collect()
    }
}

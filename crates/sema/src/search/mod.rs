//! Finding the kernels, and the uses of the builtin, without reading the code that cannot lead to one.
//!
//! A kernel exists once an entry template is instantiated, so every body and initializer outside templates is a
//! root, called or not. [`spread`] marks, from the tokens alone, each place that may name something that leads to an
//! entry. The [`walk`] types only the pieces that hold such a place, or that mention a [`carrier`]: a value whose
//! type brings a launch along into code that never names one.

mod carrier;
mod declarations;
mod emission;
mod entity;
mod heat;
mod leaf;
mod marked;
mod occurrences;
mod pattern;
mod reach;
mod reading;
mod roots;
mod sightings;
mod spread;
mod unnamed;
mod uses;
mod walk;

use usn_base::Side;

use self::heat::Heat;
pub(crate) use self::occurrences::Occurrences;
pub(crate) use self::sightings::Sightings;
use self::walk::Searcher;
use crate::prelude::*;

/// What to look for.
#[derive(Clone, Copy, Debug, Default)]
pub struct Search {
    pub kernels: bool,
    pub evaluations: bool,
    /// Afterwards, read all the code that was pruned too.
    pub exhaustive: bool,
}

/// Which uses a search follows.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Goal {
    /// All that instantiate something.
    Instantiated,
    /// Those in the code that the host emits. Inline and static functions and lambdas count only once they are used.
    Emitted,
}

const NAMING_BUILTINS: [&str; 2] = ["__builtin_unique_stable_name", "__builtin_sycl_unique_stable_name"];
const SYCL_ENTRIES: [&str; 2] = ["sycl_kernel", "sycl_kernel_entry_point"];

impl<'a> Sema<'a> {
    pub fn search(&self, search: Search) -> Answer<'a, Findings<'a>> {
        let mut searcher = self.searcher(Goal::Instantiated, self.seeds(search))?;
        searcher.visit_roots()?;
        searcher.visit_patterns()?;
        if search.exhaustive {
            searcher.prune_nothing()?;
            searcher.visit_roots()?;
        }
        let (mut findings, instances) = searcher.finish()?;
        for (entry, at) in self.sightings.entries.take() {
            findings
                .declared_entries
                .push(self.kernel_use(entry, Some(self.alloc(Frame { decl: entry, at, depth: 0, outer: None })))?);
        }
        if self.is_cuda() && self.dialect.side == Side::Host && !search.evaluations {
            self.keep_registered(search, &instances, &mut findings)?;
        }
        let mut seen = FxHashSet::default();
        findings.evaluations = self
            .sightings
            .evaluations
            .take()
            .into_iter()
            .filter(|&evaluation| search.evaluations && seen.insert(evaluation))
            .collect();
        Ok(findings)
    }

    fn searcher(&self, goal: Goal, seeds: Vec<Pos>) -> Answer<'a, Searcher<'_, 'a>> {
        Ok(Searcher::new(self, Heat::spread(self, goal, seeds)?, goal))
    }

    /// The attributes of the entries, and the user's mentions of the builtin.
    fn seeds(&self, search: Search) -> Vec<Pos> {
        let (tokens, uses) = (self.tokens, self.occurrences());
        let entries =
            self.entry_attributes().iter().filter(|_| search.kernels).flat_map(|name| uses.of_attribute(name));
        let builtins = NAMING_BUILTINS
            .iter()
            .filter(|_| search.evaluations)
            .filter_map(|name| tokens.symbols.find(name.as_bytes()));
        entries.chain(builtins.flat_map(|symbol| uses.of(symbol)).filter(|&at| !tokens.is_system(at))).collect()
    }

    /// The host registers the kernels that are visible to other files, or that the code which it emits refers to.
    fn keep_registered(&self, search: Search, instances: &[Decl<'a>], findings: &mut Findings<'a>) -> Answer<'a, ()> {
        let mut searcher = self.searcher(Goal::Emitted, self.seeds(search))?;
        searcher.visit_roots()?;
        searcher.visit_kept(instances)?;
        let registered: FxHashSet<_> = searcher.finish()?.0.kernels.iter().map(|kernel| kernel.entry).collect();
        let unregistered = findings.kernels.extract_if(.., |kernel| !registered.contains(&kernel.entry));
        findings.declared_entries.extend(unregistered);
        Ok(())
    }

    /// The attributes that make a function an entry.
    fn entry_attributes(&self) -> &'static [&'static str] {
        if self.is_cuda() { &["global"] } else { &SYCL_ENTRIES }
    }

    fn is_entry(&self, function: Decl<'a>) -> Answer<'a, bool> {
        Ok(self
            .own_attributes(function)?
            .iter()
            .any(|attribute| self.entry_attributes().contains(&self.attribute_name(attribute))))
    }

    /// \[GNU\] `asm("name")` after a declarator takes the place of the mangled name.
    fn refuse_label(&self, kernel: Decl<'a>) -> Answer<'a, ()> {
        let namesakes = if kernel.specializes.is_none() { self.namesakes(kernel)? } else { &[] };
        let mut heads = namesakes.iter().flat_map(|other| declarations::head_of(other.entry).positions());
        match heads.find(|&at| self.tokens.at(at) == sym::ASM) {
            Some(at) => self.gap(at, "the `asm` label of the kernel `{}` is not supported", kernel),
            None => Ok(()),
        }
    }

    fn kernel_use(&self, entry: Decl<'a>, trace: Option<&'a Frame<'a>>) -> Answer<'a, KernelUse<'a>> {
        if self.is_cuda() {
            self.refuse_label(entry)?;
            return Ok(KernelUse { entry, sycl: None, trace });
        }
        let point =
            self.own_attributes(entry)?.into_iter().find(|attribute| self.attribute_name(attribute) == SYCL_ENTRIES[1]);
        let scope = self.info(entry).scope;
        let name = match point.and_then(|attribute| attribute.arguments) {
            Some(span) => Some(self.read_type(self.parse_type(span, scope)?, scope)?),
            None => entry.specializes.and_then(|(_, args)| args.first()?.ty()),
        };
        let Some(name) = name else {
            return self.gap(entry.at, "the entry `{}` has no type that names its kernel", entry);
        };
        let object = self.signature(entry)?.parameters.first().map_or(name, |first| first.without_reference()).bare();
        Ok(KernelUse { entry, sycl: Some((name, object)), trace })
    }
}

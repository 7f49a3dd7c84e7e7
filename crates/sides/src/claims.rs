//! Two files of one program that give two kernels one name, \[basic.def.odr\]. The SYCL runtime has one table for a
//! program, and in CUDA and HIP the linker keeps one host stub, so one of the kernels never runs.

use std::hash::BuildHasher;
use std::path::Path;

use rustc_hash::{FxBuildHasher, FxHashMap};
use serde::{Deserialize, Serialize};
use usn_base::{Code, Pos, sym};
use usn_model::{Answer, Program};

use crate::mentions::Linkage;
use crate::{Finding, Site, UnitContext, definition_span, distinct};

/// How many unlike claims to one name a later one is held against. A claim that collides with any of a set that is at
/// peace collides with one of its first few, so the comparison is linear.
const MOST_RIVALS: usize = 8;

/// One file's use of a kernel name.
#[derive(Clone, PartialEq, Eq, Debug, Serialize, Deserialize)]
pub struct Claim {
    /// Mangled.
    pub name: String,
    pub name_text: String,
    /// The type of a SYCL kernel's object, or a function, in plain C++.
    pub object_text: String,
    pub site: Site,
    /// What its code depends on.
    pub definitions: Vec<Definition>,
    pub launches: Vec<(Site, String)>,
    pub linkage: Linkage,
    /// That of its arguments.
    pub size: Option<u64>,
    /// It is a `__global__` function, and not a SYCL kernel.
    pub is_global_function: bool,
    /// Its file defines `main`, so it is never linked with another that does.
    pub is_beside_main: bool,
    /// The user wants no word of its collisions.
    pub is_silenced: bool,
}

/// The text of a kernel, or of a class in its name.
#[derive(Clone, PartialEq, Eq, Debug, Serialize, Deserialize)]
pub struct Definition {
    /// The class in plain C++. Empty for the kernel.
    pub class: String,
    pub site: Site,
    /// A hash of its tokens.
    pub fingerprint: u64,
}

/// Files that are linked together, by their indices.
pub struct Linked<'p> {
    pub files: &'p [usize],
    /// Nothing says that they are, so what a linker would refuse shows that they are not.
    pub is_presumed: bool,
}

impl Definition {
    /// The kernel's own, which starts at a name or a lambda's `[`.
    pub fn at(context: &dyn UnitContext<'_>, start: Pos) -> Self {
        let (tokens, span) = (context.program().tokens(), definition_span(context.program(), start));
        let words: Vec<_> = tokens
            .slice(span)
            .iter()
            .map(|word| tokens.symbols.bytes(*word))
            .collect();
        Self {
            class: String::new(),
            site: context.site(start),
            fingerprint: FxBuildHasher.hash_one(words),
        }
    }

    /// Two files may reach one header by different paths.
    fn has_place_of(&self, other: &Self) -> bool {
        let place = |site: &Site| {
            (
                Path::new(&site.file).file_name().map(ToOwned::to_owned),
                site.line,
                site.column,
            )
        };
        place(&self.site) == place(&other.site)
    }
}

impl Claim {
    /// What a table of names knows of a SYCL kernel. It can be compared only with others of its kind.
    pub fn stored(name: &str, description: &str, site: Site, fingerprint: &str, size: Option<u64>) -> Self {
        Self {
            name: name.into(),
            name_text: name.into(),
            object_text: description.into(),
            definitions: vec![Definition {
                class: String::new(),
                site: site.clone(),
                fingerprint: FxBuildHasher.hash_one(fingerprint),
            }],
            site,
            launches: Vec::new(),
            linkage: Linkage::Shared,
            size,
            is_global_function: false,
            is_beside_main: false,
            is_silenced: false,
        }
    }

    /// All the places that it has.
    pub fn sites_mut(&mut self) -> impl Iterator<Item = &mut Site> {
        let definitions = self.definitions.iter_mut().map(|definition| &mut definition.site);
        let launches = self.launches.iter_mut().map(|(site, _)| site);
        definitions.chain(launches).chain([&mut self.site])
    }

    fn collides_with(&self, other: &Self, is_presumed: bool) -> bool {
        let sizes_differ = self.size.zip(other.size).is_some_and(|(own, other)| own != other);
        // Two definitions of one function belong to two programs.
        let is_excused = self.linkage == Linkage::Single && (is_presumed || !self.is_global_function);
        !(self.is_beside_main && other.is_beside_main)
            && (self.object_text != other.object_text
                || !is_excused && (sizes_differ || self.unlike_definitions(other).is_some()))
    }

    /// What all files share may differ in its text or in its place, as macros and copies of a header make it.
    fn unlike_definitions<'c>(&'c self, other: &'c Self) -> Option<(&'c Definition, &'c Definition)> {
        let differ = |own: &Definition, twin: &Definition| {
            let (is_same_text, is_same_place) = (own.fingerprint == twin.fingerprint, own.has_place_of(twin));
            match self.linkage {
                Linkage::Internal => !(is_same_text && is_same_place),
                Linkage::Shared | Linkage::Single => !(is_same_text || is_same_place),
            }
        };
        self.definitions.iter().find_map(|own| {
            let mut twins = other.definitions.iter().filter(|twin| twin.class == own.class);
            let first = twins.clone().next()?;
            twins.all(|twin| differ(own, twin)).then_some((own, first))
        })
    }

    /// Whether it collides with exactly what the other does.
    fn is_like(&self, other: &Self) -> bool {
        let is_same =
            |(own, other): (&Definition, &Definition)| own.fingerprint == other.fingerprint && own.has_place_of(other);
        (&self.object_text, self.size, self.is_beside_main) == (&other.object_text, other.size, other.is_beside_main)
            && self.definitions.len() == other.definitions.len()
            && self.definitions.iter().zip(&other.definitions).all(is_same)
    }
}

/// For each file, given by its path and its claims, its collisions with the files before it in any program.
pub fn check_across(files: &[(&str, &[Claim])], programs: &[Linked]) -> Vec<Vec<Finding>> {
    let contested = contested_claims(files);
    let mut findings = vec![Vec::new(); files.len()];
    for program in programs {
        let mut earlier = FxHashMap::<(&str, bool), Vec<(&str, &Claim)>>::default();
        for &index in program.files.iter().filter(|&&index| index < files.len()) {
            let file = files[index].0;
            for &claim in &contested[index] {
                let lists = [false, true].map(|is_beside_main| earlier.get(&(claim.name.as_str(), is_beside_main)));
                let rival =
                    lists.into_iter().flatten().flatten().find(|(other_file, other)| {
                        *other_file != file && claim.collides_with(other, program.is_presumed)
                    });
                findings[index].extend(rival.map(|(other_file, other)| finding(claim, other, other_file)));
                let rivals = earlier.entry((&claim.name, claim.is_beside_main)).or_default();
                if rivals.len() < MOST_RIVALS && !rivals.iter().any(|(_, other)| claim.is_like(other)) {
                    rivals.push((file, claim));
                }
            }
        }
    }
    findings.into_iter().map(distinct).collect()
}

/// For each file, its claims to the names that are not claimed alike everywhere. A library that many programs link has
/// few of those.
fn contested_claims<'c>(files: &[(&str, &'c [Claim])]) -> Vec<Vec<&'c Claim>> {
    let mut by_name = FxHashMap::<&str, (&Claim, bool)>::default();
    for claim in files
        .iter()
        .flat_map(|(_, claims)| *claims)
        .filter(|claim| !claim.is_silenced)
    {
        let (first, is_contested) = by_name.entry(&claim.name).or_insert((claim, false));
        *is_contested |= !claim.is_like(first);
    }
    let contested = |claims: &'c [Claim]| {
        claims
            .iter()
            .filter(|claim| !claim.is_silenced && by_name[claim.name.as_str()].1)
            .collect()
    };
    files.iter().map(|(_, claims)| contested(claims)).collect()
}

fn finding(claim: &Claim, other: &Claim, other_file: &str) -> Finding {
    let message = format!(
        "another kernel in {other_file} is also named `{}`, so one would run in place of the other",
        claim.name_text
    );
    let mut finding = Finding::error(Code::DuplicateName, &claim.site, message)
        .at(&other.site, format!("the other is `{}`", other.object_text));
    if let Some((own, twin)) = claim.unlike_definitions(other).filter(|(own, _)| !own.class.is_empty()) {
        finding = finding.at(&own.site, format!("this file's `{}`", own.class));
        finding = finding.at(&twin.site, format!("the other file's `{}`", own.class));
    }
    let launches = [other, claim]
        .into_iter()
        .flat_map(|claim| claim.launches.iter().filter(|(site, _)| site.line != claim.site.line));
    let help = match claim.linkage {
        _ if claim.is_global_function => "rename what is defined twice, or put it in an anonymous namespace",
        Linkage::Internal if claim.object_text == other.object_text => {
            "a kernel's name is shared by the whole program, even from a static function or an anonymous namespace; rename one"
        }
        _ => "give each kernel its own name",
    };
    launches
        .fold(finding, |finding, (site, note)| finding.at(site, note))
        .with_help(help)
}

/// Whether the unit has the global function `main`, \[basic.start.main\].
pub fn defines_main<'a>(program: &dyn Program<'a>) -> Answer<'a, bool> {
    let functions = program.functions_named(sym::MAIN)?;
    Ok(functions.iter().any(|main| main.namespace().parent.is_none()))
}

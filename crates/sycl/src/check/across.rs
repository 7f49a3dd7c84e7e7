//! Two files that give two kernels one name. The runtime keeps one table for a program, so one of them never runs.

use std::hash::BuildHasher;

use rustc_hash::{FxBuildHasher, FxHashMap};
use usn_base::Code;
use usn_sides::{Finding, Site, distinct, mentions::Linkage};

use crate::Survey;

/// One file's use of a kernel name.
#[derive(Clone, PartialEq, Eq, Debug)]
pub struct Claim {
    name: String,
    name_text: String,
    object_text: String,
    site: Site,
    /// Where the tokens of its fingerprint are.
    definition: Site,
    launches: Vec<(Site, String)>,
    linkage: Linkage,
    fingerprint: u64,
    size: Option<u64>,
    /// Its file defines `main`, so it is never linked with another that does.
    is_beside_main: bool,
}

/// The names that a device compilation claims.
pub fn claims(survey: &Survey) -> Vec<Claim> {
    let claims = survey.kernels.iter().map(|kernel| Claim {
        name: kernel.name.clone(),
        name_text: kernel.name_text.clone(),
        object_text: kernel.object_text.clone(),
        site: kernel.site.clone(),
        definition: kernel.definition.clone(),
        launches: kernel.launches.clone(),
        linkage: kernel.linkage,
        fingerprint: kernel.fingerprint,
        size: Some(kernel.object.shape.size),
        is_beside_main: survey.defines_main,
    });
    // A function that other files can name is one function, wherever it is only declared.
    let functions = survey
        .functions
        .iter()
        .filter(|function| function.linkage == Linkage::Internal)
        .map(|function| Claim {
            name: function.name.clone(),
            name_text: function.text.clone(),
            object_text: function.text.clone(),
            site: function.site.clone(),
            definition: function.site.clone(),
            launches: Vec::new(),
            linkage: function.linkage,
            fingerprint: function.fingerprint,
            size: None,
            is_beside_main: survey.defines_main,
        });
    claims.chain(functions).collect()
}

impl Claim {
    /// What a stored table knows of a kernel. It can be compared only with others of its kind.
    pub fn stored(name: &str, description: &str, site: Site, fingerprint: &str, size: Option<u64>) -> Self {
        Self {
            name: name.into(),
            name_text: name.into(),
            object_text: description.into(),
            definition: site.clone(),
            site,
            launches: Vec::new(),
            linkage: Linkage::Shared,
            fingerprint: FxBuildHasher.hash_one(fingerprint),
            size,
            is_beside_main: false,
        }
    }

    fn collides_with(&self, other: &Self) -> bool {
        if self.is_beside_main && other.is_beside_main {
            return false;
        }
        let is_same_place = place(&self.definition) == place(&other.definition);
        let sizes_differ = self.size.zip(other.size).is_some_and(|(own, other)| own != other);
        let is_same_text = self.fingerprint == other.fingerprint;
        self.object_text != other.object_text
            || match self.linkage {
                // Two definitions of one function belong to two programs.
                Linkage::Single => false,
                Linkage::Shared => sizes_differ || !(is_same_text || is_same_place),
                Linkage::Internal => sizes_differ || !(is_same_text && is_same_place),
            }
    }
}

/// Two files may reach one header by different paths.
fn place(site: &Site) -> (Option<&std::ffi::OsStr>, u32, u32) {
    (std::path::Path::new(&site.file).file_name(), site.line, site.column)
}

/// For each file, given by its path and its claims, its collisions with the files before it.
pub fn check_across(files: &[(&str, &[Claim])]) -> Vec<Vec<Finding>> {
    let mut earlier = FxHashMap::<&str, Vec<(&str, &Claim)>>::default();
    let mut findings = Vec::new();
    for &(file, claims) in files {
        let collision = |claim: &Claim| {
            let rivals = earlier.get(claim.name.as_str())?;
            let (other_file, other) = rivals
                .iter()
                .find(|(other_file, other)| *other_file != file && claim.collides_with(other))?;
            Some(finding(claim, other, other_file))
        };
        findings.push(distinct(claims.iter().filter_map(collision).collect()));
        claims
            .iter()
            .for_each(|claim| earlier.entry(&claim.name).or_default().push((file, claim)));
    }
    findings
}

fn finding(claim: &Claim, other: &Claim, other_file: &str) -> Finding {
    let message = format!(
        "another kernel in {other_file} is also named `{}`, so one would run in place of the other",
        claim.name_text
    );
    let finding = Finding::error(Code::DuplicateName, &claim.site, message)
        .at(&other.site, format!("the other is `{}`", other.object_text));
    let launches = [other, claim]
        .into_iter()
        .flat_map(|claim| claim.launches.iter().filter(|(site, _)| site.line != claim.site.line));
    launches.fold(finding, |finding, (site, note)| finding.at(site, note)).with_help(match claim.linkage {
        Linkage::Internal if claim.object_text == other.object_text => {
            "a kernel's name is shared by the whole program, even from a static function or an anonymous namespace; rename one"
        }
        _ => "give each kernel its own name",
    })
}

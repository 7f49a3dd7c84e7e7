//! Findings, with places that mean the same on both sides and in every file.

use std::mem::discriminant;

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use usn_base::{Code, Severity};

use crate::Fix;

/// A physical place. For text from a macro, it is where the outermost macro was used.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Hash, Debug, Default, Serialize, Deserialize)]
pub struct Site {
    pub file: String,
    pub line: u32,
    pub column: u32,
    /// The lines and columns that tell apart the tokens of one macro use.
    #[serde(skip)]
    pub within_macro: Vec<(u32, u32)>,
}

/// The conditional directive that a piece of text depends on.
#[derive(Clone, PartialEq, Eq, Debug)]
pub struct Guard {
    pub site: Site,
    /// Such as `#ifndef __SYCL_DEVICE_ONLY__`.
    pub text: String,
}

impl Guard {
    /// What a finding says of one, before its text.
    pub const INTRODUCTION: &str = "the difference depends on ";
}

#[derive(Clone, PartialEq, Eq, Debug)]
pub struct Finding {
    pub severity: Severity,
    pub code: Code,
    pub message: String,
    pub site: Site,
    pub related: Vec<(Site, String)>,
    pub help: Option<String>,
    pub fix: Option<Fix>,
}

impl Finding {
    pub fn error(code: Code, site: &Site, message: impl Into<String>) -> Self {
        Self {
            severity: Severity::Error,
            code,
            message: message.into(),
            site: site.clone(),
            related: Vec::new(),
            help: None,
            fix: None,
        }
    }

    pub fn with_severity(self, severity: Severity) -> Self {
        Self { severity, ..self }
    }

    /// Points at one more place, if there is one.
    pub fn at<'s>(mut self, site: impl Into<Option<&'s Site>>, message: impl Into<String>) -> Self {
        let related = site.into().map(|site| (site.clone(), message.into()));
        self.related
            .extend(related.filter(|related| !self.related.contains(related)));
        self
    }

    /// Points at a conditional directive, once for all of its branches.
    pub fn guarded_by(self, guard: Option<&Guard>) -> Self {
        match guard.filter(|guard| self.related.iter().all(|(site, _)| *site != guard.site)) {
            Some(Guard { site, text }) => self.at(site, format!("{}`{text}`", Guard::INTRODUCTION)),
            None => self,
        }
    }

    pub fn with_fix(self, fix: Option<Fix>) -> Self {
        Self { fix, ..self }
    }

    pub fn with_help(self, help: impl Into<String>) -> Self {
        Self {
            help: Some(help.into()),
            ..self
        }
    }
}

/// Keeps one finding of a kind for each place and cause. The library's wrappers around a kernel share its faults, and
/// so do the instantiations of a template; the shortest message is that of the user's own kernel.
pub fn distinct(findings: Vec<Finding>) -> Vec<Finding> {
    let length = |finding: &Finding| (finding.message.len(), finding.help.as_ref().map(String::len));
    let (mut kept, mut indices) = (Vec::<Finding>::new(), FxHashMap::<_, usize>::default());
    for finding in findings {
        let cause = finding.related.first().map(|(site, _)| site.clone());
        let key = (
            finding.code,
            discriminant(&finding.severity),
            finding.site.clone(),
            cause,
        );
        let index = *indices.entry(key).or_insert(kept.len());
        match kept.get_mut(index) {
            Some(twin) => {
                let fix = twin.fix.take().or_else(|| finding.fix.clone());
                if length(&finding) < length(twin) {
                    *twin = finding;
                }
                twin.fix = fix;
            }
            None => kept.push(finding),
        }
    }
    kept
}

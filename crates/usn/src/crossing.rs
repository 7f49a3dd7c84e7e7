//! What crosses from host to device in every language, beside a kernel's name and arguments: how large the arguments
//! are, and the memory that they lead to.

use std::collections::hash_map::Entry;

use rustc_hash::FxHashMap;
use usn_model::Answer;
use usn_sides::{Accesses, Memory, Site, SizeLimit, Suspect, distinct, parameter_bytes};

use crate::analysis::{Analysis, AnalysisContext, NamedKernel, Request};
use crate::architectures::Compilation;
use crate::{Diagnostic, Kernel, ParamKind, Scheme, Side, Unit};

/// One side's view.
#[derive(Default)]
pub(crate) struct Crossing {
    /// For each kernel, the size of its arguments, if it is known.
    argument_bytes: Vec<Option<u64>>,
    memory: Memory,
}

impl Crossing {
    /// `described` has the same kernels, and for SYCL their parameters.
    pub fn of<'a>(analysis: &Analysis<'_, 'a>, kernels: &[NamedKernel<'a>], described: &[Kernel]) -> Answer<'a, Self> {
        let context = AnalysisContext::new(analysis);
        let bytes = |(named, kernel): (&NamedKernel<'a>, &Kernel)| match &kernel.params {
            Some(params) => Ok(Some(
                params.iter().map(|param| sycl_bytes(param.kind, param.info)).sum(),
            )),
            None => parameter_bytes(&context, named.kernel.entry),
        };
        let uses: Vec<_> = kernels.iter().map(|named| named.kernel).collect();
        Ok(Self {
            argument_bytes: kernels.iter().zip(described).map(bytes).collect::<Answer<_>>()?,
            memory: Memory::of(&context, &uses)?,
        })
    }
}

/// What one parameter of a SYCL kernel counts towards the limit, as DPC++ counts it for `-Wsycl-strict`.
fn sycl_bytes(kind: ParamKind, info: i64) -> u64 {
    const WORD: u64 = 8;
    const FIRST_IMAGE_TARGET: u64 = 2017;
    // A pointer, two ranges and an offset.
    let accessor = |dimensions: u64| WORD + 3 * WORD * dimensions.max(1);
    let info = info.unsigned_abs();
    match kind {
        ParamKind::StdLayout | ParamKind::Pointer => info,
        ParamKind::Accessor | ParamKind::DynamicAccessor if info % 2048 < FIRST_IMAGE_TARGET => accessor(info >> 11),
        ParamKind::Stream => 3 * accessor(1) + WORD,
        ParamKind::SpecializationConstantsBuffer => 0,
        _ => WORD,
    }
}

/// Adds the findings to each device's unit. Without a `host`, they are those of the device's own rules.
pub(crate) fn check<T>(
    request: Request,
    devices: &mut [Compilation<T>],
    host: Option<&T>,
    crossing: impl Fn(&T) -> &Crossing,
) -> Result<(), Box<Unit>> {
    let has_several = devices
        .iter()
        .map(|device| device.unit.architectures.len())
        .sum::<usize>()
        > 1;
    for Compilation { unit, found } in devices {
        let mut oversized = oversized(unit, crossing(found), request.scheme == Scheme::Nvcc);
        oversized
            .iter_mut()
            .filter(|_| !has_several)
            .for_each(|it| it.architectures.clear());
        unit.diagnostics.extend(oversized);
        let suspects = host.map(|host| crossing(found).memory.suspects(&crossing(host).memory));
        if let Some(suspects) = suspects.filter(|suspects| !suspects.is_empty()) {
            report_misread_memory(request, unit, &suspects)?;
        }
    }
    Ok(())
}

/// One analysis may serve architectures with different limits.
fn oversized(unit: &Unit, crossing: &Crossing, is_nvcc: bool) -> Vec<Diagnostic> {
    let limit = |name: &String| SizeLimit::of(name, is_nvcc);
    let mut diagnostics = Vec::new();
    for (index, name) in unit.architectures.iter().enumerate() {
        let is_first = unit.architectures[..index]
            .iter()
            .all(|earlier| limit(earlier) != limit(name));
        let Some(own) = limit(name).filter(|_| is_first) else {
            continue;
        };
        let mut architectures: Vec<_> = unit
            .architectures
            .iter()
            .filter(|it| limit(it) == Some(own))
            .cloned()
            .collect();
        architectures.sort();
        let kernels = unit.kernels.iter().zip(&crossing.argument_bytes);
        let findings = kernels.filter_map(|(kernel, bytes)| own.finding(&origin(kernel), (*bytes)?));
        diagnostics.extend(distinct(findings.collect()).into_iter().map(|finding| Diagnostic {
            architectures: architectures.clone(),
            ..Diagnostic::of(finding)
        }));
    }
    diagnostics
}

/// Analyses the device again, to read the code of the suspects' kernels. A sound file seldom has a suspect.
fn report_misread_memory(request: Request, unit: &mut Unit, suspects: &[Suspect]) -> Result<(), Box<Unit>> {
    let request = Request {
        architectures: &unit.architectures[..unit.architectures.len().min(1)],
        ..request.on(Side::Device)
    };
    let (_, findings) = request.study(|analysis, _| {
        let (kernels, mut accesses) = (analysis.kernels(analysis.scheme)?, FxHashMap::default());
        let mut findings = Vec::new();
        for suspect in suspects {
            // A file that has changed since may have fewer kernels.
            let Some(kernel) = kernels.get(suspect.kernel) else {
                continue;
            };
            let accesses = match accesses.entry(suspect.kernel) {
                Entry::Occupied(known) => known.into_mut(),
                Entry::Vacant(slot) => slot.insert(Accesses::of(analysis.program, kernel.kernel.entry)?),
            };
            findings.extend(suspect.finding(&origin(&unit.kernels[suspect.kernel]), accesses));
        }
        Ok(distinct(findings))
    })?;
    unit.report(findings);
    Ok(())
}

pub(crate) fn origin(kernel: &Kernel) -> Site {
    kernel.origin().clone().into_site()
}

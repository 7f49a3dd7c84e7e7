//! The questions that one side of one file answers.

use std::path::Path;

use usn_model::Answer;

use crate::analysis::{Analysis, Goal, Request};
use crate::{Evaluation, Options, Scheme, Side, Unit, architectures, sycl};

/// Lists a file's kernels, for all of the command's architectures. The scheme is [`Scheme::Stable`] unless `options`
/// gives one.
pub fn names(file: impl AsRef<Path>, options: &Options) -> Unit {
    let list = |request: Request| {
        request.study(|analysis, unit| {
            let kernels = analysis.kernels(analysis.scheme)?;
            unit.kernels = analysis.describe_kernels(&kernels);
            if options.params {
                sycl::add_params(analysis, &kernels, &mut unit.kernels)?;
            }
            unit.diagnostics.extend(analysis.naming_warnings(&kernels));
            Ok(())
        })
    };
    let request = Request::new(file.as_ref(), options, Scheme::Stable);
    let listed = if request.scheme == Scheme::Nvcc && request.side == Side::Host {
        // nvcc's host code registers the kernels of the last architecture, under its names.
        architectures::last(request, list).map(|compilation| vec![compilation])
    } else {
        architectures::each(request, list)
    };
    match listed {
        Ok(compilations) => architectures::union(&compilations, |_| Vec::new()),
        Err(unanswered) => *unanswered,
    }
}

/// Lists the values of the naming builtins outside system headers. The scheme is [`Scheme::Stable`] unless `options`
/// gives one.
pub fn eval(file: impl AsRef<Path>, options: &Options) -> Unit {
    let request = Request {
        goal: Goal::Evaluations,
        ..Request::new(file.as_ref(), options, Scheme::Stable)
    };
    request.answer(|analysis, unit| {
        unit.evaluations = analysis.evaluations()?;
        Ok(())
    })
}

impl<'a> Analysis<'_, 'a> {
    /// In source order, each value once for each place.
    fn evaluations(&self) -> Answer<'a, Vec<Evaluation>> {
        let mangler = self.mangler(self.scheme);
        let mut found = Vec::new();
        for &(at, ty) in &self.findings.evaluations {
            found.push((at, mangler.evaluation(ty, at)?, self.program.show_type(ty)));
        }
        found.sort();
        found.dedup_by(|a, b| (a.0, &a.1) == (b.0, &b.1));
        let evaluation = |(at, value, description)| Evaluation {
            value,
            location: self.source.location(at),
            description,
        };
        Ok(found.into_iter().map(evaluation).collect())
    }
}

//! The kernels that one line of source defines or launches.
//!
//! The search keeps only the first way to each kernel. A later launch is a call of a function on that way:
//!
//! ```cpp
//! scale<<<1, 32>>>(a);  queue.single_task(Fill{a});
//! scale<<<1, 32>>>(b);  queue.single_task(Fill{b});
//! ```

use std::path::Path;

use rustc_hash::FxHashSet;
use usn_base::Pos;
use usn_model::{Answer, Decl, Expr, ExprKind, Frame};

use crate::analysis::{Analysis, NamedKernel, Request};
use crate::{Location, Options, Scheme, Unit, sycl};

/// Lists those kernels of `file` whose lambda, functor, `__global__` function or launch is on a line of `source`. That
/// is `file` itself or a header of it.
///
/// The scheme is that of [`check`](crate::check()). Of several architectures, the first is read.
pub fn names_at(source: impl AsRef<Path>, line: u32, file: impl AsRef<Path>, options: &Options) -> Unit {
    let identity = |path: &Path| path.canonicalize().unwrap_or_else(|_| path.to_owned());
    let source = identity(source.as_ref());
    let is_on_line = |place: &Location| place.line == line && identity(Path::new(&place.file)) == source;
    Request::new(file.as_ref(), options, Scheme::Clang).answer(|analysis, unit| {
        let kernels = analysis.kernels(analysis.scheme)?;
        let mut described = analysis.describe_kernels(&kernels);
        if options.params {
            sycl::add_params(analysis, &kernels, &mut described)?;
        }
        let is_here = |at| is_on_line(&analysis.source.location(at));
        let called = analysis.called_where(&kernels, &is_here)?;
        for (named, kernel) in kernels.iter().zip(described) {
            // The last frame is the definition that the search began with, and no use.
            let mut uses = way_to(named).filter(|frame| frame.outer.is_some());
            let is_launched = uses.any(|frame| is_here(frame.at) || called.contains(&frame.decl));
            let is_defined = is_on_line(&kernel.location) || is_on_line(kernel.origin());
            if is_defined || is_launched || called.contains(&named.kernel.entry) {
                unit.kernels.push(kernel);
            }
        }
        Ok(())
    })
}

/// The entry with the place of its use, then the function that holds that use, and so on.
fn way_to<'a>(kernel: &NamedKernel<'a>) -> impl Iterator<Item = &'a Frame<'a>> {
    kernel.kernel.trace.into_iter().flat_map(Frame::outwards)
}

impl<'a> Analysis<'_, 'a> {
    /// The functions that the user's code calls at the chosen places. A statement that cannot be typed is passed over:
    /// the search has typed all that can instantiate a kernel, so at worst a repeated launch goes unseen.
    fn called_where(
        &self,
        kernels: &[NamedKernel<'a>],
        is_chosen: &dyn Fn(Pos) -> bool,
    ) -> Answer<'a, FxHashSet<Decl<'a>>> {
        let program = self.program;
        let definitions = program.own_definitions().into_iter().flatten().map(|it| it.decl);
        let on_the_way = kernels.iter().flat_map(way_to).map(|frame| frame.decl);
        let mut unread: Vec<_> = definitions.chain(on_the_way).collect();
        let (mut read, mut called) = (FxHashSet::default(), FxHashSet::default());
        while let Some(decl) = unread.pop() {
            if !decl.is_function() || program.tokens().is_system(decl.at) || !read.insert(decl) {
                continue;
            }
            let actions = program.actions(decl).into_iter().flat_map(|action| action.parts);
            let mut exprs: Vec<&Expr> = actions.flat_map(|(_, exprs)| exprs).collect();
            while let Some(expr) = exprs.pop() {
                expr.for_each_operand(|operand| exprs.push(operand));
                match expr.kind {
                    ExprKind::Call { function, .. } | ExprKind::Function(function) => {
                        called.extend(is_chosen(expr.at).then_some(function));
                        unread.push(function);
                    }
                    ExprKind::Lambda(closure) => unread.push(program.call_operator(closure)?),
                    _ => {}
                }
            }
        }
        Ok(called)
    }
}

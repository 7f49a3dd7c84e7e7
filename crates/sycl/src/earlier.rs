//! The objects of other kernels, which DPC++ splits by member also where a kernel holds one.
//!
//! It marks a class when it reads a call that passes the class to an entry, and lists a kernel's parameters when it
//! instantiates that kernel's entry. Templates are instantiated depth first, after everything else is read.

use usn_model::{Decl, Frame, KernelUse};
use usn_sides::{Inquiry, Shapes};

/// The shapes of types as they are for the kernel at `index`. The kernels are in order of first use.
pub(crate) fn shapes_for<'a, 'i>(
    inquiry: &'i dyn Inquiry<'a>,
    kernels: &[KernelUse<'a>],
    index: usize,
) -> Shapes<'a, 'i> {
    let on_the_way: Vec<_> = callers(&kernels[index]).collect();
    let is_read =
        |caller: Decl<'a>| on_the_way.contains(&caller) || caller.ancestors().all(|decl| decl.specializes.is_none());
    let (before, after) = kernels.split_at(index);
    let marked = before.iter().chain(after.iter().filter(|kernel| callers(kernel).next().is_some_and(is_read)));
    Shapes::new(inquiry).splitting(marked.filter_map(|kernel| kernel.sycl?.1.class()))
}

/// From the function that calls the entry outward.
fn callers<'a>(kernel: &KernelUse<'a>) -> impl Iterator<Item = Decl<'a>> {
    kernel.trace.into_iter().flat_map(Frame::outwards).skip(1).map(|frame| frame.decl)
}

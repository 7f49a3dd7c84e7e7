//! The objects of other kernels, which DPC++ splits by member also where a kernel holds one.
//!
//! It marks a class when it reads a call that passes the class to an entry, and lists a kernel's parameters when it
//! instantiates that kernel's entry. Templates are instantiated depth first, after everything else is read.

use rustc_hash::FxHashMap;
use usn_model::{Decl, Frame, KernelUse};
use usn_sides::{Shapes, UnitContext};

/// A unit's kernels, in order of first use.
pub(crate) struct Order<'a, 'k> {
    kernels: &'k [KernelUse<'a>],
    /// The kernels that each class is the object of.
    by_object: FxHashMap<Decl<'a>, Vec<usize>>,
}

impl<'a, 'k> Order<'a, 'k> {
    pub fn new(kernels: &'k [KernelUse<'a>]) -> Self {
        let mut by_object: FxHashMap<_, Vec<_>> = FxHashMap::default();
        for (index, kernel) in kernels.iter().enumerate() {
            if let Some(class) = kernel.sycl.and_then(|(_, object)| object.class()) {
                by_object.entry(class).or_default().push(index);
            }
        }
        Self { kernels, by_object }
    }

    /// The shapes of types as they are for the kernel at `index`.
    pub fn shapes_for<'i>(&'i self, context: &'i dyn UnitContext<'a>, index: usize) -> Shapes<'a, 'i> {
        let is_read = move |caller: Decl<'a>| {
            callers(&self.kernels[index]).any(|own| own == caller)
                || caller.ancestors().all(|decl| decl.specializes.is_none())
        };
        let has_marked =
            move |&other: &usize| other < index || callers(&self.kernels[other]).next().is_some_and(is_read);
        Shapes::new(context).splitting(move |class| {
            self.by_object
                .get(&class)
                .is_some_and(|kernels| kernels.iter().any(has_marked))
        })
    }
}

/// From the function that calls the entry outward.
fn callers<'a>(kernel: &KernelUse<'a>) -> impl Iterator<Item = Decl<'a>> {
    kernel
        .trace
        .into_iter()
        .flat_map(Frame::outwards)
        .skip(1)
        .map(|frame| frame.decl)
}

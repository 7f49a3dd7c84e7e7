//! Bounds on the work that one unit can ask for. Each lies far above what real code needs.

use usn_base::{Cancellation, Code, Pos, stack};
use usn_model::{Answer, Decl, DeclKind, Type};

use super::backtrace::Level;
use super::sema::Sema;

const DECLARATIONS: usize = 1_000_000;
/// Of the arena. This ends the work that makes few declarations, such as aliases that branch at every level.
const MEMORY_BYTES: usize = 768 << 20;
/// Evaluation takes steps too, so `-fconstexpr-steps` adds to this.
const STEPS: u64 = 30_000_000;
const TOO_DEEP: &str = "templates nest too deeply at `{}`; -ftemplate-depth raises the limit";
const BASES: usize = 1 << 16;
const PACK_ELEMENTS: i128 = 1 << 20;
/// Levels of recursion, as [`stack`] counts them.
const LEVELS: usize = 500_000;

impl<'a> Sema<'a> {
    /// The depth of a new frame, if there is room for one.
    pub(crate) fn depth_of(&self, decl: Decl<'a>, at: Pos, outer: Option<Level<'a>>) -> Answer<'a, u32> {
        let depth = outer.map_or(0, |outer| outer.depth + u32::from(is_new_level(outer.decl, decl)));
        let message = if depth > self.dialect.limits.template_depth {
            TOO_DEEP
        } else if decl.id as usize > DECLARATIONS {
            "the limit of a million instantiated declarations is reached at `{}`"
        } else if self.arena.allocated_bytes() - self.arena.chunk_capacity() > MEMORY_BYTES {
            "the limit of 768 MiB for types and expressions is reached at `{}`"
        } else {
            return self.step(at).map(|()| depth);
        };
        self.fatal(Code::Limit, at, message, decl)
    }

    /// Ends the recursions that pass through no frame: endless ones, as over a class that contains itself, and those
    /// that branch at every level.
    #[inline]
    pub(crate) fn step(&self, at: Pos) -> Answer<'a, ()> {
        self.steps.update(|steps| steps + 1);
        let is_exhausted = self.steps.get().is_multiple_of(32) && stack::is_exhausted();
        let message = if stack::depth() > LEVELS || is_exhausted {
            "this nests too deeply or contains itself: the limit of 500,000 levels of recursion is reached"
        } else if self.steps.get() > STEPS.saturating_add(self.dialect.limits.constexpr_steps) {
            "the limit of 30,000,000 steps of analysis is reached; -fconstexpr-steps raises it"
        } else if self.cancellation.is_cancelled() {
            Cancellation::MESSAGE
        } else {
            return Ok(());
        };
        self.fatal(Code::Limit, at, message, ())
    }

    /// A compiler instantiates a class's bases and members within the class, so `-ftemplate-depth` bounds how they nest.
    pub(crate) fn nest_subobject(&self, class: Decl<'a>, part: Type<'a>) -> Answer<'a, ()> {
        let is_new = |inner: &Decl<'a>| inner.specializes.is_some() && self.info(*inner).class.is_unasked();
        let Some(inner) = part.innermost_element().class().filter(is_new) else {
            return Ok(());
        };
        let nesting = self.info(class).nesting.get() + 1;
        self.info(inner).nesting.set(nesting);
        if nesting > self.dialect.limits.template_depth {
            return self.fatal(Code::Limit, inner.at, TOO_DEEP, inner);
        }
        Ok(())
    }

    pub(crate) fn check_base_count(&self, count: usize, class: Decl<'a>) -> Answer<'a, ()> {
        if count <= BASES {
            return Ok(());
        }
        let message = "`{}` exceeds the limit of 65,536 base subobjects";
        self.fatal(Code::Limit, class.at, message, class)
    }

    pub(crate) fn check_pack_length(&self, length: i128, at: Pos) -> Answer<'a, ()> {
        let too_long = "a pack or an integer sequence is limited to 1,048,576 elements";
        match length {
            ..0 => self.ill(at, "a sequence cannot have a negative length", ()),
            0..=PACK_ELEMENTS => Ok(()),
            _ => self.fatal(Code::Limit, at, too_long, ()),
        }
    }
}

/// Whether a question about `inner` lies a level deeper than one about `outer`, as `-ftemplate-depth` counts. A compiler
/// instantiates a class together with its members' declarations, and counts nothing outside templates.
fn is_new_level<'a>(outer: Decl<'a>, inner: Decl<'a>) -> bool {
    use DeclKind::{AliasTemplate, ClassTemplate, Concept, FunctionTemplate, VariableTemplate};
    let specialization = |decl: Decl<'a>| decl.ancestors().find(|decl| decl.specializes.is_some());
    matches!(
        inner.kind,
        ClassTemplate | FunctionTemplate | VariableTemplate | AliasTemplate | Concept
    ) || specialization(inner).is_some_and(|own| Some(own) != specialization(outer))
}

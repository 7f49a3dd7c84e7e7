//! The state of one analysis, and how its queries fail. Only an error in the immediate context of a substitution is a
//! substitution failure, \[temp.deduct.general\]; one in a declaration that it instantiates is fatal.
//!
//! ```cpp
//! template <class T> struct A { using type = typename T::type; };
//! template <class T> typename A<T>::type f(T);  // `f(0)` is a hard error, as it arises within `A<int>`
//! ```

use std::cell::{Cell, RefCell};

use bumpalo::Bump;
use usn_base::{Cancellation, Code, Dialect, Language, Pos, Span, Symbol, Tokens};
use usn_layout::Layouts;
use usn_model::{Answer, Builtin, Decl, Failure, Program, Store, Subject, Type, attempt};
use usn_syntax::Parser;
use usn_syntax::index::{Occurrences, UnitIndex};

use super::backtrace::{Backtrace, Level};
use super::info::{Info, global_namespace};
use super::memo::Table;
use super::scope::Scope;
use crate::lookup;

/// Spells what a constant expression may read of the unit itself.
pub trait Namer {
    /// The value of `__builtin_unique_stable_name`.
    fn name<'a>(&self, program: &dyn Program<'a>, ty: Type<'a>, at: Pos) -> Answer<'a, String>;
    /// None after `#line`.
    fn place(&self, at: Pos) -> Option<SpelledPlace>;
}

/// A token's place as the compiler spells it; for text from a macro, where the outermost macro was used.
pub struct SpelledPlace {
    pub file: String,
    pub line: u32,
    pub column: u32,
    pub is_from_macro: bool,
}

/// The meaning of one translation unit. Each part keeps its remembered answers in its own `Tables`.
pub struct Sema<'a> {
    pub(crate) tokens: &'a Tokens,
    pub(crate) index: &'a UnitIndex,
    pub(crate) arena: &'a Bump,
    pub(crate) dialect: Dialect,
    pub(crate) namer: &'a dyn Namer,
    pub(crate) store: Store<'a>,
    pub(crate) parser: Parser<'a>,
    pub(crate) layouts: Layouts<'a>,
    pub(crate) infos: RefCell<Vec<&'a Info<'a>>>,
    pub(crate) global: Scope<'a>,
    pub(crate) steps: Cell<u64>,
    pub(crate) cancellation: Cancellation,
    pub(crate) backtrace: Backtrace<'a>,
    /// Whether ill-formedness here would be a substitution failure. The program is taken to be valid, so checks
    /// that could only reject it, such as those of access, run only then.
    pub(crate) is_probing: Cell<bool>,
    /// The innermost unevaluated operand that is being typed.
    pub(crate) unevaluated: Cell<Span>,
    pub(crate) attributes: crate::attributes::Tables<'a>,
    pub(crate) body: crate::body::Tables<'a>,
    pub(crate) builtins: crate::builtins::Tables<'a>,
    pub(crate) classes: crate::classes::Tables<'a>,
    pub(crate) constraints: crate::constraints::Tables<'a>,
    pub(crate) conversion: crate::conversion::Tables<'a>,
    pub(crate) cuda: crate::cuda::Tables<'a>,
    pub(crate) deduction: crate::deduction::Tables<'a>,
    pub(crate) dependence: crate::dependence::Tables<'a>,
    pub(crate) entries: crate::entries::Tables<'a>,
    pub(crate) enums: crate::enums::Tables<'a>,
    pub(crate) functions: crate::functions::Tables<'a>,
    pub(crate) init: crate::init::Tables<'a>,
    pub(crate) lambdas: crate::lambdas::Tables<'a>,
    pub(crate) lookup: lookup::Tables<'a>,
    pub(crate) search: crate::search::Tables<'a>,
    pub(crate) special: crate::special::Tables<'a>,
    pub(crate) templates: crate::templates::Tables<'a>,
    pub(crate) variables: crate::variables::Tables<'a>,
    pub(crate) pending: crate::pending::Pending<'a>,
    pub(crate) occurrences: Occurrences<'a>,
}

impl<'a> Sema<'a> {
    pub fn new(
        tokens: &'a Tokens,
        index: &'a UnitIndex,
        arena: &'a Bump,
        dialect: Dialect,
        namer: &'a dyn Namer,
    ) -> Self {
        let (global, info) = global_namespace(arena);
        let sema = Self {
            tokens,
            index,
            arena,
            dialect,
            namer,
            store: Store::new(arena),
            parser: Parser::new(tokens, arena),
            layouts: Layouts::default(),
            infos: RefCell::new(vec![info]),
            global,
            steps: Cell::new(0),
            cancellation: Cancellation::default(),
            backtrace: Backtrace::default(),
            is_probing: Cell::new(false),
            unevaluated: Cell::default(),
            attributes: Default::default(),
            body: Default::default(),
            builtins: Default::default(),
            classes: Default::default(),
            constraints: Default::default(),
            conversion: Default::default(),
            cuda: Default::default(),
            deduction: Default::default(),
            dependence: Default::default(),
            entries: Default::default(),
            enums: Default::default(),
            functions: Default::default(),
            init: Default::default(),
            lambdas: Default::default(),
            lookup: Default::default(),
            search: Default::default(),
            special: Default::default(),
            templates: Default::default(),
            variables: Default::default(),
            pending: Default::default(),
            occurrences: index.occurrences(tokens),
        };
        lookup::declare_namespaces(&sema);
        sema
    }

    /// Once the flag is set, each query that takes a step fails.
    #[must_use]
    pub fn with_cancellation(self, cancellation: Cancellation) -> Self {
        Self { cancellation, ..self }
    }

    pub(crate) fn program(&self) -> &dyn Program<'a> {
        self
    }

    pub(crate) fn alloc<T>(&self, value: T) -> &'a T {
        self.arena.alloc(value)
    }

    pub(crate) fn slice<T: Copy>(&self, values: &[T]) -> &'a [T] {
        self.arena.alloc_slice_copy(values)
    }

    pub(crate) fn text(&self, symbol: Symbol) -> &'a str {
        self.tokens.text(symbol)
    }

    pub(crate) fn builtin(&self, builtin: Builtin) -> Type<'a> {
        self.store.builtin(builtin)
    }

    pub(crate) fn size_type(&self) -> Type<'a> {
        self.builtin(Builtin::sized(&self.dialect.target, false))
    }

    pub(crate) fn ptrdiff_type(&self) -> Type<'a> {
        self.builtin(Builtin::sized(&self.dialect.target, true))
    }

    pub(crate) fn void(&self) -> Type<'a> {
        self.builtin(Builtin::Void)
    }

    pub(crate) fn bool(&self) -> Type<'a> {
        self.builtin(Builtin::Bool)
    }

    pub(crate) fn is_cxx20(&self) -> bool {
        self.dialect.standard >= 2020
    }

    /// Where the question under way was asked.
    pub(crate) fn position(&self) -> Pos {
        self.backtrace.innermost().map_or(0, |level| level.at)
    }

    /// The language rejects this.
    pub(crate) fn ill<T>(&self, at: Pos, message: &'a str, subject: impl Into<Subject<'a>>) -> Answer<'a, T> {
        self.reject(Code::IllFormed, at, message, subject)
    }

    /// As [`Self::ill`], with a more specific code.
    pub(crate) fn reject<T>(
        &self,
        code: Code,
        at: Pos,
        message: &'a str,
        subject: impl Into<Subject<'a>>,
    ) -> Answer<'a, T> {
        Err(Failure::IllFormed(self.program().fault(code, at, message, subject)))
    }

    /// No substitution may discard this.
    pub(crate) fn fatal<T>(
        &self,
        code: Code,
        at: Pos,
        message: &'a str,
        subject: impl Into<Subject<'a>>,
    ) -> Answer<'a, T> {
        Err(Failure::Fatal(self.program().fault(code, at, message, subject)))
    }

    /// Valid C++ that `usn` does not support. It is fatal, so that it cannot make another overload win.
    pub(crate) fn gap<T>(&self, at: Pos, message: &'a str, subject: impl Into<Subject<'a>>) -> Answer<'a, T> {
        self.fatal(Code::Unsupported, at, message, subject)
    }

    pub(crate) fn cycle<T>(&self, decl: Decl<'a>) -> Answer<'a, T> {
        self.fatal(Code::Cycle, decl.at, "the meaning of `{}` depends on itself", decl)
    }

    /// Works on a declaration outside any immediate context: what is ill-formed there is an error.
    pub(crate) fn instantiating<T>(&self, decl: Decl<'a>, work: impl FnOnce() -> Answer<'a, T>) -> Answer<'a, T> {
        self.in_frame(decl, decl.at, false, work).map_err(Failure::hardened)
    }

    /// As [`Self::instantiating`], once for each declaration. Work that needs its own answer fails.
    pub(crate) fn instantiating_once<T: Copy>(
        &self,
        table: &Table<'a, Decl<'a>, T>,
        decl: Decl<'a>,
        work: impl FnOnce() -> Answer<'a, T>,
    ) -> Answer<'a, T> {
        table.get(decl, || self.cycle(decl), || self.instantiating(decl, work))
    }

    /// Substitutes into a declaration: what is ill-formed there is a substitution failure.
    pub(crate) fn substituting<T>(
        &self,
        decl: Decl<'a>,
        at: Pos,
        work: impl FnOnce() -> Answer<'a, T>,
    ) -> Answer<'a, T> {
        self.in_frame(decl, at, true, work)
    }

    /// Asks whether something is well-formed.
    pub(crate) fn probe<T>(&self, work: impl FnOnce() -> Answer<'a, T>) -> Answer<'a, Option<T>> {
        attempt(self.with_probing(true, work))
    }

    pub(crate) fn with_probing<T>(&self, is_probing: bool, work: impl FnOnce() -> T) -> T {
        let was_probing = self.is_probing.replace(is_probing);
        let result = work();
        self.is_probing.set(was_probing);
        result
    }

    /// Does the work one level deeper in the instantiation backtrace.
    #[usn_base::recursive]
    pub(crate) fn in_frame<T>(
        &self,
        decl: Decl<'a>,
        at: Pos,
        is_probing: bool,
        work: impl FnOnce() -> Answer<'a, T>,
    ) -> Answer<'a, T> {
        let depth = self.depth_of(decl, at, self.backtrace.innermost())?;
        self.backtrace.enter(Level { decl, at, depth });
        let answer = self.with_probing(is_probing, work);
        self.backtrace.leave();
        answer
    }

    pub(crate) fn occurrences(&self) -> &Occurrences<'a> {
        &self.occurrences
    }

    pub(crate) fn is_cuda(&self) -> bool {
        self.dialect.language != Language::Sycl
    }
}

//! The state of one evaluation, and how it fails.

use usn_base::{Cancellation, Code, Pos};
use usn_layout::Layouts;
use usn_model::{Answer, Decl, DeclFlags, Failure, Program, Subject, Type};

use crate::lvalue::{Lvalue, Root, elements_of};
use crate::memory::Object;

/// How often a long evaluation asks whether it was cancelled.
const STEPS_BETWEEN_LOOKS: u64 = 1024;

/// The most elements that one object of a constant expression may have, in all of its arrays.
const ELEMENT_LIMIT: u64 = 1 << 22;

pub(crate) struct Evaluator<'a, 'p> {
    pub program: &'p dyn Program<'a>,
    pub layouts: Layouts<'a>,
    /// The expression being evaluated.
    pub at: Pos,
    /// Locals and temporaries, as a stack. A temporary lives as long as its statement or its declaration.
    pub objects: Vec<Object<'a>>,
    /// Every allocation, in order. `None` once it is released.
    pub heap: Vec<Option<Object<'a>>>,
    /// How many elements the allocations have had in all.
    pub heap_elements: u64,
    /// The objects whose constructors or destructors are running.
    pub under_construction: Vec<Lvalue<'a>>,
    /// How many objects were ever made, which tells a dead one from its successor.
    pub versions: u32,
    /// The variable being initialized, which is the first object.
    pub subject: Option<Decl<'a>>,
    pub frame: CallFrame<'a>,
    /// The language asks for no constant here.
    pub is_folding: bool,
    steps: u64,
    depth: u32,
}

/// One call under way.
#[derive(Default)]
pub(crate) struct CallFrame<'a> {
    pub function: Option<Decl<'a>>,
    /// The closure whose call operator this is.
    pub closure: Option<Decl<'a>>,
    /// The object that the function was called on.
    pub object: Option<Lvalue<'a>>,
    /// Each variable in scope with its object, or with what it refers to.
    pub locals: Vec<(Decl<'a>, Lvalue<'a>)>,
    /// The object that a result of class type initializes.
    pub result: Option<Lvalue<'a>>,
}

impl<'a, 'p> Evaluator<'a, 'p> {
    pub fn new(program: &'p dyn Program<'a>, at: Pos) -> Self {
        Self {
            program,
            layouts: Layouts::default(),
            at,
            objects: Vec::new(),
            heap: Vec::new(),
            heap_elements: 0,
            under_construction: Vec::new(),
            versions: 0,
            subject: None,
            frame: CallFrame::default(),
            is_folding: false,
            steps: 0,
            depth: 0,
        }
    }

    pub fn not_constant<T>(&self, message: &'a str, subject: impl Into<Subject<'a>>) -> Answer<'a, T> {
        let fault = self.program.fault(Code::NotConstant, self.at, message, subject);
        Err(Failure::IllFormed(fault))
    }

    pub fn not_understood<T>(&self, message: &'a str, subject: impl Into<Subject<'a>>) -> Answer<'a, T> {
        Err(self.program.unsupported(self.at, message, subject))
    }

    /// A value does not have the form that its type promises.
    pub fn mismatch<T>(&self) -> Answer<'a, T> {
        self.not_understood("this operation is not supported in a constant expression", ())
    }

    pub fn past_limit<T>(&self, message: &'a str) -> Answer<'a, T> {
        Err(Failure::Fatal(self.program.fault(Code::Limit, self.at, message, ())))
    }

    pub fn count_step(&mut self) -> Answer<'a, ()> {
        self.steps += 1;
        if self.steps > self.program.dialect().limits.constexpr_steps {
            return self.past_limit("a constant expression takes too many steps; -fconstexpr-steps raises the limit");
        }
        if self.steps.is_multiple_of(STEPS_BETWEEN_LOOKS) && self.program.is_cancelled() {
            return self.past_limit(Cancellation::MESSAGE);
        }
        Ok(())
    }

    pub fn check_length(&self, length: u64) -> Answer<'a, usize> {
        if length > ELEMENT_LIMIT {
            return self.past_limit("an object in a constant expression has more than 4,194,304 elements");
        }
        Ok(length as usize)
    }

    /// Refuses to make an object that has too many elements, however its arrays and classes nest.
    pub fn check_extent(&self, ty: Type<'a>) -> Answer<'a, ()> {
        self.element_count(ty).map(drop)
    }

    #[usn_base::recursive]
    pub fn element_count(&self, ty: Type<'a>) -> Answer<'a, usize> {
        let mut count = 0;
        match (elements_of(ty), ty.class()) {
            (Some((_, 0 | u64::MAX)), _) => {}
            (Some((element, length)), _) => count = length.saturating_mul(self.element_count(element)? as u64),
            // Only the member that is initialized takes room, and the first may be so by default.
            (_, Some(class)) if class.has(DeclFlags::UNION) => {
                if let Some(first) = self.first_variant(class)? {
                    return self.element_count(self.program.type_of(first)?);
                }
            }
            (_, Some(class)) => {
                for part in self.program.subobjects(class)? {
                    count += self.element_count(self.program.type_of(part)?)? as u64;
                    self.check_length(count)?;
                }
            }
            _ => {}
        }
        self.check_length(count.max(1))
    }

    /// Does some work in a frame of its own.
    pub fn within<T>(&mut self, frame: CallFrame<'a>, work: impl FnOnce(&mut Self) -> Answer<'a, T>) -> Answer<'a, T> {
        if self.depth >= self.program.dialect().limits.constexpr_depth {
            return self.past_limit("a constant expression recurses too deeply; -fconstexpr-depth raises the limit");
        }
        let (outer, at) = (std::mem::replace(&mut self.frame, frame), self.at);
        self.depth += 1;
        let answer = work(self);
        self.depth -= 1;
        (self.frame, self.at) = (outer, at);
        answer
    }

    /// Does some work, then ends the lives of the variables and temporaries that it made.
    pub fn scoped<T>(&mut self, work: impl FnOnce(&mut Self) -> Answer<'a, T>) -> Answer<'a, T> {
        let (objects, locals) = (self.objects.len(), self.frame.locals.len());
        let answer = work(self)?;
        // Before C++20, no constant expression has a destructor to run.
        if self.program.dialect().standard >= 2020 {
            for index in (objects..self.objects.len()).rev() {
                let Object { version, ty, .. } = self.objects[index];
                let index = index as u32;
                self.destroy(&Lvalue::new(Root::Local { index, version }), ty)?;
            }
        }
        self.objects.truncate(objects);
        self.frame.locals.truncate(locals);
        Ok(answer)
    }

    /// The width and signedness of an integer or enumeration type.
    pub fn format(&self, ty: Type<'a>) -> Answer<'a, (u32, bool)> {
        match self.program.integer_format(ty)? {
            Some(format) if (1..=128).contains(&format.0) => Ok(format),
            _ => self.not_understood("`{}` is not supported here in a constant expression", ty),
        }
    }

    pub fn wrapped(&self, value: i128, ty: Type<'a>) -> Answer<'a, i128> {
        let (width, is_signed) = self.format(ty)?;
        Ok(crate::wrap_integer(value, width, is_signed))
    }
}

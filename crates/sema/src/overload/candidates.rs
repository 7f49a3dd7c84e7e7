//! \[over.match.funcs\] and \[over.match.viable\]: the candidates of a call, and which of them are viable.
//!
//! Each viable function is kept with a conversion sequence for each argument, by which `best` then chooses.
//!
//! ```cpp
//! struct A { A(int); }; struct B { B(A); };
//! void f(B); void f(...); void use() { f(1); }  // two user-defined conversions are one too many for `f(B)`
//! ```

use smallvec::SmallVec;
use usn_base::{Code, Pos};
use usn_model::{Answer, Decl, DeclFlags, DeclKind, Expr, Name, Quals, Subject, Type, TypeKind, attempt};
use usn_syntax::index::Key;

use crate::context::{Sema, Site};
use crate::conversion::{self, Form, Purpose, Sequence};
use crate::deduction::{self, ComparedTypes};
use crate::special::{self, Special};
use crate::templates::Written;
use crate::types::{self, quals_of};
use crate::value::{self, Operand};
use crate::{classes, constraints, decls, functions, init};

/// What the candidates are tried against.
#[derive(Clone, Copy, Default)]
pub(crate) struct Call<'c, 'a> {
    /// With none, a member function takes any object.
    pub object: Option<&'a Expr<'a>>,
    /// The class that member functions count as members of, if not their own.
    pub acting: Option<Decl<'a>>,
    pub arguments: &'c [Operand<'a>],
    /// The template arguments that are written.
    pub explicit: Option<&'a [Written<'a>]>,
    /// Explicit constructors, conversion functions and guides take part.
    pub allows_explicit: bool,
    /// The first argument may not need a user-defined conversion, \[over.best.ics\].
    pub only_standard_first: bool,
    /// The same, but only for a conversion to the class that is constructed.
    pub is_nested_list: bool,
}

impl<'c, 'a> Call<'c, 'a> {
    pub fn new(arguments: &'c [Operand<'a>], allows_explicit: bool) -> Self {
        Self {
            arguments,
            allows_explicit,
            ..Self::default()
        }
    }
}

type Sequences<'a> = SmallVec<[Option<Sequence<'a>>; 3]>;

pub(crate) struct Candidate<'a> {
    /// Once chosen, its first declaration.
    pub function: Decl<'a>,
    /// The declaration that made it viable, whose default arguments apply.
    pub declared: Decl<'a>,
    /// The object's first, if the call has one. A static member function has none for it.
    pub(super) sequences: Sequences<'a>,
    /// For a conversion function, from its result to the wanted type.
    pub result: Option<Sequence<'a>>,
    pub guide: Option<Guide<'a>>,
    pub kind: CandidateKind,
    pub(super) has_object: bool,
    /// How many template arguments are written.
    pub(super) explicit_count: usize,
}

/// How an operator's candidate came to be one. An earlier kind wins a tie.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum CandidateKind {
    Declared,
    Builtin,
    Rewritten,
    Reversed,
}

/// A deduction guide as a candidate, \[over.match.class.deduct\].
#[derive(Clone, Copy)]
pub(crate) struct Guide<'a> {
    pub result: Type<'a>,
    pub rank: GuideRank,
    /// The parameters of one that is implied.
    pub pattern: Option<ComparedTypes<'a>>,
}

/// An earlier kind wins a tie.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum GuideRank {
    Written,
    Copy,
    Constructor,
    ConstructorTemplate,
}

/// The outcome of overload resolution.
pub(crate) enum Choice<'a> {
    Nothing,
    Ambiguous,
    /// Between a host and a device function that are otherwise alike.
    AmbiguousTarget,
    Best(Box<Candidate<'a>>),
}

/// One overload resolution: Clang's candidate set.
pub(crate) struct Resolution<'s, 'a> {
    pub sema: &'s Sema<'a>,
    pub site: Site<'a>,
    pub(super) viable: Vec<Candidate<'a>>,
    /// \[CUDA\] A function is chosen whether it runs on the host or on the device.
    pub ignores_targets: bool,
}

impl<'s, 'a> Resolution<'s, 'a> {
    pub fn new(sema: &'s Sema<'a>, site: Site<'a>) -> Self {
        Self {
            sema,
            site,
            viable: Vec::new(),
            ignores_targets: false,
        }
    }

    /// Adds a function or a template's specialization, if it is viable.
    pub fn add(&mut self, declared: Decl<'a>, call: Call<'_, 'a>) -> Answer<'a, Option<&mut Candidate<'a>>> {
        match call.object.filter(|_| declared.has(DeclFlags::EXPLICIT_OBJECT)) {
            None => self.add_with(declared, call, call.object.is_some()),
            // `s.f(1)` calls `void f(this S &, int)` as `f(s, 1)` would.
            Some(object) => {
                let mut call = call;
                let arguments = value::with_object(object, call.arguments);
                (call.object, call.arguments) = (None, &arguments);
                self.add_with(declared, call, true)
            }
        }
    }

    fn add_with(
        &mut self,
        declared: Decl<'a>,
        call: Call<'_, 'a>,
        has_object: bool,
    ) -> Answer<'a, Option<&mut Candidate<'a>>> {
        let sema = self.sema;
        let count = call.arguments.len();
        if !functions::accepts_count(sema, declared, count)?
            && !functions::accepts_count_out_of_line(sema, declared, count, self.site)?
            || call.explicit.is_some() && declared.kind != DeclKind::FunctionTemplate
        {
            return Ok(None);
        }
        let is_guide = || sema.entry(declared).is_some_and(|it| matches!(it.key, Key::Guide(_)));
        let can_be_explicit =
            !call.allows_explicit && (matches!(declared.name, Name::Constructor | Name::Conversion) || is_guide());
        if can_be_explicit && declared.kind == DeclKind::FunctionTemplate && functions::is_explicit(sema, declared)? {
            return Ok(None);
        }
        let function = match declared.kind {
            DeclKind::FunctionTemplate => self.specialize(declared, call)?,
            _ if declared.specializes.is_some() => Some(declared),
            _ => constraints::is_eligible(sema, declared)?.then_some(declared),
        };
        let Some(function) = function else { return Ok(None) };
        if can_be_explicit && functions::is_explicit(sema, function)? {
            return Ok(None);
        }
        let Some(sequences) = self.sequences(function, call)? else {
            return Ok(None);
        };
        if sema.is_probing.get()
            && let exact = special::with_exact_source(sema, function)?
            && exact != function
        {
            return self.add_with(exact, call, has_object);
        }
        if function.has(DeclFlags::DEFAULTED) && is_ignored_move(sema, function)? {
            return Ok(None);
        }
        self.viable.push(Candidate {
            function,
            declared: function,
            sequences,
            result: None,
            guide: None,
            kind: CandidateKind::Declared,
            has_object,
            explicit_count: call.explicit.map_or(0, <[_]>::len),
        });
        Ok(self.viable.last_mut())
    }

    /// The object and the parameters that depend on nothing are checked before substitution, \[temp.deduct.call\].
    fn specialize(&self, template: Decl<'a>, call: Call<'_, 'a>) -> Answer<'a, Option<Decl<'a>>> {
        let sema = self.sema;
        let is_in_closure = || template.parent.is_some_and(|class| class.is_closure());
        let object = call.object.filter(|_| template.is_method() && !is_in_closure());
        if let (Some(object), Some(suffix)) = (object, decls::suffix(sema, template)?)
            && !quals_of(suffix.qualifiers).contains(object.ty.quals & Quals::CV)
        {
            return Ok(None);
        }
        let Some((args, patterns)) = deduction::from_call(sema, template, call.explicit, call.arguments, self.site)?
        else {
            return Ok(None);
        };
        let before_pack = patterns
            .iter()
            .take_while(|it| !matches!(it.kind, TypeKind::Expansion(_)));
        for (index, (&pattern, &argument)) in before_pack.zip(call.arguments).enumerate() {
            let allows_user = allows_user(template, pattern, index, call);
            if !pattern.is_dependent && conversion::sequence(sema, pattern, argument, allows_user, self.site)?.is_none()
            {
                return Ok(None);
            }
        }
        attempt(deduction::function_specialization(sema, template, args, self.site.at))
    }

    /// \[over.match.viable\] None unless the object and each argument convert.
    fn sequences(&self, function: Decl<'a>, call: Call<'_, 'a>) -> Answer<'a, Option<Sequences<'a>>> {
        let (sema, signature) = (self.sema, functions::signature(self.sema, function)?);
        let (count, parameters) = (call.arguments.len(), signature.parameters);
        if count > parameters.len() && !signature.is_variadic
            || count < parameters.len()
                && parameters.len() - count > functions::default_count(sema, function)?
                && !functions::accepts_count_out_of_line(sema, function, count, self.site)?
        {
            return Ok(None);
        }
        // A template never copies its own class by value, [class.copy.ctor].
        let is_own_class = |first: &Type<'a>| first.class() == function.class();
        if function.name == Name::Constructor && count == 1 && parameters.first().is_some_and(is_own_class) {
            return Ok(None);
        }
        let mut sequences = SmallVec::new();
        match (call.object, function.class().filter(|_| function.is_method())) {
            (None, _) => {}
            (Some(_), None) => sequences.push(None),
            (Some(object), Some(class)) => {
                match conversion::object_sequence(sema, signature, call.acting.unwrap_or(class), object) {
                    None => return Ok(None),
                    sequence => sequences.push(sequence),
                }
            }
        }
        for (index, &argument) in call.arguments.iter().enumerate() {
            let sequence = match parameters.get(index) {
                Some(&parameter)
                    if call.allows_explicit
                        && allows_user(function, parameter, index, call)
                        && let Some(source) = init::copied_by_conversion(sema, function, call.arguments)?
                        && let Some(sequence) =
                            conversion::user_sequence(sema, parameter, source, Purpose::DirectBinding, self.site)? =>
                {
                    Some(sequence)
                }
                Some(&parameter) => {
                    let allows_user = allows_user(function, parameter, index, call);
                    conversion::sequence(sema, parameter, argument, allows_user, self.site)?
                }
                None => Some(Sequence::identity(signature.result, signature.result).with_form(Form::Ellipsis)),
            };
            if sequence.is_none() {
                return Ok(None);
            }
            sequences.push(sequence);
        }
        Ok(Some(sequences))
    }

    /// \[over.match.ctor\]
    pub fn add_constructors(
        &mut self,
        class: Decl<'a>,
        call: Call<'_, 'a>,
        is_wanted: impl Fn(Decl<'a>) -> Answer<'a, bool>,
    ) -> Answer<'a, ()> {
        let sema = self.sema;
        for &constructor in special::constructors(sema, class)? {
            if !is_wanted(constructor)?
                || self.add(constructor, call)?.is_none()
                || constructor.class() == Some(class)
                || call.arguments.len() != 1
            {
                continue;
            }
            // An inherited constructor does not copy, [over.match.funcs].
            let added = functions::signature(sema, self.viable[self.viable.len() - 1].function)?;
            if let Some(base) = constructor.class()
                && let Some(referent) = added.parameters.first().and_then(|first| first.referent())
                && classes::is_derived(sema, types::class_type(sema, base), referent)?
                && classes::is_derived(sema, referent, types::class_type(sema, class))?
            {
                self.viable.pop();
            }
        }
        Ok(())
    }

    /// For a reversed candidate, the call has the operands in the other order.
    pub fn add_operator(&mut self, function: Decl<'a>, call: Call<'_, 'a>, kind: CandidateKind) -> Answer<'a, ()> {
        if let Some(candidate) = self.add(function, call)? {
            candidate.kind = kind;
            if kind == CandidateKind::Reversed {
                candidate.sequences.reverse();
            }
        }
        Ok(())
    }

    pub fn is_empty(&self) -> bool {
        self.viable.is_empty()
    }
}

fn allows_user<'a>(function: Decl<'a>, parameter: Type<'a>, index: usize, call: Call<'_, 'a>) -> bool {
    let is_own_class = || parameter.without_reference().class() == function.class();
    index > 0 || !(call.only_standard_first || call.is_nested_list && is_own_class())
}

/// A defaulted move that is deleted takes no part, \[class.copy.ctor\].
fn is_ignored_move<'a>(sema: &Sema<'a>, function: Decl<'a>) -> Answer<'a, bool> {
    use Special::{MoveAssignment, MoveConstructor};
    let is_move = |special| matches!(special, Some(MoveConstructor | MoveAssignment));
    Ok(sema.is_probing.get() && is_move(special::kind_of(sema, function)?) && special::is_deleted(sema, function)?)
}

/// The failure for a choice that is no function.
pub(crate) fn unresolved_call<'a, T>(
    sema: &Sema<'a>,
    choice: &Choice<'a>,
    at: Pos,
    subject: impl Into<Subject<'a>>,
) -> Answer<'a, T> {
    let on_both_sides = "the host's and the device's `{}` fit equally well here";
    let (code, message) = match choice {
        Choice::Ambiguous => (Code::Ambiguous, "this use of `{}` is ambiguous"),
        Choice::AmbiguousTarget => (Code::AmbiguousTarget, on_both_sides),
        _ => (Code::NoMatchingFunction, "no `{}` takes these arguments"),
    };
    sema.reject(code, at, message, subject)
}

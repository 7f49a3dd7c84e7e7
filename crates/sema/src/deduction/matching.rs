//! Deduction from a type, \[temp.deduct.type\]: the parameter's type `p` and the argument's type `a` are walked
//! together, and each template parameter in `p` takes what stands in its place in `a`.
//!
//! ```cpp
//! template <class...> struct L {}; struct D : L<int, char> {};
//! template <class T, class... U> T f(L<T, U...> *); int n = f((D *)0);  // through the base
//! ```

use bitflags::bitflags;
use usn_model::{
    Answer, Arg, Args, Bound, Decl, DeclKind, FunctionType, Param, Symbolic, TemplateName, Throwing, Type, TypeKind,
    Value, flattened,
};

use crate::classes;
use crate::context::{Few, Sema, Site, any};
use crate::conversion::includes;
use crate::dependence::{Uses, each_param};
use crate::templates::{self, Formal, Template, Written, pattern_of};

bitflags! {
    /// How an argument of a call may differ from its parameter, \[temp.deduct.call\].
    #[derive(Clone, Copy)]
    pub(crate) struct DeductionFlags: u8 {
        const MORE_QUALIFIED = 1;
        const LESS_QUALIFIED = 1 << 1;
        /// Below a pointer too.
        const QUALIFICATION = 1 << 2;
        const DERIVED = 1 << 3;
        const NOEXCEPT = 1 << 4;
    }
}

const EXACT: DeductionFlags = DeductionFlags::empty();

/// One deduction under way. Each method matches a `p` with an `a`, and says whether they agree.
#[derive(Clone)]
pub(crate) struct Deducer<'s, 'a> {
    pub(super) sema: &'s Sema<'a>,
    pub(super) depth: u16,
    pub(super) formals: &'a [Formal<'a>],
    /// What has been deduced for each parameter.
    pub slots: Few<Option<Arg<'a>>>,
    /// `T&&` is no forwarding reference for the parameters before this, which in a deduction guide are the class's.
    pub(super) first_forwarding: usize,
    /// The element of an expansion that is being matched.
    element: usize,
    /// The parameters that took an integer from a template argument, with its type. An array's bound has none to give.
    pub(super) integer_types: Few<(usize, Type<'a>)>,
}

impl<'s, 'a> Deducer<'s, 'a> {
    pub fn new(sema: &'s Sema<'a>, template: &Template<'a>) -> Self {
        Self::with_formals(sema, template.outer.depth, template.formals)
    }

    pub fn with_formals(sema: &'s Sema<'a>, depth: u16, formals: &'a [Formal<'a>]) -> Self {
        Self {
            sema,
            depth,
            formals,
            slots: smallvec::smallvec![None; formals.len()],
            first_forwarding: 0,
            element: 0,
            integer_types: Few::new(),
        }
    }

    fn assign(&mut self, param: Param, arg: Arg<'a>) -> bool {
        match self.slots.get_mut(param.index as usize) {
            Some(slot) if param.depth == self.depth => is_same(*slot.get_or_insert(arg), arg),
            _ => true,
        }
    }

    /// Deduces an integer from a template argument, which unlike an array's bound also settles its type.
    fn assign_integer(&mut self, param: Param, arg: Arg<'a>, ty: Type<'a>) -> bool {
        let index = param.index as usize;
        if param.depth != self.depth || index >= self.slots.len() {
            return true;
        }
        if !self.integer_types.contains(&(index, ty)) {
            if !self.formals[index].is_pack && self.integer_types.iter().any(|&(known, _)| known == index) {
                return false;
            }
            self.integer_types.push((index, ty));
        }
        let earlier = self.slots[index].replace(arg);
        earlier.is_none_or(|earlier| is_same(earlier, arg))
    }

    #[usn_base::recursive]
    pub fn ty(&mut self, p: Type<'a>, a: Type<'a>, flags: DeductionFlags) -> Answer<'a, bool> {
        use TypeKind as K;
        self.sema.step(self.sema.position())?;
        let store = &self.sema.store;
        let may_add_quals = flags.intersects(DeductionFlags::MORE_QUALIFIED | DeductionFlags::QUALIFICATION);
        match p.kind {
            K::Param(param) => {
                let quals_match = a.cv().contains(p.quals)
                    || if a.is_function() {
                        flags.contains(DeductionFlags::MORE_QUALIFIED)
                    } else {
                        may_add_quals
                    };
                return Ok(quals_match && self.assign(param, Arg::Type(store.with_quals(a, a.cv() - p.quals))));
            }
            // The non-deduced contexts.
            K::Member { .. } | K::Decltype(_) | K::Transform(..) => return Ok(true),
            K::Specialization(TemplateName::Decl(alias), _) if alias.kind == DeclKind::AliasTemplate => {
                return Ok(true);
            }
            K::SubstitutedPack(elements) => {
                return match elements.get(self.element) {
                    Some(&Arg::Type(element)) if !element.is_dependent => {
                        self.ty(store.qualified(element, p.quals), a, flags)
                    }
                    element => Ok(element.is_some()),
                };
            }
            _ => {}
        }
        let quals_match = p.quals == a.quals
            || may_add_quals && includes(p.quals, a.quals)
            || flags.contains(DeductionFlags::LESS_QUALIFIED) && a.quals.contains(p.quals);
        if !quals_match {
            return Ok(false);
        }
        if !p.is_dependent && p.bare() == a.bare() {
            return Ok(true);
        }
        let below = flags & DeductionFlags::QUALIFICATION;
        let in_pointee = below | (flags & DeductionFlags::NOEXCEPT);
        match (p.kind, a.kind) {
            (K::Pointer(p), K::Pointer(a)) if p.is_pointer() => self.ty(p, a, below),
            (K::Pointer(p), K::Pointer(a)) => self.ty(p, a, in_pointee | (flags & DeductionFlags::DERIVED)),
            (K::LvalueReference(p), K::LvalueReference(a))
            | (K::RvalueReference(p), K::RvalueReference(a))
            | (K::Complex(p), K::Complex(a))
            | (K::Atomic(p), K::Atomic(a)) => self.ty(p, a, EXACT),
            (K::MemberPointer { class, pointee }, _) if let Some((a_class, a)) = a.member_pointer() => {
                Ok(self.ty(pointee, a, in_pointee)? && self.ty(class, a_class, EXACT)?)
            }
            (K::Array(p, p_bound), K::Array(a, a_bound)) => {
                Ok(self.ty(p, a, flags - DeductionFlags::DERIVED)? && self.bound(p_bound, a_bound))
            }
            (K::Vector { .. }, K::Vector { .. }) if let [Some(p), Some(a)] = [p, a].map(Type::vector) => {
                Ok(p.is_extended == a.is_extended
                    && self.ty(p.element, a.element, EXACT)?
                    && (!p.is_extended || self.bound(p.length, a.length)))
            }
            (K::Function(p), K::Function(a)) => self.function(p, a, flags),
            (K::Specialization(template, args), _) => self.specialization(template, args, a, flags),
            _ => Ok(false),
        }
    }

    pub fn function(&mut self, p: &FunctionType<'a>, a: &FunctionType<'a>, flags: DeductionFlags) -> Answer<'a, bool> {
        let throwing_matches = match (p.throwing, a.throwing) {
            (Throwing::Unless(&Symbolic::Param(param)), Throwing::Unless(condition)) => {
                self.assign(param, Arg::Symbolic(condition))
            }
            (Throwing::Unless(&Symbolic::Param(param)), a) => {
                let (ty, value) = (self.sema.bool(), a == Throwing::Never);
                self.assign(param, templates::integer_argument(self.sema, ty, value.into()))
            }
            (Throwing::Unless(_), _) => true,
            (p, a) => p == a || flags.contains(DeductionFlags::NOEXCEPT),
        };
        let is_alike =
            (p.is_variadic, p.quals, p.reference, p.convention) == (a.is_variadic, a.quals, a.reference, a.convention);
        let is_alike =
            is_alike && (p.is_noreturn == a.is_noreturn || a.is_noreturn && flags.contains(DeductionFlags::NOEXCEPT));
        Ok(throwing_matches
            && is_alike
            && self.ty(p.result, a.result, EXACT)?
            && self.types(p.parameters, a.parameters)?)
    }

    pub fn types(&mut self, p: &[Type<'a>], a: &[Type<'a>]) -> Answer<'a, bool> {
        let as_args = |types: &[Type<'a>]| types.iter().map(|&ty| Arg::Type(ty)).collect::<Few<_>>();
        self.list(&as_args(p), &as_args(a))
    }

    pub fn bound(&mut self, p: Bound<'a>, a: Bound<'a>) -> bool {
        match (p, a) {
            (Bound::Dependent(&Symbolic::Param(param)), Bound::Fixed(length)) => {
                let length = templates::integer_argument(self.sema, self.sema.size_type(), length.into());
                self.assign(param, length)
            }
            (Bound::Dependent(&Symbolic::Param(param)), Bound::Dependent(length)) => {
                self.assign(param, Arg::Symbolic(length))
            }
            (Bound::Dependent(_), Bound::Fixed(_) | Bound::Dependent(_)) => true,
            _ => p == a,
        }
    }

    fn specialization(
        &mut self,
        template: TemplateName<'a>,
        args: Args<'a>,
        a: Type<'a>,
        flags: DeductionFlags,
    ) -> Answer<'a, bool> {
        let class = match a.kind {
            TypeKind::Specialization(other, other_args) => {
                return Ok(self.template(template, other) && self.arguments(args, other_args)?);
            }
            TypeKind::Class(class) => class,
            _ => return Ok(false),
        };
        if !flags.contains(DeductionFlags::DERIVED) {
            return self.class(template, args, class);
        }
        let mut direct = self.clone();
        if direct.class(template, args, class)? {
            *self = direct;
            return Ok(true);
        }
        // A base of another base that matches does not count, [temp.deduct.call].
        let mut matches: Vec<(Decl<'a>, Self)> = Vec::new();
        for base in classes::all_bases(self.sema, class)? {
            let mut trial = self.clone();
            if matches.iter().all(|(known, _)| *known != base.class) && trial.class(template, args, base.class)? {
                matches.push((base.class, trial));
            }
        }
        let mut chosen = None;
        for (base, trial) in &matches {
            let hides =
                |&(other, _): &(Decl<'a>, Self)| Ok(other != *base && classes::is_base_of(self.sema, *base, other)?);
            if !any(&matches, hides)? && chosen.replace(trial).is_some() {
                return Ok(false);
            }
        }
        Ok(chosen.map(|trial| *self = trial.clone()).is_some())
    }

    fn class(&mut self, template: TemplateName<'a>, args: Args<'a>, class: Decl<'a>) -> Answer<'a, bool> {
        let Some((other, other_args)) = class.specializes else {
            return Ok(false);
        };
        if !self.template(template, TemplateName::Decl(other)) {
            return Ok(false);
        }
        // A template template parameter may leave arguments to their defaults; the result is checked afterwards.
        let (count, actual) = (flattened(args).count(), flattened(other_args).collect::<Few<_>>());
        if template.is_dependent()
            && count < actual.len()
            && !args.iter().any(|arg| arg.is_expansion())
            && self.sema.dialect.abi_version >= 17
        {
            let written: Few<_> = actual[..count].iter().map(|&arg| Written::Arg(arg)).collect();
            let (sema, site) = (self.sema, Site::new(self.sema.global, class.at));
            let with_defaults = || templates::all_arguments(sema, templates::template(sema, other)?, &written, site);
            return Ok(sema.probe(with_defaults)?.flatten() == Some(other_args) && self.list(args, &actual[..count])?);
        }
        self.arguments(args, other_args)
    }

    fn template(&mut self, p: TemplateName<'a>, a: TemplateName<'a>) -> bool {
        match p {
            TemplateName::Param(param) => self.assign(param, Arg::Template(self.sema.alloc(a))),
            TemplateName::Member(..) => true,
            TemplateName::Decl(_) => p == a,
        }
    }

    pub fn arguments(&mut self, p: Args<'a>, a: Args<'a>) -> Answer<'a, bool> {
        if p.iter().chain(a).any(|arg| matches!(arg, Arg::Pack(_))) {
            return self.list(&flattened(p).collect::<Few<_>>(), &flattened(a).collect::<Few<_>>());
        }
        self.list(p, a)
    }

    fn list(&mut self, p: &[Arg<'a>], a: &[Arg<'a>]) -> Answer<'a, bool> {
        // An expansion that is not last makes the whole list a non-deduced context.
        if p.iter().rev().skip(1).any(|arg| arg.is_expansion()) {
            return Ok(true);
        }
        for (index, &p) in p.iter().enumerate() {
            if p.is_expansion() {
                let (pattern, rest) = (pattern_of(p), a.get(index..).unwrap_or_default());
                return self.expansion(pattern, rest.len(), |deducer, index| {
                    let is_match = deducer.argument(pattern, pattern_of(rest[index]))?;
                    Ok(is_match.then_some(rest[index].is_expansion()))
                });
            }
            match a.get(index) {
                Some(&a) if !a.is_expansion() && self.argument(p, a)? => {}
                _ => return Ok(false),
            }
        }
        Ok(a[p.len()..].iter().all(|rest| rest.is_expansion()))
    }

    fn argument(&mut self, p: Arg<'a>, a: Arg<'a>) -> Answer<'a, bool> {
        Ok(match (p, a) {
            (Arg::Type(p), Arg::Type(a)) => self.ty(p, a, EXACT)?,
            (Arg::Template(&p), Arg::Template(&a)) => self.template(p, a),
            (Arg::Symbolic(&Symbolic::Param(param)), _) if let Some(ty) = integer_type(a) => {
                self.assign_integer(param, a, ty)
            }
            (Arg::Symbolic(&Symbolic::Param(param)), Arg::Value(_) | Arg::Symbolic(_)) => self.assign(param, a),
            (Arg::Symbolic(_), Arg::Value(_) | Arg::Symbolic(_)) => true,
            _ => is_same(p, a),
        })
    }

    /// Deduces the packs of a pattern from `count` elements. `element` says whether one is itself an expansion, or
    /// nothing if it does not match.
    pub fn expansion(
        &mut self,
        pattern: Arg<'a>,
        count: usize,
        mut element: impl FnMut(&mut Self, usize) -> Answer<'a, Option<bool>>,
    ) -> Answer<'a, bool> {
        let mut packs: Few<(usize, Option<Arg<'a>>, Vec<Arg<'a>>)> = Few::new();
        for param in self.params(pattern, Uses::Unexpanded) {
            if packs.iter().all(|(known, ..)| *known != param) && self.formals[param].is_pack {
                packs.push((param, self.slots[param], Vec::new()));
            }
        }
        let (outer, typed) = (self.element, self.integer_types.len());
        for index in 0..count {
            self.element = index;
            packs.iter().for_each(|(param, ..)| self.slots[*param] = None);
            let Some(is_open) = element(self, index)? else {
                return Ok(false);
            };
            for (param, _, elements) in &mut packs {
                let Some(arg) = self.slots[*param] else { continue };
                elements.push(if is_open {
                    templates::expansion_of(self.sema, arg)
                } else {
                    arg
                });
            }
        }
        self.element = outer;
        for (param, earlier, elements) in packs {
            let pack = (elements.len() == count).then(|| Arg::Pack(self.sema.slice(&elements)));
            if earlier.zip(pack).is_some_and(|(earlier, pack)| !is_same(earlier, pack)) {
                return Ok(false);
            }
            let is_typed_here = self.integer_types[typed..].iter().any(|&(known, _)| known == param);
            self.slots[param] = if is_typed_here {
                pack.or(earlier)
            } else {
                earlier.or(pack)
            };
        }
        Ok(true)
    }

    /// The indices of this template's parameters in an argument.
    pub(super) fn params(&self, arg: Arg<'a>, uses: Uses) -> Few<usize> {
        let mut params = Few::new();
        each_param(arg, uses, &mut |param| {
            if param.depth == self.depth && (param.index as usize) < self.slots.len() {
                params.push(param.index as usize);
            }
        });
        params
    }
}

pub(crate) fn integer_type(arg: Arg<'_>) -> Option<Type<'_>> {
    match arg {
        Arg::Value(constant) if matches!(constant.value, Value::Integer(_)) => Some(constant.ty),
        _ => None,
    }
}

/// Whether two deduced arguments agree. Integers are compared by value, since one may come from an array's bound.
pub(crate) fn is_same<'a>(first: Arg<'a>, second: Arg<'a>) -> bool {
    match (first, second) {
        (Arg::Value(a), Arg::Value(b)) => a.value == b.value,
        (Arg::Pack(a), Arg::Pack(b)) => a.len() == b.len() && a.iter().zip(b).all(|(&a, &b)| is_same(a, b)),
        _ => first == second,
    }
}

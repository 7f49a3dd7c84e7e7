//! \[dcl.init.aggr\] Aggregate initialization, with brace elision and designators. One cursor moves through the list
//! while the elements are visited depth first.
//!
//! ```cpp
//! struct Point { int x, y; }; struct Line { Point from, to; int width = 1; };
//! Line line{1, 2, Point{3}};  // `from` takes two initializers, and `to` takes one
//! Line lines[] = {[1].to.x = 1, 2, [1].from.y = 3};  // [C99] `2` goes on from the last designator, to `to.y`
//! ```

use usn_base::Symbol;
use usn_model::{Answer, Base, Bound, Decl, DeclFlags, Expr, ExprKind, Type, TypeKind};

use super::initialization::{self, Style};
use super::list;
use crate::context::{ExprResult, Sema, Site};
use crate::value::{self, Designator, List, Operand};
use crate::{classes, conversion, lookup, properties, types, variables};

/// The highest index that a designator may have.
const LAST_INDEX: i128 = 1 << 20;

/// One list whose initializers are being used up: Clang's `InitListChecker`.
struct Cursor<'c, 'a> {
    sema: &'c Sema<'a>,
    site: Site<'a>,
    /// What is still to be used.
    rest: List<'a>,
    /// How many of the next initializer's designators have been followed.
    followed: usize,
    /// Parentheses neither elide braces nor forbid narrowing.
    is_braced: bool,
}

/// What the list has given a subobject so far, which a later designator may add to: Clang's structured list.
#[derive(Clone, Default)]
enum Given<'a> {
    #[default]
    Nothing,
    Whole(&'a Expr<'a>),
    /// By the index of the element, or among the bases and then the fields.
    Parts(Vec<Given<'a>>),
}

/// The elements of an aggregate.
#[derive(Clone, Copy)]
enum Shape<'a> {
    Array(Type<'a>, Bound<'a>),
    Record(&'a [Base<'a>], &'a [Decl<'a>]),
    Union(&'a [Decl<'a>]),
}

/// Initializes an aggregate from a list that stands in braces, or else in parentheses.
pub(super) fn from_list<'a>(
    sema: &Sema<'a>,
    ty: Type<'a>,
    rest: List<'a>,
    is_braced: bool,
    site: Site<'a>,
) -> ExprResult<'a> {
    let (mut cursor, mut parts) = (Cursor::new(sema, rest, is_braced, site), Vec::new());
    cursor.aggregate(ty, &mut parts, true)?;
    if !cursor.is_done() {
        return sema.ill(site.at, "there are too many initializers for `{}`", ty);
    }
    completed(sema, ty, parts, site)
}

/// How many of the first initializers of a braced list one element takes.
pub(crate) fn initializers_taken<'a>(
    sema: &Sema<'a>,
    ty: Type<'a>,
    list: List<'a>,
    site: Site<'a>,
) -> Answer<'a, usize> {
    let mut cursor = Cursor::new(sema, list, true, site);
    cursor.element(ty, &mut Given::Nothing)?;
    Ok(list.elements.len() - cursor.rest.elements.len())
}

impl<'a> Shape<'a> {
    fn of(sema: &Sema<'a>, ty: Type<'a>, site: Site<'a>) -> Answer<'a, Self> {
        Ok(match ty.kind {
            TypeKind::Class(class) if class.has(DeclFlags::UNION) => Self::Union(classes::fields(sema, class)?),
            TypeKind::Class(class) => Self::Record(classes::bases(sema, class)?, classes::fields(sema, class)?),
            TypeKind::Array(element, length) | TypeKind::Vector { element, length, .. } => Self::Array(element, length),
            TypeKind::Complex(element) => Self::Array(element, Bound::Fixed(2)),
            _ => return sema.ill(site.at, "`{}` is not an aggregate", ty),
        })
    }

    fn length(self) -> usize {
        match self {
            Self::Array(_, Bound::Fixed(length)) => length as usize,
            Self::Array(..) => usize::MAX,
            Self::Record(bases, fields) => bases.len() + fields.len(),
            Self::Union(fields) => fields.len(),
        }
    }

    fn field(self, index: usize) -> Option<Decl<'a>> {
        match self {
            Self::Array(..) => None,
            Self::Record(bases, fields) => fields.get(index.checked_sub(bases.len())?).copied(),
            Self::Union(fields) => fields.get(index).copied(),
        }
    }

    fn type_at(self, sema: &Sema<'a>, index: usize) -> Answer<'a, Type<'a>> {
        match self {
            Self::Array(element, _) => Ok(element),
            Self::Record(bases, _) if index < bases.len() => Ok(types::class_type(sema, bases[index].class)),
            Self::Record(bases, fields) => types::of_decl(sema, fields[index - bases.len()]),
            Self::Union(fields) => types::of_decl(sema, fields[index]),
        }
    }
}

impl<'c, 'a> Cursor<'c, 'a> {
    fn new(sema: &'c Sema<'a>, rest: List<'a>, is_braced: bool, site: Site<'a>) -> Self {
        Self {
            sema,
            site,
            rest,
            followed: 0,
            is_braced,
        }
    }

    fn is_done(&self) -> bool {
        self.rest.elements.is_empty()
    }

    fn designator(&self) -> Option<Designator> {
        self.rest.designators.first()?.get(self.followed).copied()
    }

    /// Gives initializers to the elements in turn. A new designation belongs to the aggregate that has the braces.
    #[usn_base::recursive]
    fn aggregate(&mut self, ty: Type<'a>, parts: &mut Vec<Given<'a>>, has_braces: bool) -> Answer<'a, ()> {
        let (shape, count) = (Shape::of(self.sema, ty, self.site)?, self.rest.elements.len());

        let (is_union, mut next) = (matches!(shape, Shape::Union(_)), 0);
        while !self.is_done() {
            let (first, last) = match self.designator() {
                Some(designator) if has_braces || self.rest.elements.len() == count => {
                    self.follow(designator, ty, shape)?
                }
                None if shape.field(next).is_some_and(Decl::is_padding) => {
                    next += 1;
                    continue;
                }
                None if next < shape.length() => (next, next),
                _ => break,
            };
            // Clang takes fields out of order only as an extension.
            if has_braces && ty.is_class() && first + 1 < next && self.sema.is_probing.get() {
                return self
                    .sema
                    .ill(self.site.at, "the designators are not in the order of `{}`", ty);
            }
            if is_union && parts.len() != first + 1 && !parts.is_empty() {
                return self.refuse_override();
            }
            parts.resize_with(parts.len().max(last + 1), Given::default);
            let (rest, followed, element) = (self.rest, self.followed, shape.type_at(self.sema, first)?);
            for part in &mut parts[first..=last] {
                (self.rest, self.followed) = (rest, followed);
                self.element(element, part)?;
            }
            next = if is_union { shape.length() } else { last + 1 };
        }
        Ok(())
    }

    /// The first and the last element that a designator names. For a member of an anonymous field that is the field,
    /// and the designator is left to be followed within it.
    fn follow(&mut self, designator: Designator, ty: Type<'a>, shape: Shape<'a>) -> Answer<'a, (usize, usize)> {
        let Self { sema, site, .. } = *self;
        self.followed += 1;
        match (designator, shape) {
            (Designator::Elements(first, last), _)
                if last > LAST_INDEX || first != last && self.designator().is_some() =>
            {
                sema.gap(site.at, "this array designator is not supported", ())
            }
            (Designator::Elements(first, last), Shape::Array(..))
                if ty.is_array() && (0..=last).contains(&first) && (last as usize) < shape.length() =>
            {
                Ok((first as usize, last as usize))
            }
            (Designator::Field(name), Shape::Record(_, fields) | Shape::Union(fields))
                if let Some(index) = designated(sema, fields, name, site)? =>
            {
                self.followed -= usize::from(fields[index].has(DeclFlags::ANONYMOUS));
                let index = shape.length() - fields.len() + index;
                Ok((index, index))
            }
            _ => sema.ill(site.at, "this designator names no element of `{}`", ty),
        }
    }

    /// Initializes one element, or the part of it that the designators go on to.
    fn element(&mut self, ty: Type<'a>, given: &mut Given<'a>) -> Answer<'a, ()> {
        let (sema, site, operand) = (self.sema, self.site, self.rest.elements[0]);
        if self.designator().is_some() || self.elides_braces(ty)? {
            let count = self.rest.elements.len();
            let mut parts = match std::mem::take(given) {
                Given::Nothing => Vec::new(),
                Given::Parts(parts) => parts,
                Given::Whole(_) => return self.refuse_override(),
            };
            self.aggregate(ty, &mut parts, false)?;
            if self.rest.elements.len() == count {
                return initialization::inconvertible(sema, ty, site);
            }
            *given = Given::Parts(parts);
            return Ok(());
        }
        self.rest.elements = &self.rest.elements[1..];
        (self.rest.designators, self.followed) = (self.rest.designators.get(1..).unwrap_or_default(), 0);
        let value = initialization::by_copy(sema, ty, operand, site)?;
        if self.is_braced {
            conversion::check_narrowing(sema, value)?;
        }
        *given = Given::Whole(match *given {
            Given::Nothing => value,
            _ if sema.is_probing.get() => return sema.ill(site.at, "one `{}` has two initializers", ty),
            // What is overridden is not evaluated, but what it names is still instantiated.
            Given::Whole(old) if !ty.is_array() => {
                let kind = ExprKind::Conditional(value::boolean(sema, false, site.at), old, value);
                value::with_kind(sema, value, kind)
            }
            _ => return self.refuse_override(),
        });
        Ok(())
    }

    /// An element's braces are elided if it is an aggregate that the next initializer does not convert to.
    fn elides_braces(&self, ty: Type<'a>) -> Answer<'a, bool> {
        let sema = self.sema;
        Ok(match self.rest.elements[0] {
            Operand::List(_) => false,
            _ if !self.is_braced || self.followed > 0 || !properties::is_aggregate(sema, ty)? => false,
            Operand::Expr(expr) if ty.is_array() => initialization::string_initialize(sema, ty, expr).is_none(),
            Operand::Expr(expr) if ty.is_vector() => !expr.ty.is_vector(),
            operand => conversion::sequence(sema, ty, operand, true, self.site)?.is_none(),
        })
    }

    fn refuse_override(&self) -> Answer<'a, ()> {
        let message = "a designator that overrides a part of an earlier initializer is not supported";
        self.sema.gap(self.site.at, message, ())
    }
}

/// The aggregate with what was given, and with the elements that were left out.
#[usn_base::recursive]
fn completed<'a>(sema: &Sema<'a>, mut ty: Type<'a>, mut parts: Vec<Given<'a>>, site: Site<'a>) -> ExprResult<'a> {
    let shape = Shape::of(sema, ty, site)?;
    let element = |(index, given)| match (given, shape.field(index)) {
        (Given::Whole(value), _) => Ok(value),
        (Given::Parts(parts), _) => completed(sema, shape.type_at(sema, index)?, parts, site),
        (Given::Nothing, Some(field)) => omitted_field(sema, field, site),
        (Given::Nothing, None) => omitted(sema, shape.type_at(sema, index)?, site),
    };
    let mut filler = None;
    match shape {
        Shape::Union([]) => return Ok(value::typed(sema, ExprKind::Zero, ty, site.at)),
        Shape::Union(fields) => {
            // Empty braces choose the member that has a default initializer.
            let first = || fields.iter().position(|field| !field.is_padding());
            let mut index = parts.len().checked_sub(1).or_else(first).unwrap_or(0);
            for (position, &field) in fields.iter().enumerate().filter(|_| parts.is_empty()) {
                if variables::initial_syntax(sema, field)?.is_some() {
                    index = position;
                }
            }
            let value = element((index, parts.pop().unwrap_or_default()))?;
            return Ok(value::typed(sema, ExprKind::Union(fields[index], value), ty, site.at));
        }
        Shape::Record(..) => parts.resize_with(shape.length(), Given::default),
        Shape::Array(element, Bound::Unknown) => ty = sema.store.array(element, parts.len() as u64),
        Shape::Array(element, _) if parts.len() < shape.length() => filler = Some(omitted(sema, element, site)?),
        Shape::Array(..) => {}
    }
    let elements = sema.try_slice(parts.into_iter().enumerate().map(element))?;
    Ok(value::typed(
        sema,
        ExprKind::Aggregate { elements, filler },
        ty,
        site.at,
    ))
}

/// The field with this name, or the anonymous member that has it.
fn designated<'a>(sema: &Sema<'a>, fields: &[Decl<'a>], name: Symbol, site: Site<'a>) -> Answer<'a, Option<usize>> {
    for (index, &field) in fields.iter().enumerate() {
        if field.identifier() == Some(name) {
            return Ok(Some(index));
        }
        if field.has(DeclFlags::ANONYMOUS)
            && let Some(class) = types::of_decl(sema, field)?.class()
            && lookup::has_member(sema, class, name, site.at)?
        {
            return Ok(Some(index));
        }
    }
    Ok(None)
}

fn omitted_field<'a>(sema: &Sema<'a>, field: Decl<'a>, site: Site<'a>) -> ExprResult<'a> {
    let ty = types::of_decl(sema, field)?;
    if variables::initial_syntax(sema, field)?.is_some() {
        Ok(value::typed(sema, ExprKind::Default(field), ty, site.at))
    } else {
        omitted(sema, ty, site)
    }
}

/// An element with no initializer is copy-initialized from `{}`.
fn omitted<'a>(sema: &Sema<'a>, ty: Type<'a>, site: Site<'a>) -> ExprResult<'a> {
    if !ty.innermost_element().is_class() {
        return initialization::value_initialize(sema, ty, site);
    }
    list::initialize(sema, ty, sema.alloc(List::new(&[], site.at)), Style::Copy, site)
}

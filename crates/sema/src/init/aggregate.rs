//! \[dcl.init.aggr\] Aggregate initialization, with brace elision and designators. One cursor moves through the list
//! while the elements are visited depth first.
//!
//! ```cpp
//! struct Point { int x, y; }; struct Line { Point from, to; int width = 1; };
//! Line line{1, 2, Point{3}};  // `from` takes two initializers, and `to` takes one
//! ```

use usn_base::Symbol;
use usn_model::{Answer, Bound, Decl, DeclFlags, Expr, ExprKind, Name, Type, TypeKind};

use super::initialization::{self, Style};
use super::list;
use crate::context::{ExprResult, Few, Sema, Site};
use crate::value::{self, List, Operand};
use crate::{classes, conversion, lookup, properties, types, variables};

/// One list whose initializers are being used up: Clang's `InitListChecker`.
struct Cursor<'c, 'a> {
    sema: &'c Sema<'a>,
    site: Site<'a>,
    /// What is still to be used.
    rest: List<'a>,
    /// Parentheses neither elide braces nor forbid narrowing.
    is_braced: bool,
}

/// Initializes an aggregate from a list that stands in braces, or else in parentheses.
pub(super) fn from_list<'a>(
    sema: &Sema<'a>,
    ty: Type<'a>,
    rest: List<'a>,
    is_braced: bool,
    site: Site<'a>,
) -> ExprResult<'a> {
    let mut cursor = Cursor {
        sema,
        site,
        rest,
        is_braced,
    };
    let value = cursor.aggregate(ty)?;
    if !cursor.is_done() {
        return sema.ill(site.at, "there are too many initializers for `{}`", ty);
    }
    Ok(value)
}

impl<'a> Cursor<'_, 'a> {
    fn is_done(&self) -> bool {
        self.rest.elements.is_empty()
    }

    fn designator(&self) -> Option<Symbol> {
        self.rest.designators.first().copied().flatten()
    }

    #[usn_base::recursive]
    fn aggregate(&mut self, ty: Type<'a>) -> ExprResult<'a> {
        let Self { sema, site, .. } = *self;
        let (element, bound) = match ty.kind {
            TypeKind::Class(class) if class.has(DeclFlags::UNION) => return self.union(ty, class),
            TypeKind::Class(class) => return self.record(ty, class),
            TypeKind::Array(element, length) | TypeKind::Vector { element, length, .. } => (element, length),
            TypeKind::Complex(element) => (element, Bound::Fixed(2)),
            _ => return sema.ill(site.at, "`{}` is not an aggregate", ty),
        };
        let length = match bound {
            Bound::Fixed(length) => length as usize,
            _ => usize::MAX,
        };
        let mut elements = Vec::with_capacity(self.rest.elements.len().min(length));
        while elements.len() < length && !self.is_done() && self.designator().is_none() {
            elements.push(self.next_element(element)?);
        }
        let (ty, filler) = match bound {
            Bound::Unknown => (sema.store.array(element, elements.len() as u64), None),
            _ if elements.len() < length => (ty, Some(omitted(sema, element, site)?)),
            _ => (ty, None),
        };
        let elements = sema.slice(&elements);
        Ok(value::typed(
            sema,
            ExprKind::Aggregate { elements, filler },
            ty,
            site.at,
        ))
    }

    fn record(&mut self, ty: Type<'a>, class: Decl<'a>) -> ExprResult<'a> {
        let Self { sema, site, .. } = *self;
        let (bases, fields) = (classes::bases(sema, class)?, classes::fields(sema, class)?);
        let mut given: Few<Option<&'a Expr<'a>>> = smallvec::smallvec![None; bases.len() + fields.len()];
        let mut next = 0;
        while !self.is_done() {
            if let Some(name) = self.designator() {
                let Some(index) = designated(sema, fields, name, site)? else {
                    break;
                };
                next = bases.len() + index;
            }
            given[next] = Some(match next.checked_sub(bases.len()).map(|index| fields.get(index)) {
                None => self.next_element(types::class_type(sema, bases[next].class))?,
                Some(None) => break,
                Some(Some(field)) if field.name == Name::Unnamed && !field.has(DeclFlags::ANONYMOUS) => {
                    next += 1;
                    continue;
                }
                Some(Some(&field)) => self.field(field)?,
            });
            next += 1;
        }
        let mut elements = Few::new();
        for (index, value) in given.into_iter().enumerate() {
            elements.push(match (value, index.checked_sub(bases.len())) {
                (Some(value), _) => value,
                (None, None) => omitted(sema, types::class_type(sema, bases[index].class), site)?,
                (None, Some(index)) => omitted_field(sema, fields[index], site)?,
            });
        }
        let (elements, filler) = (sema.slice(&elements), None);
        Ok(value::typed(
            sema,
            ExprKind::Aggregate { elements, filler },
            ty,
            site.at,
        ))
    }

    fn union(&mut self, ty: Type<'a>, class: Decl<'a>) -> ExprResult<'a> {
        let Self { sema, site, .. } = *self;
        let fields = classes::fields(sema, class)?;
        let mut index = match self.designator() {
            Some(name) => designated(sema, fields, name, site)?,
            None => Some(0),
        };
        // Empty braces choose the member that has a default initializer.
        for (position, &field) in fields.iter().enumerate().filter(|_| self.is_done()) {
            if variables::initial_syntax(sema, field)?.is_some() {
                index = Some(position);
            }
        }
        let Some(&field) = index.and_then(|index| fields.get(index)) else {
            return Ok(value::typed(sema, ExprKind::Zero, ty, site.at));
        };
        let value = match self.is_done() {
            true => omitted_field(sema, field, site)?,
            false => self.field(field)?,
        };
        Ok(value::typed(sema, ExprKind::Union(field, value), ty, site.at))
    }

    /// A designator names a member of an anonymous field, and never that field itself.
    fn field(&mut self, field: Decl<'a>) -> ExprResult<'a> {
        let ty = types::of_decl(self.sema, field)?;
        match self.designator() {
            Some(_) if field.has(DeclFlags::ANONYMOUS) => self.aggregate(ty),
            _ => self.next_element(ty),
        }
    }

    /// Initializes one element. Its braces are elided if it is an aggregate that the next initializer does not convert to.
    fn next_element(&mut self, ty: Type<'a>) -> ExprResult<'a> {
        let (sema, site, operand) = (self.sema, self.site, self.rest.elements[0]);
        let elides = match operand {
            Operand::List(_) => false,
            _ if !self.is_braced || self.designator().is_some() || !properties::is_aggregate(sema, ty)? => false,
            Operand::Expr(expr) if ty.is_array() => initialization::string_initialize(sema, ty, expr).is_none(),
            Operand::Expr(expr) if ty.is_vector() => !expr.ty.is_vector(),
            _ => conversion::sequence(sema, ty, operand, true, site)?.is_none(),
        };
        if elides {
            let before = self.rest.elements.len();
            let value = self.aggregate(ty)?;
            if self.rest.elements.len() == before {
                return initialization::inconvertible(sema, ty, site);
            }
            return Ok(value);
        }
        self.rest.elements = &self.rest.elements[1..];
        self.rest.designators = self.rest.designators.get(1..).unwrap_or_default();
        let value = initialization::by_copy(sema, ty, operand, site)?;
        if self.is_braced {
            conversion::check_narrowing(sema, value)?;
        }
        Ok(value)
    }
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

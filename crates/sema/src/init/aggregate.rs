//! \[dcl.init.aggr\] Aggregate initialization, with brace elision and designators. One cursor moves through the list
//! while the elements are visited depth first.
//!
//! ```cpp
//! struct Point { int x, y; }; struct Line { Point from, to; int width = 1; };
//! Line line{1, 2, Point{3}};  // `from` takes two initializers, and `to` takes one
//! ```

use usn_base::{Pos, Symbol};
use usn_model::{Answer, Bound, Decl, DeclFlags, Expr, ExprKind, Name, Type, TypeKind};
use usn_syntax::index::Key;

use super::initialization::{self, Style};
use super::list;
use crate::context::{Few, Sema, Site};
use crate::lookup::{self, LookupKind};
use crate::value::{self, List, Operand};
use crate::{classes, conversion, properties, types, variables};

/// The initializers that are still to be used.
struct Cursor<'c, 'a> {
    elements: &'c [Operand<'a>],
    designators: &'c [Option<Symbol>],
    /// Parentheses neither elide braces nor forbid narrowing.
    is_braced: bool,
}

impl<'a> Cursor<'_, 'a> {
    fn designator(&self) -> Option<Symbol> {
        self.designators.first().copied().flatten()
    }

    fn advance(&mut self) {
        self.elements = &self.elements[1..];
        self.designators = self.designators.get(1..).unwrap_or_default();
    }
}

pub(super) fn from_list<'a>(
    sema: &Sema<'a>,
    ty: Type<'a>,
    list: &List<'a>,
    site: Site<'a>,
) -> Answer<'a, &'a Expr<'a>> {
    let cursor = Cursor {
        elements: list.elements,
        designators: list.designators,
        is_braced: true,
    };
    whole_aggregate(sema, ty, cursor, site)
}

pub(super) fn from_parentheses<'a>(
    sema: &Sema<'a>,
    ty: Type<'a>,
    operands: &[Operand<'a>],
    site: Site<'a>,
) -> Answer<'a, &'a Expr<'a>> {
    let cursor = Cursor {
        elements: operands,
        designators: &[],
        is_braced: false,
    };
    whole_aggregate(sema, ty, cursor, site)
}

fn whole_aggregate<'a>(
    sema: &Sema<'a>,
    ty: Type<'a>,
    mut cursor: Cursor<'_, 'a>,
    site: Site<'a>,
) -> Answer<'a, &'a Expr<'a>> {
    let value = aggregate(sema, ty, &mut cursor, site)?;
    if cursor.elements.is_empty() {
        Ok(value)
    } else {
        sema.ill(site.at, "there are too many initializers for `{}`", ty)
    }
}

#[usn_base::recursive]
fn aggregate<'a>(
    sema: &Sema<'a>,
    ty: Type<'a>,
    cursor: &mut Cursor<'_, 'a>,
    site: Site<'a>,
) -> Answer<'a, &'a Expr<'a>> {
    let (element, bound) = match ty.kind {
        TypeKind::Class(class) if class.has(DeclFlags::UNION) => return union(sema, ty, class, cursor, site),
        TypeKind::Class(class) => return record(sema, ty, class, cursor, site),
        TypeKind::Array(element, length) | TypeKind::Vector { element, length, .. } => (element, length),
        TypeKind::Complex(element) => (element, Bound::Fixed(2)),
        _ => return sema.ill(site.at, "`{}` is not an aggregate", ty),
    };
    let length = match bound {
        Bound::Fixed(length) => length as usize,
        _ => usize::MAX,
    };
    let mut elements = Vec::with_capacity(cursor.elements.len().min(length));
    while elements.len() < length && !cursor.elements.is_empty() && cursor.designator().is_none() {
        elements.push(next_element(sema, element, cursor, site)?);
    }
    let (ty, filler) = match bound {
        Bound::Unknown => (sema.store.array(element, elements.len() as u64), None),
        _ if elements.len() < length => (ty, Some(omitted(sema, element, site)?)),
        _ => (ty, None),
    };
    Ok(from_elements(sema, ty, &elements, filler, site.at))
}

/// The filler initializes each element of an array that has no initializer of its own.
pub(super) fn from_elements<'a>(
    sema: &Sema<'a>,
    ty: Type<'a>,
    elements: &[&'a Expr<'a>],
    filler: Option<&'a Expr<'a>>,
    at: Pos,
) -> &'a Expr<'a> {
    let elements = sema.slice(elements);
    value::typed(sema, ExprKind::Aggregate { elements, filler }, ty, at)
}

fn record<'a>(
    sema: &Sema<'a>,
    ty: Type<'a>,
    class: Decl<'a>,
    cursor: &mut Cursor<'_, 'a>,
    site: Site<'a>,
) -> Answer<'a, &'a Expr<'a>> {
    let (bases, fields) = (classes::bases(sema, class)?, classes::fields(sema, class)?);
    let mut given: Few<Option<&'a Expr<'a>>> = smallvec::smallvec![None; bases.len() + fields.len()];
    let mut next = 0;
    while !cursor.elements.is_empty() {
        if let Some(name) = cursor.designator() {
            let Some(index) = designated(sema, fields, name, site)? else {
                break;
            };
            next = bases.len() + index;
        }
        let member = match next.checked_sub(bases.len()).map(|index| fields.get(index)) {
            None => types::class_type(sema, bases[next].class),
            Some(None) => break,
            Some(Some(field)) if field.name == Name::Unnamed && !field.has(DeclFlags::ANONYMOUS) => {
                next += 1;
                continue;
            }
            Some(Some(&field)) if field.has(DeclFlags::ANONYMOUS) && cursor.designator().is_some() => {
                given[next] = Some(aggregate(sema, types::of_decl(sema, field)?, cursor, site)?);
                next += 1;
                continue;
            }
            Some(Some(&field)) => types::of_decl(sema, field)?,
        };
        given[next] = Some(next_element(sema, member, cursor, site)?);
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
    Ok(from_elements(sema, ty, &elements, None, site.at))
}

fn union<'a>(
    sema: &Sema<'a>,
    ty: Type<'a>,
    class: Decl<'a>,
    cursor: &mut Cursor<'_, 'a>,
    site: Site<'a>,
) -> Answer<'a, &'a Expr<'a>> {
    let fields = classes::fields(sema, class)?;
    let mut index = match cursor.designator() {
        Some(name) => designated(sema, fields, name, site)?,
        None => Some(0),
    };
    // Empty braces choose the member that has a default initializer.
    for (position, &field) in fields.iter().enumerate().filter(|_| cursor.elements.is_empty()) {
        if variables::initial_syntax(sema, field)?.is_some() {
            index = Some(position);
        }
    }
    let Some(&field) = index.and_then(|index| fields.get(index)) else {
        return Ok(value::typed(sema, ExprKind::Zero, ty, site.at));
    };
    let value = match cursor.designator() {
        _ if cursor.elements.is_empty() => omitted_field(sema, field, site)?,
        Some(_) if field.has(DeclFlags::ANONYMOUS) => aggregate(sema, types::of_decl(sema, field)?, cursor, site)?,
        _ => next_element(sema, types::of_decl(sema, field)?, cursor, site)?,
    };
    Ok(value::typed(sema, ExprKind::Union(field, value), ty, site.at))
}

/// The field with this name, or the anonymous member that has it.
fn designated<'a>(sema: &Sema<'a>, fields: &[Decl<'a>], name: Symbol, site: Site<'a>) -> Answer<'a, Option<usize>> {
    for (index, &field) in fields.iter().enumerate() {
        if field.identifier() == Some(name) {
            return Ok(Some(index));
        }
        if field.has(DeclFlags::ANONYMOUS)
            && let Some(class) = types::of_decl(sema, field)?.class()
            && !lookup::in_class(sema, class, Key::Identifier(name), LookupKind::Any, site.at)?.is_nothing()
        {
            return Ok(Some(index));
        }
    }
    Ok(None)
}

/// Initializes one element. Its braces are elided if it is an aggregate that the next initializer does not convert to.
fn next_element<'a>(
    sema: &Sema<'a>,
    ty: Type<'a>,
    cursor: &mut Cursor<'_, 'a>,
    site: Site<'a>,
) -> Answer<'a, &'a Expr<'a>> {
    let operand = cursor.elements[0];
    let elides = match operand {
        Operand::List(_) => false,
        _ if !cursor.is_braced || cursor.designator().is_some() || !properties::is_aggregate(sema, ty)? => false,
        Operand::Expr(expr) if ty.is_array() => initialization::string_initialize(sema, ty, expr).is_none(),
        Operand::Expr(expr) if ty.is_vector() => !expr.ty.is_vector(),
        _ => conversion::sequence(sema, ty, operand, true, site)?.is_none(),
    };
    if elides {
        let before = cursor.elements.len();
        let value = aggregate(sema, ty, cursor, site)?;
        return if cursor.elements.len() < before {
            Ok(value)
        } else {
            initialization::inconvertible(sema, ty, site)
        };
    }
    cursor.advance();
    let value = initialization::by_copy(sema, ty, operand, site)?;
    if cursor.is_braced {
        conversion::check_narrowing(sema, value)?;
    }
    Ok(value)
}

fn omitted_field<'a>(sema: &Sema<'a>, field: Decl<'a>, site: Site<'a>) -> Answer<'a, &'a Expr<'a>> {
    let ty = types::of_decl(sema, field)?;
    if variables::initial_syntax(sema, field)?.is_some() {
        Ok(value::typed(sema, ExprKind::Default(field), ty, site.at))
    } else {
        omitted(sema, ty, site)
    }
}

/// An element with no initializer is copy-initialized from `{}`.
fn omitted<'a>(sema: &Sema<'a>, ty: Type<'a>, site: Site<'a>) -> Answer<'a, &'a Expr<'a>> {
    if !ty.innermost_element().is_class() {
        return initialization::value_initialize(sema, ty, site);
    }
    let empty = sema.alloc(List {
        elements: &[],
        designators: &[],
        at: site.at,
    });
    list::initialize(sema, ty, empty, Style::Copy, site)
}

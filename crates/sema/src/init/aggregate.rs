//! Aggregate initialization, \[dcl.init.aggr\], with brace elision and designators.

use crate::prelude::*;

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

impl<'a> Sema<'a> {
    pub(super) fn aggregate_from_list(
        &self,
        ty: Type<'a>,
        list: &List<'a>,
        site: Site<'a>,
    ) -> Answer<'a, &'a Expr<'a>> {
        self.whole_aggregate(
            ty,
            Cursor {
                elements: list.elements,
                designators: list.designators,
                is_braced: true,
            },
            site,
        )
    }

    pub(super) fn aggregate_from_parentheses(
        &self,
        ty: Type<'a>,
        operands: &[Operand<'a>],
        site: Site<'a>,
    ) -> Answer<'a, &'a Expr<'a>> {
        self.whole_aggregate(
            ty,
            Cursor {
                elements: operands,
                designators: &[],
                is_braced: false,
            },
            site,
        )
    }

    fn whole_aggregate(&self, ty: Type<'a>, mut cursor: Cursor<'_, 'a>, site: Site<'a>) -> Answer<'a, &'a Expr<'a>> {
        let value = self.aggregate(ty, &mut cursor, site)?;
        if cursor.elements.is_empty() {
            Ok(value)
        } else {
            self.ill(site.at, "there are too many initializers for `{}`", ty)
        }
    }

    fn aggregate(&self, ty: Type<'a>, cursor: &mut Cursor<'_, 'a>, site: Site<'a>) -> Answer<'a, &'a Expr<'a>> {
        let (element, bound) = match ty.kind {
            TypeKind::Class(class) if class.has(DeclFlags::UNION) => return self.union(ty, class, cursor, site),
            TypeKind::Class(class) => return self.record(ty, class, cursor, site),
            TypeKind::Array(element, length) | TypeKind::Vector { element, length, .. } => (element, length),
            TypeKind::Complex(element) => (element, Bound::Fixed(2)),
            _ => return self.ill(site.at, "`{}` is not an aggregate", ty),
        };
        let length = if let Bound::Fixed(length) = bound {
            length as usize
        } else {
            usize::MAX
        };
        let mut elements = Vec::with_capacity(cursor.elements.len().min(length));
        while elements.len() < length && !cursor.elements.is_empty() && cursor.designator().is_none() {
            elements.push(self.aggregate_element(element, cursor, site)?);
        }
        let ty = if bound == Bound::Unknown {
            self.store.array(element, elements.len() as u64)
        } else {
            ty
        };
        let filler = if bound != Bound::Unknown && elements.len() < length {
            Some(self.omitted(element, site)?)
        } else {
            None
        };
        Ok(self.typed(
            ExprKind::Aggregate {
                elements: self.slice(&elements),
                filler,
            },
            ty,
            site.at,
        ))
    }

    fn record(
        &self,
        ty: Type<'a>,
        class: Decl<'a>,
        cursor: &mut Cursor<'_, 'a>,
        site: Site<'a>,
    ) -> Answer<'a, &'a Expr<'a>> {
        let (bases, fields) = (self.bases(class)?, self.fields(class)?);
        let mut given: Few<Option<&'a Expr<'a>>> = smallvec::smallvec![None; bases.len() + fields.len()];
        let mut next = 0;
        while !cursor.elements.is_empty() {
            if let Some(name) = cursor.designator() {
                let Some(index) = self.designated(fields, name, site)? else {
                    break;
                };
                next = bases.len() + index;
            }
            let member = match next.checked_sub(bases.len()).map(|index| fields.get(index)) {
                None => self.class_type(bases[next].class),
                Some(None) => break,
                Some(Some(field)) if field.name == Name::Unnamed && !field.has(DeclFlags::ANONYMOUS) => {
                    next += 1;
                    continue;
                }
                Some(Some(&field)) if field.has(DeclFlags::ANONYMOUS) && cursor.designator().is_some() => {
                    given[next] = Some(self.aggregate(self.type_of(field)?, cursor, site)?);
                    next += 1;
                    continue;
                }
                Some(Some(&field)) => self.type_of(field)?,
            };
            given[next] = Some(self.aggregate_element(member, cursor, site)?);
            next += 1;
        }
        let mut elements = Few::new();
        for (index, value) in given.into_iter().enumerate() {
            elements.push(match (value, index.checked_sub(bases.len())) {
                (Some(value), _) => value,
                (None, None) => self.omitted(self.class_type(bases[index].class), site)?,
                (None, Some(index)) => self.omitted_field(fields[index], site)?,
            });
        }
        Ok(self.typed(
            ExprKind::Aggregate {
                elements: self.slice(&elements),
                filler: None,
            },
            ty,
            site.at,
        ))
    }

    fn union(
        &self,
        ty: Type<'a>,
        class: Decl<'a>,
        cursor: &mut Cursor<'_, 'a>,
        site: Site<'a>,
    ) -> Answer<'a, &'a Expr<'a>> {
        let fields = self.fields(class)?;
        let mut index = cursor
            .designator()
            .map_or(Ok(Some(0)), |name| self.designated(fields, name, site))?;
        for (position, &field) in fields.iter().enumerate().filter(|_| cursor.elements.is_empty()) {
            index = if self.initial_syntax(field)?.is_some() {
                Some(position)
            } else {
                index
            };
        }
        let Some(&field) = index.and_then(|index| fields.get(index)) else {
            return Ok(self.typed(ExprKind::Zero, ty, site.at));
        };
        let value = match cursor.designator() {
            _ if cursor.elements.is_empty() => self.omitted_field(field, site)?,
            Some(_) if field.has(DeclFlags::ANONYMOUS) => self.aggregate(self.type_of(field)?, cursor, site)?,
            _ => self.aggregate_element(self.type_of(field)?, cursor, site)?,
        };
        Ok(self.typed(ExprKind::Union(field, value), ty, site.at))
    }

    /// The field with this name, or the anonymous member that has it.
    fn designated(&self, fields: &[Decl<'a>], name: Symbol, site: Site<'a>) -> Answer<'a, Option<usize>> {
        for (index, &field) in fields.iter().enumerate() {
            let anonymous = if field.has(DeclFlags::ANONYMOUS) {
                self.type_of(field)?.class()
            } else {
                None
            };
            if field.identifier() == Some(name)
                || anonymous.map_or(Ok(false), |class| {
                    Ok(!self
                        .lookup_member(class, Key::Identifier(name), Wanted::Any, site.at)?
                        .is_nothing())
                })?
            {
                return Ok(Some(index));
            }
        }
        Ok(None)
    }

    fn aggregate_element(&self, ty: Type<'a>, cursor: &mut Cursor<'_, 'a>, site: Site<'a>) -> Answer<'a, &'a Expr<'a>> {
        let operand = cursor.elements[0];
        let elides = match operand {
            Operand::List(_) => false,
            _ if !cursor.is_braced || cursor.designator().is_some() || !self.is_aggregate(ty)? => false,
            Operand::Expr(expr) if ty.is_array() => self.string_initialize(ty, expr).is_none(),
            Operand::Expr(expr) if ty.is_vector() => !expr.ty.is_vector(),
            _ => self.sequence(ty, operand, true, site)?.is_none(),
        };
        if elides {
            let before = cursor.elements.len();
            let value = self.aggregate(ty, cursor, site)?;
            return if cursor.elements.len() < before {
                Ok(value)
            } else {
                self.inconvertible(ty, site)
            };
        }
        cursor.advance();
        let value = self.initialize(ty, operand, Style::Copy, site)?;
        if cursor.is_braced {
            self.check_narrowing(value)?;
        }
        Ok(value)
    }

    fn omitted_field(&self, field: Decl<'a>, site: Site<'a>) -> Answer<'a, &'a Expr<'a>> {
        let ty = self.type_of(field)?;
        if self.initial_syntax(field)?.is_some() {
            Ok(self.typed(ExprKind::Default(field), ty, site.at))
        } else {
            self.omitted(ty, site)
        }
    }

    fn omitted(&self, ty: Type<'a>, site: Site<'a>) -> Answer<'a, &'a Expr<'a>> {
        if !ty.innermost_element().is_class() {
            return self.value_initialize(ty, site);
        }
        self.list_initialize(
            ty,
            self.alloc(List {
                elements: &[],
                designators: &[],
                at: site.at,
            }),
            Style::Copy,
            site,
        )
    }
}

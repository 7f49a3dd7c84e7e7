//! What defaulted copies and comparisons do for each subobject, spelled out for constant evaluation,
//! \[class.copy.ctor\], \[class.copy.assign\] and \[class.compare.default\].

use crate::prelude::*;

/// The most elements that are spelled out for one array.
const ELEMENT_LIMIT: u64 = 1 << 16;

impl<'a> Sema<'a> {
    pub(crate) fn memberwise_steps(&self, function: Decl<'a>) -> Answer<'a, Exprs<'a>> {
        self.classes
            .steps
            .get_reentrant(function, || self.instantiating(function, || self.spell_steps(function)))
    }

    /// Before C++23, a defaulted constructor or assignment is `constexpr` only if all that it calls is,
    /// \[dcl.fct.def.default\].
    pub(crate) fn is_constexpr(&self, function: Decl<'a>) -> Answer<'a, bool> {
        let class = function
            .class()
            .filter(|_| function.has(DeclFlags::DEFAULTED) && self.dialect.standard < 2023);
        let Some(class) = class.filter(|_| function.has(DeclFlags::CONSTEXPR)) else {
            return Ok(function.has(DeclFlags::CONSTEXPR));
        };
        let steps: Few<_> = match function.name {
            Name::Constructor if self.bases(class)?.iter().any(|base| base.is_virtual) => return Ok(false),
            Name::Constructor => self
                .member_initializers(function)?
                .iter()
                .map(|&(MemberInit::Delegate(value) | MemberInit::Base(_, value) | MemberInit::Field(_, value))| value)
                .collect(),
            Name::Operator(Operator::Assign) if !self.is_literal_type(self.class_type(class))? => return Ok(false),
            Name::Operator(_) => self.memberwise_steps(function)?.into(),
            _ => Few::new(),
        };
        let site = Site {
            scope: self.member_scope(class)?,
            at: function.at,
        };
        steps
            .into_iter()
            .try_fold(true, |so_far, step| Ok(so_far && self.is_constexpr_step(step, site)?))
    }

    fn is_constexpr_step(&self, step: &'a Expr<'a>, site: Site<'a>) -> Answer<'a, bool> {
        match step.kind {
            ExprKind::Call { function, .. }
            | ExprKind::Construct {
                constructor: function, ..
            } => self.is_constexpr(function),
            ExprKind::Aggregate {
                elements: &[element, ..],
                ..
            }
            | ExprKind::Aggregate {
                filler: Some(element), ..
            } => self.is_constexpr_step(element, site),
            ExprKind::Convert(Conversion::Load, array) if array.ty.is_array() => {
                self.is_constexpr_step(self.element_copy(array, site)?, site)
            }
            ExprKind::Uninitialized => Ok(self.is_cxx20()),
            _ => Ok(true),
        }
    }

    fn spell_steps(&self, function: Decl<'a>) -> Answer<'a, Exprs<'a>> {
        let at = function.at;
        let unknown = || {
            self.gap(
                at,
                "the defaulted `{}` is not supported in a constant expression",
                function,
            )
        };
        let mut operands = Few::new();
        if let Some(class) = function.class().filter(|_| function.is_method()) {
            let ty = self
                .store
                .qualified(self.class_type(class), self.signature(function)?.quals);
            let this = self.typed(ExprKind::This, self.store.pointer(ty), at);
            operands.push(self.typed(ExprKind::Dereference(this), self.store.lvalue_reference(ty), at));
        }
        for &parameter in self.parameters(function)? {
            let ty = self.type_of(parameter)?;
            let reference = if ty.is_reference() {
                ty
            } else {
                self.store.lvalue_reference(ty)
            };
            operands.push(self.typed(ExprKind::Variable(parameter), reference, at));
        }
        let (Name::Operator(operator), &[left, right]) = (function.name, &operands[..]) else {
            return unknown();
        };
        let Some(class) = left.ty.class() else { return unknown() };
        let site = Site {
            scope: self.member_scope(class)?,
            at,
        };
        match operator {
            Operator::Assign if self.is_trivial(function)? => {
                let value = self.convert(Conversion::Load, right, right.ty.bare());
                return Ok(self.slice(&[self.alloc(Expr {
                    kind: ExprKind::Assign(left, value),
                    ..*left
                })]));
            }
            Operator::Assign | Operator::Equal | Operator::Spaceship => {}
            Operator::NotEqual => {
                let equal = self.binary(Operator::Equal, Operand::Expr(left), Operand::Expr(right), site)?;
                return Ok(self.slice(&[self.unary(Operator::Not, Operand::Expr(equal), false, site)?]));
            }
            _ => return unknown(),
        }
        let mut steps = Vec::new();
        for base in self.bases(class)? {
            let pair = [
                self.as_base(left, base.class, site)?,
                self.as_base(right, base.class, site)?,
            ];
            self.add_steps(operator, pair, site, &mut steps)?;
        }
        for &field in self
            .fields(class)?
            .iter()
            .filter(|it| it.name != Name::Unnamed || it.has(DeclFlags::ANONYMOUS))
        {
            self.add_steps(
                operator,
                [self.field_of(left, field)?, self.field_of(right, field)?],
                site,
                &mut steps,
            )?;
        }
        Ok(self.slice(&steps))
    }

    fn add_steps(
        &self,
        operator: Operator,
        [left, right]: [&'a Expr<'a>; 2],
        site: Site<'a>,
        steps: &mut Vec<&'a Expr<'a>>,
    ) -> Answer<'a, ()> {
        if left.ty.is_array() {
            let mut pairs = self.elements(left, site)?.into_iter().zip(self.elements(right, site)?);
            return pairs.try_for_each(|pair| self.add_steps(operator, pair.into(), site, steps));
        }
        let step = self.binary(operator, Operand::Expr(left), Operand::Expr(right), site)?;
        steps.push(if operator == Operator::Equal {
            self.condition(Operand::Expr(step), site)?
        } else {
            step
        });
        Ok(())
    }

    /// A defaulted constructor copies an array as a whole, unless its elements have a constructor to run.
    pub(crate) fn with_elements_copied(
        &self,
        constructor: Decl<'a>,
        members: &'a [MemberInit<'a>],
    ) -> Answer<'a, &'a [MemberInit<'a>]> {
        let source = |member: &MemberInit<'a>| match *member {
            MemberInit::Field(
                path,
                &Expr {
                    kind: ExprKind::Convert(Conversion::Load, array),
                    ty,
                    ..
                },
            ) if ty.is_array() && ty.innermost_element().is_class() => Some((path, array)),
            _ => None,
        };
        let Some(class) = constructor
            .class()
            .filter(|_| members.iter().any(|member| source(member).is_some()))
        else {
            return Ok(members);
        };
        let site = Site {
            scope: self.member_scope(class)?,
            at: constructor.at,
        };
        let spelled = members.iter().map(|member| match source(member) {
            Some((path, array)) => Ok(MemberInit::Field(path, self.copy_of(array, site)?)),
            None => Ok(*member),
        });
        Ok(self.slice(&spelled.collect::<Answer<Few<_>>>()?))
    }

    /// What copying an array does to each innermost element.
    pub(crate) fn element_copy(&self, array: &'a Expr<'a>, site: Site<'a>) -> Answer<'a, &'a Expr<'a>> {
        let innermost = self.alloc(Expr {
            ty: array.ty.innermost_element(),
            ..*array
        });
        self.initialize(
            self.store.unqualified(innermost.ty),
            Operand::Expr(innermost),
            Style::Direct,
            site,
        )
    }

    fn copy_of(&self, source: &'a Expr<'a>, site: Site<'a>) -> Answer<'a, &'a Expr<'a>> {
        let (ty, one) = (self.store.unqualified(source.ty), self.element_copy(source, site)?);
        match one.kind {
            _ if !ty.is_array() => Ok(one),
            ExprKind::Construct { constructor, .. } if constructor.has(DeclFlags::CONSTEXPR) => {
                let copies = self
                    .elements(source, site)?
                    .into_iter()
                    .map(|element| self.copy_of(element, site));
                let elements = self.slice(&copies.collect::<Answer<Vec<_>>>()?);
                Ok(self.typed(ExprKind::Aggregate { elements, filler: None }, ty, site.at))
            }
            // No evaluation gets past the first element.
            ExprKind::Construct { .. } => Ok(self.typed(
                ExprKind::Aggregate {
                    elements: &[],
                    filler: Some(one),
                },
                ty,
                site.at,
            )),
            _ => Ok(self.convert(Conversion::Load, source, ty)),
        }
    }

    /// Each has the value category of the array.
    fn elements(&self, array: &'a Expr<'a>, site: Site<'a>) -> Answer<'a, Vec<&'a Expr<'a>>> {
        let TypeKind::Array(_, Bound::Fixed(length @ ..=ELEMENT_LIMIT)) = array.ty.kind else {
            return self.gap(
                site.at,
                "`{}` is too long to be copied or compared element by element",
                array.ty,
            );
        };
        let element = |index: u64| {
            let index = Operand::Expr(self.integer(self.size_type(), index.into(), site.at));
            Ok(self.with_category(
                self.binary(Operator::Index, Operand::Expr(array), index, site)?,
                array.category,
            ))
        };
        (0..length).map(element).collect()
    }
}

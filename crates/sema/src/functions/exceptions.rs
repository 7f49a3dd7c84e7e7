//! What an expression may do: throw, \[except.spec\], or call something that is not trivial.

use crate::prelude::*;

/// Whether a test holds for an expression or one of its operands.
fn any_part<'a>(expr: &'a Expr<'a>, test: &impl Fn(&'a Expr<'a>) -> Answer<'a, bool>) -> Answer<'a, bool> {
    let mut result = test(expr);
    expr.for_each_operand(|operand| {
        if matches!(result, Ok(false)) {
            result = any_part(operand, test);
        }
    });
    result
}

impl<'a> Sema<'a> {
    pub(crate) fn is_nothrow(&self, function: Decl<'a>) -> Answer<'a, bool> {
        let compute = || match (self.info(function).source, self.suffix(function)?) {
            (Source::Inherited(base), _) if !self.is_nothrow(base)? => Ok(false),
            (_, Some(suffix)) if !matches!(suffix.noexcept, ast::Noexcept::Absent) => {
                Ok(self.throwing(suffix, self.prototype(function)?)? == Throwing::Never)
            }
            _ if self.is_defined_by_language(function) || function.name == Name::Destructor => {
                let operations = attempt(self.subobject_operations(function))?.unwrap_or_default();
                all(operations, |operation| Ok(!self.may_throw_in_making(operation)?))
            }
            _ => Ok(self.signature(function)?.throwing == Throwing::Never
                || matches!(function.name, Name::Operator(Operator::Delete | Operator::DeleteArray))),
        };
        self.functions.nothrow.get(
            function,
            || self.cycle(function),
            || self.instantiating(function, compute),
        )
    }

    pub(crate) fn may_throw(&self, expr: &'a Expr<'a>) -> Answer<'a, bool> {
        if self.may_throw_in_making(expr)? {
            return Ok(true);
        }
        let is_made = matches!(
            expr.kind,
            ExprKind::Call { .. }
                | ExprKind::IndirectCall { .. }
                | ExprKind::Construct { .. }
                | ExprKind::Aggregate { .. }
        );
        let Some(temporary) = expr.ty.class().filter(|_| is_made && !expr.is_glvalue()) else {
            return Ok(false);
        };
        Ok(self.is_complete(temporary)? && !self.is_nothrow(self.destructor(temporary)?)?)
    }

    /// Leaves out the destruction of the result, for an object that is no temporary.
    fn may_throw_in_making(&self, expr: &'a Expr<'a>) -> Answer<'a, bool> {
        let throws = match expr.kind {
            ExprKind::Call { function, .. }
            | ExprKind::Construct {
                constructor: function, ..
            }
            | ExprKind::Uses(function) => !self.is_nothrow(function)?,
            ExprKind::IndirectCall { pointer, .. } => match pointer.ty.kind {
                TypeKind::Pointer(pointee) | TypeKind::MemberPointer { pointee, .. } => pointee
                    .function()
                    .is_some_and(|function| function.throwing != Throwing::Never),
                _ => true,
            },
            ExprKind::Default(decl) => self
                .initializer(decl)?
                .map_or(Ok(false), |value| self.may_throw(value))?,
            ExprKind::Lambda(closure) => {
                !all(self.capture_initializers(closure)?, |value| Ok(!self.may_throw(value)?))?
            }
            ExprKind::Runtime(keyword, operands) => {
                keyword == sym::THROW
                    || keyword == sym::DYNAMIC_CAST && expr.is_glvalue()
                    || keyword == sym::NEW
                        && !matches!(operands.first().map(|first| first.kind), Some(ExprKind::Call { .. }))
            }
            _ => false,
        };
        let mut operands = Few::new();
        expr.for_each_operand(|operand| operands.push(operand));
        let is_new = matches!(expr.kind, ExprKind::Runtime(sym::NEW, _));
        Ok(throws
            || !all(operands, |operand| {
                Ok(!if is_new {
                    self.may_throw_in_making(operand)?
                } else {
                    self.may_throw(operand)?
                })
            })?)
    }

    pub(crate) fn is_trivial_expr(&self, expr: &'a Expr<'a>) -> Answer<'a, bool> {
        let is_involved = |part: &'a Expr<'a>| match part.kind {
            ExprKind::Call { function, .. }
            | ExprKind::Construct {
                constructor: function, ..
            }
            | ExprKind::Uses(function) => Ok(!self.is_trivial(function)?),
            kind => Ok(matches!(kind, ExprKind::IndirectCall { .. } | ExprKind::Default(_))),
        };
        Ok(!any_part(expr, &is_involved)?)
    }

    /// What initializes the exception object, \[except.throw\].
    pub(crate) fn thrown(&self, operand: &'a Expr<'a>, site: Site<'a>) -> Answer<'a, &'a Expr<'a>> {
        let ty = self.store.decayed(operand.ty);
        if self.is_probing.get() {
            self.require_complete(ty.pointee().filter(|pointee| !pointee.is_void()).unwrap_or(ty), site.at)?;
        }
        let is_local = matches!(operand.kind, ExprKind::Variable(variable) if variable.has(DeclFlags::AUTOMATIC));
        let operand = if is_local && ty.is_class() {
            self.with_category(operand, Category::Xvalue)
        } else {
            operand
        };
        self.initialize(ty, Operand::Expr(operand), Style::Copy, site)
    }
}

//! \[basic.def.odr\] The functions, variables and defaults that a typed expression uses.
//!
//! ```cpp
//! template <class T> struct Guard { ~Guard() { launch<T>(); } };
//! void f() { Guard<int>(); new Guard<long>; }  // only the temporary is destroyed
//! ```

use usn_base::{Operator, sym};
use usn_model::{Answer, Conversion, DeclKind, Expr, ExprKind};

use super::emission;
use super::reading::Reading;
use crate::body::Reader as _;
use crate::body::{self, Piece};
use crate::context::Site;
use crate::pending::{self, is_defined_elsewhere};
use crate::{classes, lambdas, special, variables};

/// How far code uses what it names, like Clang's `OdrUseContext`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum UseContext {
    Used,
    /// In a pattern or an unused default. Only what a constant expression could need is defined, \[expr.const\], but
    /// the default arguments and member initializers that it takes are instantiated in full.
    Formal,
    /// In a discarded statement, where those defaults and the initializers of variables count as discarded too.
    Discarded,
}

impl UseContext {
    /// That of a piece within such code.
    pub fn of(self, piece: Piece) -> Self {
        if piece.is_discarded { Self::Discarded } else { self }
    }
}

impl<'a> Reading<'_, '_, 'a> {
    /// Notes what an expression uses.
    pub fn evaluate(&mut self, expr: &'a Expr<'a>, context: UseContext) -> Answer<'a, ()> {
        if context == UseContext::Used {
            return self.uses_of(expr);
        }
        let first = self.uses.len();
        if !self.skips_dead_code() {
            self.uses_of(expr)?;
        }
        let (sema, named) = (self.searcher.sema, self.uses.split_off(first));
        for (decl, at) in named {
            let is_needed = match decl.kind {
                DeclKind::Function => special::is_constexpr(sema, decl)?,
                DeclKind::Variable => {
                    variables::is_potentially_constant(sema, decl)? || variables::has_deduced_type(sema, decl)?
                }
                kind => kind != DeclKind::Class,
            };
            if context == UseContext::Formal
                && decl.kind == DeclKind::Variable
                && !variables::is_potentially_constant(sema, decl)?
            {
                pending::mark_type_needed(sema, decl)?;
            } else if context == UseContext::Formal || decl.kind == DeclKind::Function {
                self.uses.extend(is_needed.then_some((decl, at)));
            } else if is_needed && self.searcher.discarded.insert(decl) {
                // Its initializer is instantiated only once, so a later use adds nothing.
                if decl.kind == DeclKind::Variable
                    && variables::has_deduced_type(sema, decl)?
                    && !self.uses.iter().any(|(used, _)| *used == decl)
                {
                    self.searcher.visited.insert(decl);
                }
                sema.in_frame(decl, at, false, || {
                    self.under(context, |reading| reading.initializer(decl))
                })?;
            }
        }
        Ok(())
    }

    /// Operands come before what is done with them.
    pub(super) fn uses_of(&mut self, expr: &'a Expr<'a>) -> Answer<'a, ()> {
        self.uses_without_destruction(expr)?;
        let class = expr.ty.innermost_element().class().filter(|_| !expr.is_glvalue());
        if let Some(class) = class.filter(|_| !matches!(expr.kind, ExprKind::Runtime(sym::DECLTYPE, _)))
            && self.searcher.class_carries(class)?
        {
            self.uses.push((class, expr.at));
        }
        Ok(())
    }

    /// Leaves out the destructor of the result.
    #[usn_base::recursive]
    pub(super) fn uses_without_destruction(&mut self, expr: &'a Expr<'a>) -> Answer<'a, ()> {
        let (mut outcome, dead) = (Ok(()), self.dead_operand(expr)?);
        expr.for_each_operand(|operand| {
            if dead.is_none_or(|dead| !std::ptr::eq(dead, operand)) {
                // `new` makes an object that it never destroys, [expr.new].
                let is_kept = matches!(expr.kind, ExprKind::Runtime(sym::NEW, _))
                    && matches!(operand.kind, ExprKind::Construct { .. } | ExprKind::Aggregate { .. })
                    && operand.ty.is_class();
                outcome = outcome.and_then(|()| match is_kept {
                    true => self.uses_without_destruction(operand),
                    false => self.uses_of(operand),
                });
            }
        });
        outcome?;
        let sema = self.searcher.sema;
        let used = match expr.kind {
            ExprKind::Call {
                function,
                object: Some(object),
                is_qualified: false,
                ..
            } if self.skips_dead_code() && emission::is_dispatched(sema, function, object)? => None,
            ExprKind::Call { function, .. }
            | ExprKind::Construct {
                constructor: function, ..
            }
            | ExprKind::Function(function)
            | ExprKind::Uses(function)
            | ExprKind::Default(function) => Some(function),
            // A pointer to a virtual function is only its place in the table.
            ExprKind::Constant(value) => match value.decl().filter(is_defined_elsewhere) {
                Some(method) if method.is_method() && classes::is_virtual(sema, method)? => None,
                named => named,
            },
            // Copying an array copies each element.
            ExprKind::Convert(Conversion::Load, array)
                if array.ty.is_array()
                    && let Some(element) = array.ty.innermost_element().class()
                    && self.searcher.class_carries(element)? =>
            {
                let site = Site::new(special::member_scope(sema, element)?, expr.at);
                return self.uses_of(special::element_copy(sema, array, site)?);
            }
            ExprKind::Variable(variable) => Some(variable).filter(is_defined_elsewhere),
            ExprKind::Runtime(sym::TYPEID, [polymorphic]) if !self.skips_dead_code() => polymorphic.ty.class(),
            ExprKind::Lambda(closure) if self.searcher.class_carries(closure)? => {
                for value in lambdas::capture_initializers(sema, closure)? {
                    self.uses_of(value)?;
                }
                None
            }
            _ => None,
        };
        self.uses.extend(used.map(|used| (used, expr.at)));

        Ok(())
    }

    /// The operand that a constant test keeps from being emitted.
    fn dead_operand(&self, expr: &'a Expr<'a>) -> Answer<'a, Option<&'a Expr<'a>>> {
        let holds = |test| Ok(body::folded(self.searcher.sema, test)?.map(|value| value != 0));
        Ok(match expr.kind {
            _ if !self.skips_dead_code() => None,
            ExprKind::Conditional(test, then, otherwise) => {
                holds(test)?.map(|holds| if holds { otherwise } else { then })
            }
            ExprKind::Binary(Operator::And, test, rest) => (holds(test)? == Some(false)).then_some(rest),
            ExprKind::Binary(Operator::Or, test, rest) => (holds(test)? == Some(true)).then_some(rest),
            _ => None,
        })
    }
}

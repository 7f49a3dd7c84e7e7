//! What typing instantiates in passing, in unevaluated operands too, \[temp.inst\].
//!
//! ```cpp
//! template <class T> auto plan() { launch<T>(); }
//! using Result = decltype(plan<int>());  // nothing calls it, and its body is instantiated
//! ```

use usn_syntax::index::enclosing_type;

use super::uses::is_defined_elsewhere;
use crate::classes::ClassBody;
use crate::prelude::*;

/// The search reads these in their turn.
#[derive(Default)]
pub(crate) struct Pending<'a> {
    /// Specializations of templates that may be entries.
    pub(super) entries: RefCell<Vec<(Decl<'a>, Pos)>>,
    /// What was instantiated for a result's type, for a constant expression or by being a template argument.
    pub(super) instantiated: RefCell<Vec<Decl<'a>>>,
    /// The variables whose initializers were instantiated only to give them a type.
    pub(super) deduced: RefCell<Vec<Decl<'a>>>,
    /// The classes that were instantiated.
    pub(super) classes: RefCell<Vec<Decl<'a>>>,
    pub(super) evaluations: RefCell<Vec<(Pos, Type<'a>)>>,
    /// Instantiated objects of class type with static storage.
    pub(super) objects: RefCell<Vec<Decl<'a>>>,
}

impl<'a> Sema<'a> {
    pub(crate) fn mark_declared(&self, function: Decl<'a>, at: Pos) -> Answer<'a, ()> {
        if !self.info(function).scope.is_dependent && self.launches_object(function)? {
            self.pending.entries.borrow_mut().push((function, at));
        }
        Ok(())
    }

    pub(crate) fn mark_instantiated(&self, decl: Decl<'a>) {
        if is_defined_elsewhere(&decl) && self.info(decl).scope.is_templated {
            self.pending.instantiated.borrow_mut().push(decl);
        }
    }

    /// A function or a variable that is a template argument is used, \[temp.arg.nontype\]. `site` is at the template's name.
    pub(crate) fn mark_argument(&self, named: Decl<'a>, site: Site<'a>) -> Answer<'a, ()> {
        let name = self.tokens.at(site.at);
        let is_type = name.is_identifier()
            && self
                .items(Key::Identifier(name))
                .any(|item| matches!(item.entry.kind, EntryKind::Class | EntryKind::Alias));
        let ty = enclosing_type(self.tokens, site.at + 2).filter(|_| is_type);
        if !site.scope.is_dependent && !ty.map_or(Ok(false), |ty| self.is_settled_type(ty, site.scope))? {
            self.mark_instantiated(named);
        }
        Ok(())
    }

    /// A constant expression instantiates each `constexpr` function that it names, reached or not, \[expr.const\].
    pub(crate) fn mark_constant_evaluated(&self, expr: &'a Expr<'a>) {
        if let ExprKind::Call { function, .. }
        | ExprKind::Construct {
            constructor: function, ..
        } = expr.kind
            && function.has(DeclFlags::CONSTEXPR)
        {
            self.mark_instantiated(function);
        }
        expr.for_each_operand(|operand| self.mark_constant_evaluated(operand));
    }

    /// A variable that is named where it is not used.
    pub(crate) fn mark_type_needed(&self, variable: Decl<'a>) -> Answer<'a, ()> {
        let info = self.info(variable);
        if matches!(info.source, Source::Entry(_))
            && info.scope.is_templated
            && !info.scope.is_dependent
            && self.has_deduced_type(variable)?
        {
            self.pending.deduced.borrow_mut().push(variable);
        }
        Ok(())
    }

    /// A local class is read where it stands.
    pub(crate) fn mark_class(&self, body: &ClassBody<'a>) {
        let is_instantiated = body.outer.is_templated && !body.outer.is_dependent;
        if is_instantiated && !self.is_shadow(body.class) && !body.class.ancestors().any(Decl::is_function) {
            self.pending.classes.borrow_mut().push(body.class);
        }
    }

    pub(crate) fn mark_variable(&self, variable: Decl<'a>, ty: Type<'a>) {
        let scope = self.info(variable).scope;
        if ty.is_class() && !variable.has(DeclFlags::AUTOMATIC) && scope.is_templated && !scope.is_dependent {
            self.pending.objects.borrow_mut().push(variable);
        }
    }

    pub(crate) fn mark_evaluation(&self, ty: Type<'a>, site: Site<'a>) {
        if !self.tokens.is_system(site.at) && !site.scope.is_dependent {
            self.pending.evaluations.borrow_mut().push((site.at, ty));
        }
    }
}

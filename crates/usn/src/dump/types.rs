//! The types in each definition. The lambdas that it holds and the specializations that it calls come after it.

use std::collections::VecDeque;

use rustc_hash::FxHashSet;
use usn_graph::is_instantiated;
use usn_model::{Action, Answer, Category, Decl, DeclFlags, DeclKind, Expr, ExprKind, Failure, Program};

use super::Listing;

struct Lister<'l, 's, 'a> {
    program: &'l dyn Program<'a>,
    listing: &'l mut Listing<'s>,
    waiting: VecDeque<Decl<'a>>,
    seen: FxHashSet<Decl<'a>>,
    failures: Vec<Failure<'a>>,
}

/// Lists all that can be typed, and gives the failures of the rest.
pub(super) fn list<'a>(program: &dyn Program<'a>, listing: &mut Listing) -> Vec<Failure<'a>> {
    let (waiting, seen, failures) = Default::default();
    let mut lister = Lister {
        program,
        listing,
        waiting,
        seen,
        failures,
    };
    for defined in program.own_definitions() {
        match defined {
            Ok(defined) => lister.enqueue(defined.decl),
            Err(failure) => lister.failures.push(failure),
        }
        while let Some(decl) = lister.waiting.pop_front() {
            let listed = lister.definition(decl);
            lister.failures.extend(listed.err());
        }
    }
    lister.failures
}

impl<'a> Lister<'_, '_, 'a> {
    fn enqueue(&mut self, decl: Decl<'a>) {
        if self.seen.insert(decl) {
            self.waiting.push_back(decl);
        }
    }

    fn definition(&mut self, decl: Decl<'a>) -> Answer<'a, ()> {
        let at = self.program.defined_at(decl)?;
        if !self.listing.shows(at) || self.program.tokens().is_system(at) {
            return Ok(());
        }
        let (name, ty) = (
            self.program.show_name(decl),
            self.program.show_type(self.program.type_of(decl)?),
        );
        let kind = if decl.is_function() { "function" } else { "variable" };
        self.listing.line(0, at, format_args!("{kind} {name}: {ty}"));
        for action in self
            .program
            .actions(decl)
            .into_iter()
            .filter(|action| !action.is_implied)
        {
            let listed = self.action(action, decl);
            self.failures.extend(listed.err());
        }
        Ok(())
    }

    fn action(&mut self, action: Action<'a>, owner: Decl<'a>) -> Answer<'a, ()> {
        let (variables, exprs) = action.parts?;
        for variable in variables.into_iter().filter(|&variable| variable != owner) {
            let ty = self.program.show_type(self.program.type_of(variable)?);
            self.listing.line(
                1,
                variable.at,
                format_args!("variable {}: {ty}", self.identifier(variable)),
            );
        }
        exprs.into_iter().try_for_each(|expr| self.full_expression(expr))
    }

    fn full_expression(&mut self, whole: &'a Expr<'a>) -> Answer<'a, ()> {
        let category = match whole.category {
            Category::Prvalue => "prvalue",
            Category::Lvalue => "lvalue",
            Category::Xvalue => "xvalue",
        };
        self.listing.line(
            1,
            whole.at,
            format_args!("{category}: {}", self.program.show_type(whole.ty)),
        );
        let mut operands = VecDeque::from([whole]);
        while let Some(expr) = operands.pop_front() {
            match expr.kind {
                ExprKind::Lambda(closure) => self.lambda(closure)?,
                ExprKind::Call { function, .. }
                | ExprKind::Construct {
                    constructor: function, ..
                } if is_instantiated(function) && !function.has(DeclFlags::IMPLICIT) => {
                    self.enqueue(function);
                }
                _ => {}
            }
            expr.for_each_operand(|operand| operands.push_back(operand));
        }
        Ok(())
    }

    fn lambda(&mut self, closure: Decl<'a>) -> Answer<'a, ()> {
        for capture in self.program.captures(closure)? {
            let name = capture.variable.map_or("this", |variable| self.identifier(variable));
            let ty = self.program.show_type(self.program.type_of(capture.field)?);
            self.listing.line(2, capture.at, format_args!("capture {name}: {ty}"));
        }
        let operator = self.program.call_operator(closure)?;
        if operator.kind == DeclKind::Function {
            self.enqueue(operator);
        }
        Ok(())
    }

    fn identifier(&self, variable: Decl<'a>) -> &'a str {
        variable
            .identifier()
            .map_or("(unnamed)", |name| self.program.tokens().text(name))
    }
}

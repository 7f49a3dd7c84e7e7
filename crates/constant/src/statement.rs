//! Statements, \[stmt.pre\]. A `switch` finds its label by walking its body with nothing running until the label is met.
//!
//! ```cpp
//! switch (n) { case 0: do { f(); case 1: g(); } while (--n > 0); }
//! ```

use usn_model::{Answer, Condition, Decl, DeclFlags, Expr, ExprKind, Stmt, StmtId};

use crate::evaluator::Evaluator;
use crate::memory::Datum;

/// How a statement ends.
pub(crate) enum Flow<'a> {
    Next,
    Break,
    Continue,
    Return(Datum<'a>),
}

/// The label that a `switch` is looking for.
#[derive(Clone, Copy)]
enum Label {
    Case(i128),
    Default,
}

impl<'a> Evaluator<'a, '_> {
    pub fn run(&mut self, statement: StmtId) -> Answer<'a, Flow<'a>> {
        self.scoped(|this| this.execute(statement, &mut None))
    }

    /// The value of GNU `({ … })` is that of its last statement.
    pub fn statement_expression(&mut self, block: StmtId) -> Answer<'a, Datum<'a>> {
        let Stmt::Block(statements) = self.program.statement(block)? else {
            return self.mismatch();
        };
        for (index, &statement) in statements.iter().enumerate() {
            if let (true, Stmt::Expr(last)) = (index + 1 == statements.len(), self.program.statement(statement)?) {
                return self.value(last);
            }
            if !matches!(self.execute(statement, &mut None)?, Flow::Next) {
                return self.not_constant("this jumps out of a statement expression", ());
            }
        }
        Ok(Datum::Indeterminate)
    }

    #[usn_base::recursive]
    fn execute(&mut self, statement: StmtId, sought: &mut Option<Label>) -> Answer<'a, Flow<'a>> {
        let statement = self.program.statement(statement)?;
        if !matches!(statement, Stmt::Case(..) | Stmt::Default) {
            self.count_step()?;
        }
        match statement {
            Stmt::Block(statements) => return self.scoped(|this| this.block(statements, sought)),
            Stmt::Declare(variables) => {
                for &variable in variables {
                    self.declare(variable, sought.is_none())?;
                }
            }
            Stmt::Loop {
                init,
                condition,
                step,
                body,
                tests_first,
            } => {
                return self.scoped(|this| {
                    this.start(init, sought)?;
                    this.repeat(condition, step, body, tests_first, sought)
                });
            }
            Stmt::Case(first, last)
                if let Some(Label::Case(value)) = *sought
                    && (first..=last).contains(&value) =>
            {
                *sought = None
            }
            Stmt::Default if let Some(Label::Default) = sought => *sought = None,
            Stmt::Case(..) | Stmt::Default => {}
            Stmt::If { then, otherwise, .. } if sought.is_some() => {
                let flow = self.execute(then, sought)?;
                let otherwise = otherwise.filter(|_| sought.is_some());
                return otherwise.map_or(Ok(flow), |other| self.execute(other, sought));
            }
            _ if sought.is_some() => {}
            Stmt::Expr(expr) => self.scoped(|this| this.value(expr).map(drop))?,
            Stmt::If {
                init,
                condition,
                then,
                otherwise,
            } => {
                return self.scoped(|this| {
                    this.start(init, sought)?;
                    let chosen = (this.test(condition)? != 0).then_some(then).or(otherwise);
                    chosen.map_or(Ok(Flow::Next), |chosen| this.execute(chosen, sought))
                });
            }
            Stmt::Switch { init, condition, body } => return self.scoped(|this| this.switch(init, condition, body)),
            Stmt::Break => return Ok(Flow::Break),
            Stmt::Continue => return Ok(Flow::Continue),
            Stmt::Goto => return self.not_constant("`goto` is not allowed in a constant expression", ()),
            Stmt::Return(expr) => return self.result(expr).map(Flow::Return),
        }
        Ok(Flow::Next)
    }

    fn block(&mut self, statements: &[StmtId], sought: &mut Option<Label>) -> Answer<'a, Flow<'a>> {
        for &statement in statements {
            match self.execute(statement, sought)? {
                Flow::Next => {}
                flow => return Ok(flow),
            }
        }
        Ok(Flow::Next)
    }

    /// Runs an init-statement. If it is a block, what that declares stays in scope.
    fn start(&mut self, init: Option<StmtId>, sought: &mut Option<Label>) -> Answer<'a, ()> {
        let Some(init) = init else { return Ok(()) };
        match self.program.statement(init)? {
            Stmt::Block(statements) => self.block(statements, sought).map(drop),
            _ => self.execute(init, sought).map(drop),
        }
    }

    fn declare(&mut self, variable: Decl<'a>, is_reached: bool) -> Answer<'a, ()> {
        if variable.has(DeclFlags::STATIC | DeclFlags::EXTERN | DeclFlags::THREAD_LOCAL) {
            if is_reached && !variable.has(DeclFlags::EXTERN) && self.program.constant_value(variable)?.is_none() {
                return self.not_constant("`{}` is a static variable", variable);
            }
            return Ok(());
        }
        let initializer = if is_reached {
            self.program.initializer(variable)?
        } else {
            None
        };
        if let Some(referent) = initializer.filter(|initializer| initializer.is_glvalue()) {
            let place = self.place(referent)?;
            self.frame.locals.push((variable, place));
            return Ok(());
        }
        let place = self.allocate(self.program.type_of(variable)?);
        self.frame.locals.push((variable, place.clone()));
        match initializer {
            // Only an aggregate or a `std::initializer_list` can keep a temporary alive.
            Some(list) if matches!(list.kind, ExprKind::Aggregate { .. } | ExprKind::InitializerList(_)) => {
                self.initialize(&place, list)
            }
            Some(initializer) => self.scoped(|this| this.initialize(&place, initializer)),
            None => Ok(()),
        }
    }

    fn test(&mut self, condition: Condition<'a>) -> Answer<'a, i128> {
        if let Some(variable) = condition.variable {
            self.declare(variable, true)?;
        }
        self.integer(condition.test)
    }

    fn switch(&mut self, init: Option<StmtId>, condition: Condition<'a>, body: StmtId) -> Answer<'a, Flow<'a>> {
        self.start(init, &mut None)?;
        for label in [Label::Case(self.test(condition)?), Label::Default] {
            let mut sought = Some(label);
            let flow = self.execute(body, &mut sought)?;
            if sought.is_none() {
                return Ok(if let Flow::Break = flow { Flow::Next } else { flow });
            }
        }
        Ok(Flow::Next)
    }

    fn repeat(
        &mut self,
        condition: Option<Condition<'a>>,
        step: Option<&'a Expr<'a>>,
        body: StmtId,
        tests_first: bool,
        sought: &mut Option<Label>,
    ) -> Answer<'a, Flow<'a>> {
        let mut tests = tests_first && sought.is_none();
        loop {
            let flow = self.scoped(|this| {
                if let Some(condition) = condition.filter(|_| tests)
                    && this.test(condition)? == 0
                {
                    return Ok(Flow::Break);
                }
                let flow = this.execute(body, sought)?;
                if let (Flow::Next | Flow::Continue, Some(step), None) = (&flow, step, &sought) {
                    this.value(step)?;
                }
                Ok(flow)
            })?;
            match flow {
                Flow::Return(_) => return Ok(flow),
                Flow::Next | Flow::Continue if sought.is_none() => tests = true,
                _ => return Ok(Flow::Next),
            }
        }
    }

    fn result(&mut self, expr: Option<&Expr<'a>>) -> Answer<'a, Datum<'a>> {
        match (expr, self.frame.result.clone()) {
            (Some(expr), Some(place)) => self.initialize(&place, expr).map(|()| Datum::Indeterminate),
            (Some(expr), None) => self.value(expr),
            (None, _) => Ok(Datum::Indeterminate),
        }
    }
}

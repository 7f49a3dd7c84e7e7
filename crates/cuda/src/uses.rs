//! The functions and the variables with static storage that one definition uses.

use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};
use usn_base::{Pos, sym};
use usn_model::{
    Address, AddressBase, Answer, Decl, DeclFlags, DeclKind, Expr, ExprKind, Failure, Name, Program, Quals, Space,
    Value,
};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Use<'a> {
    pub decl: Decl<'a>,
    pub at: Pos,
    /// Overload resolution chose it, which never accepts a function of the other side.
    pub is_resolved: bool,
    /// It is done while compiling, and leaves no code.
    pub is_folded: bool,
}

#[derive(Default)]
pub(crate) struct Contents<'a> {
    pub uses: Vec<Use<'a>>,
    pub variables: Vec<Decl<'a>>,
    pub closures: Vec<Decl<'a>>,
    /// Where typing failed, and why.
    pub failures: Vec<Failure<'a>>,
}

/// Reads each definition once.
pub(crate) struct Reader<'p, 'a> {
    program: &'p dyn Program<'a>,
    known: FxHashMap<Decl<'a>, Rc<Contents<'a>>>,
}

/// What holds for all the uses in an expression.
#[derive(Clone, Copy)]
struct Setting {
    may_be_resolved: bool,
    folds_calls: bool,
    destroys: bool,
}

impl<'p, 'a> Reader<'p, 'a> {
    pub fn new(program: &'p dyn Program<'a>) -> Self {
        Self {
            program,
            known: FxHashMap::default(),
        }
    }

    pub fn contents(&mut self, decl: Decl<'a>) -> Rc<Contents<'a>> {
        if let Some(known) = self.known.get(&decl) {
            return known.clone();
        }
        self.known.insert(decl, Rc::default());
        let mut contents = Contents::default();
        for action in self.program.actions(decl) {
            let read = action.parts.and_then(|(variables, exprs)| {
                let is_variable = decl.kind == DeclKind::Variable;
                let setting = Setting {
                    may_be_resolved: !(action.is_implied || is_variable && decl.class().is_some()),
                    folds_calls: !variables.is_empty() && variables.iter().all(|it| it.has(DeclFlags::CONSTEXPR))
                        || is_variable && self.is_initialized_early(decl)?,
                    destroys: !action.is_implied && !is_variable,
                };
                contents.variables.extend(variables);
                exprs
                    .iter()
                    .try_for_each(|expr| self.expr(expr, setting, setting.destroys, &mut contents))
            });
            contents.failures.extend(read.err());
        }
        let mut seen = FxHashSet::default();
        contents.uses.retain(|&used| seen.insert(used));
        let contents = Rc::new(contents);
        self.known.insert(decl, contents.clone());
        contents
    }

    fn is_initialized_early(&self, variable: Decl<'a>) -> Answer<'a, bool> {
        Ok(self.program.space(variable)? == Space::Device
            || self.program.type_of(variable)?.cv().contains(Quals::CONST))
    }

    #[usn_base::recursive]
    fn expr(
        &mut self,
        expr: &'a Expr<'a>,
        setting: Setting,
        destroys: bool,
        into: &mut Contents<'a>,
    ) -> Answer<'a, ()> {
        let program = self.program;
        let (mut outcome, is_allocation) = (Ok(()), matches!(expr.kind, ExprKind::Runtime(sym::NEW, _)));
        let destroys_operands = setting.destroys && !is_allocation && !matches!(expr.kind, ExprKind::Aggregate { .. });
        expr.for_each_operand(|operand| {
            outcome = outcome.and_then(|()| self.expr(operand, setting, destroys_operands, into));
        });
        outcome?;
        let plain = |decl| Use {
            decl,
            at: expr.at,
            is_resolved: false,
            is_folded: false,
        };
        let called = |decl| Use {
            is_folded: setting.folds_calls,
            ..plain(decl)
        };
        let is_resolved = |function| setting.may_be_resolved && !program.has_bad_target(function, expr.at);
        let used = match expr.kind {
            ExprKind::Call { function, .. }
            | ExprKind::Construct {
                constructor: function, ..
            } => Some(Use {
                is_resolved: is_resolved(function),
                ..called(function)
            }),
            // A lambda's conversion to a pointer may be asked for on either side.
            ExprKind::Function(function) if function.class().is_some_and(|class| class.is_closure()) => {
                Some(plain(function))
            }
            ExprKind::Function(function) => Some(Use {
                is_resolved: is_resolved(function),
                ..plain(function)
            }),
            ExprKind::Uses(decl) | ExprKind::Default(decl) => Some(called(decl)),
            ExprKind::Constant(
                &(Value::Member(decl)
                | Value::Address(&Address {
                    base: AddressBase::Decl(decl),
                    ..
                })),
            )
            | ExprKind::Variable(decl) => {
                let is_static = matches!(decl.kind, DeclKind::Function | DeclKind::Variable);
                (is_static && !decl.has(DeclFlags::AUTOMATIC)).then(|| plain(decl))
            }
            ExprKind::Lambda(closure) => {
                into.closures.push(closure);
                let setting = Setting {
                    may_be_resolved: false,
                    ..setting
                };
                program
                    .capture_initializers(closure)?
                    .iter()
                    .try_for_each(|it| self.expr(it, setting, false, into))?;
                None
            }
            _ => None,
        };
        used.map_or(Ok(()), |used| self.add(used, into))?;
        if let Some(class) = expr
            .ty
            .innermost_element()
            .class()
            .filter(|_| destroys && !expr.is_glvalue())
        {
            program
                .nontrivial_destructor(class)?
                .map_or(Ok(()), |destructor| self.add(called(destructor), into))?;
        }
        Ok(())
    }

    /// A default argument, and a special member that the compiler defines, run where they are used.
    fn add(&mut self, used: Use<'a>, into: &mut Contents<'a>) -> Answer<'a, ()> {
        let is_part_of_user = match used.decl.kind {
            DeclKind::Parameter | DeclKind::Field => true,
            DeclKind::Function if used.decl.has(DeclFlags::DEFAULTED | DeclFlags::IMPLICIT) => {
                matches!(used.decl.name, Name::Constructor | Name::Destructor | Name::Operator(_))
                    && self.program.space(used.decl)? == Space::HostDevice
            }
            _ => false,
        };
        if !is_part_of_user {
            into.uses.push(used);
            return Ok(());
        }
        let inner = self.contents(used.decl);
        let moved = |it: &Use<'a>| Use {
            decl: it.decl,
            is_resolved: false,
            is_folded: it.is_folded || used.is_folded,
            ..used
        };
        into.uses.extend(inner.uses.iter().map(moved));
        into.closures.extend(&inner.closures);
        inner.failures.first().map_or(Ok(()), |&failure| Err(failure))
    }
}

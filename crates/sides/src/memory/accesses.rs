//! What a kernel, and all that it calls, does with objects that are not its own local ones.

use rustc_hash::FxHashSet;
use usn_base::Operator;
use usn_model::{Answer, Conversion, Decl, DeclFlags, Expr, ExprKind, Program, Type};

use super::has_users;
use crate::parts::UNNAMED;
use crate::{Member, Shape, mentions, short_type};

/// Classes and members are known by the names that their shapes have.
#[derive(Default)]
pub struct Accesses {
    /// A class and one of its fields or bases.
    members: FxHashSet<(String, String)>,
    /// The classes that are read or written whole.
    copied: FxHashSet<String>,
    /// The classes that pointer arithmetic steps over.
    indexed: FxHashSet<String>,
}

impl Accesses {
    /// Code that cannot be typed may do anything, so there is then no answer.
    pub fn of<'a>(program: &dyn Program<'a>, kernel: Decl<'a>) -> Answer<'a, Self> {
        let mut accesses = Self::default();
        let (mut definitions, mut seen) = (vec![kernel], FxHashSet::from_iter([kernel]));
        while let Some(definition) = definitions.pop() {
            let mut exprs = Vec::new();
            for action in program.actions(definition) {
                exprs.extend(action.parts?.1);
            }
            while let Some(expr) = exprs.pop() {
                accesses.note(program, expr)?;
                expr.for_each_operand(|operand| exprs.push(operand));
                if let ExprKind::Lambda(closure) = expr.kind {
                    exprs.extend(program.capture_initializers(closure)?);
                }
                // A library's function that has none of the user's types in its name cannot look into one.
                if let Some(used) = used_by(expr).filter(|&used| seen.insert(used))
                    && has_users(program, &mentions::of_decl(program, used)?)
                {
                    definitions.push(used);
                }
            }
        }
        Ok(accesses)
    }

    pub(super) fn uses(&self, class: &Shape, member: &Member) -> bool {
        let (name, _) = member.name.split_once('#').unwrap_or((&member.name, ""));
        member.is_capture || self.members.contains(&(class.ty.clone(), name.to_owned()))
    }

    pub(super) fn copies(&self, class: &Shape) -> bool {
        self.copied.contains(&class.ty)
    }

    pub(super) fn indexes(&self, class: &Shape) -> bool {
        self.indexed.contains(&class.ty)
    }

    pub(super) fn looks_into(&self, class: &Shape) -> bool {
        self.copies(class) || class.members().iter().any(|member| self.uses(class, member))
    }

    fn note<'a>(&mut self, program: &dyn Program<'a>, expr: &Expr<'a>) -> Answer<'a, ()> {
        let name = |ty: Type<'a>| {
            ty.innermost_element()
                .class()
                .map(|class| Ok(short_type(program, program.type_of(class)?)))
                .transpose()
        };
        match expr.kind {
            ExprKind::Field(object, field) if !is_local(program, object)? => {
                let field = field.identifier().map_or(UNNAMED, |field| program.tokens().text(field));
                self.members
                    .extend(name(object.ty)?.map(|class| (class, field.to_owned())));
            }
            ExprKind::Convert(Conversion::ToBase(bases), object) if !is_local(program, object)? => {
                let mut derived = name(object.ty.pointee().unwrap_or(object.ty))?;
                for &base in bases {
                    let base = short_type(program, program.type_of(base)?);
                    self.members
                        .extend(derived.replace(base.clone()).map(|derived| (derived, base)));
                }
            }
            ExprKind::Convert(Conversion::Load, object)
            | ExprKind::Assign(object, _)
            | ExprKind::PointerToMember(object, _)
                if !is_local(program, object)? =>
            {
                self.copied.extend(name(object.ty)?);
            }
            ExprKind::Binary(_, _, offset) if is_zero(offset) => {}
            ExprKind::Binary(Operator::Plus | Operator::Minus, pointer, _)
            | ExprKind::IncDec { operand: pointer, .. }
            | ExprKind::CompoundAssign { left: pointer, .. } => {
                if let Some(pointee) = pointer.ty.pointee().filter(|_| !is_local_array(program, pointer)) {
                    self.indexed.extend(name(pointee)?);
                }
            }
            _ => {}
        }
        Ok(())
    }
}

/// The function or the default that an expression runs.
fn used_by<'a>(expr: &Expr<'a>) -> Option<Decl<'a>> {
    match expr.kind {
        ExprKind::Call { function: used, .. }
        | ExprKind::Construct { constructor: used, .. }
        | ExprKind::Function(used)
        | ExprKind::Uses(used)
        | ExprKind::Default(used) => Some(used),
        _ => None,
    }
}

/// Whether a glvalue is part of a local variable or a temporary.
#[usn_base::recursive]
fn is_local<'a>(program: &dyn Program<'a>, expr: &Expr<'a>) -> Answer<'a, bool> {
    Ok(match expr.kind {
        _ if !expr.is_glvalue() => false,
        ExprKind::Variable(variable) => {
            variable.has(DeclFlags::AUTOMATIC) && !program.type_of(variable)?.is_reference()
        }
        ExprKind::Field(object, field) => !program.type_of(field)?.is_reference() && is_local(program, object)?,
        ExprKind::Convert(Conversion::Adjust | Conversion::ToBase(_), object) => is_local(program, object)?,
        ExprKind::Materialize(_) => true,
        _ => false,
    })
}

fn is_local_array<'a>(program: &dyn Program<'a>, pointer: &Expr<'a>) -> bool {
    matches!(pointer.kind, ExprKind::Convert(Conversion::ArrayToPointer, array) if matches!(is_local(program, array), Ok(true)))
}

fn is_zero(expr: &Expr<'_>) -> bool {
    match expr.kind {
        ExprKind::NullLiteral => true,
        ExprKind::Constant(value) => value.integer() == Some(0),
        ExprKind::Convert(Conversion::Arithmetic, operand) => is_zero(operand),
        _ => false,
    }
}

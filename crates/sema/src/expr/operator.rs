//! \[over.match.oper\] Operators on classes and enumerations: members, non-members, built-in candidates and, since
//! C++20, rewritten ones compete.
//!
//! ```cpp
//! struct S { bool operator==(int) const; };
//! bool differs = 1 != S();  // `!(S() == 1)`
//! ```

use usn_base::{Code, Operator, Pos};
use usn_model::{Answer, Builtin, Decl, DeclKind, Expr, ExprKind, Name, Subject, Type};
use usn_syntax::index::Key;

use super::{arithmetic, call, member, typing};
use crate::context::{ExprResult, Few, Sema, Site, all};
use crate::functions;
use crate::init::{self, Style};
use crate::lookup::{self, LookupContext, Query};
use crate::overload::{Call, Candidate, CandidateKind, Choice, Resolution};
use crate::value::{self, Operand, Overloads};

fn operand_type(operand: Operand<'_>) -> Option<Type<'_>> {
    Some(operand.expr()?.ty)
}

fn has_class(operands: &[Operand<'_>]) -> bool {
    operands.iter().copied().filter_map(operand_type).any(Type::is_class)
}

pub(crate) fn unary<'a>(
    sema: &Sema<'a>,
    operator: Operator,
    operand: Operand<'a>,
    is_postfix: bool,
    site: Site<'a>,
) -> ExprResult<'a> {
    let mut operands = Few::from_slice(&[operand]);
    if is_postfix {
        operands.push(value::integer(sema, sema.builtin(Builtin::Int), 0, site.at).into());
    }
    match overloaded(sema, operator, &mut operands, site)? {
        Some(call) => Ok(call),
        None => arithmetic::builtin_unary(sema, operator, typing::resolved(sema, operands[0])?, is_postfix, site),
    }
}

pub(crate) fn binary<'a>(
    sema: &Sema<'a>,
    operator: Operator,
    left: Operand<'a>,
    right: Operand<'a>,
    site: Site<'a>,
) -> ExprResult<'a> {
    let mut operands = [left, right];
    match overloaded(sema, operator, &mut operands, site)? {
        Some(call) => Ok(call),
        None => arithmetic::builtin_binary(sema, operator, typing::resolved(sema, operands[0])?, operands[1], site),
    }
}

/// The call of an operator function. If a built-in operator is meant, this converts the operands for it.
pub(super) fn overloaded<'a>(
    sema: &Sema<'a>,
    operator: Operator,
    operands: &mut [Operand<'a>],
    site: Site<'a>,
) -> Answer<'a, Option<&'a Expr<'a>>> {
    let is_user_type = |operand: &Operand<'a>| operand_type(*operand).is_some_and(|ty| ty.is_class() || ty.is_enum());
    let is_builtin = match operator {
        Operator::DotStar => true,
        Operator::Assign => !has_class(&operands[..1]),
        Operator::Index => !has_class(operands),
        _ => !operands.iter().any(is_user_type),
    };
    if is_builtin {
        return Ok(None);
    }
    let mut resolution = Resolution::new(sema, site);
    add_operators(&mut resolution, operator, operands, CandidateKind::Declared)?;
    if let (true, &[left, right]) = (sema.is_cxx20(), &*operands)
        && let Some(basis) = rewritten(operator)
    {
        if basis != operator {
            add_operators(&mut resolution, basis, operands, CandidateKind::Rewritten)?;
        }
        add_operators(&mut resolution, basis, &[right, left], CandidateKind::Reversed)?;
    }
    let has_default = matches!(
        operator,
        Operator::CoAwait | Operator::Comma | Operator::ArrowStar | Operator::Not | Operator::And | Operator::Or
    ) || operator == Operator::Amp && operands.len() == 1;
    if resolution.is_empty() && (has_default || !has_class(operands)) {
        return Ok(None);
    }
    resolution.add_builtins(operator, operands)?;
    match resolution.choose()? {
        Choice::Best(best) if best.kind == CandidateKind::Builtin => {
            let is_tested = matches!(operator, Operator::Not | Operator::And | Operator::Or);
            let style = if is_tested { Style::Direct } else { Style::Copy };
            let parameters = functions::signature(sema, best.function)?.parameters;
            for (operand, &parameter) in operands.iter_mut().zip(parameters) {
                if has_class(&[*operand]) {
                    *operand = init::initialize(sema, parameter, *operand, style, site)?.into();
                }
            }
            Ok(None)
        }
        Choice::Best(best) => call_operator_function(sema, operator, &best, operands, site).map(Some),
        Choice::Ambiguous | Choice::AmbiguousTarget => {
            let token = sema.tokens.at(site.at);
            sema.reject(Code::Ambiguous, site.at, "the operator `{}` is ambiguous here", token)
        }
        Choice::Nothing => {
            let first = operand_type(operands[0]).map_or(Subject::None, Subject::Type);
            sema.reject(Code::NoMatchingFunction, site.at, "no operator takes `{}` here", first)
        }
    }
}

fn add_operators<'a>(
    resolution: &mut Resolution<'_, 'a>,
    operator: Operator,
    operands: &[Operand<'a>],
    kind: CandidateKind,
) -> Answer<'a, ()> {
    let (sema, site, key) = (resolution.sema, resolution.site, Key::Operator(operator));
    if let Operand::Expr(object) = operands[0] {
        let members = member::member_functions(sema, object, key, site)?;
        let call = call::member_call(&members, &operands[1..]);
        for &member in members.functions {
            if kind == CandidateKind::Declared || can_be_rewritten(sema, member, members.naming, site.at)? {
                resolution.add_operator(member, call, kind)?;
            }
        }
    }
    if matches!(operator, Operator::Assign | Operator::Index) {
        return Ok(());
    }
    let found = lookup::unqualified(sema, Query::non_members(key, site.at), site.scope)?;
    let mut functions = found.functions().to_vec();
    lookup::add_associated(sema, key, operands, site, &mut functions)?;
    for function in functions {
        if (has_class(operands)
            || function.kind == DeclKind::FunctionTemplate
            || takes_enumeration(sema, function, operands)?)
            && (kind == CandidateKind::Declared || can_be_rewritten(sema, function, None, site.at)?)
        {
            resolution.add_operator(function, Call::new(operands, false), kind)?;
        }
    }
    Ok(())
}

/// An `operator==` is not rewritten or reversed if its scope declares a matching `operator!=`.
fn can_be_rewritten<'a>(sema: &Sema<'a>, function: Decl<'a>, class: Option<Decl<'a>>, at: Pos) -> Answer<'a, bool> {
    let query = Query::any(Operator::NotEqual, at);
    let opposites = match class {
        _ if function.name != Name::Operator(Operator::Equal) => return Ok(true),
        Some(class) => lookup::in_class(sema, class, query)?,
        None => lookup::qualified(sema, LookupContext::Namespace(function.namespace()), query)?,
    };
    all(opposites.functions(), |&opposite| {
        Ok(!functions::is_same_function(sema, function, opposite)?)
    })
}

/// With no class among the operands, a function must take one of them as its own enumeration.
fn takes_enumeration<'a>(sema: &Sema<'a>, function: Decl<'a>, operands: &[Operand<'a>]) -> Answer<'a, bool> {
    let mut pairs = functions::signature(sema, function)?.parameters.iter().zip(operands);
    Ok(pairs.any(|(parameter, &operand)| {
        operand_type(operand).is_some_and(|ty| ty.is_enum() && ty.bare() == parameter.without_reference().bare())
    }))
}

fn call_operator_function<'a>(
    sema: &Sema<'a>,
    operator: Operator,
    best: &Candidate<'a>,
    operands: &mut [Operand<'a>],
    site: Site<'a>,
) -> ExprResult<'a> {
    if best.kind == CandidateKind::Reversed {
        operands.reverse();
    }
    let mut overloads = Overloads::new(&[], Key::Operator(operator), site);
    overloads.object = operands[0].expr().filter(|_| best.function.class().is_some());
    overloads.naming = overloads.object.and_then(|object| object.ty.class());
    let arguments = &operands[usize::from(overloads.object.is_some())..];
    let call = call::call_chosen(sema, best, &overloads, arguments)?;
    let result = Operand::Expr(call);
    let zero = value::typed(sema, ExprKind::NullLiteral, sema.builtin(Builtin::Int), site.at).into();
    match (best.kind, operator) {
        (CandidateKind::Rewritten | CandidateKind::Reversed, Operator::Equal | Operator::NotEqual)
            if sema.is_probing.get() && call.ty.builtin() != Some(Builtin::Bool) =>
        {
            sema.ill(site.at, "`{}` does not return `bool`", best.function)
        }
        (CandidateKind::Declared, _) | (_, Operator::Equal) => Ok(call),
        (_, Operator::NotEqual) => unary(sema, Operator::Not, result, false, site),
        (CandidateKind::Reversed, _) => binary(sema, operator, zero, result, site),
        _ => binary(sema, operator, result, zero, site),
    }
}

/// The operator in terms of which C++20 also tries a comparison.
fn rewritten(operator: Operator) -> Option<Operator> {
    match operator {
        Operator::Equal | Operator::NotEqual => Some(Operator::Equal),
        _ => (operator.is_relational() || operator == Operator::Spaceship).then_some(Operator::Spaceship),
    }
}

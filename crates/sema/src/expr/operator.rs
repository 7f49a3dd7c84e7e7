//! Operators on classes and enumerations, \[over.match.oper\].

use crate::overload::{Call, Candidate, Choice, Origin, Resolution};
use crate::prelude::*;

fn operand_type(operand: Operand<'_>) -> Option<Type<'_>> {
    if let Operand::Expr(expr) = operand {
        Some(expr.ty)
    } else {
        None
    }
}

fn has_class(operands: &[Operand<'_>]) -> bool {
    operands.iter().copied().filter_map(operand_type).any(Type::is_class)
}

impl<'a> Sema<'a> {
    pub(crate) fn unary(
        &self,
        operator: Operator,
        operand: Operand<'a>,
        is_postfix: bool,
        site: Site<'a>,
    ) -> Answer<'a, &'a Expr<'a>> {
        let mut operands = Few::from_slice(&[operand]);
        if is_postfix {
            operands.push(Operand::Expr(self.integer(self.builtin(Builtin::Int), 0, site.at)));
        }
        match self.overloaded(operator, &mut operands, site)? {
            Some(call) => Ok(call),
            None => self.builtin_unary(operator, self.resolved(operands[0])?, is_postfix, site),
        }
    }

    pub(crate) fn binary(
        &self,
        operator: Operator,
        left: Operand<'a>,
        right: Operand<'a>,
        site: Site<'a>,
    ) -> Answer<'a, &'a Expr<'a>> {
        let mut operands = [left, right];
        match self.overloaded(operator, &mut operands, site)? {
            Some(call) => Ok(call),
            None => self.builtin_binary(operator, self.resolved(operands[0])?, operands[1], site),
        }
    }

    /// The call of an operator function. If a built-in operator is meant, this converts the operands for it.
    pub(super) fn overloaded(
        &self,
        operator: Operator,
        operands: &mut [Operand<'a>],
        site: Site<'a>,
    ) -> Answer<'a, Option<&'a Expr<'a>>> {
        let is_user_type =
            |operand: &Operand<'a>| operand_type(*operand).is_some_and(|ty| ty.is_class() || ty.is_enum());
        let is_plain = match operator {
            Operator::DotStar => true,
            Operator::Assign => !has_class(&operands[..1]),
            Operator::Index => !has_class(operands),
            _ => !operands.iter().any(is_user_type),
        };
        if is_plain {
            return Ok(None);
        }
        let mut resolution = Resolution::new(self, site);
        self.add_operators(&mut resolution, operator, operands, Origin::Declared, site)?;
        if let (true, &[left, right]) = (self.is_cxx20(), &*operands)
            && let Some(basis) = rewritten(operator)
        {
            if basis != operator {
                self.add_operators(&mut resolution, basis, operands, Origin::Rewritten, site)?;
            }
            self.add_operators(&mut resolution, basis, &[right, left], Origin::Reversed, site)?;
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
            Choice::Best(best) if best.origin == Origin::Builtin => {
                for (operand, &parameter) in operands
                    .iter_mut()
                    .zip(self.signature(best.function)?.parameters)
                    .filter(|(operand, _)| has_class(&[**operand]))
                {
                    let style = if matches!(operator, Operator::Not | Operator::And | Operator::Or) {
                        Style::Direct
                    } else {
                        Style::Copy
                    };
                    *operand = Operand::Expr(self.initialize(parameter, *operand, style, site)?);
                }
                Ok(None)
            }
            Choice::Best(best) => self.call_operator_function(operator, &best, operands, site).map(Some),
            Choice::Ambiguous | Choice::AmbiguousTarget => self.reject(
                Code::Ambiguous,
                site.at,
                "the operator `{}` is ambiguous here",
                self.tokens.at(site.at),
            ),
            Choice::Nothing => self.reject(
                Code::NoMatchingFunction,
                site.at,
                "no operator takes `{}` here",
                operand_type(operands[0]).map_or(Subject::None, Subject::Type),
            ),
        }
    }

    fn add_operators(
        &self,
        resolution: &mut Resolution<'_, 'a>,
        operator: Operator,
        operands: &[Operand<'a>],
        origin: Origin,
        site: Site<'a>,
    ) -> Answer<'a, ()> {
        let key = Key::Operator(operator);
        if let Operand::Expr(object) = operands[0] {
            let members = self.member_functions(object, key, site)?;
            let call = self.member_call(&members, &operands[1..])?;
            for &member in members.functions {
                if origin == Origin::Declared || self.can_be_rewritten(member, members.naming, site)? {
                    resolution.add_operator(member, call, origin)?;
                }
            }
        }
        if matches!(operator, Operator::Assign | Operator::Index) {
            return Ok(());
        }
        let mut functions = self
            .lookup(key, site.at, site.scope, Wanted::NonMembers)?
            .functions()
            .to_vec();
        self.add_associated(key, operands, site.at, site.scope, &mut functions)?;
        for function in functions {
            if (has_class(operands)
                || function.kind == DeclKind::FunctionTemplate
                || self.takes_enumeration(function, operands)?)
                && (origin == Origin::Declared || self.can_be_rewritten(function, None, site)?)
            {
                resolution.add_operator(
                    function,
                    Call {
                        arguments: operands,
                        ..Call::default()
                    },
                    origin,
                )?;
            }
        }
        Ok(())
    }

    /// An `==` with a matching `!=` beside it is meant only as it is written.
    fn can_be_rewritten(&self, function: Decl<'a>, class: Option<Decl<'a>>, site: Site<'a>) -> Answer<'a, bool> {
        let key = Key::Operator(Operator::NotEqual);
        let opposites = match class {
            _ if function.name != Name::Operator(Operator::Equal) => return Ok(true),
            Some(class) => self.lookup_member(class, key, Wanted::Any, site.at)?,
            None => self.lookup_in(Home::Namespace(function.namespace()), key, site.at, Wanted::Any)?,
        };
        all(opposites.functions(), |&opposite| {
            Ok(!self.is_same_function(function, opposite)?)
        })
    }

    /// With no class among the operands, a function must take one of them as its own enumeration.
    fn takes_enumeration(&self, function: Decl<'a>, operands: &[Operand<'a>]) -> Answer<'a, bool> {
        let mut pairs = self.signature(function)?.parameters.iter().zip(operands);
        Ok(pairs.any(|(parameter, &operand)| {
            operand_type(operand).is_some_and(|ty| ty.is_enum() && ty.bare() == parameter.without_reference().bare())
        }))
    }

    fn call_operator_function(
        &self,
        operator: Operator,
        best: &Candidate<'a>,
        operands: &mut [Operand<'a>],
        site: Site<'a>,
    ) -> Answer<'a, &'a Expr<'a>> {
        if best.origin == Origin::Reversed {
            operands.reverse();
        }
        let plain = Overloads::new(&[], Key::Operator(operator), site);
        let call = match operands[0] {
            Operand::Expr(object) if best.function.class().is_some() => self.call_chosen(
                best.function,
                &Overloads {
                    object: Some(object),
                    naming: object.ty.class(),
                    ..plain
                },
                &operands[1..],
            )?,
            _ => self.call_chosen(best.function, &plain, operands)?,
        };
        let (result, zero) = (
            Operand::Expr(call),
            Operand::Expr(self.typed(ExprKind::NullLiteral, self.builtin(Builtin::Int), site.at)),
        );
        match (best.origin, operator) {
            (Origin::Rewritten | Origin::Reversed, Operator::Equal | Operator::NotEqual)
                if self.is_probing.get() && call.ty.builtin().is_none_or(|result| result != Builtin::Bool) =>
            {
                self.ill(site.at, "`{}` does not return `bool`", best.function)
            }
            (Origin::Declared, _) | (_, Operator::Equal) => Ok(call),
            (_, Operator::NotEqual) => self.unary(Operator::Not, result, false, site),
            (Origin::Reversed, _) => self.binary(operator, zero, result, site),
            _ => self.binary(operator, result, zero, site),
        }
    }
}

/// The operator in terms of which C++20 also tries a comparison.
fn rewritten(operator: Operator) -> Option<Operator> {
    match operator {
        Operator::Equal | Operator::NotEqual => Some(Operator::Equal),
        _ => (operator.is_relational() || operator == Operator::Spaceship).then_some(Operator::Spaceship),
    }
}

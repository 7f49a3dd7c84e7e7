//! Variables in the device's memory, for which no code runs before a kernel or after it.

use usn_base::Code;
use usn_model::{Answer, Decl, DeclFlags, Expr, ExprKind, MemberInit, Program, Quals, Space, Stmt, Type, attempt};
use usn_sides::{Finding, UnitContext};

use crate::{Rules, short_name};

pub(crate) fn dynamic_initialization<'a>(
    context: &dyn UnitContext<'a>,
    variable: Decl<'a>,
    rules: Rules,
) -> Answer<'a, Option<Finding>> {
    let program = context.program();
    if program.space(variable)? != Space::Device {
        return Ok(None);
    }
    let is_shared = program.attribute(variable, "shared")?.is_some();
    let Some(value) = program
        .initializer(variable)?
        .filter(|_| is_shared || !rules.allows_device_initialization)
    else {
        return Ok(None);
    };
    let is_empty = does_nothing(program, value)?;
    let (message, help) = if is_shared && !is_empty {
        (
            "is `__shared__`, and so cannot be initialized",
            "assign to it in the kernel, and then synchronize the block",
        )
    } else if !is_empty && is_dynamic(program, variable, value)? {
        (
            "is on the device, where no initializer runs",
            "initialize it with a constant, or copy its value from the host",
        )
    } else if !is_destroyed_idly(program, program.type_of(variable)?)? {
        (
            "is on the device, where no destructor runs",
            "give its class an empty destructor",
        )
    } else {
        return Ok(None);
    };
    let message = format!("`{}` {message}", short_name(program, variable));
    Ok(Some(
        Finding::error(Code::DynamicInitialization, &context.site(variable.at), message).with_help(help),
    ))
}

/// Compilers fold more than constant expressions, such as casts of addresses, so something must plainly have to run.
fn is_dynamic<'a>(program: &dyn Program<'a>, variable: Decl<'a>, value: &'a Expr<'a>) -> Answer<'a, bool> {
    Ok(may_run(program, value)? && attempt(usn_constant::evaluate_variable(program, variable, value))?.is_none())
}

fn may_run<'a>(program: &dyn Program<'a>, expr: &'a Expr<'a>) -> Answer<'a, bool> {
    let mut runs = Ok(match expr.kind {
        ExprKind::Call { .. } | ExprKind::IndirectCall { .. } | ExprKind::Runtime(..) | ExprKind::Default(_) => true,
        ExprKind::Construct { .. } => !does_nothing(program, expr)?,
        ExprKind::Convert(usn_model::Conversion::Load, object) => !object.ty.cv().contains(Quals::CONST),
        _ => false,
    });
    expr.for_each_operand(|operand| runs = runs.and_then(|runs| Ok(runs || may_run(program, operand)?)));
    runs
}

/// No initialization, or that by an *empty constructor*: one with no parameters, no statements and only such
/// initializations, of a class with no virtual functions or bases.
#[usn_base::recursive]
fn does_nothing<'a>(program: &dyn Program<'a>, value: &'a Expr<'a>) -> Answer<'a, bool> {
    let constructor = match value.kind {
        ExprKind::Uninitialized => return Ok(true),
        ExprKind::Aggregate {
            elements: [],
            filler: Some(filler),
        } => return does_nothing(program, filler),
        ExprKind::Construct {
            constructor,
            arguments: [],
            ..
        } => constructor,
        _ => return Ok(false),
    };
    let is_dynamic = |class| Ok(program.is_polymorphic(class)? || program.bases(class)?.iter().any(|it| it.is_virtual));
    if !has_empty_body(program, constructor)? || constructor.class().map_or(Ok(false), is_dynamic)? {
        return Ok(false);
    }
    program
        .member_initializers(constructor)?
        .iter()
        .try_fold(true, |is_empty, initializer| {
            let (MemberInit::Delegate(value) | MemberInit::Base(_, value) | MemberInit::Field(_, value)) = initializer;
            Ok(is_empty && does_nothing(program, value)?)
        })
}

#[usn_base::recursive]
fn is_destroyed_idly<'a>(program: &dyn Program<'a>, ty: Type<'a>) -> Answer<'a, bool> {
    let Some(class) = ty.innermost_element().class() else {
        return Ok(true);
    };
    let Some(destructor) = program.nontrivial_destructor(class)? else {
        return Ok(true);
    };
    let mut is_idle = has_empty_body(program, destructor)? && !program.is_polymorphic(class)?;
    let parts = program
        .bases(class)?
        .iter()
        .map(|base| base.class)
        .chain(program.fields(class)?.iter().copied());
    for part in parts.filter(|_| !class.has(DeclFlags::UNION)) {
        is_idle = is_idle && is_destroyed_idly(program, program.type_of(part)?)?;
    }
    Ok(is_idle)
}

fn has_empty_body<'a>(program: &dyn Program<'a>, function: Decl<'a>) -> Answer<'a, bool> {
    Ok(match program.body(function)? {
        Some(body) => matches!(program.statement(body)?, Stmt::Block([])),
        None => function.has(DeclFlags::DEFAULTED),
    })
}

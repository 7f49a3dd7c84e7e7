//! What a lambda may be, and what it may take to the device.

use usn_base::Code;
use usn_model::{Answer, Decl, Space};
use usn_sides::{Finding, UnitContext, capture_by_value, capture_object};

use crate::{Rules, short_name};

pub(crate) fn as_kernel<'a>(context: &dyn UnitContext<'a>, operator: Decl<'a>) -> Answer<'a, Option<Finding>> {
    Ok((context.program().space(operator)? == Space::Global).then(|| {
        Finding::error(
            Code::GlobalLambda,
            &context.site(operator.at),
            "a lambda cannot be `__global__`",
        )
        .with_help("declare it `__device__`, and pass it to a `__global__` function template")
    }))
}

/// The references into a host function that a function holds, if it is a lambda's call operator. Like Clang, this
/// leaves generic lambdas alone.
pub(crate) fn host_captures<'a>(
    context: &dyn UnitContext<'a>,
    function: Decl<'a>,
    rules: Rules,
) -> Answer<'a, Vec<Finding>> {
    let (program, mut findings) = (context.program(), Vec::new());
    let closure = function
        .class()
        .filter(|class| class.is_closure() && function.specializes.is_none());
    let Some((closure, outer)) = closure.zip(closure.and_then(|closure| closure.parent)) else {
        return Ok(findings);
    };
    if !outer.is_function() || program.space(outer)? != Space::Host {
        return Ok(findings);
    }
    for capture in program.captures(closure)? {
        let (ty, site) = (program.type_of(capture.field)?, || context.site(capture.at));
        match (capture.variable.and_then(Decl::identifier), rules.captured_this) {
            (Some(name), _) if ty.is_reference() => {
                let name = program.tokens().text(name);
                let message = format!("this lambda runs on the device, and captures the host's `{name}` by reference");
                let finding = Finding::error(Code::HostCapture, &site(), message).with_help("capture it by value");
                findings.push(finding.with_fix(capture_by_value(context, closure)));
            }
            (None, Some(severity)) if capture.variable.is_none() && ty.is_pointer() => {
                let message = format!(
                    "this lambda runs on the device, and captures `this` of the host's `{}`",
                    short_name(program, outer)
                );
                let help = "capture `*this`, or the members by value; if the device can reach the object, \
                    -Wno-gpu-maybe-wrong-side turns this off";
                findings.push(
                    Finding::error(Code::HostCapture, &site(), message)
                        .with_severity(severity)
                        .with_fix(capture_object(context, closure))
                        .with_help(help),
                );
            }
            _ => {}
        }
    }
    Ok(findings)
}

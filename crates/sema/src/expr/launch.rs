//! \[CUDA\] A launch is a call of the kernel. What stands between `<<<` and `>>>` is passed to a function of the
//! runtime.
//!
//! ```cpp
//! void f(int *data) { kernel<<<{4, 4}, 256>>>(data); }  // constructs two `dim3`
//! ```
use usn_base::Pos;
use usn_model::{Answer, Expr, ExprKind};
use usn_syntax::ast;
use usn_syntax::index::Key;

use super::{call, typing};
use crate::context::{Few, Sema, Site};
use crate::functions;
use crate::lookup::{self, LookupKind};
use crate::value::{self, Operand};

/// The runtime's functions that may take the configuration. The first that is declared does.
const CONFIGURE: [&str; 4] = [
    "__cudaPushCallConfiguration",
    "__hipPushCallConfiguration",
    "cudaConfigureCall",
    "hipConfigureCall",
];

pub(super) fn check<'a>(
    sema: &Sema<'a>,
    callee: &'a ast::Expr<'a>,
    configuration: &'a [&'a ast::Expr<'a>],
    arguments: &'a [&'a ast::Expr<'a>],
    site: Site<'a>,
) -> Answer<'a, &'a Expr<'a>> {
    let operands = typing::operands(sema, configuration, site.scope)?;
    let configuration = sema.slice(&converted(sema, &operands, site)?);
    let call = call::check(sema, callee, arguments, site)?;
    let kind = ExprKind::Launch { configuration, call };
    Ok(value::typed(sema, kind, sema.void(), site.at))
}

fn converted<'a>(sema: &Sema<'a>, operands: &[Operand<'a>], site: Site<'a>) -> Answer<'a, Few<&'a Expr<'a>>> {
    for name in CONFIGURE
        .iter()
        .filter_map(|it| sema.tokens.symbols.find(it.as_bytes()))
    {
        let found = lookup::in_namespace(
            sema,
            sema.global.owner,
            Key::Identifier(name),
            Pos::MAX,
            LookupKind::Any,
        )?;
        if let [function, ..] = *found.functions() {
            return call::converted_arguments(sema, functions::signature(sema, function)?, operands, site);
        }
    }
    let values = operands.iter().filter(|operand| !matches!(operand, Operand::List(_)));
    values.map(|&operand| typing::resolved(sema, operand)).collect()
}

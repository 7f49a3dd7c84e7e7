//! \[CUDA\] A launch is a call of the kernel. What stands between `<<<` and `>>>` is passed to a function of the
//! runtime.
//!
//! ```cpp
//! void f(int *data) { kernel<<<{4, 4}, 256>>>(data); }  // constructs two `dim3`
//! ```
use usn_base::Pos;
use usn_model::{Answer, Expr, ExprKind};
use usn_syntax::ast;

use super::{call, typing};
use crate::context::{ExprResult, Few, Sema, Site};
use crate::functions;
use crate::lookup::{self, Query};
use crate::value::{self, Operand};

/// The runtime's functions that may take the configuration. The first that is declared does.
const CONFIGURE: [&str; 4] = [
    "__cudaPushCallConfiguration",
    "__hipPushCallConfiguration",
    "cudaConfigureCall",
    "hipConfigureCall",
];

pub(super) fn check<'a>(sema: &Sema<'a>, launch: &ast::Launch<'a>, site: Site<'a>) -> ExprResult<'a> {
    let operands = typing::operands(sema, launch.configuration, site.scope)?;
    let configuration = sema.slice(&converted(sema, &operands, site)?);
    let arguments = || typing::operands(sema, launch.arguments, site.scope);
    let call = call::call_with(sema, launch.callee, arguments, site)?;
    let kind = ExprKind::Launch { configuration, call };
    Ok(value::typed(sema, kind, sema.void(), site.at))
}

fn converted<'a>(sema: &Sema<'a>, operands: &[Operand<'a>], site: Site<'a>) -> Answer<'a, Few<&'a Expr<'a>>> {
    let symbol = |name: &str| sema.tokens.symbols.find(name.as_bytes());
    for name in CONFIGURE.into_iter().filter_map(symbol) {
        let found = lookup::in_namespace(sema, sema.global.owner, Query::any(name, Pos::MAX))?;
        if let [function, ..] = *found.functions() {
            return call::converted_arguments(sema, functions::signature(sema, function)?, operands, site);
        }
    }
    let values = operands.iter().filter(|operand| !matches!(operand, Operand::List(_)));
    values.map(|&operand| typing::resolved(sema, operand)).collect()
}

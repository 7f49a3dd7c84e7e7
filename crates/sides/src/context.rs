//! What a check can ask about a translation unit.

use usn_base::{Pos, Span, sym};
use usn_layout::Layouts;
use usn_model::{Answer, Decl, Program};

use crate::{Guard, Owner, Site, Written};

/// One analysed translation unit: its program, layouts, source locations and mangling. Clang has `ASTContext` for this.
pub trait UnitContext<'a> {
    fn program(&self) -> &dyn Program<'a>;
    fn layouts(&self) -> &Layouts<'a>;
    fn site(&self, at: Pos) -> Site;
    /// Where a token can be edited, if it can.
    fn written(&self, at: Pos) -> Option<Written>;
    /// Whose file a token is in.
    fn owner(&self, at: Pos) -> Owner;
    /// The innermost conditional directive around a token, or around a macro that it came from.
    fn guard(&self, at: Pos) -> Option<Guard>;
    /// The closures that are counted together with one in a kernel's name, and how many of them come before it.
    fn counted_with(&self, closure: Decl<'a>) -> (&[Decl<'a>], usize);
    /// The mangling of a variable, also of one in the global namespace.
    fn variable_name(&self, variable: Decl<'a>) -> Answer<'a, String>;
}

/// From a lambda's `[` or a class's name to the end of its body.
pub fn definition_span<'a>(program: &dyn Program<'a>, start: Pos) -> Span {
    let tokens = program.tokens();
    let mut at = start;
    while !matches!(tokens.at(at), sym::L_BRACE | sym::SEMI | sym::EOF) {
        at = tokens.skip(at);
    }
    Span::new(start, tokens.skip(at).min(tokens.whole().end))
}

//! What the user's tokens tell of a file, with nothing parsed.

use usn_base::{Pos, Symbol, Tokens, sym};

pub(super) fn defines_main(tokens: &Tokens) -> bool {
    users_positions(tokens).any(|at| tokens.at(at) == sym::MAIN && tokens.before(at) == sym::INT)
}

/// The first attribute that makes a free function a kernel.
pub(super) fn free_function_kernel(tokens: &Tokens) -> Option<Pos> {
    let attribute = tokens.symbols.find(b"add_ir_attributes_function")?;
    let makes_kernel =
        |word: &Symbol| matches!(tokens.symbols.bytes(*word), b"nd_range_kernel" | b"single_task_kernel");
    users_positions(tokens).find(|&at| {
        tokens.at(at) == attribute
            && tokens.at(at + 1) == sym::L_PAREN
            && tokens.slice(tokens.inside(at + 1)).iter().any(makes_kernel)
    })
}

fn users_positions(tokens: &Tokens) -> impl Iterator<Item = Pos> {
    let ends = tokens.files.iter().skip(1).map(|run| run.start).chain([tokens.whole().end]);
    tokens.files.iter().zip(ends).filter(|(run, _)| !run.is_system).flat_map(|(run, end)| run.start..end)
}

//! What the tokens tell of a file, with nothing parsed.

use usn_base::{Pos, Span, Tokens, sym};
use usn_sides::is_call_operator;

/// Whether the call operator of the lambda or the class that is defined here has the attribute of explicit SIMD.
pub(super) fn is_esimd(tokens: &Tokens, definition: Span) -> bool {
    let Some(mark) = tokens.symbols.find(b"sycl_explicit_simd") else {
        return false;
    };
    let Some(body) = outermost(tokens, definition).find(|&at| tokens.at(at) == sym::L_BRACE) else {
        return false;
    };
    if tokens.at(definition.start) == sym::L_BRACKET {
        return tokens.slice(Span::new(definition.start, body)).contains(&mark);
    }
    let members = tokens.inside(body);
    let ends = outermost(tokens, members).filter(|&at| matches!(tokens.at(at), sym::SEMI | sym::L_BRACE));
    let mut start = members.start;
    let mut heads = ends.map(|end| tokens.slice(Span::new(std::mem::replace(&mut start, tokens.skip(end)), end)));
    heads.any(|head| head.contains(&mark) && head.windows(2).any(is_call_operator))
}

/// The positions that no bracket within the span encloses.
fn outermost(tokens: &Tokens, span: Span) -> impl Iterator<Item = Pos> {
    std::iter::successors(Some(span.start), |&at| Some(tokens.skip(at))).take_while(move |&at| at < span.end)
}

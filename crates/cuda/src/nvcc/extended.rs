//! Extended lambdas: those that host code marks `__device__` or `__host__ __device__`, and the tags that nvcc gives them.
//!
//! nvcc writes the tags into the text that the host compiler gets. So the count goes by the text of the function, and
//! takes in a discarded branch but not the elements of a pack:
//!
//! ```cpp
//! if constexpr (false) [] __device__ {};  // 1
//! [] { [] __device__(int) {}; }();        // 2, of the same function
//! ```

use std::cell::RefCell;
use std::rc::Rc;

use rustc_hash::FxHashMap;
use usn_base::{Pos, Span, Tokens, sym};
use usn_model::{Answer, Decl, Program};

/// Where an extended lambda stands.
pub struct Standing<'a> {
    /// The nearest function around it that is no lambda.
    pub function: Decl<'a>,
    /// The `[` of each extended lambda of that function, in order.
    pub peers: Rc<[Pos]>,
    /// How many of them come before it.
    pub index: usize,
}

/// Reads each function once.
pub struct ExtendedLambdas<'p, 'a> {
    program: &'p dyn Program<'a>,
    by_function: RefCell<FxHashMap<Pos, Rc<[Pos]>>>,
}

impl<'p, 'a> ExtendedLambdas<'p, 'a> {
    pub fn new(program: &'p dyn Program<'a>) -> Self {
        Self {
            program,
            by_function: RefCell::default(),
        }
    }

    /// None for any other declaration than the closure of an extended lambda.
    pub fn standing(&self, closure: Decl<'a>) -> Answer<'a, Option<Standing<'a>>> {
        let Some(function) = self.program.extended_lambda_function(closure)? else {
            return Ok(None);
        };
        let name = self.program.defined_at(function)?;
        let mut by_function = self.by_function.borrow_mut();
        let peers = by_function.entry(name).or_insert_with(|| {
            let tokens = self.program.tokens();
            marked_lambdas(tokens, usn_sides::definition_span(self.program, name)).into()
        });
        match peers.binary_search(&closure.at) {
            Ok(index) => Ok(Some(Standing {
                function,
                peers: peers.clone(),
                index,
            })),
            Err(_) => {
                let message = "cannot find this extended lambda in the text of `{}`";
                Err(self.program.unsupported(closure.at, message, function))
            }
        }
    }
}

/// The lambdas with the attribute `device` in a text. Those within one are device code, and not extended.
fn marked_lambdas(tokens: &Tokens, text: Span) -> Vec<Pos> {
    let (mut found, mut at) = (Vec::new(), text.start);
    while at < text.end {
        match marked_body(tokens, at) {
            Some(body) => {
                found.push(at);
                at = tokens.skip(body);
            }
            None => at += 1,
        }
    }
    found
}

/// The `{` of the lambda that starts here, if its declarator has the attribute.
fn marked_body(tokens: &Tokens, start: Pos) -> Option<Pos> {
    if tokens.at(start) != sym::L_BRACKET || !may_precede_lambda(tokens, start) {
        return None;
    }
    let (mut at, mut is_marked) = (tokens.skip(start), false);
    loop {
        match tokens.at(at) {
            sym::L_BRACE => return is_marked.then_some(at),
            sym::SEMI | sym::R_PAREN | sym::R_BRACKET | sym::R_BRACE | sym::EOF => return None,
            sym::L_BRACKET if !is_marked => return None,
            sym::ATTRIBUTE if tokens.at(at + 1) == sym::L_PAREN => {
                let words = tokens.slice(tokens.inside(at + 1));
                is_marked |= words
                    .iter()
                    .any(|&word| tokens.text(word).trim_matches('_') == "device");
            }
            _ => {}
        }
        at = tokens.skip(at);
    }
}

/// After an identifier, a `[` starts a subscript or an array's bound.
fn may_precede_lambda(tokens: &Tokens, bracket: Pos) -> bool {
    let before = tokens.before(bracket);
    !before.is_identifier() && before != sym::OPERATOR
}

//! The pragmas that bear on an answer, \[cpp.pragma\]. All others are dropped.
//!
//! Those that change a layout or an execution space leave their effect beside the tokens, with push and pop worked out:
//!
//! ```cpp
//! #pragma pack(push, outer, 1)
//! #pragma pack(pop, outer) // also pops whatever was pushed in between
//! ```

use usn_base::{Code, Pragma, Symbol, SymbolClass, sym};

use super::evaluate::small_integer;
use super::{Action, diagnose};
use crate::expand::{Expander, destringize};
use crate::input::Outcome;
use crate::lex::{Token, words};
use crate::locations::Origin;
use crate::output::Output;

/// The action for the tokens after `#pragma`, if they matter.
pub fn read(expander: &mut Expander, tokens: &[Token], at: Origin) -> Outcome<Option<Action>> {
    let word = |index: usize| tokens.get(index).map_or(sym::EOF, |token| token.symbol);
    let symbols = &expander.input.symbols;
    let unsupported = match (word(0), word(1)) {
        (words::ONCE | words::PUSH_MACRO | words::POP_MACRO | words::PACK | words::MS_STRUCT, _)
        | (words::OPTIONS, words::ALIGN)
        | (words::ALIGN, sym::ASSIGN)
        | (words::GCC | words::CLANG, words::SYSTEM_HEADER)
        | (words::GCC, words::ERROR | words::WARNING)
        | (words::CLANG, words::FORCE_HOST_DEVICE) => {
            // The space keeps the text apart from the word that it may be.
            let text = [b" ", &expander.spell(tokens, at)?[..]].concat();
            let text = expander.input.symbols.intern(&text, SymbolClass::String);
            return Ok(Some(Action::Pragma { text, at }));
        }
        (words::CLANG, words::ATTRIBUTE) => {
            let mut names = tokens.iter().map(|token| symbols.text(token.symbol).trim_matches('_'));
            let Some(name) = names.find(|name| matches!(*name, "abi_tag" | "ms_struct")) else {
                return Ok(None);
            };
            format!("`#pragma clang attribute` is not supported with `{name}`")
        }
        (first, _) if symbols.bytes(first) == b"redefine_extname" => {
            "`#pragma redefine_extname` is not supported".into()
        }
        _ => return Ok(None),
    };
    Err(expander.input.error(Code::Unsupported, at, unsupported))
}

pub fn perform(expander: &mut Expander, text: Symbol, at: Origin) -> Outcome {
    let (input, output) = (&mut expander.input, &mut expander.output);
    let tokens = input.tokens_of(input.symbols.bytes(text).to_vec(), at);
    let symbols: Vec<Symbol> = tokens.iter().map(|token| token.symbol).collect();
    match symbols[..] {
        [words::ONCE, ..] => input.file().is_once = true,
        [
            words::PUSH_MACRO | words::POP_MACRO,
            sym::L_PAREN,
            literal,
            sym::R_PAREN,
            ..,
        ] => {
            let text = destringize(input.symbols.bytes(literal)).unwrap_or_default();
            match input.tokens_of(text, at)[..] {
                [name] if symbols[0] == words::PUSH_MACRO => expander.macros.push(name.symbol),
                [name] => expander.macros.pop(name.symbol),
                _ => {}
            }
        }
        [words::PACK, ..] => pack(expander, &tokens[1..], at)?,
        [words::OPTIONS, words::ALIGN, sym::ASSIGN, mode] | [words::ALIGN, sym::ASSIGN, mode] => {
            align(output, input.symbols.text(mode));
        }
        [words::MS_STRUCT, switch] => output.emit_pragma(Pragma::MicrosoftLayout(input.symbols.text(switch) == "on")),
        [_, words::SYSTEM_HEADER, ..] => input.current.found.is_system |= input.current.depth > 0,
        [_, kind @ (words::ERROR | words::WARNING), ..] => {
            let message = format!("#pragma{}", String::from_utf8_lossy(input.symbols.bytes(text)));
            diagnose(input, kind, message, at)?;
        }
        [_, words::FORCE_HOST_DEVICE, which @ (sym::BEGIN | sym::END), ..] => {
            let step = if which == sym::END { -1 } else { 1 };
            let Some(depth) = output.pragma_stacks.host_device_depth.checked_add_signed(step) else {
                return Err(input.bad_directive(at, "`force_cuda_host_device end` without `begin`"));
            };
            output.pragma_stacks.host_device_depth = depth;
            output.emit_pragma(Pragma::ForceHostDevice(depth > 0));
        }
        _ => {}
    }
    Ok(())
}

/// `options align=…`, which shares the stack of `pack`.
fn align(output: &mut Output, mode: &str) {
    let stacks = &mut output.pragma_stacks;
    stacks.packing = match mode {
        "reset" => stacks.saved_packings.pop().and_then(|saved| saved.1),
        "packed" | "natural" | "native" | "power" => {
            stacks.saved_packings.push((None, stacks.packing));
            (mode == "packed").then_some(1)
        }
        _ => return,
    };
    output.emit_pragma(Pragma::Pack(output.pragma_stacks.packing));
}

/// `pack(n)`, `pack()`, and `pack(push or pop, label, n)`. Like Clang, this ignores any other form.
fn pack(expander: &mut Expander, operand: &[Token], at: Origin) -> Outcome {
    let checkpoint = expander.input.locations.checkpoint();
    let tokens = expander.expand_alone(operand, at)?;
    expander.input.locations.forget_since(checkpoint);
    let mut symbols: Vec<Symbol> = tokens.iter().map(|token| token.symbol).collect();
    symbols.retain(|&symbol| symbol != sym::COMMA);
    let [sym::L_PAREN, ref items @ .., sym::R_PAREN] = symbols[..] else {
        return Ok(());
    };
    let (items, wanted) = match items {
        [rest @ .., last] if last.is_literal() => match small_integer(expander.input.symbols.text(*last)) {
            Some(size @ (0 | 1 | 2 | 4 | 8 | 16)) => (rest, Some(size)),
            _ => return Ok(()),
        },
        _ => (items, None),
    };
    let output = &mut expander.output;
    let (packing, saved) = (
        &mut output.pragma_stacks.packing,
        &mut output.pragma_stacks.saved_packings,
    );
    let label = items.get(1).copied();
    match items {
        [] => *packing = None,
        [words::PUSH] | [words::PUSH, _] => saved.push((label, *packing)),
        [words::POP] | [words::POP, _] => {
            if let Some(index) = saved.iter().rposition(|entry| label.is_none() || entry.0 == label) {
                *packing = saved[index].1;
                saved.truncate(index);
            }
        }
        _ => return Ok(()),
    }
    if let Some(size) = wanted {
        *packing = (size != 0).then_some(size);
    }
    output.emit_pragma(Pragma::Pack(output.pragma_stacks.packing));
    Ok(())
}

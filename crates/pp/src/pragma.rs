//! The pragmas that bear on an answer. All others are dropped.

use usn_base::{Code, Pos, Pragma, Quoted, Symbol, SymbolClass, sym};

use crate::engine::{Action, Preprocessor};
use crate::error::Outcome;
use crate::evaluate::small_integer;
use crate::origin::Origin;
use crate::reader::Reader;
use crate::token::Token;
use crate::words;

#[derive(Default)]
pub struct PragmaState {
    pub effects: Vec<(Pos, Pragma)>,
    packing: Option<u32>,
    /// The labels and packings that `pack(push)` saved.
    saved_packings: Vec<(Option<Symbol>, Option<u32>)>,
    host_device_depth: u32,
}

impl Preprocessor<'_> {
    /// The action for the tokens after `#pragma`, if they matter.
    pub fn pragma_action(&mut self, tokens: &[Token], at: Origin) -> Outcome<Option<Action>> {
        let word = |index: usize| tokens.get(index).map_or(sym::EOF, |token| token.symbol);
        match (word(0), word(1)) {
            (words::ONCE | words::PUSH_MACRO | words::POP_MACRO | words::PACK | words::MS_STRUCT, _)
            | (words::OPTIONS, words::ALIGN)
            | (words::ALIGN, sym::ASSIGN)
            | (words::GCC | words::CLANG, words::SYSTEM_HEADER)
            | (words::GCC, words::ERROR | words::WARNING)
            | (words::CLANG, words::FORCE_HOST_DEVICE) => {
                // The space keeps the text apart from the word that it may be.
                let text = [b" ", &self.spell(tokens, at)?[..]].concat();
                Ok(Some(Action::Pragma {
                    text: self.symbols.intern(&text, SymbolClass::String),
                    at,
                }))
            }
            (words::CLANG, words::ATTRIBUTE) => {
                let mut names = tokens
                    .iter()
                    .map(|token| self.symbols.text(token.symbol).trim_matches('_'));
                match names.find(|name| matches!(*name, "abi_tag" | "ms_struct")) {
                    Some(name) => {
                        let message = format!("`#pragma clang attribute` is not supported with `{name}`");
                        Err(self.error(Code::Unsupported, at, message))
                    }
                    None => Ok(None),
                }
            }
            (first, _) if self.symbols.bytes(first) == b"redefine_extname" => Err(self.error(
                Code::Unsupported,
                at,
                "`#pragma redefine_extname` is not supported".to_owned(),
            )),
            _ => Ok(None),
        }
    }

    /// `_Pragma("…")`, \[cpp.pragma.op\], or Microsoft's `__pragma(…)`.
    pub fn pragma_operator(&mut self, name: Token, operand: &[Token], is_quoted: bool) -> Outcome {
        let tokens = match operand {
            _ if !is_quoted => operand.to_vec(),
            [literal] if let Some(text) = destringize(self.symbols.bytes(literal.symbol)) => {
                self.charge_text(text.len(), name.origin)?;
                self.tokens_of(text, name.origin)
            }
            _ => return Err(self.bad_directive(name.origin, "`_Pragma` takes one string literal")),
        };
        if let Some(action) = self.pragma_action(&tokens, name.origin)? {
            self.stop_recording();
            self.nested(name.origin, |this| this.perform(action))?;
        }
        Ok(())
    }

    fn tokens_of(&mut self, text: Vec<u8>, origin: Origin) -> Vec<Token> {
        let mut reader = Reader::new(text);
        let tokens = std::iter::repeat_with(|| Token {
            origin,
            ..reader.next_in_line(&mut self.symbols)
        });
        tokens.take_while(|token| !token.is_end()).collect()
    }

    pub fn run_pragma(&mut self, text: Symbol, at: Origin) -> Outcome {
        let tokens = self.tokens_of(self.symbols.bytes(text).to_vec(), at);
        match tokens.iter().map(|token| token.symbol).collect::<Vec<_>>()[..] {
            [words::ONCE, ..] => self.files[self.frame.found.file].is_once = true,
            [
                which @ (words::PUSH_MACRO | words::POP_MACRO),
                sym::L_PAREN,
                literal,
                sym::R_PAREN,
                ..,
            ] => {
                let text = destringize(self.symbols.bytes(literal)).unwrap_or_default();
                if let [name] = self.tokens_of(text, at)[..] {
                    if which == words::PUSH_MACRO {
                        self.macros.push(name.symbol)
                    } else {
                        self.macros.pop(name.symbol)
                    }
                }
            }
            [words::PACK, ..] => self.pack(&tokens[1..], at)?,
            [words::OPTIONS, words::ALIGN, sym::ASSIGN, mode] | [words::ALIGN, sym::ASSIGN, mode] => self.align(mode),
            [words::MS_STRUCT, switch] => self.note_effect(Pragma::MicrosoftLayout(self.symbols.text(switch) == "on")),
            [_, words::SYSTEM_HEADER, ..] => self.frame.found.is_system |= self.frame.depth > 0,
            [_, kind @ (words::ERROR | words::WARNING), ..] => {
                let message = format!("#pragma{}", String::from_utf8_lossy(self.symbols.bytes(text)));
                self.report(kind, message, at)?;
            }
            [_, words::FORCE_HOST_DEVICE, which @ (sym::BEGIN | sym::END), ..] => {
                let Some(depth) =
                    self.pragmas
                        .host_device_depth
                        .checked_add_signed(if which == sym::END { -1 } else { 1 })
                else {
                    return Err(self.bad_directive(at, "`force_cuda_host_device end` without `begin`"));
                };
                self.pragmas.host_device_depth = depth;
                self.note_effect(Pragma::ForceHostDevice(depth > 0));
            }
            _ => {}
        }
        Ok(())
    }

    fn note_effect(&mut self, effect: Pragma) {
        self.pragmas.effects.push((self.output.spellings.len() as Pos, effect));
    }

    /// `options align=…`, which shares the stack of `pack`.
    fn align(&mut self, mode: Symbol) {
        let state = &mut self.pragmas;
        state.packing = match self.symbols.text(mode) {
            "reset" => state.saved_packings.pop().and_then(|saved| saved.1),
            mode @ ("packed" | "natural" | "native" | "power") => {
                state.saved_packings.push((None, state.packing));
                (mode == "packed").then_some(1)
            }
            _ => return,
        };
        self.note_effect(Pragma::Pack(self.pragmas.packing));
    }

    /// `pack(n)`, `pack()`, and `pack(push or pop, label, n)`. Like Clang, this ignores any other form.
    fn pack(&mut self, operand: &[Token], at: Origin) -> Outcome {
        let (checkpoint, mut tokens) = (self.expander.checkpoint(), Vec::new());
        self.expand_alone(operand, at, &mut tokens)?;
        self.expander.forget_since(checkpoint);
        let symbols: Vec<Symbol> = tokens
            .iter()
            .map(|token| token.symbol)
            .filter(|&it| it != sym::COMMA)
            .collect();
        let [sym::L_PAREN, ref items @ .., sym::R_PAREN] = symbols[..] else {
            return Ok(());
        };
        let (items, wanted) = match items {
            [rest @ .., last] if last.is_literal() => match small_integer(self.symbols.text(*last)) {
                Some(size @ (0 | 1 | 2 | 4 | 8 | 16)) => (rest, Some(size)),
                _ => return Ok(()),
            },
            _ => (items, None),
        };
        let state = &mut self.pragmas;
        let label = items.get(1).copied();
        match items {
            [] => state.packing = None,
            [words::PUSH] | [words::PUSH, _] => state.saved_packings.push((label, state.packing)),
            [words::POP] | [words::POP, _] => {
                if let Some(index) = state
                    .saved_packings
                    .iter()
                    .rposition(|saved| label.is_none() || saved.0 == label)
                {
                    state.packing = state.saved_packings[index].1;
                    state.saved_packings.truncate(index);
                }
            }
            _ => return Ok(()),
        }
        if let Some(size) = wanted {
            state.packing = (size != 0).then_some(size);
        }
        self.note_effect(Pragma::Pack(self.pragmas.packing));
        Ok(())
    }
}

/// The text of a string literal, with `\"` and `\\` undone.
fn destringize(literal: &[u8]) -> Option<Vec<u8>> {
    let quoted = Quoted::cut(literal, b'"').filter(|quoted| quoted.suffix.is_empty())?;
    if quoted.is_raw {
        return Some(quoted.body.to_vec());
    }
    let mut bytes = quoted.body.iter().copied().peekable();
    let mut text = Vec::new();
    while let Some(byte) = bytes.next() {
        text.push(
            bytes
                .next_if(|next| byte == b'\\' && matches!(next, b'"' | b'\\'))
                .unwrap_or(byte),
        );
    }
    Some(text)
}

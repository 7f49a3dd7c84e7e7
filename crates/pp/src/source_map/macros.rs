//! What a macro was at a place in the source.

use usn_base::Tokens;

use super::{Place, SourceMap};
use crate::files::FileId;
use crate::lex::Flags;
use crate::macros::UNDEFINED;

#[derive(Clone, PartialEq, Eq, Debug)]
pub enum MacroState {
    Undefined,
    Defined {
        /// The replacement list.
        text: String,
        /// The name in its `#define`.
        place: Place,
        is_system: bool,
    },
}

impl SourceMap {
    /// None if it is not known, or the macro is computed, as `__LINE__` is.
    pub fn macro_at(&self, tokens: &Tokens, name: &str, at: Place) -> Option<MacroState> {
        let Some(name) = tokens.symbols.find(name.as_bytes()) else {
            return Some(MacroState::Undefined);
        };
        let definition = match self
            .history
            .definition_at(&self.definitions, name, at.file, at.offset)?
        {
            UNDEFINED => return Some(MacroState::Undefined),
            number => self.definitions.get(number),
        };
        let file = FileId(self.files.iter().position(|file| file.fingerprint == definition.file)? as u32);
        let mut text = String::new();
        for token in &self.definitions.tokens[definition.start as usize..definition.end as usize] {
            let space = if token.has(Flags::SPACE) && !text.is_empty() {
                " "
            } else {
                ""
            };
            text.extend([space, tokens.text(token.symbol)]);
        }
        Some(MacroState::Defined {
            text,
            place: self.place_at(file, definition.offset as usize),
            is_system: self.history.is_system(file),
        })
    }

    /// The start of a line of the first file that `is_meant` accepts, unless that is a system header.
    pub fn users_line(&self, is_meant: impl Fn(FileId) -> bool, line: u32) -> Option<Place> {
        let file = (0..self.files.len() as u32).map(FileId).find(|&file| is_meant(file))?;
        let before = self
            .text(file)
            .split_inclusive(|&byte| byte == b'\n')
            .take(line.checked_sub(1)? as usize);
        (!self.history.is_system(file)).then(|| self.place_at(file, before.map(<[u8]>::len).sum()))
    }
}

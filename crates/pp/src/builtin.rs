//! Macros whose value is computed: `__LINE__`, `__has_include`, `_Pragma` and their kin.

use std::collections::BTreeMap;
use std::path::Path;

use bytemuck::Zeroable;
use memchr::memchr_iter;
use usn_base::{SymbolClass, sym};
use usn_toolchain::QUESTION_OPERATORS;

use crate::engine::Preprocessor;
use crate::error::Outcome;
use crate::files::FileId;
use crate::macros::Definition;
use crate::origin::Origin;
use crate::substitute::escape;
use crate::token::{Flags, Token};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Builtin {
    Line,
    File,
    FileName,
    BaseFile,
    IncludeLevel,
    Counter,
    /// The same input must give the same output, so it is Clang's text for an unknown time.
    Time(&'static str),
    EvaluationMethod,
    HasInclude,
    HasIncludeNext,
    Pragma,
    MicrosoftPragma,
    /// One of [`QUESTION_OPERATORS`].
    Question,
}

const BUILTINS: [(&str, Builtin); 14] = [
    ("__LINE__", Builtin::Line),
    ("__FILE__", Builtin::File),
    ("__FILE_NAME__", Builtin::FileName),
    ("__BASE_FILE__", Builtin::BaseFile),
    ("__INCLUDE_LEVEL__", Builtin::IncludeLevel),
    ("__COUNTER__", Builtin::Counter),
    ("__DATE__", Builtin::Time("??? ?? ????")),
    ("__TIME__", Builtin::Time("??:??:??")),
    ("__TIMESTAMP__", Builtin::Time("??? ??? ?? ??:??:?? ????")),
    ("__FLT_EVAL_METHOD__", Builtin::EvaluationMethod),
    ("__has_include", Builtin::HasInclude),
    ("__has_include_next", Builtin::HasIncludeNext),
    ("_Pragma", Builtin::Pragma),
    ("__pragma", Builtin::MicrosoftPragma),
];

/// The definitions numbered up to this are builtin.
pub const BUILTIN_COUNT: u32 = (BUILTINS.len() + QUESTION_OPERATORS.len()) as u32;

#[derive(Default)]
pub struct BuiltinState {
    pub counter: u64,
    /// The last line that was counted: its file, an offset in it and the newlines before that.
    counted: Option<(FileId, usize, usize)>,
    /// The questions that the compiler has yet to answer, with the answers that were assumed.
    pub assumed: BTreeMap<String, u64>,
}

impl Preprocessor<'_> {
    pub fn define_builtins(&mut self) {
        let questions = QUESTION_OPERATORS.iter().map(|&name| (name, Builtin::Question));
        for ((text, builtin), number) in BUILTINS.into_iter().chain(questions).zip(1..) {
            let name = self.symbols.intern(text.as_bytes(), SymbolClass::Word);
            if self.macros.definitions.list.len() < number as usize {
                self.macros.add(Definition {
                    name,
                    ..Definition::zeroed()
                });
            }
            let exists = match builtin {
                Builtin::Question => self.features.has_operator(text),
                Builtin::MicrosoftPragma => self.configuration.has_microsoft_keywords,
                _ => true,
            };
            if exists {
                self.macros.set(name, number);
            }
        }
    }

    #[inline(never)]
    pub fn expand_builtin(&mut self, name: Token, number: u32) -> Outcome<Option<Token>> {
        let builtin = BUILTINS
            .get(number as usize - 1)
            .map_or(Builtin::Question, |&(_, builtin)| builtin);
        let file = &self.files[self.frame.found.file];
        if !file.line_marks.is_empty()
            || matches!(builtin, Builtin::BaseFile | Builtin::IncludeLevel | Builtin::Counter)
        {
            self.stop_recording();
        }
        let text = match builtin {
            Builtin::Line => self.line_of(name.origin).to_string().into_bytes(),
            Builtin::File => self.presumed_file(),
            Builtin::FileName => {
                let path = self.presumed_file();
                path.iter()
                    .rposition(|&byte| byte == b'/')
                    .map_or(path.clone(), |at| [b"\"", &path[at + 1..]].concat())
            }
            Builtin::BaseFile => self.shown_path(&self.configuration.file),
            Builtin::IncludeLevel => self.frame.depth.to_string().into_bytes(),
            Builtin::Counter => {
                self.builtins.counter += 1;
                (self.builtins.counter - 1).to_string().into_bytes()
            }
            Builtin::EvaluationMethod => b"0".to_vec(),
            Builtin::Time(text) => quoted(text.as_bytes()),
            Builtin::HasInclude | Builtin::HasIncludeNext => {
                vec![b'0' + u8::from(self.has_include(name, builtin == Builtin::HasIncludeNext)?)]
            }
            Builtin::Question => match self.answer(name)? {
                date @ 2.. => format!("{date}L").into_bytes(),
                truth => truth.to_string().into_bytes(),
            },
            // In an argument it waits for the rescan, so that it acts where and as often as the parameter is used.
            Builtin::Pragma | Builtin::MicrosoftPragma if self.expander.argument_depth > 0 => return Ok(Some(name)),
            Builtin::Pragma | Builtin::MicrosoftPragma => {
                let operand = self.operand(name, builtin == Builtin::Pragma)?;
                return self
                    .pragma_operator(name, &operand, builtin == Builtin::Pragma)
                    .map(|()| None);
            }
        };
        let class = if text[0] == b'"' {
            SymbolClass::String
        } else {
            SymbolClass::Number
        };
        Ok(Some(Token::new(
            self.create(&text, class, name.origin)?,
            name.origin,
            name.flags & Flags::SPACE,
        )))
    }

    /// The presumed line on which the outermost macro call around an origin ends.
    fn line_of(&mut self, mut origin: Origin) -> usize {
        while let Some(index) = self.expander.history().expansion_of(origin) {
            origin = self.expander.call_ends[index];
        }
        let (file, text) = (self.frame.found.file, &self.frame.reader.text);
        let offset = (origin.0 as usize).min(text.len());
        let newlines = |from: usize, to: usize| text.get(from..to).map_or(0, |part| memchr_iter(b'\n', part).count());
        let mark = self.files[file].line_mark(offset);
        let start = mark.map_or(0, |mark| mark.offset as usize);
        let count = match self.builtins.counted {
            Some((last_file, last, count)) if last_file == file && last > start && mark.is_none() => {
                count + newlines(last, offset) - newlines(offset, last)
            }
            _ => newlines(start, offset),
        };
        self.builtins.counted = mark.is_none().then_some((file, offset, count));
        mark.map_or(count + 1, |mark| (mark.line as usize + count).saturating_sub(1))
    }

    fn presumed_file(&self) -> Vec<u8> {
        let file = &self.files[self.frame.found.file];
        match file.line_marks.last().and_then(|mark| mark.name) {
            Some(name) => self.symbols.bytes(name).to_vec(),
            None => self.shown_path(&file.path),
        }
    }

    /// A path as a string literal, after `-fmacro-prefix-map`.
    fn shown_path(&self, path: &Path) -> Vec<u8> {
        let path = path.as_os_str().as_encoded_bytes();
        let map = |(old, new): &(String, String)| Some([new.as_bytes(), path.strip_prefix(old.as_bytes())?].concat());
        quoted(
            self.configuration
                .prefix_maps
                .iter()
                .find_map(map)
                .as_deref()
                .unwrap_or(path),
        )
    }

    /// The tokens in the parentheses after an operator.
    fn operand(&mut self, name: Token, is_expanded: bool) -> Outcome<Vec<Token>> {
        self.nested(name.origin, |this| this.read_operand(name, is_expanded))
    }

    fn read_operand(&mut self, name: Token, is_expanded: bool) -> Outcome<Vec<Token>> {
        let open = self.next_expanded()?;
        if open.symbol != sym::L_PAREN {
            return Err(self.expected(&format!("`(` after {}", self.show(name.symbol)), open));
        }
        let (mut tokens, mut depth) = (Vec::new(), 0);
        loop {
            let token = if is_expanded {
                self.next_expanded()?
            } else {
                self.next_unexpanded()?
            };
            match token.symbol {
                sym::EOF => return Err(self.expected("`)`", token)),
                sym::R_PAREN if depth == 0 => break,
                sym::R_PAREN => depth -= 1,
                sym::L_PAREN => depth += 1,
                _ => {}
            }
            tokens.push(token);
        }
        Ok(tokens)
    }

    fn has_include(&mut self, name: Token, is_next: bool) -> Outcome<bool> {
        let mut tokens = self.operand(name, false)?;
        if tokens.first().is_some_and(|token| token.is_name()) {
            let written = std::mem::take(&mut tokens);
            self.nested(name.origin, |this| {
                this.expand_alone(&written, name.origin, &mut tokens)
            })?;
        }
        let header = self.header_from(&tokens, name.origin)?;
        let exists = self.find_header(header, is_next, name.origin)?.is_some();
        self.record_probe(header, is_next, exists);
        Ok(exists)
    }

    /// Puts a question such as `__has_builtin(x)` to the compiler's remembered answers.
    fn answer(&mut self, name: Token) -> Outcome<u64> {
        let is_expanded = self.symbols.text(name.symbol).ends_with("_attribute");
        let mut operand = self.operand(name, is_expanded)?;
        operand.iter_mut().for_each(|token| token.flags.remove(Flags::SPACE));
        let argument = self.spell(&operand, name.origin)?;
        let question = format!(
            "{}({})",
            self.symbols.text(name.symbol),
            String::from_utf8_lossy(&argument)
        );
        self.record_question(&question);
        let answer = self.features.answer(&question);
        if !answer.is_certain {
            self.builtins.assumed.insert(question, answer.value);
        }
        Ok(answer.value)
    }
}

fn quoted(bytes: &[u8]) -> Vec<u8> {
    let mut text = vec![b'"'];
    escape(bytes, &mut text);
    text.push(b'"');
    text
}

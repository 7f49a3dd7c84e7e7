//! Macros whose value is computed: `__LINE__`, `__has_include`, `_Pragma` and their kin, \[cpp.predefined\].
//!
//! As in Clang, `__LINE__` is the line on which the outermost invocation ends:
//!
//! ```cpp
//! LINE_OF(a,
//!         b) // 2
//! ```

use std::collections::BTreeMap;
use std::path::Path;

use bytemuck::Zeroable;
use memchr::memchr_iter;
use usn_base::{Quoted, SymbolClass, sym};
use usn_toolchain::{Features, QUESTION_OPERATORS};

use super::Expander;
use super::substitute::escape;
use crate::files::FileId;
use crate::input::{HasInclude, Input, Outcome};
use crate::lex::{Flags, Token};
use crate::locations::Origin;
use crate::macros::{Definition, MacroTable};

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
    FeatureTest,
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

pub struct Builtins<'a> {
    features: &'a Features,
    /// The last line that was counted: its file, an offset in it and the newlines before that.
    counted: Option<(FileId, usize, usize)>,
    assumed: BTreeMap<String, u64>,
}

impl<'a> Builtins<'a> {
    pub fn define(input: &mut Input, macros: &mut MacroTable, features: &'a Features) -> Self {
        let feature_tests = QUESTION_OPERATORS.iter().map(|&name| (name, Builtin::FeatureTest));
        for ((text, builtin), number) in BUILTINS.into_iter().chain(feature_tests).zip(1..) {
            let name = input.symbols.intern(text.as_bytes(), SymbolClass::Word);
            if macros.definitions().list.len() < number as usize {
                macros.add(Definition {
                    name,
                    ..Definition::zeroed()
                });
            }
            let exists = match builtin {
                Builtin::FeatureTest => features.has_operator(text),
                Builtin::MicrosoftPragma => input.configuration.has_microsoft_keywords,
                _ => true,
            };
            if exists {
                macros.set(name, number);
            }
        }
        Self {
            features,
            counted: None,
            assumed: BTreeMap::new(),
        }
    }
}

impl Expander<'_> {
    /// The feature tests that the compiler has yet to answer, with the answers that were assumed.
    pub fn assumed_features(&self) -> &BTreeMap<String, u64> {
        &self.builtins.assumed
    }

    #[inline(never)]
    pub(super) fn expand_builtin(&mut self, name: Token, number: u32) -> Outcome<Option<Token>> {
        let builtin = BUILTINS
            .get(number as usize - 1)
            .map_or(Builtin::FeatureTest, |row| row.1);
        let depends_on_unit = matches!(builtin, Builtin::BaseFile | Builtin::IncludeLevel | Builtin::Counter);
        self.input.dependencies.is_uncacheable |= depends_on_unit || !self.input.file().line_marks.is_empty();
        let text = match builtin {
            Builtin::Line => self.line_of(name.origin).to_string().into_bytes(),
            Builtin::File => self.presumed_file(),
            Builtin::FileName => {
                let path = self.presumed_file();
                let slash = path.iter().rposition(|&byte| byte == b'/');
                slash.map_or(path.clone(), |at| [b"\"", &path[at + 1..]].concat())
            }
            Builtin::BaseFile => self.shown_path(&self.input.configuration.file),
            Builtin::IncludeLevel => self.input.current.depth.to_string().into_bytes(),
            Builtin::Counter => {
                self.counter += 1;
                (self.counter - 1).to_string().into_bytes()
            }
            Builtin::EvaluationMethod => b"0".to_vec(),
            Builtin::Time(text) => quoted(text.as_bytes()),
            Builtin::HasInclude | Builtin::HasIncludeNext => {
                vec![b'0' + u8::from(self.has_include(name, builtin == Builtin::HasIncludeNext)?)]
            }
            Builtin::FeatureTest => match self.feature_test(name)? {
                date @ 2.. => format!("{date}L").into_bytes(),
                truth => truth.to_string().into_bytes(),
            },
            // In an argument it waits for the rescan, so that it acts where and as often as the parameter is used.
            Builtin::Pragma | Builtin::MicrosoftPragma if self.argument_depth > 0 => return Ok(Some(name)),
            Builtin::Pragma | Builtin::MicrosoftPragma => {
                self.pragma_operator(name, builtin == Builtin::Pragma)?;
                return Ok(None);
            }
        };
        let class = if text[0] == b'"' {
            SymbolClass::String
        } else {
            SymbolClass::Number
        };
        self.charge_text(text.len(), name.origin)?;
        let symbol = self.input.symbols.intern(&text, class);
        Ok(Some(Token::new(symbol, name.origin, name.flags & Flags::SPACE)))
    }

    /// The presumed line on which the outermost macro invocation around an origin ends.
    fn line_of(&mut self, origin: Origin) -> usize {
        let (file, text) = (self.input.current.found.file, &self.input.current.reader.text);
        let offset = self.input.locations.invocation_end(origin).min(text.len());
        let newlines = |from: usize, to: usize| text.get(from..to).map_or(0, |part| memchr_iter(b'\n', part).count());
        let mark = self.input.files[file].line_mark(offset);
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
        let file = &self.input.files[self.input.current.found.file];
        match file.line_marks.last().and_then(|mark| mark.name) {
            Some(name) => self.input.symbols.bytes(name).to_vec(),
            None => self.shown_path(&file.path),
        }
    }

    /// A path as a string literal, after `-fmacro-prefix-map`.
    fn shown_path(&self, path: &Path) -> Vec<u8> {
        let path = path.as_os_str().as_encoded_bytes();
        let map = |(old, new): &(String, String)| Some([new.as_bytes(), path.strip_prefix(old.as_bytes())?].concat());
        let mapped = self.input.configuration.prefix_maps.iter().find_map(map);
        quoted(mapped.as_deref().unwrap_or(path))
    }

    /// The tokens in the parentheses after an operator.
    fn operand(&mut self, name: Token, is_expanded: bool) -> Outcome<Vec<Token>> {
        self.nested(name.origin, |this| this.read_operand(name, is_expanded))
    }

    fn read_operand(&mut self, name: Token, is_expanded: bool) -> Outcome<Vec<Token>> {
        let open = self.next_expanded()?;
        if open.symbol != sym::L_PAREN {
            return Err(self
                .input
                .expected(&format!("`(` after {}", self.input.show(name.symbol)), open));
        }
        let (mut tokens, mut depth) = (Vec::new(), 0);
        loop {
            let token = if is_expanded {
                self.next_expanded()?
            } else {
                self.next_unexpanded()?
            };
            match token.symbol {
                sym::EOF => return Err(self.input.expected("`)`", token)),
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
            tokens = self.nested(name.origin, |this| this.expand_alone(&tokens, name.origin))?;
        }
        let header = self.header_name(&tokens, name.origin)?;
        let exists = self.input.find_header(header, is_next, name.origin)?.is_some();
        self.input.dependencies.headers.push(HasInclude {
            header,
            is_next: is_next.into(),
            exists: exists.into(),
        });
        Ok(exists)
    }

    /// `_Pragma("…")`, \[cpp.pragma.op\], or Microsoft's `__pragma(…)`.
    fn pragma_operator(&mut self, name: Token, is_quoted: bool) -> Outcome {
        let mut tokens = self.operand(name, is_quoted)?;
        if is_quoted {
            let text = match tokens[..] {
                [literal] if let Some(text) = destringize(self.input.symbols.bytes(literal.symbol)) => text,
                _ => {
                    return Err(self
                        .input
                        .bad_directive(name.origin, "`_Pragma` takes one string literal"));
                }
            };
            self.charge_text(text.len(), name.origin)?;
            tokens = self.input.tokens_of(text, name.origin);
        }
        self.nested(name.origin, |this| (this.callbacks.pragma)(this, &tokens, name.origin))
    }

    /// Puts a question such as `__has_builtin(x)` to the compiler's remembered answers.
    fn feature_test(&mut self, name: Token) -> Outcome<u64> {
        let is_expanded = self.input.symbols.text(name.symbol).ends_with("_attribute");
        let mut operand = self.operand(name, is_expanded)?;
        operand.iter_mut().for_each(|token| token.flags.remove(Flags::SPACE));
        let argument = self.spell(&operand, name.origin)?;
        let operator = self.input.symbols.text(name.symbol);
        let question = format!("{operator}({})", String::from_utf8_lossy(&argument));
        let test = self.input.symbols.intern(question.as_bytes(), SymbolClass::String);
        self.input.feature_tests.push(test);
        let answer = self.builtins.features.answer(&question);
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

/// The text of a string literal, with `\"` and `\\` undone.
pub fn destringize(literal: &[u8]) -> Option<Vec<u8>> {
    let quoted = Quoted::cut(literal, b'"').filter(|quoted| quoted.suffix.is_empty())?;
    if quoted.is_raw {
        return Some(quoted.body.to_vec());
    }
    let mut bytes = quoted.body.iter().copied().peekable();
    let mut text = Vec::new();
    while let Some(byte) = bytes.next() {
        let escaped = bytes.next_if(|next| byte == b'\\' && matches!(next, b'"' | b'\\'));
        text.push(escaped.unwrap_or(byte));
    }
    Some(text)
}

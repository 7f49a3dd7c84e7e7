//! Turns preprocessing tokens into the tokens of the dialect, \[lex.phases\]/7.

use usn_base::{Code, FileRun, Language, Symbol, SymbolClass, Symbols, sym};
use usn_toolchain::Configuration;

use crate::engine::Preprocessor;
use crate::error::Outcome;
use crate::origin::Origin;
use crate::token::{Flags, Token};
use crate::words;

#[rustfmt::skip]
const OPERATOR_NAMES: &[(Symbol, &[&str])] = &[
    (sym::AMP_AMP, &["and"]), (sym::PIPE_PIPE, &["or"]), (sym::BANG, &["not"]), (sym::CARET, &["xor"]),
    (sym::AMP, &["bitand"]), (sym::PIPE, &["bitor"]), (sym::TILDE, &["compl"]), (sym::NE, &["not_eq"]),
    (sym::AMP_ASSIGN, &["and_eq"]), (sym::PIPE_ASSIGN, &["or_eq"]), (sym::CARET_ASSIGN, &["xor_eq"]),
];

/// The other spellings of keywords.
#[rustfmt::skip]
const ALIASES: &[(Symbol, &[&str])] = &[
    (sym::ALIGNAS, &["_Alignas"]), (sym::ALIGNOF, &["_Alignof"]), (sym::GNU_ALIGNOF, &["__alignof"]),
    (sym::ASM, &["__asm", "__asm__"]), (sym::ATTRIBUTE, &["__attribute"]), (sym::BIT_INT, &["_ExtInt"]),
    (sym::CHAR16_T, &["__char16_t"]), (sym::CHAR32_T, &["__char32_t"]), (sym::COMPLEX, &["__complex", "__complex__"]),
    (sym::CONST, &["__const", "__const__"]), (sym::DECLTYPE, &["__decltype"]), (sym::IMAG, &["__imag"]),
    (sym::INLINE, &["__inline", "__inline__"]), (sym::NULLPTR, &["__nullptr"]), (sym::REAL, &["__real"]),
    (sym::RESTRICT, &["__restrict__"]), (sym::SIGNED, &["__signed", "__signed__"]),
    (sym::STATIC_ASSERT, &["_Static_assert"]), (sym::THREAD_LOCAL, &["__thread", "_Thread_local"]),
    (sym::TYPEOF, &["__typeof"]), (sym::VOLATILE, &["__volatile", "__volatile__"]),
];

#[rustfmt::skip]
const MICROSOFT_ALIASES: &[(Symbol, &[&str])] = &[
    (sym::CDECL, &["_cdecl"]), (sym::STDCALL, &["_stdcall"]), (sym::FASTCALL, &["_fastcall"]),
    (sym::VECTORCALL, &["_vectorcall"]), (sym::THISCALL, &["_thiscall"]), (sym::DECLSPEC, &["_declspec"]),
    (sym::INLINE, &["__forceinline"]), (sym::CHAR, &["__int8"]), (sym::SHORT, &["__int16"]), (sym::INT, &["__int32"]),
];

/// \[Clang\] They qualify a pointer for warnings only, and are no part of its type.
const NULLABILITY: [&str; 4] = ["_Nonnull", "_Nullable", "_Nullable_result", "_Null_unspecified"];

#[rustfmt::skip]
const KEYWORDS_OF_2020: [Symbol; 8] = [
    sym::CHAR8_T, sym::CONCEPT, sym::CONSTEVAL, sym::CONSTINIT, sym::CO_AWAIT, sym::CO_RETURN, sym::CO_YIELD,
    sym::REQUIRES,
];

/// Every symbol that is respelled is interned early, so its number lies below this.
const TABLE_LENGTH: usize = 512;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Respelling {
    Keep,
    Drop,
    /// \[CUDA\] `__noinline__` as a specifier, but not as the name of an attribute.
    DropSpecifier,
    One(Symbol),
    Two(Symbol, Symbol),
}

pub struct Output {
    pub spellings: Vec<Symbol>,
    /// Only of the tokens that did not come from the cache.
    pub origins: Vec<Origin>,
    pub runs: Vec<FileRun>,
    respellings: Box<[Respelling; TABLE_LENGTH]>,
}

impl Output {
    pub fn new(configuration: &Configuration, symbols: &mut Symbols) -> Self {
        let dialect = &configuration.dialect;
        let mut table = Box::new([Respelling::Keep; TABLE_LENGTH]);
        // The twins follow the preprocessor's own words, also in a table that the cache gave.
        let is_missing = |keyword: &Symbol| {
            if *keyword == sym::CHAR8_T {
                !dialect.has_char8
            } else {
                dialect.standard < 2020
            }
        };
        for (rank, keyword) in KEYWORDS_OF_2020.into_iter().filter(is_missing).enumerate() {
            let twin = Symbol::after_fixed(words::COUNT + rank as u32);
            if twin.index() == symbols.count() {
                let text = symbols.bytes(keyword).to_vec();
                symbols.twin(&text, SymbolClass::Word);
            }
            table[keyword.index()] = Respelling::One(twin);
        }
        if dialect.standard < 2020 {
            table[sym::SPACESHIP.index()] = Respelling::Two(sym::LE, sym::GT);
        }
        let operators = if configuration.has_operator_names {
            OPERATOR_NAMES
        } else {
            &[]
        };
        let microsoft = if configuration.has_microsoft_keywords {
            MICROSOFT_ALIASES
        } else {
            &[]
        };
        let gnu: &[(Symbol, &[&str])] = if configuration.has_gnu_keywords {
            &[(sym::TYPEOF, &["typeof"])]
        } else {
            &[]
        };
        let mut index = |text: &str| symbols.intern(text.as_bytes(), SymbolClass::Word).index();
        for &(usual, others) in operators.iter().chain(ALIASES).chain(microsoft).chain(gnu) {
            others
                .iter()
                .for_each(|other| table[index(other)] = Respelling::One(usual));
        }
        if configuration.has_microsoft_keywords {
            table[index("__int64")] = Respelling::Two(sym::LONG, sym::LONG);
        }
        NULLABILITY
            .iter()
            .for_each(|word| table[index(word)] = Respelling::Drop);
        if dialect.language != Language::Sycl {
            table[words::NOINLINE.index()] = Respelling::DropSpecifier;
        }
        table[words::EXTENSION.index()] = Respelling::Drop;
        table[sym::SHR.index()] = Respelling::Two(sym::GT_JOINED, sym::GT);
        Self {
            spellings: Vec::new(),
            origins: Vec::new(),
            runs: Vec::new(),
            respellings: table,
        }
    }

    #[inline(always)]
    fn respelling(&self, symbol: Symbol) -> &Respelling {
        &self.respellings[symbol.index().min(TABLE_LENGTH - 1)]
    }

    /// The operator that a word such as `and` stands for; any other symbol itself.
    pub fn operator(&self, symbol: Symbol) -> Symbol {
        match *self.respelling(symbol) {
            Respelling::One(usual) if !usual.is_identifier_or_keyword() => usual,
            _ => symbol,
        }
    }

    #[inline(always)]
    fn push(&mut self, symbol: Symbol, origin: Origin) {
        self.spellings.push(symbol);
        self.origins.push(origin);
    }
}

impl Preprocessor<'_> {
    #[inline(always)]
    pub fn emit(&mut self, token: Token) -> Outcome {
        if matches!(self.output.respelling(token.symbol), Respelling::Keep) && !token.has(Flags::STRAY) {
            self.output.push(token.symbol, token.origin);
            return Ok(());
        }
        self.emit_respelled(token)
    }

    #[inline(never)]
    fn emit_respelled(&mut self, token: Token) -> Outcome {
        self.refuse_stray(token)?;
        let output = &mut self.output;
        let in_attribute = matches!(output.spellings.last(), Some(&(sym::L_PAREN | sym::COMMA | sym::SCOPE)));
        match *output.respelling(token.symbol) {
            Respelling::Drop => {}
            Respelling::DropSpecifier if !in_attribute => {}
            Respelling::Keep | Respelling::DropSpecifier => output.push(token.symbol, token.origin),
            Respelling::One(symbol) => output.push(symbol, token.origin),
            Respelling::Two(first, second) => {
                output.push(first, token.origin);
                output.push(second, token.origin);
            }
        }
        Ok(())
    }

    pub fn refuse_stray(&mut self, token: Token) -> Outcome {
        if !token.has(Flags::STRAY) {
            return Ok(());
        }
        let bytes = self.symbols.bytes(token.symbol);
        let (code, message) = match std::str::from_utf8(bytes) {
            _ if bytes.starts_with(b"/*") => (Code::BadToken, "this comment has no end".to_owned()),
            _ if bytes.iter().any(|byte| b"\"'".contains(byte)) => {
                (Code::BadToken, "this literal has no closing quote".to_owned())
            }
            Ok(text) => (
                Code::BadToken,
                format!("`{}` is no token of C++", text.escape_default()),
            ),
            Err(_) => (
                Code::Encoding,
                "outside comments and literals the source must be UTF-8".to_owned(),
            ),
        };
        Err(self.error(code, token.origin, message))
    }
}

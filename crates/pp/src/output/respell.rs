//! Which spellings the dialect reads as another token, \[lex.key\] and \[lex.digraph\].
//!
//! Later stages then know one spelling of each keyword and operator, and no keyword that the dialect lacks:
//!
//! ```cpp
//! int concept = a and b; // C++17: an identifier, and `&&`
//! ```

use serde::{Deserialize, Serialize};
use usn_base::{Language, Symbol, SymbolClass, Symbols, sym};
use usn_toolchain::Configuration;

use crate::lex::words;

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

#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Respelling {
    Keep,
    Drop,
    /// \[CUDA\] `__noinline__` as a specifier, but not as the name of an attribute.
    DropSpecifier,
    One(Symbol),
    Two(Symbol, Symbol),
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Respellings(Box<[Respelling]>);

impl Respellings {
    pub fn new(configuration: &Configuration, symbols: &mut Symbols) -> Self {
        let dialect = &configuration.dialect;
        let mut table = Box::new([Respelling::Keep; TABLE_LENGTH]);
        let is_missing = |&keyword: &Symbol| match keyword {
            sym::CHAR8_T => !dialect.has_char8,
            _ => dialect.standard < 2020,
        };
        // These identifiers follow the preprocessor's own words, also in a table that the cache gave.
        for (rank, keyword) in KEYWORDS_OF_2020.into_iter().filter(is_missing).enumerate() {
            let identifier = Symbol::after_fixed(words::COUNT + rank as u32);
            if identifier.index() == symbols.count() {
                let text = symbols.bytes(keyword).to_vec();
                symbols.add_distinct(&text, SymbolClass::Word);
            }
            table[keyword.index()] = Respelling::One(identifier);
        }
        if dialect.standard < 2020 {
            table[sym::SPACESHIP.index()] = Respelling::Two(sym::LE, sym::GT);
        }
        let mut index = |text: &str| symbols.intern(text.as_bytes(), SymbolClass::Word).index();
        let lists = [
            (configuration.has_operator_names, OPERATOR_NAMES),
            (true, ALIASES),
            (configuration.has_microsoft_keywords, MICROSOFT_ALIASES),
            (configuration.has_gnu_keywords, &[(sym::TYPEOF, &["typeof"])]),
        ];
        for &(usual, others) in lists.iter().filter(|list| list.0).flat_map(|list| list.1) {
            for other in others {
                table[index(other)] = Respelling::One(usual);
            }
        }
        if configuration.has_microsoft_keywords {
            table[index("__int64")] = Respelling::Two(sym::LONG, sym::LONG);
        }
        for word in NULLABILITY {
            table[index(word)] = Respelling::Drop;
        }
        if dialect.language != Language::Sycl {
            table[words::NOINLINE.index()] = Respelling::DropSpecifier;
        }
        table[words::EXTENSION.index()] = Respelling::Drop;
        table[sym::SHR.index()] = Respelling::Two(sym::GT_JOINED, sym::GT);
        Self(table)
    }

    #[inline(always)]
    pub fn of(&self, symbol: Symbol) -> &Respelling {
        self.0.get(symbol.index()).unwrap_or(&Respelling::Keep)
    }
}

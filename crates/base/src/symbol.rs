//! Interned spellings. A token is its symbol: punctuators and keywords have fixed numbers, so they can be matched.

use std::hash::BuildHasher;

use hashbrown::HashTable;
use rustc_hash::FxBuildHasher;

/// One spelling. The top two bits hold its [`SymbolClass`].
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Debug)]
pub struct Symbol(u32);

/// What kind of text a symbol is. Literals keep their prefix, quotes and suffix.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum SymbolClass {
    /// A punctuator, keyword or identifier.
    Word,
    Number,
    Character,
    String,
}

macro_rules! fixed_symbols {
    ($($group:ident { $($name:ident = $text:literal,)* })*) => {
        #[allow(non_camel_case_types, clippy::upper_case_acronyms)]
        enum Fixed { $($($name,)*)* }
        const FIXED_TEXTS: &[&str] = &[$($($text,)*)*];
        /// The symbols that have the same number in every unit.
        pub mod sym {
            $($(pub const $name: super::Symbol = super::Symbol(super::Fixed::$name as u32);)*)*
        }
    };
}

// `GT_JOINED` is the first half of `>>`, which leaves the preprocessor as two tokens.
fixed_symbols! {
    sentinel {
        EOF = "",
    }
    punctuators {
        L_PAREN = "(", R_PAREN = ")", L_BRACKET = "[", R_BRACKET = "]", L_BRACE = "{", R_BRACE = "}", SEMI = ";",
        COMMA = ",", COLON = ":", SCOPE = "::", ELLIPSIS = "...", DOT = ".", ARROW = "->", DOT_STAR = ".*",
        ARROW_STAR = "->*", QUESTION = "?", PLUS = "+", MINUS = "-", STAR = "*", SLASH = "/", PERCENT = "%",
        CARET = "^", AMP = "&", PIPE = "|", TILDE = "~", BANG = "!", ASSIGN = "=", LT = "<", GT = ">",
        GT_JOINED = ">", LE = "<=", GE = ">=", EQ = "==", NE = "!=", SPACESHIP = "<=>", AMP_AMP = "&&",
        PIPE_PIPE = "||", SHL = "<<", SHR = ">>", PLUS_ASSIGN = "+=", MINUS_ASSIGN = "-=", STAR_ASSIGN = "*=",
        SLASH_ASSIGN = "/=", PERCENT_ASSIGN = "%=", CARET_ASSIGN = "^=", AMP_ASSIGN = "&=", PIPE_ASSIGN = "|=",
        SHL_ASSIGN = "<<=", SHR_ASSIGN = ">>=", PLUS_PLUS = "++", MINUS_MINUS = "--", HASH = "#", HASH_HASH = "##",
    }
    keywords {
        VOID = "void", BOOL = "bool", CHAR = "char", WCHAR_T = "wchar_t", CHAR8_T = "char8_t",
        CHAR16_T = "char16_t", CHAR32_T = "char32_t", SHORT = "short", INT = "int", LONG = "long",
        SIGNED = "signed", UNSIGNED = "unsigned", FLOAT = "float", DOUBLE = "double", INT128 = "__int128",
        FLOAT128 = "__float128", FLOAT16 = "_Float16", FP16 = "__fp16", BF16 = "__bf16", COMPLEX = "_Complex",
        BIT_INT = "_BitInt", ATOMIC = "_Atomic", ALIGNAS = "alignas", ALIGNOF = "alignof", ASM = "asm",
        AUTO = "auto", BREAK = "break", CASE = "case", CATCH = "catch", CLASS = "class", CONCEPT = "concept",
        CONST = "const", CONSTEVAL = "consteval", CONSTEXPR = "constexpr", CONSTINIT = "constinit",
        CONST_CAST = "const_cast", CONTINUE = "continue", CO_AWAIT = "co_await", CO_RETURN = "co_return",
        CO_YIELD = "co_yield", DECLTYPE = "decltype", DEFAULT = "default", DELETE = "delete", DO = "do",
        DYNAMIC_CAST = "dynamic_cast", ELSE = "else", ENUM = "enum", EXPLICIT = "explicit", EXPORT = "export",
        EXTERN = "extern", FALSE = "false", FOR = "for", FRIEND = "friend", GOTO = "goto", IF = "if",
        INLINE = "inline", MUTABLE = "mutable", NAMESPACE = "namespace", NEW = "new", NOEXCEPT = "noexcept",
        NULLPTR = "nullptr", OPERATOR = "operator", PRIVATE = "private", PROTECTED = "protected", PUBLIC = "public",
        REGISTER = "register", REINTERPRET_CAST = "reinterpret_cast", REQUIRES = "requires", RETURN = "return",
        SIZEOF = "sizeof", STATIC = "static", STATIC_ASSERT = "static_assert", STATIC_CAST = "static_cast",
        STRUCT = "struct", SWITCH = "switch", TEMPLATE = "template", THIS = "this", THREAD_LOCAL = "thread_local",
        THROW = "throw", TRUE = "true", TRY = "try", TYPEDEF = "typedef", TYPEID = "typeid", TYPENAME = "typename",
        UNION = "union", USING = "using", VIRTUAL = "virtual", VOLATILE = "volatile", WHILE = "while",
        ATTRIBUTE = "__attribute__", DECLSPEC = "__declspec", RESTRICT = "__restrict", TYPEOF = "__typeof__",
        NULL = "__null", REAL = "__real__", IMAG = "__imag__", CDECL = "__cdecl", STDCALL = "__stdcall",
        FASTCALL = "__fastcall", VECTORCALL = "__vectorcall", THISCALL = "__thiscall",
    }
    identifiers {
        FINAL = "final", OVERRIDE = "override", STD = "std", MAIN = "main", BEGIN = "begin", END = "end",
        GET = "get", TYPE = "type", VALUE = "value", INITIALIZER_LIST = "initializer_list",
        TUPLE_SIZE = "tuple_size", TUPLE_ELEMENT = "tuple_element",
    }
}

const CLASS_SHIFT: u32 = 30;

impl Symbol {
    pub fn class(self) -> SymbolClass {
        match self.0 >> CLASS_SHIFT {
            0 => SymbolClass::Word,
            1 => SymbolClass::Number,
            2 => SymbolClass::Character,
            _ => SymbolClass::String,
        }
    }

    /// A dense number below [`Symbols::count`], for side tables.
    pub fn index(self) -> usize {
        (self.0 & ((1 << CLASS_SHIFT) - 1)) as usize
    }

    pub fn is_identifier(self) -> bool {
        (sym::FINAL.0..1 << CLASS_SHIFT).contains(&self.0)
    }

    pub fn is_keyword(self) -> bool {
        (sym::VOID.0..sym::FINAL.0).contains(&self.0)
    }

    /// Whether this is one of the keywords that combine into an arithmetic type or `void`.
    pub fn is_builtin_type(self) -> bool {
        (sym::VOID.0..=sym::COMPLEX.0).contains(&self.0)
    }

    pub fn is_literal(self) -> bool {
        self.0 >> CLASS_SHIFT != 0
    }

    pub fn is_opening_bracket(self) -> bool {
        matches!(self, sym::L_PAREN | sym::L_BRACKET | sym::L_BRACE)
    }
}

/// The spellings of one translation unit.
#[derive(Clone)]
pub struct Symbols {
    bytes: Vec<u8>,
    /// Where each spelling starts in `bytes`, and where the last one ends.
    starts: Vec<u32>,
    table: HashTable<Symbol>,
}

impl Default for Symbols {
    fn default() -> Self {
        let mut symbols = Self { bytes: Vec::new(), starts: vec![0], table: HashTable::new() };
        for text in FIXED_TEXTS {
            if symbols.find(text.as_bytes()).is_some() {
                symbols.twin(text.as_bytes(), SymbolClass::Word);
            } else {
                symbols.intern(text.as_bytes(), SymbolClass::Word);
            }
        }
        symbols
    }
}

impl Symbols {
    pub fn intern(&mut self, text: &[u8], class: SymbolClass) -> Symbol {
        let hash = FxBuildHasher.hash_one(text);
        if let Some(&symbol) = self.table.find(hash, |&symbol| self.bytes(symbol) == text) {
            return symbol;
        }
        let symbol = self.twin(text, class);
        let (bytes, starts) = (&self.bytes, &self.starts);
        self.table.insert_unique(hash, symbol, |&symbol| FxBuildHasher.hash_one(spelling(bytes, starts, symbol)));
        symbol
    }

    /// A new symbol that differs from every other of its spelling, as `concept` in C++17 does from the keyword.
    pub fn twin(&mut self, text: &[u8], class: SymbolClass) -> Symbol {
        let symbol = Symbol(self.count() as u32 | (class as u32) << CLASS_SHIFT);
        self.bytes.extend_from_slice(text);
        self.starts.push(self.bytes.len() as u32);
        symbol
    }

    pub fn find(&self, text: &[u8]) -> Option<Symbol> {
        self.table.find(FxBuildHasher.hash_one(text), |&symbol| self.bytes(symbol) == text).copied()
    }

    pub fn bytes(&self, symbol: Symbol) -> &[u8] {
        spelling(&self.bytes, &self.starts, symbol)
    }

    /// The spelling of a word or a number, which the lexer keeps in UTF-8. For other literals use [`Self::bytes`].
    pub fn text(&self, symbol: Symbol) -> &str {
        std::str::from_utf8(self.bytes(symbol)).unwrap_or("\u{fffd}")
    }

    pub fn count(&self) -> usize {
        self.starts.len() - 1
    }
}

fn spelling<'a>(bytes: &'a [u8], starts: &[u32], symbol: Symbol) -> &'a [u8] {
    &bytes[starts[symbol.index()] as usize..starts[symbol.index() + 1] as usize]
}

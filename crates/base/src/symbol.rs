//! Interned spellings. A token is its symbol: punctuators and keywords have fixed numbers, so they can be matched.

use std::hash::BuildHasher;

use bytemuck::{Pod, Zeroable};
use rustc_hash::FxBuildHasher;
use serde::{Deserialize, Serialize};
use usn_image::Column;

/// One spelling. The top two bits hold its [`SymbolClass`].
///
/// The header cache lends its numbers to a unit, so no output may depend on the order of symbols.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Debug, Pod, Zeroable, Serialize, Deserialize)]
#[repr(transparent)]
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
        GNU_ALIGNOF = "__alignof__",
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
    /// The symbol of the `rank`th new word that is interned in [`Symbols::default`].
    pub const fn after_fixed(rank: u32) -> Self {
        Self(FIXED_TEXTS.len() as u32 + rank)
    }

    #[inline]
    pub fn class(self) -> SymbolClass {
        match self.0 >> CLASS_SHIFT {
            0 => SymbolClass::Word,
            1 => SymbolClass::Number,
            2 => SymbolClass::Character,
            _ => SymbolClass::String,
        }
    }

    /// A dense number below [`Symbols::count`], for side tables.
    #[inline]
    pub fn index(self) -> usize {
        (self.0 & ((1 << CLASS_SHIFT) - 1)) as usize
    }

    #[inline]
    pub fn is_identifier(self) -> bool {
        (sym::FINAL.0..1 << CLASS_SHIFT).contains(&self.0)
    }

    #[inline]
    pub fn is_keyword(self) -> bool {
        (sym::VOID.0..sym::FINAL.0).contains(&self.0)
    }

    #[inline]
    pub fn is_identifier_or_keyword(self) -> bool {
        (sym::VOID.0..1 << CLASS_SHIFT).contains(&self.0)
    }

    /// Whether this is one of the keywords that combine into an arithmetic type or `void`.
    #[inline]
    pub fn is_builtin_type(self) -> bool {
        (sym::VOID.0..=sym::COMPLEX.0).contains(&self.0)
    }

    #[inline]
    pub fn is_literal(self) -> bool {
        self.0 >> CLASS_SHIFT != 0
    }

    #[inline]
    pub fn is_opening_bracket(self) -> bool {
        matches!(self, sym::L_PAREN | sym::L_BRACKET | sym::L_BRACE)
    }
}

/// The spellings of one translation unit, in flat arrays that can be stored as they are.
#[derive(Clone, Serialize, Deserialize)]
pub struct Symbols {
    bytes: Column<u8>,
    /// Where each spelling starts in `bytes`, and where the last one ends.
    starts: Column<u32>,
    /// Open addressing, at most half full: a hash and a symbol, or zeros.
    slots: Column<[u32; 2]>,
}

const VACANT: [u32; 2] = [0, 0];

impl Default for Symbols {
    fn default() -> Self {
        let mut symbols = Self {
            bytes: Column::default(),
            starts: vec![0].into(),
            slots: vec![VACANT; 1 << 11].into(),
        };
        for text in FIXED_TEXTS {
            if symbols.find(text.as_bytes()).is_some() {
                symbols.add_distinct(text.as_bytes(), SymbolClass::Word);
            } else {
                symbols.intern(text.as_bytes(), SymbolClass::Word);
            }
        }
        symbols
    }
}

impl Symbols {
    #[inline]
    pub fn intern(&mut self, text: &[u8], class: SymbolClass) -> Symbol {
        let hash = hash(text);
        self.probe(hash, text).unwrap_or_else(|| self.insert(hash, text, class))
    }

    /// A new symbol that differs from every other of its spelling, as `concept` in C++17 does from the keyword.
    pub fn add_distinct(&mut self, text: &[u8], class: SymbolClass) -> Symbol {
        let symbol = Symbol(self.count() as u32 | (class as u32) << CLASS_SHIFT);
        self.bytes.extend_from_slice(text);
        self.starts.push(self.bytes.len() as u32);
        symbol
    }

    /// The symbol of a spelling. With the header cache there may be one although no token of the unit has it.
    pub fn find(&self, text: &[u8]) -> Option<Symbol> {
        self.probe(hash(text), text)
    }

    #[inline]
    pub fn bytes(&self, symbol: Symbol) -> &[u8] {
        &self.bytes[self.starts[symbol.index()] as usize..self.starts[symbol.index() + 1] as usize]
    }

    /// The spelling of a word or a number, which the lexer keeps in UTF-8. For other literals use [`Self::bytes`].
    pub fn text(&self, symbol: Symbol) -> &str {
        std::str::from_utf8(self.bytes(symbol)).unwrap_or("\u{fffd}")
    }

    pub fn count(&self) -> usize {
        self.starts.len() - 1
    }

    /// The table of the first `count` symbols.
    pub fn first(&self, count: usize) -> Self {
        let kept = self.slots.iter().filter(|slot| Symbol(slot[1]).index() < count);
        Self {
            bytes: self.bytes[..self.starts[count] as usize].to_vec().into(),
            starts: self.starts[..=count].to_vec().into(),
            slots: spread(kept, (2 * count + 2).next_power_of_two()),
        }
    }

    #[inline]
    fn probe(&self, hash: u32, text: &[u8]) -> Option<Symbol> {
        let mask = self.slots.len() - 1;
        let mut at = hash as usize >> 1;
        loop {
            let [found, symbol] = self.slots[at & mask];
            if found == hash && self.bytes(Symbol(symbol)) == text {
                return Some(Symbol(symbol));
            }
            if found == 0 {
                return None;
            }
            at += 1;
        }
    }

    #[inline(never)]
    fn insert(&mut self, hash: u32, text: &[u8], class: SymbolClass) -> Symbol {
        let symbol = self.add_distinct(text, class);
        if 2 * self.count() > self.slots.len() {
            self.slots = spread(self.slots.iter(), (2 * self.count()).next_power_of_two());
        }
        occupy(&mut self.slots, [hash, symbol.0]);
        symbol
    }
}

/// Never zero, which marks a vacant slot.
#[inline]
fn hash(text: &[u8]) -> u32 {
    FxBuildHasher.hash_one(text) as u32 | 1
}

fn spread<'a>(old: impl Iterator<Item = &'a [u32; 2]>, length: usize) -> Column<[u32; 2]> {
    let mut slots = Column::default();
    slots.fill_up_to(length);
    old.filter(|&&slot| slot != VACANT)
        .for_each(|&slot| occupy(&mut slots, slot));
    slots
}

fn occupy(slots: &mut [[u32; 2]], slot: [u32; 2]) {
    let mask = slots.len() - 1;
    let mut at = slot[0] as usize >> 1;
    while slots[at & mask] != VACANT {
        at += 1;
    }
    slots[at & mask] = slot;
}

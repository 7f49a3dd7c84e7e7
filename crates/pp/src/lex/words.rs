//! The words that the preprocessor itself knows. They have the same number in every unit.

use usn_base::{Symbol, SymbolClass, Symbols};

macro_rules! words {
    ($($name:ident = $text:literal,)*) => {
        #[allow(non_camel_case_types, clippy::upper_case_acronyms)]
        enum Rank { $($name,)* }
        const TEXTS: &[&str] = &[$($text,)*];
        $(pub const $name: Symbol = Symbol::after_fixed(Rank::$name as u32);)*
    };
}

words! {
    DEFINE = "define", UNDEF = "undef", INCLUDE = "include", INCLUDE_NEXT = "include_next", IFDEF = "ifdef",
    IFNDEF = "ifndef", ELIF = "elif", ELIFDEF = "elifdef", ELIFNDEF = "elifndef", ENDIF = "endif", LINE = "line",
    ERROR = "error", WARNING = "warning", PRAGMA = "pragma", IDENT = "ident", SCCS = "sccs", DEFINED = "defined",
    VA_ARGS = "__VA_ARGS__", VA_OPT = "__VA_OPT__", ONCE = "once", GCC = "GCC", CLANG = "clang",
    SYSTEM_HEADER = "system_header", PUSH_MACRO = "push_macro", POP_MACRO = "pop_macro", PACK = "pack",
    PUSH = "push", POP = "pop", FORCE_HOST_DEVICE = "force_cuda_host_device",
    OPTIONS = "options", ALIGN = "align", MS_STRUCT = "ms_struct", ATTRIBUTE = "attribute",
    EXTENSION = "__extension__", NOINLINE = "__noinline__",
}

pub const COUNT: u32 = TEXTS.len() as u32;

/// A table that holds the fixed symbols and these words.
pub fn symbols() -> Symbols {
    let mut symbols = Symbols::default();
    for (rank, text) in TEXTS.iter().enumerate() {
        let symbol = symbols.intern(text.as_bytes(), SymbolClass::Word);
        assert_eq!(
            symbol,
            Symbol::after_fixed(rank as u32),
            "`{text}` is a fixed symbol already"
        );
    }
    symbols
}

//! Operators by spelling, \[over.oper\]. Whether `-` negates or subtracts is told by the node that holds it.

use bytemuck::CheckedBitPattern;

use crate::{Symbol, sym};

macro_rules! operators {
    ($($name:ident = $spelling:literal $($token:ident)?,)*) => {
        #[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Debug, CheckedBitPattern)]
        #[repr(u8)]
        pub enum Operator { $($name,)* }

        impl Operator {
            pub fn spelling(self) -> &'static str {
                match self { $(Self::$name => $spelling,)* }
            }

            /// The operator that one token spells, unless that also starts a longer one, as `new` does.
            pub fn of_token(symbol: Symbol) -> Option<Self> {
                match symbol { $($(sym::$token => Some(Self::$name),)?)* _ => None }
            }
        }
    };
}

operators! {
    Plus = "+" PLUS, Minus = "-" MINUS, Star = "*" STAR, Slash = "/" SLASH, Percent = "%" PERCENT, Caret = "^" CARET,
    Amp = "&" AMP, Pipe = "|" PIPE, Tilde = "~" TILDE, Not = "!" BANG, Assign = "=" ASSIGN,
    Less = "<" LT, Greater = ">" GT, LessEqual = "<=" LE, GreaterEqual = ">=" GE, Equal = "==" EQ, NotEqual = "!=" NE,
    Spaceship = "<=>" SPACESHIP, And = "&&" AMP_AMP, Or = "||" PIPE_PIPE, ShiftLeft = "<<" SHL, ShiftRight = ">>",
    PlusAssign = "+=" PLUS_ASSIGN, MinusAssign = "-=" MINUS_ASSIGN, StarAssign = "*=" STAR_ASSIGN,
    SlashAssign = "/=" SLASH_ASSIGN, PercentAssign = "%=" PERCENT_ASSIGN, CaretAssign = "^=" CARET_ASSIGN,
    AmpAssign = "&=" AMP_ASSIGN, PipeAssign = "|=" PIPE_ASSIGN,
    ShiftLeftAssign = "<<=" SHL_ASSIGN, ShiftRightAssign = ">>=" SHR_ASSIGN,
    Increment = "++" PLUS_PLUS, Decrement = "--" MINUS_MINUS, Comma = "," COMMA,
    Arrow = "->" ARROW, ArrowStar = "->*" ARROW_STAR, DotStar = ".*" DOT_STAR, Call = "()", Index = "[]",
    New = "new", NewArray = "new[]", Delete = "delete", DeleteArray = "delete[]", CoAwait = "co_await" CO_AWAIT,
}

impl Operator {
    /// The operation that a compound assignment applies: `+` for `+=`.
    pub fn compounded(self) -> Option<Self> {
        Some(match self {
            Self::PlusAssign => Self::Plus,
            Self::MinusAssign => Self::Minus,
            Self::StarAssign => Self::Star,
            Self::SlashAssign => Self::Slash,
            Self::PercentAssign => Self::Percent,
            Self::CaretAssign => Self::Caret,
            Self::AmpAssign => Self::Amp,
            Self::PipeAssign => Self::Pipe,
            Self::ShiftLeftAssign => Self::ShiftLeft,
            Self::ShiftRightAssign => Self::ShiftRight,
            _ => return None,
        })
    }

    pub fn is_equality(self) -> bool {
        matches!(self, Self::Equal | Self::NotEqual)
    }

    pub fn is_relational(self) -> bool {
        matches!(self, Self::Less | Self::Greater | Self::LessEqual | Self::GreaterEqual)
    }
}

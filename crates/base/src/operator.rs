//! Operators by spelling. Whether `-` negates or subtracts is told by the node that holds it.

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Debug)]
pub enum Operator {
    Plus,
    Minus,
    Star,
    Slash,
    Percent,
    Caret,
    Amp,
    Pipe,
    Tilde,
    Not,
    Assign,
    Less,
    Greater,
    LessEqual,
    GreaterEqual,
    Equal,
    NotEqual,
    Spaceship,
    And,
    Or,
    ShiftLeft,
    ShiftRight,
    PlusAssign,
    MinusAssign,
    StarAssign,
    SlashAssign,
    PercentAssign,
    CaretAssign,
    AmpAssign,
    PipeAssign,
    ShiftLeftAssign,
    ShiftRightAssign,
    Increment,
    Decrement,
    Comma,
    Arrow,
    ArrowStar,
    DotStar,
    Call,
    Index,
    New,
    NewArray,
    Delete,
    DeleteArray,
    CoAwait,
}

impl Operator {
    pub fn spelling(self) -> &'static str {
        match self {
            Self::Plus => "+",
            Self::Minus => "-",
            Self::Star => "*",
            Self::Slash => "/",
            Self::Percent => "%",
            Self::Caret => "^",
            Self::Amp => "&",
            Self::Pipe => "|",
            Self::Tilde => "~",
            Self::Not => "!",
            Self::Assign => "=",
            Self::Less => "<",
            Self::Greater => ">",
            Self::LessEqual => "<=",
            Self::GreaterEqual => ">=",
            Self::Equal => "==",
            Self::NotEqual => "!=",
            Self::Spaceship => "<=>",
            Self::And => "&&",
            Self::Or => "||",
            Self::ShiftLeft => "<<",
            Self::ShiftRight => ">>",
            Self::PlusAssign => "+=",
            Self::MinusAssign => "-=",
            Self::StarAssign => "*=",
            Self::SlashAssign => "/=",
            Self::PercentAssign => "%=",
            Self::CaretAssign => "^=",
            Self::AmpAssign => "&=",
            Self::PipeAssign => "|=",
            Self::ShiftLeftAssign => "<<=",
            Self::ShiftRightAssign => ">>=",
            Self::Increment => "++",
            Self::Decrement => "--",
            Self::Comma => ",",
            Self::Arrow => "->",
            Self::ArrowStar => "->*",
            Self::DotStar => ".*",
            Self::Call => "()",
            Self::Index => "[]",
            Self::New => "new",
            Self::NewArray => "new[]",
            Self::Delete => "delete",
            Self::DeleteArray => "delete[]",
            Self::CoAwait => "co_await",
        }
    }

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

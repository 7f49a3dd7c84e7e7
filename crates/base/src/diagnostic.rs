//! Diagnostics as data. Nothing below the command line renders one.

use crate::Loc;

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Severity {
    Error,
    Warning,
    Note,
}

macro_rules! codes {
    ($($name:ident = $code:literal,)*) => {
        /// The kind of a diagnostic. A released code keeps its meaning.
        #[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
        pub enum Code { $($name,)* }

        impl Code {
            pub const ALL: &[Self] = &[$(Self::$name,)*];

            pub fn as_str(self) -> &'static str {
                match self { $(Self::$name => $code,)* }
            }
        }
    };
}

codes! {
    // Files, flags and compilers.
    UnreadableFile = "U0001",
    UnusableCompiler = "U0002",
    BadFlag = "U0003",
    Encoding = "U0004",
    Limit = "U0005",
    EmbeddedHeaders = "U0006",
    BadTable = "U0008",
    Internal = "U0009",

    // Findings about SYCL kernels.
    DuplicateName = "U0101",
    NameDiffers = "U0102",
    HostOnlyKernel = "U0103",
    LayoutDiffers = "U0104",
    ForbiddenName = "U0105",
    BadArgument = "U0106",
    MisspelledName = "U0107",
    Repaired = "U0108",
    Unverified = "U0109",

    // The preprocessor.
    MissingHeader = "U0201",
    ErrorDirective = "U0202",
    BadDirective = "U0203",
    BadToken = "U0204",
    UnbalancedBracket = "U0205",

    // The parser.
    Syntax = "U0301",

    // The meaning of the program.
    Undeclared = "U0401",
    IllFormed = "U0402",
    NoMatchingFunction = "U0403",
    Ambiguous = "U0404",
    NotConstant = "U0405",
    Cycle = "U0406",
    Unsupported = "U0407",
    UnsettledNames = "U0408",

    // Findings about CUDA and HIP.
    UnnamedType = "U0501",
    WrongSide = "U0502",
    DynamicInitialization = "U0503",
    GlobalLambda = "U0504",
    HostCapture = "U0505",
    AmbiguousTarget = "U0506",
    CallingConvention = "U0507",

    // Findings about what nvcc makes.
    ProcessId = "U0601",
    OneSidedLambda = "U0602",
}

#[derive(Clone, PartialEq, Eq, Debug)]
pub struct Diagnostic {
    pub severity: Severity,
    pub code: Code,
    pub message: String,
    /// Absent when the cause lies in no source text, as for a missing compiler.
    pub loc: Option<Loc>,
    pub related: Vec<(Loc, String)>,
    /// How to fix it.
    pub help: Option<String>,
}

impl Diagnostic {
    pub fn error(code: Code, loc: Option<Loc>, message: impl Into<String>) -> Self {
        Self {
            severity: Severity::Error,
            code,
            message: message.into(),
            loc,
            related: Vec::new(),
            help: None,
        }
    }

    pub fn warning(code: Code, loc: Option<Loc>, message: impl Into<String>) -> Self {
        Self {
            severity: Severity::Warning,
            ..Self::error(code, loc, message)
        }
    }

    pub fn note(code: Code, loc: Option<Loc>, message: impl Into<String>) -> Self {
        Self {
            severity: Severity::Note,
            ..Self::error(code, loc, message)
        }
    }

    pub fn with_related(mut self, loc: Option<Loc>, message: impl Into<String>) -> Self {
        self.related.extend(loc.map(|loc| (loc, message.into())));
        self
    }

    pub fn with_help(self, help: impl Into<String>) -> Self {
        Self {
            help: Some(help.into()),
            ..self
        }
    }
}

//! Diagnostics as data. Nothing below the command line renders one.

use serde::{Deserialize, Serialize};

use crate::Loc;

#[derive(Clone, Copy, PartialEq, Eq, Debug, Serialize, Deserialize)]
pub enum Severity {
    Error,
    Warning,
    Note,
}

macro_rules! codes {
    ($($name:ident = $code:literal $meaning:literal,)*) => {
        /// The kind of a diagnostic. A released code keeps its meaning.
        #[derive(Clone, Copy, PartialEq, Eq, Hash, Debug, Serialize, Deserialize)]
        pub enum Code { $($name,)* }

        impl Code {
            pub const ALL: &[Self] = &[$(Self::$name,)*];

            pub fn as_str(self) -> &'static str {
                match self { $(Self::$name => $code,)* }
            }

            /// In one line.
            pub fn meaning(self) -> &'static str {
                match self { $(Self::$name => $meaning,)* }
            }
        }
    };
}

codes! {
    // Files, flags and compilers.
    UnreadableFile = "U0001" "A file cannot be read",
    UnusableCompiler = "U0002" "The compiler cannot be used",
    BadFlag = "U0003" "A flag is malformed or not supported",
    Encoding = "U0004" "The source is not UTF-8",
    Limit = "U0005" "A limit is exceeded",
    EmbeddedHeaders = "U0006" "The embedded headers stood in for a library",
    BadTable = "U0008" "A stored table cannot be read",
    Internal = "U0009" "An internal error in usn",

    // Findings about kernels.
    DuplicateName = "U0101" "Two kernels have one name",
    NameDiffers = "U0102" "Host and device name a kernel or a variable differently",
    HostOnlyKernel = "U0103" "Only the host has a kernel or a device variable",
    LayoutDiffers = "U0104" "Captures or members differ between host and device",
    ForbiddenName = "U0105" "A kernel's name is forbidden",
    BadArgument = "U0106" "An argument cannot go to the device",
    MisspelledName = "U0107" "DPC++'s own header misspells a kernel's name",
    Repaired = "U0108" "The header of usn repairs a fault",
    Unverified = "U0109" "A command could not be verified",
    ArgumentsTooLarge = "U0110" "A kernel's arguments are larger than its target takes",

    // The preprocessor.
    MissingHeader = "U0201" "A header is not found",
    ErrorDirective = "U0202" "An #error or #warning is reached",
    BadDirective = "U0203" "A directive or a macro call is malformed",
    BadToken = "U0204" "Text is no token of C++",
    UnbalancedBracket = "U0205" "A bracket has no partner",

    // The parser.
    Syntax = "U0301" "The text does not parse",

    // The meaning of the program.
    Undeclared = "U0401" "A name is not declared",
    IllFormed = "U0402" "A rule of C++ is broken",
    NoMatchingFunction = "U0403" "No function matches a call",
    Ambiguous = "U0404" "A name, call or conversion is ambiguous",
    NotConstant = "U0405" "An expression must be constant and is not",
    Cycle = "U0406" "A declaration depends on itself",
    Unsupported = "U0407" "A construct is not supported",
    UnsettledNames = "U0408" "The kernels depend on a name that they change",

    // Findings about CUDA and HIP.
    UnnamedType = "U0501" "A kernel's name holds an unnamed type",
    WrongSide = "U0502" "Code on one side uses what only the other has",
    DynamicInitialization = "U0503" "A device variable needs an initializer or a destructor to run",
    GlobalLambda = "U0504" "A lambda is __global__",
    HostCapture = "U0505" "A device lambda refers to the host's memory",
    AmbiguousTarget = "U0506" "A host function and a device function fit equally well",
    CallingConvention = "U0507" "A function is converted to another calling convention",

    // Findings about what nvcc makes.
    ProcessId = "U0601" "A kernel's name holds nvcc's process id",
    OneSidedLambda = "U0602" "Only one side has an extended lambda",
}

#[derive(Clone, PartialEq, Eq, Debug, Serialize, Deserialize)]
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

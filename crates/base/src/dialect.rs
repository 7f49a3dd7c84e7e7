//! What the compiler and its flags settle before any source is read.

#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum Language {
    Sycl,
    Cuda,
    Hip,
}

/// Which of a file's two compilations is seen.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum Side {
    Device,
    Host,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum IntegerRank {
    Int,
    Long,
    LongLong,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum Processor {
    X86,
    Arm,
    /// AArch64 under Apple's ABI, which departs from Arm's.
    AppleArm,
    Power,
    RiscV,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum Device {
    Nvptx,
    Amdgpu,
    Spir,
}

/// The machine model of one side, in bytes. A device takes most of it from its host.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub struct Target {
    /// The host's.
    pub processor: Processor,
    /// `None` for a host, and for plain C++.
    pub device: Option<Device>,
    pub pointer_size: u8,
    pub long_size: u8,
    pub long_double_size: u8,
    pub long_double_align: u8,
    /// The alignment of `long long` and `double` as members.
    pub long_long_align: u8,
    pub wchar_size: u8,
    pub wchar_is_signed: bool,
    pub char_is_signed: bool,
    /// The rank of `size_t` and `ptrdiff_t`.
    pub size_rank: IntegerRank,
    pub is_windows: bool,
    /// `-fshort-enums`.
    pub has_short_enums: bool,
    /// `-mms-bitfields`.
    pub has_microsoft_bit_fields: bool,
    /// `-fpack-struct`: the greatest alignment of a member where no `#pragma pack` holds.
    pub packing: Option<u32>,
}

impl Target {
    pub const X86_64_LINUX: Self = Self {
        processor: Processor::X86,
        device: None,
        pointer_size: 8,
        long_size: 8,
        long_double_size: 16,
        long_double_align: 16,
        long_long_align: 8,
        wchar_size: 4,
        wchar_is_signed: true,
        char_is_signed: true,
        size_rank: IntegerRank::Long,
        is_windows: false,
        has_short_enums: false,
        has_microsoft_bit_fields: false,
        packing: None,
    };
}

/// Bounds on the work that one file can ask for.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub struct Limits {
    pub bracket_depth: u32,
    pub template_depth: u32,
    pub constexpr_steps: u64,
    pub constexpr_depth: u32,
}

impl Default for Limits {
    fn default() -> Self {
        Self {
            bracket_depth: 2048,
            template_depth: 1024,
            constexpr_steps: 1 << 20,
            constexpr_depth: 512,
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub struct Dialect {
    pub language: Language,
    pub side: Side,
    /// The year of the standard, such as 2017.
    pub standard: u16,
    /// Whether `char8_t` is a type.
    pub has_char8: bool,
    pub has_exceptions: bool,
    /// A type that is aligned beyond this hands its alignment to `operator new`. None without aligned allocation.
    pub new_alignment: Option<u16>,
    /// The Clang release whose mangling holds, as `-fclang-abi-compat` gives it.
    pub abi_version: u16,
    pub target: Target,
    pub limits: Limits,
    /// A lambda also captures what a discarded `if constexpr` branch mentions.
    pub captures_as_gcc: bool,
    /// `-O1` or more.
    pub is_optimized: bool,
    /// `-fgpu-rdc`.
    pub has_relocatable_device_code: bool,
    /// CUDA by nvcc's rules, in which a function's target is no part of its signature.
    pub is_nvcc: bool,
    /// nvcc 13.1 or later, which mangles every named constant in a signature as its value.
    pub folds_named_constants: bool,
}

impl Dialect {
    /// The newest Clang release whose mangling is known.
    pub const LATEST_ABI: u16 = 22;
}

impl Default for Dialect {
    fn default() -> Self {
        Self {
            language: Language::Sycl,
            side: Side::Device,
            standard: 2017,
            has_char8: false,
            has_exceptions: true,
            new_alignment: Some(16),
            abi_version: Self::LATEST_ABI,
            target: Target::X86_64_LINUX,
            limits: Limits::default(),
            captures_as_gcc: false,
            is_optimized: false,
            has_relocatable_device_code: false,
            is_nvcc: false,
            folds_named_constants: false,
        }
    }
}

//! What is compared, and with which compiler.

use std::fmt;

use clap::ValueEnum;

use crate::generate::nvcc;

/// One kind of program, and the compiler that is the reference for it.
#[derive(Clone, Copy, PartialEq, Eq, Debug, ValueEnum)]
pub enum Profile {
    /// The `clang` scheme, against Clang 22.
    Clang,
    /// The `stable` scheme, against Clang 13.
    Stable,
    /// The `location` scheme, against Clang 11.
    Location,
    /// CUDA kernel names on the device side, against Clang 22.
    Cuda,
    /// SYCL kernel names, sizes and parameters, against DPC++.
    Layout,
    /// CUDA kernels that are launched by way of a library, against Clang 22.
    Library,
    /// Rewritten conformance cases, against Clang 22.
    Mutant,
    /// The `nvcc` scheme, against the PTX that nvcc writes.
    Nvcc,
}

impl Profile {
    pub(crate) fn is_cuda(self) -> bool {
        matches!(self, Self::Cuda | Self::Library | Self::Mutant | Self::Nvcc)
    }

    /// How many seeds in a row can be compiled as one file.
    pub(crate) fn batch(self) -> u64 {
        if self == Self::Nvcc { nvcc::BATCH } else { 1 }
    }

    /// The command that asks `usn` what the reference compiler is asked.
    pub fn command(self) -> &'static [&'static str] {
        match self {
            Self::Clang => &["eval", "--scheme", "clang", "--side", "host"],
            Self::Stable => &["eval", "--scheme", "stable"],
            Self::Location => &["eval", "--scheme", "location"],
            Self::Cuda | Self::Library | Self::Mutant => &["names", "--scheme", "clang"],
            Self::Nvcc => &["names", "--scheme", "nvcc"],
            Self::Layout => &["names", "--scheme", "clang", "--params"],
        }
    }

    /// The flags that both `usn` and the compiler get, before those of the program's `// flags:` line.
    pub fn flags(self) -> &'static [&'static str] {
        match self {
            Self::Cuda | Self::Library | Self::Mutant => &[
                "-std=c++17",
                "-x",
                "cuda",
                "--cuda-gpu-arch=sm_70",
                "--cuda-feature=+ptx85",
                "-nogpulib",
                "-nogpuinc",
            ],
            Self::Nvcc => &["-x", "cu", "-arch=sm_75", "--extended-lambda"],
            Self::Layout => &["-std=c++17", "-fsycl"],
            _ => &["-std=c++17"],
        }
    }
}

impl fmt::Display for Profile {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(self.to_possible_value().ok_or(fmt::Error)?.get_name())
    }
}

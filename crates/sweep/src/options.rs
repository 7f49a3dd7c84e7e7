//! The options in a compiler's help, each with values to try.

use std::collections::BTreeSet;

use crate::oracle::{FOLDER, HEADER, Oracle};

/// How many of the values that the compiler lists for an option are tried.
const LISTED_VALUES: usize = 4;

/// Usual options that the help leaves out, or gives no values for.
const UNLISTED: &str = "\
-O -O0 -O1 -O2 -O3 -Og -Os -Oz -g0 -g1 -g3 -fPIC -fpic -fPIE -fno-pie -fno-pic -m32 -m64 -ansi -nostdinc -nostdlibinc -static
-std=c++11 -std=gnu++14 -std=c++20 -std=gnu++23 -std=c++26 -stdlib=libc++ -funsigned-char -fpack-struct -fpack-struct=2
-march=haswell -march=native -mtune=skylake -mavx2 -mavx512f -mfma -msse4.2 -mno-sse3 -mcmodel=large -fno-inline
-fsanitize=address -fsanitize=undefined -fsanitize=thread -fsanitize=fuzzer -fopenmp=libomp -fopenmp=libgomp --coverage
-fno-math-errno -ffp-model=fast -ffp-model=strict -fclang-abi-compat=11 -fno-operator-names -fpermissive -Wall -Werror
--target=aarch64-linux-gnu --target=powerpc64le-linux-gnu --target=riscv64-linux-gnu --target=i686-linux-gnu
--sysroot=folder -I=/folder -Wp,-DNAME=2 -Xclang=-DNAME --offload-arch=sm_90a --offload-arch=sm_60 -xHost -xCORE-AVX2
-axCORE-AVX512 -fp-model=precise -fp-model=strict -fp-model=fast=2 -fp-model=consistent -fsycl-targets=spir64_x86_64
-fsycl-targets=spir64_gen -fsycl-targets=intel_gpu_pvc -fopenmp-targets=spir64 -qmkl=sequential -debug=all";

pub struct Listed {
    pub name: String,
    /// What the help calls its value, or nothing.
    value: String,
    is_separate: bool,
}

pub fn all(oracle: &Oracle) -> anyhow::Result<Vec<Listed>> {
    let help = oracle.driver(&["--help-hidden"])?;
    let mut options: Vec<_> = help
        .lines()
        .filter_map(|line| parse(line.strip_prefix("  -")?))
        .collect();
    let plain = |name: &str| Listed {
        name: name.to_owned(),
        value: String::new(),
        is_separate: false,
    };
    options.extend(UNLISTED.split_ascii_whitespace().map(plain));
    let mut seen = BTreeSet::new();
    options.retain(|option| seen.insert((option.name.clone(), option.is_separate, option.value.is_empty())));
    Ok(options)
}

/// A line of the help after its first `-`, as in `name=<value>  What it does` or `name <value>`.
fn parse(line: &str) -> Option<Listed> {
    let end = line.find([' ', '<', '[']).unwrap_or(line.len());
    let (name, rest) = line.split_at(end);
    let is_separate = rest.starts_with(" <");
    let has_value = is_separate || rest.starts_with(['<', '[']);
    let value = if has_value {
        rest.split('>').next()?.to_lowercase()
    } else {
        String::new()
    };
    Some(Listed {
        name: format!("-{name}"),
        value,
        is_separate,
    })
}

impl Listed {
    /// Lists of ways to write it. Of each list, the first that the compiler accepts is tried.
    pub fn spellings(&self, oracle: &Oracle) -> Vec<Vec<Vec<String>>> {
        if self.value.is_empty() {
            return vec![vec![vec![self.name.clone()]]];
        }
        let with = |value: &str| match self.is_separate {
            true => vec![self.name.clone(), value.to_owned()],
            false => vec![format!("{}{value}", self.name)],
        };
        let question = format!("--autocomplete={}", self.name);
        let listed = if self.name.ends_with('=') {
            oracle.driver(&[&question]).unwrap_or_default()
        } else {
            String::new()
        };
        let listed = listed
            .lines()
            .filter(|value| !value.is_empty() && !value.starts_with('-'))
            .take(LISTED_VALUES);
        let lists: Vec<_> = listed.map(|value| vec![with(value)]).collect();
        let is_about = |words: &[&str]| words.iter().any(|word| self.value.contains(word));
        let guesses: &[&str] = match () {
            () if is_about(&["dir", "path", "prefix"]) => &[FOLDER, HEADER],
            () if is_about(&["file"]) => &[HEADER],
            () if is_about(&["macro"]) => &["NAME"],
            () => &["8", HEADER, "none", "a=b"],
        };
        if lists.is_empty() {
            vec![guesses.iter().map(|value| with(value)).collect()]
        } else {
            lists
        }
    }
}

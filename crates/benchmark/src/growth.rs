//! What ten times the kernels cost, in each shape that a file of many kernels has.

use std::path::Path;

use anyhow::Result;
use tempfile::tempdir;

use crate::job::Job;
use crate::measure::Cost;
use crate::{Arguments, FILLING_RUNS};

const CUDA: &str = "#include <cuda_runtime.h>\ntemplate <int N> __global__ void k(int *p) { *p = N; }\n";

/// Each with the text before the kernels, that of one kernel with `@` for its number, and the text after them.
#[rustfmt::skip]
const SHAPES: [(&str, &str, &str, &str); 7] = [
    ("SYCL lambdas in one function", "#include <sycl/sycl.hpp>\nvoid run(sycl::queue queue, int *data) {\n",
     "queue.single_task([=] { *data = @; });\n", "}\n"),
    ("Explicit instantiations", CUDA, "template __global__ void k<@>(int *);\n", ""),
    ("Explicit specializations", CUDA, "template <> __global__ void k<@>(int *) {}\n", ""),
    ("Overloads", CUDA, "struct T@ {}; __global__ void k(T@) {}\n", ""),
    ("One name in many namespaces", CUDA, "namespace n@ { __global__ void k(int *) {} }\n", ""),
    ("Members of one name", CUDA, "struct S@ { void run(); }; void S@::run() { k<@><<<1, 1>>>(0); }\n", ""),
    ("Specializations of one class", "#include <cuda_runtime.h>\ntemplate <int N> __global__ void k() {}\ntemplate <int> struct S;\n",
     "template <> struct S<@> { void run() { k<@><<<1, 1>>>(); } };\n", ""),
];

/// The two sizes take turns, so that a drift of the machine touches both.
pub fn table(arguments: &Arguments, peers: &Path) -> Result<()> {
    println!("\n| Kernels | 1,000 | 10,000 | Times the time |\n|---|---|---|---|");
    for (shape, before, kernel, after) in SHAPES {
        let scratch = tempdir()?;
        let job = match before.contains("sycl") {
            true => Job::sycl(scratch.path(), "many.cpp", peers),
            false => Job::cuda(scratch.path(), "many.cu", "sm_80", peers),
        };
        let cost = |count: usize| {
            let kernels: String = (0..count)
                .map(|index| kernel.replace('@', &index.to_string()))
                .collect();
            std::fs::write(job.folder.join(&job.file), [before, &kernels, after].concat())?;
            Cost::of(&mut job.usn(&arguments.usn, &["names", "--params"], scratch.path()))
        };
        (0..FILLING_RUNS).try_for_each(|_| cost(1).map(drop))?;
        let rounds = (0..arguments.runs).map(|_| Ok((cost(1_000)?, cost(10_000)?)));
        let (few, many): (Vec<_>, Vec<_>) = rounds.collect::<Result<_>>()?;
        let (few, many) = (Cost::median(&few), Cost::median(&many));
        println!("| {shape} | {few} | {many} | {:.1} |", many.seconds / few.seconds);
    }
    Ok(())
}

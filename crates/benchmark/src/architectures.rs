//! What further architectures cost `check`, where the code does not tell them apart.

use std::fs;
use std::path::Path;

use anyhow::Result;
use tempfile::tempdir;

use crate::FILLING_RUNS;
use crate::job::Job;
use crate::measure::Cost;

const SOURCE: &str = "\
#include <cuda_runtime.h>
#include <vector>

__global__ void add(const float *a, const float *b, float *sum, int count) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
#if __CUDA_ARCH__ >= 350
  if (i < count) sum[i] = __ldg(a + i) + __ldg(b + i);
#else
  if (i < count) sum[i] = a[i] + b[i];
#endif
}

void run(std::vector<float *> arrays, int count) { add<<<count / 256 + 1, 256>>>(arrays[0], arrays[1], arrays[2], count); }
";

/// The headers of CUDA 12.6 tell none of these from another. `<nv/target>` has a branch for each up to `sm_100`.
const SIX: &str = "sm_101,sm_103,sm_110,sm_120,sm_121,sm_121a";

/// The cost for six architectures and for one, with CUDA's real headers. The two take turns.
pub fn six_and_one(usn: &Path, peers: &Path, runs: u32) -> Result<(Cost, Cost)> {
    let scratch = tempdir()?;
    let cost = |architectures: &str| {
        let job = Job::cuda(scratch.path(), "add.cu", architectures, peers);
        Cost::of(&mut job.usn(usn, &["check"], scratch.path()))
    };
    fs::write(scratch.path().join("add.cu"), SOURCE)?;
    let rounds = (0..FILLING_RUNS + runs as usize).map(|_| Ok((cost(SIX)?, cost(&SIX[.."sm_101".len()])?)));
    let (six, one): (Vec<_>, Vec<_>) = rounds.collect::<Result<_>>()?;
    Ok((Cost::median(&six[FILLING_RUNS..]), Cost::median(&one[FILLING_RUNS..])))
}

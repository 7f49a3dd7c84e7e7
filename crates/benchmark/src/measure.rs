//! The time and the memory of one command.

use std::fmt;
use std::process::{Command, Stdio};
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use wait4::Wait4;

#[derive(Clone, Copy, Default)]
pub struct Cost {
    /// By the clock on the wall.
    pub seconds: f64,
    /// The peak resident size of the largest process.
    pub megabytes: f64,
}

impl Cost {
    pub fn of(command: &mut Command) -> Result<Self> {
        let start = Instant::now();
        let child = command.stdout(Stdio::null()).stderr(Stdio::null()).spawn();
        let used = child.with_context(|| format!("cannot run {command:?}"))?.wait4()?;
        ensure!(used.status.success(), "{command:?} ended with {}", used.status);
        Ok(Self {
            seconds: start.elapsed().as_secs_f64(),
            megabytes: used.rusage.maxrss as f64 / 1e6,
        })
    }

    pub fn median(costs: &[Self]) -> Self {
        let middle = |part: fn(&Self) -> f64| {
            let mut values: Vec<_> = costs.iter().map(part).collect();
            values.sort_by(f64::total_cmp);
            values[values.len() / 2]
        };
        Self {
            seconds: middle(|cost| cost.seconds),
            megabytes: middle(|cost| cost.megabytes),
        }
    }

    /// One after the other.
    pub fn then(self, next: Self) -> Self {
        Self {
            seconds: self.seconds + next.seconds,
            megabytes: self.megabytes.max(next.megabytes),
        }
    }
}

impl fmt::Display for Cost {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{:.0} ms, {:.0} MB", self.seconds * 1e3, self.megabytes)
    }
}

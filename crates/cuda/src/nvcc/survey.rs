//! Reads one side's kernels as nvcc matches them.

use std::sync::Arc;

use rustc_hash::FxHashMap;
use usn_base::Pos;
use usn_model::{Answer, KernelUse};
use usn_sides::{Closure, Peers, UnitContext, mentions};

use super::ExtendedLambdas;
use crate::Kernel;

/// What is known of a kernel that is matched by its tags.
#[derive(Debug)]
pub(crate) struct Facts {
    /// What this compilation calls it in the device's code.
    pub device_name: String,
    /// The extended lambdas in its name, each among those of its function.
    pub tags: Vec<Closure>,
}

/// Each kernel is given with its name in tags, and `device_names` has their names in the device's code.
pub fn survey<'a>(
    context: &dyn UnitContext<'a>,
    kernels: &[(KernelUse<'a>, &str)],
    device_names: &[&str],
) -> Answer<'a, Vec<Kernel>> {
    let mut surveyed = crate::survey(context, kernels)?;
    let lambdas = ExtendedLambdas::new(context.program());
    let mut lists = FxHashMap::<Pos, Arc<Peers>>::default();
    for ((kernel, (used, _)), &device_name) in surveyed.iter_mut().zip(kernels).zip(device_names) {
        let mut tags = Vec::new();
        for decl in mentions::of_decl(context.program(), used.entry)? {
            if let Some(standing) = lambdas.standing(decl)? {
                let describe = || standing.peers.iter().map(|&at| (context.site(at), context.guard(at)));
                let peers = lists.entry(standing.peers[0]).or_insert_with(|| describe().collect());
                tags.push(Closure::new(peers.clone(), standing.index));
            }
        }
        let device_name = device_name.to_owned();
        kernel.nvcc = Some(Facts { device_name, tags });
    }
    Ok(surveyed)
}

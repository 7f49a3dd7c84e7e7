//! Why a lambda has another number on the other side.
//!
//! A function may hold thousands of kernels, each counted after all the others. So the closures that are counted
//! together share one list, and two sides' lists are compared once.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};
use usn_model::Decl;

use crate::fix::{LambdaText, count_apart};
use crate::{Finding, Fix, Guard, Site, UnitContext};

/// Of the one-sided lambdas before a closure, a finding points at the nearest.
const MOST_POINTED_AT: usize = 16;

/// A fix moves no more lambdas than this.
const MOST_MOVED: usize = 64;

/// The lambdas that are counted together, in order.
pub type Peers = [(Site, Option<Guard>)];

type Texts = Arc<[Option<LambdaText>]>;

/// A closure in a kernel's name.
#[derive(Debug)]
pub struct Closure {
    site: Site,
    peers: Arc<Peers>,
    /// For each of them, its text if a condition stands around it and it can be edited.
    texts: Texts,
    /// How many of them come before it.
    index: usize,
}

impl Closure {
    /// The one at an index among its peers.
    pub fn new(peers: Arc<Peers>, index: usize) -> Self {
        Self {
            site: peers[index].0.clone(),
            peers,
            texts: Texts::default(),
            index,
        }
    }

    pub fn site(&self) -> &Site {
        &self.site
    }

    pub fn peers(&self) -> &Peers {
        &self.peers
    }

    /// The peers that come after it.
    pub fn later(&self) -> &Peers {
        self.peers.get(self.index + 1..).unwrap_or_default()
    }
}

/// Reads the closures of one side.
#[derive(Default)]
pub struct Closures<'a> {
    /// By the first of each list.
    peers: FxHashMap<Decl<'a>, (Arc<Peers>, Texts)>,
}

impl<'a> Closures<'a> {
    /// The closures among the declarations that a name mentions. A library's are the same on both sides.
    pub fn among(&mut self, context: &dyn UnitContext<'a>, mentions: &[Decl<'a>]) -> Vec<Closure> {
        let read = |&closure: &Decl<'a>| {
            let is_librarys = context.program().tokens().is_system(closure.at);
            let (list, index) = if is_librarys {
                (&[][..], 0)
            } else {
                context.counted_with(closure)
            };
            let describe = || {
                let peers: Arc<Peers> = list
                    .iter()
                    .map(|peer| (context.site(peer.at), context.guard(peer.at)))
                    .collect();
                let text = |(&peer, (_, guard)): (_, &(_, Option<Guard>))| {
                    guard.as_ref().and_then(|_| LambdaText::of(context, peer))
                };
                let texts = list.iter().zip(&*peers).map(text).collect();
                (peers, texts)
            };
            let known = list
                .first()
                .map(|&first| self.peers.entry(first).or_insert_with(describe).clone());
            let (peers, texts) = known.unwrap_or_default();
            Closure {
                site: context.site(closure.at),
                peers,
                texts,
                index,
            }
        };
        mentions.iter().filter(|decl| decl.is_closure()).map(read).collect()
    }
}

/// Finds the lambdas that only one side counts.
#[derive(Default)]
pub struct OneSided {
    /// For a list and the other side's, the indices of what only the first has.
    lone: FxHashMap<(*const Peers, *const Peers), Vec<usize>>,
}

impl OneSided {
    /// Points at those that shift the closures in one kernel's two names.
    pub fn point_at(&mut self, finding: Finding, device: &[Closure], host: &[Closure]) -> Finding {
        self.point_between(finding, [("the host", host), ("the device", device)])
    }

    /// The same for any two compilations, each with what it is called.
    pub fn point_between(&mut self, mut finding: Finding, [first, second]: [(&str, &[Closure]); 2]) -> Finding {
        for ((side, own), (_, others)) in [(first, second), (second, first)] {
            for closure in own {
                let twin = others
                    .iter()
                    .find(|twin| twin.site == closure.site && twin.index != closure.index);
                for &index in twin.map_or(&[][..], |twin| self.before(closure, twin)) {
                    let (site, guard) = &closure.peers[index];
                    finding = finding
                        .at(site, format!("only {side} counts this lambda"))
                        .guarded_by(guard.as_ref());
                }
            }
        }
        finding
    }

    /// The fix that takes the one-sided lambdas out of the count. It takes the later ones too, which may balance those.
    pub fn fix(&mut self, device: &[Closure], host: &[Closure]) -> Option<Fix> {
        let mut lambdas = Vec::new();
        for (own, others) in [(host, device), (device, host)] {
            for closure in own {
                let twin = others.iter().find(|twin| twin.site == closure.site)?;
                let lone = self.lone(closure, twin);
                if twin.index == closure.index {
                    continue;
                } else if lone.len() > MOST_MOVED {
                    return None;
                }
                for &index in lone {
                    match closure.texts.get(index)? {
                        None if index < closure.index => return None,
                        text => lambdas.extend(text),
                    }
                }
            }
        }
        count_apart(&lambdas)
    }

    fn before(&mut self, closure: &Closure, twin: &Closure) -> &[usize] {
        let lone = self.lone(closure, twin);
        let end = lone.partition_point(|&index| index < closure.index);
        &lone[end.saturating_sub(MOST_POINTED_AT)..end]
    }

    /// The indices of the closure's peers that its twin does not have.
    fn lone(&mut self, closure: &Closure, twin: &Closure) -> &[usize] {
        let key = (Arc::as_ptr(&closure.peers), Arc::as_ptr(&twin.peers));
        self.lone.entry(key).or_insert_with(|| {
            let shared: FxHashSet<_> = twin.peers.iter().map(|(site, _)| site).collect();
            (0..closure.peers.len())
                .filter(|&index| !shared.contains(&closure.peers[index].0))
                .collect()
        })
    }
}

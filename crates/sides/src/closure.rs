//! Why a lambda has its number.

use usn_model::{Answer, Decl};

use crate::{Finding, Guard, Inquiry, Site};

/// A closure in a kernel's name.
#[derive(Debug)]
pub struct Closure {
    pub site: Site,
    /// The lambdas that give it its number: those before it that have its context and its signature.
    pub earlier: Vec<(Site, Option<Guard>)>,
}

impl Closure {
    pub fn of<'a>(inquiry: &dyn Inquiry<'a>, closure: Decl<'a>) -> Answer<'a, Self> {
        let program = inquiry.program();
        let parameters = |closure| Ok(program.signature(program.call_operator(closure)?)?.parameters);
        let mut earlier = Vec::new();
        if !program.tokens().is_system(closure.at) {
            for &peer in program.peers(closure)?.iter().take_while(|peer| **peer != closure) {
                if parameters(peer)? == parameters(closure)? {
                    earlier.push((inquiry.site(peer.at), inquiry.guard(peer.at)));
                }
            }
        }
        Ok(Self { site: inquiry.site(closure.at), earlier })
    }

    /// Points at the lambdas that count toward its number on its own side only. `others` are the other side's.
    pub fn point_at_one_sided(&self, finding: Finding, others: &[Self], side: &str) -> Finding {
        let Some(twin) = others.iter().find(|twin| twin.site == self.site && twin.earlier.len() != self.earlier.len())
        else {
            return finding;
        };
        let own = self.earlier.iter().filter(|(site, _)| twin.earlier.iter().all(|(other, _)| other != site));
        own.fold(finding, |finding, (site, guard)| {
            finding.at(site, format!("only the {side} counts this lambda")).guarded_by(guard.as_ref())
        })
    }
}

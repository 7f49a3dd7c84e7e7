//! Overload resolution, \[over.match\].

mod address;
mod best;
mod builtin;
mod candidates;

pub(crate) use self::address::{most_specialized_function, select_overload, sole_function};
pub(crate) use self::candidates::{
    Call, Candidate, CandidateKind, Choice, Guide, GuideRank, Resolution, unresolved_call,
};

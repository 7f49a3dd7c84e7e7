//! Faults as diagnostics, with their instantiation backtraces.

use usn_base::{Diagnostic, Loc};

use crate::{DeclKind, Failure, Fault, Frame, Printer, Program, Subject};

/// A longer backtrace keeps this many frames at each end.
const FRAMES_AT_EACH_END: usize = 6;
const ARGUMENT_DEPTH: u32 = 3;

impl<'a> Frame<'a> {
    /// This frame, then each one around it.
    pub fn outwards(&'a self) -> impl Iterator<Item = &'a Self> {
        std::iter::successors(Some(self), |frame| frame.outer)
    }
}

impl<'a> Failure<'a> {
    pub fn diagnostic(self, program: &dyn Program<'a>) -> Diagnostic {
        self.fault().diagnostic(program)
    }
}

impl<'a> Fault<'a> {
    /// The message with its subject in place.
    pub fn text(&self, program: &dyn Program<'a>) -> String {
        let printer = Printer::new(program).with_argument_depth(ARGUMENT_DEPTH);
        let subject = match self.subject {
            Subject::None => return self.message.to_owned(),
            Subject::Symbol(symbol) => program.tokens().text(symbol).to_owned(),
            Subject::Type(ty) => printer.ty(ty),
            Subject::Decl(decl) => printer.name(decl),
        };
        let slot = if self.message.contains("`{}`") { "`{}`" } else { "{}" };
        self.message.replacen(slot, &format!("`{subject}`"), 1)
    }

    /// An error at the fault's place, with a related place for each instantiation that led there.
    pub fn diagnostic(&self, program: &dyn Program<'a>) -> Diagnostic {
        let mut error = Diagnostic::error(self.code, program.tokens().loc(self.at), self.text(program));
        error.related = program.backtrace(self.trace);
        error
    }
}

impl<'a> dyn Program<'a> + '_ {
    /// The related places of a diagnostic, innermost first. The middle of a long backtrace is left out.
    pub fn backtrace(&self, trace: Option<&'a Frame<'a>>) -> Vec<(Loc, String)> {
        let frames: Vec<_> = trace.into_iter().flat_map(Frame::outwards).collect();
        let left_out = FRAMES_AT_EACH_END..frames.len().saturating_sub(FRAMES_AT_EACH_END);
        let mut related = Vec::new();
        for (index, frame) in frames.iter().enumerate().filter(|(index, _)| !left_out.contains(index)) {
            let mut message = self.describe(frame);
            if !left_out.is_empty() && index == left_out.end {
                message += &format!(" ({} more instantiations lie between)", left_out.len());
            }
            related.extend(self.tokens().loc(frame.at).map(|loc| (loc, message)));
        }
        related
    }

    fn describe(&self, frame: &Frame<'a>) -> String {
        let name = Printer::new(self).with_argument_depth(ARGUMENT_DEPTH).name(frame.decl);
        match frame.decl.kind {
            DeclKind::FunctionTemplate | DeclKind::AliasTemplate | DeclKind::Concept => {
                format!("while substituting into `{name}`")
            }
            _ if frame.decl.ancestors().any(|decl| decl.specializes.is_some()) => {
                format!("in the instantiation of `{name}`")
            }
            _ => format!("in `{name}`"),
        }
    }
}

//! The questions that one side of one file answers.

use std::path::Path;

use crate::analysis::{self, Question};
use crate::{Options, Scheme, Unit, worker};

/// Lists a file's kernels. The scheme is [`Scheme::Stable`] unless `options` gives one.
pub fn names(file: impl AsRef<Path>, options: &Options) -> Unit {
    ask(Question::Names, file.as_ref(), options)
}

/// Lists the values of the naming builtins outside system headers. The scheme is [`Scheme::Stable`] unless `options`
/// gives one.
pub fn eval(file: impl AsRef<Path>, options: &Options) -> Unit {
    ask(Question::Eval, file.as_ref(), options)
}

fn ask(question: Question, file: &Path, options: &Options) -> Unit {
    let (scheme, side) = (options.scheme.unwrap_or(Scheme::Stable), options.side.unwrap_or_default());
    worker::run(|| analysis::answer(question, file, options, scheme, side))
        .unwrap_or_else(|failure| Unit::unanswered(file, vec![*failure]))
}

//! How a caller that lives long, such as an editor's server, ends a call that it no longer needs.

/// Ends calls from another thread. Clones share one flag, which is never reset.
///
/// ```
/// let options = usn::Options::default().with_file("a.cpp", "int main() {}");
/// options.cancellation.cancel();
///
/// assert_eq!(usn::check("a.cpp", &options).outcome(), usn::Outcome::Unanswered);
/// ```
#[derive(Clone, Debug, Default)]
pub struct Cancellation(pub(crate) usn_base::Cancellation);

impl Cancellation {
    /// Each call that has this flag soon returns with no answer (U0005), unless it had come to its end.
    pub fn cancel(&self) {
        self.0.cancel();
    }

    /// Whether [`cancel`](Self::cancel) was called on this or on a clone.
    pub fn is_cancelled(&self) -> bool {
        self.0.is_cancelled()
    }
}

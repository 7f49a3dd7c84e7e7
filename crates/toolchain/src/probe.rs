//! The lines on which a front end is run, and the reading of the macros that they leave.
//!
//! `-dM` prints nothing but macros. So an answer is spelled as one macro for its being given, and one for each bit:
//!
//! ```cpp
//! #if __has_builtin(__builtin_launder) >> 0 & 1
//! #define usn_probe_7_0
//! ```

use std::collections::BTreeMap;
use std::fmt::Write;

use crate::QUESTION_OPERATORS;

/// Starts the names that a probe defines.
const MARK: &str = "usn_probe_";

/// An answer is a truth value or a date, such as 202302.
const BITS: u32 = 20;

#[derive(Default)]
pub struct Replies {
    /// The `#define` lines of the front end's own macros.
    pub predefined: String,
    /// Those of the [`QUESTION_OPERATORS`] that it has.
    pub operators: Vec<String>,
    /// A question whose operator it lacks has none.
    pub answers: BTreeMap<String, u64>,
}

pub fn text(questions: &[&str]) -> String {
    let mut text = String::new();
    for operator in QUESTION_OPERATORS {
        let _ = writeln!(text, "#ifdef {operator}\n#define {MARK}{operator}\n#endif");
    }
    for (index, question) in questions.iter().enumerate() {
        let operator = question.split('(').next().unwrap_or_default();
        let _ = writeln!(
            text,
            "#ifdef {operator}\n#if {question} >> {BITS} == 0\n#define {MARK}{index}"
        );
        for bit in 0..BITS {
            let _ = writeln!(text, "#if {question} >> {bit} & 1\n#define {MARK}{index}_{bit}\n#endif");
            if bit == 0 {
                let _ = writeln!(text, "#if {question} > 1");
            }
        }
        text.push_str("#endif\n#endif\n#endif\n");
    }
    text
}

pub fn read(macros: &str, questions: &[&str]) -> Replies {
    let mut replies = Replies::default();
    for line in macros.lines() {
        let Some(name) = line.strip_prefix("#define ").and_then(|rest| rest.strip_prefix(MARK)) else {
            replies.predefined.extend([line, "\n"]);
            continue;
        };
        let mut numbers = name.trim().split('_').map_while(|part| part.parse::<u32>().ok());
        match numbers.next().and_then(|index| questions.get(index as usize)) {
            Some(&question) => {
                let value = numbers.next().and_then(|bit| 1_u64.checked_shl(bit));
                *replies.answers.entry(question.to_owned()).or_default() |= value.unwrap_or(0);
            }
            None => replies.operators.push(name.trim().to_owned()),
        }
    }
    replies
}

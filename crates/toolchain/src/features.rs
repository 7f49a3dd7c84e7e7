//! Answers to `__has_builtin` and its kin: a compiler's, or those of Clang 22 from a table.

use std::sync::Arc;

use usn_base::Diagnostic;

use crate::fingerprint;
use crate::front_end::FrontEnd;
use crate::settings::Settings;

/// The operators that ask the compiler something.
pub const QUESTION_OPERATORS: [&str; 15] = [
    "__has_builtin",
    "__has_constexpr_builtin",
    "__has_attribute",
    "__has_cpp_attribute",
    "__has_declspec_attribute",
    "__has_feature",
    "__has_extension",
    "__has_warning",
    "__is_identifier",
    "__building_module",
    "__is_target_arch",
    "__is_target_vendor",
    "__is_target_os",
    "__is_target_environment",
    "__is_target_variant_os",
];

/// Under each `[heading]`, the names for which Clang 22 answers yes, or `name=value`.
const CLANG_22: &str = include_str!("../data/clang-22-features.txt");

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct Answer {
    pub value: u64,
    /// If not, it is only likely, and [`Features::ask`] must confirm it.
    pub is_certain: bool,
}

#[derive(Clone, Debug)]
pub struct Features(Source);

#[derive(Clone, Debug)]
enum Source {
    /// `switched` holds the features that flags turn on.
    Table {
        standard: u16,
        switched: Vec<&'static str>,
    },
    Compiler(Arc<FrontEnd>),
}

impl Features {
    pub(crate) fn builtin(standard: u16, settings: &Settings) -> Self {
        let choices = [
            ("cxx_exceptions", settings.is_on("exceptions") != Some(false)),
            ("cxx_rtti", settings.is_on("rtti") != Some(false)),
        ];
        let switched = choices
            .into_iter()
            .filter_map(|(feature, is_on)| is_on.then_some(feature))
            .collect();
        Self(Source::Table { standard, switched })
    }

    pub(crate) fn of(compiler: impl Into<Arc<FrontEnd>>) -> Self {
        Self(Source::Compiler(compiler.into()))
    }

    /// Two values with one identity never give different certain answers.
    pub fn identity(&self) -> u64 {
        match &self.0 {
            Source::Table { standard, switched } => fingerprint((standard, switched)),
            Source::Compiler(compiler) => compiler.identity(),
        }
    }

    pub fn has_operator(&self, operator: &str) -> bool {
        match &self.0 {
            Source::Table { .. } => true,
            Source::Compiler(compiler) => compiler.has_operator(operator),
        }
    }

    /// The answer to a question with no spaces, such as `__has_cpp_attribute(gnu::hot)`.
    pub fn answer(&self, question: &str) -> Answer {
        let Some((operator, name)) = split(question) else {
            return Answer {
                value: 0,
                is_certain: true,
            };
        };
        match &self.0 {
            Source::Table { switched, .. }
                if matches!(operator, "__has_feature" | "__has_extension") && switched.contains(&bare(name)) =>
            {
                Answer {
                    value: 1,
                    is_certain: true,
                }
            }
            Source::Table { standard, .. } => Answer {
                value: look_up(operator, name, *standard),
                is_certain: true,
            },
            Source::Compiler(compiler) => match compiler.answer(question) {
                Some(value) => Answer {
                    value,
                    is_certain: true,
                },
                None => Answer {
                    value: look_up(operator, name, 2017),
                    is_certain: false,
                },
            },
        }
    }

    /// The answers, with the compiler asked where need be. `None` if it cannot be.
    pub fn certain_answers(&self, questions: &[&str]) -> Option<Vec<u64>> {
        let open = || questions.iter().copied().filter(|it| !self.answer(it).is_certain);
        let told = match open().next() {
            Some(_) => self.ask(open()).ok()?,
            None => self.clone(),
        };
        Some(questions.iter().map(|question| told.answer(question).value).collect())
    }

    /// Puts questions to the compiler in one run, and remembers its answers.
    pub fn ask<'a>(&self, questions: impl Iterator<Item = &'a str>) -> Result<Self, Diagnostic> {
        match &self.0 {
            Source::Table { .. } => Ok(self.clone()),
            Source::Compiler(compiler) => {
                let questions: Vec<&str> = questions.filter(|question| split(question).is_some()).collect();
                compiler.ask(&questions).map(Self::of)
            }
        }
    }
}

pub(crate) fn usual_questions() -> Vec<String> {
    let sections = include_str!("../data/usual-questions.txt").split('[').skip(1);
    let lists = sections.filter_map(|section| section.split_once(']'));
    let spell = |(operator, names): (&'static str, &'static str)| {
        names.split_whitespace().map(move |name| format!("{operator}({name})"))
    };
    lists.flat_map(spell).collect()
}

/// The operator and operand of a well-formed question. Nothing else ever reaches a compiler.
fn split(question: &str) -> Option<(&str, &str)> {
    let (operator, operand) = question.strip_suffix(')')?.split_once('(')?;
    let is_made_of =
        |text: &str, others: &str| text.chars().all(|it| it.is_ascii_alphanumeric() || others.contains(it));
    let is_name = |text: &str| text.starts_with(|it: char| !it.is_ascii_digit()) && is_made_of(text, "_");
    let is_sound = match operator {
        "__has_warning" => is_made_of(operand.strip_prefix("\"-W")?.strip_suffix('"')?, "-+#=_"),
        "__has_cpp_attribute" => operand.splitn(2, "::").all(is_name),
        _ => QUESTION_OPERATORS.contains(&operator) && is_name(operand),
    };
    is_sound.then_some((operator, operand))
}

fn look_up(operator: &str, name: &str, standard: u16) -> u64 {
    let listed = |heading: &str, name: &str| {
        let since = [2011, 2014, 2017, 2020].into_iter().filter(|&year| year <= standard);
        since
            .rev()
            .find_map(|year| listed_under(&format!("[{heading} {year}]"), name))
            .unwrap_or(0)
    };
    match operator {
        "__is_identifier" => 1 - listed("keyword", name),
        "__has_builtin" | "__has_constexpr_builtin" => listed(operator, name),
        "__has_extension" => listed(operator, bare(name)) | listed("__has_feature", bare(name)),
        "__has_cpp_attribute" if let Some((scope, name)) = name.split_once("::") => listed(
            operator,
            &format!(
                "{}::{}",
                if scope == "_Clang" { "clang" } else { bare(scope) },
                bare(name)
            ),
        ),
        // It decides only which diagnostic pragmas are written, and those are dropped.
        "__has_warning" => 1,
        _ => listed(operator, bare(name)),
    }
}

/// `__name__` means `name`.
fn bare(name: &str) -> &str {
    name.strip_prefix("__")
        .and_then(|name| name.strip_suffix("__"))
        .unwrap_or(name)
}

fn listed_under(heading: &str, name: &str) -> Option<u64> {
    let section = CLANG_22.split_once(heading)?.1.split('[').next()?;
    section
        .split_ascii_whitespace()
        .find_map(|word| match word.strip_prefix(name)? {
            "" => Some(1),
            rest => rest.strip_prefix('=')?.parse().ok(),
        })
}

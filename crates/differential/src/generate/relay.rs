//! Launches that are reached by way of a library: a chain of templates, each of which uses the last in another way.
//!
//! The relays share a few names, so that the search meets namesakes at every step. Some lie in system headers.

use fastrand::Rng;
use regex_lite::{Captures, Regex};

use crate::files::system_header;

const RELAYS: &str = include_str!("relays.txt");

const LIBRARY: &str = "\
void outside();
template <class T> __attribute__((global)) void relayed() {}
namespace library {
template <class I, class T> T fold(I first, I last, T sum) { for (; first != last; ++first) sum = sum + *first; return sum; }
template <class I> I least(I first, I last) { return *first < *last ? first : last; }
template <class I, class F> void each(I first, I last, F f) { for (; first != last; ++first) f(*first); }
template <class T> void run_it(const T &object) { object.run(); }
template <template <class> class C, class T> struct Holder { C<T> held; };
}";

const CLASSES: [&str; 4] = ["Grid", "Cell", "Task", "Holder"];
const FUNCTIONS: [&str; 5] = ["run", "copy", "size", "each", "apply"];
pub(crate) const CLASS_ATTRIBUTES: [&str; 5] = [
    "[[nodiscard]]",
    "[[deprecated(\"old\")]]",
    "alignas(64)",
    "__attribute__((visibility(\"default\")))",
    "[[gnu::may_alias]] __attribute__((unused))",
];

/// The text of some chains, in the order in which it must stand.
#[derive(Default)]
pub(crate) struct Chains {
    pub early: Vec<String>,
    /// What may follow every use.
    pub late: Vec<String>,
    count: usize,
}

impl Chains {
    pub fn new(rng: &mut Rng) -> Self {
        Self {
            early: vec![perhaps_system(rng, LIBRARY.to_owned())],
            ..Self::default()
        }
    }

    /// Adds a chain, and returns a statement that launches by way of it. `$` in that stands for any type.
    pub fn add(&mut self, rng: &mut Rng) -> String {
        let launch = format!("::relayed<$ *(*)[{}]><<<1, 1>>>();", self.count + 1);
        (0..rng.u32(1..=4)).fold(launch, |next, _| self.add_relay(rng, &next))
    }

    fn add_relay(&mut self, rng: &mut Rng, next: &str) -> String {
        self.count += 1;
        let (number, relays) = (
            self.count,
            RELAYS.lines().filter(|line| !line.starts_with('#')).collect::<Vec<_>>(),
        );
        let relay = relays[rng.usize(..relays.len())];
        let (classes, functions) = (rng.choose_multiple(CLASSES, 2), rng.choose_multiple(FUNCTIONS, 2));
        let is_global = rng.u32(..5) == 0;
        let suffix = if is_global { number.to_string() } else { String::new() };
        let attribute = if rng.bool() {
            CLASS_ATTRIBUTES[rng.usize(..CLASS_ATTRIBUTES.len())]
        } else {
            ""
        };
        let text = words().replace_all(relay, |word: &Captures| match &word[0] {
            "C" => format!("{}{suffix}", classes[0]),
            "D" => format!("{}{suffix}", classes[1]),
            "E" => format!("Middle{suffix}"),
            "F" => format!("{}{suffix}", functions[0]),
            "G" => format!("{}{suffix}", functions[1]),
            // What is found by its arguments alone must not be hidden by a namesake.
            "H" => format!("hook{number}"),
            "ATTR" => attribute.to_owned(),
            _ => format!("{{ {} }}", next.replace('$', "T")),
        });
        let [early, late, statement] = [0, 1, 2].map(|column| text.split('|').nth(column).unwrap_or_default().trim());

        let home = format!("space{number}");
        let heads = [
            format!("namespace {home} {{"),
            format!("namespace {home} {{ inline namespace v1 {{"),
        ];
        let head = if is_global {
            "extern \"C++\" {"
        } else {
            &heads[usize::from(rng.u32(..4) == 0)]
        };
        let within = |text: &str| format!("{head} {text} {}", "}".repeat(head.matches('{').count()));
        let qualifier = if is_global { String::new() } else { format!("{home}::") };
        self.early.push(perhaps_system(rng, within(early)));
        // A `+` marks a first declaration, which cannot be qualified.
        let late = match late.strip_prefix('+') {
            None if rng.bool() => late.replace("Q::", &qualifier),
            first => within(&first.unwrap_or(late).replace("Q::", "")),
        };
        let place = if rng.bool() { &mut self.late } else { &mut self.early };
        place.push(perhaps_system(rng, late));
        if is_global {
            statement.replace("Q::", "")
        } else {
            self.reach(rng, &home, statement)
        }
    }

    /// The statement, with one of the ways to name what a namespace holds.
    fn reach(&mut self, rng: &mut Rng, home: &str, statement: &str) -> String {
        let front = match rng.u32(..6) {
            0 => format!("namespace front_{home} = {home};"),
            1 => format!("namespace front_{home} {{ using namespace {home}; }}"),
            2 => {
                let names = statement
                    .split("Q::")
                    .skip(1)
                    .filter_map(|rest| rest.split(|c: char| !c.is_alphanumeric()).next());
                format!(
                    "namespace front_{home} {{ {} }}",
                    names
                        .map(|name| format!("using {home}::{name};"))
                        .collect::<Vec<_>>()
                        .join(" ")
                )
            }
            3 => return format!("namespace near = ::{home}; {}", statement.replace("Q::", "near::")),
            _ => return statement.replace("Q::", &format!("{home}::")),
        };
        self.early.push(perhaps_system(rng, front));
        statement.replace("Q::", &format!("front_{home}::"))
    }
}

/// A definition that holds a statement and is no template, or one that nothing instantiates.
pub(crate) fn root(rng: &mut Rng, number: usize, statement: &str) -> String {
    let roots = [
        "void root#() { @ }",
        "inline void root#() { int unrelated = 0; { @ } }",
        "struct Root# { Root#() { @ } };",
        "struct Root# { void run(); }; void Root#::run() { @ }",
        "int root# = [] { @ return 0; }();",
        "template <class> void root#() { @ } template void root#<int>();",
        "template <class> struct Root# { void run() { @ } }; template struct Root#<int>;",
        "template <class> void root#(); template <> void root#<int>() { @ }",
        "template <class> void root#() { @ }",
    ];
    let text = roots[rng.usize(..roots.len())].replace('#', &number.to_string());
    let text = text.replace('@', &statement.replace('$', ["int", "char", "double"][rng.usize(..3)]));
    perhaps_system(rng, text)
}

fn perhaps_system(rng: &mut Rng, text: String) -> String {
    if rng.u32(..3) == 0 { system_header(&text) } else { text }
}

fn words() -> &'static Regex {
    pattern!(r"\b([C-H]|ATTR|NEXT)\b")
}

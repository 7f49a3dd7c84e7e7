//! Random programs that are valid by construction.
//!
//! Every name is fresh, and a [`Scope`] lists what the code being written may use. A declaration leaves behind a
//! [`Use`], a statement that calls or instantiates it, for later bodies and for `main`. The programs are compiled and
//! never run.

mod class;
mod declaration;
mod function;
mod lambda;
mod layout;
pub(crate) mod nvcc;
mod prelude;
pub(crate) mod relay;
mod statement;
mod types;

use fastrand::Rng;

use crate::Profile;

/// The program of a seed: always the same text. Mutants come from [`Cases`](crate::Cases).
pub fn generate(profile: Profile, seed: u64) -> String {
    let mut rng = Rng::with_seed(seed.wrapping_mul(8).wrapping_add(profile as u64));
    let is_cpp20 = matches!(profile, Profile::Clang | Profile::Cuda) && rng.bool();
    let mut generator = Generator {
        rng,
        profile,
        is_cpp20,
        is_relocatable: false,
        names: 0,
        fuel: 0,
        uses: Vec::new(),
        types: Vec::new(),
    };
    match profile {
        Profile::Nvcc => generator.nvcc_program(seed),
        Profile::Layout => generator.layout_program(),
        Profile::Library | Profile::Mutant => generator.library_program(),
        _ => generator.program(),
    }
}

struct Generator {
    rng: Rng,
    profile: Profile,
    is_cpp20: bool,
    /// `-rdc=true`.
    is_relocatable: bool,
    /// The number in the last name that was handed out.
    names: u64,
    /// How many more statements the current declaration may have.
    fuel: u32,
    uses: Vec<Use>,
    /// The types declared in namespaces so far, fully qualified.
    types: Vec<String>,
}

/// A statement that uses a declaration. Each `@T` in it stands for a type and each `@V` for a value, chosen anew.
#[derive(Clone)]
struct Use(String);

/// What the code at some point may refer to.
#[derive(Clone, Default)]
struct Scope {
    /// Variables of arithmetic type.
    numbers: Vec<String>,
    /// Variables of any type that can be copied.
    objects: Vec<String>,
    /// Local types and template parameters.
    types: Vec<String>,
    /// Integral constants, template parameters among them.
    constants: Vec<String>,
    /// A template parameter pack of types.
    pack: Option<String>,
    has_this: bool,
    is_templated: bool,
    /// In a branch of `if constexpr`.
    may_be_discarded: bool,
    /// In a generic lambda, or in one that initializes a variable template.
    is_in_lambda_template: bool,
    /// How many blocks lie around it.
    depth: u32,
}

impl Scope {
    fn deeper(&self) -> Self {
        Self {
            depth: self.depth + 1,
            ..self.clone()
        }
    }

    /// The scope as a local class, or a lambda that captures nothing, sees it.
    fn without_variables(&self) -> Self {
        Self {
            numbers: Vec::new(),
            objects: Vec::new(),
            has_this: false,
            ..self.deeper()
        }
    }

    fn with_type(&self, name: &str) -> Self {
        let mut scope = Self {
            is_templated: true,
            ..self.clone()
        };
        scope.types.push(name.to_owned());
        scope
    }
}

impl Generator {
    fn program(&mut self) -> String {
        let mut lines = vec![self.prelude()];
        for _ in 0..self.rng.u32(2..=6) {
            lines.push(self.declaration("::", 0));
        }
        self.fuel = 8;
        let mut scope = Scope::default();
        let mut body = self.statements(&mut scope);
        for Use(statement) in self.uses.clone() {
            body.push(self.fill(&statement, &scope));
        }
        lines.push(block("int main()", &body));
        lines.join("\n") + "\n"
    }

    fn library_program(&mut self) -> String {
        let rng = &mut self.rng;
        let mut chains = relay::Chains::new(rng);
        for number in 0..rng.usize(2..=5) {
            let statement = chains.add(rng);
            chains.early.push(relay::root(rng, number, &statement));
        }
        [
            prelude::CUDA.to_owned(),
            chains.early.join("\n"),
            chains.late.join("\n"),
        ]
        .join("\n")
            + "\n"
    }

    fn fresh(&mut self, stem: &str) -> String {
        self.names += 1;
        format!("{stem}{}", self.names)
    }

    fn one_in(&mut self, count: u32) -> bool {
        self.rng.u32(..count) == 0
    }

    fn pick<'a>(&mut self, choices: &[&'a str]) -> &'a str {
        choices[self.rng.usize(..choices.len())]
    }

    fn pick_from<T: Clone>(&mut self, choices: &[T]) -> Option<T> {
        self.rng.choice(choices).cloned()
    }

    /// Replaces each `@T` by a type and each `@V` by a value.
    fn fill(&mut self, text: &str, scope: &Scope) -> String {
        let mut pieces = text.split('@');
        let mut filled = pieces.next().unwrap_or_default().to_owned();
        for piece in pieces {
            let (hole, rest) = piece.split_at(1);
            filled += &if hole == "T" {
                self.value_type(scope).to_string()
            } else {
                self.value(scope)
            };
            filled += rest;
        }
        filled
    }

    /// Clang 13 gives local and unnamed classes that are spelled alike one name, and in CUDA an unnamed class's
    /// number depends on the order in which code is emitted.
    fn allows_ambiguous_classes(&self) -> bool {
        matches!(self.profile, Profile::Clang | Profile::Location)
    }
}

/// `head { lines }`, with the lines indented.
fn block(head: &str, lines: &[String]) -> String {
    let gap = if head.is_empty() { "" } else { " " };
    if lines.is_empty() {
        format!("{head}{gap}{{}}")
    } else {
        format!("{head}{gap}{{\n{}}}", indented(lines))
    }
}

fn indented(lines: &[String]) -> String {
    lines
        .iter()
        .flat_map(|text| text.lines())
        .flat_map(|line| ["  ", line, "\n"])
        .collect()
}

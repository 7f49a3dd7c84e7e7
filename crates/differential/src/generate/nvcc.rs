//! Programs for nvcc, which allows fewer lambdas and types in a kernel's name than Clang does.
//!
//! nvcc takes seconds over its own headers. So the seeds of one *batch* share their flags and prelude, and no two have a
//! name in common: their programs can be joined into one file, and mean there what they mean alone.

use super::prelude::COMMON;
use super::{Generator, Scope, Use, block};

/// How many seeds in a row share their flags.
pub const BATCH: u64 = 50;

/// Ends what the programs of a batch have in common.
const END_OF_PRELUDE: &str = "// ----\n";

/// More names than one program has.
const NAMES_PER_SEED: u64 = 10_000;

const KERNELS: &str = "\
void keep(void *);
template <class F> __global__ void kernel(F) {}
template <class T> __global__ void tagged() {}
template <class T> void show() { tagged<T><<<1, 1>>>(); }
template <class F> void launch(F f) { kernel<<<1, 1>>>(f); }
template <class F> void relay(F f) { launch([=] __device__ { (void)f; }); }
template <class T> constexpr int width = sizeof(T);
namespace library {
template <class T> struct Traits { using type = T; static constexpr int size = sizeof(T); };
template <class T> using Same = typename Traits<T>::type;
template <class T> using Alias = Traits<T>;
template <class T> constexpr int lanes = 2;
template <class T> constexpr int count() { return 3; }
constexpr int twice(int n) { return 2 * n; }
constexpr int warp = 32;
}";

/// Parameter types that depend on a type `$`.
const DEPENDENT: [&str; 20] = [
    "Int<sizeof($) * library::warp>",
    "Int<int(sizeof($)) * library::warp>",
    "Int<Box<$>::rank + library::warp>",
    "Int<(sizeof($) > Box<int>::rank && library::warp)>",
    "Int<(sizeof($) << Box<int>::rank) % (library::warp + 1)>",
    "Int<library::Traits<$>::size>",
    "Int<library::Alias<$ *>::size + 1>",
    "Int<(library::Traits<$>::size)>",
    "Int<library::lanes<$>>",
    "Int<width<$> + width<int>>",
    "Int<library::count<$>()>",
    "Int<library::twice(sizeof($))>",
    "Int<Box<Box<$>>::type::rank>",
    "Int<int{alignof($)}>",
    "Int<(sizeof($) > 4 ? 1 : 2)>",
    "library::Same<$> *",
    "typename If<(sizeof($) > 0), int>::type",
    "decltype(make<$>()) *",
    "List<$, Box<$>>",
    "int (*)[sizeof($)]",
];

/// One file that has all these programs of one batch.
pub fn joined(programs: &[String]) -> String {
    let bodies = programs.iter().skip(1).filter_map(|it| it.split_once(END_OF_PRELUDE));
    programs[0].clone() + &bodies.map(|(_, body)| body).collect::<String>()
}

impl Generator {
    pub(super) fn nvcc_program(&mut self, seed: u64) -> String {
        let batch = seed / BATCH;
        self.names = seed.wrapping_mul(NAMES_PER_SEED);
        self.is_cpp20 = batch % 2 == 1;
        self.is_relocatable = batch % 4 >= 2;
        let mut lines = Vec::new();
        lines.extend(self.is_cpp20.then(|| "// flags: -std=c++20".to_owned()));
        // Without a definition before the first launch, relocatable code has a process id in its names.
        lines.extend(
            self.is_relocatable
                .then(|| "// flags: -rdc=true\nvoid first() {}".to_owned()),
        );
        lines.extend([KERNELS, COMMON, END_OF_PRELUDE.trim_end()].map(str::to_owned));
        for _ in 0..self.rng.u32(3..=7) {
            lines.push(self.nvcc_declaration("::", 0));
        }
        let mut body = self.host_body(&Scope::default());
        for Use(statement) in self.uses.clone() {
            body.push(self.fill(&statement, &Scope::default()));
        }
        lines.push(block(&format!("void {}()", self.fresh("drive")), &body));
        lines.join("\n") + "\n"
    }

    /// `path` is the qualifier that names the namespace around it.
    fn nvcc_declaration(&mut self, path: &str, depth: u32) -> String {
        match self.rng.u32(..14) {
            0..=2 if depth < 3 => {
                let name = self.fresh("n");
                let (head, inner) = match self.rng.u32(..4) {
                    0 | 1 => ("namespace".to_owned(), path.to_owned()),
                    2 => (format!("inline namespace {name}"), format!("{path}{name}::")),
                    _ => (format!("namespace {name}"), format!("{path}{name}::")),
                };
                let members: Vec<_> = (0..self.rng.u32(1..4))
                    .map(|_| self.nvcc_declaration(&inner, depth + 1))
                    .collect();
                block(&head, &members)
            }
            3 | 4 => {
                let name = self.fresh("S");
                self.types.push(format!("{path}{name}"));
                self.uses.push(Use(format!("show<List<{path}{name}, @T>>();")));
                let forms = [
                    "struct $ {};",
                    "enum $ {};",
                    "enum class $ : char {};",
                    "typedef struct { int n; } $;",
                ];
                self.pick(&forms).replace('$', &name)
            }
            5..=7 => self.nvcc_kernel(path),
            8 | 9 => self.nvcc_class(path),
            10 if self.is_relocatable => self.launching_kernel(path),
            _ => {
                let storage = self.pick(&["", "", "static ", "inline "]);
                self.host_function(path, storage, &Scope::default())
            }
        }
    }

    /// A template head or none, the scope behind it, and arguments for it.
    fn nvcc_head(&mut self, outer: &Scope) -> (String, Scope, &'static str) {
        let (first, second) = (self.fresh("T"), self.fresh("U"));
        let mut scope = outer.with_type(&first);
        let (rest, arguments) = match self.rng.u32(..8) {
            0..=2 => return (String::new(), outer.clone(), ""),
            3 | 4 => (String::new(), "<@T>"),
            5 => {
                scope.constants.push(second.clone());
                (format!(", int {second}"), "<@T, 2>")
            }
            6 => {
                scope = scope.with_type(&second);
                (format!(", class {second}"), "<@T, @T>")
            }
            _ => {
                scope.pack = Some(second.clone());
                (format!(", class... {second}"), "<@T, @T, @T>")
            }
        };
        (format!("template <class {first}{rest}> "), scope, arguments)
    }

    /// Parameters that a kernel may have too, and arguments for them.
    fn nvcc_parameters(&mut self, scope: &Scope) -> (String, String) {
        let mut parameter = || match self.pick_from(&scope.types) {
            Some(ty) if self.one_in(2) => self.pick(&DEPENDENT).replace('$', &ty),
            _ => self.value_type(scope).to_string(),
        };
        let all = [parameter(), parameter(), parameter()];
        let count = self.rng.usize(..=all.len());
        (all[..count].join(", "), vec!["{}"; count].join(", "))
    }

    fn nvcc_kernel(&mut self, path: &str) -> String {
        let (name, (head, scope, arguments)) = (self.fresh("k"), self.nvcc_head(&Scope::default()));
        let storage = match head.is_empty() {
            true => self.pick(&["", "", "static ", "extern \"C\" "]),
            false => self.pick(&["", "", "static "]),
        };
        let (parameters, values) = self.nvcc_parameters(&scope);
        let statement = match self.one_in(2) {
            true => format!("{path}{name}{arguments}<<<1, 1>>>({values});"),
            false => format!("keep((void *){path}{name}{arguments});"),
        };
        self.uses.push(Use(statement));
        format!("{head}{storage}__global__ void {name}({parameters}) {{}}")
    }

    /// `callee` is what stands before the function's name in a call.
    fn host_function(&mut self, callee: &str, storage: &str, outer: &Scope) -> String {
        let (name, (head, scope, arguments)) = (self.fresh("f"), self.nvcc_head(outer));
        let (parameters, values) = self.nvcc_parameters(&scope);
        let qualifier = if callee.ends_with('.') {
            self.pick(&["", " const", " &&"])
        } else {
            ""
        };
        let body = self.host_body(&scope);
        self.uses.push(Use(format!("{callee}{name}{arguments}({values});")));
        block(&format!("{head}{storage}void {name}({parameters}){qualifier}"), &body)
    }

    fn nvcc_class(&mut self, path: &str) -> String {
        let (name, (head, scope, arguments)) = (self.fresh("C"), self.nvcc_head(&Scope::default()));
        let scope = Scope { pack: None, ..scope };
        let mut member = || match self.one_in(3) {
            true => self.host_function(&format!("{path}{name}{arguments}::"), "static ", &scope),
            false => self.host_function(&format!("{path}{name}{arguments}{{}}."), "", &scope),
        };
        let members = [member(), member()];
        block(&format!("{head}struct {name}"), &members) + ";"
    }

    fn host_body(&mut self, scope: &Scope) -> Vec<String> {
        self.fuel = 8;
        self.host_statements(scope)
    }

    fn host_statements(&mut self, scope: &Scope) -> Vec<String> {
        (0..self.rng.u32(1..5)).map(|_| self.host_statement(scope)).collect()
    }

    fn host_statement(&mut self, scope: &Scope) -> String {
        self.fuel = self.fuel.saturating_sub(1);
        let signature = self.nvcc_signature(scope);
        match self.rng.u32(..14) {
            0 | 1 => format!("(void)[]{signature} {{}};"),
            2 => format!("(void)[] __device__ {signature} {{ (void)[] {{}}; }};"),
            3 => format!("show<{}>();", self.any_type(scope)),
            4 if self.fuel > 0 => block(&format!("(void)[=]{signature}"), &self.host_statements(scope)) + ";",
            5 if self.fuel > 0 => {
                let condition = format!("if constexpr ({} > 3)", self.constant(scope));
                block(&condition, &self.host_statements(scope)) + &block(" else", &self.host_statements(scope))
            }
            6 => {
                let generic = self.pick(&["(auto)", "(const auto &)", "(auto...)", "(auto, auto)", "(int, auto *)"]);
                format!("launch([] __device__{generic} {{}});")
            }
            7 => format!("launch([] __host__ __device__ {signature} {{}});"),
            8 => format!("relay([] __device__ {signature} {{}});"),
            9 => format!(
                "launch([{} = [] {{ return 1; }}()] __device__ {signature} {{}});",
                self.fresh("c")
            ),
            _ => format!("launch([=] __device__ {signature} {{}});"),
        }
    }

    /// Most are the same few, since lambdas are numbered among those with one signature.
    fn nvcc_signature(&mut self, scope: &Scope) -> String {
        match self.rng.u32(..8) {
            0..=3 => self.pick(&["", "", "()", "() mutable"]).to_owned(),
            4 | 5 => self.pick(&["(int)", "(const int)", "(long)"]).to_owned(),
            _ => format!("({})", self.parameter_type(scope)),
        }
    }

    /// Device code launches with any lambda, and with local and unnamed types.
    fn launching_kernel(&mut self, path: &str) -> String {
        let statements = [
            "kernel<<<1, 1>>>([] {});",
            "(void)[] {};",
            "{ struct Local {}; kernel<<<1, 1>>>(Local{}); }",
            "{ struct Local {}; }",
            "{ struct {} unnamed; kernel<<<1, 1>>>(unnamed); }",
            "{ enum { unnamed }; kernel<<<1, 1>>>(unnamed); }",
            "[](auto) { kernel<<<1, 1>>>([] {}); }(1);",
            "[] { struct Local {}; kernel<<<1, 1>>>(Local{}); }();",
        ];
        let body: Vec<_> = (0..self.rng.u32(1..6))
            .map(|_| self.pick(&statements).to_owned())
            .collect();
        let (name, storage) = (self.fresh("k"), self.pick(&["", "static "]));
        self.uses.push(Use(format!("{path}{name}<<<1, 1>>>();")));
        block(&format!("{storage}__global__ void {name}()"), &body)
    }
}

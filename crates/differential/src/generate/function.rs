//! Functions, function templates and overload sets.
//!
//! A lambda's name holds its function's signature as written, so the shapes here are the forms that it can take.

use super::{Generator, Scope, Use, block};

/// A template's declaration and a call of it, with `$` for its name. The body sees `T`, `N`, `Ts` and `x` if the
/// declaration has them.
type Shape = (&'static str, &'static str);

const TEMPLATES: &[Shape] = &[
    ("template <class T> void $(T x)", "$(@V)"),
    ("template <class T> static void $(const T &x)", "$(@V)"),
    ("template <class T> auto $(T x)", "$(@V)"),
    ("template <class T> decltype(auto) $()", "$<@T>()"),
    (
        "template <class U, class T = Box<U>> void $(U &&x, T * = nullptr)",
        "$(@V)",
    ),
    ("template <class T, class U> void $(T x, U, T * = nullptr)", "$(@V, @V)"),
    ("template <class... Ts> void $(Ts...)", "$(@V, @V)"),
    ("template <class T, class... Ts> void $(T x, const Ts &...)", "$(@V)"),
    (
        "template <class... Ts> void $(List<Ts...>, Int<sizeof...(Ts)>)",
        "$(List<@T, @T>(), {})",
    ),
    ("template <int N> void $(Int<N>, Int<N + 1>)", "$(Int<2>(), Int<3>())"),
    (
        "template <class T, int N> void $(T (&)[N])",
        "$(make<Box<@T> (&)[3]>())",
    ),
    ("template <auto N> void $()", "$<3u>()"),
    ("template <class T, bool N = (sizeof(T) > 2)> void $(T x)", "$(@V)"),
    (
        "template <template <class> class Of, class T> void $(Of<T>)",
        "$(Box<@T>())",
    ),
    ("template <class T> typename If<(sizeof(T) > 0)>::type $(T x)", "$(@V)"),
    (
        "template <class T, typename If<Box<T>::rank == 1, int>::type = 0> void $(T x)",
        "$(@V)",
    ),
    ("template <class T> void $(typename Box<T>::type x)", "$<long>(1)"),
    ("template <class T> auto $(T x) -> decltype(void(x))", "$(@V)"),
    (
        "template <class T> auto $(T x, int y) -> decltype(x.field + y, void())",
        "$(Record(), 1)",
    ),
    (
        "template <class T> auto $(T x) -> decltype(static_cast<void>(both(x, make<T *>())))",
        "$(@V)",
    ),
    (
        "template <class T> void $(T x, T (*)(T) = nullptr, T Record::* = nullptr)",
        "$(@V)",
    ),
];

const CONSTRAINED: &[Shape] = &[
    ("template <Sized T> void $(T x)", "$(@V)"),
    ("template <Beside<int> T> void $(T x)", "$(@V)"),
    ("template <class T> requires Sized<T> || Small<T> void $(T x)", "$(@V)"),
    ("template <class T> void $(T x) requires (sizeof(T) > 0)", "$(@V)"),
    ("template <Sized... Ts> void $(Ts...)", "$(@V, @V)"),
    ("template <class T> requires requires(T t) { &t; } void $(T x)", "$(@V)"),
    ("void $(Sized auto x)", "$(@V)"),
];

/// Sets from which any choice of members is unambiguous for any one argument. The first member accepts all.
const OVERLOADS: &[&[&str]] = &[
    &[
        "template <class T> void $(T x)",
        "template <class T> void $(T *)",
        "template <class T> void $(const T *)",
        "template <class T> void $(Box<T>)",
        "template <class... Ts> void $(List<Ts...>)",
        "template <class T, class... Ts> void $(List<T, Ts...>)",
        "template <int N> void $(Int<N>)",
        "inline void $(int x)",
        "static void $(double x)",
    ],
    &[
        "template <class T> typename If<(sizeof(T) >= 4)>::type $(T x)",
        "template <class T> typename If<(sizeof(T) < 4)>::type $(T x)",
        "inline void $(long x)",
    ],
];

impl Generator {
    pub(super) fn function(&mut self, path: &str) -> String {
        let name = self.fresh("run");
        let mut scope = Scope::default();
        let (parameters, arguments) = self.parameters(&mut scope);
        let start = self.pick(&[
            "void",
            "void",
            "inline void",
            "static void",
            "auto",
            "extern \"C\" void",
            "static inline auto",
        ]);
        let text = block(&format!("{start} {name}({parameters})"), &self.body(&scope));
        self.uses.push(Use(format!("{path}{name}({arguments});")));
        text
    }

    /// A parameter list, and arguments for it. The parameters that can be copied are added to `scope`.
    pub(super) fn parameters(&mut self, scope: &mut Scope) -> (String, String) {
        let (mut parameters, mut arguments) = (Vec::new(), Vec::new());
        for _ in 0..self.rng.u32(..3) {
            let (kind, name) = (self.value_type(&Scope::default()), self.fresh("a"));
            parameters.push(kind.declaring(&name));
            arguments.push(format!("make<{kind}>()"));
            scope.objects.push(name);
        }
        (parameters.join(", "), arguments.join(", "))
    }

    pub(super) fn function_template(&mut self, path: &str) -> String {
        let name = self.fresh("apply");
        let (declaration, call) = self.template_shape();
        let mut text = self.definition(declaration, &name, &Scope::default());
        if declaration == TEMPLATES[0].0 {
            text += "\n";
            text += &match self.rng.u32(..2) {
                0 => format!("template void {name}<float>(float);"),
                _ => block(
                    &format!("template <> void {name}(int x)"),
                    &self.body(&Scope::default()),
                ),
            };
        }
        self.add_calls(&format!("{};", call.replace('$', &format!("{path}{name}"))));
        text
    }

    pub(super) fn template_shape(&mut self) -> Shape {
        let shapes = if self.is_cpp20 && self.one_in(3) {
            CONSTRAINED
        } else {
            TEMPLATES
        };
        shapes[self.rng.usize(..shapes.len())]
    }

    pub(super) fn overload_set(&mut self, path: &str) -> String {
        let name = self.fresh("choose");
        let which = self.rng.usize(..OVERLOADS.len());
        // The second set accepts all arguments only with both of its first two members.
        let (needed, optional) = OVERLOADS[which].split_at(which + 1);
        let mut members: Vec<_> = optional.iter().filter(|_| self.one_in(2)).chain(needed).collect();
        self.rng.shuffle(&mut members);
        self.fuel = 3;
        let members: Vec<_> = members
            .iter()
            .map(|member| self.definition(member, &name, &Scope::default()))
            .collect();
        self.add_calls(&format!("{path}{name}(@V), {path}{name}(make<@T>());"));
        members.join("\n")
    }

    /// The function that a shape declares, with a body.
    pub(super) fn definition(&mut self, declaration: &str, name: &str, outer: &Scope) -> String {
        let words: Vec<_> = declaration.split(|letter: char| !letter.is_alphanumeric()).collect();
        let mut scope = Scope {
            is_templated: true,
            ..outer.clone()
        };
        scope.types.extend(words.contains(&"T").then(|| "T".to_owned()));
        scope.constants.extend(words.contains(&"N").then(|| "N".to_owned()));
        scope.objects.extend(words.contains(&"x").then(|| "x".to_owned()));
        scope.pack = words.contains(&"Ts").then(|| "Ts".to_owned());
        block(&declaration.replace('$', name), &self.body(&scope))
    }

    /// A template is used once or twice, and each use chooses its own arguments.
    pub(super) fn add_calls(&mut self, statement: &str) {
        for _ in 0..self.rng.u32(1..=2) {
            self.uses.push(Use(statement.to_owned()));
        }
    }
}

//! SYCL programs whose interest is what their kernels capture: records of every shape, used in every way.
//!
//! One program in four includes the SYCL library and captures its special types. The others declare an entry
//! template of their own, which DPC++ compiles twenty times faster.

use super::types::ARITHMETIC;
use super::{Generator, block};

const ENTRY: &str = "template <class Name, class F> [[clang::sycl_kernel]] void kernel(const F &f) { f(); }";
const HELPERS: &str = "\
template <class T> void by_value(T) {}
template <class T> void by_reference(const T &) {}
struct Empty {};
struct Six { constexpr operator int() const { return 6; } static constexpr int value = 6; };
template <int> void by_argument() {}";

const SPECIAL: &[&str] = &[
    "sycl::accessor<int>",
    "sycl::accessor<float, 2, sycl::access_mode::read>",
    "sycl::accessor<char, 3, sycl::access_mode::write>",
    "sycl::local_accessor<double>",
    "sycl::local_accessor<short, 2>",
];
const LIBRARY: &[&str] = &[
    "sycl::half",
    "sycl::float3",
    "sycl::id<2>",
    "sycl::range<3>",
    "sycl::marray<short, 3>",
];

/// Statements that mention the variable `$`. Some capture it and some do not, and for some that depends on whether
/// it is a constant.
const MENTIONS: &[&str] = &[
    "by_value($);",
    "by_value($);",
    "by_reference($);",
    "(void)$;",
    "by_value(sizeof($));",
    "by_value(&$);",
    "{ const auto &alias = $; }",
    "{ auto copy = $; }",
    "{ using Same = decltype($); }",
    "by_value(true ? $ : $);",
    "[&] { by_value($); }();",
    "[=] { by_reference($); }();",
    "[&](auto) { by_value($); }(0);",
    "if constexpr (false) { by_value($); }",
    "if (false) { by_reference($); }",
    "by_value(noexcept($));",
    "by_value((0, $));",
    "{ decltype(($)) alias = $; }",
    "[copy = $] {}();",
    "{ struct Local { char bytes[sizeof($)]; }; }",
];

/// Statements that mention `$`, an object with a constant conversion. Most call that function, and so use it.
const CONVERSIONS: &[&str] = &[
    "by_argument<$>();",
    "by_argument<$ + 1>();",
    "by_argument<decltype($)::value>();",
    "by_argument<$.value>();",
    "{ char bytes[$]; }",
    "{ constexpr int copy = $; }",
    "if constexpr ($ > 1) {}",
    "static_assert($ > 1);",
    "switch (0) { case $:; }",
];

/// The types that a program may use.
#[derive(Default)]
struct Palette {
    plain: Vec<String>,
    /// Special types, and records that hold one.
    special: Vec<String>,
    /// The records of `plain` that can be a base.
    bases: Vec<String>,
}

impl Generator {
    pub(super) fn layout_program(&mut self) -> String {
        let has_library = self.one_in(4);
        let mut palette = Palette {
            bases: vec!["Empty".to_owned()],
            ..Palette::default()
        };
        let mut lines = vec![
            if has_library { "#include <sycl/sycl.hpp>" } else { ENTRY }.to_owned(),
            HELPERS.to_owned(),
        ];
        palette
            .plain
            .extend(["Empty", "int *", "const float *", "void *"].map(str::to_owned));
        if has_library {
            palette.plain.extend(LIBRARY.iter().map(ToString::to_string));
            palette.special.extend(SPECIAL.iter().map(ToString::to_string));
        }
        for _ in 0..self.rng.u32(1..6) {
            lines.push(self.record(&mut palette));
        }
        for _ in 0..self.rng.u32(1..4) {
            lines.push(self.launching_function(&palette, has_library));
        }
        lines.join("\n") + "\n"
    }

    fn object_type(&mut self, palette: &Palette, may_be_special: bool) -> String {
        let choices = match self.rng.u32(..6) {
            0 | 1 if may_be_special => &palette.special[..],
            2 | 3 => &palette.plain[..],
            _ => &[],
        };
        self.pick_from(choices)
            .unwrap_or_else(|| self.pick(ARITHMETIC).to_owned())
    }

    fn record(&mut self, palette: &mut Palette) -> String {
        let name = self.fresh("R");
        let is_special = !palette.special.is_empty() && self.one_in(2);
        let is_union = !is_special && self.one_in(8);
        let mut members: Vec<_> = (0..self.rng.u32(1..5))
            .map(|_| self.field(palette, is_special, is_union))
            .collect();
        if is_special {
            members.push(format!("{} {};", self.pick(SPECIAL), self.fresh("m")));
            self.rng.shuffle(&mut members);
        }
        let attribute = if self.one_in(6) {
            "__attribute__((aligned(16))) "
        } else {
            ""
        };
        let base = self.pick_from(&palette.bases).filter(|_| !is_union && self.one_in(3));
        let base = base.map(|base| format!(" : {base}")).unwrap_or_default();
        let head = format!("{} {attribute}{name}{base}", if is_union { "union" } else { "struct" });
        if !is_union && !is_special {
            palette.bases.push(name.clone());
        }
        if is_special {
            &mut palette.special
        } else {
            &mut palette.plain
        }
        .push(name);
        block(&head, &members) + ";"
    }

    fn field(&mut self, palette: &Palette, is_special: bool, is_in_union: bool) -> String {
        let name = self.fresh("m");
        let kind = if is_in_union {
            self.pick(ARITHMETIC).to_owned()
        } else {
            self.object_type(palette, is_special)
        };
        match self.rng.u32(..10) {
            // DPC++ cannot pass the bit-fields of a record that it splits by member.
            0 | 1 if !is_special => {
                format!(
                    "{} {name} : {};",
                    self.pick(&["int", "unsigned char", "long"]),
                    self.rng.u32(1..8)
                )
            }
            2 => format!("{kind} {name}[{}];", self.rng.u32(1..4)),
            3 => format!("{kind} {name} __attribute__((aligned(8)));"),
            4 if !is_in_union && !is_special => format!("[[no_unique_address]] Empty {name};"),
            _ => format!("{kind} {name};"),
        }
    }

    fn launching_function(&mut self, palette: &Palette, has_library: bool) -> String {
        let name = self.fresh("run");
        let (mut body, mut variables) = (
            vec![format!("{}Six six{{}};", self.pick(&["", "const ", "constexpr "]))],
            Vec::new(),
        );
        for _ in 0..self.rng.u32(2..8) {
            let variable = self.fresh("v");
            body.push(self.captured_variable(palette, &variable));
            variables.push(variable);
        }
        for _ in 0..self.rng.u32(1..4) {
            let (closure, kernel_name) = (self.fresh("f"), self.fresh("class K"));
            body.push(format!("auto {closure} = {};", self.kernel_lambda(&variables)));
            body.push(match (has_library, self.one_in(3)) {
                (true, true) => format!("group.single_task<{kernel_name}>({closure});"),
                (true, false) => format!("group.single_task({closure});"),
                (false, true) => format!("kernel<{kernel_name}>({closure});"),
                (false, false) => format!("kernel<decltype({closure})>({closure});"),
            });
            variables.extend(self.one_in(3).then_some(closure));
        }
        let parameter = if has_library { "sycl::handler &" } else { "int &" };
        if self.one_in(3) {
            let function = block(&format!("template <class T> void {name}({parameter}group)"), &body);
            return format!("{function}\ntemplate void {name}<int>({parameter});");
        }
        block(&format!("void {name}({parameter}group)"), &body)
    }

    fn captured_variable(&mut self, palette: &Palette, name: &str) -> String {
        let kind = self.object_type(palette, true);
        match self.rng.u32(..10) {
            0 => format!(
                "{} {} {name} = 1;",
                self.pick(&["const", "constexpr"]),
                self.pick(ARITHMETIC)
            ),
            1 => format!("{kind} {name}{}{{}};", self.pick(&["[2]", "[3]", "[2][2]"])),
            2 => format!("{kind} behind_{name}{{}};\nauto &{name} = behind_{name};"),
            _ => format!("{kind} {name}{{}};"),
        }
    }

    fn kernel_lambda(&mut self, variables: &[String]) -> String {
        let count = self.rng.usize(..=variables.len());
        let mut used = self.rng.choose_multiple(variables.iter().cloned(), count);
        self.rng.shuffle(&mut used);
        let mut captures = if self.one_in(4) {
            used.clone()
        } else {
            vec!["=".to_owned()]
        };
        if let Some(source) = self.pick_from(variables).filter(|_| self.one_in(4)) {
            captures.push(format!("{} = {source}", self.fresh("c")));
        }
        self.rng.shuffle(&mut used);
        let mut body: Vec<_> = used
            .iter()
            .map(|variable| self.pick(MENTIONS).replace('$', variable))
            .collect();
        if captures.iter().any(|capture| capture == "=") && self.rng.bool() {
            body.insert(
                self.rng.usize(..=body.len()),
                self.pick(CONVERSIONS).replace('$', "six"),
            );
        }
        block(&format!("[{}]", captures.join(", ")), &body)
    }
}

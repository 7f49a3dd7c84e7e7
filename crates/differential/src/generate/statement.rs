//! Statements: local declarations, launches, control flow and one-sided branches.

use super::types::ARITHMETIC;
use super::{Generator, Scope, Use, block, indented};
use crate::Profile;

const MAX_DEPTH: u32 = 4;

impl Generator {
    /// A few statements. What they declare is added to `scope`.
    pub(super) fn statements(&mut self, scope: &mut Scope) -> Vec<String> {
        let mut statements = Vec::new();
        for _ in 0..self.rng.u32(1..=if scope.depth == 0 { 6 } else { 3 }) {
            if self.fuel == 0 || scope.depth > MAX_DEPTH {
                break;
            }
            self.fuel -= 1;
            statements.push(match self.rng.u32(..20) {
                0..=4 => self.closure_variable(scope),
                5..=9 => self.launch(scope),
                10 | 11 => self.evaluation(scope),
                12 | 13 => self.variable(scope),
                14 | 15 => self.control_flow(scope),
                16 => self.one_sided(scope),
                17 => self.local_type(scope),
                _ => match self
                    .rng
                    .choice(&self.uses)
                    .filter(|_| self.may_take_defaults(scope))
                    .cloned()
                {
                    Some(Use(statement)) => self.fill(&statement, scope),
                    None => self.launch(scope),
                },
            });
        }
        statements
    }

    /// Clang 11 and 13 use what a default argument names even from a discarded statement. Clang 22 and DPC++ do not.
    fn may_take_defaults(&self, scope: &Scope) -> bool {
        !(scope.may_be_discarded && matches!(self.profile, Profile::Stable | Profile::Location))
    }

    /// The body of a function: some statements, of which at least one launches.
    pub(super) fn body(&mut self, scope: &Scope) -> Vec<String> {
        let mut scope = scope.clone();
        let mut statements = self.statements(&mut scope);
        statements.push(self.launch(&scope));
        statements
    }

    fn closure_variable(&mut self, scope: &mut Scope) -> String {
        let (lambda, name) = (self.lambda(scope), self.fresh("f"));
        let mut lines = vec![format!("auto {name} = {};", lambda.text)];
        for _ in 0..self.rng.u32(..3) {
            lines.push(format!("{name}({});", self.fill(&lambda.arguments, scope)));
        }
        if self.one_in(2) {
            lines.push(format!("name({name});"));
        }
        scope.objects.push(name);
        lines.join("\n")
    }

    fn launch(&mut self, scope: &Scope) -> String {
        match (self.rng.u32(..12), self.pick_from(&scope.objects), &scope.pack) {
            (0..=3, Some(object), _) => format!("launch({object});"),
            (4, Some(object), _) => format!("launch(both({object}, {}));", self.value(scope)),
            (5, _, Some(pack)) => {
                format!(
                    "(launch([]{} {{ return sizeof({pack}); }}), ...);",
                    self.pick(&["", "(int)"])
                )
            }
            (6, ..) => format!("{}({});", self.pick(&["RUN", "TWICE"]), self.short_lambda(scope)),
            (7, ..) => format!(
                "launch({}) + name({});",
                self.short_lambda(scope),
                self.short_lambda(scope)
            ),
            (8, ..) => {
                let lambda = self.lambda(scope);
                format!("{}({});", lambda.text, self.fill(&lambda.arguments, scope))
            }
            _ => format!("launch({});", self.lambda(scope).text),
        }
    }

    fn evaluation(&mut self, scope: &Scope) -> String {
        let shown = match (self.rng.u32(..6), self.pick_from(&scope.objects)) {
            (0, Some(object)) => format!("decltype({object})"),
            (1, Some(object)) => format!("Int<sizeof({object})>"),
            (2 | 3, _) => format!("decltype({})", self.number(scope)),
            _ => self.any_type(scope).to_string(),
        };
        // Clang 13 evaluates the builtin in a function that is no template before later kernels are known.
        if matches!(self.profile, Profile::Clang | Profile::Location) && !scope.is_templated && self.one_in(2) {
            return format!("sink(__builtin_unique_stable_name({shown}));");
        }
        format!("show<{shown}>();")
    }

    fn variable(&mut self, scope: &mut Scope) -> String {
        let name = self.fresh("v");
        let (text, list) = match self.rng.u32(..6) {
            0 => {
                let specifier = self.pick(&["const", "constexpr", "static constexpr"]);
                (
                    format!("{specifier} int {name} = {};", self.constant(scope)),
                    &mut scope.constants,
                )
            }
            1 => {
                let kind = self.value_type(scope);
                (
                    format!("{} = make<{kind}>();", kind.declaring(&name)),
                    &mut scope.objects,
                )
            }
            2 => (format!("auto {name} = {};", self.value(scope)), &mut scope.objects),
            _ => (
                format!("{} {name} = {};", self.pick(ARITHMETIC), self.number(scope)),
                &mut scope.numbers,
            ),
        };
        list.push(name);
        text
    }

    fn control_flow(&mut self, scope: &Scope) -> String {
        let mut inner = scope.deeper();
        let name = self.fresh("i");
        let head = match self.rng.u32(..9) {
            0 => String::new(),
            1 => format!("if ({})", self.number(scope)),
            2 => format!("if (auto {name} = {}; launch({name}))", self.short_lambda(scope)),
            3 => format!(
                "for (int {name} = 0; {name} < name({}); ++{name})",
                self.short_lambda(scope)
            ),
            4 => format!("while ({})", self.number(scope)),
            5 => format!("switch (int({})) default:", self.number(scope)),
            _ => format!("if constexpr ({} > {})", self.constant(scope), self.rng.u32(..6)),
        };
        inner.may_be_discarded |= head.starts_with("if constexpr");
        let mut otherwise = inner.clone();
        let mut text = block(&head, &self.statements(&mut inner));
        if head.starts_with("if") && self.one_in(2) {
            text += &block(" else", &self.statements(&mut otherwise));
        }
        text
    }

    /// Statements that only one side compiles. Nothing after them refers to what they declare.
    fn one_sided(&mut self, scope: &Scope) -> String {
        let side = if self.profile == Profile::Cuda {
            "__CUDA_ARCH__"
        } else {
            "__SYCL_DEVICE_ONLY__"
        };
        let mut text = format!("#{} {side}\n", self.pick(&["ifdef", "ifndef"]));
        text += &indented(&self.statements(&mut scope.deeper()));
        if self.one_in(3) {
            text += "#else\n";
            text += &indented(&self.statements(&mut scope.deeper()));
        }
        text + "#endif"
    }

    fn local_type(&mut self, scope: &mut Scope) -> String {
        let name = self.fresh("L");
        let text = match (self.rng.u32(..7), self.pick_from(&scope.objects)) {
            (0, _) => format!("enum class {name} {{ only }};"),
            (1 | 2, Some(object)) => format!("auto copy{name} = {object};\nusing {name} = decltype(copy{name});"),
            // Clang 11 and 13 substitute the wrong level of template arguments into the members of such a class.
            _ if scope.is_in_lambda_template && matches!(self.profile, Profile::Stable | Profile::Location) => {
                format!("struct {name} {{}};")
            }
            (3, _) if self.allows_ambiguous_classes() => {
                format!("struct {{ int x; }} one{name};\nusing {name} = decltype(one{name});")
            }
            (4, _) if self.allows_ambiguous_classes() => return "{ struct Local {}; launch(Local()); }".to_owned(),
            _ => {
                let method = block(
                    "void run()",
                    &self.body(&Scope {
                        has_this: true,
                        ..scope.without_variables()
                    }),
                );
                format!("{};\n{name}().run();", block(&format!("struct {name}"), &[method]))
            }
        };
        scope.types.push(name);
        text
    }
}

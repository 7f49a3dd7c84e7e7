//! What stands in a namespace: namespaces, variables and enumerations, and the choice among all declarations.

use super::{Generator, Scope, Use, block};
use crate::Profile;

impl Generator {
    /// One declaration in the namespace whose qualified name, with a final `::`, is `path`.
    pub(super) fn declaration(&mut self, path: &str, depth: u32) -> String {
        self.fuel = self.rng.u32(2..10);
        match self.rng.u32(..20) {
            0..=3 if depth < 3 => self.namespace(path, depth),
            4..=6 => self.function(path),
            7..=11 => self.function_template(path),
            12 => self.overload_set(path),
            13..=16 => self.class(path),
            17 => self.enumeration(path),
            _ => self.global_variable(path),
        }
    }

    fn namespace(&mut self, path: &str, depth: u32) -> String {
        let name = self.fresh("n");
        let (head, inner) = match self.rng.u32(..6) {
            0 => ("namespace".to_owned(), path.to_owned()),
            1 => (format!("inline namespace {name}"), path.to_owned()),
            2 => (format!("namespace {name}::detail"), format!("{path}{name}::detail::")),
            _ => (format!("namespace {name}"), format!("{path}{name}::")),
        };
        // Reopening restarts the numbers of lambdas, and Clang 13 breaks the ties by instantiation order.
        let openings = if self.profile != Profile::Stable && self.one_in(4) {
            2
        } else {
            1
        };
        let opening = |_| {
            let members: Vec<_> = (0..self.rng.u32(1..3))
                .map(|_| self.declaration(&inner, depth + 1))
                .collect();
            block(&head, &members)
        };
        (0..openings).map(opening).collect::<Vec<_>>().join("\n")
    }

    fn enumeration(&mut self, path: &str) -> String {
        let name = self.fresh("E");
        self.types
            .extend([format!("{path}{name}"), format!("Value<{path}{name}::last{name}>")]);
        let (key, base) = (
            self.pick(&["enum", "enum class"]),
            self.pick(&["", " : short", " : long"]),
        );
        format!(
            "{key} {name}{base} {{ first{name} = {}, last{name} }};",
            self.rng.i32(-3..4)
        )
    }

    fn global_variable(&mut self, path: &str) -> String {
        let name = self.fresh("g");
        // Clang 13 breaks ties between the variables of one namespace by instantiation order.
        if self.profile == Profile::Stable {
            let variable = self.variable_named(&format!("{path}only{name}::"), &name);
            return block(&format!("namespace only{name}"), &[variable]);
        }
        self.variable_named(path, &name)
    }

    fn variable_named(&mut self, path: &str, name: &str) -> String {
        let (head, scope, variable) = if self.one_in(4) {
            // It does so between the specializations of one variable template too.
            let argument = if self.profile == Profile::Stable { "long" } else { "@T" };
            (
                "template <class T> ",
                Scope {
                    is_in_lambda_template: true,
                    ..Scope::default().with_type("T")
                },
                format!("{path}{name}<{argument}>"),
            )
        } else {
            (
                self.pick(&["", "static ", "inline ", "inline const ", "const "]),
                Scope::default(),
                format!("{path}{name}"),
            )
        };
        let (first, second) = (self.short_lambda(&scope), self.short_lambda(&scope));
        let (initializer, statement) = match self.rng.u32(..4) {
            0 => (
                format!("both({first}, {second})"),
                format!("launch({variable}.b), name({variable});"),
            ),
            1 => (
                format!("name({first}) + launch({second})"),
                format!("name({variable});"),
            ),
            2 => (block("[]", &self.body(&scope.deeper())), format!("{variable}();")),
            _ => (first, format!("launch({variable});")),
        };
        self.uses.push(Use(statement));
        format!("{head}auto {name} = {initializer};")
    }
}

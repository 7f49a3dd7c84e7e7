//! Classes and class templates, and the members in which a lambda can stand.

use super::{Generator, Scope, Use, block};
use crate::Profile;

/// A member function's declaration and a use of it, with `$` for its name and `#` for the class. A class has each
/// at most once.
const METHODS: &[(&str, &str)] = &[
    ("void $()", "#().$();"),
    ("void $() const &", "#().$();"),
    ("auto $(int) &&", "#().$(1);"),
    ("virtual void $()", "#().$();"),
    ("static void $(long)", "#::$(1);"),
    ("void operator()(int) const", "#()(1);"),
    ("void operator+=(Record)", "#() += Record();"),
    ("void operator-()", "-#();"),
    ("explicit operator Record *()", "static_cast<Record *>(#());"),
    ("explicit #(Record)", "(void)#(Record());"),
    ("~#()", "#();"),
    ("friend void $(# *)", "$(make<# *>());"),
];

/// The class whose members are being written.
struct Class {
    name: String,
    /// How a use spells it.
    spelling: String,
    /// What stands before a member's name outside the class, and the template head that goes with it.
    qualifier: (String, String),
    scope: Scope,
    /// The members that are defined after the class.
    outside: Vec<String>,
    uses: Vec<Use>,
}

impl Generator {
    pub(super) fn class(&mut self, path: &str) -> String {
        let name = self.fresh("S");
        let (head, parameters, arguments) = match self.rng.u32(..5) {
            0 => ("template <class C> ", "<C>", "<@T>"),
            1 => ("template <class C, int M = 2> ", "<C, M>", "<@T>"),
            _ => ("", "", ""),
        };
        let mut scope = if head.is_empty() {
            Scope::default()
        } else {
            Scope::default().with_type("C")
        };
        scope.constants.extend(parameters.contains('M').then(|| "M".to_owned()));
        let (spelling, qualifier) = (
            format!("{path}{name}{arguments}"),
            (format!("{name}{parameters}::"), head.replace(" = 2", "")),
        );
        let mut class = Class {
            name: name.clone(),
            spelling,
            qualifier,
            scope,
            outside: Vec::new(),
            uses: Vec::new(),
        };

        let mut members = vec![format!("{name}() = default;")];
        members.extend(self.members(&mut class));
        let mut lines = vec![block(&format!("{head}struct {name}"), &members) + ";"];
        lines.append(&mut class.outside);
        if !head.is_empty() && self.one_in(3) {
            let method = block("static void special()", &self.body(&Scope::default().with_type("C")));
            lines.push(block(&format!("template <class C> struct {name}<Both<C, C>>"), &[method]) + ";");
            class
                .uses
                .push(Use(format!("{path}{name}<Both<short, short>>::special();")));
        }
        self.types
            .push(format!("Box<{}>", class.spelling.replace("@T", "char")));
        self.uses.append(&mut class.uses);
        lines.join("\n")
    }

    fn members(&mut self, class: &mut Class) -> Vec<String> {
        let count = self.rng.usize(1..4);
        let methods = self.rng.choose_multiple(METHODS.iter().copied(), count);
        let mut members: Vec<_> = methods.into_iter().map(|method| self.method(class, method)).collect();
        // Clang 13 breaks ties between the initializers of one class by instantiation order.
        for _ in 0..self.rng.u32(..if self.profile == Profile::Stable { 2 } else { 3 }) {
            members.push(self.initialized_member(class));
        }
        if self.one_in(3) {
            members.push(self.member_template(class));
        }
        if self.one_in(5) {
            let (name, body) = (self.fresh("Inner"), self.body(&class.scope));
            members.push(block(&format!("struct {name}"), &[block("static void run()", &body)]) + ";");
            class.uses.push(Use(format!("{}::{name}::run();", class.spelling)));
        }
        self.rng.shuffle(&mut members);
        members
    }

    fn method(&mut self, class: &mut Class, (declaration, statement): (&str, &str)) -> String {
        let name = self.fresh("m");
        let has_this = !declaration.starts_with("static") && !declaration.starts_with("friend");
        let mut body = self.body(&Scope {
            has_this,
            ..class.scope.clone()
        });
        body.extend(
            declaration
                .contains("operator Record")
                .then(|| "return nullptr;".to_owned()),
        );
        class
            .uses
            .push(Use(statement.replace('$', &name).replace('#', &class.spelling)));
        let spell = |name: &str| declaration.replace('$', name).replace('#', &class.name);
        if declaration.starts_with("void $") && self.one_in(2) {
            let (qualifier, head) = &class.qualifier;
            class
                .outside
                .push(block(&format!("{head}{}", spell(&format!("{qualifier}{name}"))), &body));
            return spell(&name) + ";";
        }
        block(&spell(&name), &body)
    }

    /// A member whose initializer or default argument holds lambdas.
    fn initialized_member(&mut self, class: &mut Class) -> String {
        let (name, spelling) = (self.fresh("d"), &class.spelling);
        let (first, second) = (self.short_lambda(&class.scope), self.short_lambda(&class.scope));
        let (text, statement) = match self.rng.u32(..4) {
            0 => (
                format!("static inline auto {name} = {first};"),
                format!("launch({spelling}::{name});"),
            ),
            1 => (
                format!("static void {name}(int = name({first}) + launch({second}), int = 0) {{}}"),
                format!("{spelling}::{name}();"),
            ),
            _ => (
                format!("int {name} = name({first}) + launch({second});"),
                format!("{spelling}();"),
            ),
        };
        class.uses.push(Use(statement));
        text
    }

    fn member_template(&mut self, class: &mut Class) -> String {
        let name = self.fresh("m");
        let (declaration, call) = self.template_shape();
        // In a template, the class may be dependent.
        let keyword = if call.starts_with("$<") { "template " } else { "" };
        class.uses.push(Use(format!(
            "{}().{keyword}{};",
            class.spelling,
            call.replace('$', &name)
        )));
        self.definition(declaration, &name, &class.scope)
    }
}

//! Lambda expressions: their captures, signatures and bodies.

use super::{Generator, Scope, block};

/// A lambda expression, and arguments with which it can be called.
pub struct Lambda {
    pub text: String,
    /// With `@T` and `@V` for what each call may choose.
    pub arguments: String,
}

/// What follows the captures of a lambda.
struct Signature {
    text: String,
    arguments: String,
}

impl Generator {
    /// A lambda with statements in its body.
    pub(super) fn lambda(&mut self, scope: &Scope) -> Lambda {
        let (captures, mut inner) = self.captures(scope);
        let signature = self.signature(&mut inner);
        inner.is_in_lambda_template |= signature.text.contains("auto") || signature.text.starts_with('<');
        let mut body = if self.one_in(2) {
            self.statements(&mut inner)
        } else {
            Vec::new()
        };
        let mut head = format!("[{captures}]{}", signature.text);
        if self.one_in(3) {
            body.push(format!("return {};", self.number(&inner)));
            if head.ends_with(')') && self.one_in(3) {
                head += self.pick(&[" -> double", " -> auto", " noexcept -> long"]);
            }
        }
        Lambda {
            text: block(&head, &body),
            arguments: signature.arguments,
        }
    }

    /// A lambda on one line, perhaps from a macro. It captures nothing, so it can stand outside functions.
    pub(super) fn short_lambda(&mut self, scope: &Scope) -> String {
        match self.rng.u32(..12) {
            0 => self.pick(&["EMPTY", "NESTED", "SAME(EMPTY)", "TAKING(int)"]).to_owned(),
            1 => format!("SAME({})", self.short_lambda(scope)),
            2 => format!("[] {{ return {}; }}()", self.short_lambda(&scope.without_variables())),
            _ => format!("[]{} {{}}", self.signature(&mut scope.without_variables()).text),
        }
    }

    /// A capture list, and the scope of the body behind it.
    fn captures(&mut self, scope: &Scope) -> (String, Scope) {
        let mut inner = scope.without_variables();
        let mut captures = Vec::new();
        match self.rng.u32(..6) {
            0 => {}
            1 => {
                captures.extend(scope.has_this.then(|| self.pick(&["this", "*this"]).to_owned()));
                for (outer, visible) in [
                    (&scope.numbers, &mut inner.numbers),
                    (&scope.objects, &mut inner.objects),
                ] {
                    if let Some(variable) = self.pick_from(outer) {
                        captures.push(format!("{}{variable}", self.pick(&["", "&"])));
                        visible.push(variable);
                    }
                }
            }
            _ => {
                captures.push(self.pick(&["=", "&"]).to_owned());
                inner = scope.deeper();
            }
        }
        if self.one_in(6) {
            let name = self.fresh("c");
            captures.push(format!("{name} = {}", self.value(scope)));
            inner.objects.push(name);
        }
        (captures.join(", "), inner)
    }

    /// Most signatures are the same few, since lambdas are numbered among those with one signature.
    fn signature(&mut self, inner: &mut Scope) -> Signature {
        let (name, parameter) = (self.fresh("p"), self.fresh("U"));
        let (text, arguments) = match self.rng.u32(..20) {
            0..=6 => (String::new(), String::new()),
            7 | 8 => (
                self.pick(&["()", "(void)", "() mutable", "() noexcept"]).to_owned(),
                String::new(),
            ),
            9..=11 => {
                inner.numbers.push(name.clone());
                (
                    format!("({} {name})", self.pick(&["int", "const int", "long"])),
                    "1".to_owned(),
                )
            }
            12..=14 => {
                let types: Vec<_> = (0..self.rng.u32(1..3)).map(|_| self.parameter_type(inner)).collect();
                let list =
                    |each: fn(String) -> String| types.iter().map(|one| each(one.to_string())).collect::<Vec<_>>();
                (
                    format!("({})", list(|one| one).join(", ")),
                    list(|one| format!("make<{one}>()")).join(", "),
                )
            }
            15 => {
                inner.is_templated = true;
                (
                    self.pick(&["(auto...)", "(auto &&...)", "(auto, auto)", "(auto, ...)"])
                        .to_owned(),
                    "@V, 1".to_owned(),
                )
            }
            16 | 17 if self.is_cpp20 => {
                *inner = inner.with_type(&parameter);
                let shapes = [
                    "<class U>(U)",
                    "<Sized U>(const U &)",
                    "<class U, int = 2>(U)",
                    "<class U> requires Sized<U> (U)",
                ];
                (self.pick(&shapes).replace('U', &parameter), "@V".to_owned())
            }
            _ => {
                inner.is_templated = true;
                inner.objects.push(name.clone());
                (
                    format!("({}{name})", self.pick(&["auto ", "auto ", "const auto &", "auto &&"])),
                    "@V".to_owned(),
                )
            }
        };
        Signature { text, arguments }
    }
}

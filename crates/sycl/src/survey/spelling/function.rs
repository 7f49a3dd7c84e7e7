//! The address of a free function kernel, with the declaration that it needs ahead of the user's file.

use usn_model::{Answer, Decl, DeclFlags, DeclKind, Throwing};
use usn_sides::UnitContext;

use super::{Flaw, Speller, Spelling, identifier, namespaces, qualified};

impl Spelling {
    /// Also gives the line among the declarations that declares the function itself.
    pub(in crate::survey) fn of_function<'a>(
        context: &dyn UnitContext<'a>,
        function: Decl<'a>,
    ) -> Answer<'a, (Self, String)> {
        let mut speller = Speller {
            is_in_signature: true,
            ..Speller::new(context, true)
        };
        if function.class().is_some() {
            speller.forbid(function, "is a member of a class", "declare it at namespace scope")?;
            return Ok((speller.spelling, String::new()));
        }
        let declaration = speller.function_declaration(function.template().unwrap_or(function))?;
        speller.spelling.declarations.push(declaration.clone());
        let text = speller.address(function)?;
        Ok((
            Self {
                text,
                ..speller.spelling
            },
            declaration,
        ))
    }
}

impl<'a> Speller<'a, '_> {
    /// The cast picks it from among its overloads.
    fn address(&mut self, function: Decl<'a>) -> Answer<'a, String> {
        let parameters = self.parameter_list(function)?;
        let arguments = function
            .specializes
            .map(|(template, args)| self.arguments(template, args))
            .transpose()?;
        let path = qualified(self.program, function);
        let path: String = path
            .split("::")
            .filter(|part| !part.is_empty())
            .map(|part| format!("::{part}"))
            .collect();
        Ok(format!(
            "static_cast<void (*){parameters}>(&{path}{})",
            arguments.unwrap_or_default()
        ))
    }

    fn function_declaration(&mut self, function: Decl<'a>) -> Answer<'a, String> {
        let program = self.program;
        let mut head = String::new();
        if function.kind == DeclKind::FunctionTemplate {
            if program.requires_clauses(function)?.iter().any(Option::is_some) {
                self.unspellable("a constrained template");
            }
            head = self.head(program.template_parameters(function)?, 0)? + " ";
        }
        let is_noexcept = program.signature(function)?.throwing == Throwing::Never;
        for (is_so, what) in [
            (function.has(DeclFlags::STATIC), "`static`"),
            (is_noexcept, "`noexcept`"),
        ] {
            self.spelling.flaws.extend(is_so.then_some(Flaw::Misspelled(what)));
        }
        let specifiers = [(DeclFlags::STATIC, "static "), (DeclFlags::CONSTEXPR, "constexpr ")];
        head.extend(
            specifiers
                .into_iter()
                .filter(|(flag, _)| function.has(*flag))
                .map(|(_, word)| word),
        );
        let (name, parameters) = (identifier(program, function), self.parameter_list(function)?);
        let mut own = format!("{head}void {name}{parameters};");
        if function.has(DeclFlags::C_LINKAGE) {
            own = format!("extern \"C\" {{ {own} }}");
        }
        Ok(namespaces(function).fold(own, |text, namespace| self.enclosed(namespace, &text)))
    }

    /// With `noexcept`, which is part of the type of its address.
    fn parameter_list(&mut self, function: Decl<'a>) -> Answer<'a, String> {
        let signature = self.program.signature(function)?;
        let parameters = signature
            .parameters
            .iter()
            .map(|ty| self.ty(*ty, ""))
            .collect::<Answer<Vec<_>>>()?;
        let throwing = if signature.throwing == Throwing::Never {
            " noexcept"
        } else {
            ""
        };
        Ok(format!("({}){throwing}", parameters.join(", ")))
    }
}

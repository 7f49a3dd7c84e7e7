//! Names as C++ that compiles ahead of the user's file, with forward declarations, or behind it.
//!
//! What lies in an anonymous namespace has no qualified name of its own, so it gets an alias there, which each
//! namespace around it passes outward.

mod function;

use std::hash::BuildHasher;

use rustc_hash::{FxBuildHasher, FxHashMap};
use usn_base::Code;
use usn_model::{
    Answer, Arg, Args, Bound, Builtin, Constant, Decl, DeclFlags, DeclKind, Failure, ParameterKind, Program, Quals,
    Reference, Symbolic, TemplateName, TemplateParameter, Throwing, Type, TypeKind, Value, flattened,
};
use usn_sides::{Site, UnitContext, mentions::is_anonymous_namespace};

/// C++ has no back references, so a type whose arguments repeat doubles its text at each level.
const TEXT_LIMIT: usize = 1 << 20;

#[derive(Debug, Default)]
pub(crate) struct Spelling {
    pub text: String,
    /// What the text needs, in order, one line each.
    pub declarations: Vec<String>,
    /// The declarations of the classes that a launch declares, which the host needs even where the text is of no use.
    pub launch_declarations: Vec<String>,
    pub flaws: Vec<Flaw>,
    /// Of what is unspellable, that which DPC++ may still print rightly, as it does `_BitInt(7)`.
    pub doubts: Vec<&'static str>,
}

#[derive(Debug)]
pub(crate) enum Flaw {
    /// SYCL forbids it: what is wrong, where, and the remedy.
    Forbidden(String, Site, &'static str),
    /// No header can spell this.
    Unspellable(&'static str),
    /// The text is right, but DPC++ prints this wrongly.
    Misspelled(&'static str),
}

impl Spelling {
    /// The spelling of a kernel's name in the header.
    pub(super) fn ahead<'a>(context: &dyn UnitContext<'a>, ty: Type<'a>) -> Answer<'a, Self> {
        let mut speller = Speller::new(context, true);
        let text = speller.ty(ty, "")?;
        Ok(Self {
            text,
            ..speller.spelling
        })
    }

    /// The spelling of a variable in the footer.
    pub(super) fn behind<'a>(context: &dyn UnitContext<'a>, variable: Decl<'a>) -> Answer<'a, Self> {
        let mut speller = Speller::new(context, false);
        let text = speller.named(variable)?;
        Ok(Self {
            text,
            ..speller.spelling
        })
    }

    pub fn is_usable(&self) -> bool {
        self.flaws.iter().all(|flaw| matches!(flaw, Flaw::Misspelled(_)))
    }
}

/// A class that a mention in a function declares. The header declares it in the namespace around that function, and
/// then the host's mention finds that one.
pub(super) fn is_launch_name(decl: Decl<'_>) -> bool {
    decl.has(DeclFlags::ELABORATED) && decl.parent.is_some_and(Decl::is_function)
}

/// The namespaces around a declaration, innermost first, without the global one.
fn namespaces(decl: Decl<'_>) -> impl Iterator<Item = Decl<'_>> {
    decl.ancestors()
        .skip(1)
        .filter(|outer| outer.kind == DeclKind::Namespace && outer.parent.is_some())
}

fn identifier<'a>(program: &dyn Program<'a>, decl: Decl<'a>) -> &'a str {
    decl.identifier().map_or("", |symbol| program.tokens().text(symbol))
}

/// The name with its namespaces, of which an anonymous one shows as an empty part.
pub(super) fn qualified<'a>(program: &dyn Program<'a>, decl: Decl<'a>) -> String {
    let parts: Vec<_> = [decl]
        .into_iter()
        .chain(namespaces(decl))
        .map(|part| identifier(program, part))
        .collect();
    parts.iter().rev().map(|part| format!("::{part}")).collect()
}

struct Speller<'a, 'i> {
    context: &'i dyn UnitContext<'a>,
    program: &'i dyn Program<'a>,
    /// Nothing of the user's is declared yet.
    is_ahead: bool,
    /// It spells a free function kernel, where DPC++ gives each value its type but names an enumerator too early.
    is_in_signature: bool,
    spelling: Spelling,
    known: FxHashMap<Decl<'a>, String>,
}

impl<'a, 'i> Speller<'a, 'i> {
    fn new(context: &'i dyn UnitContext<'a>, is_ahead: bool) -> Self {
        Self {
            context,
            program: context.program(),
            is_ahead,
            is_in_signature: false,
            spelling: Spelling::default(),
            known: FxHashMap::default(),
        }
    }

    fn doubtful(&mut self, what: &'static str) -> String {
        self.spelling.doubts.push(what);
        self.unspellable(what)
    }

    fn unspellable(&mut self, what: &'static str) -> String {
        self.spelling.flaws.push(Flaw::Unspellable(what));
        "?".into()
    }

    fn forbid(&mut self, decl: Decl<'a>, fault: &str, help: &'static str) -> Answer<'a, String> {
        let name = self.program.show_name(decl);
        let site = self.context.site(self.program.defined_at(decl)?);
        self.spelling
            .flaws
            .push(Flaw::Forbidden(format!("`{name}` {fault}"), site, help));
        Ok(name)
    }

    /// The type around an abstract declarator.
    #[usn_base::recursive]
    fn ty(&mut self, ty: Type<'a>, declarator: &str) -> Answer<'a, String> {
        let quals = self.quals(ty.quals);
        let grouped = if declarator.is_empty() || declarator.starts_with('[') {
            declarator.to_owned()
        } else {
            format!("({declarator})")
        };
        let name = match ty.kind {
            TypeKind::Pointer(pointee) => return self.ty(pointee, &format!("*{quals}{declarator}")),
            TypeKind::LvalueReference(referent) => return self.ty(referent, &format!("&{declarator}")),
            TypeKind::RvalueReference(referent) => return self.ty(referent, &format!("&&{declarator}")),
            TypeKind::Array(element, Bound::Fixed(length)) => return self.ty(element, &format!("{grouped}[{length}]")),
            TypeKind::Array(element, Bound::Unknown) => return self.ty(element, &format!("{grouped}[]")),
            TypeKind::Function(function) if function.reference == Reference::None && function.quals.is_empty() => {
                let mut parameters = function
                    .parameters
                    .iter()
                    .map(|ty| self.ty(*ty, ""))
                    .collect::<Answer<Vec<_>>>()?;
                parameters.extend(function.is_variadic.then(|| "...".into()));
                let throwing = if function.throwing == Throwing::Never {
                    " noexcept"
                } else {
                    ""
                };
                return self.ty(
                    function.result,
                    &format!("{grouped}({}){throwing}", parameters.join(", ")),
                );
            }
            TypeKind::Builtin(Builtin::Nullptr) => "decltype(nullptr)".into(),
            TypeKind::Builtin(builtin) => builtin.spelling().into(),
            TypeKind::Class(decl) | TypeKind::Enum(decl) => self.named(decl)?,
            TypeKind::Param(param) => format!("T{}_{}", param.depth, param.index),
            TypeKind::Auto {
                is_decltype,
                constraint: None,
            } => if is_decltype { "decltype(auto)" } else { "auto" }.into(),
            TypeKind::Expansion(pattern) => return Ok(self.ty(pattern, declarator)? + "..."),
            TypeKind::Specialization(TemplateName::Decl(template), args) => {
                self.named(template)? + &self.arguments(template, args)?
            }
            _ => self.doubtful("a type that cannot be declared ahead"),
        };
        Ok(format!("{quals}{name} {declarator}").trim_end().into())
    }

    fn quals(&mut self, quals: Quals) -> String {
        if !Quals::CV.contains(quals) {
            self.doubtful("a qualifier that only some compilers know");
        }
        let words = [(Quals::CONST, "const "), (Quals::VOLATILE, "volatile ")];
        words
            .into_iter()
            .filter(|(qual, _)| quals.contains(*qual))
            .map(|(_, word)| word)
            .collect()
    }

    /// A class, an enumeration, a template or a variable.
    fn named(&mut self, decl: Decl<'a>) -> Answer<'a, String> {
        if let Some(text) = self.known.get(&decl) {
            return Ok(text.clone());
        }
        let text = self.spell(decl)?;
        if text.len() > TEXT_LIMIT {
            let message = "a name takes more than 1 MiB to spell in C++";
            return Err(Failure::Fatal(self.program.fault(Code::Limit, decl.at, message, ())));
        }
        self.known.insert(decl, text.clone());
        Ok(text)
    }

    fn spell(&mut self, decl: Decl<'a>) -> Answer<'a, String> {
        let is_in_namespace = decl.parent.is_some_and(|parent| parent.kind == DeclKind::Namespace)
            || (self.is_ahead && is_launch_name(decl));
        if decl.identifier().is_none() {
            return self.forbid(
                decl,
                "has no name",
                "give the kernel a name of its own: a class declared at namespace scope",
            );
        }
        if !is_in_namespace && (self.is_ahead || decl.class().is_none()) {
            let place = if decl.class().is_some() {
                "is a member of a class"
            } else {
                "is local to a function"
            };
            return self.forbid(decl, place, "declare it at namespace scope");
        }
        if self.is_ahead {
            self.declare(decl.template().unwrap_or(decl))?;
        }
        let arguments = decl
            .specializes
            .map(|(template, args)| self.arguments(template, args))
            .transpose()?
            .unwrap_or_default();
        let own = format!("{}{arguments}", identifier(self.program, decl));
        if let Some(class) = decl.class() {
            return Ok(format!("{}::{own}", self.named(class)?));
        }
        let full = qualified(self.program, decl) + &arguments;
        Ok(match decl.kind {
            _ if !namespaces(decl).any(is_anonymous_namespace) => full,
            DeclKind::Variable => self.alias(decl, &full, own, "static constexpr auto &"),
            DeclKind::Class | DeclKind::Enum => self.alias(decl, &full, own, "using "),
            _ => full
                .split("::")
                .filter(|part| !part.is_empty())
                .map(|part| format!("::{part}"))
                .collect(),
        })
    }

    fn alias(&mut self, decl: Decl<'a>, full: &str, mut reachable: String, introducer: &str) -> String {
        let stem = format!("usn_{:016x}", FxBuildHasher.hash_one(full));
        let mut line = String::new();
        for (level, namespace) in namespaces(decl).enumerate() {
            line = self.enclosed(namespace, &format!("{line} {introducer}{stem}_{level} = {reachable};"));
            let name = identifier(self.program, namespace);
            reachable = if name.is_empty() {
                format!("{stem}_{level}")
            } else {
                format!("{name}::{stem}_{level}")
            };
        }
        self.spelling.declarations.push(line);
        format!("::{reachable}")
    }

    fn enclosed(&self, namespace: Decl<'a>, text: &str) -> String {
        let keyword = if namespace.has(DeclFlags::INLINE) {
            "inline namespace"
        } else {
            "namespace"
        };
        format!(
            "{} {{ {} }}",
            format!("{keyword} {}", identifier(self.program, namespace)).trim_end(),
            text.trim_start()
        )
    }

    fn declare(&mut self, decl: Decl<'a>) -> Answer<'a, ()> {
        let program = self.program;
        for tagged in namespaces(decl).chain([decl]) {
            if program.attribute(tagged, "abi_tag")?.is_some() {
                self.unspellable("a class with an ABI tag");
            }
        }
        let name = identifier(program, decl);
        let key = [(DeclFlags::UNION, "union"), (DeclFlags::CLASS_KEY, "class")]
            .into_iter()
            .find(|(flag, _)| decl.has(*flag));
        let key = key.map_or("struct", |(_, key)| key);
        let own = match decl.kind {
            DeclKind::Enum if !decl.has(DeclFlags::SCOPED | DeclFlags::FIXED) => {
                let help = "give it an underlying type, as in `enum Name : int`, or make it an `enum class`";
                return self
                    .forbid(decl, "is an enumeration with no fixed underlying type", help)
                    .map(drop);
            }
            DeclKind::Enum => {
                let scoped = if decl.has(DeclFlags::SCOPED) { " class" } else { "" };
                format!(
                    "enum{scoped} {name} : {};",
                    self.ty(program.underlying_type(decl)?, "")?
                )
            }
            DeclKind::ClassTemplate => {
                if program.requires_clauses(decl)?.iter().any(Option::is_some) {
                    self.unspellable("a constrained template");
                }
                format!("{} {key} {name};", self.head(program.template_parameters(decl)?, 0)?)
            }
            DeclKind::Class => format!("{key} {name};"),
            _ => self.doubtful("an alias template"),
        };
        let line = namespaces(decl).fold(own, |text, namespace| self.enclosed(namespace, &text));
        self.spelling
            .launch_declarations
            .extend(is_launch_name(decl).then(|| line.clone()));
        self.spelling.declarations.push(line);
        Ok(())
    }

    fn head(&mut self, parameters: &[TemplateParameter<'a>], depth: usize) -> Answer<'a, String> {
        let mut spelled = Vec::new();
        for (index, parameter) in parameters.iter().enumerate() {
            let name = format!("{}T{depth}_{index}", if parameter.is_pack { "..." } else { "" });
            spelled.push(match parameter.kind {
                ParameterKind::Type(Some(_)) => self.unspellable("a constrained template"),
                ParameterKind::Type(None) => format!("class {name}"),
                ParameterKind::Value(ty) => self.ty(ty, &name)?,
                ParameterKind::Template(inner) => format!("{} class {name}", self.head(inner, depth + 1)?),
            });
        }
        Ok(format!("template <{}>", spelled.join(", ")))
    }

    fn arguments(&mut self, template: Decl<'a>, args: Args<'a>) -> Answer<'a, String> {
        let mut spelled = Vec::new();
        for (parameter, arg) in self.program.template_parameters(template)?.iter().zip(args) {
            let is_auto =
                matches!(parameter.kind, ParameterKind::Value(ty) if matches!(ty.kind, TypeKind::Auto { .. }));
            for arg in flattened(std::slice::from_ref(arg)) {
                spelled.push(match arg {
                    Arg::Type(ty) => self.ty(ty, "")?,
                    Arg::Value(constant) => self.value(constant, is_auto)?,
                    Arg::Template(&TemplateName::Decl(template)) => self.named(template)?,
                    Arg::Symbolic(Symbolic::Param(param)) => format!("T{}_{}", param.depth, param.index),
                    Arg::Symbolic(Symbolic::Expansion(Symbolic::Param(param))) => {
                        format!("T{}_{}...", param.depth, param.index)
                    }
                    _ => self.doubtful("a dependent argument"),
                });
            }
        }
        Ok(format!("<{}>", spelled.join(", ")))
    }

    fn value(&mut self, constant: &Constant<'a>, is_auto: bool) -> Answer<'a, String> {
        let ty = constant.ty.bare();
        let literal = match constant.value {
            Value::Integer(value) if value == i64::MIN.into() => {
                self.spelling.flaws.push(Flaw::Misspelled("the least 64-bit integer"));
                format!("-{}LL - 1", i64::MAX)
            }
            Value::Integer(value) if ty.is(Builtin::Int) && value != i32::MIN.into() => return Ok(value.to_string()),
            Value::Integer(value) if ty.is(Builtin::Bool) => return Ok((value != 0).to_string()),
            Value::Integer(value) if i64::try_from(value).is_ok() => value.to_string(),
            Value::Integer(value) if u64::try_from(value).is_ok() => format!("{value}ULL"),
            Value::Null => "nullptr".into(),
            Value::Address(_) | Value::Member(_) => {
                return Ok(self.unspellable("the address of a function or a variable"));
            }
            _ => return Ok(self.doubtful("a value that has no literal")),
        };
        if self.is_in_signature
            && ty
                .enumeration()
                .is_some_and(|decl| !self.program.tokens().is_system(decl.at))
        {
            self.spelling.flaws.push(Flaw::Misspelled("an enumerator"));
        }
        // DPC++ prints an integer with no suffix, which has the right type only if the value gives it that.
        let is_wide = matches!(constant.value, Value::Integer(value) if value.unsigned_abs() > i32::MAX as u128);
        let keeps_type = ty.is_enum()
            || [
                Builtin::Char,
                Builtin::Nullptr,
                if is_wide { Builtin::Long } else { Builtin::Int },
            ]
            .into_iter()
            .any(|it| ty.is(it));
        if is_auto && !self.is_in_signature && !keeps_type {
            self.spelling
                .flaws
                .push(Flaw::Misspelled("a value for an `auto` parameter"));
        }
        Ok(format!("static_cast<{}>({literal})", self.ty(ty, "")?))
    }
}

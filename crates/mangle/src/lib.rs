//! Itanium name mangling, as Clang does it in each scheme, and as nvcc does.
//!
//! The grammar's productions are named as in the ABI, and each has a method of [`Writer`]. Numbers come from the sealed
//! graph, which must hold whatever is mangled. A form whose mangling is not known is a failure, never a guess.

#![deny(clippy::disallowed_methods)]

mod arguments;
mod expression;
mod name;
mod numbers;
pub mod nvcc;
mod operator;
mod spelling;
mod substitution;
mod tags;
mod types;
mod value;

use std::cell::Cell;
use std::fmt::{Display, Write};

use usn_base::{Code, Pos, Symbol};
use usn_graph::Graph;
use usn_graph::scheme::Scheme;
use usn_model::{Answer, Decl, Failure, KernelUse, Program, Subject, Type};

use crate::numbers::FirstUses;
use crate::nvcc::file_id::FileId;
use crate::nvcc::{Tags, WrittenForms};
use crate::substitution::Substitutions;
use crate::tags::UsedTag;

/// Deeper nesting than this is taken for a name that holds itself.
const DEEPEST: u32 = 20_000;

/// Gives what follows a closure's signature in the `location` scheme, such as `6_25`, from the position of its `[`.
pub type Places<'m> = &'m dyn Fn(Pos) -> String;

/// Mangles names in one scheme.
///
/// Types that no other file can name are numbered by first use, over all the names of one mangler.
pub struct Mangler<'m, 'a> {
    program: &'m dyn Program<'a>,
    graph: &'m Graph<'a>,
    scheme: &'static dyn Scheme,
    places: Places<'m>,
    /// The Clang release whose rules hold.
    release: u16,
    first_uses: FirstUses<'a>,
    file_id: Option<&'m FileId>,
    lacks_file_id: Cell<bool>,
    tags: Option<Tags<'m, 'a>>,
}

impl<'m, 'a> Mangler<'m, 'a> {
    pub fn new(
        program: &'m dyn Program<'a>,
        graph: &'m Graph<'a>,
        scheme: &'static dyn Scheme,
        places: Places<'m>,
    ) -> Self {
        let release = scheme.release().unwrap_or(program.dialect().abi_version);
        Self {
            program,
            graph,
            scheme,
            places,
            release,
            first_uses: FirstUses::default(),
            file_id: None,
            lacks_file_id: Cell::new(false),
            tags: None,
        }
    }

    /// Without an id, a name of the `nvcc` scheme is written as if the id were empty.
    pub fn with_file_id(self, file_id: Option<&'m FileId>) -> Self {
        Self { file_id, ..self }
    }

    /// Whether some name so far has a place for the file's id, and none was given.
    pub fn lacks_file_id(&self) -> bool {
        self.lacks_file_id.get()
    }

    /// Has each extended lambda written as its tag.
    pub fn with_tags(self, tags: Tags<'m, 'a>) -> Self {
        Self {
            tags: Some(tags),
            ..self
        }
    }

    /// The value of the builtin, written at `at`. Each evaluation counts first uses afresh.
    pub fn evaluation(&self, ty: Type<'a>, at: Pos) -> Answer<'a, String> {
        Self::new(self.program, self.graph, self.scheme, self.places).type_name(ty, at)
    }

    /// The name of a kernel. Kernels must come in order of first use.
    pub fn kernel_name(&mut self, kernel: &KernelUse<'a>) -> Answer<'a, String> {
        let is_sycl = self.program.dialect().language == usn_base::Language::Sycl;
        if let Some(label) = kernel.label {
            if is_sycl || self.scheme.mangles_as_nvcc() {
                let message = "the `asm` label of the kernel `{}` is supported only for Clang's CUDA and HIP";
                return Err(self.program.unsupported(kernel.entry.at, message, kernel.entry));
            }
            return Ok(label.to_owned());
        }
        match kernel.sycl {
            Some((name, object)) if name.bare() == object => self.evaluation(name, kernel.entry.at),
            Some((name, _)) => self.type_name(name, kernel.entry.at),
            None if is_sycl => Ok(free_function_name(&self.symbol(kernel.entry)?)),
            None => self.write("", kernel.entry.at, |writer| {
                writer.static_prefix(kernel.entry)?;
                writer.symbol(kernel.entry)
            }),
        }
    }

    /// `_ZTS` and the type. A failure with no better place is reported at `at`.
    pub fn type_name(&mut self, ty: Type<'a>, at: Pos) -> Answer<'a, String> {
        self.write("_ZTS", at, |writer| writer.ty(ty))
    }

    /// The symbol of a function or a variable.
    pub fn symbol(&mut self, decl: Decl<'a>) -> Answer<'a, String> {
        self.write("", decl.at, |writer| writer.symbol(decl))
    }

    /// What follows the signature in a closure's name, such as `10000_`.
    pub fn closure_number(&mut self, closure: Decl<'a>) -> Answer<'a, String> {
        self.write("", closure.at, |writer| writer.closure_number(closure))
    }

    fn write(
        &mut self,
        start: &str,
        at: Pos,
        write: impl FnOnce(&mut Writer<'_, 'a>) -> Written<'a>,
    ) -> Answer<'a, String> {
        if self.scheme.mangles_as_nvcc() && self.program.dialect().language != usn_base::Language::Cuda {
            return Err(self
                .program
                .unsupported(at, "the `nvcc` scheme has names only for CUDA", ()));
        }
        let mut writer = Writer {
            program: self.program,
            graph: self.graph,
            scheme: self.scheme,
            places: self.places,
            release: self.release,
            first_uses: &mut self.first_uses,
            file_id: self.file_id,
            lacks_file_id: &self.lacks_file_id,
            tags: self.tags,
            forms: WrittenForms::default(),
            out: start.to_owned(),
            substitutions: Substitutions::default(),
            used_tags: Vec::new(),
            derives_tags: true,
            is_trial: false,
            meanings: None,
            asked_at: at,
            at,
            depth: 0,
            prototypes: 0,
            is_after_parameters: false,
        };
        write(&mut writer)?;
        Ok(writer.out)
    }
}

type Written<'a> = Answer<'a, ()>;

/// The state of one name.
struct Writer<'w, 'a> {
    program: &'w dyn Program<'a>,
    graph: &'w Graph<'a>,
    scheme: &'static dyn Scheme,
    places: Places<'w>,
    release: u16,
    first_uses: &'w mut FirstUses<'a>,
    file_id: Option<&'w FileId>,
    lacks_file_id: &'w Cell<bool>,
    tags: Option<Tags<'w, 'a>>,
    forms: WrittenForms<'a>,
    out: String,
    substitutions: Substitutions<'a>,
    used_tags: Vec<UsedTag>,
    /// Whether functions and variables take on the ABI tags of their types.
    derives_tags: bool,
    /// The text will be thrown away, so it takes no numbers.
    is_trial: bool,
    /// Names are written by what they mean, to compare two types. It lists the templates that they start with.
    meanings: Option<Vec<Symbol>>,
    asked_at: Pos,
    /// Where to report a failure: the innermost declaration whose signature is being written.
    at: Pos,
    depth: u32,
    /// How many function types are open. A reference to a parameter counts them, those of other declarations too.
    prototypes: u16,
    is_after_parameters: bool,
}

impl<'a> Writer<'_, 'a> {
    fn is_nvcc(&self) -> bool {
        self.scheme.mangles_as_nvcc()
    }

    fn put(&mut self, text: &str) {
        self.out.push_str(text);
    }

    fn show(&mut self, value: impl Display) {
        write!(self.out, "{value}").expect("a string accepts all text");
    }

    /// Nothing for 0, and otherwise one less.
    fn sequence_number(&mut self, index: impl Into<u64>) {
        if let Some(number) = index.into().checked_sub(1) {
            self.show(number);
        }
    }

    fn source_text(&mut self, text: &str) {
        self.show(format_args!("{}{text}", text.len()));
    }

    /// `<source-name>`.
    fn source_name(&mut self, name: Symbol) {
        self.source_text(self.text(name));
    }

    fn text(&self, symbol: Symbol) -> &'a str {
        self.program.tokens().text(symbol)
    }

    /// `open`, what `write` writes, and `E`.
    fn enclosed(&mut self, open: &str, write: impl FnOnce(&mut Self) -> Written<'a>) -> Written<'a> {
        self.put(open);
        write(self)?;
        self.put("E");
        Ok(())
    }

    fn nested(&mut self, write: impl FnOnce(&mut Self) -> Written<'a>) -> Written<'a> {
        if self.depth == DEEPEST {
            return Err(Failure::Fatal(self.program.fault(
                Code::Limit,
                self.at,
                "a name nests too deeply",
                (),
            )));
        }
        self.depth += 1;
        write(self)?;
        self.depth -= 1;
        Ok(())
    }

    /// Writes within one more parameter list.
    fn in_prototype(&mut self, write: impl FnOnce(&mut Self) -> Written<'a>) -> Written<'a> {
        let outer = std::mem::take(&mut self.is_after_parameters);
        self.prototypes += 1;
        write(self)?;
        self.prototypes -= 1;
        self.is_after_parameters = outer;
        Ok(())
    }

    /// Writes what follows the innermost parameter list in the source: a result, or requirements.
    fn after_parameters(&mut self, write: impl FnOnce(&mut Self) -> Written<'a>) -> Written<'a> {
        let outer = std::mem::replace(&mut self.is_after_parameters, true);
        write(self)?;
        self.is_after_parameters = outer;
        Ok(())
    }

    fn unknown<T>(&self, message: &'a str, subject: impl Into<Subject<'a>>) -> Answer<'a, T> {
        Err(self.program.unsupported(self.at, message, subject))
    }
}

/// DPC++ names a free function's kernel by putting a prefix into the first identifier of the function's symbol.
fn free_function_name(symbol: &str) -> String {
    const PREFIX: &str = "__sycl_kernel_";
    let Some(start) = symbol
        .find(|c: char| c.is_ascii_digit())
        .filter(|_| symbol.starts_with("_Z"))
    else {
        return format!("{PREFIX}{symbol}");
    };
    let (before, number) = symbol.split_at(start);
    let rest = number.trim_start_matches(|c: char| c.is_ascii_digit());
    let length = number
        .bytes()
        .take(number.len() - rest.len())
        .fold(0, |length, digit| 10 * length + usize::from(digit - b'0'));
    format!("{before}{}{PREFIX}{rest}", length + PREFIX.len())
}

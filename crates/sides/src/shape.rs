//! The layout of a kernel's object as a tree of plain data.

use std::sync::Arc;

use rustc_hash::FxHashMap;
use usn_base::Pos;
use usn_model::{Answer, Arg, Bound, Decl, DeclFlags, Printer, Program, Quals, Type, TypeKind, flattened};

use crate::{Guard, Inquiry, Site};

/// The value of `access::target::local`, which a local accessor has no template argument for.
const LOCAL_TARGET: i128 = 2016;
const DIMENSIONS_SHIFT: u32 = 11;
/// How deep the template arguments in a member's type are shown.
const ARGUMENT_DEPTH: u32 = 2;

/// How SYCL passes a part of a kernel's object.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum ParamKind {
    Accessor,
    StdLayout,
    Sampler,
    Pointer,
    SpecializationConstantsBuffer,
    Stream,
    WorkGroupMemory,
    DynamicWorkGroupMemory,
    DynamicAccessor,
}

#[derive(Debug)]
pub struct Shape {
    pub ty: String,
    pub size: u64,
    /// It is or holds a class that the runtime must set up.
    pub holds_special: bool,
    /// Within a class that is passed member by member, so is this one.
    pub is_split: bool,
    /// It is a class from a system header that holds none of the user's.
    pub is_library: bool,
    pub form: Form,
}

#[derive(Debug)]
pub enum Form {
    Scalar,
    Pointer,
    /// How it is passed, and the `info` of that parameter.
    Special(ParamKind, i64),
    Array(Arc<Shape>, u64),
    /// Bases, then fields.
    Class(Vec<Member>),
}

#[derive(Debug)]
pub struct Member {
    /// No other member of its class has it. That of a base is its type.
    pub name: String,
    pub is_base: bool,
    pub is_capture: bool,
    pub bit_offset: u64,
    pub bit_width: Option<u64>,
    /// Its declaration or its first use, unless that is in a system header.
    pub site: Option<Site>,
    pub guard: Option<Guard>,
    pub shape: Arc<Shape>,
}

impl Shape {
    pub fn members(&self) -> &[Member] {
        if let Form::Class(members) = &self.form { members } else { &[] }
    }

    pub fn member(&self, name: &str) -> Option<&Member> {
        self.members().iter().find(|member| member.name == name)
    }

    fn is_users_class(&self) -> bool {
        match &self.form {
            Form::Array(element, _) => element.is_users_class(),
            Form::Class(_) => !self.is_library,
            _ => false,
        }
    }
}

impl Member {
    pub fn offset(&self) -> u64 {
        self.bit_offset / 8
    }

    pub fn path(&self, outer: &str) -> String {
        joined(outer, &self.name)
    }
}

pub fn joined(outer: &str, name: &str) -> String {
    if outer.is_empty() { name.to_owned() } else { format!("{outer}.{name}") }
}

/// A base or a field, as the user knows it.
pub struct Part<'a> {
    pub decl: Decl<'a>,
    pub ty: Type<'a>,
    pub name: String,
    pub at: Pos,
    pub is_base: bool,
}

pub fn short_type<'a>(program: &dyn Program<'a>, ty: Type<'a>) -> String {
    Printer::new(program).with_argument_depth(ARGUMENT_DEPTH).ty(ty)
}

/// The bases and the fields of a class. A closure's fields are named after what they capture.
pub fn parts<'a>(program: &dyn Program<'a>, class: Decl<'a>) -> Answer<'a, Vec<Part<'a>>> {
    let mut parts = Vec::new();
    for base in program.bases(class)? {
        let ty = program.type_of(base.class)?;
        parts.push(Part {
            decl: base.class,
            ty,
            name: short_type(program, ty),
            at: program.defined_at(class)?,
            is_base: true,
        });
    }
    let captures = if class.has(DeclFlags::CLOSURE) { program.captures(class)? } else { &[] };
    let text = |decl: Decl<'a>| decl.identifier().map_or("(unnamed)", |symbol| program.tokens().text(symbol));
    for &field in program.fields(class)? {
        let (name, at) = match captures.iter().find(|capture| capture.field == field) {
            Some(capture) => (capture.variable.map_or("this", text), capture.at),
            None => (text(field), field.at),
        };
        parts.push(Part { decl: field, ty: program.type_of(field)?, name: name.to_owned(), at, is_base: false });
    }
    let mut counts = FxHashMap::<String, u32>::default();
    for part in &mut parts {
        let count = counts.entry(part.name.clone()).and_modify(|count| *count += 1).or_insert(1);
        if *count > 1 {
            part.name += &format!("#{count}");
        }
    }
    Ok(parts)
}

/// The argument of a class's `sycl_type` attribute, or of its primary template's.
pub fn sycl_type<'a>(program: &dyn Program<'a>, class: Decl<'a>) -> Answer<'a, Option<&'a str>> {
    for decl in [Some(class), class.template()].into_iter().flatten() {
        if let Some(arguments) = program.attribute(decl, "sycl_type")?.and_then(|attribute| attribute.arguments) {
            return Ok(Some(program.tokens().text(program.tokens().at(arguments.start))));
        }
    }
    Ok(None)
}

/// Makes each type's shape once.
pub struct Shapes<'a, 'i> {
    inquiry: &'i dyn Inquiry<'a>,
    known: FxHashMap<Type<'a>, Arc<Shape>>,
    is_split: Box<dyn Fn(Decl<'a>) -> bool + 'i>,
}

impl<'a, 'i> Shapes<'a, 'i> {
    pub fn new(inquiry: &'i dyn Inquiry<'a>) -> Self {
        Self { inquiry, known: FxHashMap::default(), is_split: Box::new(|_| false) }
    }

    /// Has some classes split although they hold no special type.
    #[must_use]
    pub fn splitting(self, is_split: impl Fn(Decl<'a>) -> bool + 'i) -> Self {
        Self { is_split: Box::new(is_split), ..self }
    }

    pub fn of(&mut self, ty: Type<'a>, at: Pos) -> Answer<'a, Arc<Shape>> {
        let program = self.inquiry.program();
        let ty = program.store().unqualified(ty);
        if let Some(shape) = self.known.get(&ty) {
            return Ok(shape.clone());
        }
        let size = match ty.kind {
            TypeKind::Array(_, Bound::Unknown) => 0,
            _ => self.inquiry.layouts().extent(program, ty, at)?.size,
        };
        let form = self.form(ty, size, at)?;
        let (holds_special, is_library) = match (&form, ty.class()) {
            (Form::Special(..), _) => (true, true),
            (Form::Array(element, _), _) => (element.holds_special, element.is_library),
            (Form::Class(members), Some(class)) => (
                members.iter().any(|member| member.shape.holds_special),
                program.tokens().is_system(program.defined_at(class)?)
                    && !members.iter().any(|member| member.shape.is_users_class()),
            ),
            _ => (false, false),
        };
        // Only the device has address spaces, and they change no bytes.
        let plain =
            |pointee: Type<'a>| program.store().pointer(program.store().with_quals(pointee, pointee.cv() & Quals::CV));
        let text = short_type(program, ty.pointee().map_or(ty, plain));
        let is_split = holds_special || ty.class().is_some_and(&self.is_split);
        let shape = Arc::new(Shape { ty: text, size, holds_special, is_split, is_library, form });
        self.known.insert(ty, shape.clone());
        Ok(shape)
    }

    fn form(&mut self, ty: Type<'a>, size: u64, at: Pos) -> Answer<'a, Form> {
        Ok(match ty.kind {
            TypeKind::Pointer(_) => Form::Pointer,
            TypeKind::Array(element, Bound::Fixed(length)) => Form::Array(self.of(element, at)?, length),
            TypeKind::Class(class) if self.inquiry.program().attribute(class, "sycl_special_class")?.is_some() => {
                self.special(class, size as i64, at)?
            }
            TypeKind::Class(class) => Form::Class(self.members(class, at)?),
            _ => Form::Scalar,
        })
    }

    fn special(&self, class: Decl<'a>, size: i64, at: Pos) -> Answer<'a, Form> {
        let program = self.inquiry.program();
        let argument = |index| match class.specializes.and_then(|(_, args)| flattened(args).nth(index)) {
            Some(Arg::Value(constant)) if let Some(integer) = constant.value.integer() => Ok(integer),
            _ => Err(program.unsupported(at, "`{}` does not have the template arguments of an accessor", class)),
        };
        let accessor = |kind, target: i128| Ok(Form::Special(kind, (target | argument(1)? << DIMENSIONS_SHIFT) as i64));
        Ok(match sycl_type(program, class)? {
            Some("accessor") => accessor(ParamKind::Accessor, argument(3)?)?,
            Some("local_accessor") => accessor(ParamKind::Accessor, LOCAL_TARGET)?,
            Some("dynamic_local_accessor") => accessor(ParamKind::DynamicAccessor, LOCAL_TARGET)?,
            Some("sampler") => Form::Special(ParamKind::Sampler, program.dialect().target.pointer_size.into()),
            Some("stream") => Form::Special(ParamKind::Stream, size),
            Some("work_group_memory") => Form::Special(ParamKind::WorkGroupMemory, size),
            Some("dynamic_work_group_memory") => Form::Special(ParamKind::DynamicWorkGroupMemory, size),
            _ => Form::Special(ParamKind::Pointer, size),
        })
    }

    fn members(&mut self, class: Decl<'a>, at: Pos) -> Answer<'a, Vec<Member>> {
        let (inquiry, program) = (self.inquiry, self.inquiry.program());
        let record = inquiry.layouts().record(program, class, at)?;
        let member = |part: Part<'a>| {
            let (bit_offset, bit_width) = match record.base_offset(part.decl).filter(|_| part.is_base) {
                Some(offset) => (8 * offset, None),
                None => (inquiry.layouts().bit_offset_of(program, part.decl)?, program.bit_width(part.decl)?),
            };
            let users = Some(part.at).filter(|at| !program.tokens().is_system(*at));
            Ok(Member {
                name: part.name,
                is_base: part.is_base,
                is_capture: class.has(DeclFlags::CLOSURE),
                bit_offset,
                bit_width,
                site: users.map(|at| inquiry.site(at)),
                guard: users.and_then(|at| inquiry.guard(at)),
                shape: self.of(part.ty, part.at)?,
            })
        };
        parts(program, class)?.into_iter().map(member).collect()
    }
}

//! Works out the [`Shape`] of a type from its layout.

use std::sync::Arc;

use rustc_hash::FxHashMap;
use usn_base::Pos;
use usn_model::{Answer, Arg, Bound, Builtin, Decl, Program, Quals, Type, TypeKind, flattened};

use crate::{CaptureList, Encoding, Form, Member, ParamKind, Part, Pointee, Shape, UnitContext, parts, short_type};

/// The value of `access::target::local`, which a local accessor has no template argument for.
const LOCAL_TARGET: i128 = 2016;
const DIMENSIONS_SHIFT: u32 = 11;

/// Makes each type's shape once.
pub struct Shapes<'a, 'i> {
    context: &'i dyn UnitContext<'a>,
    known: FxHashMap<Type<'a>, Arc<Shape>>,
    is_split: Box<dyn Fn(Decl<'a>) -> bool + 'i>,
}

impl<'a, 'i> Shapes<'a, 'i> {
    pub fn new(context: &'i dyn UnitContext<'a>) -> Self {
        Self {
            context,
            known: FxHashMap::default(),
            is_split: Box::new(|_| false),
        }
    }

    /// Has some classes split although they hold no special type.
    #[must_use]
    pub fn splitting(self, is_split: impl Fn(Decl<'a>) -> bool + 'i) -> Self {
        Self {
            is_split: Box::new(is_split),
            ..self
        }
    }

    #[usn_base::recursive]
    pub fn of(&mut self, ty: Type<'a>, at: Pos) -> Answer<'a, Arc<Shape>> {
        let program = self.context.program();
        let ty = program.store().unqualified(ty);
        if let Some(shape) = self.known.get(&ty) {
            return Ok(shape.clone());
        }
        let size = match ty.kind {
            TypeKind::Array(_, Bound::Unknown) => 0,
            _ => self.context.layouts().extent(program, ty, at)?.size,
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
        let plain = |pointee: Type<'a>| {
            program
                .store()
                .pointer(program.store().with_quals(pointee, pointee.cv() & Quals::CV))
        };
        let text = short_type(program, ty.pointee().map_or(ty, plain));
        let is_split = holds_special || ty.class().is_some_and(&self.is_split);
        let has_data = match &form {
            Form::Array(element, length) => element.has_data && *length > 0,
            Form::Class(members) => members.iter().any(Member::has_data),
            _ => true,
        };
        let captures = match ty.class().filter(|class| class.is_closure()) {
            Some(closure) => CaptureList::of(self.context, closure)?,
            None => None,
        };
        let shape = Arc::new(Shape {
            ty: text,
            size,
            holds_special,
            is_split,
            is_library,
            has_data,
            form,
            captures,
        });
        self.known.insert(ty, shape.clone());
        Ok(shape)
    }

    fn form(&mut self, ty: Type<'a>, size: u64, at: Pos) -> Answer<'a, Form> {
        Ok(match ty.kind {
            TypeKind::Pointer(pointee) => Form::Pointer(self.pointee(pointee, 1)),
            TypeKind::Array(element, Bound::Fixed(length)) => Form::Array(self.of(element, at)?, length),
            TypeKind::Class(class) if self.context.program().attribute(class, "sycl_special_class")?.is_some() => {
                self.special(class, size as i64, at)?
            }
            TypeKind::Class(class) => Form::Class(self.members(class, at)?),
            _ => Form::Scalar(self.encoding(ty)),
        })
    }

    fn encoding(&self, ty: Type<'a>) -> Encoding {
        let target = self.context.program().dialect().target;
        let is_floating = |builtin: Builtin| builtin.is_floating() && builtin.size(&target) > 2;
        match ty.kind {
            TypeKind::Builtin(builtin) if is_floating(builtin) => Encoding::Floating,
            TypeKind::Builtin(_) | TypeKind::Enum(_) => Encoding::Integer,
            TypeKind::Vector { element, .. } | TypeKind::Complex(element)
                if let Some(lane) = element.builtin().filter(|lane| *lane != Builtin::Bool) =>
            {
                Encoding::Lanes {
                    is_floating: is_floating(lane),
                    lane_size: lane.size(&target),
                }
            }
            _ => Encoding::Other,
        }
    }

    /// A class is not completed to find this, since the program may not be able to.
    fn pointee(&self, ty: Type<'a>, depth: u32) -> Option<Pointee> {
        let program = self.context.program();
        match ty.kind {
            TypeKind::Pointer(inner) => self.pointee(inner, depth + 1),
            TypeKind::Builtin(builtin) => {
                let size = builtin.size(&program.dialect().target);
                (size > 1).then(|| Pointee::Number(self.encoding(ty), size, depth))
            }
            _ => Some(Pointee::Named(
                short_type(program, program.store().unqualified(ty)) + &"*".repeat(depth as usize),
            )),
        }
    }

    fn special(&self, class: Decl<'a>, size: i64, at: Pos) -> Answer<'a, Form> {
        let program = self.context.program();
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
            Some("annotated_ptr" | "annotated_arg") => Form::Special(ParamKind::Pointer, size),
            _ => return Err(program.unsupported(at, "`{}` is a special class of no known kind", class)),
        })
    }

    fn members(&mut self, class: Decl<'a>, at: Pos) -> Answer<'a, Vec<Member>> {
        let (context, program) = (self.context, self.context.program());
        let record = context.layouts().record(program, class, at)?;
        let member = |part: Part<'a>| {
            let (bit_offset, bit_width) = match record.base_offset(part.decl).filter(|_| part.is_base) {
                Some(offset) => (8 * offset, None),
                None => (
                    context.layouts().bit_offset_of(program, part.decl)?,
                    program.bit_width(part.decl)?,
                ),
            };
            let users = Some(part.at).filter(|at| !program.tokens().is_system(*at));
            Ok(Member {
                name: part.name,
                is_base: part.is_base,
                is_capture: class.is_closure(),
                bit_offset,
                bit_width,
                site: users.map(|at| context.site(at)),
                guard: users.and_then(|at| context.guard(at)),
                shape: self.of(part.ty, part.at)?,
            })
        };
        parts(program, class)?.into_iter().map(member).collect()
    }
}

/// The argument of a class's `sycl_type` attribute, or of its primary template's.
pub fn sycl_type<'a>(program: &dyn Program<'a>, class: Decl<'a>) -> Answer<'a, Option<&'a str>> {
    for decl in [Some(class), class.template()].into_iter().flatten() {
        if let Some(arguments) = program
            .attribute(decl, "sycl_type")?
            .and_then(|attribute| attribute.arguments)
        {
            return Ok(Some(program.tokens().text(program.tokens().at(arguments.start))));
        }
    }
    Ok(None)
}

//! A kernel's parameters, as DPC++ splits its object.
//!
//! Each base and member of the object is one parameter, unless it holds a special type or is the object of an
//! [earlier](crate::earlier) kernel: then it is split in turn. A free function kernel has one for each of its own.

use usn_base::{Code, Language};
use usn_model::{Answer, Decl, Failure, KernelUse, Program};
use usn_sides::{Form, ParamKind, Shape, Shapes, UnitContext, sycl_type};

/// The most parameters that one kernel may have.
const PARAM_LIMIT: u64 = 65_536;

#[derive(Clone, PartialEq, Eq, Debug)]
pub struct Param {
    pub kind: ParamKind,
    pub info: i64,
    pub offset: u64,
    pub path: String,
    pub ty: String,
}

/// The enumerator of the runtime's `kernel_param_kind_t`.
pub(crate) fn enumerator(kind: ParamKind) -> &'static str {
    match kind {
        ParamKind::Accessor => "kind_accessor",
        ParamKind::StdLayout => "kind_std_layout",
        ParamKind::Sampler => "kind_sampler",
        ParamKind::Pointer => "kind_pointer",
        ParamKind::SpecializationConstantsBuffer => "kind_specialization_constants_buffer",
        ParamKind::Stream => "kind_stream",
        ParamKind::WorkGroupMemory => "kind_work_group_memory",
        ParamKind::DynamicWorkGroupMemory => "kind_dynamic_work_group_memory",
        ParamKind::DynamicAccessor => "kind_dynamic_accessor",
    }
}

/// The size of a kernel's object, unless it is a free function, and its parameters.
type Passed = (Option<u64>, Vec<Param>);

/// For each of a unit's kernels, in order of first use; none for a kernel of another language.
pub fn kernel_params<'a>(context: &dyn UnitContext<'a>, kernels: &[KernelUse<'a>]) -> Answer<'a, Vec<Option<Passed>>> {
    let order = crate::earlier::Order::new(kernels);
    let passed = |(index, kernel): (usize, &KernelUse<'a>)| {
        if kernel.sycl.is_some() {
            let object = Object::of(context, &mut order.shapes_for(context, index), kernel)?;
            return Ok(Some((Some(object.shape.size), object.params(&object.shape))));
        }
        let is_sycl = context.program().dialect().language == Language::Sycl;
        is_sycl
            .then(|| Ok((None, function_params(context, kernel.entry)?)))
            .transpose()
    };
    kernels.iter().enumerate().map(passed).collect()
}

/// There is no object, so DPC++ gives each the sum of the sizes before it, in which an accessor counts for nothing.
pub(crate) fn function_params<'a>(context: &dyn UnitContext<'a>, function: Decl<'a>) -> Answer<'a, Vec<Param>> {
    let (program, mut shapes) = (context.program(), Shapes::new(context));
    let (mut params, mut offset) = (Vec::new(), 0);
    for (&ty, path) in program
        .signature(function)?
        .parameters
        .iter()
        .zip(parameter_names(program, function)?)
    {
        let shape = shapes.of(ty, function.at)?;
        let size = shape.size as i64;
        let (kind, info) = match shape.form {
            Form::Special(ParamKind::Accessor | ParamKind::DynamicAccessor, info) => (ParamKind::Accessor, info),
            Form::Special(kind, _) => (kind, size),
            Form::Pointer(_) => (ParamKind::Pointer, size),
            _ => (ParamKind::StdLayout, size),
        };
        params.push(Param {
            kind,
            info,
            offset,
            path,
            ty: shape.ty.clone(),
        });
        offset += if kind == ParamKind::Accessor { 0 } else { shape.size };
    }
    Ok(params)
}

/// One for each type in the signature: its name in the definition, or else its number.
pub(crate) fn parameter_names<'a>(program: &dyn Program<'a>, function: Decl<'a>) -> Answer<'a, Vec<String>> {
    let declared = program.parameters(function)?;
    let name = |index: usize| match declared.get(index).and_then(|parameter| parameter.identifier()) {
        Some(symbol) => program.tokens().text(symbol).to_owned(),
        None => format!("(argument {})", index + 1),
    };
    Ok((0..program.signature(function)?.parameters.len()).map(name).collect())
}

/// What a kernel is passed.
#[derive(Debug)]
pub(crate) struct Object {
    pub shape: std::sync::Arc<Shape>,
    /// The extra parameter of a kernel that takes a `kernel_handler`.
    handler: Option<Param>,
}

impl Object {
    pub fn of<'a>(
        context: &dyn UnitContext<'a>,
        shapes: &mut Shapes<'a, '_>,
        kernel: &KernelUse<'a>,
    ) -> Answer<'a, Self> {
        let (program, at) = (context.program(), kernel.entry.at);
        let Some((_, ty)) = kernel.sycl.filter(|(_, ty)| ty.is_class()) else {
            return Err(program.unsupported(at, "the kernel of `{}` is no function object", kernel.entry));
        };
        let shape = shapes.of(ty, at)?;
        if count(&shape, true) > PARAM_LIMIT {
            return Err(Failure::Fatal(program.fault(
                Code::Limit,
                at,
                "`{}` has more than 65,536 parameters",
                ty,
            )));
        }
        let mut handler = None;
        for parameter in program.signature(kernel.entry)?.parameters.iter().skip(1) {
            if let Some(class) = parameter.without_reference().class()
                && sycl_type(program, class)? == Some("kernel_handler")
            {
                let (kind, info) = (
                    ParamKind::SpecializationConstantsBuffer,
                    program.dialect().target.pointer_size.into(),
                );
                handler = Some(Param {
                    kind,
                    info,
                    offset: 0,
                    path: "(kernel handler)".into(),
                    ty: program.show_type(*parameter),
                });
            }
        }
        Ok(Self { shape, handler })
    }

    /// This object's parameters, with the offsets that its members have in `source`, from which they are copied.
    pub fn params(&self, source: &Shape) -> Vec<Param> {
        let mut params = Vec::new();
        split(
            &self.shape,
            source,
            &Slot {
                path: String::new(),
                offset: 0,
                is_nested: false,
            },
            &mut params,
        );
        params.extend(self.handler.clone());
        params
    }
}

#[usn_base::recursive]
fn count(shape: &Shape, is_whole: bool) -> u64 {
    match &shape.form {
        Form::Array(element, length) if shape.holds_special => count(element, false).saturating_mul(*length),
        Form::Class(members) if is_whole || shape.is_split => members
            .iter()
            .try_fold(0, |sum, member| {
                Some(sum + count(&member.shape, false).min(PARAM_LIMIT + 1)).filter(|sum| *sum <= PARAM_LIMIT)
            })
            .unwrap_or(u64::MAX),
        _ => 1,
    }
}

struct Slot {
    path: String,
    offset: u64,
    /// It lies in a member, and not in the object itself or one of its bases.
    is_nested: bool,
}

fn split(shape: &Shape, source: &Shape, slot: &Slot, params: &mut Vec<Param>) {
    for member in shape.members() {
        let twin = source.twin(shape, member).unwrap_or(member);
        let is_nested = slot.is_nested || !(member.is_base || matches!(member.shape.form, Form::Pointer(_)));
        let slot = Slot {
            path: member.path(&slot.path),
            offset: slot.offset + twin.offset(),
            is_nested,
        };
        pass(&member.shape, &twin.shape, slot, params);
    }
}

#[usn_base::recursive]
fn pass(shape: &Shape, source: &Shape, slot: Slot, params: &mut Vec<Param>) {
    let (kind, info) = match &shape.form {
        Form::Special(kind, info) => (*kind, *info),
        Form::Class(_) if shape.is_split => return split(shape, source, &slot, params),
        Form::Array(element, length) if shape.holds_special => {
            let source = if let Form::Array(source, _) = &source.form {
                source
            } else {
                element
            };
            for index in 0..*length {
                let slot = Slot {
                    path: format!("{}[{index}]", slot.path),
                    offset: slot.offset + index * source.size,
                    is_nested: true,
                };
                pass(element, source, slot, params);
            }
            return;
        }
        Form::Pointer(_) if !slot.is_nested => (ParamKind::Pointer, shape.size as i64),
        _ => (ParamKind::StdLayout, shape.size as i64),
    };
    params.push(Param {
        kind,
        info,
        offset: slot.offset,
        path: slot.path,
        ty: shape.ty.clone(),
    });
}

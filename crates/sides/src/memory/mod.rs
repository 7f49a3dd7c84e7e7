//! What a kernel reaches through pointers and accessors. The host lays that memory out, and the device reads it.
//!
//! ```cpp
//! struct Body { int id; ALIGNED_ON_HOST float x; };
//! __global__ void shift(Body *bodies) { bodies[1].x += 1; }  // other bytes than the host's `bodies[1].x`
//! ```
//!
//! The layouts are compared first, which is cheap. A class that differs is only a [`Suspect`], since a kernel may never
//! look into it. The kernel's code is read for those alone.

mod accesses;

use std::collections::VecDeque;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};
use usn_base::{Pos, Side};
use usn_model::{Answer, Arg, Decl, DeclKind, KernelUse, Program, Type, attempt, flattened};

pub use self::accesses::Accesses;
use crate::{
    Finding, Form, Likeness, Shape, Shapes, Site, UnitContext, difference, innermost, joined, mentions, parts,
};

/// A class in plain C++, and where the lambdas in that are.
type Identity = (String, Vec<Site>);

/// A class that a kernel can reach through a pointer or an accessor.
#[derive(Clone, Debug)]
struct Reached {
    identity: Arc<Identity>,
    shape: Arc<Shape>,
    /// The argument, capture or member that leads to it.
    path: String,
    is_in_accessor: bool,
}

/// For each kernel of one side, the classes that it can reach.
#[derive(Debug, Default)]
pub struct Memory(Vec<Vec<Reached>>);

/// A class that a kernel of the device can reach, and that the host lays out otherwise.
pub struct Suspect {
    /// An index into the kernels that [`Memory::of`] was given.
    pub kernel: usize,
    device: Reached,
    host: Arc<Shape>,
}

impl Memory {
    pub fn of<'a>(context: &dyn UnitContext<'a>, kernels: &[KernelUse<'a>]) -> Answer<'a, Self> {
        let mut search = Search {
            context,
            shapes: Shapes::new(context),
            identities: FxHashMap::default(),
        };
        let reached = kernels.iter().map(|kernel| search.reached_by(kernel));
        reached.collect::<Answer<_>>().map(Self)
    }

    /// Holds a device's memory against the host's.
    pub fn suspects(&self, host: &Self) -> Vec<Suspect> {
        let on_host: FxHashMap<_, _> = host.0.iter().flatten().map(|it| (&it.identity, &it.shape)).collect();
        let (mut suspects, mut likeness) = (Vec::new(), Likeness::default());
        for (kernel, reached) in self.0.iter().enumerate() {
            for device in reached {
                if let Some(&host) = on_host.get(&device.identity)
                    && !likeness.is_harmless(&device.shape, host)
                {
                    suspects.push(Suspect {
                        kernel,
                        device: device.clone(),
                        host: host.clone(),
                    });
                }
            }
        }
        suspects
    }
}

impl Suspect {
    /// The fault of the kernel at `site`, if what it does depends on the difference.
    pub fn finding(&self, site: &Site, accesses: &Accesses) -> Option<Finding> {
        let Reached {
            shape,
            path,
            is_in_accessor,
            ..
        } = &self.device;
        let is_indexed = accesses.indexes(shape) || *is_in_accessor && accesses.looks_into(shape);
        let usage = Usage {
            is_indexed,
            is_copied: false,
        };
        let (device, host) = misread(shape, &self.host, usage, accesses)?;
        let outlook = format!(
            "\nthe kernel reaches `{}` through `{path}`, in memory that both sides use",
            shape.ty
        );
        Some(difference(device, host, &device.ty, false)?.finding(site, device, host, &outlook))
    }
}

/// What is done with an object of a class, beside the use of its members by name.
#[derive(Clone, Copy)]
struct Usage {
    /// Its size matters.
    is_indexed: bool,
    /// All of its members matter.
    is_copied: bool,
}

/// The innermost class, this one or one within it, in which the device looks for something in the wrong place.
#[usn_base::recursive]
fn misread<'s>(
    device: &'s Shape,
    host: &'s Shape,
    usage: Usage,
    accesses: &Accesses,
) -> Option<(&'s Shape, &'s Shape)> {
    let mut likeness = Likeness::default();
    if likeness.is_harmless(device, host) {
        return None;
    }
    let is_copied = usage.is_copied || accesses.copies(device);
    let mut is_misread = (usage.is_indexed || is_copied) && device.size != host.size;
    let members = device.members().iter().filter(|member| member.has_data());
    for member in members.filter(|member| is_copied || accesses.uses(device, member)) {
        let Some(twin) = host.twin(device, member) else {
            is_misread = true;
            continue;
        };
        is_misread |= member.bit_offset != twin.bit_offset;
        let (own, other) = innermost(&member.shape, &twin.shape);
        if matches!((&own.form, &other.form), (Form::Class(_), Form::Class(_))) && !own.is_library {
            let is_indexed = matches!(member.shape.form, Form::Array(..));
            if let Some(inner) = misread(own, other, Usage { is_indexed, is_copied }, accesses) {
                return Some(inner);
            }
        } else {
            is_misread |= !likeness.members_read_alike(member, twin);
        }
    }
    is_misread.then_some((device, host))
}

struct Search<'a, 'i> {
    context: &'i dyn UnitContext<'a>,
    shapes: Shapes<'a, 'i>,
    /// None for a class that is wholly a library's, which keeps its own types compatible.
    identities: FxHashMap<Decl<'a>, Option<Arc<Identity>>>,
}

/// How the search came to a type.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Way {
    Value,
    Pointer,
    Accessor,
}

impl<'a> Search<'a, '_> {
    fn reached_by(&mut self, kernel: &KernelUse<'a>) -> Answer<'a, Vec<Reached>> {
        let program = self.context.program();
        let mut pending: VecDeque<_> = arguments(program, kernel)?
            .into_iter()
            .map(|(path, ty)| (path, ty, Way::Value))
            .collect();
        let (mut reached, mut seen) = (Vec::new(), FxHashSet::default());
        while let Some((path, ty, way)) = pending.pop_front() {
            let ty = ty.innermost_element();
            if let Some(pointee) = ty.pointee().or(ty.referent()) {
                pending.push_back((path, pointee, Way::Pointer));
            } else if let Some(class) = ty.class().filter(|&class| seen.insert((class, way))) {
                let step = self.enter(class, &path, way, &mut reached);
                pending.extend(or_opaque(program, step)?.unwrap_or_default());
            }
        }
        Ok(reached)
    }

    /// Notes a class, and gives the types that lead on from it.
    fn enter(
        &mut self,
        class: Decl<'a>,
        path: &str,
        way: Way,
        reached: &mut Vec<Reached>,
    ) -> Answer<'a, Vec<(String, Type<'a>, Way)>> {
        let program = self.context.program();
        let Some(identity) = self.identity(class)? else {
            return Ok(Vec::new());
        };
        if !program.is_complete(class)? {
            return Ok(Vec::new());
        } else if program.attribute(class, "sycl_special_class")?.is_some() {
            let element = class.specializes.and_then(|(_, args)| flattened(args).next());
            return Ok(match element {
                Some(Arg::Type(element)) => vec![(path.to_owned(), element, Way::Accessor)],
                _ => Vec::new(),
            });
        }
        if way != Way::Value {
            let shape = self.shapes.of(program.type_of(class)?, class.at)?;
            reached.push(Reached {
                identity,
                shape,
                path: path.to_owned(),
                is_in_accessor: way == Way::Accessor,
            });
        }
        let is_users = |at: Pos| !program.tokens().is_system(at);
        let step = |part: crate::Part<'a>| {
            let path = if is_users(part.at) && !part.is_base {
                joined(path, &part.name)
            } else {
                path.to_owned()
            };
            (path, part.ty, Way::Value)
        };
        let mut steps: Vec<_> = parts(program, class)?.into_iter().map(step).collect();
        // Only the device's accessors are marked, so on the host any argument of a library's template may be an element.
        if let Some((_, args)) = class
            .specializes
            .filter(|_| program.dialect().side == Side::Host && !is_users(class.at))
        {
            let types = flattened(args).filter_map(|arg| if let Arg::Type(ty) = arg { Some(ty) } else { None });
            steps.extend(types.map(|ty| (path.to_owned(), ty, Way::Accessor)));
        }
        Ok(steps)
    }

    fn identity(&mut self, class: Decl<'a>) -> Answer<'a, Option<Arc<Identity>>> {
        if let Some(known) = self.identities.get(&class) {
            return Ok(known.clone());
        }
        let program = self.context.program();
        let in_name = mentions::of_decl(program, class)?;
        let closures = in_name.iter().filter(|decl| decl.is_closure());
        let sites = closures.map(|closure| self.context.site(closure.at));
        let identity = has_users(program, &in_name).then(|| Arc::new((program.show_name(class), sites.collect())));
        self.identities.insert(class, identity.clone());
        Ok(identity)
    }
}

/// What a kernel is passed, by name.
fn arguments<'a>(program: &dyn Program<'a>, kernel: &KernelUse<'a>) -> Answer<'a, Vec<(String, Type<'a>)>> {
    if let Some((_, object)) = kernel.sycl {
        return Ok(vec![(String::new(), object)]);
    }
    let named = |&parameter: &Decl<'a>| {
        let name = parameter
            .identifier()
            .map_or("an argument", |name| program.tokens().text(name));
        Ok((name.to_owned(), program.type_of(parameter)?))
    };
    program.parameters(kernel.entry)?.iter().map(named).collect()
}

/// A class that cannot be instantiated is one that no code looks into. Nor is a library's class followed if it is not
/// understood, as among a kernel's own arguments.
fn or_opaque<'a, T>(program: &dyn Program<'a>, answer: Answer<'a, T>) -> Answer<'a, Option<T>> {
    match attempt(answer) {
        Err(failure) if program.tokens().is_system(failure.fault().at) => Ok(None),
        outcome => outcome,
    }
}

/// Whether a name mentions something that is declared outside system headers.
fn has_users<'a>(program: &dyn Program<'a>, mentions: &[Decl<'a>]) -> bool {
    let is_users = |decl: &Decl<'a>| decl.kind != DeclKind::Namespace && !program.tokens().is_system(decl.at);
    mentions.iter().any(is_users)
}

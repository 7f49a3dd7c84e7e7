//! What cannot go to the device: references, types that are not device-copyable, and bit-fields that are split.

use rustc_hash::FxHashSet;
use usn_base::{Code, Pos};
use usn_model::{Answer, Decl, DeclFlags, Type};
use usn_sides::{
    Finding, Form, Part, Shapes, Site, UnitContext, capture_by_value, capture_object, joined, parts, short_type,
};

/// What is wrong with a kernel's arguments.
#[derive(Debug, Default)]
pub(crate) struct Faults {
    /// The compiler rejects these.
    pub rejected: Vec<Finding>,
    /// The compiler builds these without a word.
    pub silent: Vec<Finding>,
}

pub(super) fn faults<'a>(
    context: &dyn UnitContext<'a>,
    shapes: &mut Shapes<'a, '_>,
    object: Type<'a>,
    kernel: &Site,
) -> Answer<'a, Faults> {
    let mut search = Search {
        context,
        shapes,
        kernel,
        seen: FxHashSet::default(),
        faults: Faults::default(),
    };
    if let Some(class) = object.class() {
        search.implicit_this(class)?;
        search.class(
            class,
            &Route {
                path: String::new(),
                users_part: None,
                is_split: true,
                is_vouched_for: false,
                split_classes: Vec::new(),
            },
        )?;
    }
    Ok(search.faults)
}

struct Search<'a, 'i, 's> {
    context: &'s dyn UnitContext<'a>,
    shapes: &'s mut Shapes<'a, 'i>,
    kernel: &'s Site,
    seen: FxHashSet<(Decl<'a>, bool, bool)>,
    faults: Faults,
}

/// The way from the kernel's object to one of its parts.
struct Route<'a> {
    path: String,
    /// The last member on the way that the user wrote.
    users_part: Option<Pos>,
    /// Its members are passed one by one.
    is_split: bool,
    /// It, or something around it, is device-copyable.
    is_vouched_for: bool,
    /// The classes on the way that are split. They are asked to vouch only for a part that needs it.
    split_classes: Vec<Type<'a>>,
}

impl<'a> Search<'a, '_, '_> {
    fn finding(&self, route: &Route<'a>, message: String, note: &str, help: &str) -> Finding {
        let cause = route.users_part.map(|at| self.context.site(at));
        Finding::error(Code::BadArgument, self.kernel, message)
            .at(cause.as_ref(), note)
            .with_help(help)
    }

    fn report(&mut self, route: &Route<'a>, message: String, note: &str, help: &str) {
        self.faults.rejected.push(self.finding(route, message, note, help));
    }

    fn implicit_this(&mut self, class: Decl<'a>) -> Answer<'a, ()> {
        let program = self.context.program();
        if class.is_closure()
            && let Some(capture) = program
                .captures(class)?
                .iter()
                .find(|capture| capture.variable.is_none())
            && capture.at > program.tokens().partner(class.at)
        {
            let message = "the kernel captures `this` implicitly, which points to the host's memory";
            let finding =
                Finding::error(Code::BadArgument, self.kernel, message).at(&self.context.site(capture.at), "used here");
            let finding = finding.with_fix(capture_object(self.context, class));
            self.faults
                .rejected
                .push(finding.with_help("copy the members that it needs into local variables, or capture `*this`"));
        }
        Ok(())
    }

    #[usn_base::recursive]
    fn class(&mut self, class: Decl<'a>, route: &Route<'a>) -> Answer<'a, ()> {
        if self.seen.insert((class, route.is_split, route.is_vouched_for)) {
            for part in parts(self.context.program(), class)? {
                self.part(class, &part, route)?;
            }
        }
        Ok(())
    }

    fn part(&mut self, owner: Decl<'a>, part: &Part<'a>, outer: &Route<'a>) -> Answer<'a, ()> {
        let program = self.context.program();
        let element = part.ty.innermost_element();
        let shape = self.shapes.of(element, part.at)?;
        let mut route = Route {
            path: joined(&outer.path, &part.name),
            users_part: Some(part.at)
                .filter(|at| !program.tokens().is_system(*at))
                .or(outer.users_part),
            is_split: outer.is_split
                && if element == part.ty {
                    shape.is_split
                } else {
                    shape.holds_special
                },
            is_vouched_for: outer.is_vouched_for,
            split_classes: outer.split_classes.clone(),
        };
        if part.ty.is_reference() {
            self.reference(owner, &route);
        } else if owner.has(DeclFlags::UNION) && shape.holds_special {
            let message = format!(
                "`{}` is a `{}` in a union, which the runtime cannot set up",
                route.path, shape.ty
            );
            self.report(&route, message, "declared here", "make it a member of a struct");
        } else if outer.is_split && !part.is_base && self.is_split_bit_field(part.decl)? {
            let message = format!(
                "the bit-field `{}` is passed on its own, and would reach the kernel with another value",
                route.path
            );
            let help =
                "move the bit-fields into a struct of their own, which is copied whole, or make them plain members";
            self.faults
                .silent
                .push(self.finding(&route, message, "it does not start at a byte", help));
        } else if let (Some(class), Form::Class(_)) = (element.class(), &shape.form) {
            // Closures and what is split are never copied whole, so only their members count.
            let is_wrapper = class.is_closure() || shape.holds_special;
            if shape.holds_special && !class.is_closure() {
                route.split_classes.push(element.bare());
            }
            route.is_vouched_for =
                outer.is_vouched_for || (!is_wrapper && self.is_copyable(element.bare(), outer, part.at)?);
            let before = self.faults.rejected.len();
            if route.is_vouched_for || is_wrapper || !shape.is_library {
                self.class(class, &route)?;
            }
            if !route.is_vouched_for && !is_wrapper && self.faults.rejected.len() == before {
                let message = format!(
                    "`{}` has the type `{}`, which is not device-copyable",
                    route.path,
                    short_type(program, part.ty)
                );
                let help = "pass its data through a pointer or an accessor; if a copy of its bytes is a valid copy, specialize `sycl::is_device_copyable`";
                self.report(
                    &route,
                    message,
                    if owner.is_closure() {
                        "captured here"
                    } else {
                        "declared here"
                    },
                    help,
                );
            }
        }
        Ok(())
    }

    /// Whether the type is device-copyable, or a class that holds it is.
    fn is_copyable(&self, ty: Type<'a>, route: &Route<'a>, at: Pos) -> Answer<'a, bool> {
        for &ty in std::iter::once(&ty).chain(&route.split_classes) {
            if self.context.program().is_device_copyable(ty, at)? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn reference(&mut self, owner: Decl<'a>, route: &Route<'a>) {
        if owner.is_closure() {
            let message = format!(
                "`{}` is captured by reference, which the device cannot follow",
                route.path
            );
            let finding = self.finding(route, message, "captured here", "capture it by value, with `[=]`");
            self.faults
                .rejected
                .push(finding.with_fix(capture_by_value(self.context, owner)));
        } else {
            let message = format!("`{}` is a reference, which the device cannot follow", route.path);
            self.report(
                route,
                message,
                "declared here",
                "hold the value, or a pointer to memory that the device can reach",
            );
        }
    }

    /// The runtime copies whole bytes from a member's offset.
    fn is_split_bit_field(&self, field: Decl<'a>) -> Answer<'a, bool> {
        let program = self.context.program();
        Ok(field.identifier().is_some() && self.context.layouts().bit_offset_of(program, field)? % 8 != 0)
    }
}

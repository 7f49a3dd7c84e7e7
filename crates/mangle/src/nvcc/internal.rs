//! The names that nvcc gives to what has internal linkage, \[basic.link\].
//!
//! ```cpp
//! static void step() { each<<<1, 1>>>([] __device__ {}); }  // `step` is written as if in a namespace `_INTERNAL_…`
//! static __global__ void zero() {}                          // _Z4zerov: a kernel is not
//! ```

use usn_model::{
    AddressBase, Answer, Arg, Decl, DeclFlags, DeclKind, Name, Program, Quals, Space, Type, Value, flattened,
};

use crate::substitution::Part;
use crate::{Writer, Written};

/// Whether nvcc keeps a function or a variable of a namespace to its file.
fn has_internal_linkage<'a>(program: &dyn Program<'a>, decl: Decl<'a>) -> Answer<'a, bool> {
    if !matches!(decl.kind, DeclKind::Function | DeclKind::Variable)
        || decl.parent.is_none_or(|scope| scope.kind != DeclKind::Namespace)
    {
        return Ok(false);
    }
    if decl.has(DeclFlags::STATIC) || decl.template().is_some_and(|template| template.has(DeclFlags::STATIC)) {
        return Ok(true);
    }
    if decl.has(DeclFlags::C_LINKAGE) {
        return Ok(false);
    }
    let may_be_constant = decl.kind == DeclKind::Variable
        && decl.specializes.is_none()
        && !decl.has(DeclFlags::EXTERN | DeclFlags::INLINE);
    Ok(decl.ancestors().any(is_unnamed_namespace)
        || may_be_constant && program.type_of(decl)?.cv() & Quals::CV == Quals::CONST
        || has_internal_argument(program, decl)?)
}

/// Only a named or local class or an address passes its linkage on. An enumeration, a closure or a pointer type does not.
fn has_internal_argument<'a>(program: &dyn Program<'a>, decl: Decl<'a>) -> Answer<'a, bool> {
    for arg in flattened(decl.specializes.map(|(_, args)| args).unwrap_or_default()) {
        let is_internal = match arg {
            Arg::Type(ty) => is_internal_class(program, ty)?,
            Arg::Value(constant) => match constant.value {
                Value::Address(address) if let AddressBase::Decl(base) = address.base => {
                    has_internal_linkage(program, base)?
                }
                _ => false,
            },
            _ => false,
        };
        if is_internal {
            return Ok(true);
        }
    }
    Ok(false)
}

fn is_internal_class<'a>(program: &dyn Program<'a>, ty: Type<'a>) -> Answer<'a, bool> {
    let is_named_or_local = |class: &Decl<'a>| class.name != Name::Unnamed || class.ancestors().any(Decl::is_function);
    let Some(class) = ty.class().filter(|it| is_named_or_local(it) && !it.is_closure()) else {
        return Ok(false);
    };
    Ok(class.ancestors().any(is_unnamed_namespace) || has_internal_argument(program, class)?)
}

/// A class or an enumeration of a namespace that not even a typedef names, such as `enum { lanes = 32 };`.
fn is_nameless_type<'a>(program: &dyn Program<'a>, decl: Decl<'a>) -> Answer<'a, bool> {
    Ok(matches!(decl.kind, DeclKind::Enum | DeclKind::Class)
        && decl.name == Name::Unnamed
        && !decl.is_closure()
        && decl.parent.is_some_and(|scope| scope.kind == DeclKind::Namespace)
        && program.linkage_name(decl)?.is_none())
}

fn is_unnamed_namespace(decl: Decl<'_>) -> bool {
    decl.kind == DeclKind::Namespace && decl.name == Name::Unnamed && decl.parent.is_some()
}

impl<'a> Writer<'_, 'a> {
    /// Whether its name starts in the namespace `_INTERNAL`.
    pub(crate) fn is_in_internal_namespace(&self, decl: Decl<'a>) -> Answer<'a, bool> {
        if !self.is_nvcc() {
            return Ok(false);
        }
        Ok(is_nameless_type(self.program, decl)?
            || has_internal_linkage(self.program, decl)?
                && !(decl.is_function() && self.program.space(decl)? == Space::Global))
    }

    /// A namespace as a `<prefix>` within `_INTERNAL`. It is one substitution with the namespace itself, so whichever
    /// comes first decides for the whole name.
    pub(crate) fn internal_prefix(&mut self, namespace: Decl<'a>) -> Written<'a> {
        let Some(outer) = namespace.parent else {
            return self.substitutable(Part::InternalNamespace, |this| {
                this.name_with_file_id("_INTERNAL");
                Ok(())
            });
        };
        self.substitutable(Part::Decl(namespace), |this| {
            this.internal_prefix(outer)?;
            this.unqualified_name(namespace, &[])
        })
    }

    /// One directly within another has no id.
    pub(crate) fn nvcc_unnamed_namespace(&mut self, namespace: Decl<'a>) {
        if namespace.parent.is_some_and(is_unnamed_namespace) {
            self.source_text("_GLOBAL__N_");
        } else {
            self.name_with_file_id("_GLOBAL__N_");
        }
    }

    /// In relocatable device code, the prefix that keeps an internal kernel apart from those of other files.
    pub(crate) fn static_prefix(&mut self, kernel: Decl<'a>) -> Written<'a> {
        if self.is_nvcc()
            && self.program.dialect().has_relocatable_device_code
            && has_internal_linkage(self.program, kernel)?
        {
            match self.file_id {
                Some(id) => self.put(&id.static_prefix()),
                None => self.lacks_file_id.set(true),
            }
        }
        Ok(())
    }

    fn name_with_file_id(&mut self, start: &str) {
        match self.file_id {
            Some(id) => self.put(&id.source_name(start)),
            None => {
                self.lacks_file_id.set(self.lacks_file_id.get() || !self.is_trial);
                self.source_text(start);
            }
        }
    }
}

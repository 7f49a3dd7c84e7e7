//! Entries: the functions whose instantiation makes a kernel.
//!
//! They are known by their attributes. In SYCL, a function with the property `nd_range_kernel` or `single_task_kernel` is
//! a kernel itself, as a `__global__` one is in CUDA.

use super::declarations::head_of;
use crate::prelude::*;

const SYCL_KERNEL: &str = "sycl_kernel";
const SYCL_ENTRY_POINT: &str = "sycl_kernel_entry_point";
/// Its arguments are the names of properties, and then their values.
const SYCL_PROPERTIES: &str = "add_ir_attributes_function";
const KERNEL_PROPERTIES: [&str; 2] = ["sycl-nd-range-kernel", "sycl-single-task-kernel"];

impl<'a> Sema<'a> {
    /// The attributes that may make a function an entry.
    pub(super) fn entry_attributes(&self) -> &'static [&'static str] {
        if self.is_cuda() {
            &["global"]
        } else {
            &[SYCL_KERNEL, SYCL_ENTRY_POINT, SYCL_PROPERTIES]
        }
    }

    pub(super) fn is_entry(&self, function: Decl<'a>) -> Answer<'a, bool> {
        if self.is_cuda() {
            return self.has_own_attribute(function, "global");
        }
        Ok(self.launches_object(function)? || self.kernel_dimensions(function)?.is_some())
    }

    /// Whether it is one of the SYCL library's entries, which take the kernel as an object.
    pub(super) fn launches_object(&self, function: Decl<'a>) -> Answer<'a, bool> {
        let is_entry =
            |attribute: &&ast::Attribute| matches!(self.attribute_name(attribute), SYCL_KERNEL | SYCL_ENTRY_POINT);
        Ok(!self.is_cuda() && self.own_attributes(function)?.iter().any(is_entry))
    }

    /// None unless it is a free function kernel. A single task has no dimensions.
    pub(crate) fn kernel_dimensions(&self, function: Decl<'a>) -> Answer<'a, Option<u8>> {
        if self.is_cuda()
            || function.kind != DeclKind::Function
            || function.is_method()
            || self.launches_object(function)?
        {
            return Ok(None);
        }
        for attribute in self.own_attributes(function)? {
            let Some(span) = attribute
                .arguments
                .filter(|_| self.attribute_name(attribute) == SYCL_PROPERTIES)
            else {
                continue;
            };
            let scope = self.info(function).scope;
            let operands = self.operands(self.parse_arguments(span, scope)?, scope)?;
            // A braced list at the start only filters the properties that reach the device code.
            let values: Few<_> = operands
                .iter()
                .filter_map(|it| {
                    if let Operand::Expr(value) = it {
                        Some(*value)
                    } else {
                        None
                    }
                })
                .collect();
            let (names, values) = values.split_at(values.len() / 2);
            for (name, value) in names.iter().zip(values) {
                if self.is_kernel_property(name)? {
                    return Ok(Some(match self.evaluate(self.prvalue(value))? {
                        Value::Integer(dimensions @ 1..=3) => dimensions as u8,
                        _ => 0,
                    }));
                }
            }
        }
        Ok(None)
    }

    fn is_kernel_property(&self, name: &'a Expr<'a>) -> Answer<'a, bool> {
        let Value::Address(&Address {
            base: AddressBase::String([units @ .., _]),
            ..
        }) = self.evaluate(self.prvalue(name))?
        else {
            return self.gap(name.at, "the name of this property is no string literal", ());
        };
        Ok(KERNEL_PROPERTIES
            .iter()
            .any(|property| property.bytes().map(u32::from).eq(units.iter().copied())))
    }

    /// Whether the attribute at a position writes out the name of each of its properties, and none makes a kernel.
    pub(super) fn lists_other_properties(&self, attribute: Pos) -> bool {
        let tokens = self.tokens;
        if self.text(tokens.at(attribute)).trim_matches('_') != SYCL_PROPERTIES
            || tokens.at(attribute + 1) != sym::L_PAREN
        {
            return false;
        }
        let arguments = tokens.slice(tokens.inside(attribute + 1));
        let most = arguments.iter().filter(|&&token| token == sym::COMMA).count() + 1;
        let is_other = |pair: &[Symbol]| match tokens.symbols.bytes(pair[0]) {
            [b'"', name @ .., b'"'] => {
                pair.get(1) == Some(&sym::COMMA)
                    && !name.contains(&b'\\')
                    && KERNEL_PROPERTIES.iter().all(|it| it.as_bytes() != name)
            }
            _ => false,
        };
        !arguments.contains(&sym::ELLIPSIS) && arguments.chunks(2).take(most / 2).all(is_other)
    }

    /// \[GNU\] `asm("name")` after a declarator takes the place of the mangled name.
    fn refuse_label(&self, kernel: Decl<'a>) -> Answer<'a, ()> {
        let namesakes = if kernel.specializes.is_none() {
            self.namesakes(kernel)?
        } else {
            &[]
        };
        let mut heads = namesakes.iter().flat_map(|other| head_of(other.entry).positions());
        match heads.find(|&at| self.tokens.at(at) == sym::ASM) {
            Some(at) => self.gap(at, "the `asm` label of the kernel `{}` is not supported", kernel),
            None => Ok(()),
        }
    }

    pub(super) fn kernel_use(&self, entry: Decl<'a>, trace: Option<&'a Frame<'a>>) -> Answer<'a, KernelUse<'a>> {
        if !self.launches_object(entry)? {
            self.refuse_label(entry)?;
            return Ok(KernelUse {
                entry,
                sycl: None,
                trace,
            });
        }
        let point = self
            .own_attributes(entry)?
            .into_iter()
            .find(|attribute| self.attribute_name(attribute) == SYCL_ENTRY_POINT);
        let scope = self.info(entry).scope;
        let name = match point.and_then(|attribute| attribute.arguments) {
            Some(span) => Some(self.read_type(self.parse_type(span, scope)?, scope)?),
            None => entry.specializes.and_then(|(_, args)| args.first()?.ty()),
        };
        let Some(name) = name else {
            return self.gap(entry.at, "the entry `{}` has no type that names its kernel", entry);
        };
        let object = self
            .signature(entry)?
            .parameters
            .first()
            .map_or(name, |first| first.without_reference())
            .bare();
        Ok(KernelUse {
            entry,
            sycl: Some((name, object)),
            trace,
        })
    }
}

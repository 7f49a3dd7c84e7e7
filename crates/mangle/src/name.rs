//! Encodings and names of declarations.

use usn_base::sym;
use usn_graph::{Anchor, Home, is_instantiated};
use usn_model::{Answer, Decl, DeclFlags, DeclKind, Name, Quals};

use crate::substitution::{Part, is_std};
use crate::{Writer, Written, operator};

/// How far outwards a prefix goes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Reach {
    Whole,
    /// Up to the function that a local name has already spelled.
    Local,
}

impl<'a> Writer<'_, 'a> {
    pub(crate) fn symbol(&mut self, decl: Decl<'a>) -> Written<'a> {
        match decl.identifier() {
            Some(name) if self.is_unmangled(decl)? && !self.is_tagged_variable(decl)? => {
                self.put(self.text(name));
                Ok(())
            }
            _ => self.mangled_name(decl),
        }
    }

    /// A global variable of C++ is mangled after all if its type has an ABI tag.
    fn is_tagged_variable(&mut self, decl: Decl<'a>) -> Answer<'a, bool> {
        Ok(decl.kind == DeclKind::Variable && !decl.has(DeclFlags::C_LINKAGE) && !self.tags_of_type(decl)?.is_empty())
    }

    /// `<mangled-name>`.
    pub(crate) fn mangled_name(&mut self, decl: Decl<'a>) -> Written<'a> {
        self.put("_Z");
        match decl.kind {
            DeclKind::Function => self.function_encoding(decl),
            DeclKind::Variable => {
                let mut tags = self.tags_of_type(decl)?;
                if !tags.is_empty() {
                    let held = self.tags_on_trial(|this| this.name(decl, &[]))?;
                    tags.retain(|tag| !held.contains(tag));
                }
                self.name(decl, &tags)
            }
            DeclKind::Field | DeclKind::Binding => self.name(decl, &[]),
            _ => self.unknown("cannot mangle a reference to {}", decl),
        }
    }

    /// `<encoding>`.
    pub(crate) fn function_encoding(&mut self, function: Decl<'a>) -> Written<'a> {
        if self.is_unmangled(function)? {
            return self.name(function, &[]);
        }
        let outer = std::mem::replace(&mut self.at, function.at);
        let derived = self.derives_tags;
        let mut tags = self.tags_of_type(function)?;
        let has_tagged_result = !tags.is_empty();
        if has_tagged_result {
            let held = self.tags_on_trial(|this| {
                this.name(function, &[])?;
                this.bare_function_type(function)
            })?;
            tags.retain(|tag| !held.contains(tag));
        }
        let name = |this: &mut Self| this.nested(|this| this.name(function, &tags));
        // Since Clang 18, whatever the ABI version, a function's parameters are in scope in its name.
        if self.release >= 17 && !self.is_nvcc() {
            self.in_prototype(name)?
        } else {
            name(self)?
        }
        self.derives_tags &= !has_tagged_result;
        self.bare_function_type(function)?;
        (self.at, self.derives_tags) = (outer, derived);
        Ok(())
    }

    /// A specialization shows its template's signature, with the result.
    fn bare_function_type(&mut self, function: Decl<'a>) -> Written<'a> {
        if self.program.attribute(function, "enable_if")?.is_some() {
            return self.unknown("cannot mangle the `enable_if` attribute of {}", function);
        }
        if self.program.attribute(function, "noescape")?.is_some() {
            return self.unknown("cannot mangle the `noescape` attribute of {}", function);
        }
        for name in ["pass_object_size", "pass_dynamic_object_size"] {
            if self.program.attribute(function, name)?.is_some() {
                return self.unknown("cannot mangle the object size that is passed to {}", function);
            }
        }
        let declared = function.template().unwrap_or(function);
        let signature = self.program.signature(declared)?;
        let has_result = !matches!(function.name, Name::Constructor | Name::Destructor | Name::Conversion);
        let layers = function
            .template()
            .filter(|_| !self.is_nvcc())
            .map_or(Ok(&[][..]), |template| self.program.unique_layers(template))?;
        let (result_layers, parameter_layers) = layers.split_first().unwrap_or((&0, &[]));
        let write = |this: &mut Self| {
            if function.template().is_some() && has_result {
                this.after_parameters(|this| this.partly_unique(signature.result, *result_layers))?;
            }
            this.partly_unique_parameters(signature, parameter_layers)?;
            this.after_parameters(|this| this.requires_clause(declared, 1))
        };
        self.in_signature_of(function, |this| this.in_prototype(write))
    }

    /// `<name>`.
    #[usn_base::recursive]
    pub(crate) fn name(&mut self, decl: Decl<'a>, tags: &[String]) -> Written<'a> {
        if let Some(tag_of) = self.tags
            && let Some(tag) = tag_of(decl)?
        {
            return self.tag(tag);
        }
        let home = self.home(decl)?;
        let anchor = self.closure_anchor(home);
        let local = self.local_root(decl)?;
        match (local, anchor) {
            (Some(root), _) if anchor.is_none() || self.release <= 18 => self.local_name(decl, root, tags),
            _ if self.is_in_internal_namespace(decl)? => self.nested_name(decl, tags, Reach::Whole),
            (_, None) if home.scope.parent.is_none() || is_std(home.scope) => self.last_part(decl, tags, Reach::Whole),
            _ => self.nested_name(decl, tags, Reach::Whole),
        }
    }

    /// `<local-name>`, where `root` is the declaration itself or the class around it that a function holds.
    fn local_name(&mut self, decl: Decl<'a>, root: Decl<'a>, tags: &[String]) -> Written<'a> {
        let Home {
            scope: function,
            anchor,
        } = self.home(root)?;
        let first_tag = self.used_tags.len();
        self.enclosed("Z", |this| this.function_encoding(function))?;
        self.forget_hidden_tags(first_tag);
        if let Anchor::DefaultArgument(index) = anchor {
            let count = self.program.signature(function)?.parameters.len() as u32;
            self.put("d");
            self.sequence_number(count.saturating_sub(index + 1));
            self.put("_");
        }
        if decl == root {
            self.unqualified_name(decl, tags)?;
        } else if self.closure_anchor(self.home(decl)?).is_some() {
            let scope = self.home(decl)?.scope;
            self.enclosed("N", |this| {
                this.prefix(scope, Reach::Local).and_then(|()| this.closure_name(decl))
            })?;
        } else {
            self.nested_name(decl, tags, Reach::Local)?;
        }
        self.discriminator(root, function)
    }

    /// `<nested-name>`.
    fn nested_name(&mut self, decl: Decl<'a>, tags: &[String], reach: Reach) -> Written<'a> {
        self.enclosed("N", |this| {
            if decl.kind == DeclKind::Function && decl.is_method() {
                let signature = this.program.signature(decl.template().unwrap_or(decl))?;
                this.qualifiers(signature.quals - Quals::RESTRICT);
                this.ref_qualifier(signature.reference);
            } else if decl.kind == DeclKind::Function && decl.takes_object() {
                this.put("H");
            }
            this.last_part(decl, tags, reach)
        })
    }

    /// `<prefix>`.
    pub(crate) fn prefix(&mut self, scope: Decl<'a>, reach: Reach) -> Written<'a> {
        if scope.parent.is_none() || (reach == Reach::Local && scope.is_function()) {
            return Ok(());
        }
        self.substitutable(Part::Decl(scope), |this| this.last_part(scope, &[], reach))
    }

    /// A declaration's prefix, its own name and its template arguments.
    fn last_part(&mut self, decl: Decl<'a>, tags: &[String], reach: Reach) -> Written<'a> {
        let home = self.home(decl)?;
        let own_name = |this: &mut Self| {
            match this.closure_anchor(home) {
                Some(owner) => this.closure_prefix(owner, reach)?,
                None if this.is_in_internal_namespace(decl)? => this.internal_prefix(home.scope)?,
                None => this.prefix(home.scope, reach)?,
            }
            this.unqualified_name(decl, tags)
        };
        let Some((template, args)) = decl.specializes else {
            return own_name(self);
        };
        self.substitutable(Part::Decl(template), own_name)?;
        self.template_args(Some(template), args)
    }

    /// `<template-prefix>` or `<unscoped-template-name>`, of a template that is named without being specialized.
    pub(crate) fn template_prefix(&mut self, template: Decl<'a>) -> Written<'a> {
        self.substitutable(Part::Decl(template), |this| this.last_part(template, &[], Reach::Whole))
    }

    /// Whether a name that starts with this template needs no `N…E`.
    pub(crate) fn is_unscoped(&self, template: Decl<'a>) -> bool {
        template
            .parent
            .is_none_or(|scope| scope.parent.is_none() || is_std(scope))
    }

    /// `<closure-prefix>`.
    fn closure_prefix(&mut self, owner: Decl<'a>, reach: Reach) -> Written<'a> {
        self.substitutable(Part::Decl(owner), |this| {
            this.last_part(owner, &[], reach)?;
            this.put("M");
            Ok(())
        })
    }

    /// The variable or member that a closure's name starts with, since Clang 13.
    fn closure_anchor(&self, home: Home<'a>) -> Option<Decl<'a>> {
        if let Anchor::Initializer(owner) = home.anchor {
            Some(owner).filter(|_| self.release > 12)
        } else {
            None
        }
    }

    /// Until Clang 12 the owner was part of the closure's own name, and a static data member was left out.
    fn old_closure_prefix(&mut self, closure: Decl<'a>) -> Written<'a> {
        if let Anchor::Initializer(owner) = self.home(closure)?.anchor
            && let Some(name) = owner.identifier().filter(|_| self.release <= 12)
            && !(owner.kind == DeclKind::Variable && owner.class().is_some() && !is_instantiated(owner))
        {
            self.source_name(name);
            if let Some((template, args)) = owner.specializes {
                self.template_args(Some(template), args)?;
            }
            self.put("M");
        }
        Ok(())
    }

    /// `<unqualified-name>`.
    pub(crate) fn unqualified_name(&mut self, decl: Decl<'a>, tags: &[String]) -> Written<'a> {
        let signature = |this: &Self| this.program.signature(decl.template().unwrap_or(decl));
        match decl.name {
            Name::Unnamed => return self.unnamed(decl),
            Name::Identifier(name) => {
                if !self.is_nvcc() && self.has_internal_linkage(decl)? {
                    self.put("L");
                }
                self.source_name(name);
            }
            Name::Operator(operator) => {
                let arity = signature(self)?.parameters.len() + usize::from(decl.is_method());
                self.put(operator::code(operator, arity == 1));
            }
            Name::Conversion => {
                self.put("cv");
                self.ty(signature(self)?.result)?;
            }
            Name::ConversionTo(_) | Name::LiteralOperator(_) => self.special_operator_name(decl.name)?,
            Name::Constructor => self.put("C1"),
            Name::Destructor => self.put("D1"),
        }
        self.abi_tags(decl, tags)
    }

    /// The name of a conversion function or a literal operator.
    pub(crate) fn special_operator_name(&mut self, name: Name<'a>) -> Written<'a> {
        match name {
            Name::ConversionTo(ty) => {
                self.put("cv");
                self.ty(ty)
            }
            Name::LiteralOperator(at) => {
                self.put("li");
                self.source_text(self.text(self.program.tokens().at(at)).trim_start_matches('"'));
                Ok(())
            }
            _ => self.unknown("cannot mangle the name of a special member in this signature", ()),
        }
    }

    fn unnamed(&mut self, decl: Decl<'a>) -> Written<'a> {
        match decl.kind {
            DeclKind::Namespace if self.is_nvcc() => {
                self.nvcc_unnamed_namespace(decl);
                Ok(())
            }
            DeclKind::Namespace => {
                self.put("12_GLOBAL__N_1");
                Ok(())
            }
            DeclKind::Class if decl.is_closure() => {
                self.old_closure_prefix(decl)?;
                self.closure_name(decl)
            }
            DeclKind::Class | DeclKind::Enum => match self.program.linkage_name(decl)? {
                Some(name) => {
                    self.source_name(name);
                    self.abi_tags(decl, &[])
                }
                None => self.unnamed_type_name(decl),
            },
            _ => self.unknown("cannot mangle {}", decl),
        }
    }

    fn home(&self, decl: Decl<'a>) -> Answer<'a, Home<'a>> {
        let by_parent = decl.parent.map(Home::plain);
        let home = self
            .graph
            .home(decl)
            .or(by_parent.filter(|_| self.is_trial || !decl.is_closure()));
        home.map_or_else(|| self.unknown("cannot tell the scope of {}", decl), Ok)
    }

    /// The declaration, or the class around it, that lies directly in a function.
    fn local_root(&self, mut decl: Decl<'a>) -> Answer<'a, Option<Decl<'a>>> {
        loop {
            let scope = self.home(decl)?.scope;
            match scope.kind {
                DeclKind::Namespace => return Ok(None),
                DeclKind::Function => return Ok(Some(decl)),
                DeclKind::FunctionTemplate => return self.unknown("cannot mangle {} outside a specialization", decl),
                _ => decl = scope,
            }
        }
    }

    /// `main`, what has C linkage, and a plain global variable.
    fn is_unmangled(&self, decl: Decl<'a>) -> Answer<'a, bool> {
        let Some(scope) = decl.parent.filter(|scope| scope.kind == DeclKind::Namespace) else {
            return Ok(false);
        };
        let is_plain = decl.identifier().is_some() && decl.specializes.is_none() && !decl.has(DeclFlags::STATIC);
        let is_global = scope.parent.is_none();
        Ok(is_plain
            && match decl.kind {
                DeclKind::Function if is_global && decl.identifier() == Some(sym::MAIN) => true,
                DeclKind::Function => {
                    decl.has(DeclFlags::C_LINKAGE) && self.program.attribute(decl, "overloadable")?.is_none()
                }
                _ => decl.has(DeclFlags::C_LINKAGE) || (is_global && !self.has_internal_linkage(decl)?),
            })
    }

    /// An unnamed namespace says so already.
    fn has_internal_linkage(&self, decl: Decl<'a>) -> Answer<'a, bool> {
        let is_named_namespace = |scope: Decl<'a>| {
            scope.kind == DeclKind::Namespace && (scope.identifier().is_some() || scope.parent.is_none())
        };
        if !decl.ancestors().skip(1).all(is_named_namespace) {
            return Ok(false);
        }
        Ok(match decl.kind {
            DeclKind::Function | DeclKind::FunctionTemplate | DeclKind::VariableTemplate => decl.has(DeclFlags::STATIC),
            DeclKind::Variable if decl.has(DeclFlags::STATIC) => true,
            DeclKind::Variable if decl.has(DeclFlags::EXTERN | DeclFlags::INLINE) || decl.specializes.is_some() => {
                false
            }
            DeclKind::Variable => self.program.type_of(decl)?.cv() & Quals::CV == Quals::CONST,
            _ => false,
        })
    }
}

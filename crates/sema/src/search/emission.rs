//! Which definitions a compiler emits whether or not anything uses them, \[basic.link\] and \[dcl.inline\].

use usn_search::Leaf;

use super::Goal;

use crate::decl::key_of;
use crate::prelude::*;

impl<'a> Sema<'a> {
    /// Whether a function or a variable, as this entry defines or instantiates it, is emitted only for a use.
    pub(super) fn is_discardable(&self, decl: Decl<'a>, entry: &Entry<'a>) -> Answer<'a, bool> {
        let is_kept = |attribute: &Attribute| matches!(attribute.name, "used" | "constructor" | "destructor");
        if self.attributes(decl)?.iter().any(is_kept) {
            return Ok(false);
        }
        let is_in_namespace = decl.class().is_none();
        let is_implicit = entry.heads.iter().any(|head| !head.parameters.is_empty())
            || entry.qualifier.is_none() && decl.class().is_some() && self.info(decl).scope.is_templated;
        let is_internal = is_in_namespace && (decl.has(DeclFlags::STATIC) || entry.flags.contains(EntryFlags::STATIC))
            || is_internal(decl)
            || decl.kind == DeclKind::Function
                && !decl.has(DeclFlags::C_LINKAGE)
                && self
                    .signature(decl)?
                    .parameters
                    .iter()
                    .any(|&parameter| is_internal_type(parameter));
        let is_defaulted_apart = entry.qualifier.is_some() && self.is_defaulted_entry(entry);
        let is_shared = !entry.flags.contains(EntryFlags::INSTANTIATION)
            && (decl.has(DeclFlags::INLINE | DeclFlags::CONSTEXPR) && !is_defaulted_apart
                || is_implicit
                || entry.flags.contains(EntryFlags::INLINE));
        if decl.kind == DeclKind::Function {
            let is_in_kept_table = || match decl.class() {
                Some(class) if !is_internal && self.is_virtual(decl)? => self.defines_key_function(class),
                _ => Ok(false),
            };
            return Ok((is_internal || is_shared) && !is_in_kept_table()?);
        }
        let is_constant =
            is_in_namespace && !decl.has(DeclFlags::EXTERN) && self.type_of(decl)?.cv().contains(Quals::CONST);
        if !(is_internal || is_shared || is_constant) {
            return Ok(false);
        }
        // A destructor or an initializer that runs with the program is kept for what it does.
        if let Some(class) = self.type_of(decl)?.innermost_element().class()
            && !decl.has(DeclFlags::EXTERN)
            && self.program().nontrivial_destructor(class)?.is_some()
        {
            return Ok(false);
        }
        let Some(value) = self.initializer(decl)? else {
            return Ok(true);
        };
        Ok(attempt(usn_constant::evaluate_variable(self.program(), decl, value))?.is_some())
    }

    /// A virtual table is emitted with its class's first virtual function that is neither pure nor inline.
    pub(super) fn defines_key_function(&self, class: Decl<'a>) -> Answer<'a, bool> {
        for function in self.virtual_functions(class)? {
            let definition = self.definition(function)?;
            if !function.has(DeclFlags::INLINE | DeclFlags::PURE | DeclFlags::DEFAULTED | DeclFlags::DELETED) {
                return Ok(definition.is_some());
            }
        }
        Ok(false)
    }

    /// The virtual functions of its bases that a class does not override itself.
    pub(super) fn inherited_virtuals(&self, class: Decl<'a>) -> Answer<'a, Few<Decl<'a>>> {
        let (own, mut inherited) = (self.virtual_functions(class)?, Few::new());
        for base in self.all_bases(class)? {
            for function in self.virtual_functions(base.class)? {
                let mut namesakes = own.iter().filter(|other| other.name == function.name);
                if !namesakes.try_fold(false, |any, &other| Ok(any || self.overrides(other, function)?))? {
                    inherited.push(function);
                }
            }
        }
        Ok(inherited)
    }

    /// Whether a call goes through the virtual table, so that it does not refer to the function itself.
    pub(super) fn is_dispatched(&self, function: Decl<'a>, mut object: &'a Expr<'a>) -> Answer<'a, bool> {
        while let ExprKind::Convert(_, operand) = object.kind {
            object = operand;
        }
        let is_complete_object = match object.kind {
            ExprKind::Variable(named) | ExprKind::Field(_, named) => !self.type_of(named)?.is_reference(),
            kind => matches!(kind, ExprKind::Materialize(_)),
        };
        let is_final = |decl: Decl<'a>| {
            self.entry(decl.template().unwrap_or(decl)).is_some_and(|entry| {
                let head = Span::new(entry.at, entry.body.map_or(entry.span.end, |body| body.start));
                self.tokens.slice(head).contains(&sym::FINAL)
            })
        };
        Ok(!is_complete_object
            && self.is_virtual(function)?
            && !is_final(function)
            && !object.ty.class().is_some_and(is_final))
    }

    /// What a declaration outside templates defines or explicitly instantiates, unless that is a class.
    pub(super) fn leaf_definition(&self, leaf: &Leaf<'a>) -> Answer<'a, Option<Defined<'a>>> {
        let entry = leaf.entry();
        let is_instantiation = entry.flags.contains(EntryFlags::INSTANTIATION);
        if entry.kind != EntryKind::Value || is_instantiation && entry.flags.contains(EntryFlags::EXTERN) {
            return Ok(None);
        }
        let decl = match self.leaf_entity(leaf)?.1 {
            None => return self.gap(entry.at, "no declaration matches this one", ()),
            Some(decl) if decl.kind == DeclKind::Variable => decl,
            Some(decl) if decl.kind == DeclKind::Function && (self.defines_function(entry) || is_instantiation) => {
                self.first_declaration(decl)?
            }
            Some(decl) if let Source::Binding { object, .. } = self.info(decl).source => object,
            Some(_) => return Ok(None),
        };
        Ok(Some(Defined {
            decl,
            is_discardable: self.is_discardable(decl, entry)?,
        }))
    }

    /// Those outside system headers, each with its place.
    pub(crate) fn own_definitions(&self) -> Vec<Answer<'a, Defined<'a>>> {
        let mut found = Vec::new();
        for (index, item) in self
            .all_items()
            .iter()
            .enumerate()
            .filter(|(_, item)| !self.tokens.is_system(item.entry.at))
        {
            let outcome = if is_class_instantiation(item.entry) {
                self.item_class(item).and_then(|class| {
                    self.each_instantiated_member(class, &mut |decl| {
                        let is_defined = decl.kind != DeclKind::Class;
                        found.extend(is_defined.then_some(Ok(Defined {
                            decl,
                            is_discardable: false,
                        })));
                        Ok(())
                    })
                })
            } else {
                Leaf::of(self, index).each(self, &mut |leaf| {
                    let defined = if leaf.is_templated() {
                        None
                    } else {
                        self.leaf_definition(&leaf).transpose()
                    };
                    found.extend(defined);
                });
                Ok(())
            };
            found.extend(outcome.err().map(Err));
        }
        found
    }

    /// The class, and the classes, functions and variables that its explicit instantiation defines, \[temp.explicit\].
    pub(super) fn each_instantiated_member(
        &self,
        class: Decl<'a>,
        visit: &mut dyn FnMut(Decl<'a>) -> Answer<'a, ()>,
    ) -> Answer<'a, ()> {
        let Some(body) = self.class_body(class)? else {
            return Ok(());
        };
        visit(class)?;
        let is_plain = |entry: &Entry| {
            matches!(entry.kind, EntryKind::Value | EntryKind::Class)
                && entry.heads.is_empty()
                && crate::lookup::declares_member(entry)
        };
        for member in self.members(class, is_plain)? {
            match member.kind {
                _ if self.has_own_attribute(member, "exclude_from_explicit_instantiation")? => {}
                DeclKind::Class => self.each_instantiated_member(member, visit)?,
                DeclKind::Function if !self.meets_trailing_requires(member, || body.scope())? => {}
                DeclKind::Function | DeclKind::Variable => visit(member)?,
                _ => {}
            }
        }
        Ok(())
    }

    /// Whether an explicit specialization of a function is declared, and not defined, \[temp.expl.spec\].
    pub(super) fn is_specialized_elsewhere(&self, function: Decl<'a>) -> Answer<'a, bool> {
        if !function.is_function() || !self.info(function).scope.is_templated || self.entry(function).is_none() {
            return Ok(false);
        }
        let (primary, mut is_declared) = (function.template().unwrap_or(function), false);
        for other in self.namesakes(primary)? {
            let is_meant = match other.is_specialization() {
                _ if other.entry.kind != EntryKind::Value || other.is_instantiation() => false,
                true => function.specializes.is_some() && self.specialized_function(other)? == Some(function),
                false => other.is_member_specialization && self.is_same_function(primary, self.redeclared(other)?)?,
            };
            if is_meant && (other.entry.body.is_some() || self.is_defaulted_entry(other.entry)) {
                return Ok(false);
            }
            is_declared |= is_meant;
        }
        Ok(is_declared)
    }

    /// Whether a definition is needed here even under `extern template`. Only an optimizer wants one to inline.
    fn is_needed_in_place(&self, decl: Decl<'a>, goal: Goal) -> Answer<'a, bool> {
        if !decl.is_function() {
            return Ok(self.is_potentially_constant(decl)? || self.has_deduced_type(decl)?);
        }
        self.definition(decl)?;
        Ok(
            (decl.has(DeclFlags::INLINE) || self.placeholder(self.signature(decl)?.result).is_some())
                && (goal == Goal::Instantiated
                    || self.dialect.is_optimized
                    || decl.has(DeclFlags::IMPLICIT)
                    || self
                        .attributes(decl)?
                        .iter()
                        .any(|attribute| attribute.name == "always_inline")),
        )
    }

    /// Whether `extern template` leaves a function's or a variable's definition to another unit, \[temp.explicit\].
    pub(super) fn is_instantiated_elsewhere(&self, decl: Decl<'a>, goal: Goal) -> Answer<'a, bool> {
        if !self.info(decl).scope.is_templated || self.entry(decl).is_none() || self.is_needed_in_place(decl, goal)? {
            return Ok(false);
        }
        let is_extern = |entry: &Entry| entry.flags.contains(EntryFlags::INSTANTIATION | EntryFlags::EXTERN);
        for item in self
            .items(key_of(decl))
            .filter(|item| item.entry.kind == EntryKind::Value && is_extern(item.entry))
        {
            if self.item_entity(item)? == Some(decl) {
                return Ok(true);
            }
        }
        // A class's instantiation covers its members and theirs, but no template among them.
        let covering = |member: &Decl<'a>| member.class().filter(|_| member.specializes.is_none());
        for class in std::iter::successors(covering(&decl), covering) {
            for item in self
                .items(key_of(class))
                .filter(|item| item.entry.kind == EntryKind::Class && is_extern(item.entry))
            {
                if self.item_class(item)? == class {
                    return Ok(true);
                }
            }
        }
        Ok(false)
    }
}

/// It lies in an unnamed namespace, or in a specialization for a type that does.
fn is_internal(decl: Decl<'_>) -> bool {
    decl.ancestors().any(|outer| {
        outer.kind == DeclKind::Namespace && outer.name == Name::Unnamed && outer.parent.is_some()
            || outer
                .specializes
                .is_some_and(|(_, args)| flattened(args).filter_map(|arg| arg.ty()).any(is_internal_type))
    })
}

fn is_internal_type(ty: Type<'_>) -> bool {
    match ty.kind {
        TypeKind::Class(decl) | TypeKind::Enum(decl) => is_internal(decl),
        _ => ty
            .pointee()
            .or(ty.referent())
            .or(ty.element())
            .is_some_and(is_internal_type),
    }
}

pub(super) fn is_class_instantiation(entry: &Entry) -> bool {
    entry.kind == EntryKind::Class
        && entry.flags.contains(EntryFlags::INSTANTIATION)
        && !entry.flags.contains(EntryFlags::EXTERN)
}

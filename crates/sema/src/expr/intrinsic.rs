//! The functions that the compiler declares. Only their results matter, and the conversions that evaluation needs.

use Builtin::*;

use crate::prelude::*;

const FAMILIES: [&str; 8] =
    ["__builtin_", "__atomic_", "__c11_atomic_", "__hip_atomic_", "__sync_", "__nvvm_", "__syncthreads", "__spirv_"];

/// By their result. Each also comes with the suffixes `f`, `l`, `f16` and `f128`.
const FLOATING: &str = "acos acosh asin asinh atan atan2 atanh cbrt ceil copysign cos cosh erf erfc exp exp10 exp2 expm1 fabs \
    fdim floor fma fmax fmin fmod frexp huge_val hypot inf ldexp lgamma log log10 log1p log2 logb modf nan nans nearbyint \
    nextafter nexttoward pow powi remainder remquo rint round roundeven scalbln scalbn sin sinh sqrt tan tanh tgamma trunc \
    cabs carg cimag creal";
const TO_INT: &str = "ilogb signbit isnan isinf isinf_sign isfinite isnormal isgreater isgreaterequal isless islessequal \
    islessgreater isunordered fpclassify constant_p strcmp strncmp memcmp wmemcmp bcmp printf snprintf sprintf vsnprintf \
    vsprintf classify_type";
const TO_BOOL: &str = "is_constant_evaluated __atomic_always_lock_free __atomic_is_lock_free __c11_atomic_is_lock_free \
    __atomic_test_and_set __atomic_compare_exchange __atomic_compare_exchange_n __sync_bool_compare_and_swap isfpclass";
const TO_VOID: &str = "abort assume bzero debugtrap free nontemporal_store operator_delete prefetch trap unreachable va_copy \
    va_end va_start __atomic_clear __atomic_exchange __atomic_load __atomic_signal_fence __atomic_store __atomic_store_n \
    __atomic_thread_fence __sync_lock_release __sync_synchronize __c11_atomic_init __c11_atomic_store __hip_atomic_store \
    __c11_atomic_thread_fence __c11_atomic_signal_fence ia32_pause __syncthreads amdgcn_fence amdgcn_s_barrier amdgcn_wave_barrier";
const TO_POINTER: &str = "alloca assume_aligned calloc frame_address malloc memchr memcpy memmove memset operator_new realloc return_address";
const TO_TEXT: &str = "char_memchr strchr strcpy strncpy strpbrk strrchr strstr";
const LIKE_FIRST: &str = "launder intel_sycl_ptr_annotation intel_fpga_reg intel_fpga_mem";

fn lists(list: &str, name: &str) -> bool {
    list.split(' ').any(|listed| listed == name)
}

impl<'a> Sema<'a> {
    pub(super) fn is_intrinsic(&self, name: &ast::Name<'a>) -> bool {
        matches!(name.id, ast::Id::Identifier(name) if FAMILIES.iter().any(|family| self.text(name).starts_with(family)))
    }

    pub(super) fn intrinsic(
        &self,
        symbol: Symbol,
        operands: &[Operand<'a>],
        site: Site<'a>,
    ) -> Answer<'a, &'a Expr<'a>> {
        let name = self.text(symbol).trim_start_matches("__builtin_");
        let mut arguments = operands.iter().map(|&operand| self.resolved(operand)).collect::<Answer<Few<_>>>()?;
        if let ("addressof", &[object]) = (name, &arguments[..]) {
            return Ok(self.typed(ExprKind::AddressOf(object), self.store.pointer(object.ty), site.at));
        }
        arguments.iter_mut().for_each(|argument| *argument = self.prvalue(argument));
        let types: Few<_> = arguments.iter().map(|argument| argument.ty).collect();
        let (result, parameter) = match self.typed_intrinsic(name) {
            Some((result, parameter)) => (self.builtin(result), parameter),
            None => (
                self.generic_intrinsic(name, &types)
                    .map_or_else(|| self.gap(site.at, "`{}` is not supported", symbol), Ok)?,
                None,
            ),
        };
        for argument in arguments.iter_mut().filter(|argument| !argument.ty.is_pointer()) {
            *argument = parameter.map_or(Ok(*argument), |ty| {
                self.initialize(self.builtin(ty), Operand::Expr(argument), Style::Copy, site)
            })?;
        }
        Ok(self.typed(ExprKind::Builtin(symbol, self.slice(&arguments)), result, site.at))
    }

    /// The result, and the type that its numeric arguments are converted to.
    fn typed_intrinsic(&self, name: &str) -> Option<(Builtin, Option<Builtin>)> {
        let stem = |suffixes: &[(&str, Builtin)], stems: &str| {
            suffixes
                .iter()
                .find(|(suffix, _)| name.strip_suffix(suffix).is_some_and(|stem| lists(stems, stem)))
                .map(|&(_, ty)| ty)
        };
        let floats = [("", Double), ("f", Float), ("l", LongDouble), ("f16", Float16), ("f128", Float128)];
        let signed = [("", Int), ("l", Long), ("ll", LongLong), ("s", Short)];
        let wide = if self.dialect.target.long_size == 8 { UnsignedLong } else { UnsignedLongLong };
        let widths =
            [("8", UnsignedChar), ("16", UnsignedShort), ("32", UnsignedInt), ("64", wide), ("128", UnsignedInt128)];
        Some(match name {
            _ if let Some(ty) = stem(&floats, FLOATING) => {
                (ty, Some(ty).filter(|_| !matches!(name.as_bytes(), [b'c', b'a' | b'i' | b'r', ..])))
            }
            _ if stem(&floats, TO_INT).is_some() => (Int, None),
            _ if stem(&floats, "lrint lround").is_some() => (Long, None),
            _ if stem(&floats, "llrint llround").is_some() => (LongLong, None),
            _ if let Some(ty) = stem(&signed, "clz ctz popcount parity") => (Int, Some(ty.to_unsigned())),
            _ if let Some(ty) = stem(&signed, "ffs clrsb") => (Int, Some(ty)),
            _ if let Some(ty) = stem(&widths, "bswap bitreverse rotateleft rotateright") => (ty, Some(ty)),
            "clzg" | "ctzg" | "popcountg" => (Int, None),
            "abs" => (Int, Some(Int)),
            "labs" | "unpredictable" | "expect" | "expect_with_probability" => (Long, Some(Long)),
            "llabs" => (LongLong, Some(LongLong)),
            "LINE" | "COLUMN" => (UnsignedInt, None),
            "strlen" | "wcslen" | "object_size" | "dynamic_object_size" => {
                (Builtin::sized(&self.dialect.target, false), None)
            }
            _ if lists(TO_BOOL, name) || name.ends_with("_overflow") || name.contains("atomic_compare_exchange") => {
                (Bool, None)
            }
            _ if lists(TO_VOID, name) => (Void, None),
            _ => return None,
        })
    }

    /// The result of one whose type is no number, or follows its arguments.
    fn generic_intrinsic(&self, name: &str, types: &[Type<'a>]) -> Option<Type<'a>> {
        let (first, pointer) = (types.first().copied(), |pointee| Some(self.store.pointer(pointee)));
        let complex = |real| Some(self.store.ty(TypeKind::Complex(self.builtin(real))));
        match name {
            _ if let Some(instruction) = name.strip_prefix("__nvvm_") => self.ptx_result(instruction),
            _ if let Some(instruction) = name.strip_prefix("__spirv_") => self.spirv_result(instruction, types),
            "FILE" | "FILE_NAME" | "FUNCTION" | "sycl_unique_stable_id" => {
                pointer(self.store.qualified(self.builtin(Char), Quals::CONST))
            }
            _ if let Some((real, _)) = name.strip_prefix('c').and_then(|real| self.typed_intrinsic(real)) => {
                complex(real)
            }
            "conj" | "cproj" => complex(Double),
            "conjf" | "cprojf" => complex(Float),
            "conjl" | "cprojl" => complex(LongDouble),
            "complex" => Some(self.store.ty(TypeKind::Complex(first?))),
            "shufflevector" => match first?.kind {
                TypeKind::Vector { element, is_extended, .. } if types.len() > 2 => {
                    Some(self.store.ty(TypeKind::Vector {
                        element,
                        length: Bound::Fixed(types.len() as u64 - 2),
                        is_extended,
                    }))
                }
                _ => first,
            },
            _ if lists(TO_POINTER, name) => pointer(self.builtin(Void)),
            _ if lists(TO_TEXT, name) => pointer(self.builtin(Char)),
            _ if lists(LIKE_FIRST, name) || name.starts_with("elementwise_") => first,
            _ if name.contains("_atomic_") || name.starts_with("__sync_") || name == "nontemporal_load" => {
                match first?.pointee()? {
                    Handle(&TypeNode { kind: TypeKind::Atomic(value), .. }) => Some(value),
                    value => Some(value),
                }
            }
            _ => None,
        }
    }
}

//! The table of the names that the compiler declares: how each is parsed, typed and evaluated.
//!
//! Two things are the compiler's to say, and are recorded from it: the signatures of the builtin functions with fixed
//! types (`sema/data`), and the answers of `__has_builtin` (`toolchain/data`). A builtin that takes types is a keyword
//! only before a `(`, because libstdc++ uses some as ordinary names:
//!
//! ```cpp
//! static const bool __is_signed = __is_same(T, int);
//! ```

use std::sync::LazyLock;

use bitflags::bitflags;
use rustc_hash::FxHashMap;

bitflags! {
    #[derive(Clone, Copy, PartialEq, Eq, Debug, Default)]
    pub struct BuiltinFlags: u16 {
        /// Its arguments may be types, and it yields a value.
        const TRAIT = 1;
        /// It takes a type and yields one.
        const TRANSFORM = 1 << 1;
        const OFFSETOF = 1 << 2;
        const GENERIC_SELECTION = 1 << 3;
        /// Those that have a syntax of their own.
        const KEYWORD = 0b1111;
        const TEMPLATE = 1 << 4;
        /// It lies in a family of functions. That says nothing of its type.
        const FUNCTION = 1 << 5;
        /// Clang leaves a call to run time, so it is no constant expression.
        const RUN_TIME = 1 << 6;
        // The result of a function whose parameters have no fixed types.
        const RETURNS_VOID = 1 << 7;
        const RETURNS_BOOL = 1 << 8;
        /// The type of its first argument,
        const RETURNS_FIRST = 1 << 9;
        /// or of the value that this points to,
        const RETURNS_POINTEE = 1 << 10;
        /// or of the elements of that vector.
        const RETURNS_ELEMENT = 1 << 11;
    }
}

use BuiltinFlags as Is;

const ATOMICS: &str = "__atomic_* __c11_atomic_* __hip_atomic_* __scoped_atomic_* __sync_*";

/// Each row has flags, patterns, and the words that the `*` of a pattern stands for: with none, any word.
#[rustfmt::skip]
const TABLE: &[(BuiltinFlags, &str, &str)] = &[
    (Is::TRAIT, "__is_*", "abstract aggregate arithmetic array assignable base_of bitwise_cloneable bounded_array class \
        complete_type compound const constructible convertible convertible_to destructible empty enum final \
        floating_point function fundamental integral interface_class layout_compatible literal literal_type \
        lvalue_reference member_function_pointer member_object_pointer member_pointer nothrow_assignable \
        nothrow_constructible nothrow_convertible nothrow_destructible nullptr object pod pointer \
        pointer_interconvertible_base_of polymorphic reference referenceable rvalue_reference same same_as scalar \
        scoped_enum sealed signed standard_layout trivial trivially_assignable trivially_constructible \
        trivially_copyable trivially_destructible trivially_equality_comparable trivially_relocatable unbounded_array \
        union unsigned void volatile"),
    (Is::TRAIT, "__has_*", "nothrow_assign nothrow_constructor nothrow_copy nothrow_move_assign trivial_assign \
        trivial_constructor trivial_copy trivial_destructor trivial_move_assign trivial_move_constructor \
        unique_object_representations virtual_destructor"),
    (Is::TRAIT, "__builtin_*", "astype base_type bit_cast convertvector field_type is_cpp_trivially_relocatable \
        is_implicit_lifetime is_replaceable is_virtual_base_of num_bases num_fields structured_binding_size \
        sycl_kernel_name sycl_unique_stable_name types_compatible_p unique_stable_name va_arg vectorelements"),
    (Is::TRAIT, "__*", "array_extent array_rank datasizeof reference_binds_to_temporary \
        reference_constructs_from_temporary reference_converts_from_temporary"),
    (Is::TRAIT, "__nv_is_extended_*", "device_lambda_closure_type device_lambda_with_preserved_return_type \
        host_device_lambda_closure_type"),
    (Is::TRANSFORM, "__*", "add_lvalue_reference add_pointer add_rvalue_reference decay make_signed make_unsigned \
        remove_all_extents remove_const remove_cv remove_cvref remove_extent remove_pointer remove_reference_t \
        remove_restrict remove_volatile underlying_type"),
    (Is::TRANSFORM, "_*", "Atomic"),
    (Is::GENERIC_SELECTION, "_*", "Generic"),
    (Is::OFFSETOF, "__builtin_*", "offsetof"),
    (Is::TEMPLATE, "__*", "builtin_common_type make_integer_seq type_pack_element"),

    (Is::FUNCTION, "__builtin_* __atomic_* __c11_atomic_* __hip_atomic_* __scoped_atomic_* __sync* __nvvm_* __spirv_* \
        __hmma_* __imma_* __dmma_* __bmma_*", ""),
    (Is::RUN_TIME, "__atomic_* __c11_atomic_* __sync_* __spirv_* __nvvm_* __builtin_amdgcn_* __builtin_ia32_*", ""),
    (Is::RUN_TIME, "__builtin_*", "abort alloca bzero free malloc memset prefetch printf trap unreachable va_arg va_copy \
        va_end va_start vsnprintf"),
    (Is::RUN_TIME, "__builtin_* __builtin_*f __builtin_*l __builtin_*f16 __builtin_*f128", "acos acosh asin asinh atan \
        atan2 atanh cabs carg cbrt ccos ceil cexp clog cos cosh cpow csin csqrt erf erfc exp exp10 exp2 expm1 fdim floor \
        fma fmod frexp hypot ilogb ldexp lgamma llrint llround log log10 log1p log2 logb lrint lround modf nearbyint \
        nextafter nexttoward pow powi remainder remquo rint round scalbln scalbn sin sinh sqrt tan tanh tgamma trunc"),

    (Is::RETURNS_VOID, "__builtin_*", "c23_va_start nontemporal_store operator_delete va_copy va_end va_start"),
    (Is::RETURNS_FIRST, "__builtin_*", "align_down align_up amdgcn_mov_dpp amdgcn_update_dpp annotation arithmetic_fence \
        intel_fpga_mem intel_fpga_reg intel_sycl_ptr_annotation launder nondeterministic_value"),
    (Is::RETURNS_FIRST, "__builtin_elementwise_*", "abs add_sat ceil floor fma max min popcount roundeven sqrt sub_sat trunc"),
    (Is::RETURNS_ELEMENT, "__builtin_reduce_*", "add and max min mul or xor"),
    (Is::RETURNS_BOOL, ATOMICS, "always_lock_free bool_compare_and_swap compare_exchange compare_exchange_n \
        compare_exchange_strong compare_exchange_weak is_lock_free test_and_set"),
    (Is::RETURNS_VOID, ATOMICS, "clear init lock_release signal_fence store store_n thread_fence"),
    (Is::RETURNS_POINTEE, ATOMICS, "exchange_n load_n lock_test_and_set swap val_compare_and_swap"),
    // GCC's forms with no `_n` pass their result through a pointer.
    (Is::RETURNS_VOID, "__atomic_* __scoped_atomic_*", "exchange load"),
    (Is::RETURNS_POINTEE, "__c11_atomic_* __hip_atomic_*", "exchange load"),
    (Is::RETURNS_POINTEE, "__atomic_fetch_* __atomic_*_fetch __c11_atomic_fetch_* __hip_atomic_fetch_* \
        __scoped_atomic_fetch_* __scoped_atomic_*_fetch __sync_fetch_and_* __sync_*_and_fetch",
        "add and max min nand or sub xor"),
];

#[derive(Default)]
struct Expanded {
    names: FxHashMap<String, BuiltinFlags>,
    prefixes: Vec<(&'static str, BuiltinFlags)>,
}

static EXPANDED: LazyLock<Expanded> = LazyLock::new(|| {
    let mut table = Expanded::default();
    for &(flags, patterns, words) in TABLE {
        for (prefix, suffix) in patterns.split(' ').filter_map(|pattern| pattern.split_once('*')) {
            table.prefixes.extend(words.is_empty().then_some((prefix, flags)));
            for word in words.split_terminator(' ') {
                *table.names.entry([prefix, word, suffix].concat()).or_default() |= flags;
            }
        }
    }
    table
});

impl BuiltinFlags {
    /// Those of the wanted flags that a name has.
    pub fn of(name: &str, wanted: Self) -> Self {
        if !name.starts_with('_') {
            return Self::empty();
        }
        let mut flags = EXPANDED.names.get(name).copied().unwrap_or_default();
        for &(prefix, more) in &EXPANDED.prefixes {
            if wanted.intersects(more) && name.starts_with(prefix) {
                flags |= more;
            }
        }
        flags & wanted
    }

    /// Whether a name has any of these flags.
    pub fn holds_for(self, name: &str) -> bool {
        !Self::of(name, self).is_empty()
    }
}

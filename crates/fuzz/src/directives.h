#define GLUE(a, b) a##b
#define QUOTE(...) #__VA_ARGS__
#define LIST(first, ...) first __VA_OPT__(, GLUE(x, __VA_ARGS__))
#define OLD(format, rest...) f(format, ##rest)
LIST(1) LIST(1, y) QUOTE("a\n", '\'', R"x(")x") OLD(1) OLD(1, 2) GLUE(<, <=) GLUE(1e, +)

#if defined(A) && (A << 2) / 3 > 0x10u || 'a' - 1 ? -1 % 2 : ~0b11
one
#elifdef B
two
#elif __has_include("header.h") && !__has_include_next(<none>) && __has_builtin(__is_same)
three
#else
#error four
#endif

#ifndef GUARD
#define GUARD GUARD + 1
#define NAME "header.h"
#include NAME
GUARD __COUNTER__ __INCLUDE_LEVEL__ __has_cpp_attribute(clang::fallthrough)
#endif

#pragma once
#pragma push_macro("A")
#undef A
#pragma pop_macro("A")
#pragma pack(push, 2)
_Pragma("pack(pop)")
#pragma GCC system_header
#warning five

#line 70 "other.h"
__LINE__ __FILE__ spl\
iced u8"text" L'\x41' 1'000.5e+3_km <% a<:0:> %> and_eq \u00e9t\u00e9 /* comment */
# 9 "marker.h" 3

// <limits.h>: the C library's, which adds the limits of POSIX, and then those of the integer types.
#pragma once
// Without this, the GNU C library looks for GCC's header.
#define _GCC_LIMITS_H_
#if __has_include_next(<limits.h>)
#include_next <limits.h>
#endif
#ifndef MB_LEN_MAX
#define MB_LEN_MAX 1
#endif

#undef CHAR_BIT
#define CHAR_BIT __CHAR_BIT__
#undef CHAR_MIN
#undef CHAR_MAX
#ifdef __CHAR_UNSIGNED__
#define CHAR_MIN 0
#define CHAR_MAX UCHAR_MAX
#else
#define CHAR_MIN SCHAR_MIN
#define CHAR_MAX SCHAR_MAX
#endif

#undef SCHAR_MIN
#undef SCHAR_MAX
#undef UCHAR_MAX
#define SCHAR_MIN (-1 - __SCHAR_MAX__)
#define SCHAR_MAX __SCHAR_MAX__
#define UCHAR_MAX (2 * __SCHAR_MAX__ + 1)

#undef SHRT_MIN
#undef SHRT_MAX
#undef USHRT_MAX
#define SHRT_MIN (-1 - __SHRT_MAX__)
#define SHRT_MAX __SHRT_MAX__
#define USHRT_MAX (2 * __SHRT_MAX__ + 1)

#undef INT_MIN
#undef INT_MAX
#undef UINT_MAX
#define INT_MIN (-1 - __INT_MAX__)
#define INT_MAX __INT_MAX__
#define UINT_MAX (2U * __INT_MAX__ + 1)

#undef LONG_MIN
#undef LONG_MAX
#undef ULONG_MAX
#define LONG_MIN (-1 - __LONG_MAX__)
#define LONG_MAX __LONG_MAX__
#define ULONG_MAX (2UL * __LONG_MAX__ + 1)

#undef LLONG_MIN
#undef LLONG_MAX
#undef ULLONG_MAX
#define LLONG_MIN (-1 - __LONG_LONG_MAX__)
#define LLONG_MAX __LONG_LONG_MAX__
#define ULLONG_MAX (2ULL * __LONG_LONG_MAX__ + 1)

#undef LONG_LONG_MIN
#undef LONG_LONG_MAX
#undef ULONG_LONG_MAX
#define LONG_LONG_MIN (-1 - __LONG_LONG_MAX__)
#define LONG_LONG_MAX __LONG_LONG_MAX__
#define ULONG_LONG_MAX (2ULL * __LONG_LONG_MAX__ + 1)

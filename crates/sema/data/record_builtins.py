#!/usr/bin/env python3
"""Print builtins.txt: the type of each function that Clang and DPC++ declare by themselves.

Usage: record_builtins.py CLANG LIBCLANG_CPP DPCPP_CLANG > builtins.txt

The names are the strings of the compilers' binaries. A file that mentions each makes the compiler declare it, and the
types are read from the dump of that file. A builtin whose arguments decide its type is left to `intrinsic.rs`.
"""

import re
import subprocess
import sys
from collections import defaultdict
from pathlib import Path

NAME = re.compile(rb"(?<![\w])(?:__builtin_|__nvvm_|__sync_|__spirv_|__bmma_|__[hid]mma_|__mma_|__syncthreads)\w*(?=\0)")
BARE = re.compile(rb"(?<=\0)[a-z_][a-z0-9_]{2,40}(?=\0)")
# These have a declared type that the compiler does not go by.
GENERIC = re.compile(
    r"__builtin_(addressof|launder|align_(up|down)|annotation|operator_(new|delete)|function_start|va_(start|end|copy)|"
    r"ms_va_\w+|c23_va_start|stdarg_start|amdgcn_(mov|update)_dpp8?|intel_\w+|preserve_access_index|arithmetic_fence|"
    r"dump_struct|counted_by_ref|invoke|hlsl_\w+|objc_\w+|ptrauth_\w+|coro_\w+)$|__sync_\w+(?<!synchronize)$"
)
SCALARS = {
    "void": "void", "bool": "bool", "char": "char", "signed char": "schar", "unsigned char": "uchar", "short": "short",
    "unsigned short": "ushort", "int": "int", "unsigned int": "uint", "long": "long", "unsigned long": "ulong",
    "long long": "llong", "unsigned long long": "ullong", "__int128": "int128", "unsigned __int128": "uint128",
    "wchar_t": "wchar", "__bf16": "bf16", "_Float16": "f16", "__fp16": "half", "half": "half", "float": "float",
    "double": "double", "long double": "ldouble", "__float128": "f128", "__size_t": "size", "__ptrdiff_t": "ptrdiff",
    "__builtin_va_list": "va_list", "event_t": "__ocl_event_t", "sampler_t": "__ocl_sampler_t",
}
SPACES = {"__global": "global", "__local": "local", "__private": "private", "__constant": "constant", "__generic": ""}
# What a type is on 64 and on 32 bits tells which typedef it stands for.
PORTABLE = {("ulong", "uint"): "size", ("long", "int"): "ptrdiff", ("long", "llong"): "int64", ("ulong", "ullong"): "uint64"}

Overloads = dict[str, list[str]]


def encode(text: str) -> str | None:
    """A type as its base, then what is built on it. None if it has a part that usn does not know."""
    text = re.sub(r"__attribute__\(\(__vector_size__\((\d+) \* sizeof\([\w ]+\)\)\)\)", r"@v\1", text)
    # The compiler prints an extended vector's length after the pointers to it.
    text = re.sub(r"(.*) __attribute__\(\(ext_vector_type\((\d+)\)\)\)", r"@x\2 \1", text).replace("__va_list_tag *", "__builtin_va_list")
    text = re.sub(r"__attribute__\(\(address_space\((\d+)\)\)\)", r"@as\1", text)
    words: list[str] = []
    for depth, level in enumerate(text.replace("&", "* @ref").split("*")):
        base, shapes, qualifiers = [], [], []
        for word in level.split():
            if word in ("const", "volatile") or word.startswith("@as"):
                qualifiers.append(word.lstrip("@"))
            elif word in SPACES:
                qualifiers.append(SPACES[word])
            elif word in ("_Complex", "@ref") or word.startswith(("@v", "@x")):
                shapes.append(word.strip("@_").lower())
            elif word not in ("restrict", "__restrict"):
                base.append(word)
        if depth == 0 and " ".join(base) not in SCALARS or depth > 0 and base:
            return None
        words += [SCALARS[" ".join(base)]] if depth == 0 else [] if shapes == ["ref"] else ["*"]
        words += [word for word in shapes + qualifiers if word]
    return " ".join(words)


def signature(text: str) -> str | None:
    text, length = re.findall(r"(.*?)( __attribute__\(\(ext_vector_type\(\d+\)\)\))?$", text)[0]
    text = re.sub(r"( noexcept| __attribute__\(\(noreturn\)\))+$", "", text)
    depth, start = 0, len(text)
    for start in reversed(range(len(text))):
        depth += (text[start] == ")") - (text[start] == "(")
        if depth == 0:
            break
    parameters = [part.strip() for part in text[start + 1:-1].split(",") if part.strip()]
    parts = [encode(text[:start].strip() + length), *("..." if part == "..." else encode(part) for part in parameters)]
    if None in parts or parts == ["void", "..."]:
        return None
    return ", ".join(part for part in parts if part)


def declared(compiler: str, flags: list[str], names: list[str]) -> Overloads:
    def ask(text: str, *action: str) -> subprocess.CompletedProcess[str]:
        command = [compiler, "-cc1", "-x", "c++", "-std=c++20", "-w", "-ferror-limit", "0", "-fno-spell-checking", *action, *flags, "-"]
        return subprocess.run(command, input=text, capture_output=True, text=True, errors="replace")

    def mention(words: list[str]) -> str:
        return "".join(f"void f{index}() {{ {word}; }}\n" for index, word in enumerate(words))

    unknown = set(re.findall(r"undeclared identifier '(\w+)'", ask(mention(names), "-fno-caret-diagnostics").stderr))
    # In a template, a call with a dependent argument is looked up and not checked.
    calls = [f"template <class T> void f{index}(T t) {{ {name}(t); }}\n" for index, name in enumerate(names) if name not in unknown]
    dump = ask("".join(calls), "-ast-dump=json").stdout
    found: Overloads = defaultdict(list)
    for name, text in re.findall(r'"kind": "FunctionDecl",\s*"name": "(__\w+)",\s*"type": \{[^}]*?"qualType": "([^"]*)"', dump):
        encoded = signature(text)
        if encoded and encoded not in found[name]:
            found[name].append(encoded)
    return {name: overloads for name, overloads in found.items() if overloads}


def portable(wide: str, narrow: str) -> str:
    pairs = list(zip(re.split(r"(\W+)", wide), re.split(r"(\W+)", narrow)))
    return "".join(PORTABLE.get(pair, pair[0]) for pair in pairs) if wide.count(" ") == narrow.count(" ") else wide


def main() -> None:
    clang, library, dpcpp = sys.argv[1:]
    strings = {match.decode() for path in (library, dpcpp) for match in NAME.findall(Path(path).read_bytes())}
    # Some tables of the compiler hold a processor's builtins without their prefix.
    bare = {match.decode() for path in (library, dpcpp) for match in BARE.findall(Path(path).read_bytes())}
    names = sorted(name for name in strings | {"__builtin_ia32_" + name for name in bare} if not GENERIC.match(name))
    x86 = ["-triple", "x86_64-linux-gnu"]
    table = declared(clang, x86, names)
    narrow = declared(clang, ["-triple", "i686-linux-gnu"], sorted(table))
    table = {name: [portable(own[0], narrow.get(name, own)[0])] for name, own in table.items()}
    rest = [name for name in names if name in strings]
    spir = ["-triple", "spir64-unknown-unknown", "-aux-triple", "x86_64-linux-gnu", "-fsycl-is-device", "-fdeclare-spirv-builtins"]
    for compiler, flags in ((clang, ["-triple", "nvptx64-nvidia-cuda"]), (clang, ["-triple", "amdgcn-amd-amdhsa"])):
        table = declared(compiler, flags, rest) | table
    table = declared(dpcpp, x86, [name for name in names if name not in table]) | table
    words = {word.decode() for word in re.findall(rb"(?<=\0)[A-Za-z][A-Za-z0-9_]{2,50}(?=\0)", Path(dpcpp).read_bytes())}
    instructions = {("__spirv_" if word[0].isupper() else "__spirv_ocl_") + word for word in words}
    for header in Path(dpcpp).parents[2].glob("include/sycl/**/*.hpp"):
        instructions.update(re.findall(r"__spirv_\w+", header.read_text(errors="replace")))
    table = declared(dpcpp, spir, sorted(instructions | {name for name in rest if "spirv" in name})) | table
    groups: defaultdict[tuple[str, ...], list[str]] = defaultdict(list)
    for name, overloads in sorted(table.items()):
        groups[tuple(overloads)].append(name)
    print("# Made by record_builtins.py. Each line has names, a colon, and their overloads: a result, then parameters.")
    for overloads, members in groups.items():
        print(f" {' '.join(members)} : {'; '.join(overloads)}")


if __name__ == "__main__":
    main()

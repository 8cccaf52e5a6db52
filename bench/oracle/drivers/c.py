"""Prints the oracle of a C or C++ repository, from libclang. The format is described in ../truth/truth.go.

    python3 c.py ROOT FILE... -- FLAG...

Files and flags are relative to the root. Headers count as far as the files include them. Constructors and
operators are not asked about.
"""
import ctypes
import functools
import json
import os
import sys
from collections import defaultdict

from clang import cindex
from clang.cindex import CursorKind

os.chdir(sys.argv[1])
sources, flags = sys.argv[2:sys.argv.index("--")], sys.argv[sys.argv.index("--") + 1:]
clang = cindex.conf.lib


class Ranges(ctypes.Structure):
    _fields_ = [("count", ctypes.c_uint), ("ranges", ctypes.POINTER(cindex.SourceRange))]


clang.clang_getSkippedRanges.argtypes = [cindex.TranslationUnit, cindex.File]
clang.clang_getSkippedRanges.restype = ctypes.POINTER(Ranges)
clang.clang_getOverriddenCursors.argtypes = [cindex.Cursor, ctypes.c_void_p, ctypes.c_void_p]
clang.clang_getFileLocation.argtypes = [cindex.SourceLocation] + [ctypes.c_void_p] * 4


@functools.cache
def text(file):
    with open(file, "rb") as source:
        return source.read()


def written(cursor):
    """Returns a cursor's place, and whether its name stands there and not in a macro's body."""
    file, line, offset = cindex.c_object_p(), ctypes.c_uint(), ctypes.c_uint()
    clang.clang_getFileLocation(cursor.location, ctypes.byref(file), ctypes.byref(line), None, ctypes.byref(offset))
    name = os.path.normpath(cindex.File(file).name)
    spelling = cursor.spelling.encode()
    after = text(name)[offset.value + len(spelling):][:1]
    return f"{name}:{line.value}", text(name).startswith(spelling, offset.value) and not (after.isalnum() or after == b"_")


def is_ours(cursor):
    return cursor is not None and cursor.location.file is not None and not os.path.isabs(cursor.location.file.name)


FUNCTIONS = CursorKind.FUNCTION_DECL, CursorKind.CXX_METHOD, CursorKind.FUNCTION_TEMPLATE
CLASSES = CursorKind.CLASS_DECL, CursorKind.STRUCT_DECL, CursorKind.CLASS_TEMPLATE, CursorKind.CLASS_TEMPLATE_PARTIAL_SPECIALIZATION
definitions, exported, uses, skipped, bodies, unresolved = {}, defaultdict(set), set(), {}, set(), set()


def define(cursor):
    at, is_written = written(cursor)
    key = f"{at} {cursor.spelling}"
    if key not in definitions:
        parent = cursor.semantic_parent
        owner = parent.spelling if parent is not None and parent.kind in CLASSES else ""
        definitions[key] = dict(id=key, at=at if is_written else "", name=cursor.spelling, owner=owner, calls=[], mentions=[], overrides=overridden(cursor))
    return key


def overridden(method):
    """Returns the USRs of the methods that one overrides."""
    above, count = ctypes.POINTER(cindex.Cursor)(), ctypes.c_uint()
    clang.clang_getOverriddenCursors(method, ctypes.byref(above), ctypes.byref(count))
    return [base.get_usr() for base in above[:count.value]]


def visit(cursor, is_callee):
    if cursor.kind in FUNCTIONS and (cursor.is_definition() or cursor.is_pure_virtual_method()) and cursor.linkage == cindex.LinkageKind.EXTERNAL:
        exported[cursor.get_usr()].add(define(cursor))
    elif cursor.kind in (CursorKind.DECL_REF_EXPR, CursorKind.MEMBER_REF_EXPR) and cursor.location.file is not None:
        meant = cursor.referenced
        if meant is None or meant.kind == CursorKind.OVERLOADED_DECL_REF:  # It depends on a template's argument.
            bodies.add((os.path.normpath(cursor.location.file.name), cursor.extent.end.line))
        elif meant.kind in FUNCTIONS and cursor.spelling and not cursor.spelling.startswith("operator"):
            at, is_written = written(cursor)
            body = meant if meant.is_pure_virtual_method() else meant.get_definition()
            uses.add((define(body) if is_ours(body) else "", meant.get_usr(), cursor.spelling, at, is_callee and is_written))
    passes_on = is_callee and cursor.kind in (CursorKind.UNEXPOSED_EXPR, CursorKind.PAREN_EXPR)
    for i, child in enumerate(cursor.get_children()):
        visit(child, i == 0 and (passes_on or cursor.kind == CursorKind.CALL_EXPR))


index, seen = cindex.Index.create(), set()
for source in sources:
    unit = index.parse(source, flags + ["-w", "-ferror-limit=0"], options=cindex.TranslationUnit.PARSE_DETAILED_PROCESSING_RECORD)
    if errors := [d for d in unit.diagnostics if d.severity >= d.Error]:
        print(f"left out {source}: {errors[0].spelling}", file=sys.stderr)
        continue
    for name in {source} | {i.include.name for i in unit.get_includes() if not os.path.isabs(i.include.name)}:
        found = clang.clang_getSkippedRanges(unit, unit.get_file(name)).contents
        lines = {line for r in found.ranges[:found.count] for line in range(r.start.line, r.end.line + 1)}
        name = os.path.normpath(name)
        skipped[name] = skipped.get(name, lines) & lines
    for cursor in filter(is_ours, unit.cursor.get_children()):
        file = os.path.normpath(cursor.location.file.name)
        if (key := (file, cursor.location.offset, cursor.kind, cursor.spelling, cursor.is_definition())) in seen:
            continue
        seen.add(key)
        if cursor.kind == CursorKind.MACRO_DEFINITION:
            bodies.update((file, line) for line in range(cursor.extent.start.line, cursor.extent.end.line + 1))
        elif cursor.kind == CursorKind.MACRO_INSTANTIATION:
            macro, at = cursor.referenced, written(cursor)[0]
            # A macro may stand for a function of its name on another platform, or drop its arguments.
            unresolved.update((at, token.spelling) for token in cursor.get_tokens() if token.kind == cindex.TokenKind.IDENTIFIER)
            if is_ours(macro) and text(macro.location.file.name)[macro.location.offset + len(macro.spelling):][:1] == b"(":
                uses.add((define(macro), "", macro.spelling, at, True))
        else:
            visit(cursor, False)

for key, usr, name, at, is_call in sorted(uses):
    keys = [key] if key else list(exported[usr])
    if len(keys) == 1:
        definitions[keys[0]]["calls" if is_call else "mentions"].append(at)
    elif keys:  # Only the linker's command line says which one is meant.
        unresolved.add((at, name))
for d in definitions.values():
    d["overrides"] = [key for usr in d["overrides"] for key in exported[usr]]
unseen = bodies | {(file, line) for file, lines in skipped.items() for line in lines}
json.dump(dict(
    compiler="libclang", files=list(skipped), definitions=list(definitions.values()),
    unresolved=[dict(at=at, name=name) for at, name in sorted(unresolved)] + [dict(at=f"{file}:{line}") for file, line in sorted(unseen)],
), sys.stdout)

"""Prints the oracle of a Rust repository, from rust-analyzer's index. The format is described in ../truth/truth.go.

    rust-analyzer scip ROOT --output INDEX && python3 rust.py ROOT INDEX
"""
import json
import re
import sys
from collections import defaultdict
from pathlib import Path


def varint(data, at):
    value = shift = 0
    while True:
        value, shift, at = value | (data[at] & 127) << shift, shift + 7, at + 1
        if data[at - 1] < 128:
            return value, at


def fields(data):
    """Returns the values of a protocol buffer's fields, by number."""
    found, at = defaultdict(list), 0
    while at < len(data):
        key, at = varint(data, at)
        value, at = varint(data, at)
        if key & 7 == 2:
            value, at = data[at:at + value], at + value
        found[key >> 3].append(value)
    return found


def packed(data):
    at = 0
    while at < len(data):
        value, at = varint(data, at)
        yield value


DOCUMENTS, PATH, OCCURRENCES, RANGE, SYMBOL, ROLES = 2, 1, 2, 1, 2, 3
MEMBER = re.compile(r"impl#\[(.*?)\](?:\[(.*)\])?[^\]]*$|(\w+)#\w+\(\)\.$")


def bare(written):
    """Returns a type's name without references, paths, arguments and further bounds."""
    match = re.search(r"(\w+)$", re.split(r"<| \+", (written or "").strip("`"))[0])
    return match[1] if match else ""


root = Path(sys.argv[1]).resolve()
files, defined, uses, unresolved = [], defaultdict(list), [], []
for document in map(fields, fields(Path(sys.argv[2]).read_bytes())[DOCUMENTS]):
    file = str((root / document[PATH][0].decode()).resolve().relative_to(root))
    lines, known = (root / file).read_bytes().split(b"\n"), set()
    files.append(file)
    for occurrence in map(fields, document[OCCURRENCES]):
        line, start, *end = packed(occurrence[RANGE][0])
        symbol, at = b"".join(occurrence[SYMBOL]).decode(), f"{file}:{line + 1}"
        name, after = lines[line][start:end[-1]].decode(errors="replace"), lines[line][end[-1]:]
        known.add((line, start))
        if len(end) > 1 or not symbol.endswith(("().", "!")):
            continue
        if not sum(occurrence[ROLES]) & 1:
            uses.append((symbol, at, name, bool(re.match(rb"\s*(\(|::<.*>\(|!)", after))))
            continue
        member = MEMBER.search(symbol)
        owner, trait = (bare(member[1] or member[3]), bare(member[2])) if member else ("", "")
        is_written = re.search(rb"(fn|macro_rules!)\s+$", lines[line][:start])
        defined[symbol].append(dict(id=f"{at} {symbol}", at=at if is_written else "", name=name, owner=owner, calls=[], mentions=[],
                                    overrides=[f"{trait}#{name}"] if trait else []))
    for line, text in enumerate(lines):
        unresolved += [dict(at=f"{file}:{line + 1}", name=word[0].decode())
                       for word in re.finditer(rb"[A-Za-z_]\w*", text) if (line, word.start()) not in known and not text.lstrip().startswith(b"//")]

# A trait's method stands for all of that name, since the index does not say which trait an impl block names.
traits = {}
for symbol, at, name, is_call in uses:
    if (member := MEMBER.search(symbol)) and member[3]:
        key = f"{member[3]}#{name}"
        traits.setdefault(key, dict(id=key, name=name, calls=[]))["calls"].append(at)
    # Tests and examples are crates of one package, so their symbols may be equal.
    found = defined.get(symbol, [])
    found = [d for d in found if d["id"].split(":")[0] == at.split(":")[0]] or found
    if len(found) == 1:
        found[0]["calls" if is_call else "mentions"].append(at)
    elif found:
        unresolved.append(dict(at=at, name=name))
definitions = [d for found in defined.values() for d in found]
for d in definitions:
    d["overrides"] += [base["id"] for key in d["overrides"] for symbol in defined if symbol.endswith(f"{key}().") for base in defined[symbol]]
json.dump(dict(compiler="rust-analyzer", files=files, definitions=definitions + list(traits.values()), unresolved=unresolved), sys.stdout)

"""Prints the oracle of a Python repository, from pyright's language server. The format is described in ../truth/truth.go.

    python3 python.py PYRIGHT_LANGSERVER ROOT
"""
import ast
import json
import subprocess
import sys
from pathlib import Path
from urllib.parse import unquote, urlparse

FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef)
root = Path(sys.argv[2]).resolve()
server = subprocess.Popen([sys.argv[1], "--stdio"], stdin=subprocess.PIPE, stdout=subprocess.PIPE)


def send(**message):
    body = json.dumps({"jsonrpc": "2.0", **message}).encode()
    server.stdin.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
    server.stdin.flush()


def request(method, **params):
    send(id="ours", method=method, params=params)
    while True:
        length = int(server.stdout.readline().split(b":")[1])
        while server.stdout.readline().strip():
            pass
        message = json.loads(server.stdout.read(length))
        if "method" not in message:
            return message.get("result")
        if "id" in message:
            send(id=message["id"], result=None)


def declarations(file, line, column):
    """Returns the places where the name that ends at a column is declared."""
    before = lines[file][line - 1][:column].decode()
    position = {"line": line - 1, "character": len(before.encode("utf-16-le")) // 2 - 1}
    found = request("textDocument/definition", textDocument={"uri": (root / file).as_uri()}, position=position) or []
    return [(unquote(urlparse(d["uri"]).path).removeprefix(f"{root}/"), d["range"]["start"]["line"] + 1) for d in found]


def name_of(node):
    return node.attr if isinstance(node, ast.Attribute) else getattr(node, "id", None)


trees, lines = {}, {}
for path in sorted(root.rglob("*.py")):
    file = str(path.relative_to(root))
    try:
        trees[file], lines[file] = ast.parse(path.read_bytes()), path.read_bytes().splitlines()
    except SyntaxError:
        continue

request("initialize", processId=None, rootUri=root.as_uri(), workspaceFolders=[{"uri": root.as_uri(), "name": "root"}], capabilities={})
send(method="initialized", params={})
send(method="workspace/didChangeConfiguration", params={"settings": {"python": {"analysis": {"autoSearchPaths": True}}}})

definitions, classes, parameters = {}, {}, set()
for file, tree in trees.items():
    for parent in ast.walk(tree):
        for node in ast.iter_child_nodes(parent):
            node.holder = parent if isinstance(parent, (ast.ClassDef, *FUNCTIONS)) else getattr(parent, "holder", None)
            if isinstance(node, ast.arg):
                parameters.add((file, node.lineno, node.arg))
            if isinstance(node, (ast.ClassDef, *FUNCTIONS)):
                at, owner = f"{file}:{node.lineno}", node.holder.name if isinstance(node.holder, ast.ClassDef) else ""
                node.definition = dict(id=at, at=at, name=node.name, owner=owner, overrides=[], calls=[], mentions=[])
                definitions[file, node.lineno] = node.definition
            if isinstance(node, ast.ClassDef):
                classes[file, node.lineno] = node

names = {definition["name"] for definition in definitions.values()}
unresolved, imports = [], []
for file, tree in trees.items():
    # The server knows nothing of a file that is not open until it has listed the workspace.
    document = dict(uri=(root / file).as_uri(), languageId="python", version=1, text=(root / file).read_text("utf-8-sig"))
    send(method="textDocument/didOpen", params={"textDocument": document})
    callees = {node.func for node in ast.walk(tree) if isinstance(node, ast.Call)}
    callees |= {node.value for node in callees if isinstance(node, ast.Subscript)}
    for node in ast.walk(tree):
        name = name_of(node)
        if name and (node in callees or name in names):
            at, found = f"{file}:{node.end_lineno}", declarations(file, node.end_lineno, node.end_col_offset)
            ours = [definitions[place] for place in found if place in definitions and (*place, name) not in parameters]
            if not found:
                unresolved.append(dict(at=at, name=name))
            for definition in ours:
                is_call = node in callees and (definition["name"] == name or len(ours) == 1)
                definition["calls" if is_call else "mentions"].append(at)
        ends = []
        if isinstance(node, ast.Import):
            ends = [(alias.name, alias.lineno, alias.col_offset + len(alias.name), True) for alias in node.names]
        elif isinstance(node, ast.ImportFrom):
            module = "." * node.level + (node.module or "")
            ends = [(module, node.lineno, lines[file][node.lineno - 1].index(module.encode(), node.col_offset + 4) + len(module), True)]
            ends += [(alias.name, alias.lineno, alias.col_offset + len(alias.name), False) for alias in node.names]
        for module, line, column, is_module in ends:
            found = [f for f, first in declarations(file, line, column) if f in trees and first == 1 and (f, 1) not in definitions]
            found = [f for f in found if is_module or module in (Path(f).stem, Path(f).parent.name)]
            if found or is_module:
                imports.append(dict(at=f"{file}:{line}", start=f"{file}:{node.lineno}", module=module, file=found[0] if found else ""))


def methods(node):
    return {member.name: member.definition for member in node.body if isinstance(member, FUNCTIONS)}


def ancestors(node, seen):
    for base in node.resolved:
        if base not in seen:
            seen.append(base)
            ancestors(base, seen)
    return seen


for (file, _), node in classes.items():
    node.named = [base.value if isinstance(base, ast.Subscript) else base for base in node.bases]
    places = [place for base in node.named if name_of(base) for place in declarations(file, base.end_lineno, base.end_col_offset)]
    node.resolved = [classes[place] for place in places if place in classes]
protocols = [node for node in classes.values() if "Protocol" in map(name_of, node.named)]
for node in classes.values():
    own = methods(node)
    for base in ancestors(node, []) + [p for p in protocols if p is not node and methods(p).keys() <= own.keys()]:
        for name in own.keys() & methods(base).keys():
            own[name]["overrides"].append(methods(base)[name]["id"])
    for constructor in ("__init__", "__new__"):  # A call of a class runs these, and the other way round.
        for method in [methods(base)[constructor] for base in [node, *ancestors(node, [])] if constructor in methods(base)]:
            method["mentions"] += node.definition["calls"]
        node.definition["mentions"] += own.get(constructor, {}).get("calls", [])

server.terminate()
json.dump(dict(compiler="pyright", files=list(trees), definitions=list(definitions.values()), unresolved=unresolved, imports=imports), sys.stdout)

"""Lifting functions out of an adapter's source, so that a script makes the very same call."""

import ast
from collections.abc import Iterable
from pathlib import Path


class _Untyped(ast.NodeTransformer):
    def visit_FunctionDef(self, node: ast.FunctionDef) -> ast.FunctionDef:
        node.returns = None
        for argument in ast.walk(node.args):
            if isinstance(argument, ast.arg):
                argument.annotation = None
        return node


class Excerpt:
    """Definitions, with the imports and helpers that they use."""

    def __init__(self) -> None:
        self.imports: dict[str, None] = {}
        self.definitions: dict[str, None] = {}

    def add(self, path: Path, names: Iterable[str]) -> None:
        body = _Untyped().visit(ast.parse(path.read_bytes())).body
        wanted = set(names)
        # A call made at import is a switch that a user of the framework would set too.
        kept = [n for n in body if isinstance(n, ast.Expr) and isinstance(n.value, ast.Call)]
        while True:
            wanted |= {n.id for node in kept for n in ast.walk(node) if isinstance(n, ast.Name)}
            more = [node for node in body if node not in kept and _defines(node) & wanted]
            if not more:
                break
            kept += more
        for node in body:
            if isinstance(node, ast.Import | ast.ImportFrom):
                self._add_import(path, node, wanted)
            elif node in kept:
                self.definitions[ast.unparse(node)] = None

    def _add_import(self, path: Path, node: ast.Import | ast.ImportFrom, wanted: set[str]) -> None:
        node.names = [a for a in node.names if (a.asname or a.name.split(".")[0]) in wanted]
        if not node.names:
            return
        if isinstance(node, ast.ImportFrom) and node.level and node.module:
            sibling = path.parents[node.level - 1].joinpath(*node.module.split("."))
            self.add(sibling.with_suffix(".py"), [alias.name for alias in node.names])
        else:
            self.imports[ast.unparse(node)] = None


def _defines(node: ast.stmt) -> set[str]:
    if isinstance(node, ast.FunctionDef | ast.ClassDef):
        return {node.name}
    if isinstance(node, ast.Assign | ast.AnnAssign):
        targets = node.targets if isinstance(node, ast.Assign) else [node.target]
        return {target.id for target in targets if isinstance(target, ast.Name)}
    return set()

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


class _Flattened(ast.NodeTransformer):
    """`eager.topk`, where `eager` is a sibling module, becomes `eager_topk`."""

    def __init__(self, body: list[ast.stmt]) -> None:
        imports = (n for n in body if isinstance(n, ast.ImportFrom) and n.level and not n.module)
        self.modules = {a.asname or a.name: a.name for node in imports for a in node.names}
        self.origins: dict[str, tuple[str, str]] = {}

    def visit_Attribute(self, node: ast.Attribute) -> ast.AST:
        if not (isinstance(node.value, ast.Name) and node.value.id in self.modules):
            return self.generic_visit(node)
        name = f"{node.value.id}_{node.attr}"
        self.origins[name] = self.modules[node.value.id], node.attr
        return ast.Name(name, ast.Load())


class Excerpt:
    """Definitions, with the imports and helpers that they use."""

    def __init__(self) -> None:
        self.imports: dict[str, None] = {}
        self.preparations: dict[str, None] = {}
        """Statements that must come before the imports of frameworks."""
        self.definitions: dict[str, None] = {}

    def add(self, path: Path, names: Iterable[str], renamed: str | None = None) -> None:
        """With `renamed`, the one definition that is named goes by that instead."""
        tree = _Untyped().visit(ast.parse(path.read_bytes()))
        flattened = _Flattened(tree.body)
        body, wanted = flattened.visit(tree).body, set(names)
        own = wanted.copy()
        # A call made at import is a switch that a user of the framework would set too.
        kept = [n for n in body if isinstance(n, ast.Expr) and isinstance(n.value, ast.Call)]
        while True:
            wanted |= {n.id for node in kept for n in ast.walk(node) if isinstance(n, ast.Name)}
            more = [node for node in body if node not in kept and _defines(node) & wanted]
            if not more:
                break
            kept += more
        # What stands before an import may be there to prepare for it.
        last = max((n.lineno for n in body if _is_foreign_import(n)), default=0)
        self.preparations |= {ast.unparse(n): None for n in kept if n.lineno < last}
        kept = [node for node in kept if node.lineno > last]
        for name, (module, original) in flattened.origins.items():
            if name in wanted:
                self.add(path.with_name(f"{module}.py"), [original], name)
        for node in body:
            if renamed and isinstance(node, ast.FunctionDef) and node.name in own:
                node.name = renamed
            if isinstance(node, ast.Import | ast.ImportFrom):
                self._add_import(path, node, wanted)
            elif node in kept:
                self.definitions[ast.unparse(node)] = None

    def _add_import(self, path: Path, node: ast.Import | ast.ImportFrom, wanted: set[str]) -> None:
        if isinstance(node, ast.ImportFrom) and node.level and node.names[0].name == "*":
            node.names = [ast.alias(name) for name in sorted(wanted)]
        node.names = [a for a in node.names if (a.asname or a.name.split(".")[0]) in wanted]
        if not node.names:
            return
        if isinstance(node, ast.ImportFrom) and node.level and node.module:
            sibling = path.parents[node.level - 1].joinpath(*node.module.split("."))
            self.add(sibling.with_suffix(".py"), [alias.name for alias in node.names])
        else:
            self.imports[ast.unparse(node)] = None


def _is_foreign_import(node: ast.stmt) -> bool:
    return isinstance(node, ast.Import) or (isinstance(node, ast.ImportFrom) and not node.level)


def _defines(node: ast.stmt) -> set[str]:
    if isinstance(node, ast.FunctionDef | ast.ClassDef):
        return {node.name}
    if isinstance(node, ast.Assign | ast.AnnAssign):
        targets = node.targets if isinstance(node, ast.Assign) else [node.target]
        return {target.id for target in targets if isinstance(target, ast.Name)}
    return set()

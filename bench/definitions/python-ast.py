"""Reads file paths from stdin, and prints the definitions that Python's own parser finds in them."""
import ast
import json
import sys

DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)


def definitions(path):
    with open(path, "rb") as source:
        tree = ast.parse(source.read())
    for node in ast.walk(tree):
        if isinstance(node, DEFINITIONS):
            start = min(each.lineno for each in [node, *node.decorator_list])
            yield f"{node.name} {start}-{node.end_lineno}"


found = {}
for path in json.load(sys.stdin):
    try:
        found[path] = list(definitions(path))
    except SyntaxError as error:
        print(f"left out, as this Python refuses it: {path}: {error.msg}", file=sys.stderr)
json.dump(found, sys.stdout)

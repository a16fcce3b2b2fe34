"""Compiles standard input without running it, and reports its first syntax error as line:column: message."""

import ast
import re
import sys

OUTDATED = 3
UNDECIDED = 4
CLOSERS = {"'('": ")", "'['": "]", "'{'": "}"}

# Lines that a Python before the given version may reject although they are valid.
NEWER_SYNTAX = [
    ((3, 8), r":=|[(,]\s*/\s*[,)]"),
    ((3, 10), r"^\s*(match|case)\b.*[:(\[{]|^\s*(async\s+)?with\s*\(|\bas\s+\w+,?\s*$"),
    ((3, 11), r"^\s*except\s*\*|[\[:,]\s*\*\w"),
    ((3, 12), r"^\s*type\s+\w|\b(def|class)\s+\w+\s*\["),
    ((3, 14), r"\b([tT][rR]?|[rR][tT])[\"']|^\s*except\b[^(]*,"),
    ((3, 15), r"^\s*lazy\s|[\[({]\s*\*.*\bfor\b"),
]
# From 3.12 on, the fields of an f-string may hold quotes, backslashes and line breaks. The grammar knows that.
F_STRING = r"\b([fF][rR]?|[rR][fF])[\"'].*\{|f-string"

source = sys.stdin.buffer.read().decode()
try:
    compile(source, "<edit>", "exec", getattr(ast, "PyCF_ALLOW_TOP_LEVEL_AWAIT", 0), dont_inherit=True)
except SyntaxError as error:
    number = error.lineno or 1
    line = "".join(source.split("\n")[number - 1 : number])
    evidence = "" if isinstance(error, IndentationError) or "single '}'" in error.msg else line + "\n" + error.msg
    if any(sys.version_info < version and re.search(pattern, evidence) for version, pattern in NEWER_SYNTAX):
        sys.exit(OUTDATED)
    if sys.version_info < (3, 12) and re.search(F_STRING, evidence):
        sys.exit(UNDECIDED)
    closer = CLOSERS.get(error.msg.replace(" was never closed", ""))
    message = error.msg + ("; missing " + closer if closer else "")
    column = len(line[: max(error.offset or 1, 1) - 1].encode()) + 1
    sys.stderr.buffer.write("{}:{}: {}\n".format(number, column, message).encode())
    sys.exit(1)

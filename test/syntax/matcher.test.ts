import { describe, expect, test } from "vitest";
import { Query } from "web-tree-sitter";
import { extract } from "../../src/syntax/extract.js";
import { spell } from "../../src/syntax/flow-facts.js";
import { readCheckedNodes } from "../../src/syntax/query/layout-check.js";
import { Matcher } from "../../src/syntax/query/matcher.js";
import { fixture, withoutMarkers } from "../support/fixture.js";
import { grammarOf, languages, runtime } from "../support/grammars.js";

const javascript = grammarOf("javascript");
const SOURCE = `
// first
// second
function plain(a, /* why */ b, c) { return; }
async function* late() { await f(a, "é😀", g(1), h); }
let x = 1, y;
export { x, y as z };
if (x === x) y = [1, 2]; else if (x === y) f();
new Thing;
let broken = @;
`;

const described = (captures) => captures.sort().join(" ");
const distinct = (matches) => [...new Set(matches)].sort();

function ourMatches(query) {
  const matcher = new Matcher(javascript.treeSitter, query);
  const found = [];
  javascript.withTree(SOURCE, (root) => {
    const tree = javascript.flatten(root, SOURCE);
    matcher.run(tree, ({ captures, nodes, length }) => {
      const named = (node, at) => `${matcher.captureNames[captures[at]]}:${tree.start(node)}-${tree.end(node)}`;
      found.push(described(nodes.slice(0, length).map(named)));
    });
  });
  return distinct(found);
}

function treeSittersMatches(query) {
  const named = ({ name, node }) => `${name}:${node.startIndex}-${node.endIndex}`;
  return javascript.withTree(SOURCE, (root) => {
    const matches = new Query(javascript.treeSitter, query).matches(root);
    return distinct(matches.map(({ captures }) => described(captures.map(named))));
  });
}

test.each([
  "(identifier) @name",
  '"async" @token',
  "(ERROR) @error",
  "(arguments (_) @named)",
  "(arguments _ @any)",
  "(_ name: (_) @name) @holder",
  "(arguments . (_) @first)",
  "(arguments (_) @last .)",
  "(array (number) @a . (number) @b)",
  "(formal_parameters (_) @a . (_) @b (#set! comments))",
  "(arguments (identifier) @a (_) @b)",
  "(export_specifier name: (_) @name !alias)",
  "(variable_declarator name: (_) @name value: (_)? @value)",
  "(new_expression arguments: (_)? @arguments) @new",
  "(program . (comment)+ @doc . (function_declaration) @function)",
  "(array (number)* @item) @list",
  "((comment) @doc . (function_declaration) @function)",
  '[(number) (string) "else"] @literal',
  "(call_expression arguments: (arguments [(string) @text (call_expression function: (_) @callee)])) @call",
  "(arguments (expression) @value)",
  "(primary_expression/identifier) @value",
  '((identifier) @name (#eq? @name "x"))',
  '((identifier) @name (#not-eq? @name "x"))',
  "(binary_expression left: (_) @left right: (_) @right (#eq? @left @right))",
  '((string) @text (#match? @text "^\\"\\\\S+\\"$"))',
  '((identifier) @name (#not-match? @name "^[a-z]$"))',
  '((identifier) @name (#any-of? @name "a" "b"))',
  '((identifier) @name (#not-any-of? @name "a" "b")) ; a comment with a (bracket',
  '(variable_declarator value: (_)? @value (#not-match? @value "1")) @declared',
])("%s matches as in tree-sitter", (query) => {
  const expected = treeSittersMatches(query);
  expect(expected).not.toEqual([]);
  expect(ourMatches(query)).toEqual(expected);
});

test.each([
  ["(formal_parameters (_) @a)", 3],
  ["(formal_parameters (_) @a . (_) @b)", 2],
  ["(program . (function_declaration) @first)", 1],
  ['((formal_parameters) @all (#match? @all "why"))', 0],
  ['((formal_parameters) @all (#match? @all "why") (#set! comments))', 1],
])("%s sees comments only if it asks to", (query, count) => {
  expect(ourMatches(query)).toHaveLength(count);
});

test.each([
  ["(identifer) @a", 'the grammar has no node type "identifer"'],
  ['"fn" @a', 'the grammar has no token "fn"'],
  ["(pair kee: (_)) @a", 'the grammar has no field "kee"'],
  ["(pair (string) @a", "a bracket is never closed"],
  ["(pair) @a)\n(array)", ") is out of place in: (pair) @a)"],
  ['((pair) @a (#eq? @b "x"))', "#eq? names @b, which its pattern does not capture"],
  ["((pair) @a (#match? @a))", "#match? takes a capture and what to compare it with"],
  ['((pair) @a (#lua-match? @a "x"))', "there is no predicate #lua-match?"],
])("%s is refused with its cause", (query, cause) => {
  expect(() => new Matcher(javascript.treeSitter, query)).toThrow(cause);
});

// Only tree-sitter knows which children a node can have.
test.for(languages.names)("no pattern of %s is impossible in its grammar", (name, { skip }) => {
  const grammar = grammarOf(name) ?? skip();
  expect(new Query(grammar.treeSitter, grammar.language.query).patternCount()).toBeGreaterThan(0);
});

function* nodesByCursor(cursor, parent = 0, counter = { next: 0 }) {
  const node = counter.next++;
  const { nodeTypeId, currentFieldId, startIndex, endIndex, currentNode } = cursor;
  yield [parent, nodeTypeId, currentFieldId, startIndex, endIndex, currentNode.isNamed && !currentNode.isExtra];
  if (!cursor.gotoFirstChild()) return;
  do yield* nodesByCursor(cursor, node, counter);
  while (cursor.gotoNextSibling());
  cursor.gotoParent();
}

test.for(languages.names)("the flat tree of %s has the nodes that tree-sitter's cursor gives", (name, { skip }) => {
  const grammar = grammarOf(name) ?? skip();
  const whole = Object.values(withoutMarkers(fixture(`languages/${name}`)).files).join("\n");
  const broken = whole.replace(/[)}:](?=\s[a-m])/g, "é😀");
  for (const text of [whole, broken, `${" ".repeat(300)}${whole.slice(0, whole.length / 2)}`, ""]) {
    grammar.withTree(text, (root, parsed) => {
      const tree = grammar.flatten(root, parsed);
      const columns = ["parent", "type", "field", "start", "end", "isSubstantial"];
      const flat = Array.from({ length: tree.size }, (_, node) => columns.map((column) => tree[column](node)));
      expect(flat).toEqual([...nodesByCursor(root.walk())]);
    });
  }
});

test("a tree whose layout in memory is not the expected one is refused", () => {
  // No real build can be made to differ, so its words are shifted by one.
  const shifted = { ...runtime, HEAPU32: runtime.HEAPU32.subarray(1) };
  grammarOf("go").withTree("package a\nfunc f() { g(1) }\n", (root) => {
    const unchecked = Object.create(root, { tree: { value: Object.create(root.tree) } });
    unchecked.tree.language = Object.create(root.tree.language);
    expect(() => readCheckedNodes(shifted, unchecked, { add: () => 1 })).toThrow("in an unknown way");
  });
});

describe("matches that tree-sitter's own engine loses", () => {
  test("each of several names under one field is declared", () => {
    const { flow } = extract(grammarOf("go"), "package a\nfunc f() { var j, k int; use(j, k) }\n").facts;
    expect(flow.places.filter(({ kind }) => kind === "local").map(({ name }) => name)).toEqual(["j", "k"]);
  });

  test("an anchor holds before a predicate", () => {
    const { flow } = extract(grammarOf("elixir"), "def run(mod, conn), do: mod.call(conn.body)\n").facts;
    expect(flow.calls.map(({ callee }) => spell(flow, callee))).toEqual(["mod.call"]);
  });
});

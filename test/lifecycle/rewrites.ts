// Rewrites that keep a program's meaning. Each is offered every node, and gives its new text or nothing.
// `text` renders a node with the rewrites inside it applied, and `fresh` gives an unused name.
const SCRIPTS = ["javascript", "typescript", "tsx"];

const field = (node, name) => node.childForFieldName(name);
const isCall = ({ type }) => ["call_expression", "new_expression", "call"].includes(type);
const isInBlock = ({ parent }) => ["statement_block", "block"].includes(parent?.type);
const isFunction = ({ type }) => /function|method_definition|func_literal|lambda/.test(type);
const has = (node, ...types) => node.descendantsOfType(types).length > 0;
const isArgument = ({ parent }) => ["arguments", "argument_list"].includes(parent?.type);
const statementsAfter = (node) => node.parent.namedChildren.filter(({ startIndex }) => startIndex >= node.endIndex);
const elseOf = (node, text) => {
  const other = field(node, "alternative");
  return other ? text(other.type === "else_clause" ? other.lastNamedChild : other) : "{}";
};

/** A call, or a plain argument of one. Neither a module's name nor the call of a `go` or `defer` may be wrapped. */
function isOperand(node) {
  if (/^(require|import|super)\(/.test(isArgument(node) ? node.parent.parent.text : node.text)) return false;
  if (["go_statement", "defer_statement", "decorator"].includes(node.parent?.type)) return false;
  return (
    isCall(node) || (isArgument(node) && /^(identifier|string|arrow_function|true|member_expression)$/.test(node.type))
  );
}

/** The part of a statement that is evaluated first, or a literal that it passes on. */
function hoistable(statement) {
  if (statement.type === "if_statement") return field(statement, "condition").firstNamedChild;
  const expression = ["expression_statement", "return_statement"].includes(statement.type) && statement.firstNamedChild;
  if (!expression) return undefined;
  if (expression.type === "await_expression") return expression.firstNamedChild;
  if (statement.type === "return_statement") return expression;
  if (expression.type !== "call_expression") return undefined;
  const receiver = field(field(expression, "function"), "object");
  if (receiver && isCall(receiver)) return receiver;
  return field(expression, "arguments").namedChildren.findLast(({ type }) => /^(arrow_function|string)$/.test(type));
}

export const REWRITES = {
  parentheses: {
    languages: [...SCRIPTS, "python", "go"],
    apply: (node, { inner }) => isOperand(node) && `(${inner()})`,
  },
  cast: {
    languages: ["typescript", "tsx"],
    apply: (node, { inner }) => isOperand(node) && `((${inner()}) as any)`,
  },
  "an expression moved into a local": {
    languages: SCRIPTS,
    apply(node, { text, inner, fresh }) {
      const moved = isInBlock(node) && hoistable(node);
      if (!moved) return undefined;
      const name = fresh();
      return `const ${name} = ${text(moved)}; ${inner(new Map([[moved.id, name]]))}`;
    },
  },
  "an inverted if": {
    languages: [...SCRIPTS, "go"],
    apply(node, { text, language }) {
      if (node.type !== "if_statement" || field(node, "initializer")) return undefined;
      const condition = `!(${text(field(node, "condition"))})`;
      const head = language === "go" ? condition : `(${condition})`;
      return `if ${head} { ${elseOf(node, text)} } else { ${text(field(node, "consequence"))} }`;
    },
  },
  "an else in place of an early return": {
    languages: SCRIPTS,
    apply(node, { text, inner }) {
      const returns = (statement) => /^\{?\s*return\b/.test(field(statement, "consequence").text);
      const guard = node.type === "statement_block" && node.namedChildren.find((each) => each.type === "if_statement");
      if (!guard || field(guard, "alternative") || !returns(guard) || has(node, "function_declaration"))
        return undefined;
      const rest = statementsAfter(guard);
      const moved = `${text(guard)} else { ${rest.map((each) => text(each)).join("\n")}\n}`;
      return inner(new Map([[guard.id, moved], ...rest.map(({ id }) => [id, ""])]));
    },
  },
  "a switch in place of an if": {
    languages: SCRIPTS,
    apply(node, { text }) {
      if (node.type !== "if_statement" || has(node, "break_statement")) return undefined;
      const taken = `case true: ${text(field(node, "consequence"))} break;`;
      return `switch (!!${text(field(node, "condition"))}) { ${taken} default: ${elseOf(node, text)} }`;
    },
  },
  "a log line": {
    languages: [...SCRIPTS, "go", "python"],
    apply(node, { inner, language }) {
      const isSimple = language !== "python" || /^(expression|return)_statement$/.test(node.type);
      const log = { go: 'log.Println("here")', python: 'print("here")' }[language] ?? 'console.log("here")';
      return isInBlock(node) && /statement$|declaration$/.test(node.type) && isSimple && `${log}; ${inner()}`;
    },
  },
  "a body moved into a helper": {
    languages: SCRIPTS,
    apply(node, { text, inner, fresh }) {
      const body = node.type === "arrow_function" && isArgument(node) && field(node, "body");
      if (body?.type !== "statement_block") return undefined;
      const [name, isAsync] = [fresh(), node.firstChild.type === "async"];
      const helper = `const ${name} = ${isAsync ? "async " : ""}() => ${text(body)};`;
      return inner(new Map([[body.id, `{ ${helper} return ${isAsync ? "await " : ""}${name}(); }`]]));
    },
  },
  "a named function in place of an arrow": {
    languages: SCRIPTS,
    apply(node, { text, fresh }) {
      if (node.type !== "arrow_function" || has(node, "this") || !field(node, "parameters")) return undefined;
      const body = field(node, "body");
      const block = body.type === "statement_block" ? text(body) : `{ return ${text(body)}; }`;
      const head = `${node.firstChild.type === "async" ? "async " : ""}function ${fresh()}`;
      return `(${head}${text(field(node, "parameters"))} ${block})`;
    },
  },
  "a then in place of an await": {
    languages: SCRIPTS,
    apply(node, { text, inner }) {
      const isBody = node.type === "statement_block" && isFunction(node.parent);
      const wait = isBody && node.namedChildren.find((each) => each.firstNamedChild?.type === "await_expression");
      if (wait?.type !== "expression_statement" || has(node, "function_declaration")) return undefined;
      const rest = statementsAfter(wait);
      const promise = text(wait.firstNamedChild.firstNamedChild);
      const moved = `return ${promise}.then(async () => { ${rest.map((each) => text(each)).join("\n")}\n});`;
      return inner(new Map([[wait.id, moved], ...rest.map(({ id }) => [id, ""])]));
    },
  },
  "renamed variables": {
    languages: SCRIPTS,
    isEverywhere: true,
    apply({ type, text, parent }) {
      if (!/^(ctx|pi|session|host|timer|id)$/.test(text)) return undefined;
      if (type === "identifier" && !/^(this\.|private)/.test(parent.text)) return `my_${text.length}${text[0]}`;
      return type.startsWith("shorthand_property") && `${text}: my_${text.length}${text[0]}`;
    },
  },
  "another layout": {
    languages: SCRIPTS,
    apply: ({ type, parent }) =>
      ["(", ",", "."].includes(type) && !/ignore|disable|webpack/.test(parent.tree.rootNode.text) && `${type}\n`,
  },
};

/** Applies a rewrite at those of its places for which `picks` says so. */
export function rewritten(root, source, language, { apply, isEverywhere }, picks) {
  let count = 0;
  const fresh = () => `moved${++count}`;
  const text = (node, replaced = new Map()) => {
    if (replaced.has(node.id)) return replaced.get(node.id);
    const inner = (more = new Map()) => {
      const all = new Map([...replaced, ...more]);
      let [result, from] = ["", node.startIndex];
      for (const child of node.children) {
        result += source.slice(from, child.startIndex) + text(child, all);
        from = child.endIndex;
      }
      return result + source.slice(from, node.endIndex);
    };
    const own =
      (isEverywhere || picks()) && apply(node, { text: (each) => text(each, replaced), inner, fresh, language });
    return own || inner();
  };
  return source.slice(0, root.startIndex) + text(root) + source.slice(root.endIndex);
}

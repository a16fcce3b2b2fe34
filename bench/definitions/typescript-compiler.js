// The definitions that the TypeScript compiler finds in a file.
import { readFileSync } from "node:fs";
import ts from "typescript";

const isFunctionValue = (node) => node && (ts.isArrowFunction(node) || ts.isFunctionExpression(node));
const isInModule = (statement) => ts.isSourceFile(statement.parent) || ts.isModuleBlock(statement.parent);
const isMember = (node) => ts.isClassLike(node.parent) || ts.isInterfaceDeclaration(node.parent);

function boundNames(name) {
  return ts.isIdentifier(name)
    ? [name.text]
    : name.elements.flatMap((each) => (each.name ? boundNames(each.name) : []));
}

function nameOf(node) {
  if (ts.isConstructorDeclaration(node)) return "constructor";
  if (!node.name) return "default";
  if (ts.isModuleDeclaration(node) && node.body?.name) return `${node.name.text}.${nameOf(node.body)}`;
  return node.name.text ?? node.name.getText();
}

function isDefinition(node) {
  if (ts.isModuleDeclaration(node)) return !ts.isModuleDeclaration(node.parent);
  if (ts.isMethodDeclaration(node) || ts.isMethodSignature(node) || ts.isAccessor(node)) return isMember(node);
  return [
    ts.isFunctionDeclaration,
    ts.isClassDeclaration,
    ts.isConstructorDeclaration,
    ts.isPropertyDeclaration,
    ts.isInterfaceDeclaration,
    ts.isTypeAliasDeclaration,
    ts.isEnumDeclaration,
  ].some((is) => is(node));
}

export function compilerDefinitions(path) {
  const file = ts.createSourceFile(path, readFileSync(path, "utf8"), ts.ScriptTarget.Latest, true);
  const lineAt = (offset) => file.getLineAndCharacterOfPosition(offset).line + 1;
  const found = [];
  const add = (name, first, last = first) => found.push(`${name} ${lineAt(first.getStart())}-${lineAt(last.end)}`);
  const visit = (node) => {
    if (isDefinition(node)) add(nameOf(node), node);
    if (
      ts.isExportAssignment(node) &&
      (isFunctionValue(node.expression) || ts.isObjectLiteralExpression(node.expression))
    ) {
      add("default", node);
    }
    if (ts.isVariableStatement(node) && isInModule(node)) {
      const { declarations } = node.declarationList;
      for (const each of declarations) {
        const [first, last] = [declarations[0], declarations.at(-1)].map((edge) => (edge === each ? node : each));
        for (const name of boundNames(each.name)) add(name, first, last);
      }
    }
    ts.forEachChild(node, visit);
  };
  visit(file);
  return found;
}

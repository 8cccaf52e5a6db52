// Prints the oracle of a TypeScript or JavaScript repository. The format is described in ../truth/truth.go.
//
//	NODE_PATH=FOLDER_WITH_TYPESCRIPT node typescript.js ROOT [FOLDER...]
//
// Calls are taken from the folders, which are compiled as one program with the root's tsconfig.json. Imports are taken
// from the whole repository, each by its nearest tsconfig.json, as an editor does.
const ts = require("typescript");
const path = require("path");

const root = path.resolve(process.argv[2]);
const folders = process.argv.slice(3).map((folder) => path.join(root, folder) + "/");
const extensions = [".ts", ".tsx", ".mts", ".cts", ".js", ".jsx", ".mjs", ".cjs"];
const files = ts.sys.readDirectory(root, extensions, ["**/node_modules"]);
const relative = (file) => path.relative(root, file);
const inside = (file) => file.startsWith(root + "/") && !file.includes("/node_modules/");

// An installed workspace has a link to each of its packages in node_modules. The host pretends that they are there.
const packages = new Map();
for (const manifest of ts.sys.readDirectory(root, [".json"], ["**/node_modules"], ["**/package.json"])) {
  packages.set(JSON.parse(ts.sys.readFile(manifest)).name, path.dirname(manifest));
}
function linked(file) {
  const [, name, rest] = file.match(/\/node_modules\/((?:@[^/]+\/)?[^/]+)(.*)$/) ?? [];
  return packages.has(name) && file.startsWith(root + "/node_modules/") ? packages.get(name) + rest : file;
}
const links = {
  fileExists: (file) => ts.sys.fileExists(linked(file)),
  readFile: (file) => ts.sys.readFile(linked(file)),
  directoryExists: (folder) => /\/node_modules(\/@[^/]+)?\/?$/.test(folder) || ts.sys.directoryExists(linked(folder)),
  realpath: linked,
};

const configs = new Map();
function optionsIn(folder) {
  const config = ts.findConfigFile(folder, (file) => inside(file) && ts.sys.fileExists(file));
  if (!configs.has(config)) {
    const host = { ...ts.sys, ...links, readDirectory: () => [], onUnRecoverableConfigFileDiagnostic() {} };
    const found = config && ts.getParsedCommandLineOfConfigFile(config, {}, host).options;
    configs.set(config, { module: ts.ModuleKind.Preserve, target: ts.ScriptTarget.ESNext, ...found, allowJs: true });
  }
  return configs.get(config);
}

function place(node) {
  const source = node.getSourceFile();
  return `${relative(source.fileName)}:${source.getLineAndCharacterOfPosition(node.getStart()).line + 1}`;
}

const imports = [];
for (const file of files) {
  const text = ts.sys.readFile(file);
  const options = optionsIn(path.dirname(file));
  const source = ts.createSourceFile(file, text, ts.ScriptTarget.Latest, true);
  const visit = (node) => {
    const parent = node.parent;
    const isModule = ts.isStringLiteralLike(node) && (parent.moduleSpecifier === node || ts.isExternalModuleReference(parent) ||
      ts.isImportTypeNode(parent.parent) || (ts.isCallExpression(parent) && ["require", "import"].includes(parent.expression.getText())));
    if (isModule) {
      const mode = ts.getImpliedNodeFormatForFile(file, undefined, links, options);
      const target = ts.resolveModuleName(node.text, file, options, links, undefined, undefined, mode).resolvedModule?.resolvedFileName;
      const statement = ts.findAncestor(node, (n) => ts.isImportDeclaration(n) || ts.isExportDeclaration(n)) ?? node;
      imports.push({ at: place(node), start: place(statement), module: node.text, file: target && inside(target) ? relative(target) : "" });
    }
    ts.forEachChild(node, visit);
  };
  ts.forEachChild(source, visit);
}

const chosen = files.filter((file) => !folders.length || folders.some((folder) => file.startsWith(folder)));
const options = optionsIn(root);
const program = ts.createProgram(chosen, options, { ...ts.createCompilerHost(options, true), ...links });
const checker = program.getTypeChecker();
const definitions = new Map();
const unresolved = [];

const isFunction = (node) => node && (ts.isArrowFunction(node) || ts.isFunctionExpression(node) || ts.isClassExpression(node));

// isAsked says whether a declaration is a function, a method, a class or a variable at the top of its file.
function isAsked(node) {
  if (!inside(node.getSourceFile().fileName) || !node.name || !ts.isMemberName(node.name)) return false;
  if (ts.isPropertyAccessExpression(node)) return isFunction(node.parent.right);
  if (ts.isVariableDeclaration(node) && ts.isSourceFile(node.parent.parent.parent)) return true;
  return ts.isFunctionDeclaration(node) || ts.isClassDeclaration(node) || ts.isMethodDeclaration(node) ||
    ts.isMethodSignature(node) || (!ts.isParameter(node) && !ts.isBindingElement(node) && isFunction(node.initializer));
}

function ownerOf(node) {
  if (ts.isPropertyAccessExpression(node)) return node.expression.getText().match(/^(\w+)\.prototype$/)?.[1];
  return ts.isClassLike(node.parent) || ts.isInterfaceDeclaration(node.parent) ? node.parent.name?.text : undefined;
}

function inheritedFrom(node) {
  const holder = node.parent;
  if (!node.name || !ts.isMemberName(node.name)) return [];
  let bases = (holder.heritageClauses ?? []).flatMap((clause) => clause.types).map((base) => checker.getTypeAtLocation(base));
  if (ts.isObjectLiteralExpression(holder)) bases = [checker.getContextualType(holder)];
  if (ts.isPropertyAccessExpression(node)) bases = [checker.getTypeAtLocation(node.expression)];
  return bases.flatMap((base) => (base?.isUnion() ? base.types : base ?? []))
    .flatMap((base) => base.getProperty(node.name.text)?.declarations ?? []).filter((base) => base !== node);
}

function definitionOf(node) {
  if (!definitions.has(node)) {
    const definition = { id: String(definitions.size), name: node.name?.text ?? "", calls: [], mentions: [] };
    definitions.set(node, definition);
    if (isAsked(node)) Object.assign(definition, { at: place(node.name), owner: ownerOf(node) });
    definition.overrides = node.parent ? inheritedFrom(node).map((base) => definitionOf(base).id) : [];
  }
  return definitions.get(node);
}

function callOf(name) {
  let callee = ts.isPropertyAccessExpression(name.parent) && name.parent.name === name ? name.parent : name;
  while (ts.isNonNullExpression(callee.parent) || ts.isParenthesizedExpression(callee.parent)) callee = callee.parent;
  const call = callee.parent;
  if (ts.isCallOrNewExpression(call)) return call.expression === callee ? call : undefined;
  if (ts.isTaggedTemplateExpression(call)) return call.tag === callee ? call : undefined;
  return ts.isJsxOpeningLikeElement(call) && call.tagName === callee ? call : undefined;
}

function record(name) {
  const parent = name.parent;
  if (isAsked(parent) && parent.name === name) return definitionOf(parent);
  let symbol = ts.isShorthandPropertyAssignment(parent) ? checker.getShorthandAssignmentValueSymbol(parent) : checker.getSymbolAtLocation(name);
  if (symbol?.flags & ts.SymbolFlags.Alias) symbol = checker.getAliasedSymbol(symbol);
  const declarations = symbol?.declarations ?? [];
  if (!declarations.length) return unresolved.push({ at: place(name), name: name.text });
  const call = callOf(name);
  const asked = declarations.filter(isAsked);
  for (const node of call ? declarations : asked) definitionOf(node)[call ? "calls" : "mentions"].push(place(name));
  if (!call) return;

  // The name may be a copy of a function, as in `const { f } = helpers` or `export default { f }`.
  let origin = checker.getResolvedSignature(call)?.declaration;
  if (!origin && !asked.length && !declarations.every(ts.isParameter)) unresolved.push({ at: place(name), name: name.text });
  if (origin && (isFunction(origin) || ts.isConstructorDeclaration(origin))) origin = origin.parent.left ?? origin.parent;
  if (!origin || !isAsked(origin) || declarations.includes(origin)) return;
  const isCopy = !asked.length && origin.name.text === name.text &&
    declarations.every((node) => ts.isShorthandPropertyAssignment(node) || (ts.isBindingElement(node) && !ts.findAncestor(node, ts.isParameter)));
  definitionOf(origin)[isCopy ? "calls" : "mentions"].push(place(name));
}

for (const file of chosen) {
  const visit = (node) => {
    if (ts.isImportDeclaration(node) || ts.isExportDeclaration(node)) return;
    if (ts.isMemberName(node)) record(node);
    ts.forEachChild(node, visit);
  };
  visit(program.getSourceFile(file));
}
console.log(JSON.stringify({
  compiler: "TypeScript " + ts.version, files: chosen.map(relative), definitions: [...definitions.values()], unresolved, imports,
}));

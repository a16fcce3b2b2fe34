import path from "node:path";
import { namesIn } from "../toolchains/probe.js";
import { pythonEnvironment } from "../toolchains/python.js";
import { type Check, type CheckContext, valueIn } from "./check.js";

const CAUSED_ERRORS =
  /^(?:reportMissing(?:Imports|ModuleSource)|unresolved-import|missing-import|missing-source) (?![^"`]*["`]\.)/;
const INSTALLERS = { "uv.lock": "uv sync", "poetry.lock": "poetry install", "pdm.lock": "pdm install" };

const normalised = (name: string) => name.toLowerCase().replace(/[-_.]+/g, "-");

/** Skips requirements with an environment marker, which may be for another system or Python version. */
const namesOf = (requirements: unknown[]) =>
  requirements.flatMap((each) => /^([a-z\d][\w.-]*)\s*(?:[[(<>=!~@#][^;]*)?$/i.exec(String(each).trim())?.[1] ?? []);

export const pythonPackages: Check = (context) => {
  const [nearest] = context.above("pyproject.toml", "requirements.txt");
  const manifests = context
    .above("pyproject.toml", "requirements.txt")
    .filter((each) => path.dirname(each) === path.dirname(nearest ?? ""));
  const problems = manifests.map((manifest) => context.shared(manifest, () => problemsOf(context, manifest)));
  return Promise.all(problems).then((each) => each.flat());
};

async function problemsOf(context: CheckContext, manifest: string) {
  const { required, optional } = await declaredIn(manifest, context.text(manifest) ?? "");
  if (required.length + optional.length === 0) return [];
  const { environment } = context;
  const { venv, paths } = context.shared(`python ${environment.root}`, () => pythonEnvironment(environment));
  const records = paths.flatMap(namesIn).filter((name) => /\.(dist-info|egg-info|egg-link)$/.test(name));
  const installed = new Set(records.map((name) => normalised(name.replace(/-\d.*|\.[a-z]+-[a-z]+$/, ""))));
  const missing = (names: string[]) => [...new Set(names)].filter((name) => !installed.has(normalised(name)));
  const pip = manifest.endsWith(".txt") ? `pip install -r ${path.basename(manifest)}` : "pip install -e .";
  const command = Object.entries(INSTALLERS).find(([lock]) => context.above(lock).length > 0)?.[1] ?? pip;
  const where = venv
    ? `in the virtual environment ${context.shown(venv)},`
    : "no virtual environment was found: make .venv or activate one, and";
  const extras = context.notInstalled(
    manifest,
    missing(optional),
    `${where} install its extras and groups`,
    CAUSED_ERRORS,
  );
  return [
    ...context.notInstalled(manifest, missing(required), `${where} run \`${command}\``, CAUSED_ERRORS),
    ...extras.map((problem) => ({ ...problem, optional: true })),
  ];
}

async function declaredIn(manifest: string, text: string): Promise<{ required: string[]; optional: string[] }> {
  if (manifest.endsWith(".txt")) return { required: namesOf(text.split("\n")), optional: [] };
  const { parse, TomlError } = await import("smol-toml");
  try {
    const data = parse(text);
    const listed = (...keys: string[]) => namesOf(Object.values(valueIn(data, ...keys)).flat());
    const ofPoetry = Object.entries(valueIn(data, "tool", "poetry", "dependencies")).flatMap(([name, version]) =>
      name !== "python" && typeof version === "string" ? name : [],
    );
    return {
      required: [...listed("project", "dependencies"), ...ofPoetry],
      optional: [...listed("project", "optional-dependencies"), ...listed("dependency-groups")],
    };
  } catch (error) {
    // The `syntax` source of `diagnostics` reports it.
    if (error instanceof TomlError) return { required: [], optional: [] };
    throw error;
  }
}

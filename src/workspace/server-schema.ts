import type { FromSchema } from "json-schema-to-ts";
import { strings, text } from "./schema-parts.js";

const table = (description: string) =>
  ({ type: "object", additionalProperties: { type: "string" }, description }) as const;

const FILE_TEST = {
  type: "object",
  additionalProperties: false,
  required: ["file", "matches"],
  properties: { file: { type: "string" }, matches: text("A regular expression for its text.") },
} as const;

/**
 * The keys that `trusted` can override. In them, `{root}`, `{cache}`, `{node}`, `{package:NAME}` and `{helper}` expand
 * to paths, and `{cmd}` to `.cmd` on Windows.
 */
const LAUNCH = {
  command: strings("The program and its arguments. It must speak the protocol on stdio."),
  env: table("Environment variables to set."),
  initializationOptions: { type: "object", description: "Sent with `initialize`." },
  settings: { type: "object", description: "The answers to `workspace/configuration`, nested by section." },
  notifications: strings("Methods to send, without parameters, once the server is initialised."),
  withheld: strings("Methods that are never sent to the server."),
  ready: {
    type: "object",
    description: "How the server signals that it has loaded the project. Without this key it is ready at once.",
    additionalProperties: false,
    required: ["when"],
    properties: {
      when: { enum: ["logged", "notified", "progress-ends"] },
      matches: text("`logged`, `notified`: a regular expression for the message, or for the parameters as JSON."),
      method: text("`notified`: the notification that carries the server's state."),
      once: { type: "boolean", description: "`notified`: the server stays ready, whatever later notifications say." },
      graceMs: { type: "integer", minimum: 0, description: "`progress-ends`: how long to wait for progress to begin." },
    },
  },
} as const;

/** One language server: a file under servers/, or an entry of the user's `servers` setting. */
export const SERVER_SCHEMA = {
  type: "object",
  additionalProperties: false,
  properties: {
    ...LAUNCH,
    socket: {
      type: ["string", "integer"],
      description: "In place of a command: the socket path, or the port on 127.0.0.1, of a server that already runs.",
    },
    helper: {
      type: "object",
      description:
        "An npm package that the server loads, located through its program on PATH. `{helper}` expands to its folder.",
      additionalProperties: false,
      required: ["program", "package"],
      properties: { program: { type: "string" }, package: { type: "string" } },
    },
    fallback: { type: "boolean", description: "Use the server only where no other for the file can run." },
    enabled: { type: "boolean", description: "False turns the server off. True prefers it to the others." },
    files: table("File extensions (`.ts`) and names (`Dockerfile`), each with its LSP language id."),
    rootMarkers: strings(
      "The server's root is the outermost folder around a file with one of these; * stands for any text.",
    ),
    onlyWhere: {
      ...FILE_TEST,
      description: "Use the server only in a project with such a file, and prefer it there.",
      properties: {
        ...FILE_TEST.properties,
        except: strings("File extensions for which the server is used in any project."),
      },
    },
    deadWhenLogged: text(
      "A regular expression for the log message with which a still running server reports that its backend has crashed.",
    ),
    onChange: {
      enum: ["notify", "ask", "open", "restart"],
      description:
        "How to make the server see a changed file: `notify` it, also `ask` it about the file, also `open` the file (the default), or `restart` it.",
    },
    restartFor: text("A regular expression for the paths whose change needs a restart, such as a dependency's."),
    restartForNewFiles: {
      type: "boolean",
      description: "For a server that leaves files made after its start out of references.",
    },
    toolchain: {
      enum: ["clang", "go", "java", "jvm", "python"],
      description: "The toolchain to locate for the server, which is done without running the project's code.",
    },
    checks: {
      type: "array",
      items: {
        enum: [
          "compile-commands",
          "composer",
          "go-modules",
          "java-build",
          "node-modules",
          "pub",
          "python-packages",
          "rust-src",
          "tsconfig",
        ],
      },
      description: "What the project needs for correct answers. `doctor` and `diagnostics` report what is missing.",
    },
    virtualFiles: {
      type: "object",
      description: "Library sources that are not files, such as a class in a JAR.",
      additionalProperties: false,
      required: ["uri", "label", "method"],
      properties: {
        uri: text("A regular expression for their URIs, whose first group is shown as the path."),
        label: text("Shown before that path."),
        method: text("The request that gives the text of a `uri`."),
      },
    },
    dependencies: {
      type: "object",
      description: "Installed packages. The server is restarted when they change.",
      additionalProperties: false,
      required: ["files"],
      properties: {
        folder: text("The name of the folders that hold them, beside those of the toolchain."),
        files: text("A regular expression for the names of the files that matter."),
      },
    },
    diagnosticsDelayMs: {
      type: "integer",
      minimum: 0,
      description: "The server's debounce time after a change. Diagnostics published sooner are about the old text.",
    },
    diagnostics: {
      enum: ["protocol", "tsserver", "on-change"],
      description:
        "How to get diagnostics: by the `protocol` (the default), through the server's `tsserver` command, or `on-change` for a server that publishes nothing for a file that stays clean.",
    },
    referencesAtDeclaration: {
      type: "boolean",
      description:
        "For a server that lists references only when asked at the declaration, and gives no definition there.",
    },
    symbolsEnd: {
      enum: ["with-line", "before-next"],
      description: "For a server whose ranges stop short: a symbol ends with its last line, or before the next symbol.",
    },
    lineComment: text("The line comment prefix. Comments above one of the server's symbols are read with it."),
    usedFrom: strings("Extensions of files that the server does not handle, but whose code can use its symbols."),
    declarationFiles: strings("Extensions of files that only declare what is defined elsewhere, such as `.d.ts`."),
    internalFiles: text(
      "A regular expression for the paths of files that only the server's generated code uses. Answers leave them out.",
    ),
    editCommands: text(
      "A regular expression for `COMMAND TITLE` of the code actions that only propose edits. No other command is run.",
    ),
    libraries: {
      type: "array",
      description: "Folders outside the workspace from which a definition may be excerpted.",
      items: {
        type: "object",
        additionalProperties: false,
        required: ["label", "folder"],
        properties: {
          label: text("Shown in place of the folder."),
          folder: text("A regular expression for the end of its real path."),
          has: text("A file that it must hold."),
        },
      },
    },
    safeWithoutTrust: text("Why the server runs none of a project's code. A built-in server without this needs trust."),
    needsTrust: text(
      "Why the server needs trust, such as running build scripts. It then starts only in a trusted project.",
    ),
    needsTrustWhere: {
      type: "array",
      items: FILE_TEST,
      description: "Project files that can make the server run a program. Where one matches, the server needs trust.",
    },
    untrustedLimit: text("What answers lack in a project that is not trusted."),
    untrustedLimitHides: {
      type: "boolean",
      description: "That limit can hide uses, so it is mentioned even in answers that look complete.",
    },
    trusted: {
      type: "object",
      description: "Replaces these keys in a trusted project.",
      additionalProperties: false,
      properties: { ...LAUNCH, programFolders: strings("Folders under the root that come first on PATH.") },
    },
    install: text("The command that installs the server."),
    tested: { type: "boolean", description: "Whether Sightline's own tests run this server." },
  },
} as const;

export type ServerSettings = FromSchema<typeof SERVER_SCHEMA>;

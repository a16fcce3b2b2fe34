import type { FromSchema } from "json-schema-to-ts";

const text = (description: string) => ({ type: "string", description }) as const;
const texts = (description: string) => ({ type: "array", items: { type: "string" }, description }) as const;
const table = (description: string) =>
  ({ type: "object", additionalProperties: { type: "string" }, description }) as const;

/** In these, `{root}`, `{cache}`, `{node}` and `{package:NAME}` stand for paths. */
const LAUNCH = {
  command: texts("The program and its arguments. It must speak the protocol on stdio."),
  env: table("Environment variables to set."),
  initializationOptions: { type: "object", description: "Sent with `initialize`." },
  settings: { type: "object", description: "The answers to `workspace/configuration`, nested by section." },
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
    enabled: { type: "boolean", description: "False turns the server off. True prefers it to the others." },
    files: table("File endings (`.ts`) and names (`Dockerfile`), each with the protocol's language id."),
    rootMarkers: texts("The server's root is the outermost folder around a file with one of these."),
    onlyWhere: {
      type: "object",
      description: "Use the server only where a file in the root matches a regular expression, and prefer it there.",
      additionalProperties: false,
      required: ["file", "matches"],
      properties: { file: { type: "string" }, matches: { type: "string" } },
    },
    ready: {
      type: "object",
      description: "How the server shows that its answers across files are whole. Without it, they always are.",
      additionalProperties: false,
      required: ["when"],
      properties: {
        when: { enum: ["logged", "notified", "progress-ends"] },
        matches: text("`logged`, `notified`: a regular expression for the message, or for the parameters as JSON."),
        method: text("`notified`: the notification that carries the server's state."),
        graceMs: { type: "integer", minimum: 0, description: "`progress-ends`: how late progress may begin." },
      },
    },
    onChange: {
      enum: ["notify", "restart"],
      description: "`restart` is for a server that ignores notice of changed files. The default is `notify`.",
    },
    diagnostics: {
      enum: ["protocol", "tsserver"],
      description: "`tsserver` asks through the server's command of that name. The default is `protocol`.",
    },
    libraries: table("Labels, each with a regular expression for the folder of a library that may be excerpted."),
    needsTrust: text("What the server does that cannot be turned off. It then starts only in a trusted project."),
    untrustedLimit: text("What answers lack in a project that is not trusted."),
    trusted: {
      type: "object",
      description: "Replaces these keys in a trusted project.",
      additionalProperties: false,
      properties: LAUNCH,
    },
    install: text("The command that installs the server."),
    tested: { type: "boolean", description: "Whether Sightline's own tests run this server." },
  },
} as const;

export type ServerSettings = FromSchema<typeof SERVER_SCHEMA>;

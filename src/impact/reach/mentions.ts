// Where a name is spelled, whatever it refers to there.
import { append, remember } from "../../model/collections.js";
import type { Spot } from "../../resolve/edge.js";
import type { LinkedFile } from "../../resolve/linked-file.js";
import { findText } from "../../search/ripgrep.js";
import type { StoredSite } from "../../syntax/indexing/sites.js";
import { kindOfFile } from "../conventions.js";
import type { Project } from "../project.js";

const TEMPLATE_TAG = /(\{\{|\{%|<%).*?(\}\}|%[}>]|$)/g;
const QUOTED = /(["'])[\w.]+\1/g;
const MEMBER = /(?<=\.)[A-Za-z_]\w*/g;

export interface Mention extends Spot {
  file: LinkedFile;
  site: StoredSite;
}

export class Mentions {
  private readonly sites = new Map<string, Mention[]>();
  #generated?: Set<string>;
  #templates?: Promise<Map<string, Spot[]>>;

  constructor(private readonly project: Project) {}

  inCode(name: string): Mention[] {
    const { files } = this.project;
    return remember(this.sites, name, () =>
      files.store.filesMentioning(name).flatMap(({ path }) => {
        const file = files.at(path);
        return file?.sitesNamed(name).map((site) => ({ path, line: site[2], column: site[3], file, site })) ?? [];
      }),
    );
  }

  /** The index leaves generated files out, yet they call code, as a gRPC stub calls its handlers. */
  isInGeneratedCode(name: string): boolean {
    const { project } = this;
    this.#generated ??= new Set(project.generated.flatMap((path) => project.textOf(path).match(/\w+(?=\()/g) ?? []));
    return this.#generated.has(name);
  }

  /** As a member in a template's tag, such as `{{ post.title }}`, in a string or in a file of its own. */
  async inTemplates(name: string): Promise<Spot[]> {
    this.#templates ??= this.findTemplates();
    const isCode = ({ path, line }: Spot) => this.inCode(name).some((each) => each.path === path && each.line === line);
    return (await this.#templates).get(name)?.filter((spot) => !isCode(spot)) ?? [];
  }

  private async findTemplates(): Promise<Map<string, Spot[]>> {
    const { project } = this;
    const { engine, signal } = project.index.call;
    const accept = (path: string) =>
      !kindOfFile(path)?.match(/inert|documentation/) && project.roleOf(path) !== "vendored";
    const pattern = String.raw`(\{\{|\{%|<%)[^}]*\.[A-Za-z_]`;
    const { matches } = await findText(engine.workspace, { pattern, regex: true, accept, signal });
    const spots = new Map<string, Spot[]>();
    for (const { path, line, column, text } of matches) {
      for (const name of new Set(text.match(TEMPLATE_TAG)?.join(" ").replace(QUOTED, "").match(MEMBER)))
        append(spots, name, { path, line, column });
    }
    return spots;
  }
}

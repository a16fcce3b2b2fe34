// Identifies the daemon for a caller. It must give the same answers as an engine in the caller's process would.
import { fs } from "../../workspace/builtins.js";
import { configFolder } from "../../workspace/folders.js";
import { packagePath } from "../../workspace/package.js";

export const daemonScript = (): string => packagePath("dist", "bundle", "daemon.js");

/** The variables that locate programs and libraries. Hosts that differ only in other variables share a daemon. */
const TOOLCHAIN_VARIABLE =
  /^(?:\w*PATH|PATHEXT|HOME|USERPROFILE|\w+_HOME|\w+_PROXY|VIRTUAL_ENV|CONDA_PREFIX|NODE_(?:OPTIONS|ENV)|CC|CXX|C\w*FLAGS|SDKROOT|DEVELOPER_DIR|(?:PYTHON|PYENV_|GO|CGO_|CARGO|RUST|JAVA_|JDK_|GRADLE_|MAVEN_|DOTNET_|RUBY|RBENV_|GEM_|BUNDLE_|COMPOSER|ASDF_|MISE_|GIT_(?:DIR|WORK|INDEX|CONFIG|CEILING))\w*)$/i;

/** Differs for a folder that was deleted and made again under the same name. Undefined once it is gone. */
export function folderIdentity(folder: string): string | undefined {
  const stats = fs.statSync(folder, { throwIfNoEntry: false });
  return stats && `${stats.dev}:${stats.ino}:${stats.birthtimeMs}`;
}

/** Settings are no part of it, since an engine reads them again for each call. */
export function daemonKey(roots: readonly string[]): string {
  const script = daemonScript();
  const { ctimeMs, size } = fs.statSync(script);
  const variables = Object.entries(process.env).filter(([name]) => TOOLCHAIN_VARIABLE.test(name));
  const identity = [
    [script, ctimeMs, size, process.execPath, process.version],
    [configFolder(), process.getuid?.(), process.umask()],
    roots.map((root) => [root, folderIdentity(root)]),
    variables.sort(),
  ];
  const { createHash } = process.getBuiltinModule("node:crypto");
  return createHash("sha256").update(JSON.stringify(identity)).digest("hex").slice(0, 24);
}

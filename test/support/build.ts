import { execSync } from "node:child_process";

// Parser workers and the hosts under test run the built JavaScript.
export default function build() {
  execSync("npm run -s build", { stdio: "inherit" });
}

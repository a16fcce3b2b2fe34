import { expect } from "vitest";
import { project } from "./project.js";

/** The lifecycle findings in a project of these files, from a complete answer. */
export async function findingsIn(files, path = ".") {
  const args = { paths: [path], sources: ["lifecycle"], limit: 500 };
  const { status, findings } = await project(files).json("diagnostics", args, { oneShot: true });
  expect(status).toBe("complete");
  return findings;
}

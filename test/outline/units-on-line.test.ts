import fc from "fast-check";
import { expect, test } from "vitest";
import { unitsOnLine } from "../../src/outline/units-on-line.js";

test("the units on a line are those that a scan finds, however they overlap", () => {
  const unit = fc.tuple(fc.nat(200), fc.nat(30)).map(([readLine, more]) => ({ readLine, endLine: readLine + more }));
  const agreesWithScan = (units, line) =>
    expect(unitsOnLine(units, line)).toEqual(units.filter((each) => each.readLine <= line && line <= each.endLine));
  const lists = fc.array(unit, { maxLength: 300, size: "max" });
  fc.assert(
    fc.property(lists, fc.nat(240), (units, line) => void agreesWithScan(units, line)),
    { seed: 1 },
  );
});

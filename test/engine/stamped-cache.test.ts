import { expect, test } from "vitest";
import { StampedCache } from "../../src/engine/stamped-cache.js";

function counting(isWorthKeeping = () => true) {
  const [cache, state] = [new StampedCache(), { stamp: "a", runs: 0 }];
  const ask = (owner) =>
    cache.of(owner, { stamp: async () => state.stamp, work: async () => ++state.runs, isWorthKeeping });
  return { ask, state };
}

test("a result is reused for the same object under the same stamp, and for nothing else", async () => {
  const { ask, state } = counting();
  const [one, other] = [{}, {}];
  expect([await ask(one), await ask(one), await ask(other)]).toEqual([1, 1, 2]);
  state.stamp = "b";
  expect([await ask(one), await ask(one)]).toEqual([3, 3]);
});

test("an outcome that is not worth keeping is worked out again", async () => {
  const { ask } = counting((runs) => runs > 1);
  const owner = {};
  expect([await ask(owner), await ask(owner), await ask(owner)]).toEqual([1, 2, 2]);
});

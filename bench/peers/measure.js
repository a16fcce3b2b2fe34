export const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

export async function timed(work) {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

/** The median time of each piece of work. They take turns, so that a change in the machine's load meets them all. */
export async function medians(rounds, works, afterEach = () => {}) {
  const times = works.map(() => []);
  for (let round = 0; round < rounds; round++) {
    for (const [index, work] of works.entries()) {
      times[index].push(await timed(work));
      await afterEach();
    }
  }
  return times.map(median);
}

export const whole = (amount) => Math.round(amount).toLocaleString("en");

export function duration(ms) {
  return ms >= 1000 ? `${(ms / 1000).toFixed(2)} s` : `${ms.toFixed(Math.abs(ms) < 20 ? 1 : 0)} ms`;
}

/** A line of the table that holds one time against another. `most` is the highest ratio that meets its target. */
export function ratioLine(what, ms, otherName, otherMs, most) {
  const ratio = ms / otherMs;
  return {
    what,
    ours: duration(ms),
    other: `${otherName}: ${duration(otherMs)}`,
    ratio: ratio.toFixed(2),
    ...(most && { target: `ratio ${most}`, met: ratio <= most }),
  };
}

export function limitLine(what, amount, unit, most, other) {
  return { what, ours: `${whole(amount)} ${unit}`, other, target: `${whole(most)} ${unit}`, met: amount <= most };
}

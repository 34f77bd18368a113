// Reads a register as the library's `parse` does: `st( 1 )`, `s[2:3]`, `v[5].l`, `[s2, s3]`.
// A browser test holds the two to the same answers.

/** Text as it is compared: in lower case, with no space but between two words. */
const folded = (text) =>
  text.toLowerCase().trim().replace(/(?<![\p{L}\d_\s])\s+|\s+(?![\p{L}\d_\s])/gu, "");

const withoutSigil = (text) => (file.sigil && text.startsWith(file.sigil) ? text.slice(1) : text);

const spelledBy = new Map();
for (const spellingsOf of [(each) => [each.asm], (each) => each.also ?? []]) {
  for (const register of registers) {
    for (const text of spellingsOf(register).map(folded)) {
      if (!spelledBy.has(text)) spelledBy.set(text, register);
    }
  }
}

/** The register of a folded range, such as `s[2:3]` or `s[2]`, and what follows that. */
function readRange(text) {
  // Some assemblers read `010` as octal.
  const match = /^(.*?)\[(0*[0-7]|[1-9]\d*)(?::(0*[0-7]|[1-9]\d*))?\](.*)$/.exec(text);
  if (!match) return [];
  const [, prefix, first, last = first, tail] = match;
  const runs = file.ranges.filter(([known]) => folded(known) === prefix).flatMap(([, runs]) => runs);
  const ids = runs.flatMap(([start, step, count, reach, id, idStep]) => {
    const k = (first - start) / step;
    const isInRun = Number.isInteger(k) && k >= 0 && k < count && reach === (last - first) >>> 0;
    return isInRun ? [(id + k * idStep) & 0xffff] : [];
  });
  return [registers[Math.min(...ids)], tail];
}

function readSingle(text) {
  const bare = withoutSigil(text);
  const [inRange, tail] = readRange(bare);
  const ofRange = inRange && tail ? spelledBy.get(folded(inRange.asm) + tail) : inRange;
  return spelledBy.get(bare) ?? ofRange;
}

/** The register that consists of `parts`, the lowest first unless it is big-endian. */
function madeOf(parts) {
  const bits = parts.reduce((sum, part) => sum + part.bits, 0);
  const isInOrder = (whole) => {
    const indexOf = (part) => file.shapes[whole.shape].find(([, by]) => whole.id + by === part.id)?.[0];
    const rising = whole.big_endian ? parts.toReversed() : parts;
    const starts = rising.map((part) => file.offsets[indexOf(part)] ?? NaN);
    return starts.every((start, k) => start >= (k ? starts[k - 1] + rising[k - 1].bits : 0));
  };
  // Equal widths can still leave hidden bits out.
  const isScalable = parts.some((part) => part.scalable);
  return registers.find((each) => each.bits === bits && !each.scalable !== isScalable && isInOrder(each));
}

/** The register that `text` spells, if any. */
function readRegister(text) {
  const wanted = folded(text);
  const single = readSingle(wanted);
  if (single || !/^\[.*\]$/.test(wanted)) return single;
  const parts = wanted.slice(1, -1).split(",").map(readSingle);
  if (parts.includes(undefined)) return undefined;
  return parts.length === 1 ? parts[0] : madeOf(parts);
}

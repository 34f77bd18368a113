// Finds registers by their text as operands: `{d0-d3}`, `x0, x1`, `v0.4s`.

/** `word` without a suffix that `marks` start, and may end. */
function withoutSuffix(word, marks) {
  const at = marks ? word.lastIndexOf(marks[0]) : -1;
  return at > 0 && word.endsWith(marks.slice(1)) ? word.slice(0, at) : word;
}

/** Where `word` is among the registers that `form` writes, or -1. */
function positionIn(form, word) {
  const spellings = (id, at) =>
    form.asm ? [form.asm[at]] : [registers[id].asm, ...(registers[id].also ?? [])];
  const search = (wanted) =>
    form.of.findIndex((id, at) => spellings(id, at).some((each) => folded(each) === wanted));
  const bare = withoutSigil(word);
  return search(bare) >= 0 ? search(bare) : search(withoutSuffix(bare, form.suffix));
}

/** The positions that the folded `text` lists in `form`. A range may wrap. */
function listedIn(form, text) {
  const isBraced = text.startsWith("{") && text.endsWith("}");
  if (isBraced !== form.braced) return [];
  return (isBraced ? text.slice(1, -1) : text).split(",").flatMap((item) => {
    const ends = (isBraced ? item.split("-") : [item]).map((word) => positionIn(form, word));
    if (ends.length > 2 || ends.includes(-1)) return [-1];
    const size = form.of.length;
    const length = ((ends.at(-1) - ends[0] + size) % size) + 1;
    return Array.from({ length }, (_, k) => (ends[0] + k) % size);
  });
}

/** Each register that `text` stands for as an operand, with the names of the classes that say so. */
function readOperand(text) {
  const wanted = folded(text);
  const found = new Map();
  for (const each of classes) {
    for (const form of each.forms ?? []) {
      const listed = listedIn(form, wanted).join();
      const isMeant = ([, row, written]) => row.join() === listed || folded(written) === wanted;
      for (const [id] of form.rows.filter(isMeant)) {
        found.set(registers[id], (found.get(registers[id]) ?? new Set()).add(each.name));
      }
    }
  }
  return found;
}

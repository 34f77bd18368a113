// The details of what is picked.

const MAX_CHIPS = 40;
const details = document.getElementById("details");

/** The paragraphs of a doc comment. Of its Markdown, only code is marked up. */
function paragraphs(docs) {
  const marked = (text) => {
    const pieces = text.split(/(?:\[(?=`[^`]+`\]))?(`+)(.+?)\1(?:\](?:\([^)]*\))?)?/s);
    return pieces.map((piece, k) => [piece, "", element("code", {}, piece)][k % 3]);
  };
  return docs.split(/\n{2,}/).map((text) => element("p", {}, ...marked(text)));
}

/** A heading and a button for each item. A long list starts folded. */
function chips(title, items, noteOn = () => undefined) {
  if (items.length === 0) return [];
  const box = element("div", { className: "chips" });
  const add = (item) =>
    box.append(buttonFor(item, ...(noteOn(item) ? [note(noteOn(item))] : []), label(item)));
  items.slice(0, MAX_CHIPS).forEach(add);
  if (items.length > MAX_CHIPS) {
    const more = box.appendChild(element("button", {}, `${items.length - MAX_CHIPS} more…`));
    more.addEventListener("click", () => {
      items.slice(MAX_CHIPS).forEach(add);
      more.nextSibling.focus();
      more.remove();
    });
  }
  return [element("h3", {}, `${title} (${items.length.toLocaleString("en")})`), box];
}

function facts(values) {
  const known = Object.entries(values).filter(([, value]) => value !== undefined);
  const pair = ([key, value]) => [element("dt", {}, key), element("dd", {}, String(value))];
  return element("dl", {}, ...known.flatMap(pair));
}

function describeRegister(register) {
  const having = (role, items) => items.filter((item) => roles.get(item) === role);
  const parts = partsOf(register);
  const widestFirst = having("part", registers).sort((a, b) => b.bits - a.bits);
  const owner = isView(register) ? [registers[register.owner]] : [];
  const isOwnView = (other) => other.owner === register.id || parts.has(registers[other.owner]);
  const overlaps = having("overlap", registers).filter((other) => !owner.includes(other));
  return [
    ...paragraphs(file.items[register.item][1]),
    facts({
      name: register.name,
      spelled: label(register) === register.asm ? undefined : register.asm,
      also: register.also?.join(", "),
      bits: `${register.scalable ? "at least " : ""}${register.bits}`,
      encoding: register.encoding,
      DWARF: register.dwarf,
      exists: register.lacking ? "not in this mode" : undefined,
      ...Object.fromEntries(file.facts[register.facts]),
    }),
    ...chips("View of", owner),
    ...chips("Views", overlaps.filter(isOwnView)),
    ...chips("Parts", widestFirst, (part) => parts.get(part)),
    ...chips("Declared classes", having("holder", classes).filter((each) => !each.inferred)),
    ...chips("Sets", having("holder", sets)),
    ...chips("Part of", having("holder", registers)),
    ...chips("Also overlaps", overlaps.filter((other) => !isOwnView(other))),
  ];
}

function describeList(list) {
  const named = (ids) => ids.map((id) => classes[id]);
  const ofClass = () => [
    facts({
      bits: list.bits,
      spills: `${list.spill}, aligned to ${list.align}`,
      allocatable: list.allocatable ? "yes" : "no",
      ...Object.fromEntries(list.facts),
    }),
    ...chips("Same signature as", named(list.equals)),
    ...chips("Nearest super-classes", named(list.parents)),
    ...chips("Nearest sub-classes", classes.filter((each) => each.parents.includes(list.id))),
  ];
  const more = list.kind === "class" ? ofClass() : [];
  return [...paragraphs(list.docs), ...more, ...chips("Members", membersOf(list))];
}

/** Describes `item`, or with none the whole file, after any `notice`. */
function describe(item, notice) {
  if (item) {
    const body = item.kind === "register" ? describeRegister(item) : describeList(item);
    const clear = element("button", { id: "clear", title: "Clear the pick (Escape)" }, "Clear");
    details.replaceChildren(clear, element("h2", {}, label(item)), ...body);
  } else {
    const hint = "Pick a register to light up its parts and overlaps, or a class for its members.";
    const alerts = notice ? [element("p", { role: "alert" }, notice)] : [];
    details.replaceChildren(...alerts, ...paragraphs(file.docs), element("p", {}, hint));
  }
  // On a narrow page, it is the whole panel that scrolls.
  details.scrollTop = details.parentElement.scrollTop = 0;
}

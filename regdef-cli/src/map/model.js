// The register file, and how its items relate.

const file = JSON.parse(document.getElementById("data").textContent);
const { registers, classes, sets } = file;

/** The numbers in a list of runs. */
const expand = (runs) =>
  runs.flatMap(([first, count, step]) => Array.from({ length: count }, (_, k) => first + k * step));

const inRuns = (runs, number) =>
  runs.some(([first, count, step]) => {
    const k = (number - first) / step;
    return Number.isInteger(k) && k >= 0 && k < count;
  });

for (const [kind, list] of [["register", registers], ["class", classes], ["set", sets]]) {
  list.forEach((item, id) => Object.assign(item, { kind, id }));
}
for (const register of registers) register.units = expand(register.units);

const membersOf = (list) => expand(list.members).map((id) => registers[id]);

/** Each sub-register, with the name of its index. */
const partsOf = (whole) =>
  new Map(file.shapes[whole.shape].map(([index, distance]) =>
    [registers[whole.id + distance], file.indices[index]]));

const isView = (register) => register.owner !== undefined;

const holds = (whole, part) =>
  file.shapes[whole.shape].some(([, distance]) => whole.id + distance === part.id);

/** What each register and class is to `picked`, for those that are anything to it. */
function rolesAround(picked) {
  const roles = new Map();
  if (picked.kind === "register") {
    const [units, parts] = [new Set(picked.units), partsOf(picked)];
    for (const other of registers.filter((other) => other.units.some((unit) => units.has(unit)))) {
      roles.set(other, parts.has(other) ? "part" : holds(other, picked) ? "holder" : "overlap");
    }
    for (const list of [...classes, ...sets]) {
      if (inRuns(list.members, picked.id)) roles.set(list, "holder");
    }
  } else {
    for (const member of membersOf(picked)) roles.set(member, "member");
  }
  return roles.set(picked, "picked");
}

const catalogue = [...registers, ...classes, ...sets].map((item) => {
  const words = [item.name, item.asm ?? item.name, ...(item.also ?? [])];
  return { item, words, lower: words.map((word) => word.toLowerCase()) };
});

/** The items that pass `tests`, those of the first test first. */
const passing = (tests) =>
  [...new Set(tests.flatMap((test) => catalogue.filter(test)))].map(({ item }) => item);

/** The items with the name or spelling `text`, and its `operands`, the closest first. */
function findExactly(text, operands) {
  const wanted = text.toLowerCase();
  const spelled = readRegister(text);
  return passing([
    ({ words }) => words[0] === text,
    ({ item }) => item === spelled,
    ({ words }) => words.includes(text),
    ({ lower }) => lower.includes(wanted),
    ({ item }) => label(item).toLowerCase() === wanted,
    ({ item }) => operands.has(item),
  ]);
}

/** Those, and then the items with a name or spelling that holds `text`. */
function find(text, operands) {
  const wanted = text.toLowerCase();
  const partly = passing([
    ({ lower }) => lower.some((word) => word.startsWith(wanted)),
    ({ lower }) => lower.some((word) => word.includes(wanted)),
  ]);
  return [...new Set([...findExactly(text, operands), ...partly])];
}

const bySpelling = Map.groupBy(registers, (register) => register.asm);

/** What an item is shown as. A register whose spelling others share needs its name. */
function label({ name, asm }) {
  if (asm === undefined) return name;
  if (bySpelling.get(asm).length === 1) return asm;
  return name.toLowerCase().includes(asm.toLowerCase()) ? name : `${name} ${asm}`;
}

/** Makes an element. Strings among `children` become text, never markup. */
function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

const note = (text) => element("small", {}, text);

/** Gives `handle` the keys that are pressed in `part`. Of those that it takes, it returns true. */
function onKeys(part, handle) {
  part.addEventListener("keydown", (event) => {
    // Some layouts type `/` with AltGr, which reads as Ctrl and Alt together.
    const isShortcut = event.metaKey || event.ctrlKey !== event.altKey;
    if (!isShortcut && !event.isComposing && handle(event)) event.preventDefault();
  });
}

const counted = (count, one, many = `${one}s`) =>
  `${count.toLocaleString("en")} ${count === 1 ? one : many}`;

/** What the picked item has lit, and the item that each button picks. */
let roles = new Map();
const itemOf = new WeakMap();

function light(button) {
  const role = roles.get(itemOf.get(button));
  if (role) button.dataset.role = role;
  else delete button.dataset.role;
}

function buttonFor(item, ...children) {
  const button = element("button", { title: item.name }, ...children);
  button.dataset.name = item.name;
  button.classList.toggle("lacking", item.lacking === true);
  itemOf.set(button, item);
  light(button);
  return button;
}

// The side panel: search, the details of what is picked, and the class hierarchy.

const [MAX_RESULTS, MAX_CHIPS] = [50, 40];
const [searchBox, results, details, classTree, inferredBox] =
  ["search", "results", "details", "classes", "inferred"].map((id) => document.getElementById(id));

const label = (item) => item.asm ?? item.name;
const note = (text) => element("small", {}, text);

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
      more.remove();
      items.slice(MAX_CHIPS).forEach(add);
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
    element("p", {}, file.items[register.item][1]),
    facts({
      name: register.name,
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
  return [element("p", {}, list.docs), ...more, ...chips("Members", membersOf(list))];
}

/** Lights up and describes `item`, or with none the whole file. */
function show(item) {
  roles = item ? rolesAround(item) : new Map();
  if (item) {
    const describe = item.kind === "register" ? describeRegister : describeList;
    details.replaceChildren(element("h2", {}, label(item)), ...describe(item));
  } else {
    const hint = "Pick a register to light up its parts and overlaps, or a class for its members.";
    const paragraphs = [file.docs, hint].map((text) => element("p", {}, text));
    details.replaceChildren(...paragraphs, ...chips("Sets", sets));
  }
  details.scrollTop = 0;
  document.querySelectorAll("button[data-name]").forEach(light);
}

/** The register to scroll to: the item itself, or its first member. */
const firstRegister = (item) => (item.kind === "register" ? item : membersOf(item)[0]);

function pick(item, { scroll }) {
  show(item);
  results.hidden = true;
  if (item && scroll && firstRegister(item)) reveal(firstRegister(item));
}

/** The address names what is picked, so that it can be linked to and the back button works. */
function pickFromAddress() {
  const named = ({ item }) => `#${encodeURIComponent(item.name)}` === location.hash;
  const item = catalogue.find(named)?.item;
  if (roles.get(item) !== "picked") pick(item, { scroll: true });
}

function choose(item, options) {
  pick(item, options);
  location.hash = item ? encodeURIComponent(item.name) : "";
}

/** A class with several nearest super-classes is listed under the deepest. */
function drawClasses() {
  const shown = classes.filter((each) => inferredBox.checked || !each.inferred);
  const parent = (each) => (inferredBox.checked ? each.parents : each.declared_parents)[0];
  const children = Map.groupBy(shown, parent);
  const below = (id, depth) => (children.get(id) ?? []).map((each) => [each, depth]).reverse();
  const pending = below(undefined, 0);
  classTree.replaceChildren();
  while (pending.length > 0) {
    const [each, depth] = pending.pop();
    const size = each.members.reduce((sum, [, count]) => sum + count, 0);
    const button = classTree.appendChild(buttonFor(each, each.name, note(String(size))));
    button.classList.toggle("inferred", each.inferred);
    button.style.marginLeft = px(12 * depth);
    pending.push(...below(each.id, depth + 1));
  }
}

function search() {
  const text = searchBox.value.trim();
  const operands = readOperand(text);
  const found = text ? find(text, operands) : [];
  const isOwnSpelling = (item) => folded(label(item)) === folded(text);
  const remark = (item) =>
    operands.has(item) && !isOwnSpelling(item)
      ? `${item.name} as ${[...operands.get(item)].join(", ")}`
      : item.asm ? item.name : item.kind;
  const result = (item) => buttonFor(item, label(item), note(remark(item)));
  results.replaceChildren(...found.slice(0, MAX_RESULTS).map(result));
  if (found.length === 0) results.append("Nothing has that name or spelling.");
  if (found.length > MAX_RESULTS) results.append(`${found.length - MAX_RESULTS} more`);
  for (const button of results.children) delete button.dataset.role;
  results.hidden = !text;
}

document.addEventListener("click", ({ target }) => {
  const button = target.closest("button");
  if (itemOf.has(button)) choose(itemOf.get(button), { scroll: !button.matches(".bar") });
  else if (target !== searchBox) results.hidden = true;
});
document.addEventListener("keydown", (event) => {
  const { key, target } = event;
  const listed = [searchBox, ...results.children];
  if (key === "Escape") {
    choose(undefined, {});
  } else if (key === "/" && target !== searchBox) {
    searchBox.select();
  } else if (key === "Enter" && target === searchBox) {
    results.querySelector("button")?.click();
  } else if ((key === "ArrowDown" || key === "ArrowUp") && listed.includes(target)) {
    listed[listed.indexOf(target) + (key === "ArrowDown" ? 1 : -1)]?.focus();
  } else {
    return;
  }
  if (key !== "Escape") event.preventDefault();
});
searchBox.addEventListener("input", search);
inferredBox.addEventListener("change", drawClasses);
addEventListener("hashchange", pickFromAddress);

document.getElementById("summary").textContent = [
  counted(registers.length, "register"),
  counted(classes.length, "class", "classes"),
  ...file.modes.map(([mode, value]) => `${mode}=${value}`),
].join(" · ");
document.querySelector("#legend .view").hidden = !registers.some(isView);
document.querySelector("#legend .lacking").hidden = !registers.some((each) => each.lacking);
drawBanks();
drawClasses();
pickFromAddress();

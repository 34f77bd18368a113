// Ties the parts together: what is picked, and the address and title that name it.

const pageTitle = document.title;

/** The register to scroll to: the item itself, or its first member. */
const firstRegister = (item) => (item.kind === "register" ? item : membersOf(item)[0]);

/** Lights up and describes `item`, or with none the whole file, after any `notice`. */
function pick(item, { scroll, notice } = {}) {
  // A button that is about to go would take the focus with it.
  const takesFocus = [details, results].some((part) => part.contains(document.activeElement));
  roles = item ? rolesAround(item) : new Map();
  describe(item, notice);
  document.querySelectorAll("button[data-name]").forEach(light);
  document.title = item ? `${label(item)} · ${pageTitle}` : pageTitle;
  if (takesFocus) details.focus({ preventScroll: true });
  results.hidden = true;
  revealInLists(item);
  const register = item && scroll && firstRegister(item);
  if (register && !banks.contains(document.activeElement)) setCursor(places.get(register));
  if (register) reveal(register);
  // On a narrow page the lists share a scroll bar with the details, which have the focus.
  if (takesFocus) details.scrollIntoView({ block: "start" });
}

/** The address names what is picked, so that it can be linked to and the back button works. */
function choose(item, options) {
  pick(item, options);
  const hash = item ? `#${encodeURIComponent(item.name)}` : "";
  if (hash !== location.hash) history.pushState(null, "", hash || "#");
}

/** What the address may mean. A `%` may be an escape, or belong to a spelling such as `%rax`. */
function readingsOf(fragment) {
  try {
    return [decodeURIComponent(fragment), fragment];
  } catch {
    return [fragment];
  }
}

function pickFromAddress() {
  const texts = readingsOf(location.hash.slice(1)).map((text) => text.trim());
  const [item] = texts[0] ? texts.flatMap((text) => findExactly(text, readOperand(text))) : [];
  const notice = texts[0] && !item ? `Nothing has the name or spelling “${texts[0]}”.` : undefined;
  pick(item, { scroll: true, notice });
}

/** Whether a click was on the map between the bars, and not on a scroll bar. */
const isOnBackground = ({ target, offsetX }) =>
  target.matches("main :is(section, .tiles, .strip, .bars)") ||
  (target === banks && offsetX < banks.clientWidth);

document.addEventListener("click", (event) => {
  const button = event.target.closest("button");
  if (itemOf.has(button)) {
    // The focus leaves the box, so that `/` starts a new search.
    if (results.contains(button)) details.focus({ preventScroll: true });
    choose(itemOf.get(button), { scroll: !button.matches(".bar") });
  } else if (button?.id === "clear" || (isOnBackground(event) && results.hidden)) {
    choose(undefined);
  } else if (event.target !== searchBox) {
    results.hidden = true;
  }
});
onKeys(document, ({ key, target }) => {
  if (key === "Escape" && !results.hidden) {
    if (results.contains(target)) searchBox.focus();
    if (document.activeElement === searchBox) searchBox.select();
    results.hidden = true;
  } else if (key === "Escape") {
    choose(undefined);
  } else if (key === "/" && !(target === searchBox && takesSlash())) {
    searchBox.focus();
    searchBox.select();
  } else {
    return false;
  }
  return true;
});
addEventListener("hashchange", pickFromAddress);

document.getElementById("summary").textContent = [
  counted(registers.length, "register"),
  counted(classes.length, "class", "classes"),
  ...file.modes.map(([mode, value]) => `${mode}=${value}`),
].join(" · ");
document.querySelector("#legend .view").hidden = !registers.some(isView);
document.querySelector("#legend .lacking").hidden = !registers.some((each) => each.lacking);
setList.append(...sets.map((set) => buttonFor(set, set.name)));
setList.parentElement.hidden = sets.length === 0;
drawBanks();
drawClasses();
pickFromAddress();

// The sets and the class hierarchy. Each is one Tab stop, within which the arrow keys move.

const [setList, classTree, inferredBox] =
  ["sets", "classes", "inferred"].map((id) => document.getElementById(id));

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
  revealIn(classTree);
}

function setTabStop(list, stop) {
  for (const button of list.children) button.tabIndex = button === stop ? 0 : -1;
}

/** Scrolls `list`, and nothing around it, to the pick or to the first entry that holds it. */
function revealIn(list) {
  const lit = list.querySelector("[data-role]");
  if (!list.contains(document.activeElement)) setTabStop(list, lit ?? list.firstChild);
  if (!lit) return;
  const [box, frame] = [lit, list].map((each) => each.getBoundingClientRect());
  if (box.top < frame.top || box.bottom > frame.top + list.clientHeight) {
    list.scrollTop += box.top - frame.top - (list.clientHeight - box.height) / 2;
  }
}

function revealInLists(item) {
  if (item?.inferred && !inferredBox.checked) {
    inferredBox.checked = true;
    drawClasses();
  }
  [setList, classTree].forEach(revealIn);
}

for (const list of [setList, classTree]) {
  list.addEventListener("focusin", ({ target }) => target !== list && setTabStop(list, target));
  onKeys(list, ({ key, target }) => {
    const [ArrowUp, ArrowDown] = [target.previousSibling, target.nextSibling];
    const [Home, End] = [list.firstChild, list.lastChild];
    const ways = { ArrowUp, ArrowDown, Home, End };
    if (list === setList) Object.assign(ways, { ArrowLeft: ArrowUp, ArrowRight: ArrowDown });
    ways[key]?.focus();
    return key in ways;
  });
}
inferredBox.addEventListener("change", drawClasses);

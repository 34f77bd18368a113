// The search box and its results.

const MAX_RESULTS = 50;
const [searchBox, results] = ["search", "results"].map((id) => document.getElementById(id));

function search() {
  const text = searchBox.value.trim();
  const operands = readOperand(text);
  const found = text ? find(text, operands) : [];
  const spelling = (item) => item.asm ?? item.name;
  const remark = (item) =>
    operands.has(item) && folded(spelling(item)) !== folded(text)
      ? `${item.name} as ${[...operands.get(item)].join(", ")}`
      : item.asm ? item.name : item.kind;
  const result = (item) => buttonFor(item, spelling(item), note(remark(item)));
  results.replaceChildren(...found.slice(0, MAX_RESULTS).map(result));
  for (const button of results.children) {
    delete button.dataset.role;
    button.tabIndex = -1;
  }
  if (found.length === 0) results.append("Nothing has that name or spelling.");
  if (found.length > MAX_RESULTS) results.append(`${found.length - MAX_RESULTS} more`);
  results.hidden = !text;
}

/** Whether a `/` goes on with what has been typed, as in `p0/z`. Otherwise it starts a new search. */
function takesSlash() {
  const typed = searchBox.value.slice(0, searchBox.selectionStart).trim().toLowerCase();
  const forms = classes.flatMap((each) => each.forms ?? []);
  const hasSuffix = (form) => form.suffix?.startsWith("/") && positionIn(form, folded(typed)) >= 0;
  const isSpelled = ({ lower }) => lower.some((word) => word.startsWith(`${typed}/`));
  return typed !== "" && (forms.some(hasSuffix) || catalogue.some(isSpelled));
}

/** Handles a key in the box or on a result, and says whether it did. */
function searchKey({ key, target }) {
  const step = { ArrowDown: 1, ArrowUp: -1 }[key];
  const isSubmit = key === "Enter" && target === searchBox;
  if (results.hidden && (step || isSubmit)) search();
  const listed = [searchBox, ...results.children];
  if (isSubmit && listed[1]) listed[1].click();
  else if (isSubmit) searchBox.select();
  if (step) listed[listed.indexOf(target) + step]?.focus();
  return isSubmit || step !== undefined;
}

searchBox.addEventListener("input", search);
searchBox.addEventListener("focus", ({ relatedTarget }) => {
  if (!results.contains(relatedTarget)) searchBox.select();
});
onKeys(searchBox.parentElement, searchKey);
searchBox.parentElement.addEventListener("focusout", ({ currentTarget, relatedTarget }) => {
  if (relatedTarget && !currentTarget.contains(relatedTarget)) results.hidden = true;
});

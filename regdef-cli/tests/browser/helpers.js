// What a test's script can do to the page. It is loaded first, so that it sees every error.

const problems = [];
addEventListener("error", (event) => problems.push(event.message));
addEventListener("securitypolicyviolation", (event) => problems.push(event.blockedURI));

const all = (selector) => [...document.querySelectorAll(selector)];
const names = (selector) => all(selector).map((button) => button.dataset.name).sort();
const text = (selector) => document.querySelector(selector).textContent;
const settle = () => new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve, 20)));

/** The name or id of what has the focus. */
const focused = () => document.activeElement.dataset.name ?? document.activeElement.id;

function middle(target) {
  const { left, top, width, height } = target.getBoundingClientRect();
  return [left + width / 2, top + height / 2];
}

/** The button that a pointer would hit in the middle of `target`, as the page is scrolled now. */
const hit = (target) => document.elementFromPoint(...middle(target))?.closest("button");

const isInSight = (button) => hit(button) === button;

/** Whether all of the picked bar's label can be read. */
function isLabelled() {
  const [shown] = all(".bar[data-role=picked] samp");
  const { left, right, top, bottom, height } = shown.getBoundingClientRect();
  const isWithin = (frame) =>
    left > frame.left - 1 && right < frame.right + 1 && top > frame.top - 1 && bottom < frame.bottom + 1;
  const frames = [shown.closest(".window"), shown.closest("main")];
  return height > 10 && shown.scrollWidth <= shown.clientWidth &&
    frames.every((frame) => isWithin(frame.getBoundingClientRect()));
}

/** Scrolls to the button for `name` and clicks on that spot, so a covered button fails. */
function click(within, name) {
  const button = document.querySelector(`${within} [data-name="${name}"]`);
  const target = button.querySelector("span") ?? button;
  target.scrollIntoView({ block: "center", inline: "center" });
  hit(target).click();
}

function type(words) {
  const box = document.getElementById("search");
  box.value = words;
  box.dispatchEvent(new InputEvent("input"));
}

async function press(key) {
  const event = new KeyboardEvent("keydown", { key, bubbles: true });
  document.getElementById("search").dispatchEvent(event);
  await settle();
}

/** What the panel says after `label`, if anything. */
const fact = (label) =>
  all("#details dt").find((term) => term.textContent === label)?.nextSibling.textContent;

const listUnder = (title) =>
  all("#details h3").find((each) => each.textContent.startsWith(`${title} (`)).nextSibling;

/** The names that the panel lists under `title`. */
const chipsUnder = (title) => [...listUnder(title).children].map((chip) => chip.dataset.name);

/** The names of the lit bars, by their role. */
const lit = () =>
  Object.fromEntries(["picked", "part", "holder", "overlap", "member"].map((role) =>
    [role, names(`.bar[data-role="${role}"]`)]));

/** What `steps` return, with all that has gone wrong on the page. */
async function report(steps) {
  const found = await steps().catch((error) => void problems.push(error.stack));
  problems.push(...performance.getEntriesByType("resource").map(({ name }) => `loaded ${name}`));
  return { found, problems };
}

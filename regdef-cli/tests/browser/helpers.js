// What a test's script can do to the page. It is loaded first, so that it sees every error.

const problems = [];
addEventListener("error", (event) => problems.push(event.message));
addEventListener("securitypolicyviolation", (event) => problems.push(event.blockedURI));

const all = (selector) => [...document.querySelectorAll(selector)];
const names = (selector) => all(selector).map((button) => button.dataset.name).sort();
const text = (selector) => document.querySelector(selector).textContent;
const settle = () => new Promise((resolve) => setTimeout(resolve, 20));

/** The button that a pointer would hit in the middle of `target`, as the page is scrolled now. */
function hit(target) {
  const { left, top, width, height } = target.getBoundingClientRect();
  return document.elementFromPoint(left + width / 2, top + height / 2)?.closest("button");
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

/** The names that the panel lists under `title`. */
function chipsUnder(title) {
  const heading = all("#details h3").find((each) => each.textContent.startsWith(`${title} (`));
  return [...heading.nextSibling.children].map((chip) => chip.dataset.name);
}

/** The names of the lit bars, by their role. */
const lit = () =>
  Object.fromEntries(["picked", "part", "holder", "overlap", "member"].map((role) =>
    [role, names(`.bar[data-role="${role}"]`)]));

/** Runs `steps` on the loaded page, and then replaces the page with what they return. */
function report(steps) {
  addEventListener("load", async () => {
    const found = await steps().catch((error) => void problems.push(error.stack));
    problems.push(...performance.getEntriesByType("resource").map(({ name }) => `loaded ${name}`));
    const json = JSON.stringify({ found, problems });
    const safe = json.replace(/[<>&\u00a0]/g, (c) => `\\u00${c.charCodeAt(0).toString(16)}`);
    document.documentElement.innerHTML = `<output>${safe}</output>`;
  });
}

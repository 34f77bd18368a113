// Draws the banks. Small ones flow as tiles. A large one is a strip that scrolls sideways.

const [TRACK, THIN_TRACK, ROW_GAP, CHARACTER, MIN_COLUMN] = [16, 5, 4, 6.1, 16];
const [MAX_TILE_COLUMNS, MAX_TILE_TRACKS, MAX_FULL_TRACKS] = [12, 10, 40];

/** A bank with more bars than this has elements only for those in sight. */
const MAX_BARS = 500;

const px = (length) => `${length}px`;

const banks = document.getElementById("banks");

/** Each bank as it is drawn, and the bar of each register. */
const [views, places] = [[], new Map()];

/** The one bar that the Tab key stops at. */
let cursor;

/** The left edge of each column, and the right edge of the last. */
function columnEdges(bank, bars) {
  // Widths follow the bits only up to a point, so that a byte and a vector can share a bank.
  const narrowest = bank.columns.reduce((a, b) => Math.min(a, b));
  const widths = bank.columns.map((bits) => MIN_COLUMN * Math.min(bits / narrowest, 4));
  for (const { register, stretches } of bars) {
    const [[start, end]] = stretches;
    const isNarrow = (stretches.length === 1 || isView(register)) && end - start <= 4;
    const share = (Math.min(label(register).length, 24) * CHARACTER + 6) / (end - start);
    for (let at = start; isNarrow && at < end; at++) widths[at] = Math.max(widths[at], share);
  }
  let edge = 0;
  return [0, ...widths.map((width) => (edge += Math.ceil(width)))];
}

/** Gives each bar of `bank` its place, and makes the elements that will hold them. */
function measure(bank) {
  const trackCount = bank.rows.reduce((sum, row) => sum + row.tracks.length, 0);
  const isTile = bank.columns.length <= MAX_TILE_COLUMNS && trackCount <= MAX_TILE_TRACKS;
  const [bars, widths] = [[], element("div", { className: "widths" })];
  let top = 0;
  for (const { bits, scattered, tracks } of bank.rows) {
    const pitch = trackCount > MAX_FULL_TRACKS && tracks.length > 4 ? THIN_TRACK : TRACK;
    const kind = bits === null ? "views" : counted(bits, "bit");
    const caption = kind + (scattered && tracks.length > 1 ? "\nscattered" : "");
    widths.appendChild(element("div", {}, caption)).style.top = px(top);
    for (const track of tracks) {
      for (const [id, stretches] of track) {
        bars.push({ register: registers[id], stretches, top, pitch });
      }
      top += pitch;
    }
    top += isTile ? 0 : ROW_GAP;
  }
  const edges = columnEdges(bank, bars);
  const canvas = element("div", { className: "bars" });
  Object.assign(canvas.style, { width: px(edges.at(-1)), height: px(top) });
  const frame = element("div", { className: "window", tabIndex: -1 }, canvas);
  const view = { isTile, bars, widths, canvas, frame };
  for (const bar of bars) {
    bar.stretches = bar.stretches.map((ends) => ends.map((column) => edges[column]));
    Object.assign(bar, { view, left: bar.stretches[0][0], right: bar.stretches.at(-1)[1] });
    places.set(bar.register, bar);
  }
  return view;
}

function drawBar({ register, stretches, top, pitch, left, right }) {
  const pieces = stretches.map(([start, end], k) => {
    const piece = element("span", {}, k === 0 ? element("samp", {}, label(register)) : "");
    Object.assign(piece.style, { left: px(start - left), width: px(end - start - 1) });
    return piece;
  });
  const bar = buttonFor(register, ...pieces);
  bar.tabIndex = register === cursor?.register ? 0 : -1;
  bar.classList.add("bar");
  bar.classList.toggle("thin", pitch === THIN_TRACK);
  bar.classList.toggle("topmost", top < TRACK);
  bar.classList.toggle("scattered", stretches.length > 1);
  bar.classList.toggle("view", isView(register));
  const remarks = [
    isView(register) ? `, a view of ${label(registers[register.owner])}` : "",
    register.lacking ? ", not in this mode" : "",
  ];
  bar.title = bar.ariaLabel = `${register.asm} (${register.name})${remarks.join("")}`;
  const [width, height] = [px(right - left - 1), px(pitch - 1)];
  Object.assign(bar.style, { left: px(left), top: px(top), width, height });
  return bar;
}

/** Adds the bars that have come into sight, and removes those that have left it. */
function draw({ bars, canvas, frame }) {
  const isWhole = bars.length <= MAX_BARS;
  const [from, to] = isWhole ? [0, Infinity] : [frame.scrollLeft, frame.scrollLeft + innerWidth];
  for (const bar of bars) {
    if (bar === cursor || (bar.right > from && bar.left < to)) {
      bar.button ??= canvas.appendChild(drawBar(bar));
    } else {
      bar.button?.remove();
      bar.button = undefined;
    }
  }
}

function setCursor(bar) {
  if (cursor) cursor.button.tabIndex = -1;
  cursor = bar;
  bar.button ??= bar.view.canvas.appendChild(drawBar(bar));
  bar.button.tabIndex = 0;
}

/** Names a section after the items that declare its registers. */
function heading(section) {
  const held = section.flatMap((view) => view.bars.map((bar) => bar.register));
  held.sort((a, b) => a.id - b.id);
  const names = [...new Set(held.map((register) => file.items[register.item][0]))];
  const title = names.slice(0, 7).join(", ") + (names.length > 7 ? ", …" : "");
  return element("h2", {}, title, element("small", {}, counted(held.length, "register")));
}

function drawBanks() {
  const sections = [];
  file.banks.forEach((bank) => views.push(measure(bank)));
  for (const view of views) {
    if (view.isTile && sections.at(-1)?.[0].isTile) sections.at(-1).push(view);
    else sections.push([view]);
  }
  for (const section of sections) {
    const body = element("div", { className: section[0].isTile ? "tiles" : "strip" });
    for (const view of section) body.append(...(view.isTile ? [] : [view.widths]), view.frame);
    banks.append(element("section", {}, heading(section), body));
  }
  for (const view of views) {
    draw(view);
    if (view.bars.length <= MAX_BARS) continue;
    view.frame.addEventListener("scroll", () => draw(view));
    addEventListener("resize", () => draw(view));
  }
  if (views.length > 0) setCursor(views[0].bars[0]);
}

/** Scrolls to a register's bar. */
function reveal(register) {
  const bar = places.get(register);
  const { frame } = bar.view;
  if (bar.left < frame.scrollLeft || bar.right > frame.scrollLeft + frame.clientWidth) {
    frame.scrollLeft = Math.min(bar.left, (bar.left + bar.right - frame.clientWidth) / 2);
  }
  draw(bar.view);
  (bar.view.isTile ? frame : frame.closest("section")).scrollIntoView({ block: "nearest" });
  const [piece, text] = ["span", "samp"].map((tag) => bar.button?.querySelector(tag));
  const isWhole = piece?.offsetWidth < frame.clientWidth;
  for (const part of isWhole ? [piece, text] : [text]) {
    part?.scrollIntoView({ block: "nearest", inline: "nearest" });
  }
}

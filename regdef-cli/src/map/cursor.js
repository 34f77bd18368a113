// Moves among the bars by keyboard. Together they are one Tab stop: the bar at the cursor.

/** The one of `bars` for which `distance` is least. */
const nearest = (bars, distance) =>
  bars.reduce((best, bar) => (best && distance(best) <= distance(bar) ? best : bar), undefined);

const trackAt = (view, top) => view.bars.filter((bar) => bar.top === top);
const bankBeside = ({ view }, step) => views[views.indexOf(view) + step];

/** The next bar in its track, or past the end of that the first in the next bank. */
function beside(bar, step) {
  const track = trackAt(bar.view, bar.top);
  const bank = bankBeside(bar, step);
  const level = bank && nearest(bank.bars, (other) => Math.abs(other.top - bar.top));
  return track[track.indexOf(bar) + step] ?? (level && trackAt(bank, level.top).at(step > 0 ? 0 : -1));
}

/** The closest bar of the next track, or past the last the first in the next bank. */
function across(bar, step) {
  const beyond = bar.view.bars.filter((other) => (other.top - bar.top) * step > 0);
  const level = nearest(beyond, (other) => other.top * step);
  if (!level) return bankBeside(bar, step)?.bars.at(step > 0 ? 0 : -1);
  const gap = (other) => Math.max(other.left - bar.left, bar.left + 1 - other.right, 0);
  return nearest(trackAt(bar.view, level.top), gap);
}

const MOVES = {
  ArrowLeft: (bar) => beside(bar, -1),
  ArrowRight: (bar) => beside(bar, 1),
  ArrowUp: (bar) => across(bar, -1),
  ArrowDown: (bar) => across(bar, 1),
  Home: (bar) => trackAt(bar.view, bar.top)[0],
  End: (bar) => trackAt(bar.view, bar.top).at(-1),
};

onKeys(banks, ({ key, target }) => {
  if (!(key in MOVES) || !itemOf.has(target)) return false;
  const next = MOVES[key](cursor);
  if (next) {
    setCursor(next);
    next.button.focus({ preventScroll: true });
    reveal(next.register);
  }
  return true;
});
banks.addEventListener("focusin", ({ target }) => {
  if (itemOf.has(target)) setCursor(places.get(itemOf.get(target)));
});

// Calls, objects, arrays, strings, floats, exceptions, generators and the compiler. The value of the
// last expression is the output.
const lines = [];
let seed = 7;
const random = limit => (seed = (Math.imul(seed, 1103515245) + 12345) >>> 1, (seed >> 8) % limit);

function partitions(total, largest) {
  if (total === 0) return 1;
  if (total < 0 || largest === 0) return 0;
  return partitions(total - largest, largest) + partitions(total, largest - 1);
}
lines.push(`partitions ${partitions(28, 28)}`);

class Tree {
  constructor(key) {
    Object.assign(this, { key, count: 1, left: null, right: null });
  }
  insert(key) {
    const side = key < this.key ? "left" : "right";
    if (key === this.key) this.count++;
    else if (this[side]) this[side].insert(key);
    else this[side] = new Tree(key);
  }
  get depth() {
    return 1 + Math.max(this.left?.depth ?? 0, this.right?.depth ?? 0);
  }
}
const tree = new Tree(2500);
for (let at = 0; at < 4000; at++) tree.insert(random(5000));
lines.push(`depth ${tree.depth}`);

const word = () => String.fromCharCode(97 + random(26), 97 + random(9)).repeat(1 + random(3)) + random(4);
const text = Array.from({ length: 3000 }, word).join(" ");
const counts = new Map();
for (const found of text.match(/[a-z]+\d/g)) counts.set(found, (counts.get(found) ?? 0) + 1);
const ranked = [...counts].sort(([a, m], [b, n]) => n - m || (a < b ? -1 : 1));
lines.push(`words ${ranked.length} ${JSON.parse(JSON.stringify(ranked))[0]}`);
lines.push(`replaced ${text.replace(/([a-z])(\d)/g, "$2-$1").toUpperCase().length}`);

let inside = 0, length = 0;
for (let row = -20; row <= 20; row++) {
  for (let column = -40; column <= 20; column++) {
    let x = 0, y = 0, turns = 0;
    for (; turns < 40 && x * x + y * y < 4; turns++) {
      const next = x * x - y * y + column / 20;
      y = 2 * x * y + row / 20;
      x = next;
    }
    inside += turns === 40;
    length += Math.sqrt(x * x + y * y);
  }
}
lines.push(`orbits ${inside} ${length.toFixed(6)}`);

function* squares() {
  for (let at = 1; at <= 1000; at++) yield at * at;
}
let sum = 0n, caught = 0;
for (const square of squares()) {
  sum += BigInt(square) ** 3n;
  try {
    if (square % 5 === 0) throw new RangeError(`${square}`);
  } catch {
    caught++;
  }
}
lines.push(`control ${sum} ${caught}`);

let total = 0;
for (let at = 0; at < 100; at++) {
  total += new Function("n", `let t = []; for (let i = 0; i <= n; i++) t.push(i % 3 ? -i : i * ${at}); return t.pop()`)(random(20));
}
lines.push(`compiled ${total}`);
lines.join("\n");

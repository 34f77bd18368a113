-- Calls, tables, strings, floats, errors, coroutines and the compiler, in about equal parts.
local seed = 7
local function random(limit)
  seed = (seed * 1103515245 + 12345) % 2147483648
  return (seed >> 8) % limit + 1
end

local function partitions(total, largest)
  if total == 0 then return 1 end
  if total < 0 or largest == 0 then return 0 end
  return partitions(total - largest, largest) + partitions(total, largest - 1)
end
print("partitions", partitions(28, 28))

local Tree = {}
Tree.__index = Tree
function Tree.new(key) return setmetatable({ key = key, count = 1 }, Tree) end
function Tree:insert(key)
  if key == self.key then
    self.count = self.count + 1
    return
  end
  local side = key < self.key and "left" or "right"
  if self[side] then self[side]:insert(key) else self[side] = Tree.new(key) end
end
function Tree:depth()
  return 1 + math.max(self.left and self.left:depth() or 0, self.right and self.right:depth() or 0)
end
local tree = Tree.new(2500)
for _ = 1, 4000 do tree:insert(random(5000)) end
print("depth", tree:depth())

local words = {}
for at = 1, 6000 do
  words[at] = string.char(96 + random(26), 96 + random(9)):rep(random(3)) .. random(4)
end
local text, counts, distinct = table.concat(words, " "), {}, {}
for word in text:gmatch("%a+%d") do
  if not counts[word] then distinct[#distinct + 1] = word end
  counts[word] = (counts[word] or 0) + 1
end
table.sort(distinct, function(a, b) return counts[a] > counts[b] or counts[a] == counts[b] and a < b end)
print("words", #distinct, distinct[1], counts[distinct[1]], #text:gsub("(%a)(%d)", "%2-%1"):upper())

local inside, length = 0, 0.0
for row = -20, 20 do
  for column = -40, 20 do
    local x, y, turns = 0.0, 0.0, 0
    while turns < 40 and x * x + y * y < 4 do
      x, y, turns = x * x - y * y + column / 20, 2 * x * y + row / 20, turns + 1
    end
    inside, length = inside + turns // 40, length + math.sqrt(x * x + y * y)
  end
end
print("orbits", inside, string.format("%.6f", length))

local squares = coroutine.wrap(function()
  for at = 1, 1000 do coroutine.yield(at * at) end
end)
local sum, caught = 0, 0
for at = 1, 1000 do
  sum = sum + squares()
  if not pcall(function() return at % 5 > 0 or error({ at }) end) then caught = caught + 1 end
end
print("control", sum, caught)

local total = 0
for at = 1, 200 do
  local source = "local t = {} for i = 1, %d do t[i] = i %% 3 == 0 and i * %d or -i end return t[#t]"
  total = total + load(source:format(random(20), at))()
end
print("compiled", total, string.unpack("<i4d", string.pack("<i4d", total, 0.5)))
io.stdout:flush()

-- Inserts, indexes, joins, sorts, windows, text functions, a trigger and deletes.
CREATE TABLE customer(id INTEGER PRIMARY KEY, name TEXT NOT NULL, region INTEGER);
CREATE TABLE sale(id INTEGER PRIMARY KEY, customer INTEGER, day INTEGER, cents INTEGER, note TEXT);
CREATE TABLE refund(sale INTEGER, cents INTEGER);
CREATE TRIGGER on_refund AFTER DELETE ON sale BEGIN INSERT INTO refund VALUES (old.id, old.cents); END;

BEGIN;
WITH RECURSIVE number(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM number WHERE n < 1000)
INSERT INTO customer SELECT n, printf('%c%x-%d', char(97 + n % 26), n * 7919 % 4096, n), n * n % 13 FROM number;
WITH RECURSIVE draw(n, seed) AS (
  SELECT 1, 7 UNION ALL SELECT n + 1, (seed * 1103515245 + 12345) % 2147483648 FROM draw WHERE n < 10000
)
INSERT INTO sale SELECT n, seed / 256 % 1000 + 1, seed / 4096 % 365, seed / 16 % 50000, hex(seed) FROM draw;
CREATE INDEX sale_by_customer ON sale(customer, day);
CREATE UNIQUE INDEX customer_by_name ON customer(name);
COMMIT;

SELECT region, count(*), sum(cents), round(avg(cents), 2), count(DISTINCT day)
FROM sale JOIN customer ON customer.id = sale.customer GROUP BY region ORDER BY 3 DESC;

SELECT name, (SELECT max(cents) FROM sale WHERE sale.customer = customer.id) AS best
FROM customer WHERE name LIKE '%a%' ORDER BY best DESC, name LIMIT 5;

SELECT date('2024-01-01', '+' || day || ' days'), total, sum(total) OVER (ORDER BY day ROWS 6 PRECEDING) AS week
FROM (SELECT day, sum(cents) AS total FROM sale GROUP BY day) ORDER BY week DESC, day LIMIT 5;

SELECT count(*), sum(length(replace(note, '33', ''))), min(upper(substr(note, 3, 8)))
FROM sale WHERE note GLOB '*35*3[0-4]' OR customer IN (SELECT id FROM customer WHERE region = 3);

UPDATE sale SET cents = cents * 11 / 10, day = day + 1 WHERE customer % 5 = 0;
DELETE FROM sale WHERE cents % 7 = 0;
SELECT count(*), sum(cents) FROM refund UNION ALL SELECT count(*), sum(cents) FROM sale;
PRAGMA integrity_check;

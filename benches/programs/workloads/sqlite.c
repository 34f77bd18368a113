// Runs the SQL that is its argument on a database in memory, and prints the rows.
#include "sqlite3.h"
#include <stdio.h>

static int print_row(void *unused, int count, char **values, char **names) {
  for (int at = 0; at < count; at++) printf("%s|", values[at] ? values[at] : "");
  printf("\n");
  return 0;
}

int main(int count, char **arguments) {
  sqlite3 *database;
  if (count != 2 || sqlite3_open(":memory:", &database) != SQLITE_OK) return 2;
  if (sqlite3_exec(database, arguments[1], print_row, NULL, NULL) != SQLITE_OK) {
    fprintf(stderr, "%s\n", sqlite3_errmsg(database));
    return 1;
  }
  return sqlite3_close(database);
}

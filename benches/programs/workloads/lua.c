// Runs the Lua script that is its argument.
#include "lauxlib.h"
#include "lualib.h"
#include <stdio.h>

int main(int count, char **arguments) {
  if (count != 2) return 2;
  lua_State *state = luaL_newstate();
  luaL_openlibs(state);
  if (luaL_dostring(state, arguments[1])) {
    fprintf(stderr, "%s\n", lua_tostring(state, -1));
    return 1;
  }
  lua_close(state);
}

#include "calls/obstacles.h"

bool remove_obstacles(Pass *pass) {
  (void)pass;
  return false;
}

// What the libFuzzer harnesses share. Each defines `check`, which gets the input as a string.
#pragma once

#include <assert.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

static void check(const char *text);

// The copy ends at its terminator, so that the sanitizer sees a read beyond it.
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  char *text = strndup((const char *)data, size);
  check(text);
  free(text);
  return 0;
}

#ifndef ONCHIP_TOOLS_WORDS_H
#define ONCHIP_TOOLS_WORDS_H

#include "util.h"

// Splits a command by a shell's quotes and backslashes, and expands nothing.
void split_words(const char *command, Strings *words);

#endif

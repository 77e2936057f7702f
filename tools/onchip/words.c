#include "words.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

// Copies one word to `word` without its quoting, and returns where it ends.
static const char *read_word(const char *at, char *word) {
  char quote = '\0';
  for (; *at && (quote || !isspace((unsigned char)*at)); at++) {
    if (*at == quote)
      quote = '\0';
    else if (!quote && (*at == '"' || *at == '\''))
      quote = *at;
    else if (*at == '\\' && at[1] && (!quote || (quote == '"' && strchr("\"\\$`", at[1]))))
      *word++ = *++at;
    else
      *word++ = *at;
  }
  *word = '\0';
  return at;
}

void split_words(const char *command, Strings *words) {
  char *word = checked(malloc(strlen(command) + 1));
  while (*command) {
    if (isspace((unsigned char)*command)) {
      command++;
      continue;
    }
    command = read_word(command, word);
    strings_add(words, word);
  }
  free(word);
}

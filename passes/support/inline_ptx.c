#include "support/inline_ptx.h"

#include "support/ir.h"

#include <ctype.h>
#include <string.h>

static const char *skip_blanks(const char *text) {
  for (;;) {
    if (isspace((unsigned char)*text)) {
      text++;
    } else if (text[0] == '/' && text[1] == '/') {
      text += strcspn(text, "\n");
    } else if (text[0] == '/' && text[1] == '*') {
      const char *end = strstr(text + 2, "*/");
      text = end ? end + 2 : text + strlen(text);
    } else {
      return text;
    }
  }
}

// Modifiers such as `shared::cta`, and LLVM's `${0:x}` and `${:uid}`, are part of a word.
static size_t word_length(const char *text) {
  size_t length = 0;
  for (;;) {
    const char *at = text + length;
    if (at[0] == '$' && at[1] == '{')
      length += strcspn(at, "}") + (strchr(at, '}') != NULL);
    else if (at[0] == ':' && at[1] == ':')
      length += 2;
    else if (isalnum((unsigned char)*at) || (*at && strchr(length ? "_$%." : "_$%.-", *at)))
      length++;
    else
      return length;
  }
}

static const char *copy_word(Arena *arena, const char *text, size_t length) {
  if (text[0] == '$' && text[1] == '{' && isdigit((unsigned char)text[2]))
    return format_text(arena, "$%.*s", (int)strspn(text + 2, "0123456789"), text + 2);
  return memcpy(NEW(arena, char, length + 1), text, length);
}

// Returns the end of the instruction.
static const char *read_operands(Arena *arena, const char *text, PtxLine *line) {
  Words *words = &line->first;
  int depth = 0;
  while (*(text = skip_blanks(text)) && *text != ';') {
    size_t length = word_length(text);
    if (length)
      PUSH(arena, words, copy_word(arena, text, length));
    else if (*text == '[' || (*text == ',' && depth == 0))
      words = &line->rest;
    else
      depth += (*text == '{' || *text == '(') - (*text == '}' || *text == ')');
    text += MAX(length, 1);
  }
  return text;
}

// LLVM numbers each copy of a statement anew.
static bool is_fixed_name(const char *word) {
  return word[0] != '.' && !isdigit((unsigned char)word[0]) && !strstr(word, "${:uid}");
}

static void add_directive(Arena *arena, InlinePtx *ptx, PtxLine line, bool in_braces) {
  static const char *const remarks[] = {".pragma", ".loc", ".file", NULL};
  FOR_EACH (word, line.rest)
    PUSH(arena, &line.first, *word);
  PUSH(arena, &ptx->directives, line);
  if (equals_any(line.opcode, remarks))
    return;
  ptx->declares_shared |= strstr(line.opcode, ".shared") != NULL;
  FOR_EACH (word, line.first) {
    ptx->declares_shared |= strstr(*word, ".shared") != NULL;
    ptx->defines_names |= !in_braces && is_fixed_name(*word);
  }
}

InlinePtx read_inline_ptx(Arena *arena, const char *text) {
  InlinePtx ptx = {0};
  PtxLine line = {0};
  bool in_guard = false;
  int depth = 0;
  while (*(text = skip_blanks(text))) {
    size_t length = word_length(text);
    if (!length) {
      in_guard |= *text == '@';
      line.negated |= in_guard && *text == '!';
      depth += (*text == '{') - (*text == '}');
      text++;
      continue;
    }
    const char *word = copy_word(arena, text, length);
    text = skip_blanks(text + length);
    if (in_guard) {
      line.guard = word;
      in_guard = false;
      continue;
    }
    if (*text == ':') {
      line.label = word;
    } else {
      line.opcode = word;
      // These two end with their line, not with a semicolon.
      bool is_position = has_opcode(&line, ".loc") || has_opcode(&line, ".file");
      text = is_position ? text + strcspn(text, "\n") : read_operands(arena, text, &line);
    }
    ptx.defines_names |= line.label && depth <= 0 && is_fixed_name(line.label);
    if (line.opcode && line.opcode[0] == '.')
      add_directive(arena, &ptx, line, depth > 0);
    else
      PUSH(arena, &ptx.lines, line);
    line = (PtxLine){0};
  }
  return ptx;
}

const char *inline_ptx_text(LLVMValueRef instruction) {
  bool calls = LLVMIsACallInst(instruction) || LLVMIsACallBrInst(instruction);
  LLVMValueRef assembly = calls ? LLVMIsAInlineAsm(LLVMGetCalledValue(instruction)) : NULL;
  size_t length = 0;
  return assembly ? LLVMGetInlineAsmAsmString(assembly, &length) : "";
}

bool call_mentions(LLVMValueRef instruction, const char *const *fragments) {
  LLVMValueRef callee = direct_callee(instruction);
  return contains_any(callee && LLVMIsDeclaration(callee) ? name_of(callee)
                                                          : inline_ptx_text(instruction),
                      fragments);
}

// A special register's name starts with a percent sign.
bool is_arithmetic_ptx(LLVMValueRef instruction) {
  const char *text = inline_ptx_text(instruction);
  return *text && !LLVMGetInlineAsmHasSideEffects(LLVMGetCalledValue(instruction)) &&
         has_attribute(instruction, "memory") && !has_attribute(instruction, "convergent") &&
         !strchr(text, '%');
}

bool is_ptx_of(LLVMValueRef instruction, const char *const *starts) {
  for (; *starts; starts++)
    if (starts_with(inline_ptx_text(instruction), *starts))
      return is_arithmetic_ptx(instruction);
  return false;
}

bool has_word(Words words, const char *word) {
  FOR_EACH (each, words)
    if (strcmp(*each, word) == 0)
      return true;
  return false;
}

bool has_opcode(const PtxLine *line, const char *name) {
  size_t length = strlen(name);
  return line->opcode && starts_with(line->opcode, name) &&
         (!line->opcode[length] || line->opcode[length] == '.');
}

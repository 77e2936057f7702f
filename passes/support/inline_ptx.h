// Splits the text of an inline assembly statement into PTX labels, instructions and directives.
#pragma once

#include "support/collections.h"

typedef VECTOR(const char *) Words;

// A label, which has no opcode, or else an instruction or a directive. The statement's own operands
// read "$0", "$1".
typedef struct {
  const char *label;
  const char *guard; // Null where it always runs.
  bool negated;
  const char *opcode; // With its modifiers.
  Words first;        // The names in the first operand, unless that is an address.
  Words rest;
} PtxLine;

typedef VECTOR(PtxLine) PtxLines;

typedef struct {
  PtxLines lines;
  PtxLines directives;  // Declarations and the like, with all their words in `first`.
  bool defines_names;   // Outside any braces, so that a function can't hold it twice.
  bool declares_shared; // So that a second copy would have a variable of its own.
} InlinePtx;

// Empty for anything but a call of inline assembly.
const char *inline_ptx_text(LLVMValueRef instruction);
// Whether its inline PTX, or the name of the declaration that it calls, has one of the fragments.
bool call_mentions(LLVMValueRef instruction, const char *const *fragments);
// Whether it is inline PTX whose result follows from its operands alone, as floating point is once
// it was lifted from PTX.
bool is_arithmetic_ptx(LLVMValueRef instruction);
// Whether it is one such instruction with one of these starts, such as "div.rn".
#define IS_PTX_OF(instruction, ...) is_ptx_of(instruction, (const char *const[]){__VA_ARGS__, NULL})
bool is_ptx_of(LLVMValueRef instruction, const char *const *starts);
// The text may be anything. Comments are dropped.
InlinePtx read_inline_ptx(Arena *arena, const char *text);

bool has_word(Words words, const char *word);
// Whether a line's opcode is `name`, with or without further modifiers.
bool has_opcode(const PtxLine *line, const char *name);

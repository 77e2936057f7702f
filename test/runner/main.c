// onchip-run: runs NVPTX kernels on the CPU, and compares what each module's version writes.
#include "launch.h"

#include <llvm-c/IRReader.h>
#include <llvm-c/Target.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char USAGE[] =
    "usage: onchip-run [--print=WORDS] REFERENCE [MODULE...] < LAUNCHES\n"
    "Each line of input is a launch. Each line of output is a fault: LAUNCH, MODULE and a\n"
    "message, between tabs. --print shows the start of the reference's last buffer.\n";

static LLVMModuleRef read_module(const char *path) {
  LLVMMemoryBufferRef buffer;
  LLVMModuleRef module;
  char *error;
  if (LLVMCreateMemoryBufferWithContentsOfFile(path, &buffer, &error) ||
      LLVMParseIRInContext(LLVMContextCreate(), buffer, &module, &error)) {
    (void)fprintf(stderr, "onchip-run: %s: %s\n", path, error);
    exit(2);
  }
  // IR with no layout gets the target's when it is compiled.
  if (!*LLVMGetDataLayoutStr(module))
    LLVMSetDataLayout(module, "e-i64:64-i128:128-v16:16-v32:32-n16:32:64");
  return module;
}

static uint32_t word_at(const uint8_t *bytes, size_t index) {
  uint32_t word;
  memcpy(&word, bytes + 4 * index, sizeof word);
  return word;
}

static void check_outcome(const Outcome *outcome, const Outcome *reference) {
  if (outcome->count != reference->count)
    fail("the kernel's parameters have changed");
  for (size_t i = 0; i < outcome->count; i++) {
    const Object *got = &outcome->buffers[i], *expected = &reference->buffers[i];
    bool any_poison = got->poison[0] || memcmp(got->poison, got->poison + 1, got->size - 1) != 0;
    if (!any_poison && !memcmp(got->bytes, expected->bytes, got->size))
      continue;
    for (size_t at = 0; at < got->size / 4; at++) {
      if (word_at(got->poison, at))
        fail("word %zu of buffer %zu is poison", at, i);
      if (word_at(got->bytes, at) != word_at(expected->bytes, at))
        fail("word %zu of buffer %zu is 0x%x, not 0x%x", at, i, word_at(got->bytes, at),
             word_at(expected->bytes, at));
    }
  }
  if (!outcome->wrote)
    fail("the kernel wrote nothing");
}

static void report(const char *line, const char *path) {
  printf("%s\t%s\t%s", line, path, failure.message);
  if (failure.instruction) {
    char *text = LLVMPrintValueToString(failure.instruction);
    const char *start = text + strspn(text, " ");
    printf(", at: %.*s", (int)strcspn(start, "\n"), start);
    LLVMDisposeMessage(text);
  }
  putchar('\n');
}

// Module 0 fills in the reference, and the others are held against it.
static bool agrees(const char *line, LLVMModuleRef module, size_t index, Outcome *reference) {
  failure.instruction = NULL;
  if (setjmp(failure.exit))
    return false;
  Launch launch = parse_launch(memcpy(arena_raw(strlen(line) + 1), line, strlen(line) + 1));
  Outcome outcome = run_launch(module, &launch, (uint64_t)(index + 1) << 32);
  if (index == 0)
    *reference = outcome;
  check_outcome(&outcome, reference);
  return true;
}

static void print_words(const char *line, const Outcome *outcome, size_t words) {
  const Object *buffer = &outcome->buffers[outcome->count - 1];
  printf("%s:", line);
  for (size_t at = 0; at < words && at < buffer->size / 4; at++)
    printf(" %d", (int32_t)word_at(buffer->bytes, at));
  putchar('\n');
}

static bool run_line(const char *line, const LLVMModuleRef *modules, char **paths, size_t count,
                     size_t printed_words) {
  Outcome reference = {0};
  arena_release(0);
  if (!agrees(line, modules[0], 0, &reference)) {
    report(line, paths[0]);
    return false;
  }
  if (printed_words)
    print_words(line, &reference, printed_words);
  bool passed = true;
  for (size_t i = 1, mark = arena_mark(); i < count; i++, arena_release(mark))
    if (!agrees(line, modules[i], i, &reference)) {
      report(line, paths[i]);
      passed = false;
    }
  return passed;
}

int main(int argc, char **argv) {
  enum { MAX_MODULES = 64 };
  static LLVMModuleRef modules[MAX_MODULES];
  bool prints = argc > 1 && !strncmp(argv[1], "--print=", 8);
  size_t printed_words = prints ? strtoul(argv[1] + 8, NULL, 10) : 0;
  char **paths = argv + 1 + prints;
  size_t count = argc - 1 - prints;
  if (!count || count > MAX_MODULES || paths[0][0] == '-') {
    (void)fputs(USAGE, stderr);
    return 2;
  }
  for (size_t i = 0; i < count; i++)
    modules[i] = read_module(paths[i]);

  bool passed = true;
  char line[1024];
  while (fgets(line, sizeof line, stdin)) {
    line[strcspn(line, "\r\n")] = '\0';
    if (line[strspn(line, " ")])
      passed &= run_line(line, modules, paths, count, printed_words);
  }
  return !passed;
}

// A host of libonchip. Its arguments are a good IR file, and one that is fatal to the back end.
#include <onchip/onchip.h>

#include <assert.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>

enum { THREADS = 4, FILE_SIZE = 4096 };

static char good[FILE_SIZE], fatal[FILE_SIZE];

static void load(const char *path, char *text) {
  FILE *file = fopen(path, "r");
  assert(file && fread(text, 1, FILE_SIZE - 1, file));
  fclose(file);
}

static onchip_status compile(onchip_compiler *compiler, const char *text) {
  return onchip_compile(compiler, "test", text, strlen(text));
}

static void count_kernels(const onchip_remark *remark, void *count) {
  if (remark->kind == ONCHIP_REMARK_ANALYSIS && !strcmp(remark->name, "Kernel"))
    *(int *)count += !strcmp(remark->function, "copy");
}

static void *compile_for(void *arch) {
  onchip_compiler *compiler = onchip_create();
  int kernels = 0;
  onchip_set_remark_handler(compiler, count_kernels, &kernels);
  assert(onchip_set(compiler, "arch", arch) == ONCHIP_OK);
  assert(compile(compiler, fatal) == ONCHIP_COMPILE_FAILED);
  assert(strstr(onchip_error(compiler), "Cannot select") && !onchip_output(compiler, NULL));
  assert(compile(compiler, good) == ONCHIP_OK && !*onchip_error(compiler));
  assert(strstr(onchip_output(compiler, NULL), arch) && kernels == 1);
  onchip_destroy(compiler);
  return NULL;
}

static void test_threads(void) {
  char *archs[THREADS] = {"sm_70", "sm_80", "sm_86", "sm_90"};
  pthread_t threads[THREADS];
  for (int i = 0; i < THREADS; i++)
    assert(!pthread_create(&threads[i], NULL, compile_for, archs[i]));
  for (int i = 0; i < THREADS; i++)
    assert(!pthread_join(threads[i], NULL));
}

static void test_errors(onchip_compiler *compiler) {
  assert(onchip_set(compiler, "speed", "9") == ONCHIP_BAD_SETTING);
  assert(strstr(onchip_error(compiler), "'speed'"));
  const char *keys[] = {"arch", "options", "emit", "passes", "opt-level", "ptx-version"};
  for (size_t i = 0; i < sizeof keys / sizeof *keys; i++) {
    onchip_set(compiler, keys[i], "nonsense");
    assert(compile(compiler, good) == ONCHIP_BAD_SETTING);
    assert(strstr(onchip_error(compiler), "'nonsense'"));
    onchip_set(compiler, keys[i], NULL);
  }
  assert(compile(compiler, "not IR") == ONCHIP_BAD_INPUT);
  assert(strstr(onchip_error(compiler), "test:1:1: "));
  assert(onchip_compile_module(compiler, NULL) == ONCHIP_BAD_INPUT);
}

static void test_output_as_input(onchip_compiler *compiler) {
  onchip_set(compiler, "emit", "bitcode");
  assert(compile(compiler, good) == ONCHIP_OK);
  size_t size = 0;
  const char *bitcode = onchip_output(compiler, &size);
  assert(!memcmp(bitcode, "BC", 2));
  onchip_set(compiler, "emit", NULL);
  onchip_set(compiler, "ptx-version", "78");
  assert(onchip_compile(compiler, NULL, bitcode, size) == ONCHIP_OK);
  assert(strstr(onchip_output(compiler, NULL), ".version 7.8"));
}

int main(int argc, char **argv) {
  assert(argc == 3);
  load(argv[1], good);
  load(argv[2], fatal);
  test_threads();
  onchip_compiler *compiler = onchip_create();
  test_errors(compiler);
  // Daemons reap no children and have no standard streams.
  signal(SIGCHLD, SIG_IGN);
  fclose(stdin);
  test_output_as_input(compiler);
  onchip_destroy(compiler);
  puts("the host lives");
}

// Reads IR from standard input, and prints its PTX and onchip's remarks.
#include <onchip/onchip.h>
#include <stdio.h>

static void print_remark(const onchip_remark *remark, void *stream) {
  fprintf(stream, "%s: %s: %s\n", remark->function, remark->name, remark->message);
}

int main(void) {
  static char ir[1 << 20];
  size_t size = fread(ir, 1, sizeof ir, stdin);

  onchip_compiler *compiler = onchip_create();
  onchip_set(compiler, "arch", "sm_90");
  onchip_set_remark_handler(compiler, print_remark, stderr);
  onchip_status status = onchip_compile(compiler, "stdin", ir, size);
  if (status == ONCHIP_OK)
    fputs(onchip_output(compiler, NULL), stdout);
  else
    fprintf(stderr, "%s\n", onchip_error(compiler));
  onchip_destroy(compiler);
  return status;
}

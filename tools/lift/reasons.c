// Why a kernel was not lifted. docs/ptx.md lists each by its name.
#include "lift/lifter.h"

#define USE_CLANG "compile the kernel with clang and the plugin"

const Reason unknown_instruction = {"ptx-instruction",
                                    "the effects of an instruction are not known", USE_CLANG};
const Reason unknown_declaration = {"ptx-declaration", "a declaration has a form that is not known",
                                    USE_CLANG};
const Reason unknown_name = {"ptx-name", "a name is not declared", "check that ptxas accepts it"};
const Reason unknown_operand = {"ptx-operand", "an operand has a form that is not known",
                                USE_CLANG};
const Reason callee_static = {"ptx-static", "a function declares a static variable of its own",
                              "declare the variable outside the function"};
const Reason parameter_address = {"ptx-parameter", "the address of a parameter is used as a number",
                                  "index the parameter directly"};
const Reason too_long = {"ptx-too-long",
                         "a function has more than 30,000 instructions or 250 loops",
                         "unroll less, or split the function"};
const Reason debug_build = {"ptx-debug", "the module was built for a debugger",
                            "use -lineinfo in place of -G"};
const Reason narrow_addresses = {"ptx-address-size", "the module has 32-bit addresses",
                                 "build for 64 bits"};
const Reason old_target = {"ptx-target", "the module's target is older than sm_70",
                           "name the GPU's architecture, as with -arch=sm_80"};

void refuse(Function *function, const Reason *reason, Span detail) {
  unsigned line =
      function->line ? function->line->statement.line : function->symbol->item->head.line;
  function->refusal = (Refusal){reason, detail, line};
  longjmp(function->escape, 1);
}

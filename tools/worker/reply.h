// The worker's side of libonchip/protocol.h.
#ifndef ONCHIP_TOOLS_REPLY_H
#define ONCHIP_TOOLS_REPLY_H

#include "onchip/onchip.h"

#include <llvm-c/Types.h>

// From here on, LLVM's remarks and errors, fatal ones included, become records.
void reply_begin(LLVMContextRef context, const char *input_name);

// Sends a `Kernel` remark for each kernel.
void reply_kernels(LLVMModuleRef module);

void reply_warning(const char *name, const char *message);

void reply_output(const char *data, size_t size);

__attribute__((format(printf, 2, 3))) _Noreturn void reply_error(onchip_status status,
                                                                 const char *format, ...);

#endif

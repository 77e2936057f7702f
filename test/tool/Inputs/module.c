// A host on onchip's own libLLVM, which hands over a module that it built.
#include <onchip/onchip.h>

#include <llvm-c/Core.h>
#include <stdio.h>

int main(void) {
  LLVMContextRef context = LLVMContextCreate();
  LLVMModuleRef module = LLVMModuleCreateWithNameInContext("jit", context);
  LLVMTypeRef type = LLVMFunctionType(LLVMVoidTypeInContext(context), NULL, 0, 0);
  LLVMValueRef kernel = LLVMAddFunction(module, "built", type);
  LLVMSetFunctionCallConv(kernel, LLVMPTXKernelCallConv);
  LLVMBuilderRef builder = LLVMCreateBuilderInContext(context);
  LLVMPositionBuilderAtEnd(builder, LLVMAppendBasicBlockInContext(context, kernel, ""));
  LLVMBuildRetVoid(builder);

  onchip_compiler *compiler = onchip_create();
  onchip_status status = onchip_compile_module(compiler, module);
  puts(status == ONCHIP_OK ? onchip_output(compiler, NULL) : onchip_error(compiler));
  printf("the module's triple is still '%s'\n", LLVMGetTarget(module));
  onchip_destroy(compiler);
  LLVMDisposeBuilder(builder);
  LLVMContextDispose(context);
  return status;
}

#include "from_ptx.h"

#include "bridge/embed.h"
#include "load.h"
#include "plan/file.h"
#include "ptx/prospects.h"
#include "ptx_remarks.h"
#include "reply.h"
#include "splice/splice.h"
#include "support/ir.h"
#include "support/lifted.h"
#include "support/manifest.h"
#include "support/tags.h"

#include <llvm-c/Analysis.h>
#include <stdlib.h>

// A store to local memory writes through to L2, so one that was skipped must stay skipped. The
// loops' strength was reduced once already, and a second time only costs registers.
#define LLVM_FLAGS "-simplifycfg-hoist-cond-stores=false -disable-lsr"

static PtxModule *read_or_fail(Arena *arena, Span text, const char *name, onchip_status status) {
  Parser parser;
  PtxModule *module = read_module(arena, text, &parser);
  if (!module)
    reply_error(status, "%s:%u: %s", name, parser.error_line, parser.error);
  return module;
}

// The lifted IR asks nothing of the back end that a newer GPU adds.
static LLVMTargetMachineRef machine_for(Arena *arena, LLVMModuleRef module, const PtxModule *ptx,
                                        const PtxRequest *request) {
  LoadRequest load = {.name = request->name,
                      .arch = format_text(arena, "%.*s", SPAN_ARGUMENTS(ptx->target)),
                      .stand_in_arch = ptx->architecture < 90 ? "sm_70" : "sm_90",
                      .ptx_version = "",
                      .llvm_flags = format_text(arena, LLVM_FLAGS " %s", request->llvm_flags),
                      .level = LLVMCodeGenLevelAggressive};
  LLVMTargetMachineRef machine = create_machine(module, &load);
  LLVMTargetDataRef layout = LLVMCreateTargetDataLayout(machine);
  LLVMSetModuleDataLayout(module, layout);
  LLVMDisposeTargetData(layout);
  LLVMSetTarget(module, DEFAULT_TRIPLE);
  return machine;
}

// The passes report what is wrong with them.
static Options options_of(const PtxRequest *request) {
  Options options = default_options();
  if (request->options) {
    parse_options(&options, getenv("ONCHIP_OPTIONS"), NULL, 0);
    parse_options(&options, request->options, NULL, 0);
  }
  return options;
}

// The kernels that tuning or a plan may cap or change, whether or not they have anything else to
// gain. The passes report what is wrong with a plan.
static Map find_planned(Arena *arena, const PtxModule *ptx, Options options) {
  PlanEntries entries = {0};
  Map planned = {0};
  if (options.plan.length)
    read_plans(arena, format_text(arena, "%.*s", (int)options.plan.length, options.plan.start),
               false, &entries);
  FOR_EACH (entry, entries) {
    const Symbol *kernel = entry->name ? find_symbol(ptx, span_of(entry->name)) : NULL;
    if (kernel &&
        (needs_no_array(&entry->plan) || (entry->plan.is_stock && says_anything(entry->plan.cap))))
      set_add(arena, &planned, kernel);
  }
  FOR_EACH (kernel, ptx->kernels)
    if (options.tunes)
      set_add(arena, &planned, *kernel);
  return planned;
}

static void add_name(Pass *pass, const char *list, Span name) {
  LLVMMetadataRef text = LLVMMDStringInContext2(pass->context, name.at, name.length);
  LLVMAddNamedMetadataOperand(
      pass->module, list,
      LLVMMetadataAsValue(pass->context, LLVMMDNodeInContext2(pass->context, &text, 1)));
}

// A trial must put back whatever a kernel can reach, and not only what the lifted code names.
static void describe_memory(Pass *pass, const PtxModule *ptx) {
  FOR_EACH (item, ptx->items) {
    Variables variables = {0};
    if (!(*item)->head.has_body)
      parse_variables(pass->arena, (*item)->text, &variables);
    FOR_EACH (variable, variables)
      if (span_is(variable->space, ".global") && variable->type.kind &&
          !span_starts(variable->name, MANIFEST_PREFIX))
        add_name(pass, METADATA_VARIABLES, variable->name);
  }
  if (find_symbol(ptx, span_of("malloc")) || find_symbol(ptx, span_of("free")))
    add_name(pass, METADATA_HEAP, span_of("malloc"));
}

// Whether the kernel, or the one that it is a candidate for, has been through a tuning build.
static bool has_manifest(Arena *arena, const PtxModule *ptx, Span name) {
  int length = (int)kernel_name_length(name.at, name.length);
  return find_symbol(ptx, span_of(format_text(arena, MANIFEST_PREFIX "%.*s", length, name.at)));
}

static void lift_kernels(Arena *arena, LLVMModuleRef module, LLVMTargetMachineRef machine,
                         const PtxModule *ptx, const PtxRequest *request) {
  LLVMContextRef context = LLVMGetModuleContext(module);
  Pass pass = {.module = module,
               .context = context,
               .layout = LLVMGetModuleDataLayout(module),
               .builder = LLVMCreateBuilderInContext(context),
               .analyses = embed_create_analyses(machine),
               .arena = arena};
  Lifting *lifting = start_lifting(&pass, ptx, request->name, remark_not_lifted);
  Options options = options_of(request);
  Map planned = find_planned(arena, ptx, options);
  if (options.tunes)
    describe_memory(&pass, ptx);
  FOR_EACH (kernel, ptx->kernels) {
    if (options.tunes && has_manifest(arena, ptx, (*kernel)->name))
      continue;
    LLVMValueRef lifted = NULL;
    if (request->lifts_all || may_gain((*kernel)->prospects))
      lift_kernel(lifting, *kernel);
    else if (map_get(&planned, *kernel) && (lifted = lift_kernel_apart(lifting, *kernel)))
      set_string_attribute(lifted, ATTRIBUTE_KEEPS_CODE, "");
  }
  finish_lifting(lifting);
  embed_dispose_analyses(pass.analyses);
  LLVMDisposeBuilder(pass.builder);
  state_architecture(module, format_text(arena, "%.*s", SPAN_ARGUMENTS(ptx->target)));
  char *problem = NULL;
  if (LLVMVerifyModule(module, LLVMReturnStatusAction, &problem))
    reply_error(ONCHIP_COMPILE_FAILED, "%s: the lifted IR is invalid: %s", request->name, problem);
  LLVMDisposeMessage(problem);
}

static const char *module_for_trial(void *state, const char *emitted, const char *const *kernels,
                                    size_t count) {
  Lines *lines = state;
  Arena *arena = lines->arena;
  const PtxModule *changed = emitted ? read_module(arena, span_of(emitted), &(Parser){0}) : NULL;
  Bytes text = {0};
  FILE *out = emitted && !changed ? NULL : open_memstream(&text.data, &text.size);
  if (!out)
    return NULL;
  Symbols originals = {0};
  for (size_t i = 0; i < count; i++)
    if (original_of(lines->module, span_of(kernels[i])))
      PUSH(arena, &originals, original_of(lines->module, span_of(kernels[i])));
  if (changed)
    splice_kernels(out, arena, lines, changed, true);
  else
    cut_module(out, arena, lines->module, originals);
  return fclose(out) ? NULL : text.data;
}

// Returns whether any kernel or manifest is left.
static bool drop_unchanged_kernels(LLVMModuleRef module, const PtxRequest *request) {
  bool any = false;
  FOR_EACH_FUNCTION (function, module) {
    if (LLVMIsDeclaration(function) || !bridge_is_kernel(function))
      continue;
    if (request->lifts_all || string_attribute(function, ATTRIBUTE_CHANGED))
      any = true;
    else
      LLVMSetLinkage(function, LLVMInternalLinkage);
  }
  embed_drop_unused(module);
  FOR_EACH_VARIABLE (variable, module)
    any |= starts_with(name_of(variable), MANIFEST_PREFIX);
  return any;
}

static void reply_spliced(Arena *arena, Lines *lines, LLVMModuleRef module,
                          LLVMTargetMachineRef machine) {
  if (!lines->files.count)
    LLVMStripModuleDebugInfo(module);
  prepare_lifted_for_back_end(module);
  LLVMMemoryBufferRef buffer = emit_module(module, machine, EMIT_PTX);
  const PtxModule *emitted =
      read_or_fail(arena, (Span){LLVMGetBufferStart(buffer), LLVMGetBufferSize(buffer)},
                   "the back end's PTX", ONCHIP_COMPILE_FAILED);
  Bytes whole = {0};
  FILE *out = open_memstream(&whole.data, &whole.size);
  if (out)
    splice_kernels(out, arena, lines, emitted, false);
  if (!out || ferror(out) || fclose(out))
    reply_error(ONCHIP_SYSTEM_ERROR, "out of memory");
  FOR_EACH (kernel, emitted->kernels)
    if (find_symbol(lines->module, (*kernel)->name))
      remark_replaced(find_symbol(lines->module, (*kernel)->name));
  reply_output(whole.data, whole.size);
  free(whole.data);
  LLVMDisposeMemoryBuffer(buffer);
}

void compile_ptx(LLVMContextRef context, const PtxRequest *request) {
  Arena *arena = bridge_create_arena();
  const PtxModule *ptx = read_or_fail(arena, request->text, request->name, ONCHIP_BAD_INPUT);
  Lines lines = start_lines(arena, ptx);
  begin_ptx_remarks(&lines, request->name);
  LLVMModuleRef module = LLVMModuleCreateWithNameInContext(request->name, context);
  LLVMTargetMachineRef machine = machine_for(arena, module, ptx, request);
  lift_kernels(arena, module, machine, ptx, request);
  if (!request->options)
    drop_our_annotations(module);
  embed_optimize(module, machine, EMBED_LEVEL_LIFTED, request->options,
                 &(PtxSource){&lines, module_for_trial});
  if (request->form != EMIT_PTX)
    reply_module(module, machine, request->form);
  else if (drop_unchanged_kernels(module, request))
    reply_spliced(arena, &lines, module, machine);
  else
    reply_output(request->text.at, request->text.length);
  LLVMDisposeModule(module);
  LLVMDisposeTargetMachine(machine);
  bridge_dispose_arena(arena);
}

// What `onchip tune` must know of a kernel: whether it can be run twice, and its candidates.
#include "support/manifest.h"

#include "bridge/json.h"
#include "promote/tuning.h"
#include "support/clone.h"
#include "support/inline_ptx.h"
#include "support/ir.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

// Whether any callee's name, or any inline PTX, that the kernel reaches has one of the fragments.
static bool mentions(Pass *pass, const CallGroups *groups, LLVMValueRef kernel,
                     const char *const *fragments) {
  Groups reached = reached_groups(pass->arena, group_of(groups, kernel), &(Map){0});
  FOR_EACH (group, reached)
    FOR_EACH (function, (*group)->functions)
      FOR_EACH_INSTRUCTION (call, *function)
        if (call_mentions(call, fragments))
          return true;
  return false;
}

static bool is_used(Pass *pass, const char *name) {
  LLVMValueRef function = LLVMGetNamedFunction(pass->module, name);
  return function && LLVMGetFirstUse(function);
}

const char *tuning_hazard(Pass *pass, const CallGroups *groups, const KernelRecord *record) {
  LLVMValueRef kernel = kernel_of(pass, record);
  if (record->traits & TRAIT_UNKNOWN_CODE || is_called(kernel))
    return "unknown-code";
  // One kernel may write what another has allocated.
  if (is_used(pass, "malloc") || is_used(pass, "free") ||
      LLVMGetNamedMetadataNumOperands(pass->module, METADATA_HEAP))
    return "device-heap";
  return mentions(pass, groups, kernel, (const char *[]){"sust.", "sured.", NULL}) ? "surfaces"
                                                                                   : NULL;
}

// A stored pointer may lead to a variable that no lifted code names.
static void write_unnamed_variables(Pass *pass, FILE *out) {
  unsigned count = LLVMGetNamedMetadataNumOperands(pass->module, METADATA_VARIABLES);
  LLVMValueRef *nodes = NEW(pass->arena, LLVMValueRef, count + 1);
  LLVMGetNamedMetadataOperands(pass->module, METADATA_VARIABLES, nodes);
  for (unsigned i = 0; i < count; i++) {
    unsigned length = 0;
    const char *text = LLVMGetMDString(LLVMGetOperand(nodes[i], 0), &length);
    const char *name = format_text(pass->arena, "%.*s", (int)length, text);
    if (!LLVMGetNamedGlobal(pass->module, name))
      fprintf(out, MANIFEST_VARIABLE "%s\n", name);
  }
}

static void write_lines(Pass *pass, FILE *out, const CallGroups *groups, LLVMValueRef kernel) {
  const char *title = bridge_demangle(pass->arena, name_of(kernel));
  title = title ? title : name_of(kernel);
  fprintf(out, MANIFEST_OPENING MANIFEST_TITLE "%s\n", title);
  if (mentions(pass, groups, kernel, (const char *[]){"vprintf", NULL}))
    fputs(MANIFEST_PRINTS "\n", out);
  for (unsigned i = 0; i < LLVMCountParams(kernel); i++) {
    LLVMValueRef parameter = LLVMGetParam(kernel, i);
    fprintf(
        out, MANIFEST_PARAMETER "%" PRId64 "\n",
        store_bytes(pass, byval_type(parameter) ? byval_type(parameter) : LLVMTypeOf(parameter)));
  }
  FOR_EACH_VARIABLE (variable, pass->module)
    if (space_of(variable) <= SPACE_GLOBAL && !LLVMIsGlobalConstant(variable) &&
        !starts_with(name_of(variable), "llvm."))
      fprintf(out, MANIFEST_VARIABLE "%s\n", ptx_name(pass->arena, name_of(variable)));
  write_unnamed_variables(pass, out);
}

static void write_version(Pass *pass, FILE *out, const KernelRecord *record, const char *name,
                          Footprint footprint) {
  PlanEntry entry = record->made;
  entry.name = name;
  entry.quotes = (Quotes){0};
  fprintf(out,
          "{\"registers\": %d, \"frame\": %d, \"shared\": %d, \"entry\": ", footprint.registers,
          footprint.frame, footprint.shared);
  write_entry(pass->arena, out, &entry);
  fputs("}", out);
}

static void write_json(Pass *pass, FILE *out, const KernelRecord *record) {
  const char *name = record->made.name;
  const char *title = bridge_demangle(pass->arena, name);
  fprintf(out, "{\"title\": %s, \"hazard\": \"%s\", \"versions\": [\n",
          bridge_quote_json(pass->arena, title ? title : name),
          record->hazard ? record->hazard : "");
  write_version(pass, out, record, name, record->baseline);
  FOR_EACH (each, record->candidates)
    if (!(*each)->is_dropped) {
      fputs(",\n", out);
      write_version(pass, out, *each, name,
                    (*each)->footprint.registers ? (*each)->footprint : record->baseline);
    }
  fputs("]}", out);
}

void write_manifest(Pass *pass, const CallGroups *groups, const KernelRecord *record) {
  char *text = NULL;
  size_t length = 0;
  FILE *out = open_memstream(&text, &length);
  if (!out)
    return;
  LLVMValueRef kernel = kernel_of(pass, record);
  write_lines(pass, out, groups, kernel);
  int count = 0;
  FOR_EACH (each, record->candidates)
    if (!(*each)->is_dropped) {
      fprintf(out, MANIFEST_CANDIDATE "%s\n", ptx_name(pass->arena, (*each)->made.name));
      count++;
    }
  write_json(pass, out, record);
  if (!fclose(out)) {
    LLVMValueRef contents = LLVMConstStringInContext(pass->context, text, (unsigned)length, false);
    LLVMValueRef manifest = LLVMAddGlobalInAddressSpace(
        pass->module, LLVMTypeOf(contents),
        format_text(pass->arena, MANIFEST_PREFIX "%s", record->made.name), SPACE_GLOBAL);
    LLVMSetInitializer(manifest, contents);
    LLVMSetGlobalConstant(manifest, true);
    LLVMSetLinkage(manifest, LLVMWeakODRLinkage); // Several files may have a template's instance.
  }
  free(text);
  const char *remark = format_text(pass->arena, "'%s' has %d candidates for 'onchip tune'",
                                   record->made.name, count);
  bridge_remark(REMARK_PASSED, "Candidates", kernel, NULL, &(RemarkArgument){.text = remark}, 1, 1);
}

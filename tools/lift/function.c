// One function: its parameters, its control flow, and the steps from registers to SSA.
#include "bridge/embed.h"
#include "lift/lifter.h"

void locate(Function *function, unsigned line) {
  LLVMSetCurrentDebugLocation2(function->pass->builder,
                               LLVMDIBuilderCreateDebugLocation(function->pass->context, line, 0,
                                                                function->description, NULL));
}

static LLVMBasicBlockRef new_block(Function *function) {
  return LLVMAppendBasicBlockInContext(function->pass->context, function->value, "");
}

// Blocks keep the order of the text.
static void continue_in(Function *function, LLVMBasicBlockRef block) {
  LLVMBuilderRef builder = function->pass->builder;
  LLVMBasicBlockRef current = LLVMGetInsertBlock(builder);
  if (!LLVMGetBasicBlockTerminator(current))
    LLVMBuildBr(builder, block);
  LLVMMoveBasicBlockAfter(block, current);
  LLVMPositionBuilderAtEnd(builder, block);
}

static LLVMBasicBlockRef block_named(Function *function, Span name) {
  Binding *label = look_up(function, name);
  if (!label || label->kind != BINDING_LABEL)
    refuse(function, &unknown_name, name);
  if (!label->block)
    label->block = new_block(function);
  return label->block;
}

static void build_return(Function *function) {
  Pass *pass = function->pass;
  const Variable *result = function->signature.results.at;
  if (!result) {
    LLVMBuildRetVoid(pass->builder);
    return;
  }
  const Binding *binding = names_get(&function->lines.at->scope->parent->names, result->name);
  LLVMBuildRet(pass->builder,
               LLVMBuildLoad2(pass->builder, passed_type(pass, result), binding->pointer, ""));
}

static void build_switch(Function *function, const Instruction *instruction) {
  const Binding *list = instruction->operands.at[1].binding;
  if (!list || list->kind != BINDING_TARGETS)
    refuse(function, &unknown_operand, instruction->text);
  LLVMValueRef index = read_operand(function, instruction->operands.at, 32);
  Lexer lexer = lexer_start(list->targets, 1);
  LLVMValueRef choice = LLVMBuildSwitch(function->pass->builder, index,
                                        block_named(function, lexer_take(&lexer).text), 0);
  for (int i = 1; lexer_take_sign(&lexer, ','); i++)
    LLVMAddCase(choice, constant_i32(function->pass, i),
                block_named(function, lexer_take(&lexer).text));
  if (lexer.token.kind != TOKEN_END)
    refuse(function, &unknown_operand, list->targets);
}

static bool is_jump(const Instruction *instruction) {
  return span_is(instruction->opcode, "bra") && instruction->operands.count == 1;
}

static bool lift_control(Function *function, const Instruction *instruction) {
  Span opcode = instruction->opcode;
  if (is_jump(instruction)) {
    LLVMBuildBr(function->pass->builder, block_named(function, instruction->operands.at->text));
  } else if (span_is(opcode, "brx") && instruction->operands.count == 2) {
    build_switch(function, instruction);
  } else if (span_is_among(opcode, "ret exit")) {
    if (span_is(opcode, "exit") && !function->is_kernel)
      carry_text(function, opcode, EFFECT_CONVERGENT);
    build_return(function);
  } else {
    return false;
  }
  continue_in(function, new_block(function));
  return true;
}

static bool lift_plain(Function *function, const Instruction *instruction) {
  return instruction->is_plain &&
         (lift_slot_address(function, instruction) || lift_movement(function, instruction) ||
          lift_memory(function, instruction) || lift_comparison(function, instruction) ||
          lift_arithmetic(function, instruction));
}

static void lift_instruction(Function *function, const Instruction *instruction) {
  LLVMBasicBlockRef after = instruction->is_guarded ? new_block(function) : NULL;
  if (after) {
    LLVMValueRef guard = read_operand(function, &instruction->guard, 1);
    bool jumps = is_jump(instruction);
    LLVMBasicBlockRef taken =
        jumps ? block_named(function, instruction->operands.at->text) : new_block(function);
    LLVMBuildCondBr(function->pass->builder, guard, taken, after);
    continue_in(function, jumps ? after : taken);
    if (jumps)
      return;
  }
  if (!lift_control(function, instruction) && !lift_call(function, instruction) &&
      !lift_plain(function, instruction))
    carry_instruction(function, instruction);
  if (after)
    continue_in(function, after);
}

// These two describe the next instruction or block, which may not come back as it was.
static bool is_local_hint(Span pragma) {
  return span_find(pragma, "\"used_bytes_mask") || span_find(pragma, "\"frequency");
}

static void lift_pragma(Function *function, Span pragma) {
  if (span_find(pragma, "\"nounroll\""))
    PUSH(function->pass->arena, &function->rolled_loops,
         LLVMGetInsertBlock(function->pass->builder));
  else if (!is_local_hint(pragma))
    carry_text(function, pragma, EFFECT_MEMORY);
}

static bool is_in_users_text(Span gap, bool was) {
  for (const char *at; (at = span_find(gap, " inline asm"));
       gap = span_between(at + 1, span_end(gap)))
    was = at > gap.at && at[-1] == 'n'; // "begin", or else "end".
  return was;
}

static void lift_body(Function *function) {
  bool is_users = false;
  FOR_EACH (line, function->lines) {
    const Statement *statement = &line->statement;
    function->line = line;
    function->scope = line->scope;
    is_users = is_in_users_text(line->gap, is_users);
    locate(function, statement->line);
    if (statement->kind == STATEMENT_INSTRUCTION) {
      Instruction instruction = parse_instruction(function, line);
      instruction.is_users = is_users;
      lift_instruction(function, &instruction);
    } else if (statement->kind == STATEMENT_LABEL) {
      if (look_up(function, statement->name)->kind == BINDING_LABEL)
        continue_in(function, block_named(function, statement->name));
    } else if (span_is(statement->name, ".pragma")) {
      lift_pragma(function, statement->text);
    }
  }
  build_return(function);
}

static void bind_parameters(Function *function) {
  Pass *pass = function->pass;
  function->scope = NEW(pass->arena, Scope, 1);
  FOR_EACH (result, function->signature.results)
    bind_stack_memory(function, result, SPACE_PARAMETER);
  LLVMValueRef argument = LLVMGetFirstParam(function->value);
  FOR_EACH (parameter, function->signature.parameters) {
    if (parameter->is_array) {
      Binding *binding = bind_name(function, BINDING_MEMORY, parameter);
      binding->space = SPACE_PARAMETER;
      binding->pointer = argument;
    } else {
      LLVMValueRef value = is_pointer(argument) ? LLVMBuildPtrToInt(pass->builder, argument,
                                                                    integer_type(pass, 64), "")
                                                : argument;
      LLVMBuildStore(pass->builder, value,
                     bind_stack_memory(function, parameter, SPACE_PARAMETER)->pointer);
    }
    argument = LLVMGetNextParam(argument);
  }
}

static void declare_function(Function *function, uint64_t pointers) {
  Pass *pass = function->pass;
  Lifting *lifting = function->lifting;
  const Symbol *symbol = function->symbol;
  const char *name = format_text(pass->arena, "%.*s%s", SPAN_ARGUMENTS(symbol->name),
                                 function->is_kernel ? "" : LIFTED_SUFFIX);
  function->value =
      LLVMAddFunction(pass->module, name, function_type(pass, &function->signature, pointers));
  mark_by_value(pass, function->value, &function->signature);
  add_flags(pass, function->value, "convergent nounwind");
  if (function->is_kernel) {
    LLVMSetFunctionCallConv(function->value, LLVMPTXKernelCallConv);
  } else {
    LLVMSetLinkage(function->value, LLVMInternalLinkage);
    // The compiler that wrote the PTX chose to call it.
    add_flags(pass, function->value, "noinline");
  }
  // LLVM would join a chain of comparisons into an indirect jump, which is slow where lanes differ.
  if (!span_find(symbol->item->body, "brx.idx"))
    LLVMAddTargetDependentFunctionAttr(function->value, "no-jump-tables", "true");
  unsigned line = symbol->item->head.line;
  function->description = LLVMDIBuilderCreateFunction(
      lifting->debug, lifting->file, symbol->name.at, symbol->name.length, "", 0, lifting->file,
      line,
      LLVMDIBuilderCreateSubroutineType(lifting->debug, lifting->file, NULL, 0, LLVMDIFlagZero),
      !function->is_kernel, true, line, LLVMDIFlagZero, true);
  LLVMSetSubprogram(function->value, function->description);
  locate(function, line);
}

static void read_signature(Function *function) {
  const Item *item = function->symbol->item;
  Signature *signature = &function->signature;
  bool is_known = parse_signature(function->pass->arena, item->head.text, signature) &&
                  *function->symbol->name.at != '%' &&
                  (function->is_kernel ? !signature->results.count : is_portable(signature));
  // A kernel's are only read from, so any bytes will do.
  FOR_EACH (parameter, signature->parameters) {
    is_known &= parameter->bytes && parameter->bytes <= INT32_MAX && !parameter->range;
    parameter->is_array |= parameter->bytes > 8;
  }
  if (!is_known)
    refuse(function, &unknown_declaration, function->symbol->name);
  function->keeps_parameters_opaque = function->is_kernel && span_find(item->body, "cvta.param");
}

static void build_function(Function *function, uint64_t pointers) {
  LLVMBuilderRef builder = function->pass->builder;
  read_signature(function);
  declare_function(function, pointers);
  LLVMBasicBlockRef entry = new_block(function);
  LLVMBasicBlockRef start = new_block(function);
  LLVMPositionBuilderAtEnd(builder, start);
  bind_parameters(function);
  read_body(function);
  find_slots(function);
  lift_body(function);
  LLVMPositionBuilderAtEnd(builder, entry);
  LLVMBuildBr(builder, start);
}

// The back end cannot give a number for the address of a kernel's parameter.
static void check_parameter_addresses(Function *function) {
  function->line = NULL;
  FOR_EACH_INSTRUCTION (instruction, function->value)
    if (is_pointer(instruction) && space_of(instruction) == SPACE_PARAMETER)
      refuse(function, &parameter_address, (Span){0});
}

// For each loop, LLVM's scalar evolution reads the exit conditions of all the loops before it.
static void check_loop_count(Function *function) {
  enum { MAX_LOOPS = 250 };
  int loops = 0;
  function->line = NULL;
  FOR_EACH_BLOCK (block, function->value) {
    LoopRef loop = bridge_loop_of(function->pass->analyses, block);
    if (loop && bridge_loop_header(loop) == block && ++loops > MAX_LOOPS)
      refuse(function, &too_long, (Span){0});
  }
}

static void build_ssa(Function *function) {
  Analyses *analyses = function->pass->analyses;
  FOR_EACH (block, function->rolled_loops)
    if (bridge_loop_of(analyses, *block))
      embed_forbid_unrolling(bridge_loop_of(analyses, *block));
  bridge_remove_unreachable_blocks(function->value);
  bridge_invalidate(analyses, function->value);
  promote_registers(function);
  bridge_run_passes(analyses, function->value, "sroa<preserve-cfg>,adce");
  pin_roundings(function);
  restore_shifts(function);
  recover_pointers(function);
  bridge_run_passes(analyses, function->value, "adce");
  check_parameter_addresses(function);
  split_depot(function);
  bridge_invalidate(analyses, function->value);
}

LLVMValueRef lift_function(Function *function, uint64_t pointers) {
  if (setjmp(function->escape)) {
    LLVMClearInsertionPosition(function->pass->builder);
    if (function->value)
      bridge_delete_function(function->pass->analyses, function->value);
    FOR_EACH (variable, function->statics)
      LLVMDeleteGlobal(*variable);
    return NULL;
  }
  build_function(function, pointers);
  check_loop_count(function);
  build_ssa(function);
  return function->value;
}

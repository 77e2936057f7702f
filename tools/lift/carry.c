// An instruction that has no model goes through as inline PTX, with its registers as operands.
#include "lift/lifter.h"

// What an opcode does, and whether its first operand is its result unless that is an address.
// `wgmma` and `tcgen05` are missing on purpose: they write registers after they have issued.
static const struct {
  const char *opcodes;
  Effect effect;
  bool has_result;
} kinds[] = {
    {"add sub mul mad fma div rem abs neg min max rcp sqrt rsqrt sin cos lg2 ex2 tanh copysign "
     "testp cvt mov set setp selp slct mul24 mad24 sad popc clz bfind fns brev bfe bfi bmsk szext "
     "dp4a dp2a and or xor not cnot lop3 shf shl shr prmt cvta isspacep istypep mapa getctarank "
     "createpolicy vadd vsub vabsdiff vmin vmax vshl vshr vmad vset vadd2 vsub2 vavrg2 vabsdiff2 "
     "vmin2 vmax2 vset2 vadd4 vsub4 vavrg4 vabsdiff4 vmin4 vmax4 vset4",
     EFFECT_NONE, true},
    {"addc subc madc ld ldu st atom red tex tld4 txq suld sust sured suq multimem prefetch "
     "prefetchu applypriority discard",
     EFFECT_MEMORY, true},
    {"membar fence nanosleep trap brkpt pmevent tensormap", EFFECT_MEMORY, false},
    {"shfl vote match redux activemask elect mma wmma ldmatrix stmatrix movmatrix mbarrier",
     EFFECT_CONVERGENT, true},
    {"bar barrier cp griddepcontrol setmaxnreg", EFFECT_CONVERGENT, false},
};

// The start of each one's name. The first have one value for a thread's whole life.
static const char *const fixed_specials[] = {
    "%tid",       "%ntid",         "%ctaid",      "%nctaid",       "%lane",
    "%nwarpid",   "%nsmid",        "%gridid",     "%cluster",      "%ncluster",
    "%envreg",    "%reserved",     "%total_smem", "%dynamic_smem", "%is_explicit_cluster",
    "%aggr_smem", "%current_graph"};
static const char *const changing_specials[] = {"%warpid", "%smid", "%clock", "%pm",
                                                "%globaltimer"};

typedef struct {
  Function *function;
  Effect effect;
  VECTOR(Operand) results, sources;
} Carrying;

static bool has_any_prefix(Span name, const char *const *prefixes, size_t count) {
  for (size_t i = 0; i < count; i++)
    if (span_starts(name, prefixes[i]))
      return true;
  return false;
}

// LLVM has no registers of 8 bits, so a byte travels in one of 16.
static bool is_byte(const Operand *operand) {
  return operand->binding->kind == BINDING_REGISTER && operand->binding->variable.type.bits == 8;
}

static unsigned bits_of(const Operand *operand) {
  const Binding *binding = operand->binding;
  return binding->kind != BINDING_REGISTER ? 64
         : is_byte(operand)                ? 16
                                           : binding->variable.type.bits;
}

static char constraint_for(const Operand *operand) {
  unsigned bits = bits_of(operand);
  return bits == 1 ? 'b' : bits == 16 ? 'h' : bits == 32 ? 'r' : bits == 64 ? 'l' : 'q';
}

// Whether the name becomes an operand, or else stays in the text.
static bool takes_name(Carrying *carrying, Span name, bool is_result) {
  Function *function = carrying->function;
  Operand operand = {.kind = OPERAND_NAME, .text = name, .binding = look_up(function, name)};
  const Binding *binding = operand.binding;
  if (!binding) {
    if (has_any_prefix(name, changing_specials, COUNT_OF(changing_specials)))
      carrying->effect = MAX(carrying->effect, EFFECT_MEMORY);
    else if (!has_any_prefix(name, fixed_specials, COUNT_OF(fixed_specials)) &&
             !span_is_among(name, "_ WARP_SZ"))
      refuse(function, &unknown_name, name);
    return false;
  }
  bool is_parameter = binding->kind == BINDING_MEMORY && binding->space == SPACE_PARAMETER;
  if (binding->kind == BINDING_OPAQUE || (is_parameter && function->keeps_parameters_opaque &&
                                          binding->declared_at < function->symbol->item->body.at))
    return false;
  if (binding->kind > BINDING_MEMORY || is_parameter)
    refuse(function, &unknown_operand, name);
  if (is_result)
    PUSH(function->pass->arena, &carrying->results, operand);
  else
    PUSH(function->pass->arena, &carrying->sources, operand);
  return true;
}

typedef VECTOR(char) Text;

static void put_text(Arena *arena, Text *text, Span more, bool is_literal) {
  for (size_t i = 0; i < more.length; i++) {
    if (is_literal && more.at[i] == '$')
      PUSH(arena, text, '$');
    PUSH(arena, text, more.at[i]);
  }
}

static const Operand *operand_numbered(const Carrying *carrying, size_t number) {
  return number < carrying->results.count ? &carrying->results.at[number]
                                          : &carrying->sources.at[number - carrying->results.count];
}

// Gives the statement the registers of 8 bits that it names.
static Text declare_bytes(const Carrying *carrying, Text statement) {
  Arena *arena = carrying->function->pass->arena;
  const char *before = "";
  const char *after = "";
  for (size_t i = 0; i < carrying->results.count + carrying->sources.count; i++) {
    if (!is_byte(operand_numbered(carrying, i)))
      continue;
    before = format_text(arena, "%s .reg .b8 %%byte%zu;", before, i);
    if (i < carrying->results.count)
      after = format_text(arena, "%s cvt.u16.u8 $%zu, %%byte%zu;", after, i, i);
    else
      before = format_text(arena, "%s cvt.u8.u16 %%byte%zu, $%zu;", before, i, i);
  }
  if (!*before)
    return statement;
  const char *all =
      format_text(arena, "{%s %.*s%s }", before, (int)statement.count, statement.at, after);
  return (Text){(char *)all, strlen(all), 0};
}

// Results come first in the text, as they do among the operands of inline PTX.
static Text build_template(Carrying *carrying, Span statement, Span result) {
  Arena *arena = carrying->function->pass->arena;
  Text text = {0};
  Lexer lexer = lexer_start(statement, 1);
  put_text(arena, &text, lexer_take(&lexer).text, true);
  while (lexer.token.kind != TOKEN_END) {
    if (lexer.token.text.at > lexer.previous)
      PUSH(arena, &text, ' ');
    Token token = lexer_take(&lexer);
    size_t number = carrying->results.count + carrying->sources.count;
    if (token.kind == TOKEN_NAME &&
        takes_name(carrying, token.text, result.length && token.text.at < span_end(result)))
      put_text(
          arena, &text,
          span_of(format_text(arena, "%s%zu",
                              is_byte(operand_numbered(carrying, number)) ? "%byte" : "$", number)),
          false);
    else
      put_text(arena, &text, token.text, true);
  }
  PUSH(arena, &text, ';');
  return declare_bytes(carrying, text);
}

static void build_statement(Carrying *carrying, Text text) {
  Function *function = carrying->function;
  Pass *pass = function->pass;
  unsigned results = (unsigned)carrying->results.count;
  unsigned sources = (unsigned)carrying->sources.count;
  LLVMTypeRef *types = NEW(pass->arena, LLVMTypeRef, results + sources);
  LLVMValueRef *values = NEW(pass->arena, LLVMValueRef, sources);
  Text constraints = {0};
  for (unsigned i = 0; i < results + sources; i++) {
    const Operand *operand = operand_numbered(carrying, i);
    types[i] = integer_type(pass, bits_of(operand));
    if (i < results)
      PUSH(pass->arena, &constraints, '=');
    else
      values[i - results] = read_operand(function, operand, bits_of(operand));
    PUSH(pass->arena, &constraints, constraint_for(operand));
    PUSH(pass->arena, &constraints, ',');
  }
  if (carrying->effect != EFFECT_NONE)
    put_text(pass->arena, &constraints, span_of("~{memory},"), false);
  LLVMTypeRef type =
      LLVMFunctionType(results > 1 ? LLVMStructTypeInContext(pass->context, types, results, false)
                       : results   ? types[0]
                                   : LLVMVoidTypeInContext(pass->context),
                       types + results, sources, false);
  LLVMValueRef statement = LLVMGetInlineAsm(
      type, text.at, text.count, constraints.at, constraints.count ? constraints.count - 1 : 0,
      carrying->effect != EFFECT_NONE, false, LLVMInlineAsmDialectATT, false);
  LLVMValueRef call = LLVMBuildCall2(pass->builder, type, statement, values, sources, "");
  static const char *const flags[] = {[EFFECT_NONE] = PURE_FLAGS,
                                      [EFFECT_MEMORY] = "nounwind",
                                      [EFFECT_CONVERGENT] = "nounwind convergent"};
  add_flags(pass, call, flags[carrying->effect]);
  for (unsigned i = 0; i < results; i++)
    write_operand(function, &carrying->results.at[i],
                  results > 1 ? LLVMBuildExtractValue(pass->builder, call, i, "") : call, false);
}

void carry_text(Function *function, Span text, Effect effect) {
  Carrying carrying = {.function = function, .effect = effect};
  build_statement(&carrying, build_template(&carrying, text, (Span){0}));
}

void carry_instruction(Function *function, const Instruction *instruction) {
  size_t kind = 0;
  while (!span_is_among(instruction->opcode, kinds[kind].opcodes))
    if (++kind == COUNT_OF(kinds))
      refuse(function, &unknown_instruction, instruction->opcode);
  // The carry flag is state that only the order of instructions passes on.
  Carrying carrying = {.function = function,
                       .effect =
                           has_modifier(instruction, ".cc") ? EFFECT_MEMORY : kinds[kind].effect};
  bool has_result = kinds[kind].has_result || has_modifier(instruction, ".red");
  Span first = instruction->operands.count ? instruction->operands.at->text : (Span){0};
  Span result = has_result && !span_starts(first, "[") ? first : (Span){0};
  build_statement(&carrying, build_template(&carrying, instruction->text, result));
}

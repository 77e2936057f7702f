// What the lifter's files share.
#ifndef ONCHIP_LIFT_LIFTER_H
#define ONCHIP_LIFT_LIFTER_H

#include "lift/lift.h"
#include "support/ir.h"

#include <setjmp.h>

enum { SPACE_PARAMETER = 101, MAX_MODIFIERS = 16 };

typedef struct Function Function;

struct Lifting {
  Pass *pass;
  const PtxModule *ptx;
  RefusalHandler on_refusal;
  LLVMDIBuilderRef debug;
  LLVMMetadataRef file;
  bool is_from_llvm; // Its back end, or NVIDIA's fork of it, wrote the module.
  Map externals;     // A Symbol, to what stands for it in the IR.
  Map copies;        // A callee's Symbol, to its private copies.
};

typedef enum {
  BINDING_REGISTER,
  BINDING_MEMORY,
  BINDING_LABEL,
  BINDING_TARGETS, // The label of a list of targets or of a prototype.
  BINDING_OPAQUE   // A function or a texture, which only PTX text can name.
} BindingKind;

// What a name means.
typedef struct {
  BindingKind kind;
  Variable variable;
  const char *declared_at;
  unsigned space;
  LLVMValueRef pointer; // To the memory, or to the alloca that holds the register.
  LLVMBasicBlockRef block;
  Span targets;
  const Symbol *symbol; // Null unless the module declares it.
} Binding;

typedef struct Scope {
  struct Scope *parent;
  Names names;
  Names ranges; // The `%r` of `%r<8>`.
} Scope;

typedef enum {
  OPERAND_NUMBER,
  OPERAND_NAME,    // With `value` added to it.
  OPERAND_SPECIAL, // A special register that LLVM knows.
  OPERAND_SINK,
  OPERAND_LIST, // In braces or parentheses, or a pair `p|q`.
  OPERAND_OTHER
} OperandKind;

typedef struct Operand {
  OperandKind kind;
  Span text;
  bool is_address, is_negated;
  Binding *binding;
  uint64_t value;
  const char *intrinsic;
  VECTOR(struct Operand) items;
} Operand;

typedef struct {
  Span opcode;
  Span text; // From the opcode on.
  Operand guard;
  bool is_guarded;
  Span modifiers[MAX_MODIFIERS]; // Those that are not types.
  size_t modifier_count;
  Type types[MAX_MODIFIERS];
  size_t type_count;
  VECTOR(Operand) operands;
  bool is_plain; // Every operand has a value in the IR.
  bool is_users; // It comes from an `asm` statement.
} Instruction;

typedef struct {
  Statement statement;
  Scope *scope;
  Span gap; // The comments before it.
} Line;

// A place in the depot where an array starts.
typedef struct {
  uint64_t offset;
  LLVMValueRef pointer;
  const char *request; // An annotation's word, or null.
} Slot;

struct Function {
  Lifting *lifting;
  Pass *pass; // Its arena ends once the function is lifted.
  const Symbol *symbol;
  bool is_kernel;
  Signature signature;
  LLVMValueRef value;
  LLVMMetadataRef description;
  VECTOR(Line) lines;
  const Line *line; // The one being lifted.
  Scope *scope;
  Values registers;
  Map unset;                    // A type, to the value of a register that was never written.
  bool keeps_parameters_opaque; // It makes generic addresses of them.
  Binding *depot;
  VECTOR(Slot) slots;       // In order. Empty unless the depot is used only as LLVM uses it.
  LLVMValueRef slot_holder; // Uses each slot, so that none is removed as dead.
  Values statics;
  Blocks rolled_loops;
  Refusal refusal;
  jmp_buf escape;
};

// reasons.c

extern const Reason unknown_instruction, unknown_declaration, unknown_name, unknown_operand,
    callee_static, parameter_address, too_long, debug_build, narrow_addresses, old_target;

// Gives up on the function, at the line being lifted.
_Noreturn void refuse(Function *function, const Reason *reason, Span detail);

// function.c

// Bit N of `pointers` makes parameter N a pointer. Null after a refusal. The calls are to the
// original functions.
LLVMValueRef lift_function(Function *function, uint64_t pointers);
void locate(Function *function, unsigned line);

// signature.c

// Whether LLVM can pass these just as the PTX does.
bool is_portable(const Signature *signature);
LLVMTypeRef byte_array_type(Pass *pass, uint64_t bytes);
LLVMTypeRef passed_type(Pass *pass, const Variable *variable);
LLVMTypeRef function_type(Pass *pass, const Signature *signature, uint64_t pointers);
// Says how a function or a call passes and aligns the arrays among its parameters and results.
void mark_by_value(Pass *pass, LLVMValueRef function_or_call, const Signature *signature);
void add_flags(Pass *pass, LLVMValueRef function_or_call, const char *names);

// scopes.c

// Fills `function->lines`, and declares every name of the body.
void read_body(Function *function);
Binding *bind_name(Function *function, BindingKind kind, const Variable *variable);
Binding *bind_stack_memory(Function *function, const Variable *variable, unsigned space);
// Null for a name that nothing declares.
Binding *look_up(Function *function, Span name);
LLVMValueRef register_cell(Function *function, Binding *binding);
// Turns every register's cell into SSA values. All blocks must be reachable.
void promote_registers(Function *function);

// instruction.c

Instruction parse_instruction(Function *function, const Line *line);
bool has_modifier(const Instruction *instruction, const char *words);
bool has_only(const Instruction *instruction, const char *words);

// operands.c

LLVMValueRef read_operand(Function *function, const Operand *operand, unsigned bits);
// A wider register gets the value extended.
void write_operand(Function *function, const Operand *operand, LLVMValueRef value, bool is_signed);
// The pointer that an operand in brackets stands for.
LLVMValueRef read_address(Function *function, const Operand *operand, unsigned space);
LLVMValueRef address_as_integer(Function *function, LLVMValueRef pointer, unsigned space);
LLVMValueRef resize(Pass *pass, LLVMValueRef value, unsigned bits, bool is_signed);

// Each of these returns false, with nothing built, for an instruction that it does not model.
bool lift_arithmetic(Function *function, const Instruction *instruction);   // arithmetic.c
bool lift_comparison(Function *function, const Instruction *instruction);   // comparison.c
bool lift_movement(Function *function, const Instruction *instruction);     // movement.c
bool lift_memory(Function *function, const Instruction *instruction);       // memory.c
bool lift_call(Function *function, const Instruction *instruction);         // calls.c
bool lift_slot_address(Function *function, const Instruction *instruction); // frame.c

// carry.c

typedef enum { EFFECT_NONE, EFFECT_MEMORY, EFFECT_CONVERGENT } Effect;

#define PURE_FLAGS "nounwind willreturn nosync memory"

void carry_instruction(Function *function, const Instruction *instruction);
// For a statement with no register in it.
void carry_text(Function *function, Span text, Effect effect);

// fusion.c

void pin_roundings(Function *function);

// shifts.c

// On the select that clamps a shift: the opcode, less its width.
#define TAG_CLAMP "onchip.clamp"

void restore_shifts(Function *function);

// pointers.c

void recover_pointers(Function *function);

// frame.c

void find_slots(Function *function);
// The last one that starts at or before the offset.
Slot *slot_at(const Function *function, uint64_t offset);
// The pointer for an address such as [%SP+8], or null.
LLVMValueRef frame_address(Function *function, const Operand *operand);

// depot.c

void split_depot(Function *function);

#endif

#include "thread.h"

#include <string.h>

enum { JUMPS_IN_A_TURN = 256 };

static void enter(Thread *thread, const Function *function, const Cell *arguments, size_t objects) {
  Frame *caller = thread->frame, *frame = caller ? caller->callee : NULL;
  if (!frame)
    frame = arena_zeroed(sizeof *frame);
  if (frame->capacity < function->cell_count) {
    frame->capacity = function->cell_count;
    frame->cells = arena_raw(frame->capacity * sizeof(Cell));
  }
  frame->cells[0] = (Cell){0, false};
  memcpy(frame->cells + 1, arguments, function->argument_cells * sizeof(Cell));
  frame->function = function;
  frame->next = function->ops;
  frame->first_object = objects;
  frame->caller = caller;
  if (caller)
    caller->callee = frame;
  thread->frame = frame;
}

void start_thread(Thread *thread, const Program *program, const Cell *arguments) {
  enter(thread, &program->functions[0], arguments, 0);
}

static void call(Thread *thread, const Program *program, const Op *op, Cell target,
                 const Cell *arguments) {
  Bits index = target.bits - window_base(SPACE_CODE);
  if (target.poison || index >= program->function_count || !program->functions[index].ops)
    fail("call to an address that is no defined function");
  if (program->functions[index].argument_cells != (size_t)op->imm)
    fail("call with the wrong arguments");
  enter(thread, &program->functions[index], arguments, program->memory.windows[SPACE_LOCAL].count);
}

static void leave(Thread *thread, Memory *memory, const Op *op, const Cell *results) {
  Frame *caller = thread->frame->caller;
  memory->windows[SPACE_LOCAL].count = thread->frame->first_object;
  if (caller)
    memcpy(caller->cells + caller->next[-1].dst, results, op->imm * sizeof(Cell));
  thread->frame = caller;
}

static Access scalar_access(const Op *op, const Cell *address) {
  return (Access){
      {address->bits + op->imm, address->poison}, op->space, (op->width + 7U) / 8, op->alignment};
}

static void transfer(Memory *memory, const Op *op, const Cell *a, const Cell *b, const Cell *size) {
  if (size->poison)
    fail("the length is poison");
  Access to = {*a, op->space, size->bits, op->alignment};
  Access from = {*b, op->other_space, size->bits, op->other_alignment};
  if (op->code == OP_SET)
    set_bytes(memory, &to, *b);
  else
    copy_bytes(memory, &to, &from, op->flags & FLAG_MAY_OVERLAP);
}

static void mark_lifetime(Memory *memory, const Op *op, const Cell *pointer) {
  uint64_t address = to_generic(op->space, pointer->bits);
  Object *object = object_near(memory, address);
  if (pointer->poison || !object)
    return;
  object->dead = !op->imm && space_of(address) == SPACE_LOCAL;
  fill_with_junk(memory, object);
}

// Giving way after stores to shared memory lets threads that share a byte by mistake meet there.
static bool gives_way(Memory *memory, const Op *op, const Cell *address) {
  return space_of(to_generic(op->space, address->bits)) == SPACE_SHARED &&
         next_random(&memory->junk) % 4 == 0;
}

// Runs in one frame. Returns whether the thread can go straight on in another.
static bool run_frame(Thread *thread, Program *program, uint64_t *fuel) {
  Memory *memory = &program->memory;
  Frame *frame = thread->frame;
  Cell *const banks[] = {frame->cells, program->constants};
#define CELL(ref) (&banks[(ref) / CONSTANT_REF][(ref) % CONSTANT_REF])
  for (;;) {
    const Op *op = frame->next++;
    const Cell *a = CELL(op->a), *b = CELL(op->b), *c = CELL(op->c);
    Cell *dst = &frame->cells[op->dst];
    Access access;
    failure.instruction = op->source;
    if (op->code <= OP_LAST_PURE) {
      *dst = compute(memory, op, a, b, c);
      continue;
    }
    switch (op->code) {
    case OP_ALLOCA: {
      const char *name = LLVMIsAAllocaInst(op->source) ? name_of(op->source) : "a parameter";
      Object *object = new_object(memory, SPACE_LOCAL, name, a->bits * op->imm, op->alignment);
      *dst = (Cell){from_generic(op->space, object->address), false};
      break;
    }
    case OP_LOAD:
      access = scalar_access(op, a);
      *dst = load_cell(memory, &access, op->width);
      break;
    case OP_STORE:
      access = scalar_access(op, a);
      store_cell(memory, &access, *b);
      if (gives_way(memory, op, a))
        return false;
      break;
    case OP_COPY:
    case OP_SET:
      transfer(memory, op, a, b, c);
      if (gives_way(memory, op, a))
        return false;
      break;
    case OP_LIFETIME:
      mark_lifetime(memory, op, a);
      break;
    case OP_SPECIAL:
      *dst = (Cell){thread->special[op->imm], false};
      break;
    case OP_DEFINED:
    case OP_ASSUME:
      if (a->poison || (op->code == OP_ASSUME && !a->bits))
        fail(op->code == OP_ASSUME ? "an assumption is false" : "a noundef value is poison");
      break;
    case OP_JUMP_UNLESS:
      if (a->poison)
        fail("branch on poison");
      if (!a->bits)
        frame->next = frame->function->ops + op->imm;
      break;
    case OP_JUMP:
      frame->next = frame->function->ops + op->imm;
      if (!--*fuel)
        fail("the kernel does not end");
      // A thread that spins must let the others on.
      if (*fuel % JUMPS_IN_A_TURN == 0)
        return false;
      break;
    case OP_CALL:
      call(thread, program, op, *a, b);
      return true;
    case OP_RETURN:
      leave(thread, memory, op, a);
      return thread->frame;
    case OP_TRAP:
      fail("reached a trap or unreachable code");
    default:
      thread->waits_at = op;
      thread->a = *a;
      thread->b = *b;
      thread->c = *c;
      thread->result = dst;
      return false;
    }
  }
#undef CELL
}

void run_thread(Thread *thread, Program *program, uint64_t *fuel) {
  program->memory.windows[SPACE_LOCAL] = thread->locals;
  while (run_frame(thread, program, fuel))
    ;
  thread->locals = program->memory.windows[SPACE_LOCAL];
}

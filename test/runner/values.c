// Gives types their lanes, values their cells, and globals their memory.
#include "decoder.h"

#include <string.h>

void flatten(LLVMTargetDataRef layout, LLVMTypeRef type, unsigned offset, Shape *shape) {
  LLVMTypeKind kind = LLVMGetTypeKind(type);
  if (kind == LLVMStructTypeKind) {
    for (unsigned i = 0; i < LLVMCountStructElementTypes(type); i++)
      flatten(layout, LLVMStructGetTypeAtIndex(type, i),
              offset + LLVMOffsetOfElement(layout, type, i), shape);
  } else if (kind == LLVMArrayTypeKind || kind == LLVMVectorTypeKind) {
    LLVMTypeRef element = LLVMGetElementType(type);
    bool array = kind == LLVMArrayTypeKind;
    size_t count = array ? LLVMGetArrayLength2(type) : LLVMGetVectorSize(type);
    for (size_t i = 0; i < count; i++)
      flatten(layout, element, offset + i * LLVMABISizeOfType(layout, element), shape);
  } else if (LLVMTypeIsSized(type)) {
    unsigned width = LLVMSizeOfTypeInBits(layout, type);
    if (width > 128)
      fail("unsupported: a scalar of %u bits", width);
    APPEND(shape->lanes, shape->count, (Lane){type, offset, width});
  }
}

const Shape *shape_of(Decoder *d, LLVMTypeRef type) {
  size_t *known = map_at(&d->shapes, type);
  if (!*known) {
    Shape *shape = arena_zeroed(sizeof *shape);
    flatten(d->program->layout, type, 0, shape);
    *known = (size_t)shape;
  }
  return (const Shape *)*known;
}

size_t lane_count(Decoder *d, LLVMValueRef value) {
  return shape_of(d, LLVMTypeOf(value))->count;
}

unsigned width_of(Decoder *d, LLVMValueRef value) {
  const Shape *shape = shape_of(d, LLVMTypeOf(value));
  return shape->count ? shape->lanes[0].width : 0;
}

Space pointer_space(LLVMValueRef pointer) {
  LLVMTypeRef type = LLVMTypeOf(pointer);
  if (LLVMGetTypeKind(type) == LLVMVectorTypeKind)
    type = LLVMGetElementType(type);
  return (Space)LLVMGetPointerAddressSpace(type);
}

static Cell *constant_at(const Decoder *d, Ref ref) {
  static Cell zero;
  return ref ? &d->program->constants[ref - CONSTANT_REF] : &zero;
}

static Ref constant(Decoder *d, Cell cell) {
  return CONSTANT_REF + APPEND(d->program->constants, d->program->constant_count, cell);
}

Ref number(Decoder *d, Bits bits) {
  return constant(d, (Cell){bits, false});
}
Ref poison_cell(Decoder *d) {
  return constant(d, (Cell){0, true});
}

Ref fresh(Decoder *d, size_t cells) {
  if (d->folding) {
    Ref first = CONSTANT_REF + d->program->constant_count;
    while (cells--)
      number(d, 0);
    return first;
  }
  d->function.cell_count += cells;
  return d->function.cell_count - cells;
}

Ref emit(Decoder *d, Op op) {
  op.dst = op.dst ? op.dst : fresh(d, 1);
  op.to = op.to ? op.to : op.width;
  op.source = failure.instruction;
  if (d->folding)
    *constant_at(d, op.dst) = compute(&d->program->memory, &op, constant_at(d, op.a),
                                      constant_at(d, op.b), constant_at(d, op.c));
  else
    APPEND(d->function.ops, d->function.op_count, op);
  return op.dst;
}

Ref emit_binary(Decoder *d, Opcode code, unsigned width, Ref a, Ref b) {
  return emit(d, (Op){code, .width = width, .a = a, .b = b});
}

Ref emit_compare(Decoder *d, LLVMIntPredicate predicate, unsigned width, Ref a, Ref b) {
  return emit(d, (Op){OP_ICMP, .width = width, .a = a, .b = b, .imm = predicate});
}

Ref emit_select(Decoder *d, Ref condition, Ref if_true, Ref if_false) {
  return emit(d, (Op){OP_SELECT, .a = condition, .b = if_true, .c = if_false});
}

void emit_moves(Decoder *d, Ref dst, Ref from, size_t cells) {
  for (size_t i = 0; i < cells; i++)
    emit(d, (Op){OP_MOVE, .dst = dst + i, .a = from + i});
}

static void initialize(Decoder *d, uint64_t address, LLVMValueRef value) {
  Memory *memory = &d->program->memory;
  const Object *object = object_near(memory, address);
  if (LLVMIsUndef(value))
    return;
  memset(object->bytes, 0, object->size);
  if (LLVMIsNull(value))
    return;
  Ref cells = ref_of(d, value);
  const Shape *shape = shape_of(d, LLVMTypeOf(value));
  for (size_t i = 0; i < shape->count; i++) {
    Access to = {{address + shape->lanes[i].offset, false},
                 .size = (shape->lanes[i].width + 7) / 8};
    store_cell(memory, &to, *constant_at(d, cells + i));
  }
}

static void place_global(Decoder *d, LLVMValueRef global, Ref ref) {
  Program *program = d->program;
  LLVMTypeRef type = LLVMGlobalGetValueType(global);
  const char *section = LLVMGetSection(global);
  Space declared = pointer_space(global), space = declared;
  if (space == SPACE_GENERIC)
    space = section && !strcmp(section, ".shared") ? SPACE_SHARED : SPACE_GLOBAL;
  if (space >= SPACE_LOCAL)
    fail("unsupported: %s is in address space %d", name_of(global), space);

  uint64_t address;
  if (space == SPACE_SHARED && LLVMIsDeclaration(global)) {
    // Every extern array names the same bytes.
    if (!d->dynamic_address)
      d->dynamic_address = new_object(&program->memory, space, "dynamic shared memory",
                                      program->dynamic_shared_bytes, 1024)
                               ->address;
    address = d->dynamic_address;
  } else {
    size_t size = LLVMABISizeOfType(program->layout, type), alignment = LLVMGetAlignment(global);
    alignment = alignment ? alignment : LLVMPreferredAlignmentOfGlobal(program->layout, global);
    address = new_object(&program->memory, space, name_of(global), size, alignment)->address;
    program->static_shared_bytes += space == SPACE_SHARED ? size : 0;
  }
  constant_at(d, ref)->bits = truncated(from_generic(declared, address), width_of(d, global));
  if (space != SPACE_SHARED && !LLVMIsDeclaration(global))
    initialize(d, address, LLVMGetInitializer(global));
  object_near(&program->memory, address)->read_only =
      space == SPACE_CONSTANT || LLVMIsGlobalConstant(global);
}

// The C API reads out only 64 bits of a constant, and no NaN's payload, but it folds casts.
static Bits scalar_bits(LLVMValueRef value, unsigned width) {
  LLVMContextRef context = LLVMGetTypeContext(LLVMTypeOf(value));
  value = LLVMConstBitCast(value, LLVMIntTypeInContext(context, width));
  if (width <= 64)
    return LLVMConstIntGetZExtValue(value);
  LLVMBuilderRef folder = LLVMCreateBuilderInContext(context);
  LLVMValueRef high = LLVMBuildLShr(folder, value, LLVMConstInt(LLVMTypeOf(value), 64, false), "");
  LLVMDisposeBuilder(folder);
  LLVMTypeRef word = LLVMInt64TypeInContext(context);
  return (Bits)LLVMConstIntGetZExtValue(LLVMConstTrunc(high, word)) << 64 |
         LLVMConstIntGetZExtValue(LLVMConstTrunc(value, word));
}

static void fold_constant(Decoder *d, LLVMValueRef value, Ref ref) {
  Program *program = d->program;
  const Shape *shape = shape_of(d, LLVMTypeOf(value));
  if (LLVMIsAFunction(value)) {
    size_t index = APPEND(program->functions, program->function_count, (Function){.source = value});
    constant_at(d, ref)->bits = window_base(SPACE_CODE) + index;
  } else if (LLVMIsAGlobalVariable(value)) {
    place_global(d, value, ref);
  } else if (LLVMIsAGlobalAlias(value)) {
    emit_moves(d, ref, ref_of(d, LLVMAliasGetAliasee(value)), 1);
  } else if (LLVMIsAConstantExpr(value)) {
    decode_expression(d, value, LLVMGetConstOpcode(value));
  } else if (LLVMIsUndef(value)) {
    for (size_t i = 0; i < shape->count; i++)
      *constant_at(d, ref + i) =
          (Cell){truncated(next_random(&program->memory.junk), shape->lanes[i].width),
                 LLVMIsPoison(value)};
  } else if (LLVMIsNull(value)) {
    return;
  } else if (shape->lanes[0].type == LLVMTypeOf(value)) {
    constant_at(d, ref)->bits = scalar_bits(value, shape->lanes[0].width);
  } else {
    for (unsigned i = 0, lane = 0; lane < shape->count; i++) {
      LLVMValueRef element = LLVMGetAggregateElement(value, i);
      emit_moves(d, ref + lane, ref_of(d, element), lane_count(d, element));
      lane += lane_count(d, element);
    }
  }
}

Ref ref_of(Decoder *d, LLVMValueRef value) {
  Ref ref = *map_at(&d->refs, value);
  if (ref)
    return ref;
  bool was_folding = d->folding;
  d->folding = LLVMIsConstant(value);
  ref = fresh(d, lane_count(d, value));
  *map_at(&d->refs, value) = ref;
  if (d->folding)
    fold_constant(d, value, ref);
  d->folding = was_folding;
  return ref;
}

Ref operand(Decoder *d, LLVMValueRef user, unsigned index) {
  return ref_of(d, LLVMGetOperand(user, index));
}

// What each place does for the rewrite: one file for each.
#pragma once

#include "object/lookups.h"
#include "rewrite/offset.h"

// Some bytes of an access, all in one part.
typedef struct {
  Pass *pass;
  const OffsetBuilder *builder;
  const Access *access;
  const Part *part;
  int64_t skip;    // From the start of the access.
  Offsets offsets; // Where the piece may start, from the start of the part.
  int64_t bytes;
  LLVMValueRef *choice; // Caches build_choice for all pieces of the access.
} Piece;

typedef struct {
  // Makes the storage. May be null.
  void (*prepare)(Pass *pass, Part *part);
  // How many of the piece's bytes to move at once, at least one.
  int64_t (*extent)(const Piece *piece);
  // `type` is a leaf type of the piece's size, or null to get whichever is cheapest.
  LLVMValueRef (*read)(const Piece *piece, LLVMTypeRef type);
  void (*write)(const Piece *piece, LLVMValueRef value);
  // The object's lifetime starts, so nothing that the part held is needed. May be null.
  void (*reset)(Pass *pass, const Part *part);
  // Adds the allocas that must become SSA values. May be null.
  void (*finish)(Pass *pass, const Part *part, Values *allocas);
} Storage;

extern const Storage local_storage, register_storage, packed_storage, slice_storage;

// The address of a piece of a part that stays in local memory, and its alignment.
LLVMValueRef build_local_address(const Piece *piece, unsigned *alignment);

// Whether a loop that LLVM may yet unroll sweeps the object from a start that is no constant.
bool has_loose_sweep(Pass *pass, const Object *object);

// Gives the word's users its bytes from the words of a packed part, which leaves the reads unused.
void permute_lookup(Pass *pass, const Part *part, const Lookup *lookup);

// The type of the register that is exactly this piece, or null.
LLVMTypeRef cell_type(const Piece *piece);

static inline LLVMValueRef choice_of(const Piece *piece) {
  if (!*piece->choice)
    *piece->choice = build_choice(piece->builder, piece->access);
  return *piece->choice;
}

// What an instruction reads or writes: an object that moves or, with no access, plain memory.
typedef struct {
  const Access *access;
  const Layout *layout;
  const OffsetBuilder *builder;
  LLVMValueRef choice;
  LLVMValueRef pointer;
  unsigned alignment;
} Side;

const Storage *storage_of(const Part *part);

// Each builds at the builder's position and leaves the old instruction in place.
LLVMValueRef build_load_from(Pass *pass, Side *source, LLVMTypeRef type);
void build_store_to(Pass *pass, Side *target, LLVMValueRef value);
void build_fill(Pass *pass, Side *target, LLVMValueRef byte);
void build_copy(Pass *pass, Side *target, Side *source, int64_t bytes, bool may_overlap);

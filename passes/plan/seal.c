// Stored plans hold these digests, so they must never change.
#include "kernel/digest.h"
#include "plan/file.h"

#include <string.h>

enum { DIGESTS = 4, DIGITS = 8 };

static uint64_t mix_all(uint64_t digest, const int64_t *numbers, size_t count) {
  for (size_t i = 0; i < count; i++)
    digest = mix_number(digest, (uint64_t)numbers[i]);
  return digest;
}

static unsigned fold(uint64_t digest) {
  return (uint32_t)(digest ^ digest >> 32);
}

const char *seal_of(Arena *arena, const char *options, const Plan *plan) {
  uint64_t arrays = plan->is_stock + 2 * (uint64_t)plan->hot_bytes;
  if (plan->unroll)
    arrays = mix_number(mix_text(arrays, "unroll"), (uint64_t)plan->unroll);
  if (plan->parked_bytes)
    arrays = mix_number(mix_text(arrays, "parked"), (uint64_t)plan->parked_bytes);
  FOR_EACH (part, plan->placements) {
    bool is_slice = part->choice == CHOICE_SLICE;
    int64_t numbers[] = {part->begin, part->end, part->round, part->round && part->anchored,
                         is_slice ? part->unit : 0};
    arrays = mix_text(mix_text(arrays, part->array), choice_names[part->choice]);
    arrays = mix_text(arrays, is_slice ? choice_names[part->fallback] : "");
    arrays = mix_all(arrays, numbers, COUNT_OF(numbers));
  }
  Slab slab = plan->slab;
  int64_t shape[] = {slab.threads, slab.served, slab.least_blocks, slab.has_fallback,
                     slab.fallback_threads};
  int64_t cap[] = {plan->cap.registers,
                   plan->cap.threads + ((int64_t)plan->cap.spills_to_shared << 32)};
  return format_text(arena, "%08x-%08x-%08x-%08x", fold(mix_text(0, options ? options : "")),
                     fold(arrays), fold(mix_all(0, shape, COUNT_OF(shape))),
                     fold(mix_all(0, cap, COUNT_OF(cap))));
}

unsigned compare_seals(const char *one, const char *other) {
  unsigned different = 0;
  for (size_t i = 0, at = 0; i < DIGESTS; i++, at += DIGITS + 1)
    if (strlen(one) != strlen(other) || strncmp(one + at, other + at, DIGITS) != 0)
      different |= 1U << i;
  return different;
}

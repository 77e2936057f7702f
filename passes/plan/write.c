#include "bridge/json.h"
#include "plan/file.h"

#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

const char *const choice_names[CHOICE_COUNT] = {"local",  "unrolled", "selects",
                                                "packed", "shared",   "registers"};

static void write_part(FILE *out, bool is_first, const char *array, int64_t begin, int64_t end) {
  fprintf(out, "%s\n    {\"array\": \"%s\", \"offset\": %" PRId64 ", \"bytes\": %" PRId64,
          is_first ? "" : ",", array, begin, end - begin);
}

static void write_quotes(Arena *arena, FILE *out, const PlanEntry *entry) {
  fputs("   \"candidates\": [", out);
  FOR_EACH (quote, entry->quotes) {
    write_part(out, quote == entry->quotes.at, quote->array, quote->begin, quote->end);
    fprintf(out, ", \"name\": %s, \"cycles\": {", bridge_quote_json(arena, quote->name));
    for (Choice choice = CHOICE_LOCAL; choice < CHOICE_COUNT; choice++)
      if (choice == CHOICE_LOCAL || quote->cycles[choice] > 0)
        fprintf(out, "%s\"%s\": %.0f", choice ? ", " : "", choice_names[choice],
                fmin(ceil(quote->cycles[choice]), 1e15));
    fputs("}}", out);
  }
  fputs("],\n", out);
}

static void write_choice(FILE *out, const Plan *plan) {
  fprintf(out, "   \"choice\": {%s", plan->is_stock ? "\"stock\": true, " : "");
  if (plan->hot_bytes)
    fprintf(out, "\"hot_bytes\": %d, ", plan->hot_bytes);
  if (plan->unroll)
    fprintf(out, "\"unroll\": %d, ", plan->unroll);
  if (plan->parked_bytes)
    fprintf(out, "\"parked_bytes\": %d, ", plan->parked_bytes);
  fputs("\"arrays\": [", out);
  FOR_EACH (part, plan->placements) {
    write_part(out, part == plan->placements.at, part->array, part->begin, part->end);
    fprintf(out, ", \"place\": \"%s\"", choice_names[part->choice]);
    if (part->choice == CHOICE_UNROLLED)
      fprintf(out, ", \"round\": %d, \"anchored\": %s", part->round,
              part->anchored ? "true" : "false");
    if (part->choice == CHOICE_SLICE)
      fprintf(out, ", \"unit\": %" PRId64 ", \"second_body\": \"%s\"", part->unit,
              choice_names[part->fallback]);
    fputc('}', out);
  }
  fputs("],\n", out);
  Slab slab = plan->slab;
  if (slab.threads)
    fprintf(out,
            "    \"slab\": {\"threads\": %d, \"serves\": %d, \"second_body\": %s, "
            "\"least_blocks\": %d, \"second_body_threads\": %d},\n",
            slab.threads, slab.served, slab.has_fallback ? "true" : "false", slab.least_blocks,
            slab.fallback_threads);
  fprintf(out, "    \"cap\": {\"registers\": %d, \"threads\": %d%s}}", plan->cap.registers,
          plan->cap.threads, plan->cap.spills_to_shared ? ", \"spill_to_shared\": true" : "");
}

void write_entry(Arena *arena, FILE *out, const PlanEntry *entry) {
  fprintf(out, "{\"name\": %s, \"arch\": %s,\n   \"code\": \"%s\", \"written\": \"%s\",\n",
          bridge_quote_json(arena, entry->name), bridge_quote_json(arena, entry->arch), entry->code,
          seal_of(arena, entry->options, &entry->plan));
  if (entry->options)
    fprintf(out, "   \"options\": %s,\n", bridge_quote_json(arena, entry->options));
  write_quotes(arena, out, entry);
  if (entry->plan.is_stock && !says_anything(entry->plan.cap))
    fputs("   \"choice\": \"stock\"", out);
  else
    write_choice(out, &entry->plan);
  fputc('}', out);
}

static bool is_replaced(const PlanEntry *old, const PlanEntries *entries) {
  return !old->arch || (entries->count && strcmp(old->arch, entries->at[0].arch) == 0);
}

static const char *replace_entries(Arena *arena, FILE *out, const char *path,
                                   const PlanEntries *entries) {
  PlanEntries old = {0};
  struct stat status = {0};
  if (fstat(fileno(out), &status) == 0 && S_ISREG(status.st_mode) && status.st_size) {
    const char *error = read_plans(arena, path, true, &old);
    if (error)
      return format_text(arena, "it would replace what is no valid %s", error);
    if (ftruncate(fileno(out), 0))
      return strerror(errno);
  }
  fputs("{\"format\": \"onchip-plan\", \"version\": 1, \"kernels\": [", out);
  size_t count = 0;
  FOR_EACH (entry, old)
    if (!is_replaced(entry, entries))
      fprintf(out, "%s\n%s", count++ ? "," : "", entry->text);
  FOR_EACH (entry, *entries) {
    fprintf(out, "%s\n  ", count++ ? "," : "");
    write_entry(arena, out, entry);
  }
  fputs("]}\n", out);
  return fflush(out) || ferror(out) ? strerror(errno) : NULL;
}

const char *write_plans(Arena *arena, const char *path, const PlanEntries *entries) {
  FILE *out = fopen(path, "ae");
  const char *error = out ? NULL : strerror(errno);
  if (out) {
    flock(fileno(out), LOCK_EX); // Architectures may be compiled side by side.
    error = replace_entries(arena, out, path, entries);
    fclose(out);
  }
  return error ? format_text(arena, "cannot write the plan %s: %s", path, error) : NULL;
}

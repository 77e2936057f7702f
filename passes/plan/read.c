// Only the form is checked here. Whether an entry suits the code is for check_plan to say.
#include "bridge/json.h"
#include "kernel/target.h"
#include "plan/file.h"

#include <inttypes.h>
#include <string.h>

enum { PLAN_VERSION = 1, MAX_OFFSET = 1 << 30, MAX_ROUND = 1000, MAX_BLOCKS = 32, MAX_UNROLL = 16 };
enum { MAX_PARKED_BYTES = 1024 };

// After an error, which is kept, every read gives a default.
typedef struct {
  Arena *arena;
  const char *error;
} PlanReader;

// A value that may be absent, and the way to it.
typedef struct {
  const Json *json;
  const char *path;
} Field;

static void refuse(PlanReader *reader, Field field, const char *problem) {
  if (!reader->error)
    reader->error = format_text(reader->arena, "%s %s",
                                *field.path ? field.path + 1 : "the top level", problem);
}

static bool has_kind(PlanReader *reader, Field field, JsonKind kind, const char *expected) {
  if (field.json && field.json->kind != kind)
    refuse(reader, field, format_text(reader->arena, "must be %s", expected));
  return field.json && field.json->kind == kind;
}

static Field member(PlanReader *reader, Field object, const char *key) {
  Field field = {NULL, format_text(reader->arena, "%s.%.60s", object.path, key)};
  if (has_kind(reader, object, JSON_OBJECT, "an object"))
    FOR_EACH (item, *object.json)
      if (strcmp(item->key, key) == 0)
        field.json = item;
  return field;
}

static Field required(PlanReader *reader, Field object, const char *key) {
  Field field = member(reader, object, key);
  if (object.json && !field.json)
    refuse(reader, field, "is missing");
  return field;
}

// A misspelt key would silently give the default. `keys` has a space around each.
static void allow_keys(PlanReader *reader, Field object, const char *keys) {
  if (object.json && has_kind(reader, object, JSON_OBJECT, "an object"))
    FOR_EACH (item, *object.json)
      if (strchr(item->key, ' ') || !strstr(keys, format_text(reader->arena, " %s ", item->key)))
        refuse(reader, member(reader, object, item->key),
               format_text(reader->arena, "is unknown (known:%.*s)", (int)strlen(keys) - 1, keys));
}

static size_t count_items(PlanReader *reader, Field list) {
  return has_kind(reader, list, JSON_ARRAY, "a list") && !reader->error ? list.json->count : 0;
}

static Field item_of(PlanReader *reader, Field list, size_t index) {
  return (Field){&list.json->at[index], format_text(reader->arena, "%s[%zu]", list.path, index)};
}

static const char *read_text(PlanReader *reader, Field field) {
  return has_kind(reader, field, JSON_TEXT, "text") ? field.json->text : NULL;
}

static bool read_flag(PlanReader *reader, Field field) {
  return has_kind(reader, field, JSON_BOOLEAN, "true or false") && field.json->integer;
}

static int read_number(PlanReader *reader, Field field, int min, int max, int absent) {
  if (!field.json)
    return absent;
  if (field.json->kind == JSON_INTEGER && field.json->integer >= min && field.json->integer <= max)
    return (int)field.json->integer;
  refuse(reader, field,
         format_text(reader->arena, "must be a whole number from %d to %d", min, max));
  return absent;
}

static Choice read_choice(PlanReader *reader, Field field) {
  const char *name = read_text(reader, field);
  for (Choice choice = CHOICE_LOCAL; name && choice < CHOICE_COUNT; choice++)
    if (strcmp(name, choice_names[choice]) == 0)
      return choice;
  if (name)
    refuse(reader, field, "must be local, unrolled, selects, packed, shared or registers");
  return CHOICE_LOCAL;
}

static Placement read_placement(PlanReader *reader, Field field) {
  allow_keys(reader, field, " array offset bytes place round anchored unit second_body ");
  Placement part = {.array = read_text(reader, required(reader, field, "array"))};
  part.begin = read_number(reader, member(reader, field, "offset"), 0, MAX_OFFSET, 0);
  part.end =
      part.begin + read_number(reader, member(reader, field, "bytes"), 0, MAX_OFFSET, MAX_OFFSET);
  part.choice = read_choice(reader, required(reader, field, "place"));
  int round = read_number(reader, member(reader, field, "round"), 1, MAX_ROUND, 1);
  part.round = part.choice == CHOICE_UNROLLED ? round : FINAL_ROUND;
  part.anchored = read_flag(reader, member(reader, field, "anchored"));
  part.unit = read_number(reader, member(reader, field, "unit"), 1, 8, DEFAULT_UNIT);
  part.fallback = read_choice(reader, member(reader, field, "second_body"));
  part.fallback = part.fallback == CHOICE_REGISTERS ? CHOICE_SELECTS : part.fallback;
  return part;
}

static int read_threads(PlanReader *reader, Field field, int least) {
  return read_number(reader, field, least, MAX_BLOCK_THREADS, 0);
}

static Slab read_slab(PlanReader *reader, Field field) {
  allow_keys(reader, field, " threads serves second_body least_blocks second_body_threads ");
  Slab slab = {.threads = read_threads(reader, required(reader, field, "threads"), 1)};
  slab.served = read_threads(reader, member(reader, field, "serves"), 1);
  slab.has_fallback = read_flag(reader, member(reader, field, "second_body"));
  slab.least_blocks = read_number(reader, member(reader, field, "least_blocks"), 0, MAX_BLOCKS, 0);
  slab.fallback_threads = read_threads(reader, member(reader, field, "second_body_threads"), 0);
  return slab;
}

static Cap read_cap(PlanReader *reader, Field field) {
  allow_keys(reader, field, " registers threads spill_to_shared ");
  Cap cap = {.threads = read_threads(reader, member(reader, field, "threads"), 0)};
  cap.registers =
      read_number(reader, member(reader, field, "registers"), 0, MAX_THREAD_REGISTERS, 0);
  cap.spills_to_shared = read_flag(reader, member(reader, field, "spill_to_shared"));
  return cap;
}

static int read_change(PlanReader *reader, Field field, int max, const Plan *plan) {
  int number = read_number(reader, field, 0, max, 0);
  if (plan->is_stock && number)
    refuse(reader, field, "must be 0 where the code is stock");
  return number;
}

static Plan read_plan(PlanReader *reader, Field field) {
  if (field.json && field.json->kind == JSON_TEXT && strcmp(field.json->text, "stock") == 0)
    return (Plan){.is_stock = true};
  has_kind(reader, field, JSON_OBJECT, "an object, or \"stock\"");
  allow_keys(reader, field, " stock hot_bytes unroll parked_bytes arrays slab cap ");
  Plan plan = {.is_stock = read_flag(reader, member(reader, field, "stock"))};
  Field arrays = member(reader, field, "arrays");
  if (plan.is_stock && count_items(reader, arrays))
    refuse(reader, arrays, "must be empty where the code is stock");
  for (size_t i = 0; i < count_items(reader, arrays); i++)
    PUSH(reader->arena, &plan.placements, read_placement(reader, item_of(reader, arrays, i)));
  plan.hot_bytes = read_number(reader, member(reader, field, "hot_bytes"), 0, MAX_HOT_BYTES, 0);
  plan.unroll = read_change(reader, member(reader, field, "unroll"), MAX_UNROLL, &plan);
  plan.parked_bytes =
      read_change(reader, member(reader, field, "parked_bytes"), MAX_PARKED_BYTES, &plan);
  plan.slab = read_slab(reader, member(reader, field, "slab"));
  plan.cap = read_cap(reader, member(reader, field, "cap"));
  plan.may_reshape = !plan.slab.threads;
  plan.may_recap = !member(reader, field, "cap").json;
  return plan;
}

static const char *read_options(PlanReader *reader, Field field) {
  const char *text = read_text(reader, field);
  Options options = {0};
  char error[OPTION_ERROR_BYTES];
  if (!parse_options(&options, text, error, sizeof error))
    refuse(reader, field, format_text(reader->arena, "is wrong: %s", error));
  else if (concerns_whole_build(&options))
    refuse(
        reader, field,
        "names a file or the flags of ptxas, or asks for tuning, which only the whole build can");
  return text && *text ? text : NULL;
}

// What onchip wrote gives way to what has been edited since.
static void apply_seal(PlanReader *reader, Field field, PlanEntry *entry) {
  const char *text = read_text(reader, field);
  if (!text || reader->error)
    return;
  unsigned edited = compare_seals(text, seal_of(reader->arena, entry->options, &entry->plan));
  if (edited == SEALED_OPTIONS)
    entry->has_plan = false;
  if (edited && !(edited & SEALED_SLAB))
    entry->plan.may_reshape = true;
  if (edited && !(edited & SEALED_CAP)) {
    entry->plan.may_recap = true;
    entry->plan.cap = (Cap){0};
  }
}

static PlanEntry read_entry(PlanReader *reader, Field field) {
  allow_keys(reader, field, " name arch code written options candidates choice measured ");
  PlanEntry entry = {.name = read_text(reader, required(reader, field, "name"))};
  entry.text = field.json->text;
  Field choice = member(reader, field, "choice");
  entry.arch = read_text(reader, member(reader, field, "arch"));
  entry.options = read_options(reader, member(reader, field, "options"));
  entry.has_plan = choice.json;
  entry.is_measured = has_kind(reader, member(reader, field, "measured"), JSON_OBJECT, "an object");
  entry.plan = read_plan(reader, choice);
  entry.code = read_text(
      reader,
      (choice.json && choice.json->kind == JSON_OBJECT ? required : member)(reader, field, "code"));
  apply_seal(reader, member(reader, field, "written"), &entry);
  return entry;
}

const char *read_plans(Arena *arena, const char *path, bool keeps_text, PlanEntries *entries) {
  PlanReader reader = {.arena = arena};
  Field top = {bridge_read_json(arena, path, keeps_text, &reader.error), ""};
  const char *format = read_text(&reader, required(&reader, top, "format"));
  if (format && strcmp(format, "onchip-plan") != 0)
    refuse(&reader, member(&reader, top, "format"), "must be \"onchip-plan\"");
  Field version = required(&reader, top, "version");
  if (read_number(&reader, version, 1, INT32_MAX, 1) > PLAN_VERSION)
    refuse(&reader, version, "is that of a later release of onchip");
  allow_keys(&reader, top, " $schema format version kernels ");
  Field kernels = required(&reader, top, "kernels");
  for (size_t i = 0; i < count_items(&reader, kernels); i++)
    PUSH(arena, entries, read_entry(&reader, item_of(&reader, kernels, i)));
  return reader.error ? format_text(arena, "plan %s: %s", path, reader.error) : NULL;
}

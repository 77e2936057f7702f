#include "tally.h"

#include <math.h>
#include <stdlib.h>

#define ERROR_PER_DEVIATION 1.86 // A median's standard error, by its median deviation and √count.
#define TIMER_ERROR 100.0        // Nanoseconds, unless the timer shows a finer tick.
#define LONE_ERROR 0.01          // Of a time that was taken too seldom to show its spread.

enum { MAX_TIMES = 64, LEAST_TIMES = 3 };

typedef struct {
  double median, error; // The error is a share of the median.
} Estimate;

json_t *version_of(const json_t *kernel, size_t number) {
  return json_array_get(json_object_get(json_object_get(kernel, "manifest"), "versions"), number);
}

const char *version_key(const json_t *version) {
  return text_at(json_object_get(version, "entry"), "written");
}

const char *title_of(const json_t *kernel) {
  const char *title = text_at(json_object_get(kernel, "manifest"), "title");
  return *title ? title : *text_at(kernel, "name") ? text_at(kernel, "name") : "(graphs)";
}

static void add_phrase(char **text, char *phrase) {
  replace(text, format("%s%s%s", *text, **text ? ", " : "", phrase));
  free(phrase);
}

static void add_places(char **text, const json_t *choice) {
  json_t *bytes = json_object();
  FOR_EACH_ITEM (part, json_object_get(choice, "arrays"))
    set_number(bytes, text_at(part, "place"),
               number_at(bytes, text_at(part, "place")) + number_at(part, "bytes"));
  json_object_del(bytes, "local");
  const char *place = NULL;
  const json_t *sum = NULL;
  json_object_foreach (bytes, place, sum)
    add_phrase(text, format("%lld B %s", json_integer_value(sum), place));
  if (!json_object_size(bytes) && !flag_at(choice, "stock") && !has(choice, "unroll"))
    add_phrase(text, copy("no array moved"));
  json_decref(bytes);
}

char *describe_version(const json_t *version, const json_t *stock) {
  const json_t *choice = json_object_get(json_object_get(version, "entry"), "choice");
  const json_t *slab = json_object_get(choice, "slab");
  char *text = copy("");
  if (has(choice, "hot_bytes"))
    add_phrase(&text, format("hot ends of %lld B", number_at(choice, "hot_bytes")));
  if (has(choice, "parked_bytes"))
    add_phrase(&text, copy("parked values"));
  add_places(&text, choice);
  if (slab)
    add_phrase(&text,
               format("slab of %lld%s%s", number_at(slab, "threads"),
                      number_at(slab, "serves") > number_at(slab, "threads") ? " in turns" : "",
                      flag_at(slab, "second_body") ? " and a second body" : ""));
  if (has(choice, "unroll"))
    add_phrase(&text, format("loops by %lld", number_at(choice, "unroll")));
  if (number_at(version, "registers") != number_at(stock, "registers"))
    add_phrase(&text, format("registers %lld to %lld", number_at(stock, "registers"),
                             number_at(version, "registers")));
  if (flag_at(json_object_get(choice, "cap"), "spill_to_shared"))
    add_phrase(&text, copy("spills to shared"));
  return text;
}

static void add_number(json_t *object, const char *key, json_int_t more) {
  set_number(object, key, number_at(object, key) + more);
}

static json_t *member(json_t *object, const char *key) {
  if (!json_is_object(json_object_get(object, key)))
    json_object_set_new(object, key, json_object());
  return json_object_get(object, key);
}

static void raise_to(json_t *object, const char *key, json_int_t least) {
  set_number(object, key, number_at(object, key) > least ? number_at(object, key) : least);
}

// The errors of separate trials are independent.
static void add_noise(json_t *tried, double more) {
  set_number(tried, "noise_ns", (json_int_t)hypot((double)number_at(tried, "noise_ns"), more));
}

// Numbers add up, but for the largest and the noise; a flag or a text stays once it is there.
void add_measured(json_t *measured, const json_t *more) {
  const char *key = NULL;
  json_t *value = NULL;
  json_object_foreach ((json_t *)more, key, value)
    if (json_is_object(value))
      add_measured(member(measured, key), value);
    else if (equal(key, "dynamic_shared"))
      raise_to(measured, key, json_integer_value(value));
    else if (equal(key, "noise_ns"))
      add_noise(measured, json_number_value(value));
    else if (json_is_integer(value))
      add_number(measured, key, json_integer_value(value));
    else if (!has(measured, key) || json_is_true(value))
      json_object_set(measured, key, value);
}

static int by_value(const void *left, const void *right) {
  double a = *(const double *)left;
  double b = *(const double *)right;
  return (a > b) - (a < b);
}

static double median_of(double *values, size_t count) {
  qsort(values, count, sizeof *values, by_value);
  return (values[(count - 1) / 2] + values[count / 2]) / 2;
}

// Times are whole ticks, so two that differ lie at least one apart.
static double timer_error(const json_t *trial) {
  double tick = TIMER_ERROR;
  FOR_EACH_ITEM (run, json_object_get(trial, "runs")) {
    const json_t *times = json_object_get(run, "ns");
    FOR_EACH_ITEM (time, times) {
      double gap = fabs(json_number_value(time) - json_number_value(json_array_get(times, 0)));
      tick = gap ? fmin(tick, gap) : tick;
    }
  }
  return tick;
}

static Estimate estimate(const json_t *run, double tick) {
  double times[MAX_TIMES];
  size_t count = 0;
  FOR_EACH_ITEM (time, json_object_get(run, "ns"))
    if (count < MAX_TIMES && json_number_value(time) > 0)
      times[count++] = json_number_value(time);
  if (!count)
    return (Estimate){0};
  double median = median_of(times, count);
  for (size_t i = 0; i < count; i++)
    times[i] = fabs(times[i] - median);
  double error = ERROR_PER_DEVIATION * median_of(times, count) / sqrt((double)count);
  return (Estimate){median, (error + tick) / median + (count < LEAST_TIMES ? LONE_ERROR : 0)};
}

// The trial stands for launches that took `weight` as stock.
static void add_trial(json_t *kernel, const json_t *trial, double weight) {
  json_t *measured = json_object_get(kernel, "measured");
  double tick = timer_error(trial);
  Estimate stock = estimate(json_array_get(json_object_get(trial, "runs"), 0), tick);
  add_number(measured, "tried_ns", (json_int_t)weight);
  if (!flag_at(trial, "steady"))
    json_object_set_new(measured, "unsteady", json_true());
  FOR_EACH_ITEM (run, json_object_get(trial, "runs")) {
    const json_t *version = version_of(kernel, (size_t)number_at(run, "candidate"));
    if (!run_index || !version)
      continue;
    json_t *tried = member(member(measured, "tried"), version_key(version));
    char *what = describe_version(version, version_of(kernel, 0));
    set_text(tried, "what", what);
    free(what);
    if (flag_at(run, "differs"))
      json_object_set_new(tried, "differs", json_true());
    if (has(run, "error"))
      set_text(tried, "error", text_at(run, "error"));
    Estimate own = estimate(run, tick);
    if (!own.median || !stock.median)
      continue;
    double time = weight * own.median / stock.median;
    add_number(tried, "stock_ns", (json_int_t)weight);
    add_number(tried, "ns", (json_int_t)time);
    add_noise(tried, time * hypot(own.error, stock.error));
  }
}

static json_t *at_number(json_t *object, json_int_t number) {
  char *key = format("%lld", number);
  json_t *found = member(object, key);
  free(key);
  return found;
}

static void add_time(json_t *kernel, const json_t *event) {
  json_t *measured = json_object_get(kernel, "measured");
  char *threads = format("%lld", number_at(event, "threads"));
  add_number(measured, "stock_ns", number_at(event, "ns"));
  add_number(member(measured, "launches"), threads, number_at(event, "launches"));
  raise_to(measured, "dynamic_shared", number_at(event, "shared"));
  free(threads);
}

// Processes and contexts that run the same code share a record.
static json_t *record_for(json_t *records, const json_t *event) {
  const json_t *stock = json_object_get(version_of(event, 0), "entry");
  char *key = format("%s %s %s", text_at(event, "name"), text_at(stock, "code"),
                     stock ? text_at(event, "gpu") : "");
  json_t *record = member(records, key);
  free(key);
  if (!json_object_size(record))
    json_object_update_new(record, json_pack("{ss sO* s{ss si}}", "name", text_at(event, "name"),
                                             "manifest", json_object_get(event, "manifest"),
                                             "measured", "gpu", text_at(event, "gpu"), "runs", 1));
  return record;
}

static char *describe_fault(const json_t *kernel, const json_t *event) {
  size_t number = (size_t)number_at(event, "candidate");
  char *what = describe_version(version_of(kernel, number), version_of(kernel, 0));
  replace(&what, number ? format("a candidate for %s (%s) failed with %s: report this as a fault "
                                 "of onchip, and leave the kernel out with the option tune-kernels",
                                 title_of(kernel), what, text_at(event, "error"))
                        : format("%s failed with %s, as stock code", title_of(kernel),
                                 text_at(event, "error")));
  return what;
}

static char *tally_log(json_t *records, const json_t *log) {
  json_t *slots = json_object(); // By the process's number for a kernel.
  json_t *weights = json_object();
  char *error = NULL;
  FOR_EACH_ITEM (event, log)
    if (equal(text_at(event, "event"), "time"))
      add_number(at_number(weights, number_at(event, "trial")), "ns", number_at(event, "ns"));
  FOR_EACH_ITEM (event, log) {
    const char *kind = text_at(event, "event");
    json_t *slot = at_number(slots, number_at(event, "kernel"));
    if (equal(kind, "kernel"))
      json_object_set(slot, "record", record_for(records, event));
    json_t *kernel = json_object_get(slot, "record");
    if (equal(kind, "error"))
      replace(&error, copy(text_at(event, "text")));
    else if (kernel && equal(kind, "fault"))
      replace(&error, describe_fault(kernel, event));
    else if (kernel && equal(kind, "time"))
      add_time(kernel, event);
    else if (kernel && equal(kind, "skip"))
      set_text(kernel, "skip", text_at(event, "reason"));
    else if (kernel && equal(kind, "trial"))
      add_trial(kernel, event,
                (double)number_at(at_number(weights, number_at(event, "trial")), "ns"));
  }
  json_decref(weights);
  json_decref(slots);
  return error;
}

static json_int_t time_of(const json_t *kernel) {
  return number_at(json_object_get(kernel, "measured"), "stock_ns");
}

static int by_time(const void *left, const void *right) {
  json_int_t order = time_of(*(json_t *const *)right) - time_of(*(json_t *const *)left);
  return (order > 0) - (order < 0);
}

char *tally_logs(const json_t *logs, json_t **kernels) {
  json_t *records = json_object();
  char *error = NULL;
  FOR_EACH_ITEM (log, logs)
    if (!error)
      error = tally_log(records, log);
  json_t **sorted = (json_t **)checked(calloc(json_object_size(records) + 1, sizeof *sorted));
  size_t count = 0;
  json_int_t total = 0;
  const char *key = NULL;
  json_t *record = NULL;
  json_object_foreach (records, key, record)
    total += time_of(sorted[count++] = record);
  qsort((void *)sorted, count, sizeof *sorted, by_time);
  *kernels = json_array();
  for (size_t i = 0; i < count; i++) {
    set_number(json_object_get(sorted[i], "measured"), "gpu_ns", total);
    json_array_append(*kernels, sorted[i]);
  }
  free((void *)sorted);
  json_decref(records);
  return error;
}

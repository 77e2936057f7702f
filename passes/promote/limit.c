#include "promote/limit.h"

#include "promote/constants.h"
#include "promote/implied.h"
#include "promote/pressure.h"
#include "promote/reach.h"
#include "promote/target.h"
#include "promote/unit.h"
#include "support/ir.h"

typedef struct {
  const char *name; // A pass that changes a signature replaces the function, but not its name.
  RegisterLimit limit;
  uint64_t fingerprint;
} KernelLimit;

struct RegisterLimits {
  VECTOR(KernelLimit) kernels;
  Map by_function;
};

static int own_bound(LLVMValueRef kernel) {
  uint64_t exact = bridge_launch_limit(kernel, LAUNCH_EXACT_THREADS);
  uint64_t threads = exact ? exact : bridge_launch_limit(kernel, LAUNCH_MAX_THREADS);
  return (int)MIN(threads, MAX_BLOCK_THREADS);
}

int stated_threads(Pass *pass, LLVMValueRef kernel) {
  return own_bound(kernel) ? own_bound(kernel) : (int)pass->options.block_size;
}

static bool has_grown(int before, int words) {
  return words > before + MAX(PRESSURE_NOISE, (int)(before * PRESSURE_NOISE_SHARE));
}

bool has_spare_registers(RegisterLimit limit, int words) {
  return words + REGISTER_OVERHEAD <= limit.planned;
}

bool fits_registers(RegisterLimit limit, int words) {
  // Beyond what a thread can have, the live words no longer tell how much ptxas will spill.
  return has_spare_registers(limit, words) ||
         (!has_grown(limit.before, words) && words <= MAX_THREAD_REGISTERS);
}

bool fits_pressure(RegisterLimit limit, Pressure pressure) {
  int across_blocks = (pressure.least + pressure.carried) / 2;
  if (has_grown(limit.before, pressure.in_order) &&
      !has_spare_registers(limit, pressure.in_loops + LOOP_OVERHEAD))
    return false;
  return fits_registers(limit, pressure.in_order) ||
         (pressure.in_order + PRESSURE_NOISE <= limit.planned &&
          has_spare_registers(limit, across_blocks + 2 * PRESSURE_NOISE));
}

// Kernels share callees, so `measured` keeps each function's pressure.
static Pressure pressure_of(Pass *pass, Map *measured, LLVMValueRef function) {
  Pressure *pressure = map_get(measured, function);
  if (!pressure) {
    pressure = NEW(pass->arena, Pressure, 1);
    *pressure = measure_pressure(pass, function);
    map_put(pass->arena, measured, function, pressure);
  }
  return *pressure;
}

static Pressure kernel_pressure(Pass *pass, Map *measured, const KernelReach *reach) {
  Pressure most = {0};
  FOR_EACH (function, reach->functions) {
    Pressure pressure = pressure_of(pass, measured, *function);
    most.least = MAX(most.least, pressure.least);
    most.carried = MAX(most.carried, pressure.carried);
    most.in_loops = MAX(most.in_loops, pressure.in_loops);
    most.in_order = MAX(most.in_order, pressure.in_order);
    most.calls |= pressure.calls;
    most.divides |= pressure.divides;
  }
  return most;
}

// The most registers that launch the same blocks.
static int top_of_tier(int registers) {
  return most_registers(largest_block(MIN(registers, MAX_THREAD_REGISTERS)), 1);
}

// Too low a guess at what the kernel took only makes the limit safer.
static int least_registers(Pressure pressure) {
  return MAX(pressure.least + LEAST_OVERHEAD, (int)(pressure.in_order * LEAST_SHARE_IN_ORDER));
}

// From the kernel's own limits or the options; 0 where there are none.
static int stated_registers(Pass *pass, LLVMValueRef kernel) {
  uint64_t own = bridge_launch_limit(kernel, LAUNCH_MAX_REGISTERS);
  if (own)
    return (int)MIN(own, MAX_THREAD_REGISTERS);
  int threads = stated_threads(pass, kernel);
  int asked = (int)pass->options.max_registers;
  if (!threads)
    return asked;
  int blocks = (int)MIN(bridge_launch_limit(kernel, LAUNCH_MIN_BLOCKS), 32);
  int registers = most_registers(threads, MAX(blocks, 1));
  return asked ? MIN(registers, asked) : registers;
}

static RegisterLimit find_limit(Pass *pass, Map *measured, LLVMValueRef kernel,
                                const KernelReach *reach) {
  Pressure most = kernel_pressure(pass, measured, reach);
  int tier = stated_registers(pass, kernel);
  int registers = tier;
  if (!tier) {
    tier = top_of_tier(least_registers(most));
    int threads = MIN(implied_threads(pass, reach) * IMPLIED_SLACK, MAX_BLOCK_THREADS);
    registers = MAX(tier, most_registers(threads, 1));
  }
  // What a kernel holds across a call comes on top of its callee's.
  int own_words = pressure_of(pass, measured, kernel).in_order;
  int callee_words = 0;
  for (size_t i = 1; i < reach->functions.count; i++) {
    int words = pressure_of(pass, measured, reach->functions.at[i]).in_order;
    callee_words = MAX(callee_words, words);
  }
  // Unknown code rules out a cap, and blocks that wait for each other must all stay resident.
  bool must_not_grow =
      (reach->reaches_unknown_code && !stated_threads(pass, kernel)) || reach->waits_for_blocks;
  int planned = must_not_grow && !pass->options.max_registers ? MIN(registers, HARMLESS_REGISTERS)
                                                              : registers;
  return (RegisterLimit){registers, tier, planned, most.in_order, own_words + callee_words};
}

RegisterLimits *take_register_limits(Pass *pass) {
  RegisterLimits *limits = NEW(pass->arena, RegisterLimits, 1);
  Map measured = {0};
  Digests digests = {.arena = pass->arena};
  FOR_EACH_FUNCTION (kernel, pass->module) {
    if (LLVMIsDeclaration(kernel) || !bridge_is_kernel(kernel))
      continue;
    Pass scratch = begin_scratch(pass);
    KernelReach reach = find_kernel_reach(&scratch, &digests, kernel);
    if (reach.uses_memory)
      PUSH(pass->arena, &limits->kernels,
           {format_text(pass->arena, "%s", name_of(kernel)),
            find_limit(pass, &measured, kernel, &reach), reach.fingerprint});
    end_scratch(&scratch);
  }
  return limits;
}

void spread_register_limits(Pass *pass, RegisterLimits *limits) {
  Digests digests = {.arena = pass->arena};
  FOR_EACH (entry, limits->kernels) {
    LLVMValueRef kernel = LLVMGetNamedFunction(pass->module, entry->name);
    Pass scratch = begin_scratch(pass);
    KernelReach reach = kernel ? find_kernel_reach(&scratch, &digests, kernel) : (KernelReach){0};
    FOR_EACH (function, reach.functions) {
      const RegisterLimit *known = map_get(&limits->by_function, *function);
      if (!known || entry->limit.planned < known->planned)
        map_put(pass->arena, &limits->by_function, *function, &entry->limit);
    }
    end_scratch(&scratch);
  }
}

RegisterLimit register_limit_of(Pass *pass, const RegisterLimits *limits, LLVMValueRef function) {
  const RegisterLimit *known = map_get(&limits->by_function, function);
  if (known && (bridge_is_kernel(function) || has_internal_linkage(function)))
    return *known;
  // A kernel of another module may call it, under any bound.
  int most = known ? known->most : most_registers(MAX_BLOCK_THREADS, 1);
  int words = measure_pressure(pass, function).in_order;
  return (RegisterLimit){most, most,
                         pass->options.max_registers ? (int)pass->options.max_registers
                                                     : MIN(most, HARMLESS_REGISTERS),
                         words, words};
}

// The limit is a low guess. A kernel that has grown is held to it. One that was heavy already may
// well have taken more, so that the limit would only make it spill; it is held to what it needs
// where that is known, and else left to ptxas as before, unless it has a slab.
static int choose_cap(Pass *pass, Pressure now, RegisterLimit limit, const KernelReach *reach) {
  // Under a cap ptxas takes more than it needs, and blocks that wait must all stay resident.
  if (reach->waits_for_blocks && !reach->has_slab && !pass->options.max_registers &&
      fits_registers(limit, now.in_order))
    return MAX_THREAD_REGISTERS;
  int needed = top_of_tier(now.in_order + REGISTER_OVERHEAD + (now.calls ? CALL_OVERHEAD : 0));
  // Beside a slab, ptxas takes all that it may, and far more than before.
  if (needed <= limit.most && reach->has_slab && !pass->options.max_registers)
    return MAX(needed, limit.tier);
  // A heavy kernel that has shrunk by far will take no more than it did.
  if (limit.before + REGISTER_OVERHEAD > limit.most &&
      now.in_order <= SHRUNK_SHARE * limit.before && !reach->has_slab &&
      !pass->options.max_registers)
    return MAX_THREAD_REGISTERS;
  if (needed <= limit.most || has_grown(limit.with_calls, now.in_order) ||
      pass->options.max_registers)
    return limit.most;
  bool is_known = (needed <= SURE_REGISTERS && !reach->recurses) ||
                  (!now.calls && now.least >= CARRIED_SHARE * now.in_order);
  if (is_known)
    return needed;
  return reach->has_slab ? limit.tier : MAX_THREAD_REGISTERS;
}

static void cap_kernel(Pass *pass, RegisterLimit limit, Pressure now, const KernelReach *reach,
                       HiddenCallees *hidden) {
  LLVMValueRef kernel = reach->functions.at[0];
  int registers = choose_cap(pass, now, limit, reach);
  int threads = stated_threads(pass, kernel);
  bool is_bounded = threads != 0;
  // Slices rely on the option's bound or OpenCL's, so a larger block must fail to launch.
  // OpenCL's is left unsaid where nothing needs it, as it changes how ptxas schedules.
  bool needs_bound = reach->has_slab || registers < MAX_THREAD_REGISTERS ||
                     !bridge_launch_limit(kernel, LAUNCH_EXACT_THREADS);
  if (is_bounded && needs_bound && !bridge_block_is_bounded(kernel))
    bridge_set_launch_limit(kernel, LAUNCH_MAX_THREADS, (unsigned)threads);
  bool holds_callees = hide_callees(pass, reach, hidden);
  // A cap below what a function of another module takes would fail the link.
  if (bridge_launch_limit(kernel, LAUNCH_MAX_REGISTERS) || reach->reaches_unknown_code ||
      !holds_callees ||
      (!pass->options.max_registers && (is_bounded || registers == MAX_THREAD_REGISTERS)))
    return;
  // Under maxnreg, ptxas uses as many as it likes and spills none. Beside a slab it would take them
  // all, thinking of small blocks; told of large ones, it leaves room for those that take turns.
  if (!is_bounded && reach->has_slab && !now.divides &&
      registers == most_registers(MAX_BLOCK_THREADS, 1))
    bridge_set_launch_limit(kernel, LAUNCH_MAX_THREADS, MAX_BLOCK_THREADS);
  else
    bridge_set_launch_limit(kernel, LAUNCH_MAX_REGISTERS, (unsigned)registers);
  remark_changed(pass, kernel, NULL, "register-cap",
                 format_text(pass->arena,
                             "the kernel is held to %d registers, for blocks of up to %d threads",
                             registers, largest_block(registers)));
}

Values apply_register_limits(Pass *pass, const RegisterLimits *limits) {
  Values changed = {0};
  Map measured = {0};
  Digests digests = {.arena = pass->arena};
  HiddenCallees hidden = {.digests = &digests};
  FOR_EACH (entry, limits->kernels) {
    LLVMValueRef kernel = LLVMGetNamedFunction(pass->module, entry->name);
    if (!kernel)
      continue;
    Pass scratch = begin_scratch(pass);
    KernelReach reach = find_kernel_reach(&scratch, &digests, kernel);
    if (reach.fingerprint != entry->fingerprint) {
      cap_kernel(pass, entry->limit, kernel_pressure(pass, &measured, &reach), &reach, &hidden);
      PUSH(pass->arena, &changed, kernel);
    }
    end_scratch(&scratch);
  }
  return changed;
}

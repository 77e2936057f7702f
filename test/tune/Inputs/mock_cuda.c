// Stands for both the CUDA driver and CUPTI. Device memory is the host's, a module is PTX text, and
// time is simulated. Each kernel adds 1 to the words of its first argument and to the variable
// `calls`, and its second argument gets the same. These variables describe the versions of a kernel
// by the numbers in their names, with 0 for stock:
//
//   TIMES="0=1000 2=500 2@256=3000"   Microseconds, perhaps at one block size. The default is 1000.
//   WRONG, REFUSED, FAULTS, NARROW    It adds 2, fails to launch, ruins the context, loses blocks.
//   UNSTEADY                          The second argument differs from run to run.
//   JITTER                            Microseconds that vary from run to run.
//   TICK                              Each third run takes 32 ns longer.
//   QUEUED                            No event is ready until the context is synchronised.
//   FULL                              No allocation of the injected library's may be large.
#include "mock_cuda.h"

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { INVALID = 1, NO_MEMORY = 2, NOT_FOUND = 500, ILLEGAL_ADDRESS = 700, TOO_LARGE = 701 };
enum { DIGEST = -1, DELAY = -2, MAX_THINGS = 256 };

typedef struct {
  char name[128];
  int version;
  const char *module;
  void *memory;
  size_t bytes;
} Thing;

static Thing things[MAX_THINGS];
static int thing_count, sticky, runs, captures;
static double clock_now;
static Callback *callback;
static _Thread_local int in_callback;
static char context;

static int report(const char *name, int is_exit, const void *arguments, int result,
                  const char *symbol) {
  in_callback++;
  if (callback)
    callback(NULL, CUPTI_DOMAIN_DRIVER, UINT32_MAX,
             &(Call){is_exit, name, arguments, &result, symbol, &context});
  in_callback--;
  return result;
}

#define TRACED(name, arguments, symbol, work)                                                      \
  (report(name, 0, arguments, 0, symbol), report(name, 1, arguments, work, symbol))

static int setting(const char *name) {
  return getenv(name) ? atoi(getenv(name)) : -1;
}

// As in the real driver, most calls ruin a capture.
static int outside_capture(void) {
  if (captures) {
    puts("mock: a call has invalidated the capture");
    exit(1);
  }
  return sticky;
}

int cuptiSubscribe(Handle *subscriber, Callback *function, void *user) {
  callback = getenv("PROFILED") ? NULL : function;
  return !callback;
}
int cuptiEnableDomain(uint32_t on, Handle subscriber, int domain) {
  return 0;
}
int cuptiEnableCallback(uint32_t on, Handle subscriber, int domain, uint32_t id) {
  return 0;
}
int cuptiGetResultString(int result, const char **text) {
  return *text = "MOCK_IN_USE", 0;
}

int cuInit(unsigned flags) {
  const char *path = getenv("CUDA_INJECTION64_PATH");
  void *library = path ? dlopen(path, RTLD_NOW) : NULL;
  if (library)
    ((int (*)(void))dlsym(library, "InitializeInjection"))();
  return report("cuInit", 1, NULL, 0, NULL);
}

int cuGetErrorName(int result, const char **name) {
  return *name = result == ILLEGAL_ADDRESS ? "MOCK_ILLEGAL_ADDRESS" : "MOCK_REFUSED", 0;
}
int cuCtxGetDevice(int *device) {
  return *device = 0;
}
int cuDeviceGetAttribute(int *value, int attribute, int device) {
  return *value = 1, 0;
}
int cuDeviceGetName(char *name, int bytes, int device) {
  return snprintf(name, bytes, "%s", getenv("GPU") ? getenv("GPU") : "Mock GPU"), 0;
}
static double synchronised_at;
int cuCtxSynchronize(void) {
  synchronised_at = clock_now;
  return TRACED("cuCtxSynchronize", NULL, NULL, outside_capture());
}
int cuStreamCreate(Handle *stream, unsigned flags) {
  return *stream = &context, 0;
}
int cuStreamSynchronize(Handle stream) {
  return outside_capture();
}
int cuStreamBeginCapture(void) {
  return TRACED("cuStreamBeginCapture_v2", NULL, NULL, (captures++, 0));
}
int cuStreamEndCapture(void) {
  return TRACED("cuStreamEndCapture", NULL, NULL, (captures--, 0));
}
int cuGraphLaunch(void) {
  return TRACED("cuGraphLaunch", ((Handle[]){NULL, NULL}), NULL, (clock_now += 1000, 0));
}

int cuEventCreate(Handle *event, unsigned flags) {
  return !(*event = malloc(sizeof(double)));
}
int cuEventRecord(Handle event, Handle stream) {
  return *(double *)event = clock_now, sticky;
}
int cuEventQuery(Handle event) {
  enum { NOT_READY = 600 };
  return getenv("QUEUED") && *(double *)event > synchronised_at ? NOT_READY : outside_capture();
}
int cuEventSynchronize(Handle event) {
  return outside_capture();
}
int cuEventElapsedTime(float *time, Handle start, Handle end) {
  return *time = (float)((*(double *)end - *(double *)start) / 1000), sticky;
}

static int allocate(Address *address, size_t bytes) {
  if (in_callback && getenv("FULL") && bytes > WORDS)
    return NO_MEMORY;
  return !(*address = (Address)calloc(bytes, 1));
}
int cuMemAlloc_v2(Address *address, size_t bytes) {
  return TRACED("cuMemAlloc_v2", ((size_t[]){(size_t)address, bytes}), NULL,
                allocate(address, bytes));
}
int cuMemAllocHost_v2(Address *address, size_t bytes) {
  return TRACED("cuMemAllocHost_v2", ((size_t[]){(size_t)address, bytes}), NULL,
                allocate(address, bytes));
}
int cuMemFree_v2(Address address) {
  return TRACED("cuMemFree_v2", &address, NULL, (free((void *)address), 0));
}
int cuMemGetAccess(unsigned long long *flags, const Location *where, Address at) {
  return INVALID;
}
int cuMemHostGetDevicePointer_v2(Address *seen, void *own, unsigned flags) {
  return *seen = (Address)own, 0;
}
int cuPointerGetAttribute(void *value, int attribute, Address address) {
  return INVALID;
}
int cuMemcpyAsync(Address to, Address from, size_t bytes, Handle stream) {
  return memcpy((void *)to, (void *)from, bytes), outside_capture();
}
int cuMemsetD8Async(Address to, unsigned char byte, size_t bytes, Handle stream) {
  return memset((void *)to, byte, bytes), outside_capture();
}

// The write of another GPU or process lands during the next launch.
static unsigned *incoming;
int mock_receive(const char *name, Address to) {
  size_t place = strstr(name, "Ipc") ? 1 : strstr(name, "Attribute") ? 2 : 0;
  Address arguments[3] = {0};
  arguments[place] = to;
  incoming = (unsigned *)to;
  return TRACED(name, arguments, NULL, 0);
}

static Thing *thing_named(const char *module, const char *name) {
  for (int i = 0; i < thing_count; i++)
    if (things[i].module == module && !strcmp(things[i].name, name))
      return &things[i];
  Thing *thing = &things[thing_count++];
  snprintf(thing->name, sizeof thing->name, "%s", name);
  thing->module = module;
  return thing;
}

static const char *declaration(const char *module, const char *name, const char *followers) {
  for (const char *at = module; (at = strstr(at + 1, name));)
    if (at[-1] == ' ' && strchr(followers, at[strlen(name)]))
      return at + strlen(name);
  return NULL;
}

int cuModuleLoadData(Handle *module, const void *text) {
  return *module = (Handle)text, 0;
}

int cuModuleGetFunction(Handle *function, Handle module, const char *name) {
  if (!declaration(module, name, "("))
    return NOT_FOUND;
  Thing *thing = *function = thing_named(module, name);
  const char *number = strstr(name, "_candidate_");
  thing->version = !strcmp(name, "digest")  ? DIGEST
                   : !strcmp(name, "delay") ? DELAY
                   : number                 ? atoi(number + strlen("_candidate_"))
                                            : 0;
  return 0;
}

int cuModuleGetGlobal_v2(Address *address, size_t *bytes, Handle module, const char *name) {
  char *at = (char *)declaration(module, name, "[; ");
  if (!at)
    return NOT_FOUND;
  Thing *thing = thing_named(module, name);
  if (!thing->memory) {
    thing->bytes = *at == '[' ? strtoul(at + 1, &at, 10) : sizeof(unsigned);
    thing->memory = calloc(thing->bytes, 1);
    at += strcspn(at, "{;");
    for (char *byte = thing->memory; *at == '{' || *at == ',';)
      *byte++ = (char)strtol(at + 1, &at, 10);
  }
  *address = (Address)thing->memory;
  *bytes = thing->bytes;
  return 0;
}

int cuFuncGetModule(Handle *module, Handle function) {
  return *module = (Handle)((Thing *)function)->module, 0;
}
int cuKernelGetFunction(Handle *function, Handle kernel) {
  return INVALID;
}
int cuFuncSetAttribute(Handle function, int attribute, int value) {
  return 0;
}
int cuFuncGetAttribute(int *value, int attribute, Handle function) {
  return *value = attribute ? 0 : ((Thing *)function)->version == setting("NARROW") ? 512 : 1024, 0;
}

static double time_of(int version, unsigned threads) {
  double time = 1000;
  for (char *at = getenv("TIMES"); at && *at;) {
    long number = strtol(at, &at, 10);
    unsigned long size = *at == '@' ? strtoul(at + 1, &at, 10) : threads;
    double given = strtod(at + 1, &at);
    time = number == version && size == threads ? given : time;
  }
  static int runs;
  time += getenv("TICK") && runs++ % 3 == 0 ? 0.032 : 0;
  return time + (getenv("JITTER") ? rand() % setting("JITTER") : 0);
}

static void digest(unsigned blocks, const uint64_t (*extents)[2], uint64_t *sums) {
  for (unsigned block = 0; block < blocks; block++)
    for (uint64_t i = 0; i < extents[block][1]; i++)
      sums[block] = sums[block] * 1000003 + ((const unsigned char *)extents[block][0])[i];
}

static int run(const Thing *kernel, const unsigned grid[3], const unsigned block[3], void **given) {
  if (kernel->version == DIGEST)
    digest(grid[0], *(void **)given[0], *(void **)given[1]);
  if (kernel->version < 0 || captures || sticky)
    return sticky;
  if (kernel->version == setting("REFUSED"))
    return TOO_LARGE;
  if (kernel->version == setting("FAULTS"))
    sticky = ILLEGAL_ADDRESS;
  for (int i = 0; i < WORDS; i++)
    (*(unsigned **)given[0])[i] += 1 + (kernel->version == setting("WRONG") && i == WORDS - 1);
  **(unsigned **)given[1] += getenv("UNSTEADY") ? ++runs : 1;
  if (incoming)
    *incoming += 100;
  incoming = NULL;
  Address calls = 0;
  if (!cuModuleGetGlobal_v2(&calls, &(size_t){0}, (Handle)kernel->module, "calls"))
    ++*(unsigned *)calls;
  if (strstr(kernel->module, "vprintf"))
    puts("the kernel prints");
  clock_now += time_of(kernel->version, block[0]);
  return 0;
}

int cuLaunchKernelEx(const LaunchConfig *config, Handle kernel, void **given, void **extra) {
  return TRACED("cuLaunchKernelEx", (&(ExtendedArguments){config, kernel, given, extra}),
                ((Thing *)kernel)->name, run(kernel, config->grid, config->block, given));
}

int mock_launch(const char *name, const PlainArguments *all) {
  return TRACED(name, all, ((Thing *)all->function)->name,
                run(all->function, all->grid, all->block, all->parameters));
}

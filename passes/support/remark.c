#include "support/remark.h"

#include "support/ir.h"
#include "support/tags.h"

#include <inttypes.h>
#include <string.h>

enum { MAX_ARGUMENTS = 20 };

typedef struct {
  RemarkArgument at[MAX_ARGUMENTS];
  size_t count;
} Message;

static const struct {
  const char *place, *phrase;
} place_phrases[] = {
    {"registers", " is in registers"},
    {"selects", " is in registers, indexed through selects"},
    {"packed", " is in registers, as packed bits"},
    {"shared", " is in a slice of shared memory"},
    {"original", " is read from its source, with no copy"},
    {"constant", " is one constant table for all threads"},
};

static void add(Message *message, const char *key, const char *text) {
  message->at[message->count++] = (RemarkArgument){key, text, NULL};
}

static void add_subject(Pass *pass, Message *message, const Subject *subject) {
  add(message, NULL, "'");
  add(message, "Array", subject->name);
  add(message, NULL, "' (");
  add(message, "Bytes", format_text(pass->arena, "%" PRIu64, subject->bytes));
  add(message, NULL, " bytes)");
}

static void add_reason(Message *message, const Reason *reason) {
  add(message, NULL, ": ");
  add(message, "Cause", reason->cause);
  add(message, NULL, "; ");
  add(message, "Fix", reason->fix);
  add(message, NULL, " [");
  add(message, "Reason", reason->name);
  add(message, NULL, "]");
}

static LLVMMetadataRef first_use_location(LLVMValueRef object) {
  LLVMMetadataRef first = NULL;
  FOR_EACH_USE (use, object) {
    LLVMValueRef user = LLVMGetUser(use);
    LLVMMetadataRef location = LLVMIsAInstruction(user) ? LLVMInstructionGetDebugLoc(user) : NULL;
    unsigned line = location ? LLVMDILocationGetLine(location) : 0;
    if (line && (!first || line < LLVMDILocationGetLine(first)))
      first = location;
  }
  return first;
}

Subject describe_object(Pass *pass, LLVMValueRef object, uint64_t bytes) {
  Subject subject = {.name = "unnamed", .bytes = bytes};
  SourceVariable variable = bridge_source_variable(object);
  if (variable.name_length)
    subject.name = format_text(pass->arena, "%.*s", (int)variable.name_length, variable.name);
  else if (*name_of(object))
    subject.name = format_text(pass->arena, "%s", name_of(object));
  subject.offset = variable.offset;
  subject.whole = variable.bytes;
  subject.variable = variable.identity;
  subject.location = variable.location ? variable.location : first_use_location(object);
  subject.library = get_tag(pass, object, TAG_LIBRARY);
  if (subject.library)
    subject.name = "sin/cos table";
  return subject;
}

Subject describe_part(Pass *pass, LLVMValueRef object, uint64_t offset, uint64_t bytes) {
  Subject subject = describe_object(pass, object, bytes);
  subject.offset += offset;
  return subject;
}

static void send(Pass *pass, RemarkKind kind, const char *name, LLVMValueRef function,
                 const Subject *subject, Message *message, size_t shown) {
  if (pass->is_quiet)
    return;
  if (subject->offset)
    add(message, "Offset", format_text(pass->arena, "%" PRIu64, subject->offset));
  if (subject->whole > subject->bytes)
    add(message, "Whole", format_text(pass->arena, "%" PRIu64, subject->whole));
  if (subject->library)
    add(message, "Library", subject->library);
  if (subject->variable)
    map_put(pass->reported->arena, &pass->reported->variables, subject->variable, function);
  bridge_remark(kind, name, function, subject->location, message->at, shown, message->count);
}

void remark_placed(Pass *pass, LLVMValueRef function, const Subject *subject, const char *place,
                   const char *how) {
  Message message = {0};
  add_subject(pass, &message, subject);
  for (size_t i = 0; i < COUNT_OF(place_phrases); i++)
    if (strcmp(place, place_phrases[i].place) == 0)
      add(&message, NULL, place_phrases[i].phrase);
  if (how) {
    add(&message, NULL, " [");
    add(&message, "How", how);
    add(&message, NULL, "]");
  }
  size_t shown = message.count;
  add(&message, "Place", place);
  send(pass, REMARK_PASSED, "Placed", function, subject, &message, shown);
}

void remark_stayed(Pass *pass, LLVMValueRef function, const Subject *subject, const Reason *reason,
                   LLVMValueRef access, bool requested) {
  Message message = {0};
  add_subject(pass, &message, subject);
  add(&message, NULL, " stays in local memory");
  add_reason(&message, reason);
  size_t shown = message.count;
  // Other copies of a function, for other kernels or modules, would only repeat the warning.
  if (requested && !pass->is_quiet &&
      !(subject->variable && map_get(&pass->reported->variables, subject->variable)))
    bridge_remark(REMARK_WARNING, "RequestNotMet", function, subject->location, message.at, shown,
                  shown);
  add(&message, "Place", "local");
  if (access) {
    add(&message, "Access", describe_instruction(access));
    message.at[message.count - 1].location = LLVMInstructionGetDebugLoc(access);
  }
  send(pass, REMARK_MISSED, "Stayed", function, subject, &message, shown);
}

void remark_changed(Pass *pass, LLVMValueRef function, LLVMMetadataRef location, const char *how,
                    const char *text) {
  Message message = {0};
  add(&message, NULL, text);
  add(&message, NULL, " [");
  add(&message, "How", how);
  add(&message, NULL, "]");
  send(pass, REMARK_PASSED, "Changed", function, &(Subject){.location = location}, &message,
       message.count);
}

void remark_reason(RemarkKind kind, const char *name, LLVMValueRef function,
                   LLVMMetadataRef location, const char *lead, const Reason *reason) {
  Message message = {0};
  add(&message, NULL, lead);
  add_reason(&message, reason);
  bridge_remark(kind, name, function, location, message.at, message.count, message.count);
}

bool invariant_holds(bool holds, LLVMValueRef function, const char *otherwise) {
  if (!holds)
    remark_reason(REMARK_WARNING, "BrokenInvariant", function, NULL, "onchip has a fault",
                  &(Reason){"own-fault", otherwise, "report this, with the kernel's source"});
  return holds;
}

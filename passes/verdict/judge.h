// The promise: what a changed kernel may cost beside the stock one, and what to try where it costs
// more.
#pragma once

#include "promote/book.h"

// Keeps the record's last result, or directs the next attempt. `footprint` is null where the result
// did not assemble.
void judge_result(Book *book, KernelRecord *record, const Footprint *footprint);

// Why the last result is not worth a run of ptxas; null if it is.
const Reason *foregone_refusal(const KernelRecord *record);

// With no ptxas, directs that a kernel stay as it is unless a cap can hold every change to it.
void judge_blindly(KernelRecord *record, bool is_relocatable);

// Says what each attempt came to, and what a kept result costs.
void remark_verdict(Pass *pass, const KernelRecord *record, LLVMValueRef kernel);

// The kinds of tag that allocas carry from one stage to the next.
#pragma once

#define TAG_PLACE "onchip.place"         // The user's request: registers, shared or local.
#define TAG_LIBRARY "onchip.library"     // The library whose internal table this is.
#define TAG_FALLBACK "onchip.fallback"   // An alloca or a call of the second body alone.
#define TAG_COLD_END "onchip.cold"       // Its first bytes are kept in another alloca.
#define TAG_LOT "onchip.lot"             // It holds parked values, under this identity.
#define TAG_IDENTITY "onchip.identity"   // What plans call it, while its unit is being placed.
#define TAG_CANDIDATE "onchip.candidate" // Being unrolled for, in a draft.

// Attributes of functions.
#define ATTRIBUTE_OPTIONS "onchip-options" // Those of one kernel.
#define ATTRIBUTE_STOCK "onchip-stock"     // It is to stay as it is.
#define ATTRIBUTE_CHANGED "onchip-changed" // A kernel that has been changed, under a verdict.
#define ATTRIBUTE_BLIND "onchip-blind"     // The user has been told that ptxas can't be asked.
#define ATTRIBUTE_FRAMED "onchip-framed"   // A lifted kernel whose original has local memory.
#define ATTRIBUTE_KEEPS_CODE "onchip-keeps-code" // It is lifted only for a plan or for tuning.

// Statements of PTX. The second is the whole body of a lifted kernel that is to keep its
// original's.
#define SPILLING_PRAGMA ".pragma \"enable_smem_spilling\""
#define ORIGINAL_PRAGMA ".pragma \"onchip_original\""

#define SLAB_NAME "onchip_slab"
